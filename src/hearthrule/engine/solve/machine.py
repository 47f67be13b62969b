"""Solves one call of a function: as a program if it can be lifted, and otherwise path by path."""

import inspect
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Cut, Tail
from hearthrule.engine.program.lifting import lift, parameter_names
from hearthrule.engine.program.steps import (
    JOINED,
    RESULT,
    UNSET,
    Exit,
    Phase,
    Plan,
    Program,
    ProgramStep,
    Replan,
    Unmergeable,
)
from hearthrule.engine.rule.guard import Watchdog
from hearthrule.engine.rule.reading import closed_over, has_loops, reading
from hearthrule.engine.rule.trust import is_ours
from hearthrule.engine.solve.anatomy import ATOMS
from hearthrule.engine.solve.draws import Draws
from hearthrule.engine.solve.graph import State
from hearthrule.engine.solve.moves import RAISES, StepMoves
from hearthrule.engine.solve.passing import whole_results
from hearthrule.engine.solve.phases import Phases
from hearthrule.engine.solve.proof import Proof
from hearthrule.engine.solve.values import BORROWED, TAIL, Held, Shared, Values
from hearthrule.engine.solve.walker import OpenEnded, TooMany, Unexpected
from hearthrule.errors import RuleError

# Walking this many paths takes about as long as lifting a function.
_FEW_PATHS = 250
# Once its calls are many, lifting counts for nothing. A lifted call then costs about as much as this many paths.
_MANY_CALLS, _PATHS_A_CALL = 20, 60
# Stepping through a `for` loop costs more than this many.
_FEWEST_PATHS = 8
_HELPERS_DEEP = 2
_NEVER = Branches((), (), 1)


class RuleCall(NamedTuple):
    function: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    is_copied: bool = False
    """Whether each path gets its own copy of the arguments after the dice."""

    def values(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        if not self.is_copied:
            return self.arguments, self.keywords
        arguments, keywords = deepcopy((self.arguments[1:], self.keywords))
        return (self.arguments[0], *arguments), keywords


class Machine(dict[ProgramStep, StepMoves]):
    """What it remembers of each step holds only while the globals that steps read stay as they are."""

    def __init__(self, dice: Draws, values: Values, guard: Watchdog, doubt: Callable[[], None]) -> None:
        self._dice = dice
        self._values = values
        self._guard = guard
        self.phases = Phases(self, values, dice.budget, dice.tail, doubt)
        self.reader: Any = None
        self.proofs: list[Proof] = []
        """Those of the calls under way that have something to watch."""
        self.catches = False
        """Whether an error is just one more way for a call to end, since its caller might catch it."""
        self.may_hang = False
        self.obstacle: Unmergeable | None = None
        """The first thing that kept paths from merging."""
        self._plans: dict[CodeType, Plan | None] = {}
        self._long: set[CodeType] = set()
        self._passed: dict[Any, Any] = {}
        self._calls: Counter[CodeType] = Counter()

    def __missing__(self, step: ProgramStep) -> StepMoves:
        self[step] = moves = StepMoves(step, self._work_out, self._values)
        return moves

    def solve(self, call: RuleCall) -> Branches:
        """Each outcome is 0 and the result, or `RAISES` and the error."""
        if found := self._short_walk(call):
            return found
        while True:
            try:
                if not (started := self.start(call, deciding=False)):
                    break
                return self.phases.run(*started)
            except (Replan, Unmergeable) as signal:
                self.revise(call.function, signal)
        self.mind_loops()
        return self._dice.walk(self.whole_run(call))

    def _is_sure_to_end(self, function: Any, given: tuple[Any, ...] = (), depth: int = _HELPERS_DEEP) -> bool:
        """Whether a call can run no code, except through the dice, but its own and that of plain helpers."""
        read = reading(function.__code__)
        if read.may_hang or function.__kwdefaults__:
            return False
        named = [
            function.__globals__.get(mention.path[0]) if mention.origin == "global" else mention
            for mention in read.mentions
            if mention.origin != "shared"
        ]
        others = {
            id(value): value
            for value in (*named, *given, *(function.__defaults__ or ()), *closed_over(function).values())
            if not (type(value) in ATOMS or type(value) is bool or value is self._dice)
        }
        return all(
            depth
            and type(one) is FunctionType
            and not one.__dict__
            and self._is_sure_to_end(one, (), depth - 1)
            for one in others.values()
        )

    def _short_walk(self, call: RuleCall) -> Branches | None:
        """The outcomes, if there are so few paths that to walk them is quicker."""
        if (code := call.function.__code__) in self._long:
            return None
        self._calls[code] += 1
        is_often = self._calls[code] >= _MANY_CALLS
        if has_loops(code):
            if not is_often or self.may_hang or self._dice.cutting or reading(code).may_hang:
                return None
            most = _FEWEST_PATHS
        elif self.may_hang and not self._is_sure_to_end(
            call.function, (*call.arguments, *call.keywords.values())
        ):
            return None
        else:
            most = 0 if "group" in code.co_names else _PATHS_A_CALL if is_often else _FEW_PATHS
        try:
            return self._dice.walk(self.whole_run(call), most=most)
        except TooMany:
            pass
        except OpenEnded:
            if not has_loops(code):
                raise
        self._long.add(code)
        return None

    def start(self, call: RuleCall, deciding: bool) -> tuple[Program, State] | None:
        """The function's program and its first state, or `None` if it must be walked."""
        function = call.function
        if (plan := self._plans.get(function.__code__, Plan())) is None:
            return None
        arguments, keywords = call.values()
        names = parameter_names(function)
        if keywords or not len(arguments) == len(names) == function.__code__.co_argcount:
            bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
            bound.apply_defaults()
            given = dict(bound.arguments)
        else:
            given = dict(zip(names, arguments, strict=True))
        given |= closed_over(function)
        dice = frozenset(name for name, value in given.items() if value is self._dice)
        packed = frozenset(
            name for name, value in given.items() if type(value) is tuple and value and value[0] is self._dice
        )
        program = lift(function, dice, packed, plan._replace(deciding=deciding))
        if program.walked:
            self.note(program.walked, function)
            self.mind_loops()
        entry = program.entry
        given[JOINED] = tuple(given.get(name, UNSET) for name in sorted(entry.names & plan.joined))
        try:
            return program, self._values.hold_all([given.get(slot, UNSET) for slot in entry.slots])
        except Shared as shared:
            raise shared.named(entry.slots) from None

    def whole(self, call: RuleCall) -> Program:
        """The function as a program of one step."""
        ending, phase = ProgramStep(frozenset(), (RESULT,)), Phase(may_not_end=True)
        entry = ProgramStep(
            frozenset(), (), call.function.__code__.co_firstlineno, _action(call), draws=True, phase=phase
        )
        entry.exits.append(Exit(ending, (RESULT,)))
        self.mind_loops()
        return Program(entry, [phase], {ending: 0})

    def revise(self, function: FunctionType, signal: Replan | Unmergeable) -> None:
        code = function.__code__
        plan = self._plans.get(code, Plan())
        if plan is None:
            raise signal
        if isinstance(signal, Unmergeable):
            self.note(signal, function)
            self._plans[code] = None
        else:
            revised = signal.revised(plan)
            self._plans[code] = None if revised == plan else revised

    def walk_always(self, function: FunctionType) -> None:
        self._plans[function.__code__] = None

    def note(self, obstacle: Unmergeable, function: Any) -> None:
        code = function.__code__
        if not (self.obstacle or is_ours(function.__globals__)):
            line, file = obstacle.line or code.co_firstlineno, obstacle.file or code.co_filename
            self.obstacle = Unmergeable(obstacle.reason, line, file)

    def mind_loops(self) -> None:
        """Code is about to run as it was written, where nothing counts the turns of its loops."""
        if self.may_hang:
            self._guard.start()

    def whole_run(self, call: RuleCall) -> Callable[[], State]:
        """As `step_run`, with nothing to read. Most of the time of a small rule is spent here."""
        function, arguments, keywords, is_copied = call
        if is_copied or self.proofs:
            return self._run(_action(call), (), None)
        hold, known = self._values.hold, self._values.by_identity.get

        def run() -> State:
            try:
                value = function(*arguments, **keywords)
            except Exception as error:
                return self._raised(error, ())
            return 0, value if type(value) in ATOMS else known(id(value)) or hold(value)

        return run

    def step_run(self, step: ProgramStep, reads: State) -> Callable[[], State]:
        assert callable(step.action)
        return self._run(step.action, reads, step)

    def _work_out(self, step: ProgramStep, reads: State) -> Branches:
        self._dice.budget.hold(350)
        if type(step.action) is Program:
            return self.phases.run(step.action, reads)
        if step.only_calls and (
            passed_on := whole_results(step, reads, self.reader, self._dice, self._values, self._passed)
        ):
            return passed_on
        run = self._run(step.action, reads, step)
        if not step.draws:
            try:
                return Branches((self._dice.without_dice(run),), (1,), 1)
            except Cut:
                return _NEVER
            except Unexpected:
                pass
        return self._dice.walk(run)

    def _run(self, action: Any, reads: State, step: ProgramStep | None) -> Callable[[], State]:
        """One path of a step. Whatever can change is built afresh for it, and held again after."""
        reader, proofs, are_atoms = self.reader, self.proofs, ATOMS.issuperset
        hold, hold_all = self._values.hold, self._values.hold_all
        values, copies = list(reads), []
        for place, held in enumerate(reads):
            if type(held) in ATOMS:
                continue
            if held.shape:
                copies.append((place, held.copy))
            else:
                values[place] = held.value

        def run() -> State:
            try:
                for place, copy in copies:
                    values[place] = copy()
                outcome = action(reader, *values)
                if len(outcome) == 2:
                    return outcome if type(outcome[1]) in ATOMS else (outcome[0], hold(outcome[1]))
                return outcome if are_atoms(map(type, outcome)) else hold_all(outcome)
            except Shared as shared:
                assert step
                raise shared.named(("", *step.exits[outcome[0]].gives)) from None
            except Unmergeable as obstacle:
                obstacle.line = obstacle.line or (step.line if step else 0)
                raise
            except Exception as error:
                return self._raised(error, reads)
            finally:
                for proof in proofs:
                    proof.look()

        return run

    def _raised(self, error: Exception, reads: State) -> State:
        for value in (*reads, *(answer for _, _, answer in self._dice.answers())):
            if type(value) is Tail or (type(value) is Held and value.marks & TAIL):
                raise Cut from None
        if not self.catches or isinstance(error, RecursionError | RuleError):
            raise error
        alike = self._values.hold((type(error), error.args, tuple(vars(error).items()), str(error)))
        if alike.shape or alike.marks & BORROWED:
            raise Unmergeable("it raises an error that holds something that can change") from None
        return RAISES, self._values.error(alike, error)


def _action(call: RuleCall) -> Callable[[Any], State]:
    function, arguments, keywords, is_copied = call

    def on_copies(_: Any) -> State:
        arguments, keywords = call.values()
        return 0, function(*arguments, **keywords)

    return on_copies if is_copied else lambda _: (0, function(*arguments, **keywords))
