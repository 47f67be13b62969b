"""Odds with too many outcomes to list are parted, and none is dropped unsaid."""

from fractions import Fraction

from hearthrule import odds, read_rule
from hearthrule.campaign.roll_odds import spread
from hearthrule.views.bins import by_field


def listed(body):
    return {one.words: one.chance for one in spread(odds(read_rule(f"rule It\n{body}")))}


def test_the_rarer_texts_are_summed():
    assert listed('result "room {d20}"')["anything else"] == Fraction(8, 20)


def test_each_field_is_listed_by_itself():
    found = listed("result gold: d100, woke: d4 = 1")
    assert (found["gold: 50 or more"], found["woke: yes"]) == (Fraction(51, 100), Fraction(1, 4))


def test_what_befalls_each_of_several_is_shown_for_each():
    parts = by_field(odds(read_rule('rule It\nresult "Ann takes {d6}. Bo takes {d8}. Ouch."')), "")
    assert list(parts) == ["Ann", "Bo"]
    assert (parts["Ann"]["Ann takes 2."], parts["Bo"]["Bo takes 8. Ouch."]) == (
        Fraction(1, 6),
        Fraction(1, 8),
    )


def test_the_rows_of_a_long_table_stay_whole():
    assert list(by_field(odds(read_rule('rule It\nresult "Ann takes {d20}. Bo takes 1."')), "")) == ["result"]
