"""Generated Python rules, against an enumerator that shares no code with the engine."""

from fractions import Fraction
from functools import cache

import pytest

from hearthrule import RuleError, odds, replay
from tools.generated_rules.cases import case_for, difference, judged, loaded, report
from tools.generated_rules.enumerator import enumerated, picture
from tools.generated_rules.writer import DEVIOUS_FEATURES

SEEDS = range(300)
case_of = cache(case_for)


@pytest.mark.parametrize("seed", SEEDS)
def test_odds_agree_with_the_enumerator(seed, tmp_path):
    case = case_of(seed)
    verdict = judged(case, tmp_path)
    assert not verdict.difference, report(case, verdict)


def test_rolls_agree_with_the_enumerator(tmp_path):
    """The enumerator numbers a deck's cards in its own way, so a deal has no faces to enter."""
    for case in map(case_of, SEEDS):
        if "deal" in case.features:
            continue
        paths = case.answer.paths
        with loaded(case, tmp_path) as rule:
            for faces, outcome, error in paths[:: len(paths) // 4 + 1]:
                if error:
                    with pytest.raises(RuleError, match=type(error).__name__):
                        replay(rule, faces)
                else:
                    assert picture(replay(rule, faces).outcome) == picture(outcome), (faces, case.source)


def test_the_rules_are_varied():
    cases = [case_of(seed) for seed in SEEDS]
    features = [set(case.features) for case in cases]
    assert set().union(*features) >= {*DEVIOUS_FEATURES, "called", "cycles", "deal"}
    assert sum(used.isdisjoint(DEVIOUS_FEATURES) for used in features) >= len(cases) / 2
    assert sum(not case.has_file for case in cases) >= 20
    failing = [case for case in cases if case.answer.error]
    assert len(failing) >= 5
    assert all("failing" in case.features for case in failing)
    assert case_for(7).source == case_of(7).source


def test_the_enumerator_solves_craps():
    source = """
def main(dice):
    point = dice.roll("2d6")
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while True:
        # state: point
        total = dice.roll("2d6")
        if total in (point, 7):
            return total == point
"""
    assert enumerated(source).chances == {"bool True": Fraction(244, 495), "bool False": Fraction(251, 495)}


def test_the_enumerator_deals_without_putting_back():
    answer = enumerated('def main(dice): return dice.deal(2, "d2", 3)')
    chances = {answer.outcomes[shown]: chance for shown, chance in answer.chances.items()}
    assert chances == {(1, 1): Fraction(1, 5), (1, 2): Fraction(3, 5), (2, 2): Fraction(1, 5)}


@pytest.mark.parametrize(
    ("outcome", "found", "complaint"),
    [
        ('dice.roll("d3")', "d3", ""),
        ('dice.roll("d3")', "d{1,2,3,3}", "The chance of int 1"),
        ('dice.roll("d2") - 1', "d2 > 1", "No path gives bool False"),
        ("dice.pick([0, 1, True, 0.0])", "d2 - 1", ""),
        ('dice.roll("d3")', "d3!", "bounded"),
        ('dice.roll("d3")', RuleError("refused"), "No path fails"),
        ('1 // dice.roll("d2-1")', "1", "ZeroDivisionError"),
        ('1 // dice.roll("d2-1")', ZeroDivisionError(), "ZeroDivisionError"),
        ('1 // dice.roll("d2-1")', RuleError("failed"), ""),
    ],
)
def test_the_comparison_sees_each_kind_of_difference(outcome, found, complaint):
    answer = enumerated(f"def main(dice): return {outcome}")
    said = difference(odds(found) if isinstance(found, str) else found, answer)
    assert complaint in said
    assert bool(said) == bool(complaint)
