"""`sweep` and `solve`."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from time import monotonic
from typing import Any, TypeAlias

from hearthrule.budget import Budget, Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, quote
from hearthrule.lab.axes import Axis, read_axes
from hearthrule.lab.cells import Cells
from hearthrule.lab.measures import Measure
from hearthrule.targets import HouseRules, Target, find_house, find_target

Row: TypeAlias = dict[str, Any]


class Sweep(list[Row]):
    """Rows of the swept names, `value` and `odds_kind`.

    With several measures each has its own row, named under `measure`. An estimate or a bound has `interval`.
    """

    def __init__(
        self,
        rows: Iterable[Row],
        target: Rule | Expression,
        params: Mapping[str, Any],
        axes: list[Axis],
        measures: list[Measure],
    ) -> None:
        super().__init__(rows)
        self.target = target
        self.params = params
        self.axes = axes
        self.measures = measures


class Solution(Sweep):
    """A sweep's rows, nearest to the goal first."""

    def __init__(self, swept: Sweep, goal: Fraction) -> None:
        rows = sorted(swept, key=lambda row: abs(row["value"] - goal))
        super().__init__(rows, swept.target, swept.params, swept.axes, swept.measures)
        self.sweep = swept
        self.goal = goal
        values = [row["value"] for row in rows]
        self.reaches = min(values) <= goal <= max(values)
        """Whether any value meets the goal, or the goal lies between two."""


def sweep(
    target: Target,
    measure: str | Sequence[str] = "",
    *,
    over: Mapping[str, Any],
    house: HouseRules = None,
    limits: Limits | None = None,
    **params: Any,
) -> Sweep:
    """Measure a target at every combination of the values in `over`. The last name varies fastest."""
    found, settings = find_target(target), find_house(house)
    axes = read_axes(found, over, params, settings)
    returns = found.function.__annotations__.get("return") if isinstance(found, Rule) else None
    texts: list[Any] = (
        list(dict.fromkeys(measure)) or [""] if isinstance(measure, list | tuple) else [measure]
    )
    measures = [Measure(text, returns) for text in texts]
    solver = Solver(limits, settings)
    rows = list(_rows(Cells(found, axes, measures, params, solver), axes, measures, solver.budget))
    for one in measures:
        one.finish()
    return Sweep(rows, found, params, axes, measures)


def solve(
    target: Target,
    measure: str = "",
    *,
    over: Mapping[str, Any],
    goal: float | Fraction | str,
    house: HouseRules = None,
    limits: Limits | None = None,
    **params: Any,
) -> Solution:
    """The values that bring a measure nearest to a goal. All are tried, so the measure may rise or fall."""
    number, is_percent = _read_goal(goal)
    if not isinstance(measure, str):
        raise InputError("solve takes one measure.")
    swept = sweep(target, measure, over=over, house=house, limits=limits, **params)
    if swept.measures[0].is_chance and not 0 <= number <= 1:
        raise InputError(
            f"A chance is from 0 to 100%, so {goal} cannot be a goal. Write it like 75% or 0.75.",
            parameter="goal",
        )
    if is_percent and not swept.measures[0].is_chance:
        raise InputError(
            f"{swept.measures[0].label} is not a chance, so give the goal without %.", parameter="goal"
        )
    return Solution(swept, number)


def _read_goal(goal: object) -> tuple[Fraction, bool]:
    text = str(goal).strip().replace("\u2212", "-")
    typed = re.fullmatch(
        r"([-+]?(?:[0-9]{0,30}\.?[0-9]{1,30}(?:e-?[0-9]{1,2})?|[0-9]{1,99}/[1-9][0-9]{0,99}))\s*(%?)", text
    )
    if not typed:
        raise InputError(f"A goal is a number such as 75%, 0.75 or 3/4, not {quote(goal)}.", parameter="goal")
    return Fraction(typed[1]) / (100 if typed[2] else 1), bool(typed[2])


def _rows(cells: Cells, axes: list[Axis], measures: list[Measure], budget: Budget) -> Iterator[Row]:
    names = [axis.name for axis in axes]
    shown_cells = itertools.product(*(axis.shown for axis in axes))
    count = math.prod(len(axis.values) for axis in axes)
    reported = monotonic()
    for done, values in enumerate(itertools.product(*(axis.values for axis in axes))):
        shown = next(shown_cells)
        if budget.limits.progress:
            budget.stage = done, count
            if monotonic() > reported + 0.1:
                budget.report()
                reported = monotonic()
        try:
            readings = cells.read(values)
        except InputError as error:
            where = ", ".join(f"{name} {spoken(value)}" for name, value in zip(names, shown, strict=True))
            raise error.reworded(f"With {where}: {error}") from None
        for place, reading in enumerate(readings):
            row = dict(zip(names, shown))  # noqa: B905 (a hot loop)
            if len(measures) > 1:
                row["measure"] = measures[place].text
            row["value"], row["odds_kind"], interval = reading
            if interval:
                row["interval"] = interval
            yield row
