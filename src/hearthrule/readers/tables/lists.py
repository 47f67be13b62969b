"""Random tables as plain lines, the way they are typed or copied from a PDF: `1-2 Goblins`."""

import re
from collections.abc import Iterator
from itertools import islice

from hearthrule.readers.sheet_limits import check_rows
from hearthrule.readers.tables.dice import only_dice
from hearthrule.readers.tables.drafts import MAX_ROWS, Draft
from hearthrule.readers.tables.grid import grid_drafts
from hearthrule.readers.tables.numbers import are_numbers, read_numbers

_LINE = re.compile(r"\S.*")
_BULLET = re.compile(r"^[-*\u2022] +")
_DASHES = "-\u2012\u2013\u2014"
_SEPARATOR = re.compile("[\t,;|]")


def is_list(text: str) -> bool:
    """Whether more lines have a space after their numbers than a separator, or none has numbers."""
    lines = [found[0] for found in islice(_LINE.finditer(text, 0, 100_000), 200)]
    delimited = sum(
        any(read_numbers(cell.strip('" ')) for cell in _SEPARATOR.split(line)[:2])
        for line in lines
        if _SEPARATOR.search(line)
    )
    spaced = sum(len(_numbered(line)) > 1 for line in lines)
    return spaced > delimited or bool(lines and not delimited and only_dice(lines[0]))


def list_drafts(text: str) -> list[Draft]:
    lines = list(islice(_lines(text), 2 * MAX_ROWS))
    check_rows(len(lines), "It", MAX_ROWS)
    rows = [(number, _numbered(line)) for number, line in lines]
    if sum(len(cells) > 1 for _, cells in rows) * 2 < len(rows) - 1 and only_dice(lines[0][1]):
        return grid_drafts([(number, [_BULLET.sub("", line)]) for number, line in lines], "line")
    grid: list[tuple[int, list[str]]] = []
    for place, (number, cells) in enumerate(rows):
        if place and number > rows[place - 1][0] + 1:
            grid.append((number - 1, []))
        elif grid and len(cells) == 1 and _runs_on(cells[0], grid[-1][1]):
            grid[-1][1].append(cells[0])
            continue
        grid.append((number, cells if len(cells) > 1 else _header(cells[0])))
    return grid_drafts([(number, [*cells[:1], " ".join(cells[1:])]) for number, cells in grid], "line")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    number, at = 1, 0
    for found in _LINE.finditer(text):
        number += text.count("\n", at, found.start())
        at = found.start()
        yield number, found[0].strip()


def _numbered(line: str) -> list[str]:
    """The numbers and the result, or the whole line if it does not start with numbers."""
    words = _BULLET.sub("", line).split(maxsplit=3)
    for count in range(min(3, len(words) - 1), 0, -1):
        start = " ".join(words[:count])
        numbers = read_numbers(start)
        if numbers and not numbers.was_date and words[count - 1] not in _DASHES:
            return [start, re.sub(rf"^[{_DASHES}:] +", "", " ".join(words[count:]))]
    return [line]


def _runs_on(line: str, above: list[str]) -> bool:
    """A PDF wraps a long result, and the rest of a sentence starts with a small letter."""
    return line[0].islower() and not only_dice(line.split()[0]) and are_numbers(above[0])


def _header(line: str) -> list[str]:
    first, *rest = line.split(maxsplit=1)
    if only_dice(line):
        return [line, "Result"]
    return [first, *rest] if only_dice(first) else [line]
