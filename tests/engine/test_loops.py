from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import pytest
from naive import absorption, uniform

from hearthrule import Dice, Limits, RuleError, odds, roll, rule
from hearthrule.engine.rule import guard


@pytest.mark.parametrize("seed", range(60))
def test_cycles_match_linear_algebra(seed):
    random = Random(seed)
    size = random.randint(1, 9)
    moves = {
        state: [state + 1, *random.choices(range(size + 3), k=random.randint(1, 5))] for state in range(size)
    }
    ends, steps = absorption({state: uniform(targets) for state, targets in moves.items()}, 0)

    def step(dice, state):
        return dice.pick(moves[state])

    found = odds(lambda dice: dice.repeat(step, 0, until=lambda state: state >= size))
    assert (found.kind, dict(found)) == ("exact", ends)
    counted = odds(lambda dice: dice.repeat_and_count(step, 0, until=lambda state: state >= size))
    assert counted.of(1).mean == steps
    assert counted.remainder <= 1e-12
    assert float(sum(count * chance for (_, count), chance in counted.items())) == pytest.approx(float(steps))


def test_a_plain_duel_matches_a_recursion_by_hand():
    def step(dice, state):
        a, b = state
        if dice.check("d20+6", 16):
            b -= dice.roll("1d8+3")
        if b > 0 and dice.check("d20+4", 15):
            a -= dice.roll("2d6+1")
        return a, b

    @cache
    def a_wins(a, b):
        if min(a, b) <= 0:
            return Fraction(b <= 0)
        hit = Fraction(11, 20)
        struck = sum(after_a(a, b - blow) for blow in range(4, 12)) / 8
        return (hit * struck + (1 - hit) * wounded(a, b) / 2) / (1 - (1 - hit) / 2)

    def after_a(a, b):
        return Fraction(1) if b <= 0 else (wounded(a, b) + a_wins(a, b)) / 2

    def wounded(a, b):
        return sum(a_wins(a - x - y - 1, b) for x in range(1, 7) for y in range(1, 7)) / 36

    assert odds(lambda dice: dice.repeat(step, (20, 20), until=lambda s: min(s) <= 0)[0] > 0)[True] == a_wins(
        20, 20
    )


def test_a_long_cycle_is_exact():
    found = odds(
        lambda dice: dice.repeat(lambda d, n: n + d.roll("d{-1,1}"), 30, until=lambda n: n in (0, 120))
    )
    assert dict(found) == {0: Fraction(3, 4), 120: Fraction(1, 4)}


def test_a_deep_chain_needs_no_recursion():
    found = odds(lambda dice: dice.repeat(lambda d, n: n + d.roll("d2"), 0, until=lambda n: n >= 3000))
    assert found[3000] == Fraction(2, 3) + Fraction(1, 3) * Fraction(1, 2) ** 3000


class Siege(NamedTuple):
    seconds: int
    lucky: bool


def sixes(dice):
    return dice.repeat_and_count(lambda dice, _: dice.check("d6", 6), False, until=bool)[1]


def test_a_loops_mean_is_exact_through_sums_and_records():
    @rule
    def wait(dice: Dice) -> int:
        return sixes(dice)

    found = odds(lambda dice: Siege(10 * wait(dice) + wait(dice) + 1, dice.check("d4", 4)))
    assert (found.of("seconds").mean, found.of("seconds").mean_kind) == (67, "exact")
    assert found.of("lucky")[True] == Fraction(1, 4)
    assert found.kind == "bounded"
    assert found.of("seconds")[12] == Fraction(1, 36)


@pytest.mark.parametrize(
    "use",
    [
        lambda n: n == 1,
        lambda n: n in {1},
        lambda n: {1: True}.get(n, False),
        lambda n: f"{n}" == "1",
        lambda n: isinstance(n, int) and n < 2,
        lambda n: [n] == [1],
        lambda n: type(n) is int and n < 2,
    ],
)
def test_a_length_that_is_looked_at_is_a_real_number(use):
    assert odds(lambda dice: use(sixes(dice)))[True] == Fraction(1, 6)


def test_a_plain_while_is_bounded():
    def until_six(dice):
        rolls = 1
        while not dice.check("d6", 6):
            rolls += 1
        return rolls

    found = odds(until_six)
    assert (found.kind, found[2]) == ("bounded", Fraction(5, 36))
    assert 0 < found.remainder <= 1e-12
    assert (type(found.mean), found.mean) == (Fraction, 6)


def test_a_while_with_several_ways_to_go_on_is_bounded():
    def doubles(dice):
        total = 0
        while (face := dice.roll("d20")) > 18:
            total += face
        return total

    found = odds(doubles)
    assert (found.kind, found[0]) == ("bounded", Fraction(9, 10))
    assert found.remainder <= 1e-12


def test_a_long_but_finite_loop_stays_exact():
    found = odds(lambda dice: all(dice.check("d2", 2) for _ in range(100)))
    assert (found.kind, found[True]) == ("exact", Fraction(1, 2**100))


def test_a_state_that_counts_is_bounded():
    def step(dice, state):
        return dice.check("d6", 6), state[1] + 1

    found = odds(lambda dice: dice.repeat(step, (False, 0), until=lambda state: state[0])[1])
    assert (found.kind, found[3]) == ("bounded", Fraction(25, 216))
    assert found.remainder <= 1e-12


def test_rules_may_call_themselves():
    @rule
    def again(dice: Dice) -> int:
        return dice.roll("d3") % 3 or again(dice)

    @rule
    def climb(dice: Dice, total: int = 0) -> int:
        return climb(dice, total + 1) if dice.check("d6", 6) else total

    assert float(odds(again)[1]) == pytest.approx(0.5, abs=1e-12)
    assert (odds(climb).kind, odds(climb)[1]) == ("bounded", Fraction(5, 36))


def forever(dice):
    while True:
        dice.roll("d6")


def always_passes(dice):
    while dice.check("d6", 1):
        pass


def never_rolls_again(dice):
    face = dice.roll("d6")
    while face:
        pass


@rule
def calls_itself(dice):
    return calls_itself(dice)


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize(
    "function",
    [
        forever,
        always_passes,
        never_rolls_again,
        calls_itself,
        lambda dice: dice.repeat(lambda dice, n: 1 - n, 0, until=lambda n: n > 1),
        lambda dice: dice.repeat(lambda dice, n: n + 1, 0, until=lambda n: n < 0),
    ],
)
def test_a_rule_that_never_ends_is_refused(reader, function, monkeypatch):
    if function is never_rolls_again:
        monkeypatch.setattr(guard, "MAX_IDLE_LINES", 100_000)
    with pytest.raises(RuleError, match="never to end"):
        reader(function)


def test_a_rare_trap_is_named():
    def step(dice, state):
        return state if state == "pit" else dice.pick({"pit": 1, "out": 99_999})

    with pytest.raises(RuleError, match="with state 'pit'"):
        odds(lambda dice: dice.repeat(step, "in", until=lambda state: state == "out"))


def test_past_the_budget_comes_an_estimate_with_the_line_and_the_reason():
    def tallied(dice):
        global TALLY
        TALLY = 0
        for _ in range(30):
            TALLY += dice.roll("d6")
        return TALLY > 105

    found = odds(tallied, limits=Limits(seconds=0.05))
    low, high = found.interval(True)
    assert (found.kind, type(found.mean)) == ("estimated", float)
    assert found.trials >= 30
    assert f"line {tallied.__code__.co_firstlineno + 2} of test_loops.py: it sets TALLY" in found.advice
    assert low - 0.02 < odds("30d6 > 105")[True] < high + 0.02


def test_the_memory_limit_is_named():
    assert "1 MB" in odds("2000d20", limits=Limits(seconds=1, megabytes=1)).advice


@pytest.mark.parametrize("seed", range(25))
def test_lengths_match_a_count_of_each_round(seed):
    """Even seeds miss as often in every state, and odd ones do not. Overkill makes several final states."""
    random = Random(seed)
    need, sides, extra = random.randint(2, 6), random.randint(1, 4), random.randint(0, 5)

    def target(left):
        return need + (seed % 2 and left % 2) - (seed % 2 and need == 6)

    def fight(dice):
        return dice.repeat_and_count(
            lambda dice, left: left - dice.roll(f"d{sides}") if dice.check("d6", target(left)) else left,
            lambda dice: dice.roll(f"d4+{extra}-2"),
            until=lambda left: left <= 0,
        )

    found = odds(fight)
    held = {face + extra - 2: Fraction(1, 4) for face in range(1, 5)}
    for rounds in range(12):
        after = defaultdict(Fraction)
        for left, chance in held.items():
            if left <= 0:
                assert found[left, rounds] == chance
                continue
            for face, damage in product(range(1, 7), range(1, sides + 1)):
                after[left - damage * (face >= target(left))] += chance / (6 * sides)
        held = after
    assert found.remainder <= Fraction(1, 10**12)


def test_paths_that_enter_a_for_loop_with_unlike_counts():
    def streak(dice):
        run = 0
        for _ in range(dice.roll("d4") - 1):
            run = run + 1 if dice.check("d3", 3) else 0
            if run == 2:
                break
        return run

    # With 0 to 3 turns, two in a row comes 0, 0, 3 and 5 times in 27, and one at the end 0, 9, 6 and 6.
    assert dict(odds(streak)) == {0: Fraction(79, 108), 1: Fraction(21, 108), 2: Fraction(8, 108)}
