from fractions import Fraction
from random import Random

import pytest

from hearthrule import (
    InputError,
    Limits,
    Variant,
    compare,
    rule,
    solve,
    sweep,
)


def values(rows):
    return [row["value"] for row in rows]


def test_an_expression_by_hand():
    rows = sweep("d20+bonus >= ac", over={"bonus": "0..10", "ac": range(10, 21)})
    assert len(rows) == 121
    for row in rows:
        assert row["value"] == min(1, Fraction(21 + row["bonus"] - row["ac"], 20))


@pytest.mark.parametrize("seed", range(8))
def test_shared_work_changes_no_cell(seed):
    random = Random(seed)

    def some(low, high):
        return random.sample(range(low, high), 4)

    cases = [
        (
            "attack",
            "hit",
            {"bonus": some(8, 16), "ac": some(8, 16), "penalty": [5, "bonus/2", "d4"], "natural_one": ""},
        ),
        (
            "chase",
            "winner=prey",
            {"predator_skill": some(0, 6), "prey_skill": some(0, 6), "ties": "", "prey_speed": [30, 35]},
        ),
        ("ambush", "spotted", {"stealth": some(0, 6), "preparation": some(0, 6), "party": "+1;+2 alert,+0"}),
        ("(n)d6kh(k) + n", "mean", {"n": some(0, 7), "k": some(0, 5)}),
    ]
    for target, measure, over in cases:
        for row in sweep(target, measure, over=over):
            alone = sweep(target, measure, over={name: [row[name]] for name in over})
            assert values(alone) == [row["value"]]


def test_a_sweep_notices_a_second_attack():
    @rule
    def attacks(dice, bonus: int, ac: int):
        hits = dice.roll("d20") + bonus >= ac
        return hits + (dice.roll("d20") + bonus >= ac if bonus >= 6 else 0)

    rows = sweep(attacks, over={"bonus": "0..10", "ac": "10..20"})
    assert len(rows) == 121
    for row in rows:
        hits = Fraction(min(20, 21 + row["bonus"] - row["ac"]), 20)
        assert row["value"] == hits * (1 + (row["bonus"] >= 6))


def test_several_measures_each_keep_their_kind():
    rows = sweep("rounds-to-kill", ["rounds", "rounds<=1", "median(rounds)"], over={"level": [1]}, foe_hp=1)
    assert [(row["measure"], row["odds_kind"]) for row in rows] == [
        ("rounds", "exact"),
        ("rounds<=1", "bounded"),
        ("median(rounds)", "bounded"),
    ]
    assert values(rows) == [Fraction(10, 3), pytest.approx(0.3), 2]


def test_an_estimated_cell_says_so():
    small, large = sweep("(n)d(n*1000)", "result>=1", over={"n": [1, 900]}, limits=Limits(seconds=0.05))
    assert (small["odds_kind"], large["odds_kind"]) == ("exact", "estimated")
    assert large["interval"][0] < large["value"] == 1


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1..3", [1, 2, 3]),
        ("3..1", [3, 2, 1]),
        ("−2 to 2 step 2", [-2, 0, 2]),
        ("1-3, +7", [1, 2, 3, 7]),
        ("0..1:0.5", [0, 0.5, 1]),
    ],
)
def test_ranges_as_typed(typed, expected):
    assert [row["n"] for row in sweep("d6+n", over={"n": typed})] == expected


@pytest.mark.parametrize(
    ("target", "measure", "over", "words"),
    [
        ("chase", "winner=predater", {"per_5ft": [1]}, "Did you mean predator"),
        ("reaction", "reaction=frendly", {"modifier": [1]}, "Did you mean friendly"),
        ("chase", "winner", {"per_5ft": [1]}, "Try a chance: winner="),
        ("chase", "winner>=3", {"per_5ft": [1]}, "not a number"),
        ("chase", "winer=prey", {"per_5ft": [1]}, "Did you mean winner"),
        ("basic-surprise", "", {"foes_in_6": [1]}, "surprised or distance"),
        ("d6+n", "hit", {"n": [1]}, "no field 'hit'"),
        ("d6+n", "", {"m": [1]}, "no name m"),
        ("d6+n", "", {"n": "1..x"}, "not a range"),
        ("d6+n", "", {"n": range(10**12)}, "100,000 cells"),
        ("d6+n+m", "", {"n": "1..400", "m": "1..400"}, "100,000 cells"),
        ("staged-chase", "winner=prey", {"stages": "1..3"}, "With stages 2: stages must be odd"),
        ("chase", "winner=prey", {}, "Say what to sweep"),
    ],
)
def test_a_slip_is_named(target, measure, over, words):
    with pytest.raises(InputError, match=words):
        sweep(target, measure, over=over)


def test_solve_does_not_assume_that_the_measure_rises():
    found = solve("2d6 = n", over={"n": "2..12"}, goal="1/12")
    assert [row["n"] for row in found[:2]] == [4, 10]
    assert found.reaches
    assert not solve("2d6 = n", over={"n": "2..12"}, goal=0.5).reaches
    with pytest.raises(InputError, match="like 75%"):
        solve("2d6 = n", over={"n": [7]}, goal=75)


def test_compare_outcomes_and_sweeps():
    found = compare("2d6", "d12")
    assert ([line.at for line in found.widest], [line.at for line in found.same]) == (
        [(1,), (7,)],
        [(4,), (10,)],
    )
    assert not compare("oil", "3d3").widest
    found = compare("attack", vary={"natural_one": "miss,confirm"}, over={"bonus": "10..13"}, ac=13)
    assert [line.gap for line in found.lines] == [0, 0, Fraction(1, 40), Fraction(11, 400)]
    found = compare("chase", Variant("chase", house={"chase": {"per_5ft": 3}}), prey_speed=20)
    assert found.lines[0].gap == Fraction(29, 400)
    with pytest.raises(InputError, match="None of these has a parameter bonsu"):
        compare("2d6", "d12+bonus", bonsu=1)
