"""Takes the readings in one cell of a sweep, and shares them between cells that a rule says are alike."""

import inspect
from collections.abc import Mapping
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.rules import Rule, blame
from hearthrule.engine.solver import Solver
from hearthrule.errors import RuleError
from hearthrule.lab.axes import Axis
from hearthrule.lab.measures import Measure, Reading

# A user's word that two cells are alike is tested this many times before it is trusted.
_SPOT_CHECKS = 20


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
        self._summary = None
        if isinstance(target, Expression):
            return
        # Each value was checked with its axis, and is not checked again in every cell.
        first = {axis.name: axis.values[0] for axis in axes}
        self._arguments = list(target.bind((), {**params, **first}, solver.house))
        self._places = list(enumerate(map(target.place_of, self._names)))
        self._summary = getattr(target.function, "only_through", None)
        self._summed = (
            list(map(target.place_of, inspect.signature(self._summary).parameters)) if self._summary else []
        )
        self._others = [place for _, place in self._places if place not in self._summed]
        self._known: dict[Any, list[Reading]] = {}
        self._checks = 0 if target.is_shipped else _SPOT_CHECKS

    def read(self, values: tuple[Any, ...]) -> list[Reading]:
        target = self._target
        if isinstance(target, Expression):
            odds = self._solver.odds(target, {**self._params, **dict(zip(self._names, values, strict=True))})
            return [measure.read(odds) for measure in self._measures]
        arguments = self._arguments
        for axis, place in self._places:
            arguments[place] = values[axis]
        if self._summary is None:
            return self._solve(target)
        argument = arguments.__getitem__
        try:
            key = self._summary(*map(argument, self._summed))
        except Exception as error:
            blame(target, error)
        if self._others:
            key = key, *map(id, map(argument, self._others))  # The axes keep these values alive.
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self._solve(target)
        elif self._checks:
            self._checks -= 1
            if known[0].kind == "exact" and known != self._solve(target):
                raise RuleError(
                    f"only_through is wrong for {target.name}: two cells that it calls alike have different odds."
                )
        return known

    def _solve(self, rule: Rule) -> list[Reading]:
        odds = self._solver.rule_odds(rule, tuple(self._arguments))
        return [measure.read(odds) for measure in self._measures]
