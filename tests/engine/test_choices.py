"""Best play, against recursions and trials of every policy."""

from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from hearthrule import RuleError, odds, rule
from hearthrule.views.data import odds_data, plain
from hearthrule.views.odds_text import odds_text


def delve(dice, rooms: int = 10):
    gold = 0
    for _ in range(rooms):
        if dice.choose(["go on", "go home"], "Another room?") == "go home":
            break
        die = dice.roll("d6")
        if die == 1:
            return 0
        gold += die
    return gold


def test_one_more_room():
    found = odds(rule(aim="most gold")(delve))
    assert (found.kind, found.mean) == ("exact", Fraction(492303203, 60466176))
    # With 20 in hand a room is an even bet.
    assert all((choice.best == "go on") == (choice.situation["gold"] <= 20) for choice in found.choices)
    assert found.choices[0].worths.keys() == {"go on", "go home"}


def test_the_views_show_the_best_play():
    found = odds(rule(aim="most gold")(delve), rooms=2)
    text = odds_text(found, every_row=True)
    assert "for the aim: most gold" in " ".join(text.split())
    assert ["1", "6", "go", "on", "8.3333", "6.0000"] in map(str.split, text.splitlines())
    assert plain(odds_data(found))["choices"][0]["best"] == "go on"


def test_with_no_aim_the_option_taken_is_named():
    found = odds(delve, rooms=2)
    assert found[0] == Fraction(11, 36)
    assert "take the first option at 'Another room?': go on." in " ".join(odds_text(found).split())


@pytest.mark.parametrize(("aim", "sign"), [("result >= 12", 1), ("least result >= 12", -1)])
def test_an_aim_may_be_a_chance(aim, sign):
    @cache
    def worth(rooms, gold):
        home = Fraction(sign * (gold >= 12))
        return max(home, sum(worth(rooms - 1, gold + die) for die in range(2, 7)) / 6) if rooms else home

    assert odds(rule(aim=aim)(delve), rooms=4).at_least(12) == sign * worth(4, 0)


def rerolled(dice):
    die = dice.roll("d6")
    return die if dice.choose(["keep", "again"]) == "keep" else dice.roll("d6")


@pytest.mark.parametrize(
    "twice",
    [
        lambda dice: rerolled(dice) + rerolled(dice),
        lambda dice: sum(rerolled(dice) for _ in range(2)),
        lambda dice: dice.fold(lambda dice, total, _: total + rerolled(dice), 0, "ab"),
    ],
)
def test_a_helpers_choice_sees_its_callers_situation(twice):
    def last(first):
        fresh = Fraction(sum(first + die >= 9 for die in range(1, 7)), 6)
        return sum(max(fresh, first + die >= 9) for die in range(1, 7)) / Fraction(6)

    fresh = sum(map(last, range(1, 7))) / 6
    right = sum(max(fresh, last(die)) for die in range(1, 7)) / 6
    assert odds(rule(aim="result >= 9")(twice)).at_least(9) == right


@pytest.mark.parametrize("seed", range(25))
def test_in_a_cycle_no_policy_does_better(seed):
    """Each option leads by a d3 to another place, or out with a score."""
    random = Random(seed)
    ways = tuple(
        tuple((random.randint(0, 2), random.randint(0, 3), random.randint(3, 9)) for _ in "ab")
        for _ in range(3)
    )

    def wander(dice, policy: tuple[int, ...] = ()):
        place = 0
        while place < 3:
            place = ways[place][policy[place] if policy else dice.choose([0, 1])][dice.roll("d3") - 1]
        return place

    best = max(odds(wander, policy=policy).mean for policy in product((0, 1), repeat=3))
    found = odds(rule(aim="most result")(wander))
    assert (found.kind, found.mean) == ("exact", best)


def test_play_with_no_end_is_not_called_exact():
    @rule(aim="most result")
    def pig(dice):
        total = 0
        while dice.choose(["roll", "hold"]) == "roll":
            die = dice.roll("d6")
            if die == 1:
                return 0
            total += die
        return total

    found = odds(pig)
    assert (found.kind, float(found.mean)) == ("bounded", pytest.approx(492303203 / 60466176))


def pay_to_reroll(dice):
    cost = 0
    while True:
        die = dice.roll("d20")
        if dice.choose(["again", "keep"]) == "keep":
            return die - cost
        cost += 1


def test_play_that_could_go_on_for_ever_at_a_loss():
    """Keep 15 or more: a mean of 17.5, after 14/6 rerolls."""
    found = odds(rule(aim="most result")(pay_to_reroll))
    assert (found.kind, float(found.mean)) == ("bounded", pytest.approx(17.5 - 14 / 6))


def test_a_first_option_that_never_stops_is_named():
    def dither(dice):
        while dice.choose(["wait", "go"]) == "wait":
            dice.roll("d6")

    with pytest.raises(RuleError, match=r"never to end.*take the first option: wait"):
        odds(dither)


def test_an_aim_that_no_result_has_is_refused():
    with pytest.raises(RuleError, match="Did you mean hero"):
        odds(rule(aim="result=heor")(lambda dice: dice.choose(["hero", "ogre"])))
