"""A step that only keeps the result of a call need not be run for each result: once shows where it goes."""

from typing import Any

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Cut
from hearthrule.engine.program.steps import ProgramStep
from hearthrule.engine.solve.anatomy import ATOMS
from hearthrule.engine.solve.graph import State
from hearthrule.engine.solve.reader import IN_PLACE, RUN_IN_PLACE, Reader
from hearthrule.engine.solve.values import Held, Shared, Values, released
from hearthrule.engine.solve.walker import Unexpected, Walker


class _Spy:
    """Stands for the reader, and then for all the results of the call that it was asked to make."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.results = RUN_IN_PLACE

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> "_Spy":
        self.results = self._reader.results(function, arguments, keywords)
        return self

    def total(self, *arguments: Any) -> "_Spy":
        self.results = self._reader.totals(*arguments)
        return self

    def in_blows(self, *arguments: Any) -> "_Spy":
        self.results = self._reader.counts_in_blows(*arguments)
        return self


class _NotPlain(Exception):
    pass


class _Outcomes(dict[Any, State]):
    """A step's outcome for each result. Calls from many states give the same few, which can then be shared."""

    def __init__(self, before: State, after: State) -> None:
        self._before, self._after = before, after

    def __missing__(self, result: Any) -> State:
        if type(result) not in ATOMS and (type(result) is not Held or result.marks or result is IN_PLACE):
            raise _NotPlain
        outcome = self[result] = (*self._before, result, *self._after)
        return outcome


def whole_results(
    step: ProgramStep, reads: State, reader: Reader, walker: Walker, values: Values, made: dict[Any, Any]
) -> Branches | None:
    """The step's outcomes, or `None` if anything about them needs a closer look. `made` keeps them for reuse."""
    assert callable(step.action)
    spy = _Spy(reader)
    try:
        outcome = walker.without_dice(step.action, spy, *map(released, reads))
    except (Exception, Unexpected, Cut):
        return None
    place = next((place for place, value in enumerate(outcome) if value is spy), None)
    if place is None or spy.results is RUN_IN_PLACE:
        return None
    results, weights, total = spy.results
    try:
        around = values.hold_all(outcome[:place] + outcome[place + 1 :])
        if (outcomes := made.get((place, around))) is None:
            outcomes = made[place, around] = _Outcomes(around[:place], around[place:])
        return Branches(list(map(outcomes.__getitem__, results)), weights, total)
    except (Shared, _NotPlain):
        return None
