"""Takes the readings in the cells of a sweep. Cells that are proved alike are solved once."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from hearthrule.dice.expression import LARGEST_VALUE, Expression
from hearthrule.dice.shifts import slope_of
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
            self._together = _moving_together(axes, partial(_are_dice_unmoved, target, axes))
            return
        # Each value was checked with its axis, and is not checked again in every cell.
        first = {axis.name: axis.values[0] for axis in axes if not axis.figure}
        self._arguments = list(target.bind((), {**params, **first}, solver.house))
        self._places = [(at, target.place_of(axis.name)) for at, axis in enumerate(axes) if not axis.figure]
        # At the table, a rule's parameters are not its function's.
        if not (self._figures or getattr(target, "is_at_table", False)):
            self._together = _moving_together(axes, partial(self._is_rule_unmoved, target, axes))

    def read(self, values: tuple[Any, ...]) -> list[Reading]:
        if not self._together:
            return self._solved(values)
        one, other, slope = self._together
        key = values[other] - slope * values[one]
        if len(values) > 2:
            key = key, *(id(value) for at, value in enumerate(values) if at not in (one, other))
        if not (readings := self._known.get(key)):
            readings = self._solved(values)
            if self._solver.was_proved or isinstance(self._target, Expression):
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

    def _is_rule_unmoved(self, rule: Rule, axes: list[Axis], slopes: Mapping[int, int]) -> bool:
        if rule.spreads:
            return False
        dice, *names = parameter_names(rule.function)[: 1 + len(rule.parameters)]
        given = {
            name: 0 if type(value) is int else None
            for name, value in zip(names, self._arguments, strict=True)
        }
        for axis, place in self._places:
            given[names[place]] = slopes.get(axis, 0) if _is_whole(axes[axis]) else None
        return is_unmoved(rule.function, given | {dice: DICE})


def _are_dice_unmoved(dice: Expression, axes: list[Axis], slopes: Mapping[int, int]) -> bool:
    """A value that is too large must reach its own cell, to be refused there."""
    if any(abs(value) > LARGEST_VALUE for axis in slopes for value in axes[axis].values):
        return False
    return slope_of(dice.root, {axes[axis].name.lower(): slope for axis, slope in slopes.items()}) == 0


def _moving_together(
    axes: list[Axis], leaves_alone: Callable[[Mapping[int, int]], bool]
) -> tuple[int, int, int] | None:
    """Two axes, and how far the second must move for each step of the first to leave the odds alone."""
    for one, other in combinations([at for at, axis in enumerate(axes) if _is_whole(axis)], 2):
        for slope in (1, -1) if len(axes[one].values) * len(axes[other].values) >= _FEW_CELLS else ():
            if leaves_alone({one: 1, other: slope}):
                return one, other, slope
    return None


def _is_whole(axis: Axis) -> bool:
    return set(map(type, axis.values)) == {int}
