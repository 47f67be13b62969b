"""Picks one table out of a file, by `file.md#Name` or `file.md#2`."""

import re
from collections.abc import Sequence

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.table import Table
from hearthrule.engine.tables.links import TableSet
from hearthrule.errors import InputError, nearest, quote
from hearthrule.readers.files import read_bytes
from hearthrule.readers.tables import find_tables
from hearthrule.readers.tables.drafts import UnreadTable

_MOST_LISTED = 50
# A folder's or a table's name may hold a # too, so only one that follows a file's ending counts.
_WITH_NAME = re.compile(r"(.+?\.[A-Za-z]{2,8})#(.*)")


def load_all(target: str) -> list[Table[str] | UnreadTable]:
    """The table that the target names, or all of its file's if it names none."""
    return load_among(target)[0]


def load_among(target: str) -> tuple[list[Table[str] | UnreadTable], TableSet]:
    """The same, with all that their links can lead to."""
    path, name = _parts(target)
    found = find_tables(read_bytes(path), path)
    among = TableSet((one for one in found if isinstance(one, Table)), is_file=True)
    return [_pick(found, name, path)] if name else found, among


def load_tables(target: str) -> list[Table[str]]:
    return readable(load_all(target), _parts(target)[0])


def load_linked(target: str) -> tuple[Table[str], TableSet]:
    (found, among), path = load_among(target), _parts(target)[0]
    tables = readable(found, path)
    if len(tables) > 1:
        _pick(found, "", path)
    return tables[0], among


def readable(found: Sequence[Table[str] | UnreadTable], filename: str) -> list[Table[str]]:
    """The tables that were read, each with a note of any that were not."""
    tables = [one for one in found if isinstance(one, Table)]
    unread = [one for one in found if isinstance(one, UnreadTable)]
    if not tables:
        raise InputError(f"{filename}: {unread[0].cause}")
    for table in tables:
        table.notes += tuple(f"{one.name}, in the same file, was not read. {one.cause}" for one in unread[:5])
    return tables


def _pick(tables: Sequence[Table[str] | UnreadTable], name: str, filename: str) -> Table[str] | UnreadTable:
    """`name` is a table's number from 1 or any of its names. It may be empty if there is one table."""
    wanted = slug(name.lstrip("^"))
    if re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= len(tables):
        return tables[int(wanted) - 1]
    found = [table for table in tables if not name or slug(table.name) == wanted]
    found = found or [
        table for table in tables if isinstance(table, Table) and wanted in map(slug, table.aliases)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"{filename} holds {len(found):,} tables{f' under {quote(name)}' if name else ''}."
    else:
        close = nearest(name, [table.name for table in tables])
        problem = f"{filename} has no table {quote(name)}.{f' Did you mean {close}?' if close else ''}"
    lines = [f"  #{number}  {table.name}" for number, table in enumerate(tables[:_MOST_LISTED], 1)]
    if len(tables) > _MOST_LISTED:
        lines.append(f"  and {len(tables) - _MOST_LISTED:,} more, which `hearthrule table check` lists")
    advice = f'Choose one by its number or its name, as in "{filename}#{(found or tables)[0].name}":'
    raise InputError("\n".join([f"{problem} {advice}", *lines]))


def _parts(target: str) -> tuple[str, str]:
    found = _WITH_NAME.fullmatch(target)
    return (found[1], found[2].strip()) if found else (target, "")
