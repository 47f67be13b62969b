"""A name that holds dice and is used twice: `same` rolls it once, and `fresh` each time."""

from fractions import Fraction
from itertools import product

import pytest

from hearthrule import InputError, NotationError, odds, replay, roll
from hearthrule.dice.expression import expression
from hearthrule.dice.words import in_words


@pytest.mark.parametrize("reader", [roll, odds])
def test_both_offers_work_and_mean_what_they_say(reader):
    with pytest.raises(NotationError, match="more than once") as caught:
        reader("(a > d10) + (A > d10)", a="d6+2")
    once, each = (odds(spelling, a="d6+2")[2] for spelling, _ in caught.value.offers)
    assert once == Fraction(sum(beaten**2 for beaten in range(2, 8)), 600)
    assert each == Fraction(45, 100) ** 2


@pytest.mark.parametrize(
    "text", ["a + same(a)", "same(a + a)", "if(a > 1, a, 0)", "(a)d(a)", "fresh(a+1) + a"]
)
def test_any_bare_use_is_unclear(text):
    with pytest.raises(NotationError, match="more than once") as caught:
        roll(text, a="d4")
    for spelling, _ in caught.value.offers:
        assert roll(spelling, a="d4").outcome in odds(spelling, a="d4")


@pytest.mark.parametrize(
    ("text", "values", "alike"),
    [
        ("a * a", {"a": "1+2"}, "9"),
        ("if(d2 = 1, a, a/2)", {"a": "d6"}, "if(d2 = 1, d6, d6/2)"),
        ("same(a) - same(b) + same(A)", {"a": "d4", "b": "d4"}, "2*d4 - d4"),
        ("same(a) + fresh(a) + same(a)", {"a": "d4"}, "2*d4 + d4"),
        ("same(d6+2) - same( 1D6 + 2 )", {}, "0"),
        ("same(d6+2) - same(d6-2)", {}, "d6 - d6 + 4"),
        ("(same(n))d6 + (same(n))d4", {"n": 2}, "2d6 + 2d4"),
        ("same(d20 adv) + d20 dis", {}, "2d20kh1 + 2d20kl1"),
        ("same + fresh + trunc", {"same": 1, "fresh": 2, "trunc": "d4"}, "d4 + 3"),
    ],
)
def test_spellings_agree(text, values, alike):
    assert odds(text, **values) == odds(alike)


@pytest.mark.parametrize(
    ("text", "sides", "formula"),
    [
        ("d2 + same(d3) * same(d3)", (3, 2), lambda a, b: b + a * a),
        ("same(same(d2) + d3) * same(d2)", (2, 3), lambda a, b: (a + b) * a),
        ("same(d3/2) + same(d3/2) > d2", (3, 2), lambda a, b: a > b),
        ("count({same(d3), d3} >= same(d3))", (3, 3), lambda a, b: 1 + (b >= a)),
    ],
)
def test_shared_rolls_come_first_and_agree_with_their_odds(text, sides, formula):
    throws = list(product(*(range(1, size + 1) for size in sides)))
    outcomes = [formula(*faces) for faces in throws]
    assert [replay(text, faces).outcome for faces in throws] == outcomes
    assert odds(text) == {outcome: Fraction(outcomes.count(outcome), len(throws)) for outcome in outcomes}


def test_a_shared_explosion_is_bounded():
    found = odds("same(d6!) + same(d6!)")
    assert (found.kind, found[14], found[7]) == ("bounded", Fraction(1, 36), 0)


def test_reading_in_words():
    assert in_words(expression("same(d6) > 3")) == "whether the one roll of one 6-sided die is more than 3"


@pytest.mark.parametrize(
    ("text", "values", "words"),
    [
        ("a + b", {"a": "same(d6)", "b": "same(d6)"}, "not in the value of a"),
        ("same(d20) adv", {}, "one plain d20"),
        ("same(d6, d8)", {}, "one value"),
    ],
)
def test_refusal_names_its_cause(text, values, words):
    with pytest.raises(InputError, match=words):
        roll(text, **values)
