import csv
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from hearthrule import InputError, NotationError, odds, roll
from hearthrule.dice.expression import expression
from hearthrule.dice.words import in_words

with (Path(__file__).parents[1] / "data" / "notation.tsv").open(encoding="utf-8") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))


@pytest.mark.parametrize("row", [row for row in ROWS if row["mean"]], ids=lambda row: row["expression"])
def test_accepted_spelling_has_its_mean(row):
    found = odds(row["expression"])
    assert float(found.mean) == pytest.approx(float(row["mean"]), abs=1e-10)
    assert roll(row["expression"], seed=1).outcome in found


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize("row", [row for row in ROWS if row["refusal"]], ids=lambda row: row["expression"])
def test_refused_spelling_offers_only_what_works(row, reader):
    with pytest.raises(NotationError) as caught:
        reader(row["expression"])
    for spelling, _ in caught.value.offers:
        roll(spelling)


@pytest.mark.parametrize(
    ("text", "at", "offers"),
    [
        ("1d20>10", 4, ["1d20 > 10", "1d20 >= 10"]),
        ("3d6<=12", 3, ["3d6 <= 12", "count(3d6 <= 12)"]),
        ("2+3d6>=4+1", 5, ["2+3d6 >= 4+1", "2+count(3d6 >= 4+1)"]),
        ("2d6ro<2", 5, ["2d6ro<=1", "2d6ro<=2"]),
        ("dFro<2", 4, ["dFro<=1", "dFro<=2"]),
        ("2d6r<2", 4, ["2d6ro<=1", "2d6ro<=2", "2d6rr<=1", "2d6rr<=2"]),
        ("5d10>7", 4, ["5d10 > 7", "5d10 >= 7", "count(5d10 > 7)", "count(5d10 >= 7)"]),
        ("10d10cf", 5, ["count(10d10 = 1)", "10d10"]),
        ("4d4kh4!", 6, ["4d4!", "4d4!!kh4"]),
        ("2d6!pkh1", 5, ["2d6!!pkh1"]),
        ("5d6kh3kl1", 6, ["5d6dh2dl2", "5d6kh3"]),
        ("(d4)d6kh3kl1", 9, ["(d4)d6kh3"]),
        ("10d20 e", 6, ["10d20e"]),
        ("3d6 !+1", 4, ["3d6!+1"]),
        ("1d8 fire + 2", 4, ["1d8 [fire] + 2"]),
        ("1d8+2 fire damage", 6, ["1d8+2 [fire damage]"]),
        ("1d8 radiant", 4, ["1d8 [radiant]"]),
        ("4d6s", 3, []),
        ("10d10f1", 5, []),
        ("2d6 plus 3", 4, []),
        ("4d6 drop lowest", 4, []),
        ("1d20 with advantage", 5, []),
        ("3d6!>4", 4, ["3d6!>=5", "3d6!>=4"]),
        ("4d6r1", 3, ["4d6ro1", "4d6rr1"]),
        ("1d10x10", 4, ["1d10*10", "1d10e10"]),
        ("3d6!=3", 3, ["3d6e3", "3d6 != 3"]),
        ("2d6!kh1", 4, ["2d6!!kh1"]),
        ("8d4kh4!", 6, ["8d4!!kh4"]),
        ("4d6kh3ro1", 6, ["4d6ro1kh3"]),
        ("10d10cs>7", 5, ["count(10d10 > 7)", "10d10"]),
        ("d66", 0, ["d6*10+d6", "d(66)"]),
        ("2*d66", 2, ["2*(d6*10+d6)", "2*d(66)"]),
        ("1d20+", 5, ["1d20+1"]),
        ("1d20d6", 4, ["1d20+d6", "(1d20)d6"]),
        ("1d20 d6", 5, ["1d20 + d6", "1d20 * d6"]),
        ("(1d6+2", 6, ["(1d6+2)"]),
        ("{4d6+3d8}kh3", 9, ["pool(4d6,3d8)kh3"]),
        ("level d8", 6, ["(level)d8"]),
    ],
)
def test_error_points_at_the_spot_and_offers_spellings(text, at, offers):
    with pytest.raises(NotationError) as caught:
        roll(text)
    assert caught.value.at == at
    assert [spelling for spelling, _ in caught.value.offers] == offers
    assert f"  {text}\n  {' ' * at}^" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("4d6pl1", "4d6kh3"),
        ("4d6ph1", "4d6kl3"),
        ("4d6 kh3", "4d6kh3"),
        ("4D6KH3", "4d6kh3"),
        ("4d6kh3min2", "4d6min2kh3"),
        ("2d6ma5", "min(d6,5)+min(d6,5)"),
        ("2d6ro=1ro2", "2d6ro<=2"),
        ("d20+5 advantage >= 15", "2d20kh1+5 >= 15"),
        ("1d20+1d4 adv", "2d20kh1+d4"),
        ("d20 adv > d20 dis", "2d20kh1 > 2d20kl1"),
        ("d20+-2", "d20-2"),
        ("d6 ÷ 2", "d6//2"),
        ("d6*1.5", "d6*3/2"),
        ("d6/2*2", "d6"),
        ("-d6/2", "-((d6+1)//2)"),
        ("d20 ≥ 11", "d2 = 1"),
        ("2d20kh1>=15", "2d20kh1 >= 15"),
        ("d00", "d100"),
        ("d%", "d100"),
        ("dF", "d3-2"),
        ("4dFkh2", "4d3kh2-4"),
        ("d{2..4}", "d3+1"),
        ("2d6x1d4", "2d6*d4"),
        ("2x3d6", "3d6*2"),
        ("1d6x", "1d6!"),
        ("3d6!6", "3d6!"),
        ("10d20edepth1", "10d20!depth1"),
        ("2d6!!pdepth2", "2d6!pdepth2"),
        ("2d6!!pdepth2kh1", "max(d6!pdepth2, d6!pdepth2)"),
        ("3d6!!pl1", "3d6!!kh2"),
        ("trunc((d6-4)/2)", "d{-1,-1,0,0,0,1}"),
        ("\u00a02d6\u00a0—\u00a01\n", "2d6-1"),
    ],
)
def test_spellings_agree(text, same):
    assert odds(text) == odds(same)


@pytest.mark.parametrize(
    ("text", "value"), [("round(5/2)", 3), ("round(-5/2)", -3), ("-7/2", -4), ("7%3", 1), ("trunc(-7/2)", -3)]
)
def test_rounding(text, value):
    assert roll(text).outcome == value
    assert odds(text) == {value: 1}


def test_names_are_parameters_in_any_letter_case():
    assert odds("d20+Bonus >= AC", bonus="+4", ac=15)[True] == Fraction(1, 2)
    assert odds("(n)d(sides)kh(k)", n=4, sides=6, k=3) == odds("4d6kh3")
    assert odds("if(n > 0, 6/n, 0)", n=0) == {0: 1}


def test_an_offer_in_another_order_says_that_it_is_another_roll():
    with pytest.raises(NotationError, match="different roll"):
        roll("8d4kh4!")


def test_a_compounded_die_may_penetrate():
    assert roll("2d6!!pkh1", faces=[6, 5, 6, 3]).outcome == 6 + 5 + 2


@pytest.mark.parametrize(
    ("text", "params", "words"),
    [
        ("d20+bonus", {"bonus": 1, "bonsu": 2}, "Did you mean bonus"),
        ("d20", {"bonus": 1}, "has no name bonus"),
        ("d20+bonus", {"bonus": "lots"}, "must be a number"),
        ("d20+bonus", {"bonus": float("nan")}, "must be a number"),
        ("d20 >= seed", {}, "uses the name seed"),
        ("(n)d6", {"n": 10_001}, "limit of 10,000 dice"),
        ("(n)d6+(n)d6", {"n": 6_000}, "limit of 10,000 dice"),
        ("(n)d6", {"n": -1}, "below 0"),
        ("6000d6+6000d6", {}, "limit of 10,000 dice"),
        ("d1000001", {}, "limit of 1,000,000 sides"),
        ("d{1..2000000}", {}, "limit of 1,000,000 sides"),
        ("1+" * 500 + "1", {}, "limit of 1,000 characters"),
        ("(" * 51 + "1" + ")" * 51, {}, "limit of 50 levels"),
        ("not " * 51 + "1", {}, "limit of 50 levels"),
        ("d6rr<=5!", {}, "never ends"),
        ("d6min5max2", {}, "at least 5 and at most 2"),
        ("1 < d6 < 3", {}, "Two comparisons"),
        ("2d6+3 adv", {}, "one plain d20"),
        ("flor(d6/2)", {}, "Did you mean floor"),
    ],
)
@pytest.mark.parametrize("reader", [roll, odds])
def test_refusal_names_its_cause(reader, text, params, words):
    with pytest.raises(InputError, match=words):
        reader(text, **params)


@pytest.mark.parametrize(
    "text", ["(" * 50 + "d6" + ")" * 50, "1+" * 499 + "d6", "abs(" * 50 + "d6" + ")" * 50]
)
def test_just_under_a_limit_works(text):
    assert len(odds(text)) == 6
    assert str(roll(text))
    assert in_words(expression(text))


def test_a_possible_division_by_zero_has_no_odds():
    with pytest.raises(NotationError, match="can be a division by zero"):
        odds("6/(d2-1)")


def test_reading_in_words():
    assert in_words(expression("4d6kh3")) == "4 × 6-sided dice, keeping the highest 3"
    assert in_words(expression("d6/2")) == "one 6-sided die divided by 2, rounded down at the end"
    assert in_words(expression("count(5dF >= 0)")) == "how many of 5 Fate dice show 0 or more"


def test_any_text_gives_a_result_or_an_input_error():
    pieces = (
        "d d d 1 2 3 6 0 % F w kh kl dl ro rr r ! p e x o min max depth ( ) { } [ ] , + - * / < > = . adv a"
    )
    pieces = [
        *pieces.split(),
        " ",
        "count(",
        "pool(",
        "same(",
        "fresh(",
        "same(d3)",
        "if(",
        "not ",
        " and ",
        "2d6",
        "d4",
        "²",
        "İ",
        "\0",
    ]
    random = Random(1)
    accepted = 0
    for _ in range(6_000):
        text = "".join(random.choices(pieces, k=random.randint(1, 7)))
        try:
            str(roll(text, seed=1))
            in_words(expression(text))
            accepted += 1
        except InputError as error:
            assert str(error)
    assert accepted > 100
