"""Ordinary Python that a cache or a merge could get wrong. Each answer is worked by hand."""

import itertools
import math
import subprocess
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import pytest

import hearthrule
from hearthrule import RuleError, odds, roll, rule, sweep
from hearthrule.views.odds_text import odds_text
from hearthrule.views.reports import sweep_report

SCENE = {"dc": 0}
BLESSINGS = []


class Heal(NamedTuple):
    points: int


class Damage(NamedTuple):
    points: int


@dataclass(frozen=True)
class Uncompared:
    hp: int = field(compare=False)


@dataclass
class Hero:
    def __post_init__(self):
        self.hp = 8


@dataclass
class Goblin:
    hp: int


@dataclass(frozen=True)
class Character:
    name: str


@rule
def effect(dice):
    return Heal(1) if dice.roll("d6") >= 5 else Damage(1)


@rule
def graze(dice):
    return dice.check("d20", 11) and max(0, dice.roll("d4") - 2)


@rule
def reaches(dice, one):
    return dice.roll("d6") >= one.hp


@rule
def withstands(dice, one):
    return one.hp > dice.roll("d6")


@rule
def scene_check(dice):
    return dice.check("d20", SCENE["dc"])


@rule
def picked(dice, party):
    return dice.pick(party)


@rule
def blessed(dice):
    return dice.roll("d2") + len(BLESSINGS)


def global_changed_and_put_back(dice):
    without = blessed(dice)
    BLESSINGS.append("luck")
    with_one = blessed(dice)
    BLESSINGS.pop()
    return with_one > without


def unlike_records(dice):
    return isinstance(effect(dice), Damage)


def false_is_not_zero(dice):
    return graze(dice) is False


def field_that_is_not_compared(dice):
    return reaches(dice, Uncompared(dice.roll("d6")))


def state_that_is_not_a_field(dice):
    hero = Hero()
    hero.hp -= dice.roll("d6")
    return withstands(dice, hero)


def step_that_changes_its_item(dice):
    def stab(dice, dead, goblin):
        goblin.hp -= dice.roll("d6")
        return dead + (goblin.hp <= 0)

    goblins = [Goblin(1), Goblin(5), Goblin(5)]
    dice.fold(stab, 0, goblins)
    return all(goblin.hp <= 0 for goblin in goblins)


def global_set_in_the_roll(dice):
    SCENE["dc"] = 5 * dice.roll("d4")
    return scene_check(dice)


def the_very_one_picked(dice):
    party = (Character("Ann"), Character("Bo"))
    one = picked(dice, party)
    return sum(other is not one for other in party) == 1


def a_list_with_two_names(dice):
    hand = [1]
    same = hand
    for _ in range(2):
        hand.append(dice.roll("d3"))
    return max(same) == 3


def a_list_that_shrinks_and_grows_under_a_loop(dice):
    hand, turns = [1, 2], 0
    for _ in hand:
        turns += 1
        hand.pop()
        if dice.check("d2", 2):
            hand.append(dice.roll("d2"))
    return turns == 2


@pytest.mark.parametrize(
    ("function", "chance"),
    [
        (a_list_that_shrinks_and_grows_under_a_loop, "1/2"),
        (a_list_with_two_names, "5/9"),
        (unlike_records, "2/3"),
        (false_is_not_zero, "1/2"),
        (field_that_is_not_compared, "7/12"),
        (state_that_is_not_a_field, "7/12"),
        (step_that_changes_its_item, "1/9"),
        (global_set_in_the_roll, "17/40"),
        (global_changed_and_put_back, "3/4"),
        (the_very_one_picked, "1"),
    ],
)
def test_exact_is_right(function, chance):
    found = odds(function)
    assert (found.kind, found[True]) == ("exact", Fraction(chance))


def test_records_that_only_compare_equal_are_listed_apart():
    assert [
        (type(outcome), chance) for outcome, chance in sorted(odds(effect).items(), key=lambda pair: pair[1])
    ] == [
        (Heal, Fraction(1, 3)),
        (Damage, Fraction(2, 3)),
    ]


def test_an_iterator_is_read_once():
    found = odds(lambda dice: dice.band("2d6", itertools.accumulate([7, 3])))
    assert dict(found) == {0: Fraction(5, 12), 1: Fraction(5, 12), 2: Fraction(1, 6)}


def test_a_loop_is_listed_with_the_values_of_its_own_time():
    def tries(dice):
        return dice.repeat_and_count(lambda dice, _: dice.check("d6", 4), False, until=bool)[1] + setup

    found = {}
    for setup in 0, 1, 2:
        found[setup] = odds(tries)
    assert [found[setup][1 + setup] for setup in found] == [Fraction(1, 2)] * 3
    assert found[2][1] == 0


def doubling(dice, need: int = 12):
    gold = 1
    while dice.check("d20", need):
        gold *= 2
    return gold


@pytest.mark.parametrize(("need", "mean"), [(12, 5.5), (11, math.inf)])
def test_a_mean_that_the_tail_could_move_is_a_bound(need, mean):
    found = odds(doubling, need=need)
    low, high = found.mean_interval
    assert (found.mean_kind, low <= mean <= high) == ("bounded", True)
    assert f"Mean at least {math.floor(low * 100) / 100:g}, since" in odds_text(found)


def test_a_sweep_shows_such_a_mean_as_a_bound():
    shown = sweep_report(sweep(doubling, over={"need": [12, 19]}))
    assert [row[-1][:4] for row in shown.grid.as_text()[1:]] == ["\u22655.5", "\u22651.1"]
    assert "as a bound" in shown.caption


@pytest.mark.parametrize("reader", [roll, odds])
def test_bad_dice_are_traced_to_their_line(reader):
    def no_sides(dice):
        return dice.roll(f"2d{0}")

    with pytest.raises(
        RuleError, match=f"line {no_sides.__code__.co_firstlineno + 1} of test_never_wrong.py"
    ):
        reader(no_sides)


def test_every_public_name_can_be_imported():
    assert all(getattr(hearthrule, name) for name in hearthrule.__all__)


def test_a_long_wait_ends():
    def until_the_top(dice):
        rolls = 1
        while dice.roll("d10000") < 10_000:
            rolls += 1
        return rolls

    found = odds(until_the_top)
    assert found.mean == 10_000
    assert "Mean 10000," in odds_text(found)


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize("verb", ["pick", "choose"])
def test_a_set_has_no_order_to_pick_from(reader, verb):
    with pytest.raises(RuleError, match="no order"):
        reader(lambda dice: getattr(dice, verb)({"north", "south"}))


def test_the_engine_and_its_budget_need_no_threads_processes_or_psutil():
    program = """
import _thread, sys
del _thread.start_new_thread
sys.modules.update(dict.fromkeys(["threading", "multiprocessing", "subprocess", "psutil", "signal"]))
from hearthrule import Limits, RuleError, odds
from hearthrule.engine.rule import guard

def many(dice):
    return tuple(dice.roll("d20") for _ in range(9))

def spins(dice):
    while True:
        pass

guard.MAX_IDLE_LINES = 100_000
print(odds(many, limits=Limits(seconds=0.2)).advice)
print(odds(many, limits=Limits(seconds=2.5, megabytes=1)).advice)
try:
    odds(spins)
except RuleError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    slow, large, endless = done.stdout.splitlines()
    assert ("0.2 s" in slow, "1 MB" in large, "never to end" in endless) == (True, True, True)
