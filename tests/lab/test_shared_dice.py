"""Work that is shared between the cells of a sweep gives what each cell gives alone."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from hearthrule import InputError, odds, sweep
from hearthrule.dice.expression import expression
from hearthrule.dice.shifts import slope_of


def convolved(*dice):
    ways = Counter({0: 1})
    for faces in dice:
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), faces):
            ways[total + face] += count
    return {total: Fraction(count, ways.total()) for total, count in ways.items()}


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("30d6+d20", [range(1, 7)] * 30 + [range(1, 21)]),
        ("d100-5d6", [range(1, 101)] + [range(-6, 0)] * 5),
        ("d40*3+d41*3", [range(3, 121, 3), range(3, 124, 3)]),
        ("d40*3+d41*2", [range(3, 121, 3), range(2, 83, 2)]),
        ("40d{1,2,2,3,3,3}+d30", [[1, 2, 2, 3, 3, 3]] * 40 + [range(1, 31)]),
    ],
)
def test_a_plain_die_is_added_to_a_long_sum(text, dice):
    assert dict(odds(text)) == convolved(*dice)


@pytest.mark.parametrize(
    ("die", "faces"), [("d20", range(1, 21)), ("dF", (-1, 0, 1)), ("d{0,0,5}", (0, 0, 5))]
)
def test_a_sweep_adds_one_die_after_another(die, faces):
    for row in sweep(f"(n){die} >= 2*n+1", over={"n": range(16)}):
        totals = convolved(*[faces] * row["n"])
        assert row["value"] == sum(chance for total, chance in totals.items() if total > 2 * row["n"])


def test_large_sums_make_way_for_the_next():
    rows = sweep("(n)d20+k", over={"k": [0, 3], "n": range(300, 304)})
    assert [row["value"] for row in rows] == [Fraction(21 * row["n"], 2) + row["k"] for row in rows]


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("d20+a >= b", 1),
        ("d6+a-b", 1),
        ("d6+a+b", -1),
        ("if(d8+a [edge] > d4+b, 2d6, 0)", 1),
        ("same(d6)+a >= b and same(d6) > 1", 1),
        ("(d6+a-b)/2", 1),
        ("d6+a", None),
        ("d6+2*a >= b", None),
        ("(d6+a)/2 >= b", None),
        ("(a)d4 >= b", None),
        ("d6+a >= b and d8 > a", None),
        ("count(3d6 >= a) + a >= b", None),
        ("{d6+a, d8}kh1 >= b", None),
        ("max(d6, a) >= b", None),
        ("d8ro<=(a) + a >= b", None),
    ],
)
def test_names_that_move_together_share_cells(text, slope):
    text = text if "b" in text else f"{text}+0*b"
    root = expression(text).root
    assert [one for one in (1, -1) if slope_of(root, {"a": 1, "b": one}) == 0] == ([slope] if slope else [])
    for row in sweep(text, over={"a": range(1, 8), "b": range(1, 8)}):
        assert row["value"] == odds(text, a=row["a"], b=row["b"]).mean


def test_a_shared_cell_still_refuses_a_number_that_is_too_large():
    numbers = range(10**18 - 8, 10**18 + 2)
    with pytest.raises(InputError, match="18 digits"):
        sweep("d6+a >= b", over={"a": numbers, "b": numbers})
