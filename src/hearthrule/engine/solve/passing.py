"""A step that only keeps the result of a call need not be run for each result: once shows where it goes."""

from typing import Any

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Cut
from hearthrule.engine.program.steps import ProgramStep
from hearthrule.engine.solve.anatomy import ATOMS
from hearthrule.engine.solve.graph import State
from hearthrule.engine.solve.reader import IN_PLACE, RUN_IN_PLACE, Reader
from hearthrule.engine.solve.values import Held, Values, released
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


def whole_results(
    step: ProgramStep, reads: State, reader: Reader, walker: Walker, values: Values
) -> Branches | None:
    """The step's outcomes, or `None` if anything about them needs a closer look."""
    assert callable(step.action)
    if any(type(held) is Held and held.shape for held in reads):
        return None
    spy = _Spy(reader)
    try:
        outcome = walker.without_dice(step.action, spy, *map(released, reads))
    except (Exception, Unexpected, Cut):
        return None
    place = next((place for place, value in enumerate(outcome) if value is spy), None)
    if place is None or not all(map(_is_plain, spy.results.values)):
        return None
    before, after = values.hold_all(outcome[:place]), values.hold_all(outcome[place + 1 :])
    return spy.results._replace(values=[(*before, result, *after) for result in spy.results.values])


def _is_plain(held: Any) -> bool:
    return type(held) in ATOMS or (type(held) is Held and not held.marks and held is not IN_PLACE)
