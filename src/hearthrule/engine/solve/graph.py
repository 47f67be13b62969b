"""The states that chance can reach in one phase of a program, each met and solved only once."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Protocol

from hearthrule.budget import Budget
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.program.steps import Phase, ProgramStep
from hearthrule.engine.solve.flow import Exits
from hearthrule.engine.solve.values import Held, released

State = tuple[Any, ...]
Place = tuple[ProgramStep, State]
Picker = Callable[[State], State]

# A graph this deep or this large may have no end, as when its state counts the rounds.
FIRST_DEPTH = 512
FIRST_SIZE = 30_000
_MOST_HOPS = 12


class Moves(Protocol):
    """What a step does. An outcome is the number of an exit, and then the values that it gives."""

    read: Picker
    """From a state, the values that the step reads."""
    onward: list[tuple[ProgramStep, Picker]]
    """For each exit: its target, and that target's state from the old state followed by the outcome."""

    def __getitem__(self, reads: State) -> Branches: ...


class NotWhole(Exception):
    """A variable that is only added to does not hold a whole number, so states must keep it."""


class Growing:
    """A graph that is explored a layer at a time. States past the end of `rows` are yet to be explored."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.places: list[Any] = []
        self.rows: list[Exits | None] = []

    @property
    def padded(self) -> list[Exits | None]:
        return self.rows + [None] * (len(self.places) - len(self.rows))

    def explore(self, depth: int, size: float) -> bool:
        """Says whether no state is left."""
        places, rows, hold, row_of = self.places, self.rows, self.budget.hold, self._row
        for _ in range(depth):
            if len(rows) == len(places) or len(rows) > size:
                break
            for place in places[len(rows) :]:
                row = row_of(place)
                rows.append(row)
                hold(600 + 40 * len(row[0]) if row else 400)
        return len(rows) == len(places)

    def frontier_looks_remote(self, source: Exits) -> bool:
        """A cheap guess, by random walks, that only decides whether an exact look is worth its cost."""
        random, rows = Random(0), self.rows
        for _ in range(200):
            row: Exits | None = source
            for _ in range(FIRST_SIZE):
                if not row or not row.targets:
                    break
                self.budget.check()
                [number] = random.choices(
                    row.targets, [(weight << 53) // row.total + 1 for weight in row.weights]
                )
                if number >= len(rows):
                    return False
                row = rows[number]
            else:
                return True
        return True

    def _row(self, place: Any) -> Exits | None:
        raise NotImplementedError


class _Arrivals(dict[State, int]):
    """The number of each state at one step."""

    def __init__(self, graph: "Graph", step: ProgramStep) -> None:
        self._graph = graph
        self.step = step
        self.moves = graph.moves[step] if step.phase is graph.phase else None
        self.summed = [
            (at, step.slots.index(name)) for at, name in enumerate(graph.sums) if name in step.slots
        ]
        self.onward: list[tuple[_Arrivals, Picker]] = []

    def linked(self) -> "list[tuple[_Arrivals, Picker]]":
        assert self.moves is not None
        self.onward = [(self._graph.at(target), pick) for target, pick in self.moves.onward]
        return self.onward

    def __missing__(self, state: State) -> int:
        graph, moves = self._graph, self.moves
        place: Any = self, state
        if self.summed and any(state[slot] != 0 for _, slot in self.summed):
            place = self._relay(state)
        elif moves is not None and (hops := graph.hops) < _MOST_HOPS:
            # A step that leaves nothing to chance needs no state of its own.
            found = moves[moves.read(state)]
            if found[2] == 1 and found[1]:
                outcome = found[0][0]
                arrivals, pick = (self.onward or self.linked())[outcome[0]]
                graph.hops = hops + 1
                number: int = arrivals[pick(state + outcome)]
                self[state] = number
                graph.hops = hops
                return number
        number = self[state] = len(graph.places)
        graph.places.append(place)
        return number

    def _relay(self, state: State) -> tuple[None, tuple[int, list[Any]]]:
        """What has been added is set aside, in a state whose only move is to the same one without it."""
        bare, gains = list(state), [0] * len(self._graph.sums)
        for at, slot in self.summed:
            gain: Any = state[slot]
            bare[slot] = 0
            if type(gain) is not int and not (type(gain) is Held and type(gain.value) is Tail):
                raise NotWhole
            gains[at] = released(gain)
        return None, (self[tuple(bare)], gains)


class Graph(Growing):
    def __init__(
        self, moves: Mapping[ProgramStep, Moves], phase: Phase, sums: Sequence[str], budget: Budget
    ) -> None:
        super().__init__(budget)
        self.moves = moves
        self.phase = phase
        self.sums = sums
        self.gains: dict[int, list[Any]] = {}
        """What passing through a state adds to each sum: a whole number or a `Tail`."""
        self.hops = 0
        self._arrivals: dict[ProgramStep, _Arrivals] = {}

    def at(self, step: ProgramStep) -> _Arrivals:
        if step not in self._arrivals:
            self._arrivals[step] = _Arrivals(self, step)
        return self._arrivals[step]

    def place(self, number: int) -> Place:
        arrivals, state = self.places[number]
        return (arrivals.step, state) if arrivals is not None else self.place(state[0])

    def busiest(self) -> tuple[ProgramStep, int]:
        step = max(self._arrivals, key=lambda step: len(self._arrivals[step]))
        return step, len(self._arrivals[step])

    def _row(self, place: Any) -> Exits | None:
        arrivals, state = place
        if arrivals is None:
            self.gains[len(self.rows)] = state[1]
            return Exits(state[:1], (1,), 1)
        if (moves := arrivals.moves) is None:
            return None
        outcomes, weights, total = moves[moves.read(state)]
        onward, targets = arrivals.onward or arrivals.linked(), []
        for outcome in outcomes:
            later, pick = onward[outcome[0]]
            targets.append(later[pick(state + outcome)])
        return Exits(targets, weights, total)
