"""Random tables as plain lines, the way they are typed or copied from a PDF: `1-2 Goblins`."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from hearthrule.engine.rule.table import Span
from hearthrule.errors import InputError, quote
from hearthrule.readers.files import numbered_lines
from hearthrule.readers.sheet_limits import check_rows
from hearthrule.readers.tables.dice import only_dice
from hearthrule.readers.tables.drafts import MAX_ROWS, TableDraft, check_row_count
from hearthrule.readers.tables.grid import grid_drafts
from hearthrule.readers.tables.numbers import are_numbers, read_numbers

_BULLET = re.compile(r"^[-*\u2022] +")
_DASHES = "-\u2012\u2013\u2014"
_STOPS = '.!?)"\u201d'
_LONG = 20
_SEPARATOR = re.compile("[\t,;|]")


def is_list(text: str) -> bool:
    """Whether more lines have a space after their numbers than a separator, or none has numbers."""
    lines = [line for _, line in islice(numbered_lines(text[:100_000]), 200)]
    delimited = sum(
        any(read_numbers(cell.strip('" ')) for cell in _SEPARATOR.split(line)[:2])
        for line in lines
        if _SEPARATOR.search(line)
    )
    spaced = sum(map(is_numbered, lines))
    return spaced > delimited or bool(lines and not delimited and only_dice(lines[0]))


def list_drafts(text: str) -> list[TableDraft]:
    return line_drafts(list(islice(numbered_lines(text), 2 * MAX_ROWS)))


def is_numbered(line: str) -> bool:
    return len(_numbered(line)) > 1


def line_drafts(lines: Sequence[tuple[int, str]]) -> list[TableDraft]:
    """The tables in lines that are not empty, each with its number in the file."""
    check_rows(len(lines), "It", MAX_ROWS)
    rows = [(number, _numbered(line)) for number, line in lines]
    if sum(len(cells) > 1 for _, cells in rows) * 2 < len(rows) - 1 and only_dice(lines[0][1]):
        return grid_drafts([(number, [_BULLET.sub("", line)]) for number, line in lines], "line")
    grid: list[tuple[int, list[str]]] = []
    notes = []
    for place, (number, cells) in enumerate(rows):
        line = lines[place][1]
        if place and number > rows[place - 1][0] + 1:
            grid.append((number - 1, []))
        elif grid and _runs_on(line, grid[-1][1], [later for _, later in rows[place + 1 : place + 8]]):
            grid[-1][1].append(line)
            if len(cells) > 1:
                notes.append(
                    (
                        " ".join(grid[-1][1][1:_LONG]),
                        f"Line {number} is read as the rest of the row above it.",
                    )
                )
            continue
        grid.append((number, cells if len(cells) > 1 else _header(cells[0])))
    drafts = grid_drafts([(number, [*cells[:1], " ".join(cells[1:])]) for number, cells in grid], "line")
    for draft in drafts if notes else ():
        starts = {text[:_LONG] for _, text in draft.entries}
        draft.notes += [note for text, note in notes if text[:_LONG] in starts]
    is_headed = any(cells and only_dice(cells[0]) for _, cells in grid)
    # Beside a table, a list with faulty numbers is a faulty table and not prose.
    if is_headed or any(map(_is_a_run, drafts)):
        return drafts
    return [draft for draft in drafts if draft.problem]


def _is_a_run(draft: TableDraft) -> bool:
    """Sentences may start with numbers too, but not with most of the numbers of a range."""
    spans = sorted(span for span, _ in draft.entries)
    return sum(before.high + 1 == after.low for before, after in pairwise(spans)) * 2 >= max(
        1, len(spans) - 1
    ) or (len(spans) > 1 and all(span.low < span.high for span in spans[:-1]))


def read_rows(text: str) -> list[tuple[Span, str]]:
    """Rows alone, one to a line, as they are typed in a table's form: `1-2: Rain`."""
    lines = list(islice(numbered_lines(text), MAX_ROWS + 1))
    entries = []
    for number, line in lines:
        cells = re.split(r"[:|\t]", line, maxsplit=1)
        start, *result = cells if read_numbers(cells[0]) else _numbered(line)
        numbers, words = read_numbers(start), " ".join("".join(result).split())
        if not (numbers and words):
            raise InputError(
                f"Line {number}, {quote(line)}, needs its numbers and then a result, like 1-2: Rain."
            )
        entries += [(span, words) for span in numbers.spans]
    check_row_count(len(entries))
    if not entries:
        raise InputError("It needs some rows, like 1-2: Rain.")
    return entries


def _numbered(line: str) -> list[str]:
    """The numbers and the result, or the whole line if it does not start with numbers."""
    words = _BULLET.sub("", line).split(maxsplit=3)
    for count in range(min(3, len(words) - 1), 0, -1):
        start = " ".join(words[:count])
        numbers = read_numbers(start)
        if numbers and not numbers.was_date and start.lower() != "any" and words[count - 1] not in _DASHES:
            return [start, re.sub(rf"^[{_DASHES}:] +", "", " ".join(words[count:]))]
    return [line]


def _runs_on(line: str, above: list[str], below: Sequence[list[str]]) -> bool:
    """Whether the line is the rest of a result that a PDF wrapped."""
    row, cells = read_numbers(above[0]), _numbered(line)
    if not are_numbers(above[0]) or (
        only_dice(line.split()[0]) and line[-1] not in _STOPS and line[0].isalpha()
    ):
        return False
    if len(cells) == 1 and line[0].islower():
        return True
    wanted = row.spans[-1].high + 1 if row else None
    starts = [read.spans[0].low if (read := read_numbers(one[0])) else None for one in (cells, *below)]
    is_cut = above[-1][-1] not in _STOPS and len(above[-1]) >= _LONG
    # If a row further down takes the next number, this line is not needed as one.
    is_between = wanted in starts[1:] and not any(start == 1 for start in starts[1 : starts.index(wanted, 1)])
    if len(cells) == 1:
        return (is_cut or line[-1] in _STOPS) if is_between else is_cut and line[-1] in _STOPS
    is_mid_sentence = is_cut and cells[1][:1].islower() and above[1][:1].isupper() and cells[0][-1].isdigit()
    return is_mid_sentence and (is_between or starts[0] != wanted)


def _header(line: str) -> list[str]:
    first, *rest = line.split(maxsplit=1)
    if only_dice(line):
        return [line, "Result"]
    return [first, *rest] if only_dice(first) else [line]
