"""The plain rules as an icepool user who knows it well writes them: the quickest of the ways tried.

Packing several counts into one integer beats a `Vector`, a cached recursion beats `repeat="inf"`,
and doubling a sum beats `@`. Each rule is factored by hand wherever that is quicker.
"""

from functools import cache
from typing import Any

import icepool
from icepool import Die, d

from benchmarks.workloads import Work, chances


def _sum_of(times: int, die: Any) -> Any:
    if times % 2:
        return times @ die
    half = _sum_of(times // 2, die)
    return half + half


def _rolls_to_reach(die: Any, *targets: int) -> list[Any]:
    """As `time_to_sum`, which is many times slower."""
    sums = [Die([0])]
    while sums[-1].min_outcome() < max(targets):
        sums.append((sums[-1] + die).clip(None, max(targets)))
    return [icepool.from_cumulative(range(len(sums)), [one >= target for one in sums]) for target in targets]


def _brawl() -> Any:
    hits = icepool.tupleize(d(20) >= 10, d(20) >= 11).reroll([(False, False)], depth="inf").simplify()

    @cache
    def winner(hero_needs: int, ogre_needs: int) -> Any:
        if not hero_needs or not ogre_needs:
            return "ogre" if hero_needs else "hero"
        return hits.map(lambda hero, ogre: winner(hero_needs - hero, ogre_needs - ogre), star=True)

    needs = _rolls_to_reach(d(8) + 3, 30) + _rolls_to_reach(2 @ d(6) + 1, 30)
    return icepool.map(winner, *needs, star=False)


def _volley() -> Any:
    return _sum_of(20, Die([0, 2 @ d(6) + 4, 4 @ d(6) + 4], times=[8, 11, 1]))


def _shooting() -> Any:
    return _sum_of(60, ((d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)).if_else(d(3), 0).simplify())


def _armies() -> Any:
    @cache
    def clash(ours: int, theirs: int) -> Any:
        # `sort_pair` miscounts one die against two.
        if min(ours, theirs) == 1:
            return (d(6).highest(ours) > d(6).highest(theirs)).simplify()
        return d(6).pool(ours).sort_pair(">", d(6).pool(theirs)).size().simplify()

    @cache
    def wins(attackers: int, defenders: int) -> Any:
        if not attackers or not defenders:
            return attackers > 0
        pairs = min(attackers, defenders, 2)
        return clash(min(3, attackers), min(2, defenders)).map(
            lambda won: wins(attackers - pairs + won, defenders - won), star=False
        )

    return wins(12, 12)


def _three_goblins() -> Any:
    """The harm taken while each goblin is the target adds up, and only its first 12 points matter."""
    stab = (d(20) >= 16).if_else(d(6), 0).simplify()

    def harm(goblins: int, hp: int) -> Any:
        stabs = (goblins @ stab).clip(None, 12)
        # A round that changes something: 0 is a hit, and the rest is the harm after a miss.
        event = (d(20) >= 9).if_else(0, stabs.map({0: -1})).reroll([-1], depth="inf").simplify()

        @cache
        def waiting(so_far: int) -> Any:
            return event.map(
                lambda more: so_far if not more else waiting(so_far + more) if so_far + more < 12 else 12,
                star=False,
            )

        wait = waiting(0)
        between = (wait + stabs).clip(None, 12)
        sums = [wait]
        for _ in range(hp - 1):
            sums.append((sums[-1] + between).clip(None, 12))
        return _rolls_to_reach(d(8), hp)[0].map(lambda hits: sums[hits - 1], star=False)

    return harm(3, 4) + harm(2, 5) + harm(1, 6) + 3 @ stab < 12


def _glitches() -> Any:
    def verdict(packed: int) -> str:
        ones, hits = divmod(packed, 100)
        if ones > 6:
            return "glitch" if hits else "critical glitch"
        return "success" if hits >= 4 else "failure"

    return (12 @ Die([100, 0, 0, 0, 1, 1])).map(verdict, star=False)


def _action_roll() -> Any:
    return (4 @ Die([0, 0, 0, 1, 1, 10])).map(
        lambda sum_: (
            "critical" if sum_ >= 20 else "success" if sum_ >= 10 else "partial" if sum_ else "failure"
        ),
        star=False,
    )


def _death_saves() -> Any:
    @cache
    def fate(successes: int, failures: int) -> Any:
        if successes >= 3 or failures >= 3:
            return "dead" if failures >= 3 else "stable"
        after = [fate(successes, failures + 2), fate(successes, failures + 1), fate(successes + 1, failures)]
        return Die([*after, "awake"], times=[1, 8, 10, 1])

    return fate(0, 0)


def _craps() -> Any:
    throw = 2 @ d(6)
    points = {
        point: Die({True: throw.quantity(point), False: throw.quantity(7)}) for point in (4, 5, 6, 8, 9, 10)
    }
    return throw.map({7: True, 11: True, 2: False, 3: False, 12: False, **points})


def _pushed_contest() -> Any:
    # Units count sixes before the push, tens count sixes after it, and hundreds count ones after it.
    die = Die([100, Die([100, 0, 0, 0, 0, 10]), 11], times=[1, 4, 1])
    return icepool.map(
        lambda ours, theirs: (True, 0) if ours % 10 > theirs else (ours // 10 % 10 > theirs, ours // 100),
        7 @ die,
        5 @ (d(6) == 6),
        star=False,
    )


def _squad_fire() -> Any:
    hits = d(6).reroll([1], depth=1).map({1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 2})
    unsaved = _sum_of(20, (hits @ ((d(6) >= 4) & (d(6) < 4)).simplify()).simplify()).clip(None, 15)
    lost = [Die([0])]
    for _ in range(15):
        lost.append(
            lost[-1].map(lambda gone, more: min(gone + more, gone // 3 * 3 + 3, 15), d(3), star=False)
        )
    return unsaved.map(lost.__getitem__, star=False) // 3


def _yahtzee() -> Any:
    @cache
    def largest(held: int) -> Any:
        # Holding one die is as good as throwing all five.
        return (d(6).pool(5) if held == 1 else icepool.Pool([d(6)] * (5 - held) + [1] * held)).largest_count()

    return largest(1).map(largest, star=False, repeat=2)


def _ability_scores() -> Any:
    modifier = (d(6).highest(4, 3) - 10) // 2
    every, none_high = _sum_of(6, modifier), _sum_of(6, modifier.truncate(None, 1))
    return Die({total: ways - none_high.quantity(total) for total, ways in every.items() if total > 0})


def _race() -> Any:
    pips = icepool.map(lambda one, other: one * 4 if one == other else one + other, d(6), d(6), star=False)
    white, black = _rolls_to_reach(pips, 70, 75)
    return (white <= black).if_else("white", "black")


_DICE = {
    "brawl": _brawl,
    "volley": _volley,
    "challenge": lambda: 10 @ (d(20) >= 8) >= 8,
    "shooting": _shooting,
    "modifiers": lambda: 6 @ ((d(6).highest(4, 3) - 10) // 2),
    "armies": _armies,
    "three_goblins": _three_goblins,
    "glitches": _glitches,
    "action_roll": _action_roll,
    "death_saves": _death_saves,
    "craps": _craps,
    "pushed_contest": _pushed_contest,
    "squad_fire": _squad_fire,
    "yahtzee": _yahtzee,
    "roll_and_keep": lambda: d(10).explode(depth=2).highest(6, 3),
    "ability_scores": _ability_scores,
    "race": _race,
}
WORK = {name: Work(make, lambda die: chances(die.items())) for name, make in _DICE.items()}
