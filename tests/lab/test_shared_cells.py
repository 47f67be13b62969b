"""A sweep solves alike cells once, and only those."""

import math
from fractions import Fraction

import pytest

from hearthrule import odds, sweep


def hits(dice, bonus, ac):
    die = dice.roll("d20")
    return die == 20 or die + bonus >= ac


def by_total(dice, bonus: int, ac: int):
    print(end=".")
    total = dice.roll("d2", f"against {ac}", {"skill": bonus})
    total -= 1
    return max(total, bonus) > ac - 2


def by_helper(dice, bonus: int, ac: int):
    print(end=".")
    return hits(dice, bonus + 1, ac)


def by_check(dice, bonus: int, ac: int):
    print(end=".")
    return dice.check("d6", 4 - ac, plus={"skill": bonus})


@pytest.mark.parametrize(("function", "paths"), [(by_total, 2), (by_helper, 20), (by_check, 2)])
def test_each_difference_is_solved_once(function, paths, capsys):
    rows = sweep(function, over={"bonus": range(-5, 5), "ac": range(10)})
    assert len(capsys.readouterr().out) <= 19 * paths
    assert all(row["value"] == odds(function, bonus=row["bonus"], ac=row["ac"]).mean for row in rows)


def changed_in_a_loop(dice, bonus: int, ac: int):
    edge = 0
    for _ in range(2):
        hit = dice.roll("d4") + edge + bonus >= ac
        edge = bonus
    return hit


def returned(dice, bonus, ac):
    return bonus


@pytest.mark.parametrize(
    "function",
    [
        changed_in_a_loop,
        lambda dice, bonus=0, ac=0: dice.roll("d6") + bonus >= ac and bonus > 2,
        lambda dice, bonus=0, ac=0: dice.roll("d6") + bonus >= ac and dice.roll("d6") + bonus,
        lambda dice, bonus=0, ac=0: 1e-17 * dice.roll("d2") + bonus > ac,
        lambda dice, bonus=0, ac=0: dice.check("d6", ac, plus={"skill": bonus, "skill": 1}),  # noqa: F601
        lambda dice, bonus=0, ac=0: dice.roll(f"d6+{bonus * 2}") >= ac,
        lambda dice, bonus=0, ac=0: any(dice.roll("d4") + bonus >= ac for bonus in (1, 2)),
        lambda dice, bonus=0, ac=0: returned(dice, bonus, ac) > dice.roll("d4"),
        lambda dice, bonus=0, ac=0: locals()["bonus"] > dice.roll("d4"),
    ],
)
def test_cells_that_only_look_alike_are_solved_apart(function):
    rows = sweep(function, over={"bonus": range(7), "ac": range(7)})
    assert [row["value"] for row in rows] == [
        odds(function, bonus=row["bonus"], ac=row["ac"]).mean for row in rows
    ]


@pytest.mark.parametrize("most", [12, 300])
def test_a_loop_that_is_walked_for_its_few_paths_may_later_have_many(most):
    def heads(dice, coins: int, plus: int):
        count = plus
        for _ in "x" * coins:
            count += dice.check("d2", 2)
        return count

    for row in sweep(heads, "result=1", over={"coins": [1, 2, 3, most], "plus": range(-10, 1)}):
        assert row["odds_kind"] == "exact"
        assert row["value"] == Fraction(math.comb(row["coins"], 1 - row["plus"]), 2 ** row["coins"])
