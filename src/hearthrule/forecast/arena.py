"""A field that belongs to no campaign, and the ways to roll for it."""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from hearthrule.dice.expression import expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.roll.account import totals_by_label
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Referee, Shown, T
from hearthrule.engine.solve.walker import Walker
from hearthrule.engine.solver import Solver
from hearthrule.fight.meeting import Kinds, meet
from hearthrule.fight.records import Alertness, Character, Encounter, Foe, World


class Situation(NamedTuple):
    """Where a forecast starts: a meeting with `kinds`, or with none, the encounter as it stands."""

    house: House
    party: Sequence[Character]
    """The living."""
    foes: Sequence[Foe]
    world: World
    kinds: Kinds = ()
    watch: tuple[Alertness, bool, int] = ("relaxed", False, 0)
    """At a meeting: the foes' state, whether they have a tracker, and the party's bonus to look."""


class Arena:
    """It holds copies, so nothing that happens in it is kept."""

    __slots__ = ("by", "encounter", "foes", "house", "party", "referee", "total", "world")

    encounter: Encounter
    house: House
    world: World

    def __init__(self, source: "Situation | Arena", referee: Referee) -> None:
        self.referee, self.by, self.total = referee, referee.by, referee.total
        self.house, self.world = source.house, copy(source.world)
        self.party: list[Character] = list(map(copy, source.party))
        self.foes: list[Foe] = list(map(copy, source.foes))
        if self.world.encounter:
            self.begin(own := copy(self.world.encounter))
            own.to_act, own.acted, own.late, own.owed = own.to_act[:], own.acted[:], own.late[:], own.owed[:]

    @classmethod
    def entered(cls, situation: Situation, referee: Referee) -> "Arena":
        arena = cls(situation, referee)
        if situation.kinds:
            meet(arena, situation.kinds, *situation.watch)
        return arena

    def each_by(self, rule: Callable[..., T], shown: Shown, /, **params: Any) -> tuple[T, Mapping[str, int]]:
        """Odds do not say who rolled what, so here the dice are really thrown."""
        roller = Roller(self.referee.tray, self.house)  # type: ignore[attr-defined]  # only one against one has none
        return rule(roller, **params), totals_by_label(roller.steps)

    def begin(self, encounter: Encounter) -> None:
        self.encounter = self.world.encounter = encounter

    def enlist(self, foe: Foe) -> None:
        self.foes.append(foe)

    def say(self, text: str) -> None:
        pass


class Sampler:
    """Draws each rule's outcome from its odds, with one random number however many dice it has."""

    def __init__(self, house: House, seed: int) -> None:
        self._house = house
        self._random = Random(seed).random
        self._tables: dict[Any, tuple[Sequence[Any], list[float]]] = {}

    @property
    def tray(self) -> Tray:
        return Tray(int(self._random() * 2**53))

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
