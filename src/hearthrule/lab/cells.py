"""Takes the readings in the cells of a sweep. Cells that are proved alike are solved once."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.engine.program.lifting import parameter_names
from hearthrule.engine.program.shifts import DICE, is_unmoved
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.lab.axes import Axis
from hearthrule.lab.measures import Measure, Reading

# Fewer cells than this are solved sooner than the rule can be read.
_FEW_CELLS = 40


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
        self._house = solver.house
        self._figures = [(at, axis.figure) for at, axis in enumerate(axes) if axis.figure]
        self._tried: list[Any] = []
        self._together: tuple[int, int, int] | None = None
        self._known: dict[Any, list[Reading]] = {}
        if isinstance(target, Expression):
            return
        # Each value was checked with its axis, and is not checked again in every cell.
        first = {axis.name: axis.values[0] for axis in axes if not axis.figure}
        self._arguments = list(target.bind((), {**params, **first}, solver.house))
        self._places = [(at, target.place_of(axis.name)) for at, axis in enumerate(axes) if not axis.figure]
        if not self._figures:
            self._together = self._moving_together(target, axes)

    def read(self, values: tuple[Any, ...]) -> list[Reading]:
        if not self._together:
            return self._solved(values)
        one, other, slope = self._together
        key = values[other] - slope * values[one]
        if len(values) > 2:
            key = key, *(id(value) for at, value in enumerate(values) if at not in (one, other))
        if not (readings := self._known.get(key)):
            readings = self._solved(values)
            if self._solver.was_proved:
                self._known[key] = readings
        return readings

    def _solved(self, values: tuple[Any, ...]) -> list[Reading]:
        target = self._target
        if isinstance(target, Expression):
            odds = self._solver.odds(target, {**self._params, **dict(zip(self._names, values, strict=True))})
        else:
            for axis, place in self._places:
                self._arguments[place] = values[axis]
            if self._figures:
                self._try_figures(values)
            odds = self._solver.rule_odds(target, tuple(self._arguments))
        return [measure.read(odds) for measure in self._measures]

    def _try_figures(self, values: tuple[Any, ...]) -> None:
        """A solver's shared work holds only for one set of tables."""
        if self._tried != (wanted := [values[at] for at, _ in self._figures]):
            house = self._house
            for at, figure in self._figures:
                house = figure.tried(house, values[at])
            self._solver, self._tried = Solver(self._solver.budget.limits, house), wanted

    def _moving_together(self, rule: Rule, axes: list[Axis]) -> tuple[int, int, int] | None:
        """Two axes, and how far the second must move for each step of the first to leave the odds alone."""
        if getattr(rule, "is_at_table", False):
            return None  # Its parameters are not its function's.
        dice, *names = parameter_names(rule.function)[: 1 + len(rule.parameters)]
        still = {
            name: 0 if type(value) is int else None
            for name, value in zip(names, self._arguments, strict=True)
        }
        whole = [axis for axis, _ in self._places if set(map(type, axes[axis].values)) == {int}]
        still |= {names[place]: None for axis, place in self._places if axis not in whole}
        still[dice] = DICE
        for one, other in combinations(whole, 2):
            first, second = (names[self._places[axis][1]] for axis in (one, other))
            for slope in (1, -1) if len(axes[one].values) * len(axes[other].values) >= _FEW_CELLS else ():
                if is_unmoved(rule.function, still | {first: 1, second: slope}):
                    return one, other, slope
        return None
