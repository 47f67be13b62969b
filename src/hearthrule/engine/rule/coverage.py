"""Finds a table's gaps and overlaps."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hearthrule.budget import Budget, Limits, OverBudget
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.exact import FIRST_TAIL, Evaluator
from hearthrule.dice.expression import prepared
from hearthrule.engine.rule.table import Span, Table
from hearthrule.errors import InputError, listing


class Flaw(NamedTuple):
    span: Span
    rows: Sequence[Span]
    """The rows that overlap there. A gap has none."""

    def __str__(self) -> str:
        if self.rows:
            return f"{self.span} is in more than one row ({listing(self.rows)})"
        return f"no row covers {self.span}"


def flaws(table: Table[Any], modifier: int = 0) -> list[Flaw]:
    """The gaps, and any overlaps that are not on purpose."""
    return [flaw for flaw in gaps_and_overlaps(table, modifier) if not (flaw.rows and table.together)]


def gaps_and_overlaps(table: Table[Any], modifier: int = 0) -> list[Flaw]:
    """What the table's dice can roll that no row or several rows cover. Without dice, any hole."""
    totals = table_totals(table) if table.dice else None
    found = []
    for band, places in enumerate(table.covering):
        span = table.band_span(band)
        if len(places) == 1:
            continue
        if totals is not None:
            first, past = totals.places(span.low - modifier, span.high - modifier)
            if first == past:
                continue
            span = Span(int(totals.values[first]) + modifier, int(totals.values[past - 1]) + modifier)
        elif not places and math.isinf(span.high - span.low):
            continue
        found.append(Flaw(span, [table.entries[place][0] for place in places]))
    return found


def refuse_flaws(table: Table[Any], modifier: int = 0) -> None:
    if found := flaws(table, modifier):
        more = f"; and {len(found) - 5} more" if len(found) > 5 else ""
        raise InputError(f"In the table {table.name}, {'; '.join(map(str, found[:5]))}{more}.")


def out_of_reach(table: Table[Any]) -> list[Span]:
    """The rows that the dice cannot land on without a modifier."""
    totals = table_totals(table)
    return [span for span, _ in table.entries if not range(*totals.places(*span))]


def table_totals(table: Table[Any]) -> Distribution:
    try:
        return _totals(table.dice)
    except OverBudget:
        raise InputError(
            f"The dice of the table {table.name}, {table.dice}, are too many to check."
        ) from None


@lru_cache(maxsize=16)
def _totals(dice: str) -> Distribution:
    return Evaluator(prepared(dice), Budget(Limits(seconds=1)), FIRST_TAIL).totals()
