"""Tables: rows found by a number, which may be rolled, and rows found by name."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import InputError, did_you_mean, quote

Row = TypeVar("Row")

TOGETHER = "Overlapping rows all apply."
"""The line above a table, in a file, that says its rows overlap on purpose."""


class Span(NamedTuple):
    """Whole numbers from `low` to `high`. An open end is infinite."""

    low: float
    high: float

    def __str__(self) -> str:
        if self.low == -math.inf:
            return "any" if self.high == math.inf else f"{self.high} or less"
        if self.high == math.inf:
            return f"{self.low} or more"
        if self.low == self.high:
            return str(self.low)
        return f"{self.low} to {self.high}" if self.low < 0 else f"{self.low}-{self.high}"


class Table(Generic[Row]):
    """Rows by ranges of numbers. With `dice` it is a random table."""

    def __init__(
        self,
        name: str,
        entries: Iterable[tuple[Span, Row]],
        dice: str = "",
        *,
        together: bool = False,
        notes: Iterable[str] = (),
        aliases: Iterable[str] = (),
        may_lack_links: bool = False,
    ) -> None:
        self.name = name
        self.dice = dice
        self.together = together
        """Whether rows overlap on purpose, to give several results at once."""
        self.notes = tuple(notes)
        """A sentence for each thing that the table's reader had to assume or leave out."""
        self.aliases = tuple(aliases)
        """Other names that its file gives it, which links may use."""
        self.may_lack_links = may_lack_links
        """Whether a link to a missing table is only noted."""
        self.entries = tuple(sorted(entries, key=lambda entry: entry[0]))
        self.rows = tuple(row for _, row in self.entries)
        edges = {edge for span, _ in self.entries for edge in (span.low, span.high + 1)}
        self.cuts = [int(edge) for edge in sorted(edges) if math.isfinite(edge)]
        """Each number at which the rows that apply change."""
        self.covering: list[list[int]] = []
        """For each band between the cuts, the places of the first two rows that cover it."""
        spans = [span for span, _ in self.entries]
        places: list[int] = []
        waiting = 0
        for low in (-math.inf, *self.cuts):
            places = [place for place in places if spans[place].high >= low]
            while len(places) < 2 and waiting < len(spans) and spans[waiting].low <= low:
                if spans[waiting].high >= low:
                    places.append(waiting)
                waiting += 1
            self.covering.append(places)

    def __getitem__(self, number: int) -> Row:
        return self.in_band(bisect_right(self.cuts, number), str(number))

    def in_band(self, band: int, number: str = "") -> Row:
        places = self.covering[band]
        if len(places) != 1:
            count = "more than one row" if places else "no row"
            problem = f"The table {self.name} has {count} for {number or self.band_span(band)}."
            if not places and self.cuts and band == len(self.cuts):
                problem += f" Its rows end at {self.cuts[-1] - 1}."
            raise InputError(problem)
        return self.rows[places[0]]

    def band_span(self, band: int) -> Span:
        low = self.cuts[band - 1] if band else -math.inf
        return Span(low, self.cuts[band] - 1 if band < len(self.cuts) else math.inf)


class Catalog(Generic[Row]):
    """Rows by their `name`, in any letter case and with spaces or hyphens."""

    def __init__(self, name: str, rows: Iterable[tuple[str, Row]]) -> None:
        self.name = name
        self._rows = {_key(row_name): (row_name, row) for row_name, row in rows}
        self.names = [row_name for row_name, _ in self._rows.values()]
        self.rows = tuple(row for _, row in self._rows.values())

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._rows

    def __getitem__(self, name: str) -> Row:
        found = self._rows.get(name) or self._rows.get(_key(name))
        if found is None:
            raise InputError(
                f"The table {self.name} has no {quote(name)}.{did_you_mean(name, self.names)}", value=name
            )
        return found[1]


def _key(name: str) -> str:
    return slug(name).replace("-", "")
