import math
import subprocess
import sys
from fractions import Fraction
from random import Random

import icepool
import pytest
from naive import Generated, by_every_face, joint

from hearthrule import InputError, Limits, odds, roll
from hearthrule.budget import Budget, OverBudget
from hearthrule.dice.distribution import Distribution


def chances(die):
    return {outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items() if weight}


@pytest.mark.parametrize("seed", range(300))
def test_generated_expression_matches_brute_force(seed):
    text, expected = Generated(Random(seed)).expression(depth=seed % 3)
    found = odds(text)
    assert found.kind == "exact"
    assert dict(found) == joint(math.floor, expected), text
    assert {roll(text, seed=seed).outcome for seed in range(20)} <= set(found), text


@pytest.mark.parametrize("seed", range(150))
def test_rolling_every_face_gives_the_exact_odds(seed):
    random = Random(seed)
    text, _ = Generated(random).expression(depth=seed % 2)
    while max(len(roll(text, seed=tried).faces) for tried in range(100)) > 5:
        text, _ = Generated(random).expression(depth=seed % 2)
    assert by_every_face(text) == dict(odds(text)), text


@pytest.mark.parametrize("seed", range(40))
def test_an_account_changes_no_total(seed):
    text, _ = Generated(Random(seed)).expression()
    result = roll(text, seed=seed)
    assert result.steps[0].total == result.outcome
    assert sorted(die.face for die in result.steps[0].dice) == sorted(result.faces)


@pytest.mark.parametrize("seed", range(30))
def test_sums_and_pools_match_icepool(seed):
    random = Random(seed)
    size, sides, other = random.randint(4, 25), random.randint(2, 14), random.randint(2, 12)
    kept, bar = random.randint(1, size - 1), random.randint(1, sides)
    die, pool = icepool.d(sides), icepool.d(sides).pool(size)
    mixed = icepool.Pool({die: 3, icepool.d(other + 14): 2})
    expected = {
        f"{size}d{sides} - {kept}d{other}": size @ die - kept @ icepool.d(other),
        f"{size}d{sides}*3 + {kept}d{other}*6": (size @ die) * 3 + (kept @ icepool.d(other)) * 6,
        f"{size}d{sides}kh{kept}": pool.highest(kept).sum(),
        f"{size}d{sides}kl{kept}": pool.lowest(kept).sum(),
        f"{size}d{sides}dh1dl2": pool[2:-1].sum(),
        f"count({size}d{sides} >= {bar})": size @ die.map(lambda face: int(face >= bar)),
        f"pool(3d{sides}, 2d{other + 14})kh3": mixed.highest(3).sum(),
        f"(2d{other})d{sides}": (2 @ icepool.d(other)) @ die,
        f"(2d{other})dF": (2 @ icepool.d(other)) @ icepool.Die([-1, 0, 1]),
        f"{size}d{sides}!depth3": size @ die.explode(depth=3),
        f"{size}d{sides}rr1": size @ die.reroll([1], depth="inf"),
        f"6d{sides}!!depth2kh3": die.explode(depth=2).pool(6).highest(3).sum(),
        "8d{0,5,15,15}kh5": icepool.Die([0, 5, 15, 15]).pool(8).highest(5).sum(),
    }
    for text, peer in expected.items():
        assert dict(odds(text)) == chances(peer), text


@pytest.mark.parametrize(
    "text", ["d6!", "2d3!>=3", "2d4!p", "2d3!!kh1", "count(2d3! >= 2)", "d3rr1!", "(d3!)d2"]
)
def test_endless_explosions_are_bounded_and_agree_with_rolling(text):
    found = odds(text)
    assert found.kind == "bounded"
    assert 0 < found.remainder <= 1e-12
    assert sum(found.values()) + found.remainder == 1
    short_rolls = by_every_face(text, most_dice=7)
    unseen = 1 - sum(short_rolls.values())
    for outcome, chance in short_rolls.items():
        assert chance - found.remainder <= found[outcome] <= chance + unseen


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("d6!", Fraction(21, 5)),
        ("200d6! + 3", Fraction(843)),
        ("d6!p", Fraction(4)),
        ("count(10d10! >= 8)", Fraction(10, 3)),
        ("(d4)d6! * 2", Fraction(21)),
    ],
)
def test_an_explosion_keeps_its_exact_mean(text, mean):
    found = odds(text)
    assert (found.mean, found.mean_kind) == (mean, "exact")
    assert found.remainder <= 1e-12
    assert float(sum(value * chance for value, chance in found.items())) == pytest.approx(float(mean))


def test_a_mean_that_is_not_exact_is_a_float():
    found = odds("max(d4!, d6!)")
    assert (type(found.mean), found.mean_kind) == (float, "bounded")


def test_sparse_values_stay_cheap():
    assert odds("d6*1000000000 + 30d6", limits=Limits(megabytes=50)).kind == "exact"
    assert odds("20d{0,1,1000000000}", limits=Limits(megabytes=50)).kind == "exact"


@pytest.mark.parametrize("text", ["d20", "4d6kh3", "2d6ro1!", "d{1,1,2}+dF"])
def test_the_roller_is_fair(text):
    rolls = 6_000
    seen = [roll(text, seed=seed).outcome for seed in range(rolls)]
    for outcome, chance in odds(text).items():
        assert abs(seen.count(outcome) - rolls * chance) <= 4.5 * math.sqrt(rolls * chance) + 1


@pytest.mark.parametrize(
    "text",
    [
        "3/d84383+d21+2d334",
        "{1/d20000, 1/d20000, d6}kh2",
        "d50000" + "+1" * 400,
        "abs(" * 40 + "d50000" + ")" * 40,
    ],
    ids=["unlike denominators", "kept fractions", "a long chain", "nested calls"],
)
def test_many_small_steps_count_against_the_budget(text):
    assert odds(text, limits=Limits(seconds=0.02)).kind == "estimated"


def test_many_fractions_keep_their_order():
    ways = sum(
        Fraction(a, b) + Fraction(c, 2) >= 2 for a in range(1, 41) for b in range(1, 51) for c in (1, 2, 3)
    )
    assert odds("d40/d50 + d3/2 >= 2")[True] == Fraction(ways, 6000)


def test_a_roll_that_explodes_on_and_on_is_refused():
    with pytest.raises(InputError, match="limit of 200,000 dice thrown"):
        roll("(d9)w(233d4224!)rr1!p>=3", seed=1)


def test_the_dice_of_a_usual_table_need_no_flint():
    dice = ["8d6!", "3d6!+2d8!", "8d10ro<=2+4d6", "20d6kh10", "6d20kh3", "(1d20)d6", "20d6+10d8"]
    code = f"import sys, hearthrule; [*map(hearthrule.odds, {dice})]; sys.exit('flint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "text", ["30d8ro1", "20d6+10d8", "(3d6)d{-2,0,4}", "9d{0,3,9}*2+12d6", "8d6!", "12d10kh5", "9d8ro1kl4"]
)
def test_flint_and_packed_integers_agree(text, monkeypatch):
    packed = dict(odds(text))
    monkeypatch.setattr("hearthrule.dice.sums.MOST_BITS", 0)
    monkeypatch.setattr("hearthrule.dice.keeping._FEW_DEALS", 0)
    assert dict(odds(text)) == packed


def test_a_long_mapping_stops_once_the_budget_is_spent():
    budget, seen = Budget(Limits()), []

    def spending(value):
        seen.append(value)
        budget.limits = Limits(seconds=1e-9)
        budget.restart()
        return value

    with pytest.raises(OverBudget):
        Distribution(range(10_000), [1] * 10_000, 10_000).map(spending, budget)
    assert len(seen) < 1_000
