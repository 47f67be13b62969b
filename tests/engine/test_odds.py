from fractions import Fraction

import pytest

from hearthrule import InputError, odds
from hearthrule.engine.outcome.odds import Odds, Tally
from hearthrule.engine.outcome.rounding import decimal, percent


def test_what_a_designer_asks():
    found = odds("2d6")
    assert list(found) == list(range(2, 13))
    assert (found.at_least(10), found.at_most(3)) == (Fraction(1, 6), Fraction(1, 12))
    assert (found.mean, found.median, found.mode, found.variance) == (7, 7, 7, Fraction(35, 6))
    assert [found.percentile(share) for share in (0, 5, 95, 100)] == [2, 3, 11, 12]
    assert found.map(lambda total: total % 2)[1] == Fraction(1, 2)
    assert (found[1], 1 in found, found.get(1), found.remainder) == (0, False, None, 0)


def test_a_record_needs_its_field_named():
    found = odds("chase")
    with pytest.raises(InputError, match=r"\.of\('winner'\)"):
        found["predator"]
    with pytest.raises(InputError, match="Did you mean winner"):
        found.of("winer")
    with pytest.raises(InputError, match="not all numbers"):
        _ = found.mean


def test_an_endless_list_has_no_last_percentile():
    with pytest.raises(InputError, match="no highest"):
        odds("d6!").percentile(100)


def test_wilsons_interval():
    """With the continuity correction: the ends solve |p - 0.1| - 1/200 = 1.96 * sqrt(p (1 - p) / 100)."""
    estimate = Odds(Tally({True: 10, False: 90}, 100, "too slow"))
    for end in estimate.interval(True):
        assert abs(end - 0.1) - 0.005 == pytest.approx(1.96 * (end * (1 - end) / 100) ** 0.5, abs=1e-5)
    assert estimate.interval("never seen")[0] == 0


def test_an_exact_half_is_always_shown_rounded_up():
    assert [percent(Fraction(n, 100_000)) for n in (725, 15_625, 42_525)] == ["0.73%", "15.63%", "42.53%"]
    assert [decimal(Fraction(n, 1_000)) for n in (725, -725, 724)] == ["0.73", "-0.73", "0.72"]
    assert decimal(float("inf") - float("inf")) == "unknown"
