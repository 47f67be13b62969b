"""Finds the tables in rows of cells: where each starts and ends, its header and its title."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from typing import TypeAlias

from hearthrule.engine.rule.table import TOGETHER
from hearthrule.errors import InputError, inside, plural, quote
from hearthrule.readers.tables.columns import CellLine, RowBlock, block_drafts, number_headings, unreadable
from hearthrule.readers.tables.dice import one_die, only_dice
from hearthrule.readers.tables.drafts import TableDraft, check_row_count
from hearthrule.readers.tables.numbers import are_numbers, read_numbers

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.IGNORECASE)
_RULED = re.compile(r"[-=:+\s]*")


Rows: TypeAlias = Sequence[tuple[int, Sequence[str]]]
"""Cells, each row with its number in the file."""


def each_grid(grids: Sequence[tuple[str, Rows]], unit: str) -> list[list[TableDraft]]:
    """The tables in each sheet or Markdown table, which comes with its place for messages."""
    found: list[list[TableDraft]] = []
    count = 0
    for place, rows in grids:
        with inside(place) if place else nullcontext():
            found.append(grid_drafts(rows, unit))
        for draft in found[-1]:
            draft.problem = f"{place}: {draft.problem}" if place and draft.problem else draft.problem
        check_row_count(count := count + sum(len(draft.entries) for draft in found[-1]))
    # A list of prices among the random tables is not a random table with a fault.
    others = [
        drafts
        for drafts, (_, rows) in zip(found, grids, strict=True)
        if drafts
        and all(draft.problem for draft in drafts)
        and not any(number_headings(dict(enumerate(cells))) for _, cells in rows[:5])
    ]
    if others and any(not draft.problem for drafts in found for draft in drafts):
        note = f"Left out of this file: {plural(len(others), 'table')} without dice. {others[0][0].problem}"
        for drafts in others:
            drafts.clear()
        for draft in (draft for drafts in found for draft in drafts):
            draft.notes.append(note)
    return found


def grid_drafts(rows: Rows, unit: str) -> list[TableDraft]:
    """`unit` is what a message calls a row."""
    lines = []
    apart = True
    for number, cells in rows:
        filled = {column: cell for column, cell in enumerate(cells) if cell}
        if _RULED.fullmatch("".join(filled.values())):
            apart = apart or not filled
            continue
        lines.append(CellLine(f"{unit} {number}", filled, apart))
        apart = False
    finder = _Finder()
    try:
        for line in lines if any(len(line.cells) > 1 for line in lines) else _numbered(lines):
            finder.add(line)
    except InputError as error:
        return [TableDraft([], "", [], may_continue=False, problem=str(error))]
    drafts: list[TableDraft] = []
    count = 0
    for block in finder.finish():
        for draft in block_drafts(block):
            drafts.append(draft)
            check_row_count(count := count + len(draft.entries))
    return drafts


def says_together(text: str) -> bool:
    return text.strip().rstrip(".").lower() == TOGETHER.rstrip(".").lower()


def _numbered(lines: list[CellLine]) -> list[CellLine]:
    """A single column under a die has a result for each face."""
    for at, head in enumerate(lines[:3]):
        if sides := one_die(only_dice(head.text)):
            results = lines[at + 1 :]
            if all(are_numbers(line.text) for line in results):
                break
            if sides != len(results):
                raise InputError(
                    f"The list at {head.place} is headed d{sides} but has {plural(len(results), 'line')}. "
                    "Correct the die, or give each result its numbers."
                )
            rows = [
                CellLine(line.place, {0: str(face), 1: line.text}, False)
                for face, line in enumerate(results, 1)
            ]
            return [*lines[:at], head._replace(cells={0: head.text, 1: "Result"}), *rows]
    return []


class _Finder:
    """Lines without numbers wait until the next row shows whether they begin a table or lie in one."""

    def __init__(self) -> None:
        self._blocks: list[RowBlock] = []
        self._waiting: list[CellLine] = []
        self._header: int | None = None
        self._headed: list[int] = []
        """The columns that the last header marks as numbers."""

    def add(self, line: CellLine) -> None:
        if self._is_row(line):
            if not self._blocks or self._header is not None:
                self._begin()
            elif self._starts_again(line):
                self._begin(may_share_title=False)
            else:
                self._leave_out(self._waiting, self._blocks[-1], within=True)
            self._blocks[-1].rows.append(line)
            self._waiting, self._header = [], None
            return
        if (headed := number_headings(line.cells)) and self._may_head(line, headed):
            self._close_empty(at_end=False)
            self._header, self._headed = len(self._waiting), headed
        self._waiting.append(line)

    def finish(self) -> list[RowBlock]:
        self._close_empty(at_end=True)
        if self._blocks:
            self._leave_out(self._waiting, self._blocks[-1], within=False)
        return self._blocks

    def _close_empty(self, at_end: bool) -> None:
        """Dice with no sound row under them head a table that cannot be read."""
        if self._header is None or not any(
            map(only_dice, (header := self._waiting[self._header]).cells.values())
        ):
            return
        if at_end or any(
            len(line.cells) > 1 or line.first > self._headed[0] for line in self._waiting[self._header + 1 :]
        ):
            self._begin()
            self._blocks[-1].problem = (
                self._blocks[-1].problem
                or f"The table headed {quote(header.text)}, at {header.place}, has no rows."
            )
            self._waiting, self._header = [], None

    def _is_row(self, line: CellLine) -> bool:
        if len(line.cells) == 1 and not self._blocks and self._header is None:
            return False  # A year or a date as a title.
        return any(are_numbers(line.cell(column)) for column in (line.first, *self._headed))

    def _may_head(self, line: CellLine, headed: list[int]) -> bool:
        """A faulty row whose result is `2d6 wolves` must not pass for a header."""
        if len(line.cells) < 2 or (
            self._blocks and not line.apart and _TOTAL.fullmatch(line.cell(line.first))
        ):
            return False
        if not self._blocks or any(waiting.apart for waiting in (line, *self._waiting[:1])):
            return True
        return (self._headed or [self._blocks[-1].rows[0].first])[0] in headed

    def _starts_again(self, line: CellLine) -> bool:
        """After a break, whether the numbers go back: to the table's start, or under a title at all."""
        block = self._blocks[-1]
        first, last, this = (
            read.spans[0].low if (read := read_numbers(row.cell(row.first))) else None
            for row in (block.rows[0], block.rows[-1], line)
        )
        if not (line.apart or self._waiting) or first is None or this is None:
            return False
        if this == first or last is None or last < first:
            return this == first
        is_titled = any(above.apart for above in self._waiting) and not block.together
        return this < first < last or (is_titled and this < last)

    def _begin(self, may_share_title: bool = True) -> None:
        waiting, at = self._waiting, self._header
        if at is None:
            self._headed = []
            at = len(waiting) - bool(waiting and len(waiting[-1].cells) > 1)
        above = [line for line in waiting[:at] if not says_together(line.text)]
        together = len(above) < at
        start = max((place for place, line in enumerate(above) if line.apart), default=len(above) - 1)
        before, titles = above[: max(start, 0)], above[max(start, 0) :]
        if self._blocks:
            last = self._blocks[-1]
            if titles and not titles[0].apart and len(titles[0].cells) > 1:
                before, titles = above, []
            self._leave_out(before, last, within=False)
            titles = titles or (last.titles if may_share_title else [])
        self._blocks.append(RowBlock(titles, waiting[at] if at < len(waiting) else None, [], [], together))
        self._leave_out(waiting[at + 1 :], self._blocks[-1], within=True)

    def _leave_out(self, lines: Sequence[CellLine], block: RowBlock, within: bool) -> None:
        """A subheading or a footnote is noted. What looks like a row spoils its table."""
        touching = True
        for line in lines:
            touching = within or (touching and not line.apart)
            column = block.rows[0].first if block.rows else (self._headed or [0])[0]
            if says_together(line.text):
                block.together = True
            elif touching and max(line.cells) > column and not _TOTAL.fullmatch(line.cell(line.first)):
                block.problem = block.problem or unreadable(line, (self._headed or [column])[0])
            else:
                block.notes.append(f"{line.place.capitalize()} is not part of the table: {quote(line.text)}.")
