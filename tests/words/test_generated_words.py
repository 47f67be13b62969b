"""Generated rules in words, against an enumerator that shares no code with the language or the engine."""

import re
from fractions import Fraction
from functools import cache

import pytest

from tools.generated_words.cases import case_for, differences
from tools.generated_words.enumerator import Enumerator
from tools.generated_words.trees import Rule

SEEDS = range(250)
case_of = cache(case_for)


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_reach_and_rolls_agree_with_the_enumerator(seed):
    case = case_of(seed)
    assert not next(differences(case), ""), case.text


def test_the_rules_use_all_of_the_language():
    cases = list(map(case_of, SEEDS))
    text = "\n".join(case.text for case in cases)
    lines = "given|aim for most|aim for least|add|take|if|otherwise if|else|on|repeat|while|while yes|for each|stop|say"
    functions = "pool deal count size max min nth matches highest lowest same if floor round helper main oil"
    others = [
        "result score:",
        r"\)\.tag",
        r"outcome\.",
        "roll sword",
        "choose",
        r"1\.5",
        "{ ",
        "{{",
        r"\bnot ",
        "kh",
    ]
    long_chain = r"(\n(otherwise|else) if .*(\n[ \t].*)*){5}"
    for pattern in (
        *(rf"(?m)^\s*{line}\b" for line in lines.split("|")),
        *(rf"\b{name}\(" for name in functions.split()),
        *others,
        long_chain,
    ):
        assert re.search(pattern, text), pattern
    assert 3 <= sum(case.fails for case in cases) <= len(cases) / 10
    assert any(case.answer.cut for case in cases)
    assert any("choose" in case.text and "aim" not in case.text for case in cases)


def test_a_wrong_rule_is_told_from_a_right_one():
    cases = [case for case in map(case_of, SEEDS[:40]) if " + " in case.text and not case.fails]
    caught = [
        case
        for case in cases
        if next(differences(case._replace(text=case.text.replace(" + ", " + 1 + "))), "")
    ]
    assert len(caught) > len(cases) / 2


def test_the_enumerator_solves_a_loop_and_a_choice():
    die = ("dice", 1, 6)
    rule = Rule(
        "It",
        "number",
        body=[
            ["keep", "x", 1],
            ["while", ("test", "<", ("name", "x"), 3), [["keep", "x", ("dice", 1, 4)]]],
            ["result", ("name", "x")],
        ],
    )
    assert {end.outcome: chance for end, chance in Enumerator(rule).ends.items()} == {
        "3": Fraction(1, 2),
        "4": Fraction(1, 2),
    }
    body = [["keep", "x", die], ["result", ("if", ("choose", [True, False]), ("name", "x"), die)]]
    ends = Enumerator(Rule("It", "number", aim=("most", ("name", "result")), body=body)).ends
    assert sum(end.score * chance for end, chance in ends.items()) == Fraction(17, 4)
