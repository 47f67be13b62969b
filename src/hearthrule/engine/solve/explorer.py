"""The dice that a rule is given for its odds. A call that is proved safe is solved apart, and only once."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import Any

from hearthrule.budget import Budget
from hearthrule.dice.exact import WeightsCache
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import Choice, Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.tail import Cut
from hearthrule.engine.program.steps import Unmergeable
from hearthrule.engine.rule import loops
from hearthrule.engine.rule.aims import Aim
from hearthrule.engine.rule.guard import Fault, Watchdog
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.reading import closed_over, has_loops, reading
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.trust import is_pure
from hearthrule.engine.rule.verbs import Dice, State, T, first_option
from hearthrule.engine.solve.anatomy import ATOMS
from hearthrule.engine.solve.deciding import CHOOSE, Decisions, Pause
from hearthrule.engine.solve.draws import Draws
from hearthrule.engine.solve.machine import Machine, RuleCall
from hearthrule.engine.solve.proof import Changed, Proof
from hearthrule.engine.solve.reader import IN_PLACE, RUN_IN_PLACE, Reader
from hearthrule.engine.solve.values import BORROWED, TAIL, Held, Raised, Values, released
from hearthrule.errors import RuleError

# Each call that is being solved takes about fifteen of Python's thousand frames.
_MAX_NESTING = 40
_DECIDES = Branches.certain(IN_PLACE)
"""What a call gives if it makes a choice for its caller's aim."""
_KEYS = ATOMS | {bool}


class _Decides(BaseException):
    pass


class Explorer(Draws):
    """A cache key is a picture of all that a call can reach, so no change to a list or a global is missed."""

    def __init__(
        self,
        house: House,
        budget: Budget,
        tail: Fraction,
        doubt: Callable[[], None],
        advise: Callable[..., Odds],
    ) -> None:
        """`doubt` is called when a loop looks as if it may never end, and `advise` does `dice.odds`."""
        super().__init__(budget, tail, Values(budget))
        self.house = house
        self._advise = advise
        self._guard = Watchdog(lambda: budget.pulse, budget.check)
        self.machine = Machine(self, self.values, self._guard, doubt)
        self.machine.reader = Reader(self, self, self.values, self._guard)
        self._solved: WeightsCache[Branches] = WeightsCache(budget)
        self._solving: set[Any] = set()
        self._proof: Proof | None = None
        self._worlds: dict[Any, int] = {None: 0}
        self._world = 0
        """Stands for all that the outermost proved call can reach."""
        self._has_aim = self._can_pause = False
        self._paused: list[Proof] = []
        self.remarks: dict[str, None] = {}
        """Sentences on how choices were made."""
        self.choices: Sequence[Choice] = ()
        self.is_proved_best = True

    def of_rule(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        """The outcomes of a rule that was asked for directly. Each path has its own copy of the values."""
        self.name, self.machine.obstacle, self.machine.phases.crowded = rule.name, None, None
        call = RuleCall(*rule.applied(self, values))
        try:
            found = RUN_IN_PLACE if rule.must_be_walked else self._outcomes(call, rule.aim, is_first=True)
            if found is RUN_IN_PLACE:
                found = self._unproved(rule, call._replace(is_copied=not rule.is_vetted))
        finally:
            self._guard.stop()
        for held in found.values:
            if type(held) is Raised:
                raise held.again()
        return found

    def _unproved(self, rule: Rule, call: RuleCall) -> Branches:
        """Path by path, with nothing remembered of it. Some paths are replayed, to catch hidden state."""

        def run() -> Any:
            arguments, keywords = call.values()
            return self.values.outcome(call.function(*arguments, **keywords))

        self.machine.may_hang, self.machine.catches, self.values.keeps_tails = (
            not rule.is_vetted,
            True,
            False,
        )
        self.machine.mind_loops()
        if not rule.aim:
            return self.walk(run, verify=not rule.is_vetted)
        self.machine.clear()
        self.machine.catches = False
        self.machine.walk_always(call.function)
        try:
            return _results(self._solve(call, rule.aim))
        except Unmergeable as obstacle:
            raise RuleError(f"The best play of {rule.name} cannot be found: {obstacle.reason}.") from None

    def call(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(rule.function.__code__, self.called(rule, arguments, keywords))
        elif fork.request is not rule.function.__code__:
            raise self._strayed()
        if fork.value is not IN_PLACE:
            return fork.value if type(fork.value) in ATOMS else self.release(fork.value)
        if rule.aim:
            raise Fault(
                RuleError(f"{rule.name} has an aim of its own, and cannot be solved apart from its caller.")
            )
        self.machine.mind_loops()
        function, arguments, keywords = rule.applied(self, rule.bind(arguments, keywords, self.house))
        return function(*arguments, **keywords)

    def called(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches:
        key = (
            None
            if rule.function.__closure__
            else self._known_by((rule, *keywords), *arguments, *keywords.values())
        )
        if key and (found := self._solved.get(key)):
            return found
        found = self._outcomes(
            RuleCall(*rule.applied(self, rule.bind(arguments, keywords, self.house))), rule.aim
        )
        if key and found is not RUN_IN_PLACE:
            self._solved[key] = found
        return found

    def through(
        self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], spare: Any = None
    ) -> Any:
        """Call a function that uses the dice. If it cannot be solved apart, give any `spare` instead."""
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(function.__code__, self.outcomes(function, arguments, keywords))
        elif fork.request is not function.__code__:
            raise self._strayed()
        if fork.value is not IN_PLACE:
            return fork.value if type(fork.value) in ATOMS else self.release(fork.value)
        self.machine.mind_loops()
        return spare or function(*arguments, **keywords)

    def release(self, held: Any) -> Any:
        if type(held) is Raised:
            raise held.again()
        if type(held) is Held and held.marks & TAIL and not self.values.keeps_tails:
            raise Cut
        value = released(held)
        return (*value,) if self._proof is None and type(value) is tuple else value

    def outcomes(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches:
        """A call's results, or `RUN_IN_PLACE`."""
        key = None
        if type(function) is FunctionType and not (function.__kwdefaults__ or function.__dict__):
            shared = closed_over(function)
            callee = function.__code__, id(function.__globals__), len(arguments), (*keywords,), *shared
            given = *arguments, *keywords.values(), *shared.values(), *(function.__defaults__ or ())
            key = self._known_by(callee, *given)
        if key and (found := self._solved.get(key)):
            return found
        found = self._outcomes(RuleCall(function, arguments, keywords), None)
        if key and found is not RUN_IN_PLACE:
            self._solved[key] = found
        return found

    def _known_by(self, callee: tuple[Any, ...], *given: Any) -> tuple[Any, ...] | None:
        """A key that spares a second proof: the one around covers all but the values, which must be held already."""
        if self._proof is None or (held := self.values.already_held(given)) is None:
            return None
        for watching in self.machine.proofs:
            watching.look()
        return callee, self._world, self._has_aim, held

    def _outcomes(self, call: RuleCall, aim: Aim | None, is_first: bool = False) -> Branches:
        machine, outer = self.machine, self._proof
        for watching in machine.proofs:
            watching.look()
        proof = Proof(self.values, outer)
        around = machine.may_hang, machine.catches, self.values.keeps_tails
        try:
            try:
                code = proof.picture(call.function)
                reached = proof.size
                given = proof.picture((*call.arguments, *call.keywords.values()))
            except RecursionError:
                raise Unmergeable("it reaches a value that is nested too deeply") from None
            proof.seal()
            if outer is None:
                self._begin_world(
                    proof, (code, given) if proof.size > reached else code if reached else None, is_first
                )
            self._proof = proof
            if proof.watched:
                machine.proofs.append(proof)
            if is_first:
                return _results(self._solve(call._replace(is_copied=proof.size > reached), aim))
            found = self._remembered(
                (self._world, self._has_aim, aim, code, given, *call.keywords), call, aim
            )
            if found is _DECIDES:
                return self._deciding(call, proof)
            return (
                found
                if outer or all(_is_like_any_copy(held, proof) for held in found.values)
                else RUN_IN_PLACE
            )
        except Unmergeable as obstacle:
            machine.note(obstacle, call.function)
            return RUN_IN_PLACE
        except Changed as change:
            if change.proof is not proof:
                raise
            proof.restore()
            # A caller that is being solved in steps takes a short function's draws as its own, at no loss.
            if outer is None or has_loops(call.function.__code__):
                machine.note(Unmergeable("it changes something that it did not make"), call.function)
            return RUN_IN_PLACE
        finally:
            self._proof = outer
            if machine.proofs[-1:] == [proof]:
                machine.proofs.pop()
            if proof not in self._paused[-1:]:
                proof.give_back()
            if outer is None:
                machine.may_hang, machine.catches, self.values.keeps_tails = around
                if self._world:
                    machine.clear()

    def _begin_world(self, proof: Proof, picture: Any, is_first: bool) -> None:
        machine = self.machine
        self._world = self._worlds.setdefault(picture, len(self._worlds))
        if self._world or not is_first:
            machine.clear()
        machine.catches = proof.inspects or not is_first
        self.values.keeps_tails = not proof.inspects
        hanging = [function for function in proof.functions if reading(function.__code__).may_hang]
        machine.may_hang = bool(hanging)
        if not all(map(_takes_dice, hanging)):
            machine.mind_loops()

    def _remembered(self, key: Any, call: RuleCall, aim: Aim | None) -> Branches:
        if (found := self._solved.get(key)) is not None:
            return found
        if key in self._solving or len(self._solving) >= _MAX_NESTING:
            why = "it calls itself in a circle or too deeply, where a while loop would be solved at once"
            self.machine.note(Unmergeable(why), call.function)
            return RUN_IN_PLACE
        self._solving.add(key)
        try:
            found = _results(self._solve(call, aim))
            if [held for held in found.values if type(held) not in ATOMS and held.marks & BORROWED]:
                found = RUN_IN_PLACE
        except _Decides:
            found = _DECIDES
        except RuleError as error:
            raise Fault(error) from None
        except (Unmergeable, Changed) as signal:
            if getattr(signal, "proof", self._proof) is self._proof:
                self._solved[key] = RUN_IN_PLACE
            raise
        finally:
            self._solving.discard(key)
        self._solved.put(key, found)
        return found

    def _solve(self, call: RuleCall, aim: Aim | None) -> Branches:
        around = self._has_aim, self._can_pause, self.values.keeps_tails, len(self._paused)
        self._can_pause = bool(aim)
        try:
            if not aim:
                return self.machine.solve(call)
            self._has_aim, self.values.keeps_tails = True, False
            self.machine.clear()
            played = Decisions(self.machine, self, aim).play(call)
            self.machine.clear()
        finally:
            self._has_aim, self._can_pause, self.values.keeps_tails, paused = around
            while len(self._paused) > paused:
                self._paused.pop().give_back()
        self.remarks[aim.remark(played.choices)] = None
        self.is_proved_best &= played.is_proved
        if not self._solving:
            self.choices = played.choices
        return played.outcomes

    def _deciding(self, call: RuleCall, proof: Proof) -> Branches:
        """A call that makes a choice joins the graph of the rule whose aim it plays for."""
        if not self._can_pause:
            raise _Decides
        if proof.watched or proof.outer is None or len(self._paused) > 100_000:
            return RUN_IN_PLACE
        self._paused.append(proof)
        raise Pause(self.answers(), call=call)

    def choose(self, options: Sequence[T], label: str = "") -> T:
        first = first_option(options)
        if not self._has_aim:
            if len(options) > 1 and len(self.remarks) < 5:
                asked = f" at {label!r}" if label else ""
                self.remarks[
                    f"With no aim to play for, these odds take the first option{asked}: {spoken(first)}."
                ] = None
            return first
        if not self._can_pause:
            raise _Decides
        fork = next(self._replay, None)
        if fork is None:
            raise Pause(self.answers(), label, tuple(map(spoken, options)))
        if fork.request != CHOOSE:
            raise self._strayed()
        return options[fork.value]  # type: ignore[no-any-return]  # a fork holds the option's place

    def repeat(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> State:
        state: State = self.through(loops.repeat, (self, step, start, until), {})
        return state

    def repeat_and_count(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> tuple[State, int]:
        ending: tuple[State, int] = self.through(loops.repeat_and_count, (self, step, start, until), {})
        return ending

    def fold(
        self, step: Callable[[Dice, State, T], State], start: State, items: Iterable[T], label: str = ""
    ) -> State:
        state: State = self.through(loops.fold, (self, step, start, tuple(items)), {})
        return state

    def odds(self, target: str | Callable[..., Any], /, **params: Any) -> Odds:
        return self._advise(target, params)


def _results(outcomes: Branches) -> Branches:
    return Branches([result for _, result in outcomes.values], outcomes.weights, outcomes.total)


def _takes_dice(function: FunctionType) -> bool:
    """Such a function is lifted, and its loops then count their own turns."""
    code = function.__code__
    return "dice" in code.co_varnames[: code.co_argcount] or any(
        isinstance(value, Dice) for value in closed_over(function).values()
    )


def _is_like_any_copy(held: Any, proof: Proof) -> bool:
    """Whether a caller that could not be proved, and may test with `is`, can be handed this for the real one."""
    if type(held) is not Held:
        return True
    value = held.value
    if held.marks & TAIL:
        return True
    if type(value) is tuple:
        return not held.shape and _KEYS.issuperset(map(type, value)) and value not in proof.tuples
    return type(value) is bool or isinstance(value, Enum) or is_pure(type(value)) or held is IN_PLACE
