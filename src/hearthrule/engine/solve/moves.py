"""Solves a step once for each set of values that it reads."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.program.steps import RESULT, ProgramStep
from hearthrule.engine.solve.graph import Picker, State
from hearthrule.engine.solve.values import Held, Values

RAISES = -1
"""The exit that an error takes, in a rule that might catch it."""
RAISED = ProgramStep(frozenset(), (RESULT,))


class StepMoves(dict[State, Branches]):
    def __init__(
        self, step: ProgramStep, work_out: Callable[[ProgramStep, State], Branches], values: Values
    ) -> None:
        self._step = step
        self._work_out = work_out
        self._values = values
        self.read = _picker([step.slots.index(slot) for slot in step.reads])
        past = len(step.slots)
        self.onward: list[tuple[ProgramStep, Picker]] = []
        for target, gives in [*step.exits, (RAISED, (RESULT,))]:
            # An exit that no path can take may want a slot that nothing fills.
            places = [
                past + 1 + gives.index(slot)
                if slot in gives
                else step.slots.index(slot)
                if slot in step.slots
                else past
                for slot in target.slots
            ]
            self.onward.append((target, _picker(places)))
        self._adds = [step.reads.index(name) for name in step.adds]
        self._added = [
            [(1 + gives.index(name), step.reads.index(name)) for name in step.adds if name in gives]
            for _, gives in step.exits
        ] + [[]]

    def __missing__(self, reads: State) -> Branches:
        found = self._shifted(reads) if self._adds else None
        self[reads] = found = found or self._work_out(self._step, reads)
        return found

    def _shifted(self, reads: State) -> Branches | None:
        """What is only added to is solved once, from 0. That holds for whole numbers, whose order is free."""
        bare = list(reads)
        for place in self._adds:
            if type(reads[place]) is not int:
                return None
            bare[place] = 0
        if tuple(bare) == reads:
            return None
        outcomes, weights, total = self[tuple(bare)]
        shifted = []
        for outcome in outcomes:
            if added := self._added[outcome[0]]:
                outcome = list(outcome)
                for place, source in added:
                    gain: Any = outcome[place]
                    if type(gain) is int:
                        outcome[place] = gain + reads[source]
                    elif type(gain) is Held and type(gain.value) is Tail:
                        outcome[place] = self._values.tail(gain.value.mean + reads[source])
                    else:
                        return None
                outcome = tuple(outcome)
            shifted.append(outcome)
        return Branches(shifted, weights, total)


def _picker(places: Sequence[int]) -> Picker:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
