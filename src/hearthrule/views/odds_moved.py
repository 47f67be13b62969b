"""How an edit moved the odds. A `Glance` is small enough for a page to hold, and to send back with the next edit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import brief_percent, decimal, percent
from hearthrule.errors import shorten
from hearthrule.lab.measures import mean_of
from hearthrule.views.bins import bins, by_field, is_scale
from hearthrule.views.grid import ShownFigure, heading

_MOST_OUTCOMES = 60
_ROUNDING = 1e-11
"""More than floats, or the chance that bounded odds leave out, could move a figure."""


class Mark(Struct, array_like=True):
    """One figure of the odds."""

    label: str
    value: float
    shown: str
    is_chance: bool
    margin: float = 0.0
    """How far off an estimate may well be."""
    is_rough: bool = False
    is_minor: bool = False


class Glance(Struct, array_like=True):
    marks: list[Mark]
    is_whole: bool
    """Whether an outcome that is not here cannot happen."""
    is_estimate: bool


class Shift(NamedTuple):
    label: str
    before: str
    now: str
    change: str
    unit: str


def glance(odds: Odds, written: Sequence[Any] = ()) -> Glance:
    parts = by_field(odds, "")
    marks = [
        mark for name, part in parts.items() for mark in _marks(part, name if len(parts) > 1 else "", written)
    ]
    is_whole = odds.kind == "exact" and all(len(part) <= _MOST_OUTCOMES for part in parts.values())
    return Glance(marks, is_whole, odds.kind == "estimated")


def _marks(odds: Odds, field: str, written: Sequence[Any]) -> Iterator[Mark]:
    scale, rough = is_scale(odds), "\u2248" if odds.trials else ""
    if scale:
        mean, (least, most) = mean_of(odds), odds.mean_interval
        label, margin = f"mean {field}".strip().replace("_", " "), (most - least) / 2 if rough else 0
        yield Mark(
            label, float(mean.value), str(ShownFigure(mean, False)), False, margin, mean.kind != "exact"
        )
    if len(odds) <= _MOST_OUTCOMES:
        outcomes = [row.outcomes[0] for row in bins(odds, None, written)]
    else:
        outcomes = sorted(odds, key=odds.tally.weights.__getitem__, reverse=True)[:_MOST_OUTCOMES]
    for outcome in outcomes:
        words, (low, high) = shorten(spoken(outcome), 80), odds.interval(outcome)
        label = f"{heading(field)}: {words}" if field else f"exactly {words}" if scale else words
        shown = rough + (
            percent(odds[outcome], odds.kind) if odds.kind != "exact" else brief_percent(odds[outcome])
        )
        yield Mark(label, float(odds[outcome]), shown, True, (high - low) / 2, bool(rough), scale)


def are_of_one_rule(before: Glance, now: Glance) -> bool:
    """With no figure in common, another rule has taken the first one's place."""
    return not {mark.label for mark in before.marks}.isdisjoint(mark.label for mark in now.marks)


def shifts(before: Glance, now: Glance) -> list[Shift]:
    """The figures that surely moved, the main ones and the largest moves first."""
    old, new = ({mark.label: mark for mark in one.marks} for one in (before, now))
    moved: list[tuple[tuple[bool, bool, float], Shift]] = []
    for label, mark in (new | old).items():
        never = Mark(label, 0, "0%", True) if mark.is_chance else None
        first = old.get(label, never if before.is_whole else None)
        second = new.get(label, never if now.is_whole else None)
        if (
            first
            and second
            and abs(gap := second.value - first.value) > first.margin + second.margin + _ROUNDING
        ):
            size = decimal(abs(gap) * 100 if mark.is_chance else abs(gap))
            rough = "\u2248" if first.is_rough or second.is_rough else ""
            arrow = "\u25b2" if gap > 0 else "\u25bc"
            unit = "" if not mark.is_chance else "point" if size == "1" else "points"
            shift = Shift(label, first.shown, second.shown, f"{arrow}\u00a0{rough}{size}", unit)
            moved.append(((mark.is_minor, mark.is_chance, -round(abs(gap), 9)), shift))
    return [shift for _, shift in sorted(moved, key=lambda pair: pair[0])]
