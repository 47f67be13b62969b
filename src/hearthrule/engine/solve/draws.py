"""The verbs of the dice, for odds: each forks on as few cases as it can tell apart."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import mul
from typing import Any

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.exact import Evaluator, WeightsCache
from hearthrule.dice.expression import Expression, prepared
from hearthrule.dice.pools import plain_dice, pool_hands
from hearthrule.dice.sums import add
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.rule.decks import Deck, cards_left
from hearthrule.engine.rule.guard import Fault
from hearthrule.engine.rule.verbs import (
    Dice,
    Names,
    Plus,
    Throw,
    Totals,
    added,
    as_throws,
    check_label,
    rising,
)
from hearthrule.engine.solve.hands import Alike, Asked, dealt
from hearthrule.engine.solve.spread import Known, Spread
from hearthrule.engine.solve.values import Values
from hearthrule.engine.solve.walker import Walker
from hearthrule.errors import InputError

Ask = Callable[[Sequence[Alike]], Asked | None]


class Draws(Walker, Dice):
    """Every verb first takes the next fork on the trail, and works anything out only past its end.

    The verbs repeat those few lines because a call to share them would slow every rule by a third.
    An error that only some faces would meet is a `Fault`: no rule may catch it, as if all of them had.
    """

    def __init__(self, budget: Budget, tail: Fraction, values: Values) -> None:
        super().__init__(budget, tail)
        self.values = values
        self.ask: Ask | None = None
        """Tells the next `pool` or `deal` what will be asked of it."""
        self._distributions: WeightsCache[Distribution] = WeightsCache(budget)
        self._draws: WeightsCache[Branches] = WeightsCache(budget)
        self._spreads: dict[Any, Spread] = {}
        self._kinds: dict[Any, tuple[Alike, ...]] = {}

    def evaluator(self, expression: Expression) -> Evaluator:
        return Evaluator(expression, self.budget, self.tail, self._distributions)

    def roll(self, expression: str, label: str = "", plus: Plus = None, names: Names = None) -> int:
        fork = next(self._replay, None)
        if fork is None:
            if type(label) is not str:
                check_label(label)
            totals = self._totals(expression, names)
            shift = added(plus) if plus else 0
            values = [value + shift for value in totals.values] if shift else totals.values
            branches = Branches(values, totals.weights, totals.total)
            if totals.uncut_mean is not None and self.values.keeps_tails:
                branches = _with_tail(branches, totals.uncut_mean + shift)
            fork = self._fork(expression, branches)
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
            shift, cuts = added(plus), list(cuts)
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
                self.budget.hold(200_000)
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
            try:
                if (kinds := self._kinds.get(key)) is None:
                    dice = plain_dice(self.evaluator(parsed), parsed.pool)
                    kinds = tuple(Alike(count, tuple(die.items()), die.total) for die, count in dice)
                    self._kinds[key] = kinds
                    self.budget.held += 400 + 100 * sum(len(kind.weights) for kind in kinds)
                if kinds:
                    return self.hands(kinds, ask(kinds) if ask else None)
                if key not in self._draws:
                    self._draws.put(key, Branches.of(*pool_hands(self.evaluator(parsed), parsed.pool)))
            except InputError as error:
                raise Fault(error) from None
            return self._draws[key]

        ask, self.ask = self.ask, None
        hand: tuple[int, ...] = self.draw(("pool", expression), hands)
        return hand

    def deal(
        self, count: int, deck: Deck, copies: int = 1, label: str = "", without: Iterable[int] = ()
    ) -> tuple[int, ...]:
        def hands() -> Branches:
            cards = cards_left(count, deck, copies, without)
            kinds = (Alike(count, tuple(cards.items()), cards.total(), is_deck=True),)
            return self.hands(kinds, ask(kinds) if ask else None) if count else Branches.certain(())

        ask, self.ask, without = self.ask, None, tuple(without)
        hand: tuple[int, ...] = self.draw("deal", hands)
        return hand

    def hands(self, kinds: tuple[Alike, ...], asked: Asked | None) -> Branches:
        """With nothing known of what is `asked`, every hand is listed."""
        if not asked:
            self.expect(math.prod(math.comb(kind.size + len(kind.weights) - 1, kind.size) for kind in kinds))
        asked = asked or Asked(ranks=frozenset(range(sum(kind.size for kind in kinds))))
        key = kinds, type(kinds[0].weights[0][0]), asked
        if key not in self._draws:
            self._draws.put(key, dealt(kinds, asked, self.budget))
        return self._draws[key]

    def note(self, text: str) -> None:
        pass

    def _totals(self, expression: str, names: Names) -> Distribution:
        if not names and type(expression) is str and expression in self._distributions:
            return self._distributions[expression]
        parsed = prepared(expression, names)
        key = (parsed.text, *parsed.values.items()) if parsed.values else parsed.text
        if key not in self._distributions:
            try:
                self._distributions.put(key, self.evaluator(parsed).totals())
            except InputError as error:
                raise Fault(error) from None
        return self._distributions[key]

    def _bands(self, expression: str, cuts: list[int], names: Names) -> Branches:
        totals = self._totals(expression, names)
        edges = [0, *map(totals.below, cuts), totals.running[-1]]
        return Branches.lowest_terms(
            range(len(cuts) + 1), [high - low for low, high in pairwise(edges)], totals.total
        )


class _AskedTotals(Totals):
    def __init__(self, dice: Draws, spread: Spread, best: int) -> None:
        self.best = best
        self._dice = dice
        self._spread = spread
        self._known: Known = ()

    def under(self, bar: int, label: str = "") -> int:
        count: int = self._dice.under(self._spread, bar, self.best, self._known)
        self._known += ((bar, count),)
        return count


def _with_tail(branches: Branches, mean: Fraction | int) -> Branches:
    values, weights, total = branches
    left = total - sum(weights)
    if not left:
        return branches
    unlisted = Fraction(mean * total - sum(map(mul, values, weights)), left)
    return Branches([*values, Tail(unlisted)], [*weights, left], total)
