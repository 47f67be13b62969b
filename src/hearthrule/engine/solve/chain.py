"""The graph of a loop's states, found by walking its step from each state once."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from hearthrule.engine.rule.verbs import never_ends
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.flow import Flow, Row, StuckError
from hearthrule.engine.solve.freezing import is_immutable
from hearthrule.engine.solve.lengths import Length
from hearthrule.engine.solve.stepping import steps_to_rest
from hearthrule.engine.solve.walker import Walker
from hearthrule.errors import RuleError, quote

# A graph this deep or this large may have no end, as when its state counts the rounds.
_FIRST_DEPTH = 512
_FIRST_SIZE = 50_000


class _Numbering(dict[Any, int]):
    def __init__(self) -> None:
        self.states: list[Any] = []

    def __missing__(self, state: Any) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number


class Chain:
    def __init__(
        self,
        walker: Walker,
        step: Callable[[Any, Any], Any],
        until: Callable[[Any], bool],
        on_suspicion: Callable[[], None],
        verify: bool,
    ) -> None:
        self._walker = walker
        self._step = step
        self._until = until
        self._on_suspicion = on_suspicion
        self._verify = verify
        self._cycles_from: dict[tuple[Any, ...], int] = {}
        self._numbers = _Numbering()
        self._states = self._numbers.states
        self._rows: list[Row | None] = []
        """Where each state leads, or `None` if it is done. States past the end are unexplored."""

    @property
    def size(self) -> int:
        """About how many bytes the graph takes."""
        return sum(400 + 50 * len(row.targets) if row else 200 for row in self._rows)

    def adopt(self, step: Callable[[Any, Any], Any], until: Callable[[Any], bool]) -> None:
        """Go on with an equal step from a later run: the first one's variables may have moved on."""
        self._step, self._until = step, until

    def endings(self, start: Branches, timed: bool) -> Branches:
        """The final states, each paired with the `Length` of the way there if `timed`."""
        flow = self._settle(start, timed)
        ends = [(number, weight) for number, weight in flow.mass.items() if number < len(self._rows)]
        values = [
            (self._states[number], Length(Fraction(flow.time[number], weight)))
            if timed
            else self._states[number]
            for number, weight in ends
        ]
        return Branches.lowest_terms(values, [weight for _, weight in ends], flow.total)

    def lengths(self, start: Branches) -> Branches:
        """Each final state with each number of steps, until what still moves is rarer than the tail."""
        known = self._cycles_from.get(tuple(start.values))
        cycle = self._settle(start, timed=False).longest_cycle if known is None else known
        # This is one cut, where the tail is sized for many.
        tail, budget = self._walker.tail * 50, self._walker.budget
        ends = steps_to_rest(self._rows, len(self._states), self._source(start), cycle, tail, budget)
        return ends._replace(values=[(self._states[number], steps) for number, steps in ends.values])

    def _source(self, start: Branches) -> Row:
        return Row(list(map(self._numbers.__getitem__, start.values)), start.weights, start.total)

    def _settle(self, start: Branches, timed: bool) -> Flow:
        for state in start.values[:1]:
            if not is_immutable(state):
                raise RuleError(
                    f"A loop's state must be a value that cannot change, such as a tuple, not {quote(state)}."
                )
        source = self._source(start)
        tail, depth, size = self._walker.tail, _FIRST_DEPTH, _FIRST_SIZE
        while True:
            complete = self._explore(depth, size)
            if complete or self._frontier_looks_remote(source):
                flow = Flow(self._rows, len(self._states), self._walker.budget, timed)
                try:
                    flow.run(source)
                except StuckError as stuck:
                    state = quote(self._states[stuck.args[0]])
                    raise never_ends(f"from the state {state}, no roll can lead its loop to an end") from None
                beyond = sum(weight for number, weight in flow.mass.items() if number >= len(self._rows))
                if beyond * tail.denominator <= flow.total * tail.numerator:
                    self._cycles_from[tuple(start.values)] = flow.longest_cycle
                    return flow
            self._on_suspicion()
            depth, size = depth * 2, len(self._states) * 2

    def _explore(self, depth: int, size: int) -> bool:
        """Walk the step from new states, a layer at a time. Says whether none is left."""
        walker, states, rows, number_of = self._walker, self._states, self._rows, self._numbers.__getitem__
        for _ in range(depth):
            if len(rows) == len(states) or len(rows) > size:
                break
            for state in states[len(rows) :]:
                walker.budget.check()
                if walker.without_dice(self._until, state):
                    rows.append(None)
                    continue
                values, weights, total = walker.walk(self._step, (walker, state), self._verify)
                self._verify = False
                rows.append(Row(list(map(number_of, values)), weights, total))
        return len(rows) == len(states)

    def _frontier_looks_remote(self, source: Row) -> bool:
        """A cheap guess, by random walks, that only decides whether an exact look is worth its cost."""
        random, rows = Random(0), self._rows
        for _ in range(200):
            row: Row | None = source
            for _ in range(_FIRST_SIZE):
                if not row or not row.targets:
                    break
                self._walker.budget.check()
                [number] = random.choices(
                    row.targets, [(weight << 53) // row.total for weight in row.weights]
                )
                if number >= len(rows):
                    return False
                row = rows[number]
            else:
                return True
        return True
