from enum import Enum
from fractions import Fraction
from typing import Annotated, Literal, NamedTuple

import pytest

from hearthrule import About, Dice, InputError, Notation, RuleError, odds, roll, rule, sweep
from hearthrule.engine.rule.parameters import Spread


class Mood(Enum):
    CALM = 1
    CROSS = 2


@rule
def echo(
    dice: Dice,
    n: Annotated[int, About("", 1, 2000)] = 1,
    flag: bool = False,
    side: Literal["left-hand", "right"] = "right",
    mood: Mood = Mood.CALM,
    many: tuple[int, ...] = (),
    damage: Notation = "d6",
    share: Fraction = Fraction(1),
    maybe: int | None = None,
    bare=3,
    *,
    last: "int" = 0,
):
    given = dict(locals())
    return tuple(item for item in given.items() if item[0] != "dice")


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("n", "+4", 4),
        ("n", " 1,150 ", 1150),
        ("n", 4.0, 4),
        ("flag", "Yes", True),
        ("flag", "off", False),
        ("side", "Left Hand", "left-hand"),
        ("mood", "cross", Mood.CROSS),
        ("many", "+16/+11/−1", (16, 11, -1)),
        ("many", ["1", 2], (1, 2)),
        ("many", 5, (5,)),
        ("damage", 3, "3"),
        ("share", "½", Fraction(1, 2)),
        ("maybe", "2", 2),
        ("bare", "-2", -2),
        ("last", "7", 7),
    ],
)
def test_values_as_people_type_them(name, typed, value):
    assert dict(roll(echo, **{name: typed}).outcome)[name] == value


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"n": 0}, "n must be a whole number from 1 to 2,000, not 0"),
        ({"n": 1.5}, "whole number"),
        ({"n": "1,5"}, "whole number"),
        ({"n": True}, "whole number"),
        ({"n": 10**5000}, "that large"),
        ({"flag": "perhaps"}, "yes or no"),
        ({"side": "rihgt"}, "Did you mean right"),
        ({"damage": "d6+"}, "stops too soon"),
        ({"flga": 1}, "Did you mean flag"),
        ({"n": 1, "N": 2}, "two values"),
    ],
)
def test_a_bad_value_names_its_parameter(params, words):
    with pytest.raises(InputError, match=words):
        roll(echo, **params)


def test_a_reserved_name_is_refused():
    with pytest.raises(RuleError, match="uses the name seed"):
        rule(lambda dice, seed: 1)


def test_a_called_rule_changes_its_callers_list():
    @rule
    def draw(dice, deck: list[int]):
        return deck.pop(dice.roll(f"d{len(deck)}") - 1)

    def two_cards(dice):
        deck = [1, 2]
        return draw(dice, deck) + draw(dice, deck)

    assert dict(odds(two_cards)) == {3: 1}
    assert roll(two_cards, faces=[1, 1]).outcome == 3


def test_typed_text_is_split_for_any_list_or_tuple():
    def party(dice, pair: tuple[int, int], bare: list, usual=(1,)):
        return pair, tuple(bare), usual

    assert roll(party, pair="3,+4", bare="5,6", usual="7,8").outcome == ((3, 4), (5, 6), (7, 8))
    with pytest.raises(InputError, match="That list has 3"):
        roll(party, pair="1,2,3", bare="")


def test_odds_keep_the_arguments_that_they_were_asked_with():
    def wait(dice, delays: list[int]):
        return dice.repeat_and_count(lambda dice, _: dice.check("d2", 2), False, until=bool)[1] + sum(delays)

    delays = [1]
    found = odds(wait, delays=delays)
    delays.append(10)
    assert found[2] == Fraction(1, 2)


class Side(NamedTuple):
    die: Notation = "d4"
    bonus: int = 0


@rule
def margin(dice, a: Annotated[Side, Spread("a_")], edge: int, b: Annotated[Side, Spread("b_")]):
    return dice.roll(a.die) + a.bonus + edge - dice.roll(b.die) - b.bonus


def test_each_field_of_a_spread_record_is_a_parameter():
    assert [one.name for one in margin.rule.parameters] == ["a_die", "a_bonus", "edge", "b_die", "b_bonus"]
    assert odds(margin, a_die="d8", edge=10, b_bonus="+3").mean == 9
    assert [row["value"] for row in sweep(margin, over={"a_bonus": [0, 1], "b_bonus": [0, 1]}, edge=0)] == [
        0,
        -1,
        1,
        0,
    ]
