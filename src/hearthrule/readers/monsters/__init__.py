"""Reads monsters from stat blocks, telling the format from the content."""

from collections.abc import Iterator
from itertools import islice

from hearthrule.errors import InputError, shorten
from hearthrule.readers.armour_class import Scale
from hearthrule.readers.files import as_text, within_limit
from hearthrule.readers.monsters import fifth_json, fifth_text, ose_blocks, stat_lines
from hearthrule.readers.monsters.entries import Entry, refused
from hearthrule.readers.monsters.stats import Findings, Monster, Strike, Unread
from hearthrule.readers.monsters.tidying import tidy, unwrapped

__all__ = ["MAX_MONSTERS", "Findings", "Monster", "Strike", "Unread", "read_monsters"]

MAX_MONSTERS = 20_000
_LONGEST_NAME = 100
_NO_MONSTER = (
    "No monster was found in it. Hearthrule reads 5e-bits JSON, pasted 5e stat blocks, Old-School "
    "Essentials pages, and lines such as Rat: AC 7 [12], HD 1, Att 1 × bite (1d3), MV 120' (40')."
)


def read_monsters(data: bytes, filename: str, ac_scale: Scale | None = None) -> Findings:
    """Every monster that can be read, and the cause for each that cannot.

    `ac_scale` applies to an old-school armour class that is a single number.
    """
    text = unwrapped(as_text(within_limit(data, filename)))
    entries = list(islice(_entries(text, filename, ac_scale), MAX_MONSTERS + 1))
    _check_count(len(entries), filename)
    monsters: dict[str, Monster] = {}
    unread = []
    for entry in entries or [refused(filename, _NO_MONSTER)]:
        try:
            found = entry.read()
            if len(entry.name) > _LONGEST_NAME:
                raise InputError(f"Its name is past the limit of {_LONGEST_NAME} characters.")
        except InputError as error:
            name = entry.name if entry.name == filename else shorten(entry.name, _LONGEST_NAME)
            unread.append(Unread(name, str(error)))
            continue
        for monster in found:
            if monsters.setdefault(monster.name.casefold(), monster) is not monster:
                unread.append(Unread(monster.name, "An earlier monster in the file has this name."))
        _check_count(len(monsters) + len(unread), filename)
    return Findings(tuple(monsters.values()), tuple(unread))


def _check_count(count: int, filename: str) -> None:
    if count > MAX_MONSTERS:
        raise InputError(f"{filename} is past the limit of {MAX_MONSTERS:,} monsters. Split it in parts.")


def _entries(text: str, filename: str, scale: Scale | None) -> Iterator[Entry]:
    if fifth_json.is_json(text):
        yield from fifth_json.find_blocks(text, filename)
        return
    lines, whole, count = [], [], 0
    for line in map(tidy, text.split("\n")):
        is_whole = stat_lines.is_whole_stat_line(line)
        lines.append(line)
        whole.append(line if is_whole else "")
        count += is_whole
        _check_count(count, filename)
    rest = [line for line, taken in zip(lines, whole, strict=True) if line and not taken]
    is_fifth = fifth_text.has_blocks(rest) or fifth_text.has_armour_under_size(rest)
    if ose_blocks.has_blocks(rest):
        if is_fifth:
            yield refused(filename, "It mixes 5e and old-school blocks. Put each kind in a file of its own.")
            return
        yield from ose_blocks.find_blocks(rest, scale)
    elif is_fifth:
        yield from fifth_text.find_blocks(rest)
    else:
        whole = lines
    yield from stat_lines.find_stat_lines(whole, scale)
