"""The workloads as a dyce user who knows it well writes them. It cannot solve a loop with cycles."""

import warnings
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dyce import H, P, expand, explode_n

from benchmarks import workloads
from benchmarks.workloads import Work, attack_faces, chances, join_sides

warnings.simplefilter("ignore")


def _surprise() -> Any:
    pair = 2 @ P(20)
    looks = {"alert": pair.at(-1), "relaxed": H(20), "distracted": pair.at(0)}
    party, foes = (
        [looks[state] + bonus for bonus, state in side] for side in (workloads.PARTY, workloads.FOES)
    )

    def against(side: list[Any], best: int) -> Any:
        state = H({(-99, 0): 1})
        for die in side:
            state = state.apply(
                lambda so_far, total: (max(so_far[0], total), so_far[1] + (total <= best - 5)), die
            )
        return state

    def bests(side: list[Any]) -> range:
        return range(max(map(min, side)), max(map(max, side)) + 1)

    return join_sides(
        {best: against(party, best) for best in bests(foes)},
        {best: against(foes, best) for best in bests(party)},
    )


def _first_60() -> list[Fraction]:
    hp, damage, dead = 10 @ H(8), H(20).ge(7) * (4 @ H(8) + 8), [Fraction(0)]
    for _ in range(60):
        hp = hp.apply(lambda left, dealt: left - dealt if left > dealt else 0, damage)
        dead.append(Fraction(hp.get(0, 0), hp.total))
    return [after - before for before, after in pairwise(dead)]


def _sweep() -> list[Fraction]:
    d20 = H(20)

    def attack(bonus: int, ac: int) -> Fraction:
        second = d20.apply(attack_faces(bonus - 10, ac))[True] if 1 + bonus >= ac else 0
        return Fraction(20 * d20.apply(attack_faces(bonus, ac))[True] + second, 400)

    return [attack(bonus, ac) for bonus in workloads.BONUSES for ac in workloads.ARMOUR_CLASSES]


def _listed(histogram: Any) -> Any:
    return chances(histogram.items())


WORK = {
    "3d6": Work(lambda: 3 @ H(6), _listed),
    "4d6kh3": Work(lambda: (4 @ P(6)).at(slice(1, None)), _listed),
    "100d6": Work(lambda: 100 @ H(6), _listed),
    "1000d6": Work(lambda: 1000 @ H(6), _listed),
    "100d100": Work(lambda: 100 @ H(100), _listed),
    "20d20kh10": Work(lambda: (20 @ P(20)).at(slice(10, None)), _listed),
    "100d10kh50": Work(lambda: (100 @ P(10)).at(slice(50, None)), _listed),
    "50d6 exploding, five deep": Work(lambda: 50 @ explode_n(H(6), n=5), _listed),
    "count(100d10 >= 8)": Work(lambda: 100 @ H(10).ge(8), _listed),
    "highest 3 of 4d6, 3d8, 2d10, 2d12": Work(
        lambda: P(4 @ P(6), 3 @ P(8), 2 @ P(10), 2 @ P(12)).at(slice(-3, None)), _listed
    ),
    "(1d20)d6": Work(lambda: expand(lambda count: count.outcome @ H(6), H(20)), _listed),
    workloads.SURPRISE: Work(_surprise, _listed),
    workloads.FIRST_60: Work(_first_60, lambda first: [round(chance, 12) for chance in first]),
    workloads.SWEEP: Work(_sweep, list),
}
