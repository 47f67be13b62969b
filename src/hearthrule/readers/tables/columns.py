"""Works out what each column of a table holds, and reads the rows by that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from hearthrule.engine.rule.table import Span
from hearthrule.errors import InputError, quote
from hearthrule.readers.formulas import NO_VALUE, RECALCULATE
from hearthrule.readers.tables.dice import dice_in, one_die
from hearthrule.readers.tables.drafts import TableDraft, check_row_count
from hearthrule.readers.tables.numbers import DAY_COUNTS, Numbers, are_numbers, from_day_count, read_numbers

_NUMBERS = re.compile(r"(?:(?:die|dice) )?(?:roll|range|total)|die|dice|d|weight", re.IGNORECASE)
_LOW = re.compile(r"(?:.{0,20}[\s_(])?(?:low|min|minimum|from|start|von)\)?(?:[\s_].{0,20})?", re.IGNORECASE)
_HIGH = re.compile(r"(?:.{0,20}[\s_(])?(?:high|max|maximum|to|end|bis)\)?(?:[\s_].{0,20})?", re.IGNORECASE)
_NO_NAME = re.compile("results?|effects?|outcomes?|text|description|entry|", re.IGNORECASE)
_METADATA = re.compile(
    r"(?:(?!dice|roll)[a-z_-]+:|[\w -]+::)(?: .*)?|[#^][\w/-]+(?: #[\w/-]+)*"
    r"|(?i:tags|aliases|source|author|by|credits?|licen[cs]e|copyright|version|page|url|system|date|notes?"
    r"|(?:last )?(?:exported|created|updated|modified|generated|printed)(?: \w+)?): .*"
    r"|[\w ]+: (?:https?://|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}).*"
)
_ERROR_VALUE = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!)|Err:5[0-9]{2}")


class CellLine(NamedTuple):
    place: str
    cells: dict[int, str]
    """Those that are not empty, by column."""
    apart: bool
    """Whether an empty line is above it."""

    def cell(self, column: int) -> str:
        return self.cells.get(column, "")

    @property
    def first(self) -> int:
        return next(iter(self.cells))

    @property
    def text(self) -> str:
        return ", ".join(self.cells.values())


@dataclass
class RowBlock:
    """A run of rows under one header, which may hold several tables side by side."""

    titles: list[CellLine]
    header: CellLine | None
    rows: list[CellLine]
    notes: list[str]
    together: bool
    problem: str = ""

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""


def number_headings(cells: Mapping[int, str]) -> list[int]:
    """The columns whose headings say that they may hold a table's numbers."""
    with_dice = [column for column, cell in cells.items() if dice_in(cell)[0]]
    with_words = [
        column
        for column, cell in cells.items()
        if _NUMBERS.fullmatch(cell) or (_LOW.fullmatch(cell) and _HIGH.fullmatch(cells.get(column + 1, "")))
    ]
    return (
        with_dice
        if any(not dice_in(cells[column])[1] for column in with_dice)
        else sorted({*with_dice, *with_words})
    )


def unreadable(line: CellLine, column: int) -> str:
    if line.cell(column) == NO_VALUE:
        return f"At {line.place}, the number is {NO_VALUE}. {RECALCULATE}"
    if not (cell := line.cell(column)):
        return f"At {line.place}, {quote(line.text)} has no number beside it. Give it one, or remove it."
    return (
        f"At {line.place}, {quote(cell)} is not a number or a rising range, such as 4-6, 2 or less, or 10+."
    )


def block_drafts(block: RowBlock) -> Iterator[TableDraft]:
    columns: dict[int, list[str]] = {}
    for line in block.rows or filter(None, [block.header]):
        for column, cell in line.cells.items():
            columns.setdefault(column, []).append(cell)
    keys = _number_columns(block, columns) if block.rows else [min(columns)]
    check_row_count(sum(len(columns[key]) for key in keys))
    last = None
    for key, start, stop in zip(keys, [0, *keys[1:]], [*keys[1:], max(columns) + 1], strict=True):
        results = [column for column in range(start, stop) if column != key and column in columns]
        high = key + 1 if key + 1 in results and len(results) > 1 and _holds_highs(block, key) else None
        results = [column for column in results if column != high]
        draft = _named(block, key, results, range(start, stop))
        if last and (
            not block.heading(key) or (draft.dice == last.dice and _fit(columns[keys[0]], columns[key]))
        ):
            draft.names, draft.dice = list(last.names), last.dice
        try:
            _fill(draft, block, key, high, results, range(start, stop))
        except InputError as error:
            draft.problem = draft.problem or str(error)
        if draft.entries or draft.problem:
            yield (last := draft)


def _fit(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two columns of numbers are halves of one run, read down or across."""
    spans = sorted(span for cell in (*one, *other) if (read := read_numbers(cell)) for span in read.spans)
    return all(before.high + 1 == after.low for before, after in pairwise(spans))


def _number_columns(block: RowBlock, columns: Mapping[int, list[str]]) -> list[int]:
    def holds_numbers(column: int) -> bool:
        cells = columns.get(column, [])[:100]
        return sum(map(are_numbers, cells)) * 2 > len(cells)

    headed = [
        column
        for column in number_headings(block.header.cells if block.header else {})
        if holds_numbers(column)
    ]
    keys = headed[:1] or [block.rows[0].first]
    last, marked = max(columns), set(headed)
    for column in sorted(columns):
        if not keys[-1] + 1 < column < last or not holds_numbers(column):
            continue
        heading = block.heading(column)
        dice, rest = dice_in(heading)
        repeated = heading and heading.lower() == block.heading(keys[0]).lower()
        if repeated or (column in marked and dice and (not rest or dice_in(block.heading(keys[0]))[1])):
            keys.append(column)
        elif not heading and (before := read_numbers(columns[keys[-1]][-1])):
            after = read_numbers(columns[column][0])
            follows = after and after.spans[0].low == before.spans[-1].high + 1
            keys += [column] if follows or _fit(columns[keys[-1]], columns[column]) else []
    return keys


def _holds_highs(block: RowBlock, key: int) -> bool:
    """Whether the next column is the top of each range. If no heading says so, the numbers must."""
    heading = block.heading(key + 1)
    if heading.lower() == "to" or (_HIGH.fullmatch(heading) and _LOW.fullmatch(block.heading(key))):
        return True
    if heading and heading != block.heading(key) and not _HIGH.fullmatch(heading):
        return False
    pairs = [(line.cell(key), line.cell(key + 1) or line.cell(key)) for line in block.rows if line.cell(key)]
    if not all(re.fullmatch("[-+]?[0-9]{1,9}", cell) for pair in pairs for cell in pair):
        return False
    return sum(int(one[1]) + 1 == int(other[0]) for one, other in pairwise(pairs)) * 2 >= len(pairs) - 1 > 0


def _named(block: RowBlock, key: int, results: list[int], columns: range) -> TableDraft:
    titles = [
        next(filter(None, map(line.cell, columns)), line.cell(line.first)) for line in block.titles[:20]
    ]
    titles = [title.lstrip("# ") for title in titles if not _METADATA.fullmatch(title.removeprefix("# "))]
    labels = [label for column in results if (label := block.heading(column))]
    draft = TableDraft(titles[:1], "", [], list(block.notes), block.together, problem=block.problem)
    draft.names += [label for label in labels if len(labels) == 1 and not _NO_NAME.fullmatch(label)]
    _name_dice(draft, block.heading(key), titles)
    return draft


def _fill(
    draft: TableDraft, block: RowBlock, key: int, high: int | None, results: list[int], columns: range
) -> None:
    lines = [line for line in block.rows if any(map(line.cells.__contains__, columns))]
    labelled = sum(bool(block.heading(column)) for column in results) > 1
    texts = [_result(block, line, results, labelled) for line in lines]
    cells = [_number_cell(line, key, high) for line in lines]
    if block.heading(key).lower() == "weight":
        draft.dice, numbers = _weighted(lines, cells)
    else:
        numbers = _numbers(cells, draft.dice)
    for line, cell, read, text in zip(lines, cells, numbers, texts, strict=True):
        if not read:
            raise InputError(
                unreadable(line._replace(cells=line.cells | {key: cell} if cell else line.cells), key)
            )
        if not text:
            raise InputError(
                f"At {line.place}, {quote(cell)} has no result. Write one, even if it is Nothing."
            )
        if read.was_date:
            draft.notes.append(
                f"At {line.place}, a spreadsheet made a date, {cell}, of the range {read.spans[0]}."
            )
        draft.entries += [(span, text) for span in read.spans]


def _name_dice(draft: TableDraft, heading: str, titles: Sequence[str]) -> None:
    for text in (heading, *titles):
        draft.dice, rest = dice_in(text)
        if draft.dice:
            if rest:
                draft.notes.append(f"The dice are read as {draft.dice}, from {quote(text)}.")
            elif draft.names[:1] == [text]:
                del draft.names[0]
            return


def _number_cell(line: CellLine, key: int, high: int | None) -> str:
    low, top = line.cell(key), "" if high is None else line.cell(high)
    if top and not low:
        return f"{top} or less"
    return f"{low} to {top}" if top and top != low else low


def _result(block: RowBlock, line: CellLine, results: Sequence[int], labelled: bool) -> str:
    """A cell with no heading is most often the rest of a result that held an unquoted comma."""
    parts: list[str] = []
    for column in results:
        if not (cell := line.cell(column)):
            continue
        if _ERROR_VALUE.fullmatch(cell):
            raise InputError(f"At {line.place}, a result is the spreadsheet error {cell}. Correct that cell.")
        if cell == NO_VALUE:
            raise InputError(f"At {line.place}, a result is {NO_VALUE}. {RECALCULATE}")
        label = block.heading(column) if labelled else ""
        parts += ["; ", f"{label.rstrip(':')}: {cell}"] if label else [", ", cell]
    return "".join(parts[1:])


def _numbers(cells: Sequence[str], dice: str) -> list[Numbers | None]:
    numbers = [read_numbers(cell) for cell in cells]
    highs = [span.high for read in numbers if read for span in read.spans]
    if not re.search("[0-9]{5}", dice) and not any(1000 < high < DAY_COUNTS.start for high in highs):
        for place, cell in enumerate(cells):
            if re.fullmatch("[0-9]{5}", cell) and int(cell) in DAY_COUNTS:
                numbers[place] = from_day_count(int(cell))
    # A d10 shows 0 for 10, and a spreadsheet drops a zero from 00.
    top = max((span.high for read in numbers if read for span in read.spans), default=0)
    sides = one_die(dice) if dice else 10 if top < 10 else 100
    # Among rows for negative totals, 0 is only 0.
    negative = any(span.high < 0 for read in numbers if read for span in read.spans)
    if sides in (10, 100) and top < sides and not negative and (dice or "".join(cells[-1:]).endswith("0")):
        numbers = [
            read_numbers(cell, sides) if cell.endswith("0") and not (read and read.was_date) else read
            for cell, read in zip(cells, numbers, strict=True)
        ]
    return numbers


def _weighted(lines: Sequence[CellLine], cells: Sequence[str]) -> tuple[str, list[Numbers | None]]:
    for line, cell in zip(lines, cells, strict=True):
        if not re.fullmatch("[1-9][0-9]{0,5}", cell):
            raise InputError(f"At {line.place}, a weight is a whole number of 1 or more, not {quote(cell)}.")
    edges = list(accumulate(map(int, cells), initial=0))
    return f"d{edges[-1]}", [Numbers((Span(low + 1, high),)) for low, high in pairwise(edges)]
