"""Results laid out as tables and sentences, ready for any format."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import bound, decimal, percent
from hearthrule.lab.measures import Reading
from hearthrule.rulebook.table_figures import figure_words

_FIGURE = re.compile(r"[a-z-]+\.\S.*")

Spec: TypeAlias = dict[str, Any]
"""A Vega-Lite chart."""


class ShownFigure(NamedTuple):
    reading: Reading
    is_chance: bool

    def __str__(self) -> str:
        value, kind, interval = self.reading
        if kind == "bounded" and interval:
            return bound(interval, ("\u2265", "\u2264"))
        text = percent(value, kind) if self.is_chance else decimal(value, trim=False)
        return f"\u2248{text}" if kind == "estimated" else text


class Grid(NamedTuple):
    head: list[str]
    rows: Sequence[Sequence[Any]]
    """A cell is a `ShownFigure`, a number, or any other value, which is shown as text."""

    def as_text(self) -> list[list[str]]:
        return [
            self.head,
            *(
                [str(cell) if type(cell) is ShownFigure else spoken(cell) for cell in row]
                for row in self.rows
            ),
        ]

    def numeric_columns(self) -> list[int]:
        first = self.rows[0] if self.rows else ()
        return [
            place
            for place, cell in enumerate(first)
            if isinstance(cell, ShownFigure | int) and type(cell) is not bool
        ]


class Report(NamedTuple):
    """One result, in every form that it can be shown in."""

    title: str
    answer: str
    """What the figures come to, in a sentence or two. It may be empty."""
    caption: str
    """What was assumed, and how far the figures can be trusted."""
    grid: Grid
    """Laid out for a reader."""
    records: Callable[[], Grid]
    """A row for each figure, for a spreadsheet."""
    chart: Callable[[], Spec]
    data: Callable[[], Any]
    """What JSON shows."""


def heading(name: str) -> str:
    if _FIGURE.fullmatch(name):
        name = figure_words(name)
    words = " ".join(
        word.upper() if word in ("ac", "dc", "hp", "xp") else word
        for word in name.replace("_", " ").split(" ")
    )
    return words[:1].upper() + words[1:]
