"""The plain rules put into icepool as they stand, with its pools, sums and loops over a state."""

from collections import Counter
from typing import Any

import icepool
from icepool import Die, d

from benchmarks.workloads import Work, chances


def _until_settled(step: Any, start: tuple[Any, ...], *dice: Any) -> Any:
    return Die([start]).map(lambda state, *rolls: step(*state, *rolls), *dice, star=False, repeat="inf")


def _brawl() -> Any:
    def exchange(hero: int, ogre: int, sword: int, club: int) -> tuple[int, int]:
        if not (hero and ogre):
            return hero, ogre
        return (1, 0) if sword >= ogre else (0, 1) if club >= hero else (hero - club, ogre - sword)

    blows = (d(20) >= 10).if_else(d(8) + 3, 0), (d(20) >= 11).if_else(2 @ d(6) + 1, 0)
    return _until_settled(exchange, (30, 30), *blows).map(
        lambda hero, _: "hero" if hero else "ogre", star=True
    )


def _challenge() -> Any:
    def attempt(wins: int, losses: int, won: bool) -> tuple[int, int]:
        return (wins, losses) if wins == 8 or losses == 3 else (wins + won, losses + (not won))

    return _until_settled(attempt, (0, 0), d(20) >= 8).marginals[0] == 8


def _armies() -> Any:
    clashes = {
        (ours, theirs): icepool.map(
            lambda mine, yours: sum(map(int.__gt__, mine[::-1], yours[::-1])),
            d(6).pool(ours),
            d(6).pool(theirs),
        )
        for ours in (1, 2, 3)
        for theirs in (1, 2)
    }

    def battle(attackers: int, defenders: int) -> Any:
        if not (pairs := min(attackers, defenders, 2)):
            return attackers, defenders
        clash = clashes[min(3, attackers), min(2, defenders)]
        return clash.map(lambda won: (attackers - pairs + won, defenders - won), star=False)

    return _until_settled(battle, (12, 12)).marginals[0] > 0


def _three_goblins() -> Any:
    stabs = [count @ (d(20) >= 16).if_else(d(6), 0) for count in range(4)]

    def one_round(hp: int, goblins: tuple[int, ...], blow: int) -> Any:
        if not (hp and goblins):
            return hp, goblins
        left = goblins[1:] if blow >= goblins[0] else (goblins[0] - blow, *goblins[1:])
        return stabs[len(left)].map(lambda harm: (hp - harm, left) if harm < hp else (0, ()), star=False)

    return _until_settled(one_round, (12, (4, 5, 6)), (d(20) >= 9).if_else(d(8), 0)).marginals[0] > 0


def _counts(size: int, *tests: Any) -> Any:
    return size @ d(6).map(lambda face: icepool.vectorize(*(int(test(face)) for test in tests)))


def _glitches() -> Any:
    def verdict(ones: int, hits: int) -> str:
        if ones > 6:
            return "glitch" if hits else "critical glitch"
        return "success" if hits >= 4 else "failure"

    return _counts(12, (1).__eq__, (5).__le__).map(verdict, star=True)


def _action_roll() -> Any:
    def verdict(second: int, best: int) -> str:
        return "critical" if second == 6 else "success" if best == 6 else "partial" if best > 3 else "failure"

    return d(6).pool(4)[-2:].expand().map(verdict, star=True)


def _death_saves() -> Any:
    def save(fate: str, successes: int, failures: int, die: int) -> tuple[str, int, int]:
        if fate or die == 20:
            return fate or "awake", 0, 0
        successes, failures = successes + (die >= 10), failures + (die < 10) + (die == 1)
        return "dead" if failures >= 3 else "stable" if successes >= 3 else "", successes, failures

    return _until_settled(save, ("", 0, 0), d(20)).marginals[0]


def _craps() -> Any:
    throw = 2 @ d(6)
    return throw.map(
        lambda point: (
            point in (7, 11) if point in (2, 3, 7, 11, 12) else throw.filter([7, point], depth="inf") != 7
        )
    )


def _pushed_contest() -> Any:
    def result(counts: Any, to_beat: int) -> Any:
        ones, sixes = counts
        if sixes > to_beat:
            return True, 0
        if ones + sixes == 7:
            return False, ones
        return again[7 - ones - sixes].map(
            lambda more, wins: (sixes + wins > to_beat, ones + more), star=True
        )

    again = {size: _counts(size, (1).__eq__, (6).__eq__) for size in range(1, 8)}
    return icepool.map(result, again[7], 5 @ (d(6) == 6), star=False)


def _squad_fire() -> Any:
    def wounded(state: tuple[int, int], damage: int) -> tuple[int, int]:
        slain, left = state
        return state if slain == 5 else (slain + 1, 3) if damage >= left else (slain, left - damage)

    hits = 20 @ d(6).reroll([1], depth=1).map({1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 2})
    unsaved = (hits @ (d(6) >= 4)) @ (d(6) < 4)
    squads = [Die([(0, 3)])]
    for _ in range(unsaved.max_outcome()):
        squads.append(squads[-1].map(wounded, d(3), star=False))
    return unsaved.map(squads.__getitem__, star=False).marginals[0]


def _yahtzee() -> Any:
    def throw_again(hand: tuple[int, ...]) -> Any:
        [(face, count)] = Counter(hand).most_common(1)
        return icepool.Pool([face] * count + [d(6)] * (5 - count)).expand()

    last = d(6).pool(5).expand().map(throw_again, star=False, repeat=2)
    return last.map(lambda hand: max(Counter(hand).values()), star=False)


def _ability_scores() -> Any:
    score = d(6).highest(4, 3).map(lambda score: icepool.vectorize((score - 10) // 2, int(score > 13)))
    return (6 @ score).filter(lambda total, high: total > 0 and high > 0, star=True, depth="inf").marginals[0]


def _race() -> Any:
    pips = icepool.map(lambda one, other: one * 4 if one == other else one + other, d(6), d(6), star=False)
    return (pips.time_to_sum(70) <= pips.time_to_sum(75)).if_else("white", "black")


_DICE = {
    "brawl": _brawl,
    "volley": lambda: (
        20 @ d(20).map(lambda die: 4 @ d(6) + 4 if die == 20 else 2 @ d(6) + 4 if die >= 9 else 0)
    ),
    "challenge": _challenge,
    "shooting": lambda: 60 @ ((d(6) >= 3) & (d(6) >= 4) & (d(6) < 5)).if_else(d(3), 0),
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
