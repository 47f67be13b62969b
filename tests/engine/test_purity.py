import itertools
import random
import time
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from random import choice

import pytest

from hearthrule import Dice, RuleError, odds, roll, rule

GENERATOR = random.Random()


def helper():
    return random.random()


def imports_late(dice):
    import secrets

    return secrets.randbelow(2)


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize(
    "function",
    [
        lambda dice: dice.roll("d100") == 100 and random.random() < 1e-9,
        lambda dice: choice([1, 2]),
        lambda dice: GENERATOR.random() < 2,
        lambda dice: helper() < 2,
        lambda dice: time.time() > 0,
        lambda dice: datetime.now().year,
        lambda dice: roll("d1000").outcome > 1,
        imports_late,
    ],
)
def test_chance_from_elsewhere_is_refused(reader, function):
    with pytest.raises(RuleError, match="only source of chance"):
        reader(function)


def counting(use):
    counter = itertools.count()
    return lambda dice: use(dice, next(counter))


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize(
    "use",
    [
        lambda dice, n: dice.roll("d6") + n,
        lambda dice, n: (dice.roll("d6") > 0, n % 2),
        lambda dice, n: dice.roll("d6") if n == 0 else 0,
        lambda dice, n: n,
    ],
)
def test_state_that_outlives_a_roll_is_refused(reader, use):
    with pytest.raises(RuleError, match="not a function of its dice"):
        reader(counting(use))


def test_a_step_must_keep_its_changes_in_the_state():
    def counts_outside(dice):
        rounds = 0

        def step(dice, hp):
            nonlocal rounds
            rounds += 1
            return hp - dice.roll("d4")

        dice.repeat(step, 9, until=lambda hp: hp <= 0)
        return rounds == 3

    with pytest.raises(RuleError, match="changes rounds"):
        odds(counts_outside)


def test_each_path_gets_its_own_copy_of_a_list():
    @rule
    def draws(dice: Dice, deck: list[int]) -> int:
        deck.append(dice.roll("d2"))
        return sum(deck)

    assert dict(odds(draws, deck=[10])) == {11: Fraction(1, 2), 12: Fraction(1, 2)}


@dataclass
class Hero:
    hp: int


def test_a_called_rule_sees_and_makes_changes_as_plain_python_would():
    @rule
    def wound(dice, hero):
        hero.hp -= dice.roll("d2")

    @rule
    def is_up(dice, hero):
        return hero.hp > 0

    def fight(dice):
        hero = Hero(2)
        before = is_up(dice, hero)
        wound(dice, hero)
        return before, is_up(dice, hero)

    assert dict(odds(fight)) == {(True, True): Fraction(1, 2), (True, False): Fraction(1, 2)}


def test_loops_that_differ_only_in_their_closure_are_kept_apart():
    def walk(dice):
        stride = dice.roll("d2")
        return dice.repeat(lambda dice, n: n + stride, 0, until=lambda n: n >= 3)

    assert dict(odds(walk)) == {3: Fraction(1, 2), 4: Fraction(1, 2)}


def test_a_setting_changed_between_calls_is_seen():
    setting = {"dc": 11}

    @rule
    def test(dice):
        return dice.check("d20", setting["dc"])

    assert odds(lambda dice: test(dice))[True] == Fraction(1, 2)
    setting["dc"] = 16
    assert odds(lambda dice: test(dice))[True] == Fraction(1, 4)


class Plain:
    pass


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda dice: [dice.roll("d6")], "cannot change"),
        (lambda dice: Plain(), "cannot change"),
        (lambda dice: dice.repeat(lambda dice, hero: hero, Hero(1), until=bool), "cannot change"),
        (
            lambda dice: dice.repeat(lambda dice, n: n, 0, until=lambda n: dice.check("d6", 6)),
            "until must not",
        ),
    ],
)
def test_what_odds_cannot_hold_is_named(function, words):
    with pytest.raises(RuleError, match=words):
        odds(function)
