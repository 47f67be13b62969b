"""The dice that a rule is given for its odds: each verb forks on as few cases as it can tell apart."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.exact import Evaluator, Store
from hearthrule.dice.expression import Expression, prepared
from hearthrule.dice.pools import pool_hands
from hearthrule.dice.sums import add
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import (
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
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.merger import IN_PLACE, Merger
from hearthrule.engine.solve.raising import Raised
from hearthrule.engine.solve.spread import Known, Spread
from hearthrule.errors import InputError, RuleError


class Explorer(Merger):
    """Every verb first takes the next fork on the trail, and works anything out only past its end.

    The verbs repeat those few lines because a call to share them would slow every rule by a third.
    """

    def __init__(
        self, house: House, budget: Budget, tail: Fraction, on_suspicion: Callable[[], None]
    ) -> None:
        super().__init__(house, budget, tail, on_suspicion)
        self._distributions: Store[Distribution] = Store()
        self._draws: Store[Branches] = Store()
        self._spreads: dict[Any, Spread] = {}

    @property
    def held(self) -> int:
        """About how many bytes the caches take."""
        return self._distributions.held + self._draws.held + self._solved.held

    def evaluator(self, expression: Expression) -> Evaluator:
        return Evaluator(expression, self.budget, self.tail, self._distributions)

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
        if fork.value is IN_PLACE:
            self._before_running(rule)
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
