"""The ways to roll for an arena."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from hearthrule.budget import Limits, OverBudget
from hearthrule.dice.expression import expression, prepared
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Names, Plus, Shown, T
from hearthrule.engine.solve.exact import Exact
from hearthrule.engine.solve.walker import Walker
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError

Drawing = tuple[Sequence[Any], list[float]]
"""Outcomes, and the share of chance at which each gives way to the next."""

RuleOdds = Callable[[Callable[..., Any], Mapping[str, Any]], Odds]
"""Gives a rule's odds for some parameters."""

_OFTEN = 50
_QUICK = Limits(seconds=0.2)


class _Dice(Roller):
    """What is rolled often, and is quick to solve, is drawn from its odds too."""

    def __init__(self, house: House, random: Callable[[], float]) -> None:
        super().__init__(Tray(), house, narrate=False)
        self.tray.random = self._random = random
        self._uses: Counter[str] = Counter()
        self._tables: dict[str, Drawing] = {}

    def roll(self, expression: str, label: str = "", plus: Plus = None, names: Names = None) -> int:
        if not (plus or names):
            if table := self._tables.get(expression):
                return table[0][bisect(table[1], self._random())]  # type: ignore[no-any-return]
            self._uses[expression] += 1
            if self._uses[expression] == _OFTEN:
                with suppress(OverBudget, InputError):
                    self._tables[expression] = _drawing(Exact(_QUICK).odds(prepared(expression), {}).map(int))
        return super().roll(expression, label, plus, names)

    def check(
        self, expression: str, target: int, label: str = "", plus: Plus = None, names: Names = None
    ) -> bool:
        return self.roll(expression, label, plus, names) >= target


def _drawing(odds: Odds) -> Drawing:
    outcomes, weights = zip(*odds.tally.distinct(), strict=True)
    *edges, whole = accumulate(weights)
    return outcomes, [edge / whole for edge in edges]


class Sampler:
    """Draws each rule's outcome from its odds, with one random number however many dice it has."""

    draws_from_odds = True

    def __init__(self, house: House, seed: int, odds_of: RuleOdds | None = None) -> None:
        self._odds_of = odds_of or (lambda rule, params: rule_odds(house, rule, *params.items()))
        self._random = Random(seed).random
        self._roller = _Dice(house, self._random)
        self._tables: dict[Any, Drawing] = {}

    @property
    def dice(self) -> Roller:
        """Real ones, for what cannot be drawn from odds. Their counts start afresh each time."""
        roller = self._roller
        roller.draws = 0
        roller.tray.faces.clear()
        return roller

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        key = rule, *params.values()
        outcomes, edges = self._tables.get(key) or self._add(key, self._odds_of(rule, params))
        return outcomes[bisect(edges, self._random())]  # type: ignore[no-any-return]

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        totals, edges = self._tables.get(notation) or self._add(notation, _of_dice(notation))
        total: int = totals[bisect(edges, self._random())]
        return total if total > least else least

    def _add(self, key: Any, odds: Odds) -> Drawing:
        self._tables[key] = _drawing(odds)
        return self._tables[key]


class InexactError(Exception):
    """A roll's own odds are not exact."""


class Forking:
    """Takes every outcome of each roll in turn, as a walker asks."""

    draws_from_odds = True

    def __init__(self, house: House, walker: Walker) -> None:
        self._house = house
        self._draw = walker.draw

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        outcome: T = self._draw(rule, lambda: _branches(rule_odds(self._house, rule, *params.items())))
        return outcome

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        total: int = self._draw(notation, lambda: _branches(_of_dice(notation)))
        return max(least, total)


@lru_cache(maxsize=4096)
def rule_odds(house: House, rule: Callable[..., Any], *params: tuple[str, Any]) -> Odds:
    solver, given = Solver(house=house), dict(params)
    if stand_in := house.own.instead.get(as_rule(rule).name):
        found = solver.odds(stand_in.rule.verified(), stand_in.settings(house, given))
        return found.map(stand_in.converter(given))
    return solver.odds(as_rule(rule), given)


@lru_cache(maxsize=1024)
def _of_dice(notation: str) -> Odds:
    return Solver().odds(expression(notation), {}).map(int)


def _branches(odds: Odds) -> Branches:
    if odds.kind != "exact":
        raise InexactError
    outcomes, weights = zip(*odds.tally.distinct(), strict=True)
    return Branches(outcomes, weights, odds.tally.total)
