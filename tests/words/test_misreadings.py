"""Everyday phrasing is refused, and the fix on offer does what was meant."""

import json
from fractions import Fraction

import pytest

from hearthrule import odds, read_rule
from hearthrule.campaign.journal import Change
from hearthrule.campaign.upgrades import upgraded_change
from hearthrule.dice.expression import expression
from hearthrule.engine.solver import Solver
from hearthrule.errors import LineError
from hearthrule.words.editing import fixes
from hearthrule.words.reach import reach

TOP = "rule It\ngiven N = 3\ngiven low = 2\nroll = 2d6\nhand = pool(3d6)\n"
TOP += 'mood = if(d2 = 1, "calm", if(d2 = 1, "glad", "cross"))\n'


def mended(lines):
    """After one tap."""
    text = TOP + lines.replace("; ", "\n")
    with pytest.raises(LineError) as caught:
        odds(read_rule(text))
    return read_rule(fixes(text, caught.value)[0].text)


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        ("d6 = 1 or 2", "2/6"),
        ("d6 = 1 or 3", "2/6"),
        ("d6 = 5 or 6", "2/6"),
        ("d6 = 1 or 3 or 6", "3/6"),
        ("d6 = 1 and 3", "2/6"),
        ("d6 != 1 or 3", "4/6"),
        ("d6 != 1 and 2", "4/6"),
        ("not d6 = 1 or 3", "4/6"),
        ("1 or 3 = d6", "2/6"),
        ("d6 = (1 or 3)", "2/6"),
        ("d6 = 1 or 3 and d2 = 1", "1/6"),
        ("d2 = 1 and d6 = 1 or 3", "1/6"),
        ("d6 = low or N", "2/6"),
        ("low or N = d6", "2/6"),
        ("d6 or d6 = 1", "11/36"),
        ("d6 = 1, 3", "2/6"),
        ("d6 is 1, 2, or 4", "3/6"),
        ("d6 in (2, 5)", "2/6"),
        ('mood = "calm" or "glad"', "3/4"),
        ('mood != "calm", "glad"', "1/4"),
        ("roll = 7-9", "15/36"),
        ("roll = 7 \u2013 9", "15/36"),
        ("2d6 = 7-9", "15/36"),
        ("2d6 != 7-9", "21/36"),
        ("2d6 = 2-3 or 12", "4/36"),
        ("2d6 = 2 or 7-9", "16/36"),
        ("2d6 = 7 to 9", "15/36"),
        ("2d6 is between 7 and 9", "15/36"),
        ("roll = 10+", "6/36"),
        ("roll > 6 and < 10", "15/36"),
        ("7 <= roll <= 9", "15/36"),
        ("count(hand = 5-6) = 3", "1/27"),
        ("count(3d6 = 5 or 6) = 3", "1/27"),
        ("count(hand = 1, 6) = 3", "1/27"),
        ("1/6", "1/6"),
        ("0.25", "1/4"),
        ("1 in 6", "1/6"),
        ("2-in-6", "2/6"),
        ("25%", "1/4"),
        ("d100 <= 25%", "1/4"),
    ],
)
@pytest.mark.parametrize("lines", ["if {}: result yes; result no", "result if({}, yes, no)"])
def test_the_fix_has_the_chance_that_was_meant(test, chance, lines):
    if "if(" in lines and ("," in test or "+" in test):
        lines = "if {}:;   result yes; result no"
    assert odds(mended(lines.format(test)))[True] == Fraction(chance)


def test_dice_are_rolled_once_where_no_line_can_go_above():
    later = mended("if d2 = 1: result no; otherwise if d6 = 1 or 3: result yes; result no")
    assert odds(later)[True] == Fraction(1, 6)
    assert odds(mended("turns = 0; while d6 = 1 or 3: turns = 1; result turns"))[1] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("lines", "mean"),
    [
        ("result 2-12", 7),
        ("result 3-8", 5.5),
        ("result 100 gp", 100),
        ("result 2d6 x 1,000 gp", 7000),
        ("result max(roll, 1,000)", 1000),
        ("result middle(hand)", 3.5),
        ("result Nd6", 10.5),
        ("result [highest 3 of 4d6]", Fraction(15869, 1296)),
        ("output [highest 3 of 4d6]", Fraction(15869, 1296)),
        ("result 4d6 [highest 3]", Fraction(15869, 1296)),
        ("result 1@3d6", Fraction(119, 24)),
        ("result 1@hand", Fraction(119, 24)),
        ("if roll is 6 or less then return 36; result 0", 15),
    ],
)
def test_the_fix_has_the_mean_that_was_meant(lines, mean):
    assert odds(mended(lines)).mean == mean


@pytest.mark.parametrize(
    "test",
    [
        "2",
        "d6",
        "not 3",
        "roll >= 7-9",
        "(roll > 3) and (2)",
        "yes and 2",
        "2d6",
        "d20 + low",
        "not 1 + 2d4[fire]",
    ],
)
def test_what_is_no_test_is_refused(test):
    with pytest.raises(LineError) as caught:
        read_rule(f"{TOP}if {test}: result 1\nresult 2")
    assert caught.value.line == 7


@pytest.mark.parametrize(
    "test", ["low", "roll > 3 and low", "roll = 9 - 2", "roll = 1 or yes", "not low", "d2 - 1"]
)
def test_a_number_may_still_be_a_test(test):
    assert odds(read_rule(f"{TOP}if {test}: result 1\nresult 2")).mean >= 1


@pytest.mark.parametrize(
    "dice",
    [
        *("d6 = 1 or 2", "d6 = 1 and 0", "d6 = 7-9", "d6 + (1-6)", "1 or 0", "if(2, d4, d6)", "not d6"),
        *("a or d6 = 1", "d6 = a or a", "d6 = (a or 3)", "max(d6, 1,000)", "4d6[highest 3]", "d6 = 3 - 5"),
        *("count(4dF = 0-1)", "(2d4[highest 1])d4[fire]", "same(d6 or 2) + same(d6 or 2)"),
        *(
            "if(2dF, d4, d6)",
            "if(dF + 1, d4, d6)",
            "not dF + a",
            "if(7-9, d4, d6)",
            "dF + 1 and dF[fate] + 1",
        ),
    ],
)
def test_a_rule_of_format_1_keeps_its_meaning(dice):
    usual = {"a": "2"} if " a " in f" {dice} ".replace("(", " ") else {}
    old = json.dumps({"name": "Old", "dice": dice, "rows": [], "defaults": usual})
    text = json.loads(upgraded_change(Change("rule", "old", None, old)).after)["text"]
    assert dict(odds(read_rule(text)).items()) == dict(odds(expression(dice), **usual).items())


def test_a_gap_in_the_rows_is_given_whole():
    with pytest.raises(LineError, match="No row covers 7-9"):
        odds(read_rule("rule It\nn = 2d6\non n:\n  6 or less: result 1\n  10+: result 2"))


@pytest.mark.parametrize("more", [0, 6])
def test_every_test_on_a_line_of_its_own_has_the_chance_that_it_is_asked(more):
    text = "rule It\nn = d10\nif n = 1:\n  result 1\notherwise if n = 2:\n  result 2\n"
    text += "otherwise if n = 3: result 3\n" + "otherwise if n = 0:\n  result 0\n" * more + "result 4"
    found = reach(read_rule(text), {}, Solver()).chances
    assert [found[line] * 10 for line in range(3, 9)] == [10, 1, 9, 1, 1, 7]


@pytest.mark.parametrize(
    "second",
    [
        "otherwise if 1d20 = 1",
        "if d20 <= 1",
        "if d20 = 2-5",
        "if d20 is between 2 and 5",
        "otherwise if d20 = 2 or 5",
    ],
)
def test_one_die_tested_twice_over_is_not_rolled_twice_unasked(second):
    with pytest.raises(LineError, match="a second time") as refusal:
        read_rule(f"rule Crit\nif d20 = 20: result 2\n{second}: result 0\nresult 1")
    assert refusal.value.line == 3


def test_the_same_test_twice_is_two_chances():
    assert odds(read_rule("rule Search\nif d6 = 1: result yes\nif d6 = 1: result yes\nresult no"))[
        True
    ] == Fraction(11, 36)
