"""The workloads as an icepool user who knows it well writes them."""

import sys
from fractions import Fraction
from itertools import pairwise
from typing import Any

import icepool
from icepool import d

from benchmarks import workloads
from benchmarks.workloads import Work, attack_faces, chances, join_sides

# icepool adds dice one at a time, by recursion.
sys.setrecursionlimit(10_000)


def _surprise() -> Any:
    looks = {"alert": d(20).highest(2), "relaxed": d(20), "distracted": d(20).lowest(2)}
    party, foes = (
        [looks[state] + bonus for bonus, state in side] for side in (workloads.PARTY, workloads.FOES)
    )

    def against(side: list[Any], best: int) -> Any:
        state = icepool.Die([(-99, 0)])
        for die in side:
            state = icepool.map(
                lambda so_far, total: (max(so_far[0], total), so_far[1] + (total <= best - 5)),
                state,
                die,
                star=False,
            )
        return state

    return join_sides(
        {best: against(party, best) for best in icepool.highest(*foes).outcomes()},
        {best: against(foes, best) for best in icepool.highest(*party).outcomes()},
    )


def _damage() -> Any:
    return (d(20) + 8 >= 15).if_else(4 @ d(8) + 8, 0)


def _first_60() -> list[Fraction]:
    hp, damage, dead = 10 @ d(8), _damage(), [Fraction(0)]
    for _ in range(60):
        hp = (hp - damage).clip(0, None)
        dead.append(hp.probability(0))
    return [after - before for before, after in pairwise(dead)]


def _mean_rounds() -> Any:
    hp, damage = 10 @ d(8), _damage()
    return sum(damage.mean_time_to_sum(points) * weight for points, weight in hp.items()) / hp.denominator()


def _duel(start: Any, a_deals: Any, b_deals: Any) -> Any:
    """The state is what each side has left to lose."""

    def one_round(a: int, b: int) -> Any:
        if min(a, b) <= 0:
            return a, b
        return icepool.map(
            lambda x, y: (1, 0) if x >= b else (0, 1) if y >= a else (a - y, b - x), a_deals, b_deals
        )

    return icepool.map(one_round, start, star=True, repeat="inf").probability((1, 0))


def _direct_duel() -> Any:
    return _duel(
        icepool.Die([(60, 60)]), (d(20) >= 10).if_else(d(8) + 3, 0), (d(20) >= 11).if_else(2 @ d(6) + 1, 0)
    )


def _factored_duel() -> Any:
    start = icepool.tupleize((2 @ d(6) + 1).time_to_sum(60), (d(8) + 3).time_to_sum(60))
    return _duel(start, (d(20) >= 10).if_else(1, 0), (d(20) >= 11).if_else(1, 0))


def _attack(bonus: int, ac: int) -> Any:
    first = d(20).map(attack_faces(bonus, ac), star=False).probability(True)
    if 1 + bonus < ac:
        return first
    return first + d(20).map(attack_faces(bonus - 10, ac), star=False).probability(True) / 20


def _listed(die: Any) -> Any:
    return chances(die.items())


WORK = {
    "3d6": Work(lambda: 3 @ d(6), _listed),
    "4d6kh3": Work(lambda: d(6).highest(4, 3), _listed),
    "100d6": Work(lambda: 100 @ d(6), _listed),
    "1000d6": Work(lambda: 1000 @ d(6), _listed),
    "100d100": Work(lambda: 100 @ d(100), _listed),
    "20d20kh10": Work(lambda: d(20).highest(20, 10), _listed),
    "100d10kh50": Work(lambda: d(10).highest(100, 50), _listed),
    "50d6 exploding, five deep": Work(lambda: 50 @ d(6).explode(depth=5), _listed),
    "count(100d10 >= 8)": Work(lambda: 100 @ (d(10) >= 8), _listed),
    "highest 3 of 4d6, 3d8, 2d10, 2d12": Work(
        lambda: icepool.standard_pool({6: 4, 8: 3, 10: 2, 12: 2}).highest(3).sum(), _listed
    ),
    "(1d20)d6": Work(lambda: d(20) @ d(6), _listed),
    workloads.SURPRISE: Work(_surprise, _listed),
    workloads.FIRST_60: Work(_first_60, lambda first: [round(chance, 12) for chance in first]),
    workloads.MEAN_ROUNDS: Work(_mean_rounds, Fraction),
    workloads.DIRECT_DUEL: Work(_direct_duel, Fraction),
    workloads.FACTORED_DUEL: Work(_factored_duel, Fraction),
    workloads.SWEEP: Work(
        lambda: [_attack(bonus, ac) for bonus in workloads.BONUSES for ac in workloads.ARMOUR_CLASSES], list
    ),
}
