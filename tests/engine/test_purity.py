import itertools
import random
import time
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from random import choice

import pytest

from hearthrule import Dice, InputError, RuleError, odds, roll, rule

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


def test_a_step_may_count_outside_its_state():
    def counts_outside(dice):
        rounds = 0

        def step(dice, hp):
            nonlocal rounds
            rounds += 1
            return hp - dice.roll("d4")

        dice.repeat(step, 9, until=lambda hp: hp <= 0)
        return rounds == 3

    assert odds(counts_outside)[True] == odds("3d4 >= 9")[True]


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
    ],
)
def test_what_odds_cannot_hold_is_named(function, words):
    with pytest.raises(RuleError, match=words):
        odds(function)


class DeadError(Exception):
    pass


@rule
def risky(dice, steps=0):
    if (face := dice.roll("d6")) <= 2:
        raise DeadError(face)
    return steps + 1


@pytest.mark.parametrize(
    "walk",
    [
        lambda dice: risky(dice, risky(dice)),
        lambda dice: dice.repeat(risky, 0, until=lambda steps: steps == 2),
        lambda dice: dice.repeat_and_count(risky, 0, until=lambda steps: steps == 2)[1],
        lambda dice: dice.repeat(risky, risky, until=lambda steps: steps == 2),
        lambda dice: dice.fold(lambda dice, steps, _: risky(dice, steps), 0, "ab"),
    ],
)
def test_an_exception_is_caught_only_on_the_paths_that_raise_it(walk):
    def careful(dice):
        try:
            return walk(dice)
        except DeadError as death:
            return -death.args[0]

    assert dict(odds(careful)) == {2: Fraction(4, 9), -1: Fraction(5, 18), -2: Fraction(5, 18)}
    with pytest.raises(RuleError, match=r"DeadError: 1\s+raise DeadError"):
        odds(walk)


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda dice: dice.roll("6/(d3-1)"), "division by zero"),
        (lambda dice: dice.repeat(lambda dice, n: n or dice.roll("d2"), 0, until=lambda n: n == 2), "never"),
    ],
)
def test_an_error_that_cannot_be_split_by_path_is_not_swallowed(draw, words):
    def careless(dice):
        try:
            return draw(dice)
        except Exception:
            return 0

    with pytest.raises(InputError, match=words):
        odds(careless)


def test_an_error_in_until_is_caught_on_the_paths_that_raise_it():
    def careless(dice):
        try:
            return dice.repeat(lambda dice, _: dice.roll("d2"), 3, until=lambda n: 1 / (n - 1) == 1)
        except ZeroDivisionError:
            return 0

    assert dict(odds(careless)) == {0: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_bare_except_is_refused():
    def per_round(dice):
        rounds = dice.repeat_and_count(lambda dice, _: dice.check("d2", 2), False, until=bool)[1]
        try:
            return 6 // rounds
        except:  # noqa: E722
            return 0

    with pytest.raises(RuleError, match="a bare except"):
        odds(per_round)


def sets_a_variable(dice):
    fumbled = False

    def step(dice, hp):
        nonlocal fumbled
        fumbled = (face := dice.roll("d4")) == 1
        return hp - face

    dice.repeat(step, 5, until=lambda hp: hp <= 0)
    return fumbled


def sets_a_key(dice):
    last = {"fumbled": False}

    def step(dice, hp):
        last["fumbled"] = (face := dice.roll("d4")) == 1
        return hp - face

    dice.repeat(step, 5, until=lambda hp: hp <= 0)
    return last["fumbled"]


def asks_an_earlier_group(dice):
    totals = dice.group(["d4", "d4"])
    return dice.fold(lambda dice, count, bar: count + totals.under(bar), 0, [2, 3])


def makes_a_rule(dice):
    swing = rule(lambda dice: dice.roll("d2"))
    return swing(dice)


@pytest.mark.parametrize(
    ("function", "outcome", "chance"),
    [
        (sets_a_variable, True, Fraction(125, 1024)),
        (sets_a_key, True, Fraction(125, 1024)),
        (asks_an_earlier_group, 4, Fraction(1, 16)),
        (makes_a_rule, 2, Fraction(1, 2)),
    ],
)
def test_what_merged_paths_would_lose_is_kept(function, outcome, chance):
    found = odds(function)
    assert (found.kind, found[outcome]) == ("exact", chance)


def test_a_step_may_read_a_list():
    def walk(dice):
        strides = [1, 2]
        return dice.repeat(lambda dice, n: n + dice.pick(strides), 0, until=lambda n: n >= 2)

    assert dict(odds(walk)) == {2: Fraction(3, 4), 3: Fraction(1, 4)}
