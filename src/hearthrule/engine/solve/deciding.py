"""Solves a rule that has an aim. Its graph holds every decision, those of the functions that it calls too."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import Choice
from hearthrule.engine.outcome.outcomes import order
from hearthrule.engine.program.steps import Program, ProgramStep, Replan, Unmergeable
from hearthrule.engine.rule.aims import Aim
from hearthrule.engine.rule.guard import Fault
from hearthrule.engine.solve.draws import Draws
from hearthrule.engine.solve.flow import Exits, Flow, StuckError, components
from hearthrule.engine.solve.graph import FIRST_SIZE, Growing, State
from hearthrule.engine.solve.machine import Machine, RuleCall
from hearthrule.engine.solve.phases import stuck_at, variables
from hearthrule.engine.solve.policy import Policy, Worths, best_play, following
from hearthrule.engine.solve.values import Raised, released
from hearthrule.engine.solve.walker import Answers

CHOOSE = "choose"

_FIRST_DEPTH = 256


class Pause(BaseException):
    """A path has come to a decision, or to a call that makes one. It goes on once that has an answer."""

    def __init__(
        self, answers: Answers, label: str = "", options: tuple[str, ...] = (), call: RuleCall | None = None
    ):
        self.answers = answers
        self.label = label
        self.options = options
        self.call = call


class Frame:
    """A call under way, and the place that waits for its result."""

    def __init__(self, call: RuleCall, program: Program, caller: "Place | None") -> None:
        self.call = call
        self.program = program
        self.caller = caller


class Place(NamedTuple):
    frame: Frame
    step: ProgramStep
    state: State
    answers: Answers = ()
    """What the step has drawn and decided so far."""
    pause: Pause | None = None


class Played(NamedTuple):
    outcomes: Branches
    choices: list[Choice]
    is_proved: bool
    """False if some ways of playing were not followed to their end."""


class _Restart(BaseException):
    pass


class Decisions(Growing):
    def __init__(self, machine: Machine, dice: Draws, aim: Aim) -> None:
        super().__init__(dice.budget)
        self._machine = machine
        self._dice = dice
        self._aim = aim

    def play(self, call: RuleCall) -> Played:
        self._settings = call.arguments[1:]
        while True:
            self.places, self.rows = [], []
            self._numbers: dict[Place, int] = {}
            self._outcomes: dict[Any, Branches] = {}
            self._decisions: set[int] = set()
            self._may_not_end = False
            try:
                self._enter(call, None)
                return self._played()
            except _Restart:
                continue
            except StuckError as stuck:
                place = self.places[stuck.args[0]]
                raise Fault(stuck_at(place.step, place.state, "roll or choice")) from None

    def _played(self) -> Played:
        """Play with no end is followed until looking twice as far no longer changes what it is worth."""
        start, depth, size = Exits([0], (1,), 1), _FIRST_DEPTH, FIRST_SIZE
        earlier: Fraction | None = None
        while not (is_all := self.explore(depth, size)):
            if self._may_not_end and (ends := self._ends()):
                worths, policy = best_play(self.padded, self._decisions, ends, self.budget)
                if (
                    earlier is not None
                    and abs(worths[0] - earlier) <= self._dice.tail
                    and self._stops(policy)
                ):
                    break
                earlier = worths[0]
            depth, size = depth * 2, len(self.places) * 2
        rows, explored, results = self.padded, len(self.rows), self._results()
        if is_all:
            worths, policy = best_play(rows, self._decisions, self._ends(), self.budget)
        flow = Flow(following(rows, policy), self.budget).run(start)
        outcomes: dict[State, int] = defaultdict(int)
        for number in flow.mass.keys() & results.keys():
            outcomes[0, results[number]] += flow.mass[number]
        is_whole = all(sum(row.weights) == row.total for row in self.rows if row)
        return Played(
            Branches.of(outcomes, flow.total),
            self._choices(worths, policy),
            is_whole and explored == len(rows),
        )

    def _results(self) -> dict[int, Any]:
        results = {number: self.places[number].state[0] for number, row in enumerate(self.rows) if not row}
        for result in results.values():
            if type(result) is Raised:
                raise result.again()
        return results

    def _ends(self) -> Worths:
        """What each result is worth. What is yet to be explored counts as the worst of them."""
        if not (results := self._results()):
            return {}
        ends = dict(
            zip(results, self._aim.scores(list(map(released, results.values())), self._settings), strict=True)
        )
        return ends | dict.fromkeys(range(len(self.rows), len(self.places)), min(ends.values()))

    def _stops(self, policy: Policy) -> bool:
        """Whether this play hardly ever gets past what has been explored."""
        flow = Flow(following(self.padded, policy), self.budget).run(Exits([0], (1,), 1))
        beyond = sum(weight for number, weight in flow.mass.items() if number >= len(self.rows))
        return beyond <= self._dice.tail * flow.total

    def _enter(self, call: RuleCall, caller: Place | None) -> int:
        try:
            program, state = self._machine.start(call, deciding=True) or (self._machine.whole(call), ())
        except (Replan, Unmergeable) as signal:
            self._machine.revise(call.function, signal)
            raise _Restart from None
        self._may_not_end |= any(phase.may_not_end for phase in program.phases)
        return self._number(Place(Frame(call, program, caller), program.entry, state))

    def _number(self, place: Place) -> int:
        frame, step, state, *_ = place
        if not step.action and (caller := frame.caller):
            answer = frame.call.function.__code__, None, state[0]
            place = caller._replace(answers=(*caller.answers, answer))
        if place not in self._numbers:
            self._numbers[place] = len(self.places)
            self.places.append(place)
        return self._numbers[place]

    def _row(self, place: Place) -> Exits | None:
        frame, step, state, answers, pause = place
        if pause:
            self._decisions.add(len(self.rows))
            taken = [(*answers, (CHOOSE, None, at)) for at in range(len(pause.options))]
            targets = [self._number(Place(frame, step, state, answers)) for answers in taken]
            return Exits(targets, [1] * len(targets), len(targets))
        if not step.action:
            return None
        moves = self._machine[step]
        outcomes, weights, total = self._walked(frame, step, moves.read(state), answers)
        targets = []
        for outcome in outcomes:
            if type(outcome) is not Pause:
                target, pick = moves.onward[outcome[0]]
                targets.append(self._number(Place(frame, target, pick(state + outcome))))
            elif outcome.call:
                targets.append(self._enter(outcome.call, Place(frame, step, state, outcome.answers)))
            else:
                targets.append(self._number(Place(frame, step, state, outcome.answers, outcome)))
        return Exits(targets, weights, total)

    def _walked(self, frame: Frame, step: ProgramStep, reads: State, answers: Answers) -> Branches:
        def until_a_pause() -> Any:
            try:
                return run()
            except Pause as pause:
                return pause.with_traceback(None)

        if (step, reads, answers) not in self._outcomes:
            run = self._machine.step_run(step, reads)
            try:
                self._outcomes[step, reads, answers] = self._dice.walk(until_a_pause, after=answers)
            except (Replan, Unmergeable) as signal:
                self._machine.revise(frame.call.function, signal)
                raise _Restart from None
        return self._outcomes[step, reads, answers]

    def _choices(self, worths: Worths, policy: Policy) -> list[Choice]:
        """The best option in each situation, told by what differs between them."""
        asked: dict[Any, list[tuple[dict[str, Any], int]]] = defaultdict(list)
        for number in sorted(self._decisions):
            place = self.places[number]
            asked[place.step, place.pause.label].append((_known(place), number))
        groups = components([0], self.padded, self.budget)
        cycles = {number: at for at, group in enumerate(groups) for number in group}
        choices = []
        for (step, label), cases in asked.items():
            names = list(dict.fromkeys(name for known, _ in cases for name in known))
            names = [
                name for name in names if any(known.get(name) != cases[0][0].get(name) for known, _ in cases)
            ]
            for known, number in sorted(cases, key=lambda case: [order(case[0].get(name)) for name in names]):
                options, row = self.places[number].pause.options, self.rows[number]
                assert row
                each = {
                    option: self._aim.sign * worths[to]
                    for option, to in zip(options, row.targets, strict=True)
                }
                best, situation = options[policy[number]], {name: known.get(name) for name in names}
                as_good = [
                    option
                    for option, to in zip(options, row.targets, strict=True)
                    if option != best and each[option] == each[best] and cycles.get(to) != cycles[number]
                ]
                choices.append(Choice(label, situation, best, each, as_good, step.line))
        return choices


def _known(place: Place | None) -> dict[str, Any]:
    if place is None:
        return {}
    known = _known(place.frame.caller)
    for name, value in variables(place.step, place.state).items():
        if name.startswith(".rest") and hasattr(value, "__len__"):
            known[f"turns left{' inside' * sum(key.startswith('turns left') for key in known)}"] = (
                len(value) + 1
            )
        elif not name.startswith("."):
            known[name] = value
    if so_far := [released(answer) for request, _, answer in place.answers if type(answer) is not Raised]:
        known["so far"] = (*known.get("so far", ()), *so_far)
    return known
