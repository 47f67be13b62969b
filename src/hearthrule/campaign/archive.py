"""A whole campaign as JSON."""

from collections.abc import Iterator
from contextlib import closing
from glob import escape
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from hearthrule.campaign.journal import Change, Entry
from hearthrule.campaign.state import KINDS
from hearthrule.campaign.store import MIGRATIONS, Store, StoreError, encoded
from hearthrule.campaign.upgrades import upgraded_change, upgraded_entry
from hearthrule.errors import InputError, Remedy
from hearthrule.fight.records import key_of
from hearthrule.housefile import house_from
from hearthrule.saving import write_file
from hearthrule.words.sources import sources_in

LARGEST_EXPORT = 2_000_000_000
_RULES_AS_TEXT = 3
"""The first format that holds them so."""


class _Heading(msgspec.Struct):
    hearthrule_campaign: int


class _Archive(_Heading, forbid_unknown_fields=True):
    records: dict[str, dict[str, Any]]
    journal: list[msgspec.Raw]


def exported(store: Store) -> Iterator[bytes]:
    """In pieces, so that a long journal is never all in memory.

    Other writers wait while it runs, so gather the pieces before doing anything slow with them.
    """
    with store.transaction(writing=False):
        records = {
            kind: {key: msgspec.Raw(data) for key, data in store.records(kind).items()} for kind in KINDS
        }
        yield f'{{"hearthrule_campaign": {len(MIGRATIONS)},\n"records": {encoded(records)},\n"journal": ['.encode()
        for place, entry in enumerate(store.all_entries()):
            yield (b",\n" if place else b"\n") + msgspec.json.encode(entry)
        yield b"\n]}\n"


def restore(store: Store, data: bytes, replace: bool = False) -> int:
    """Make the campaign that of an export or of another campaign file, and give the number of entries.

    What was there is first kept beside it, as an export. That takes `replace`, unless all of it was undone.
    """
    data = _export_of(data) if data.startswith(b"SQLite format 3\0") else data.removeprefix(b"\xef\xbb\xbf")
    try:
        version = msgspec.json.decode(data, type=_Heading).hearthrule_campaign
        if version > len(MIGRATIONS):
            raise InputError(
                f"That export comes from a newer Hearthrule (format {version}). Upgrade to import it."
            )
        archive = msgspec.json.decode(data, type=_Archive)
        changes = [
            _checked(Change(kind, key, None, encoded(record)), version)
            for kind, own in archive.records.items()
            for key, record in own.items()
        ]
        tokens = [_checked_entry(raw, number, version).token for number, raw in enumerate(archive.journal, 1)]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"That is not a whole Hearthrule export: {error}.") from None
    if len(set(filter(None, tokens))) < len(list(filter(None, tokens))):
        raise InputError("That export holds the same entry twice.")
    with store.transaction(writing=True):
        if store.to_undo() and not replace:
            raise InputError(
                "This campaign is in use, so nothing was loaded.",
                remedy=Remedy("To set it aside and load the other", "replace"),
            )
        if store.revision():
            write_file(_set_aside_path(store, max(set_aside(store), default=0) + 1), exported(store))
            store.clear()
        store.apply(changes)
        for raw in archive.journal:
            entry = msgspec.json.decode(raw, type=Entry)
            store.append(upgraded_entry(entry) if version < _RULES_AS_TEXT else entry)
    return len(archive.journal)


def _export_of(file: bytes) -> bytes:
    """So that a file from elsewhere is checked as an export is, and nothing of it but its records is kept."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = Path(folder) / "brought"
        write_file(path, [file])
        try:
            with closing(Store(path)) as store:
                return b"".join(exported(store))
        except StoreError as error:
            raise InputError(str(error).replace(str(path), "That file")) from None


def set_aside(store: Store) -> dict[int, Path]:
    """The campaigns that an import has taken the place of, numbered from the oldest."""
    files = store.path.parent.glob(f"{escape(store.path.name)}.set-aside-*.json")
    ends = (file.stem.rpartition("-")[2] for file in files)
    paths = {
        number: _set_aside_path(store, number) for number in sorted(map(int, filter(str.isdecimal, ends)))
    }
    return {number: path for number, path in paths.items() if path.exists()}


def party_in(export: Path) -> list[str]:
    """The names by which to tell one that was set aside from another. A damaged one is refused when it is loaded."""
    try:
        records = msgspec.json.decode(export.read_bytes(), type=_Archive).records
        return [str(one["name"]) for one in records.get("character", {}).values()]
    except (OSError, LookupError, TypeError, msgspec.DecodeError):
        return []


def _set_aside_path(store: Store, number: int) -> Path:
    return store.path.with_name(f"{store.path.name}.set-aside-{number}.json")


def _checked_entry(raw: msgspec.Raw, number: int, version: int) -> Entry:
    entry = msgspec.json.decode(raw, type=Entry)
    if entry.number != number or not 0 <= (entry.replaces or 0) < number:
        raise InputError(f"That export's journal is out of order at entry {number}.")
    for change in entry.changes:
        _checked(change, version)
    return entry


def _checked(change: Change, version: int) -> Change:
    kind, key, *states = astuple(upgraded_change(change) if version < _RULES_AS_TEXT else change)
    return Change(kind, key, *(data and _checked_record(kind, key, data) for data in states))


def _checked_record(kind: str, key: str, data: str) -> str:
    if kind not in KINDS:
        raise InputError(f"That export holds a kind of record that this Hearthrule does not know: {kind}.")
    record = msgspec.json.decode(data, type=KINDS[kind])
    if kind == "house":
        house_from(record)
    if kind == "rule" and [source.name for source in sources_in(record.text, record.name)] != [record.name]:
        raise InputError(
            f"In that export, the text of the rule {record.name} is not that of one rule of that name."
        )
    if key != key_of("" if kind in ("house", "world") else record.name):
        raise InputError(f"In that export, the {kind} filed under {key} has another name.")
    return encoded(record)
