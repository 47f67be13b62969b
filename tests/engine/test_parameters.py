from enum import Enum
from fractions import Fraction
from typing import Annotated, Literal

import pytest

from hearthrule import About, Dice, InputError, Notation, RuleError, roll, rule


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
    with pytest.raises(RuleError, match="cannot be called seed"):
        rule(lambda dice, seed: 1)
