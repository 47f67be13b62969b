"""The dice that a rule is given for its odds: each verb forks on as few cases as it can tell apart."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from fractions import Fraction
from functools import wraps
from itertools import pairwise
from typing import Any

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.exact import Evaluator, Store
from hearthrule.dice.expression import Expression, prepared
from hearthrule.dice.pools import pool_hands
from hearthrule.dice.sums import add
from hearthrule.engine.branches import Branches
from hearthrule.engine.chain import Chain
from hearthrule.engine.freezing import ATOMS, UnfreezableError, freeze, is_immutable
from hearthrule.engine.house import House
from hearthrule.engine.purity import closed_over, reassigned
from hearthrule.engine.raising import FAULTS, Raised, caught
from hearthrule.engine.rules import Rule
from hearthrule.engine.spread import Known, Spread
from hearthrule.engine.verbs import (
    Dice,
    Names,
    Plus,
    State,
    T,
    Throw,
    Totals,
    added,
    as_throws,
    check_label,
    first_option,
    rising,
)
from hearthrule.engine.walker import Walker
from hearthrule.errors import InputError, RuleError, listing

# Each called rule that is being solved takes several of Python's thousand frames.
_MAX_NESTING = 90
_IN_PLACE = object()
_RUN_IN_PLACE = Branches.certain(_IN_PLACE)


class _ArgumentChanged(BaseException):
    pass


class Explorer(Walker, Dice):
    """Every verb first takes the next fork on the trail, and works anything out only past its end.

    The verbs repeat those few lines because a call to share them would slow every rule by a third.
    Caches last as long as the explorer, so a rule that reads a global never sees a stale result.
    """

    def __init__(
        self, house: House, budget: Budget, tail: Fraction, on_suspicion: Callable[[], None]
    ) -> None:
        super().__init__(budget, tail)
        self.house = house
        self.defers_lengths = True
        self._on_suspicion = on_suspicion
        self._distributions: Store[Distribution] = Store()
        self._draws: Store[Branches] = Store()
        self._spreads: dict[Any, Spread] = {}
        self._chains: dict[Any, Chain] = {}
        self._solved: Store[Branches] = Store()
        self._solving: set[Any] = set()
        self._verified: set[Rule] = set()
        self._running: list[Rule] = []
        self._fault: Exception | None = None
        """An error that only some faces would meet. No rule may catch it, as if all of them had."""

    @property
    def held(self) -> int:
        """About how many bytes the caches take."""
        return self._distributions.held + self._draws.held + self._solved.held

    def evaluator(self, expression: Expression) -> Evaluator:
        return Evaluator(expression, self.budget, self.tail, self._distributions)

    def list_lengths(self) -> None:
        """From now on, give a loop's length as real numbers."""
        self.defers_lengths = False
        self._solved.clear()

    def outcomes(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        """Walk a rule that was asked for directly. Each path gets its own copy of what could change."""
        run = rule.run
        self._fault = None
        if rule.is_shipped or is_immutable(values):
            branches = self._walk_rule(rule, run, values)
        else:
            branches = self._walk_rule(rule, wraps(run)(lambda dice: run(dice, *deepcopy(values))), ())
        if self._fault:
            # The caches may hold what was worked out after the catch.
            self._solved.clear()
            self._chains.clear()
            raise self._fault
        return branches

    def roll(self, expression: str, label: str = "", plus: Plus = None, names: Names = None) -> int:
        fork = next(self._replay, None)
        if fork is None:
            if type(label) is not str:
                check_label(label)
            totals = self._totals(expression, names)
            values = totals.linear(1, added(plus)).values if plus else totals.values
            fork = self._fork(expression, Branches(values, totals.weights, totals.total))
        elif fork.request != expression:
            raise self._strayed()
        return fork.value  # type: ignore[no-any-return]  # a fork holds what its verb put there

    def check(
        self, expression: str, target: int, label: str = "", plus: Plus = None, names: Names = None
    ) -> bool:
        fork = next(self._replay, None)
        if fork is None:
            if type(label) is not str:
                check_label(label)
            cut = target - added(plus) if plus else target
            branches = None if names else self._draws.get((expression, cut))
            if branches is None:
                bands = self._bands(expression, [cut], names)
                branches = bands._replace(values=list(map(bool, bands.values)))
                if not names:
                    self._draws.put((expression, cut), branches)
            fork = self._fork(expression, branches, target)
        elif fork.request != expression or fork.detail != target:
            raise self._strayed()
        return fork.value  # type: ignore[no-any-return]

    def band(
        self, expression: str, cuts: Sequence[int], label: str = "", plus: Plus = None, names: Names = None
    ) -> int:
        fork = next(self._replay, None)
        if fork is None:
            if type(label) is not str:
                check_label(label)
            shift = added(plus)
            key = expression, tuple([cut - shift for cut in cuts])
            branches = None if names else self._draws.get(key)
            if branches is None:
                branches = self._bands(expression, [cut - shift for cut in rising(cuts)], names)
                if not names:
                    self._draws.put(key, branches)
            fork = self._fork(expression, branches)
        elif fork.request != expression:
            raise self._strayed()
        return fork.value  # type: ignore[no-any-return]

    def contest(self, first: Throw | str, second: Throw | str, label: str = "") -> int:
        fork = next(self._replay, None)
        if fork is None:
            one, other = as_throws((first, second))
            key = "margin", one.expression, other.expression
            if key not in self._distributions:
                against = self._totals(other.expression, None).linear(-1, 0)
                self._distributions.put(key, add(self._totals(one.expression, None), against, self.budget))
            margins = self._distributions[key].linear(1, added(one.plus) - added(other.plus))
            fork = self._fork("contest", Branches(margins.values, margins.weights, margins.total))
        elif fork.request != "contest":
            raise self._strayed()
        return fork.value  # type: ignore[no-any-return]

    def group(self, throws: Iterable[Throw | str], label: str = "") -> Totals:
        fork = next(self._replay, None)
        if fork is None:
            kinds = Counter((throw.expression, added(throw.plus)) for throw in as_throws(throws))
            key = frozenset(kinds.items())
            if key not in self._spreads:
                parts = [
                    (self._totals(text, None).linear(1, shift), copies)
                    for (text, shift), copies in kinds.items()
                ]
                self._spreads[key] = Spread(parts, self.budget)
                self._distributions.held += 200_000
            fork = self._fork("group", self._spreads[key].best, self._spreads[key])
        elif fork.request != "group":
            raise self._strayed()
        return _AskedTotals(self, fork.detail, fork.value)

    def under(self, spread: Spread, bar: int, best: int, known: Known) -> Any:
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(spread, spread.under(bar, best, known))
        elif fork.request is not spread:
            raise self._strayed()
        return fork.value

    def pool(self, expression: str, label: str = "", names: Names = None) -> tuple[int, ...]:
        def hands() -> Branches:
            parsed = prepared(expression, names)
            key = "pool", parsed.text, *parsed.values.items()
            if key not in self._draws:
                try:
                    self._draws.put(key, Branches.of(*pool_hands(self.evaluator(parsed), parsed.pool)))
                except InputError as error:
                    self._fault = error
                    raise
            return self._draws[key]

        hand: tuple[int, ...] = self.draw(("pool", expression), hands)
        return hand

    def choose(self, options: Sequence[T], label: str = "") -> T:
        return first_option(options)

    def note(self, text: str) -> None:
        pass

    def repeat(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> State:
        state: State = self.draw("repeat", lambda: self._loop(step, start, until, counted=False))
        if isinstance(state, Raised):
            raise state.again()
        return state

    def repeat_and_count(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> tuple[State, int]:
        ending: tuple[State, int] = self.draw("count", lambda: self._loop(step, start, until, counted=True))
        if isinstance(ending[0], Raised):
            raise ending[0].again()
        return ending

    def call(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(rule, self._called(rule, arguments, keywords))
        elif fork.request is not rule:
            if isinstance(fork.request, Rule) and fork.request.function.__code__ is rule.function.__code__:
                raise RuleError(
                    f"{rule.name} is made a rule anew on each roll. Move it out, or drop its @rule."
                )
            raise self._strayed()
        if fork.value is _IN_PLACE:
            return rule.run(self, *rule.bind(arguments, keywords, self.house))
        return fork.value

    def draw(self, request: object, work_out: Callable[[], Branches]) -> Any:
        """The general form of a verb."""
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(request, work_out())
        elif fork.request != request:
            raise self._strayed()
        return fork.value

    def _totals(self, expression: str, names: Names) -> Distribution:
        if not names and type(expression) is str and expression in self._distributions:
            return self._distributions[expression]
        parsed = prepared(expression, names)
        key = (parsed.text, *parsed.values.items()) if parsed.values else parsed.text
        if key not in self._distributions:
            try:
                self._distributions.put(key, self.evaluator(parsed).totals())
            except InputError as error:
                self._fault = error
                raise
        return self._distributions[key]

    def _bands(self, expression: str, cuts: list[int], names: Names) -> Branches:
        totals = self._totals(expression, names)
        edges = [0, *map(totals.below, cuts), totals.running[-1]]
        return Branches.lowest_terms(
            range(len(cuts) + 1), [high - low for low, high in pairwise(edges)], totals.total
        )

    def _called(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches:
        """A called rule's outcomes, or word that its draws must be taken as the caller's own."""
        given = (*arguments, *keywords.values())
        kinds = tuple(map(type, given))
        try:
            key = rule, *keywords, kinds, given if ATOMS.issuperset(kinds) else freeze(given)
        except UnfreezableError:
            return _RUN_IN_PLACE
        if (solved := self._solved.get(key)) is not None:
            return solved
        if key in self._solving or len(self._solving) >= _MAX_NESTING:
            return _RUN_IN_PLACE
        self._solving.add(key)
        try:
            solved = self._solve_call(rule, rule.bind(arguments, keywords, self.house))
        except FAULTS as error:
            self._fault = error
            raise
        except Exception:
            # The caller may catch it, and must then do so only on the paths that raise it.
            solved = _RUN_IN_PLACE
        finally:
            self._solving.discard(key)
        self._solved.put(key, solved)
        return solved

    def _solve_call(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        run = rule.run
        if rule.is_shipped or is_immutable(values):
            return self._walk_rule(rule, run, values)

        @wraps(run)
        def on_a_copy(dice: Dice) -> Any:
            copies = deepcopy(values)
            outcome = run(dice, *copies)
            if freeze(copies) != before:
                raise _ArgumentChanged
            return outcome

        try:
            before = freeze(values)
            return self._walk_rule(rule, on_a_copy, ())
        except (_ArgumentChanged, UnfreezableError):
            # The caller can see the change, so the rule must really run on the caller's own value.
            return _RUN_IN_PLACE

    def _walk_rule(self, rule: Rule, run: Callable[..., Any], values: tuple[Any, ...]) -> Branches:
        verify = not rule.is_shipped and rule not in self._verified
        self._running.append(rule)
        try:
            branches = self.walk(run, (self, *values), verify)
        finally:
            self._running.pop()
        if verify:
            self._verified.add(rule)
        return branches

    def _loop(
        self, step: Callable[..., Any], start: Any, until: Callable[..., bool], counted: bool
    ) -> Branches:
        try:
            return self._endings(step, start, until, counted)
        except FAULTS as error:
            self._fault = error
            raise
        except Exception:
            start = caught(start) if callable(start) else start
        try:
            return self._endings(
                caught(step), start, lambda state: type(state) is Raised or until(state), counted
            )
        except Exception as error:
            self._fault = error
            raise

    def _endings(
        self, step: Callable[..., Any], start: Any, until: Callable[..., bool], counted: bool
    ) -> Branches:
        rule = self._running[-1]
        chain = Chain(self, step, until, self._on_suspicion, verify=not rule.is_shipped)
        starts = self.walk(start, (self,)) if callable(start) else Branches.certain(start)
        try:
            identity = freeze((step, until))
            key = "loop", identity, counted, freeze(starts)
        except UnfreezableError:
            identity = key = None
        if key in self._solved:
            return self._solved[key]
        # A chain leaves the cache while it is in use, so that one broken off is never met again.
        chain = self._chains.pop(identity, chain)
        chain.adopt(step, until)
        size = chain.size
        before = {} if rule.is_shipped else _shared_variables(step, rule)
        if not rule.is_shipped and not size:
            self._try_step(step, starts, until, rule, before)
        endings = (
            chain.lengths(starts) if counted and not self.defers_lengths else chain.endings(starts, counted)
        )
        if before:
            _refuse_changes(step, rule, before)
        if key is not None:
            self._chains[identity] = chain
            self._solved.put(key, endings)
            self._distributions.held += chain.size - size
        return endings

    def _try_step(
        self,
        step: Callable[..., Any],
        starts: Branches,
        until: Callable[..., bool],
        rule: Rule,
        before: dict[str, Any],
    ) -> None:
        """The last path may put back what the others changed, so a look after the loop is not enough."""
        own = inspect.unwrap(step)
        if not inspect.isfunction(own):
            return
        if names := reassigned(own.__code__).difference(rule.function.__code__.co_freevars):
            raise _outside_state(rule, sorted(names))
        variables = closed_over(own)
        if all(picture is variables[name] for name, picture in before.items()):
            return

        @wraps(step)
        def looking(state: Any) -> None:
            step(self, state)
            _refuse_changes(step, rule, before)

        for state in starts.values[:1]:
            if is_immutable(state) and not self.without_dice(until, state):
                self.walk(looking, (state,))


def _refuse_changes(step: Callable[..., Any], rule: Rule, before: dict[str, Any]) -> None:
    if changed := [name for name, now in _shared_variables(step, rule).items() if now != before.get(name)]:
        raise _outside_state(rule, changed)


def _outside_state(rule: Rule, names: list[str]) -> RuleError:
    return RuleError(
        f"In {rule.name}, a loop's step changes {listing(names)}, which is outside its state. "
        "Put all that changes in the state. To count the steps, use dice.repeat_and_count."
    )


def _shared_variables(step: Callable[..., Any], rule: Rule) -> dict[str, Any]:
    """A picture of each of the rule's own variables that the step can reach."""
    step = inspect.unwrap(step)
    pictures = {}
    for name, value in closed_over(step).items() if inspect.isfunction(step) else ():
        if name not in rule.function.__code__.co_freevars and not callable(value):
            try:
                pictures[name] = freeze(value)
            except UnfreezableError:
                continue
    return pictures


class _AskedTotals(Totals):
    def __init__(self, explorer: Explorer, spread: Spread, best: int) -> None:
        self.best = best
        self._explorer = explorer
        self._spread = spread
        self._known: Known = ()
        self._walk = explorer._walk

    def under(self, bar: int, label: str = "") -> int:
        if self._explorer._walk is not self._walk:
            # Each answer depends on those before it, which a loop's merged states would lose.
            raise RuleError("A loop cannot ask about a group that rolled before it. Ask first, then loop.")
        count: int = self._explorer.under(self._spread, bar, self.best, self._known)
        self._known += ((bar, count),)
        return count
