"""Each answer here was worked out by hand."""

from fractions import Fraction

import pytest

from hearthrule import odds, read_rule, roll, solve, sweep
from hearthrule.engine.solver import Solver
from hearthrule.words.reach import reach


def rule(body):
    return read_rule("rule It\n" + body.replace("; ", "\n"))


CASES = [
    ("x = 0; on d3:;   1: nothing;   2-3: x = 1; result x", {0: Fraction(1, 3), 1: Fraction(2, 3)}),
    ("x = 7/2; result x * 2", {6: 1}),
    ("result 7/2 * 2", {7: 1}),
    ("x = 10; take 7/2 from x; result x", {7: 1}),
    ("x = 10; x = x - 7/2; result x", {6: 1}),
    ("x = d2/2 + d2/2; result x", {1: Fraction(3, 4), 2: Fraction(1, 4)}),
    ("result d2/2 + size(pool(d2))/2", {1: 1}),
    ("given share = 1.5; result d2 * share", {1: Fraction(1, 2), 3: Fraction(1, 2)}),
    ("x = d2 > 1; add 1 to x; result x", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    ("result d20 + 5 adv >= 25", {False: Fraction(361, 400), True: Fraction(39, 400)}),
    ("result same(d2) - same(d2)", {0: 1}),
    ("given a = d2; result roll a - roll a", {-1: Fraction(1, 4), 0: Fraction(1, 2), 1: Fraction(1, 4)}),
    (
        "given a = d20 adv; result roll a + 0 * d20 >= 20",
        {False: Fraction(361, 400), True: Fraction(39, 400)},
    ),
    ("given a = d2+1; result 2 * roll a", {4: Fraction(1, 2), 6: Fraction(1, 2)}),
    ("given n = -2; result d1 - n // 3 + n", {0: 1}),
    ("given n = 66; result d(n) > 33", {False: Fraction(1, 2), True: Fraction(1, 2)}),
    ("given n = 2; result (n)d2kh(n - 1)", {1: Fraction(1, 4), 2: Fraction(3, 4)}),
    ("given x = 0; result d1 + if(x = 0, 1, 6 / x)", {2: 1}),
    ("h = pool(); result max(h) + min(h) + nth(h, 1) + matches(h) + size(h) + h", {0: 1}),
    ("h = pool(2d2); result nth(h, 2)", {1: Fraction(3, 4), 2: Fraction(1, 4)}),
    ("h = pool(2d2); result nth(h, 3)", {0: 1}),
    ("result lowest(3d2, 2)", {2: Fraction(1, 2), 3: Fraction(3, 8), 4: Fraction(1, 8)}),
    ("h = pool(d2); h = pool(h, h, 5); result h", {7: Fraction(1, 2), 9: Fraction(1, 2)}),
    ("h = pool(3d2kh2); result count(h = 2)", {0: Fraction(1, 8), 1: Fraction(3, 8), 2: Fraction(1, 2)}),
    ("h = pool(2d2); result count(h >= d2)", {0: Fraction(1, 8), 1: Fraction(1, 4), 2: Fraction(5, 8)}),
    (
        "n = 0; for each die in pool(2d2): n = n * 10 + die; result n",
        {11: Fraction(1, 4), 21: Fraction(1, 2), 22: Fraction(1, 4)},
    ),
    ("result matches(deal(2, d2, 2))", {1: Fraction(2, 3), 2: Fraction(1, 3)}),
    ("range = 2; sum = 0; dice = 1; len = 3; repeat range times: add dice to sum; result sum + len", {5: 1}),
    ("roll = d2; count = roll; round = count; result round", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    ('if d2 = 1: result "miss"; result d1', {1: Fraction(1, 2), "miss": Fraction(1, 2)}),
    (
        'x = "miss"; if d2 = 1: x = 3; if x = "Miss": result 0; result x + 1',
        {0: Fraction(1, 2), 4: Fraction(1, 2)},
    ),
    ('result "{d2} ""gp"" {{each}} #1"', {f'{n} "gp" {{each}} #1': Fraction(1, 2) for n in (1, 2)}),
    ("result 'it's'", {"it's": 1}),
    ('given way = "Left" from "left", "right"; on way:;   "left", "up": result 1;   else: result 2', {1: 1}),
    ("on d6:;   1, 3, 5: result yes;   2 or 4, 6: result no", {False: Fraction(1, 2), True: Fraction(1, 2)}),
    ("on d2 = 1:;   yes: result 1;   no: result 2", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    (
        "on d8:; " + "".join(f"  {n}: x = {n % 2}; " for n in range(1, 9)) + "result x",
        {0: Fraction(1, 2), 1: Fraction(1, 2)},
    ),
    (
        "if d2 = 1: x = 0; " + "otherwise if d2 = 1: x = 0; " * 7 + "else: x = 1; result x",
        {0: Fraction(255, 256), 1: Fraction(1, 256)},
    ),
    ("while yes:;   x = d3;   if x < 3: stop; result x", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    ("repeat 2 times: x = d2; result x", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    ("a = attack(bonus: 0, ac: 11); result a.hit", {False: Fraction(1, 2), True: Fraction(1, 2)}),
    ("given n = 3; if n = 0: result 0; result it(n: n - 1) + 2", {6: 1}),
    (
        "result twice(of_what: d2); rule Twice; given of_what = d6; result roll of_what + roll of_what",
        {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)},
    ),
    ("result twice(n: d2); rule Twice; given n = 0; result n + n", {2: Fraction(1, 2), 4: Fraction(1, 2)}),
    ('aim for "high"; if (choose "low", "high") = "low": result "low"; result "high"', {"high": 1}),
    ("aim for least x; x = choose 2, 1, 3; result x", {1: 1}),
    (
        "given need = 2; aim for result >= need; result if((choose 1, 2) = 1, 1, d2)",
        {1: Fraction(1, 2), 2: Fraction(1, 2)},
    ),
    ("RESULT IF(D1 = 1, \u201cA\u201d, \u201eB\u201c)", {"A": 1}),
    ("  given a = 1;   if a:; \t  result 1;   result 2", {1: 1}),
    (
        "result scaled(by_how_much: 3/2); rule Scaled; given by_how_much = 0.5; result 10 * by_how_much",
        {15: 1},
    ),
    ("result rest(level: 4, pool: 0, regain: 1/2).pool", {2: 1}),
    ("aim for most result / 10; result choose 1, 2", {2: 1}),
    ('given share = 1.5; result "{share} of 3 is {share * 3}"', {"1.5 of 3 is 4": 1}),
    ("aim for most result; result count(2d2 = (choose 1, 2))", {1: Fraction(1, 2), 2: Fraction(1, 2)}),
    ("aim for result = 3; result pool(d2, (choose 1, 2)d1)", {3: 1}),
    ("aim for result = 3; result {d2, (choose 1, 2)}", {3: 1}),
    (
        "result " + " + ".join(["coin()"] * 40) + " >= 79; rule Coin; result d2",
        {False: 1 - Fraction(41, 2**40), True: Fraction(41, 2**40)},
    ),
    (
        "x = max(d2) / 2 + max(d2) / 2 - (max(d2) - 1); result x",
        {0: Fraction(3, 8), 1: Fraction(1, 2), 2: Fraction(1, 8)},
    ),
    (
        "n = 0; for each die in pool(30d10):;   if die > 1: add 1 to n; result n > 0",
        {False: Fraction(1, 10**30), True: 1 - Fraction(1, 10**30)},
    ),
    ("die = 0; n = 0; for each die in pool(1, 2): add die to n; result die", {1: 1}),
    ("given sides = 0; result d1 + if(sides > 0, d(sides), 0)", {1: 1}),
    ("given n = -1; result n >= d1 and (n)d6 > 3", {False: 1}),
    (
        "n = d2; hits = count((n)d2 = 2); result count((hits)d2 = 2)",
        {0: Fraction(21, 32), 1: Fraction(5, 16), 2: Fraction(1, 32)},
    ),
    ('say "{d6}"', {"done": 1}),
]


@pytest.mark.parametrize(("body", "right"), CASES, ids=[body[:60] for body, _ in CASES])
def test_odds_and_rolls_follow_the_text(body, right):
    made = rule(body)
    found = odds(made)
    assert {(type(one), one): chance for one, chance in found.items()} == {
        (type(one), one): chance for one, chance in right.items()
    }
    for seed in range(0 if made.aim else 8):
        outcome = roll(made, seed=seed).outcome
        assert (type(outcome), outcome) in {(type(one), one) for one in right}


def test_fields_may_come_in_any_order_or_from_another_rule():
    made = rule(
        "if d2 = 1: result a: 1, b: choose 5, 6; if d2 = 1: result b: 2, a: yes; result two(); rule Two; result b: 0, a: 7"
    )
    assert {(one.a, one.b): chance for one, chance in odds(made).items()} == {
        (1, 5): Fraction(1, 2),
        (1, 2): Fraction(1, 4),
        (7, 0): Fraction(1, 4),
    }


def test_the_account_has_the_authors_names():
    made = rule(
        "given Attack_bonus = -1; given sword = 1d8+3; hp = 9; swing = d20 + attack_bonus; "
        'if swing + d4 >= 10: take roll sword from hp; hand = pool((hp)d6); say "Left: {hp}, {hand}."; result hp'
    )
    assert str(roll(made, faces=[12, 2, 4, 1, 5])).splitlines() == [
        "swing: d20 (12) - 1 attack_bonus = 11",
        "11 swing + d4 (2) >= 10: yes",
        "sword: 1d8 (4) + 3 = 7: hp is now 2",
        "hand: 2d6 (1, 5)",
        "Left: 2, 5, 1.",
        "2",
    ]


def test_it_is_swept_and_solved():
    made = rule("given bonus = 0; given ac = 15; result d20 + bonus >= ac")
    rows = sweep(made, over={"bonus": range(10), "ac": range(10, 21)})
    assert all(row["value"] == min(1, Fraction(21 + row["bonus"] - row["ac"], 20)) for row in rows)
    assert solve(made, over={"bonus": range(20)}, goal=0.75)[0]["bonus"] == 9


def test_each_line_has_its_chance_of_being_reached():
    made = rule(
        'die = d4; if die = 4: result "a"; if die > 4:;   result "b"; on die:;   1: result "c";   else: result "d"'
    )
    found = reach(made, {}, Solver())
    assert found.kind == "exact"
    assert found.chances == {
        2: 1,
        3: Fraction(1, 4),
        4: Fraction(3, 4),
        5: 0,
        6: Fraction(3, 4),
        7: Fraction(1, 4),
        8: Fraction(1, 2),
    }


def test_reach_follows_the_best_play():
    made = rule('aim for most result; die = d6; if (choose "keep", "again") = "again": die = d6; result die')
    assert reach(made, {}, Solver()).chances[4] == Fraction(1, 2)


def test_a_kept_roll_with_no_end_keeps_its_exact_mean():
    found = odds(rule("given n = 2; x = (n)d6!; result x"))
    assert (found.mean, found.mean_kind) == (Fraction(42, 5), "exact")
