"""`sweep`: a measure at every combination of some values."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from time import monotonic
from typing import Any, TypeAlias

from hearthrule.budget import Budget, Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError
from hearthrule.lab.axes import Axis, read_axes
from hearthrule.lab.cells import Cells
from hearthrule.lab.measures import Measure
from hearthrule.lab.picks import written_outcomes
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
        house: House,
    ) -> None:
        super().__init__(rows)
        self.target = target
        self.params = params
        self.axes = axes
        self.measures = measures
        self.house = house


def sweep(
    target: Target,
    /,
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
    texts: list[Any] = (
        list(dict.fromkeys(measure)) or [""] if isinstance(measure, list | tuple) else [measure]
    )
    measures = [measure_of(found, text, settings) for text in texts]
    solver = Solver(limits, settings)
    rows = list(_rows(Cells(found, axes, measures, params, solver), axes, measures, solver.budget))
    for one in measures:
        one.finish()
    return Sweep(rows, found, params, axes, measures, settings)


def measure_of(target: Rule | Expression, text: str, house: House) -> Measure:
    returns = target.function.__annotations__.get("return") if isinstance(target, Rule) else None
    return Measure(text, returns, written_outcomes(target, house))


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
