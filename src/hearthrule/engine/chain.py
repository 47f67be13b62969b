"""The graph of a loop's states, found by walking its step from each state once."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from operator import mul
from random import Random
from typing import Any

from hearthrule.engine.branches import Branches
from hearthrule.engine.flow import Flow, Row, StuckError
from hearthrule.engine.freezing import is_immutable
from hearthrule.engine.lengths import Length
from hearthrule.engine.verbs import never_ends
from hearthrule.engine.walker import Walker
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
        self._cyclic_from: dict[tuple[Any, ...], bool] = {}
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
        known = self._cyclic_from.get(tuple(start.values))
        has_cycle = self._settle(start, timed=False).has_cycle if known is None else known
        # This is one cut, where the tail is sized for many.
        rows, tail, check = self._rows, self._walker.tail * 50, self._walker.budget.check
        common = lcm(*{row.total for row in rows if row})
        inflows: list[tuple[list[int], list[int]]] = [([], []) for _ in self._states]
        for number, row in enumerate(rows):
            if row:
                scale = common // row.total
                for target, weight in zip(row.targets, row.weights, strict=True):
                    inflows[target][0].append(number)
                    inflows[target][1].append(weight * scale)
        finals = [number for number, row in enumerate(rows) if row is None]
        held = [0] * len(inflows)
        for state, weight in zip(start.values, start.weights, strict=True):
            held[self._numbers[state]] = weight
        total, steps = start.total, 0
        ends = []
        while (moving := sum(held)) and not (
            has_cycle and moving * tail.denominator < total * tail.numerator
        ):
            check()
            ends += [(number, steps, held[number]) for number in finals if held[number]]
            held_at = held.__getitem__
            held = [sum(map(mul, map(held_at, sources), shares)) for sources, shares in inflows]
            total, steps = total * common, steps + 1
        scales = {at: common ** (steps - at) for at in {at for _, at, _ in ends}}
        weights = [weight * scales[at] for _, at, weight in ends]
        return Branches([(self._states[number], at) for number, at, _ in ends], weights, total)

    def _settle(self, start: Branches, timed: bool) -> Flow:
        for state in start.values[:1]:
            if not is_immutable(state):
                raise RuleError(
                    f"A loop's state must be a value that cannot change, such as a tuple, not {quote(state)}."
                )
        source = Row(list(map(self._numbers.__getitem__, start.values)), start.weights, start.total)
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
                    self._cyclic_from[tuple(start.values)] = flow.has_cycle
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
