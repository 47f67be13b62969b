"""Rules with ordinary loops are exact. The answers are icepool's."""

from fractions import Fraction

import pytest

from benchmarks import plain_rules
from benchmarks.plain_factored import WORK
from hearthrule import odds

BRAWL = "88862141730078500440942994770397003325911/154413393621763260806053869366364380069888"
ARMIES = "2741452704344510558143753038530855270596202346995/4691873086146168718974984218282361971103441616896"
GOBLINS = (
    "291293012430569616762747964255291593157167660808794260299090288345637175323547545/"
    "486013687633443925989829825348471717608072948222923197314246413979392388762697728"
)


@pytest.mark.parametrize(
    ("name", "outcome", "chance"),
    [
        ("brawl", "hero", BRAWL),
        ("challenge", True, "669714921941/2560000000000"),
        ("armies", True, ARMIES),
        ("three_goblins", True, GOBLINS),
        ("craps", True, "244/495"),
    ],
)
def test_chances(name, outcome, chance):
    found = odds(getattr(plain_rules, name))
    assert (found.kind, found[outcome]) == ("exact", Fraction(chance))


@pytest.mark.parametrize(("name", "mean"), [("volley", "139"), ("shooting", "80/3"), ("modifiers", "283/54")])
def test_means(name, mean):
    found = odds(getattr(plain_rules, name))
    assert (found.kind, found.mean) == ("exact", Fraction(mean))


@pytest.mark.parametrize("name", WORK)
def test_every_chance_is_icepools(name):
    found = odds(getattr(plain_rules, name))
    assert (found.kind, sorted(found.items())) == ("exact", WORK[name].answer(WORK[name].run()))


def test_a_usage_die_has_an_exact_mean():
    def uses(dice):
        sides, used = 8, 0
        while sides >= 4:
            used += 1
            if dice.roll(f"d{sides}") <= 2:
                sides -= 2
        return used

    assert odds(uses).mean == Fraction(8, 2) + Fraction(6, 2) + Fraction(4, 2)
