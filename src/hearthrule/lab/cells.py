"""Takes the readings in one cell of a sweep."""

from collections.abc import Mapping
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.lab.axes import Axis
from hearthrule.lab.measures import Measure, Reading


class Cells:
    def __init__(
        self,
        target: Rule | Expression,
        axes: list[Axis],
        measures: list[Measure],
        params: Mapping[str, Any],
        solver: Solver,
    ) -> None:
        self._target = target
        self._names = [axis.name for axis in axes]
        self._measures = measures
        self._params = params
        self._solver = solver
        if isinstance(target, Expression):
            return
        # Each value was checked with its axis, and is not checked again in every cell.
        first = {axis.name: axis.values[0] for axis in axes}
        self._arguments = list(target.bind((), {**params, **first}, solver.house))
        self._places = list(enumerate(map(target.place_of, self._names)))

    def read(self, values: tuple[Any, ...]) -> list[Reading]:
        target = self._target
        if isinstance(target, Expression):
            odds = self._solver.odds(target, {**self._params, **dict(zip(self._names, values, strict=True))})
        else:
            for axis, place in self._places:
                self._arguments[place] = values[axis]
            odds = self._solver.rule_odds(target, tuple(self._arguments))
        return [measure.read(odds) for measure in self._measures]
