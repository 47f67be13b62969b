"""The ways to roll for an arena."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from hearthrule.dice.expression import expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Shown, T
from hearthrule.engine.solve.walker import Walker
from hearthrule.engine.solver import Solver


class Sampler:
    """Draws each rule's outcome from its odds, with one random number however many dice it has."""

    def __init__(self, house: House, seed: int) -> None:
        self._house = house
        self._random = Random(seed).random
        self._roller = Roller(Tray(), house, narrate=False)
        self._roller.tray.random = self._random
        self._tables: dict[Any, tuple[Sequence[Any], list[float]]] = {}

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
        outcomes, edges = self._tables.get(key) or self._add(
            key, _of_rule(self._house, rule, *params.items())
        )
        return outcomes[bisect(edges, self._random())]  # type: ignore[no-any-return]

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        totals, edges = self._tables.get(notation) or self._add(notation, _of_dice(notation))
        total: int = totals[bisect(edges, self._random())]
        return total if total > least else least

    def _add(self, key: Any, odds: Odds) -> tuple[Sequence[Any], list[float]]:
        outcomes, weights = zip(*odds.tally.distinct(), strict=True)
        *edges, whole = accumulate(weights)
        self._tables[key] = outcomes, [edge / whole for edge in edges]
        return self._tables[key]


class InexactError(Exception):
    """A roll's own odds are not exact."""


class Forking:
    """Takes every outcome of each roll in turn, as a walker asks."""

    def __init__(self, house: House, walker: Walker) -> None:
        self._house = house
        self._draw = walker.draw

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        outcome: T = self._draw(rule, lambda: _branches(_of_rule(self._house, rule, *params.items())))
        return outcome

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        total: int = self._draw(notation, lambda: _branches(_of_dice(notation)))
        return max(least, total)


@lru_cache(maxsize=4096)
def _of_rule(house: House, rule: Callable[..., Any], *params: tuple[str, Any]) -> Odds:
    return Solver(house=house).odds(as_rule(rule), dict(params))


@lru_cache(maxsize=1024)
def _of_dice(notation: str) -> Odds:
    return Solver().odds(expression(notation), {}).map(int)


def _branches(odds: Odds) -> Branches:
    if odds.kind != "exact":
        raise InexactError
    outcomes, weights = zip(*odds.tally.distinct(), strict=True)
    return Branches(outcomes, weights, odds.tally.total)
