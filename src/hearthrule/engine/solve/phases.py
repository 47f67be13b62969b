"""Carries the chance of each state through a program, a phase at a time."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import chain
from operator import itemgetter
from typing import Any

from hearthrule.budget import Budget, OverBudget
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.program.steps import JOINED, WRITTEN, Phase, Program, ProgramStep
from hearthrule.engine.rule.guard import Fault, never_ends
from hearthrule.engine.solve.flow import Exits, Flow, StuckError
from hearthrule.engine.solve.graph import FIRST_DEPTH, FIRST_SIZE, Graph, Moves, NotWhole, Place, State
from hearthrule.engine.solve.moves import RAISES
from hearthrule.engine.solve.sums import Gains, power, summed
from hearthrule.engine.solve.values import Held, Values, released
from hearthrule.errors import RuleError, quote

_MOST_TURNS = 1_000

Waiting = dict[ProgramStep, dict[State, int]]
Mass = tuple[Waiting, int]
"""The weight of each state at each step, and the total that they are out of."""


class Phases:
    def __init__(
        self,
        moves: Mapping[ProgramStep, Moves],
        values: Values,
        budget: Budget,
        tail: Fraction,
        doubt: Callable[[], None],
    ) -> None:
        """`doubt` is called when a loop looks as if it may never end."""
        self._moves = moves
        self._values = values
        self._budget = budget
        self._tail = tail
        self._doubt = doubt
        self.crowded: tuple[ProgramStep, int] | None = None
        """The step that has had the most states, and how many."""

    def run(self, program: Program, state: State) -> Branches:
        """Each outcome is the number of an exit, and then its values."""
        mass: Mass = {program.entry: {state: 1}}, 1
        for phase in program.phases:
            if not phase.loops:
                mass = self._straight(phase, mass)
            elif any(step.phase is phase and states for step, states in mass[0].items()):
                quickly = self._like_turns if phase.head else self._turn_by_turn
                mass = quickly(phase, mass) or self._settled(phase, mass)
        ended: dict[int, dict[State, int]] = {}
        for step, states in mass[0].items():
            if (alike := ended.setdefault(program.endings.get(step, RAISES), states)) is not states:
                for state, weight in states.items():
                    alike[state] = alike.get(state, 0) + weight
        return Branches.lowest_terms(
            [(taken, *state) for taken, states in ended.items() for state in states],
            list(chain.from_iterable(map(dict.values, ended.values()))),
            mass[1],
        )

    def _straight(self, phase: Phase, mass: Mass) -> Mass:
        """With no loop there is no need of a graph: the steps are taken in turn."""
        (waiting, total), check = mass, self._budget.check
        for step in reversed(phase.steps):
            if not (states := waiting.pop(step, None)):
                continue
            moves = self._moves[step]
            if len(states) > (self.crowded or (None, 1_000))[1]:
                self.crowded = step, len(states)
            found = list(map(moves.__getitem__, map(moves.read, states)))
            if (common := math.lcm(*set(map(itemgetter(2), found)))) > 1:
                total *= common
                for others in waiting.values():
                    for state in others:
                        others[state] *= common
            onward = [(waiting.setdefault(target, {}), pick) for target, pick in moves.onward]
            if common == 1 and len(outcomes := list(chain.from_iterable(map(itemgetter(0), found)))) == len(
                found
            ):
                # Nothing is left to chance, so each state has just one outcome.
                for state, weight, outcome in zip(states, states.values(), outcomes, strict=True):
                    later, pick = onward[outcome[0]]
                    after = pick(state + outcome)
                    later[after] = later[after] + weight if after in later else weight
                continue
            for state, weight, branches in zip(states, states.values(), found, strict=True):
                check()
                unit = weight * (common // branches[2])
                for outcome, share in zip(branches[0], branches[1]):  # noqa: B905 (a hot loop)
                    later, pick = onward[outcome[0]]
                    after = pick(state + outcome)
                    later[after] = later.get(after, 0) + unit * share
        return waiting, total

    def _turn_by_turn(self, phase: Phase, mass: Mass) -> Mass | None:
        """Nor does a lone `for` loop need one. States join in once they have as many turns left as the rest."""
        head = phase.steps[-1]
        if phase.sums or phase.loops > 1 or head.counts not in head.slots:
            return None
        counts = head.slots.index(head.counts)
        joining: dict[int, list[tuple[State, int]]] = defaultdict(list)
        for state, weight in mass[0][head].items():
            if type(items := released(state[counts])) not in (range, tuple, str) or items[_MOST_TURNS:]:
                return None
            joining[len(items)].append((state, weight))
        del mass[0][head]
        layers, going, total = [(mass[0], 1)], dict[State, int](), 1
        for left in range(max(joining), -1, -1):
            for state, weight in joining[left]:
                going[state] = going.get(state, 0) + weight * total
            ended, total = self._straight(phase, ({head: going}, total))
            going = ended.pop(head, {})
            layers.append((ended, total))
        ends: Waiting = {}
        for ended, then in layers:
            scale = total // then
            for step, states in ended.items():
                for state, weight in states.items():
                    there = ends.setdefault(step, {})
                    there[state] = there.get(state, 0) + weight * scale
        return ends, mass[1] * total

    def _settled(self, phase: Phase, mass: Mass) -> Mass:
        try:
            return self._through(Graph(self._moves, phase, phase.sums, self._budget), mass)
        except NotWhole:
            return self._through(Graph(self._moves, phase, (), self._budget), mass)

    def _through(self, graph: Graph, mass: Mass) -> Mass:
        held = self._budget.held
        try:
            starts = [graph.at(step)[state] for step, states in mass[0].items() for state in states]
            weights = [weight for states in mass[0].values() for weight in states.values()]
            source = Exits(starts, weights, mass[1])
            flow = self._explored(graph, source)
            if graph.gains:
                return self._with_sums(graph, source)
            flow = flow or Flow(graph.rows, self._budget).run(source)
        except StuckError as stuck:
            raise Fault(stuck_at(*graph.place(stuck.args[0]), "roll")) from None
        except OverBudget:
            if not self.crowded or graph.busiest()[1] > self.crowded[1]:
                self.crowded = graph.busiest()
            raise
        self._budget.held = max(held, self._budget.held - 600 * len(graph.rows))
        ends: Waiting = {}
        for number, weight in flow.mass.items():
            if number < len(graph.rows):
                step, state = graph.place(number)
                ends.setdefault(step, {})[state] = weight
        return ends, flow.total

    def _explored(self, graph: Graph, source: Exits) -> Flow | None:
        """Explore all of it, or until what lies beyond is rarer than the tail, which takes a flow to show."""
        depth, size = FIRST_DEPTH, FIRST_SIZE
        while not graph.explore(depth, size):
            if graph.phase.may_not_end:
                if graph.frontier_looks_remote(source):
                    flow = Flow(graph.padded, self._budget).run(source)
                    beyond = sum(weight for number, weight in flow.mass.items() if number >= len(graph.rows))
                    if beyond * self._tail.denominator <= flow.total * self._tail.numerator:
                        return flow
                self._doubt()
            depth, size = depth * 2, len(graph.places) * 2
        return None

    def _with_sums(self, graph: Graph, source: Exits) -> Mass:
        found, total = summed(graph.padded, graph.gains, source, len(graph.sums), self._tail, self._budget)
        ends: Waiting = {}
        for number, totals in found.items():
            if number < len(graph.rows):
                self._put(ends, *graph.place(number), graph.phase, totals, 1)
        return ends, total

    def _put(
        self,
        ends: Waiting,
        step: ProgramStep,
        state: State,
        phase: Phase,
        totals: list[tuple[Gains, int]],
        scale: int,
    ) -> None:
        """Add each set of totals to the state."""
        slots = [(at, step.slots.index(name)) for at, name in enumerate(phase.sums) if name in step.slots]
        filled, states = list(state), ends.setdefault(step, {})
        self._budget.hold(len(totals) * 200)
        for gains, weight in totals:
            if slots and type(gains[0]) is Tail and not self._values.keeps_tails:
                continue
            for at, slot in slots:
                total = gains[at] + state[slot]
                filled[slot] = total if type(total) is int else self._values.hold(total)
            after = tuple(filled)
            states[after] = states.get(after, 0) + weight * scale

    def _like_turns(self, phase: Phase, mass: Mass) -> Mass | None:
        """If every turn of a `for` loop is the same, their sum is a power of one."""
        head = phase.head
        assert head
        counts, summed_at = head.slots.index(head.counts), [head.slots.index(name) for name in phase.sums]
        parts = []
        waiting = [(step, *one) for step, states in mass[0].items() for one in states.items()]
        for step, state, weight in waiting:
            totals: tuple[list[tuple[Gains, int]], int] | None = [([0] * len(summed_at), 1)], 1
            if step is head:
                items = released(state[counts])
                if type(items) not in (range, tuple, str) or any(
                    type(state[at]) is not int for at in summed_at
                ):
                    return None
                if items:
                    totals = self._power(head, state, counts, summed_at, len(items))
                done = (*state[:counts], self._values.hold(()), *state[counts + 1 :])
                step, state = self._only_move(head, done)
            elif step.phase is phase or not all(
                type(state[step.slots.index(name)]) is int for name in set(phase.sums) & set(step.slots)
            ):
                return None
            if totals is None:
                return None
            parts.append((step, state, weight, *totals))
        common = math.lcm(*(total for *_, total in parts))
        ends: Waiting = {}
        for step, state, weight, listed, total in parts:
            self._put(ends, step, state, phase, listed, weight * (common // total))
        return ends, mass[1] * common

    def _power(self, head: ProgramStep, state: State, counts: int, summed_at: list[int], count: int) -> Any:
        bare = tuple(0 if at in summed_at else value for at, value in enumerate(state))
        step, state = self._only_move(head, bare)
        moves = self._moves[step]
        outcomes, weights, total = moves[moves.read(state)]
        turns = []
        for outcome, weight in zip(outcomes, weights, strict=True):
            target, pick = moves.onward[outcome[0]]
            after = pick(state + outcome)
            if target is not head:
                return None
            gains = [after[at].value if type(after[at]) is Held else after[at] for at in summed_at]
            changed = {at for at, value in enumerate(after) if value != bare[at]}
            if not changed <= {counts, *summed_at} or not {int, Tail}.issuperset(map(type, gains)):
                return None
            turns.append((gains, weight))
        if all(Tail in map(type, gains) for gains, _ in turns):
            return None
        return power(turns, total, count, self._tail, self._budget)

    def _only_move(self, step: ProgramStep, state: State) -> Place:
        moves = self._moves[step]
        [outcome] = moves[moves.read(state)].values
        target, pick = moves.onward[outcome[0]]
        return target, pick(state + outcome)


def variables(step: ProgramStep, state: State) -> dict[str, Any]:
    """The values of the author's own variables."""
    values = dict(zip(step.slots, map(released, state), strict=True))
    values.update(zip(sorted(step.names - set(step.slots)), values.pop(JOINED, ()), strict=True))
    return {
        name.removeprefix(WRITTEN): value
        for name, value in values.items()
        if value is not ... and not callable(value) and WRITTEN + name not in values
    }


def stuck_at(step: ProgramStep, state: State, way_out: str) -> RuleError:
    shown = [
        f"{name} {quote(value)}"
        for name, value in variables(step, state).items()
        if name[0] != "." and not hasattr(type(value), "roll")
    ]
    where = f"at line {step.line}" + (f", with {', '.join(shown)}" if shown else "")
    error = never_ends(f"{where}, no {way_out} can end its loop")
    error.line = step.line
    return error
