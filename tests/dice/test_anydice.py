"""What AnyDice's users type is never read as another roll, and what is offered means what they meant."""

from fractions import Fraction
from itertools import product

import pytest

from hearthrule import NotationError, compare, odds, read_rule, sweep
from hearthrule.dice.expression import expression
from hearthrule.dice.words import in_words
from hearthrule.errors import LineError
from hearthrule.words.writing import simple_rule, taken_literally


def mean(size, sides, score):
    hands = [sorted(hand, reverse=True) for hand in product(range(1, sides + 1), repeat=size)]
    return Fraction(sum(map(score, hands)), len(hands))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('output [highest 3 of 4d6] named "scores"', mean(4, 6, lambda hand: sum(hand[:3]))),
        ("4d6 [highest 3]", mean(4, 6, lambda hand: sum(hand[:3]))),
        ("lowest(4d6, 2) + 1", mean(4, 6, lambda hand: sum(hand[2:]) + 1)),
        ("OUTPUT d6", Fraction(7, 2)),
        ("output -2+2d6", 5),
        ("d20 > 10 & d6 = 6", Fraction(1, 12)),
        ("d2 = 1 | d2 = 1", Fraction(3, 4)),
        ("max(3d6)", mean(3, 6, max)),
        ("1@3d6", mean(3, 6, max)),
        ("3@3d6", mean(3, 6, min)),
        ("2@4d6", mean(4, 6, lambda hand: hand[1])),
        ("[middle 2 of 4d4]", mean(4, 4, lambda hand: hand[1] + hand[2])),
        ("[count {5,6} in 6d6]", 2),
        ("[count {1..2} in 3d8]", Fraction(3, 4)),
        ("[count 4 in 3d6]", Fraction(1, 2)),
        ("count(6d6 = {1,2})", 2),
        ("5d(d10>=8)", Fraction(3, 2)),
        ("d6 [explode]", Fraction(21, 5)),
        ("3d(d6!)", Fraction(63, 5)),
        ("3d[explode d6]", Fraction(63, 5)),
        ("[highest of d4 and d4]", mean(2, 4, max)),
        ("[absolute d4-d4]", mean(2, 4, lambda hand: hand[0] - hand[1])),
        ("d{0:4, 1:2}", Fraction(1, 3)),
        ("{1,2}@4d6", mean(4, 6, lambda hand: hand[0] + hand[1])),
        ("{2..3}@4d6", mean(4, 6, lambda hand: hand[1] + hand[2])),
        ("{3,4}@4d6", mean(4, 6, lambda hand: hand[2] + hand[3])),
        ("[count {1,6} in 4d6]", Fraction(4, 3)),
        ("[count {5,6,6} in 4d6]", 2),
        ("count(6d6 = {2,5})", 2),
        (
            "max(3d6)/2 + d6/2",
            mean(3, 6, lambda hand: sum((max(hand) + die) // 2 for die in range(1, 7))) / 6,
        ),
        ("output d6/2+d6/2", 3),
        ("output (d6-4)/2", Fraction(-1, 6)),
        ("output 3 * d4 / 2 * 5 / 4 + 1", mean(1, 4, lambda hand: 3 * hand[0] // 2 * 5 // 4 + 1)),
        ("output (d8/3)/2", Fraction(3, 8)),
        ("output [highest 1 of 2d6]d6", mean(2, 6, max) * Fraction(7, 2)),
        ("output 2d[highest 1 of 2d6]", 2 * mean(2, 6, max)),
        ("output d[highest 3 of 4d6]", mean(4, 6, lambda hand: sum(hand[:3]))),
        ("output 2d(2d6)", 14),
        ("output 4d(d6-1)", 10),
        ("3d[highest of d4 and d4]", 3 * mean(2, 4, max)),
        ("[highest 1 of 3d(d4-1)]", mean(3, 4, max) - 1),
        ("[highest 1 of 2d(d4>3)]", Fraction(7, 16)),
        ("output 1 | 0 & 0", 0),
        ("output 4d6kh3", mean(4, 6, lambda hand: sum(hand[:3]))),
        ("max(3d6)d4", mean(3, 6, max) * Fraction(5, 2)),
    ],
)
def test_the_offer_is_what_was_meant(typed, meant):
    with pytest.raises(NotationError) as refusal:
        odds(typed)
    [(offer, _)] = refusal.value.offers
    assert odds(offer).mean == meant


def test_exploding_dice_can_be_kept():
    with pytest.raises(NotationError) as refusal:
        odds("[highest 3 of 5d[explode d10]]")
    assert refusal.value.offers == (("5d10!!kh3", "with no limit of depth"),)


def test_a_name_before_the_die_is_offered_in_brackets():
    with pytest.raises(NotationError) as refusal:
        odds("[highest k of Nd6]")
    assert refusal.value.offers[0][0] == "(N)d6kh(k)"


@pytest.mark.parametrize(
    "typed", ["count(6d100 = {2,5})", "d6 = {5,6}", "d6 != (1, 2)", "loop N over {1..5}"]
)
def test_what_has_no_spelling_is_refused(typed):
    with pytest.raises(NotationError):
        odds(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[explode 2d6]", "explodes the total"),
        ("A: 3d6", "rule in words"),
        ("output Nd(2d6)", "so many times"),
        ("1@[highest 3 of 4d6]", "one number"),
        ("output d6^2", "no powers"),
        ("[sort 3d6]", "nothing like"),
        ("output 2d6 output d12", "compare the dice"),
        ("{1,3}@4d6", "neighbouring places"),
    ],
)
def test_nothing_is_offered_that_means_something_else(typed, cause):
    with pytest.raises(NotationError, match=cause) as refusal:
        odds(typed)
    assert not refusal.value.offers


def test_a_rule_cannot_look_in_a_list_either():
    with pytest.raises(LineError, match="cannot be looked in") as refusal:
        read_rule("rule Mine\ndie = d6\nresult die = {2, 6}")
    assert odds(read_rule(f"rule Mine\ndie = d6\n{refusal.value.offers[0][0]}"))[True] == Fraction(1, 3)
    with pytest.raises(LineError, match="cannot be looked in"):
        read_rule("rule Mine\nhand = pool(3d6)\nresult count(hand = {2, 6})")


@pytest.mark.parametrize(("dice", "meant"), [("d6 = {1,2}", Fraction(1, 6)), ("count(6d6 >= (2, 3))", 2)])
def test_a_rule_that_was_saved_with_a_list_keeps_its_meaning(dice, meant):
    assert odds(read_rule(taken_literally(simple_rule("Old", dice, {}, [])))).mean == meant


@pytest.mark.parametrize(
    ("typed", "names", "meant"),
    [
        ("output + d4", {"output": 1}, 3.5),
        ("d4 [exploding arrow]", {}, 2.5),
        ("d4 [highest bidder]", {}, 2.5),
        ("d4 [fire & ice]", {}, 2.5),
    ],
)
def test_names_and_labels_that_only_look_alike_stand(typed, names, meant):
    assert odds(typed, **names).mean == meant


def test_a_bare_roll_is_refused_too(run):
    assert "4d6kh3" in run("roll '4d6 [highest 3]'", status=2).output


def test_values_may_be_in_braces():
    assert [row["n"] for row in sweep("(n)d2", over={"n": "{1..3}"})] == [1, 2, 3]


def test_tails_that_were_cut_off_are_not_called_the_same():
    assert not compare("d6!", "d8!").same
    assert not compare("d6!", "d6!+0*d4!").widest


def test_a_comparison_by_at_least_and_at_most(run):
    assert "3 8.33% 25.00%" in " ".join(run("compare 2d6 d12 --at-most").output.split())
    found = {line.at: [one.value for one in line.readings] for line in compare("2d6", "d12").at_least.lines}
    assert found[1,] == [1, 1]
    assert found[10,] == [Fraction(6, 36), Fraction(3, 12)]


def test_a_rolled_number_of_dice_is_offered_and_read_as_that():
    with pytest.raises(NotationError) as refusal:
        odds("1 + d4d6")
    offer = refusal.value.offers[1][0]
    assert in_words(expression(offer)) == "1 plus 6-sided dice, as many as (one 4-sided die)"


def test_output_is_not_taken_for_a_name_when_its_dice_are_refused():
    with pytest.raises(NotationError) as refusal:
        odds("output d66")
    assert [offer for offer, _ in refusal.value.offers] == ["d6*10+d6", "d(66)"]
