"""A table as a format's reader found it, and the last steps that make it a `Table`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.table import Span, Table
from hearthrule.errors import InputError, shorten
from hearthrule.readers.tables.dice import settled_dice

MAX_ROWS = 10_000
_MOST_NOTES = 5
_LONGEST_NAME = 200


@dataclass
class TableDraft:
    names: list[str]
    """What the table might be called, the best first."""
    dice: str
    entries: list[tuple[Span, str]]
    notes: list[str] = field(default_factory=list)
    together: bool = False
    may_continue: bool = True
    """Whether it could be the rest of the table before it, in a second column or on a second page."""
    problem: str = ""
    """Why it cannot be read. That stops no other table."""


class UnreadTable(NamedTuple):
    name: str
    cause: str


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"It is past the limit of {MAX_ROWS:,} rows for a file of tables. Split it up.")


def finished(drafts: Sequence[TableDraft], fallback: str) -> list[Table[str] | UnreadTable]:
    check_row_count(sum(len(draft.entries) for draft in drafts))
    whole = list(_joined(drafts))
    for draft in whole:
        draft.names = [shorten(_tidy(name), _LONGEST_NAME) for name in draft.names if name.strip()]
    # A name goes to the table with the best claim: a heading to the one under it that has no caption.
    claims = Counter((slug(name), rank) for draft in whole for rank, name in enumerate(draft.names))
    best = dict(sorted(claims, reverse=True))
    tables = []
    for number, draft in enumerate(whole, 1):
        own = [
            name
            for rank, name in enumerate(draft.names)
            if best[slug(name)] == rank and claims[slug(name), rank] == 1
        ]
        shared = (draft.names or [fallback])[0] + (f" {number}" if len(whole) > 1 else "")
        tables.append(_table(own[0] if own else shared, draft))
    return tables


def _joined(drafts: Sequence[TableDraft]) -> Iterator[TableDraft]:
    last, start = drafts[0], _start(drafts[0])
    for draft in drafts[1:]:
        is_alike = draft.may_continue and (draft.names, draft.dice) == (last.names, last.dice)
        # With no dice to show the gap, half a table would pass for a whole one.
        if is_alike and (not draft.dice if draft.problem else _start(draft) > start):
            last.entries += draft.entries
            last.notes += draft.notes
            last.problem = last.problem or draft.problem
        else:
            yield last
            last, start = draft, _start(draft)
    yield last


def _start(draft: TableDraft) -> float:
    return min((span.low for span, _ in draft.entries), default=1)


def _table(name: str, draft: TableDraft) -> Table[str] | UnreadTable:
    if draft.problem:
        return UnreadTable(name, draft.problem)
    try:
        dice, assumed = settled_dice(draft.dice, [span for span, _ in draft.entries])
    except InputError as error:
        return UnreadTable(name, str(error))
    notes = [_tidy(note) for note in dict.fromkeys([assumed, *draft.notes]) if note]
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more such notes."]
    entries = [(span, _tidy(text)) for span, text in draft.entries]
    return Table(name, entries, dice, together=draft.together, notes=notes, aliases=draft.names)


def _tidy(text: str) -> str:
    return " ".join(text.split())
