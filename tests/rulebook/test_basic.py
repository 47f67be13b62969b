"""Basic's own rules, against answers worked by hand from its tables."""

from fractions import Fraction

import pytest

from hearthrule import InputError, odds, roll


@pytest.mark.parametrize(
    ("trade", "level", "needs"),
    [
        ("fighter", 0, (14, 15, 16, 17, 18)),
        ("fighter", 3, (12, 13, 14, 15, 16)),
        ("fighter", 13, (4, 5, 6, 5, 8)),
        ("fighter", 18, (2, 3, 4, 3, 6)),
        ("fighter", 30, (2, 2, 2, 2, 2)),
        ("dwarf", 4, (6, 7, 8, 10, 10)),
        ("elf", 9, (8, 9, 9, 10, 10)),
        ("halfling", 8, (4, 5, 6, 7, 8)),
        ("cleric", 4, (11, 12, 14, 16, 15)),
        ("cleric", 5, (9, 10, 12, 14, 12)),
        ("thief", 12, (10, 11, 9, 12, 10)),
        ("magic-user", 5, (13, 14, 13, 16, 15)),
        ("magic-user", 11, (8, 9, 8, 11, 8)),
    ],
)
def test_saves_by_class(trade, level, needs):
    for kind, need in zip(("death", "wands", "paralysis", "breath", "spells"), needs, strict=True):
        found = odds("basic-save", kind=kind, character_class=trade, level=level)
        assert found.of("saved")[True] == Fraction(21 - need, 20)


def test_wisdom_counts_only_against_magic():
    chances = [
        odds("basic-save", kind=kind, wisdom=16).of("saved")[True] * 20 for kind in ("spells", "breath")
    ]
    assert chances == [7, 6]


def test_a_class_of_the_groups_own_saves_as_a_fighter_until_it_has_rows():
    ranger = {"name": "ranger", "primes": ["strength"], "hit_die": 8, "hp_past_9": 2, "xp": [2000]}
    row = {"name": "Ranger 1", "death": 5, "wands": 5, "paralysis": 5, "breath": 5, "spells": 5}
    tables = {"classes": {"add": [ranger]}}
    for more, chance in (({}, 9), ({"basic-saves": {"add": [row]}}, 16)):
        found = odds("basic-save", kind="death", character_class="ranger", house={"tables": tables | more})
        assert found.of("saved")[True] * 20 == chance
    with pytest.raises(InputError, match="a class and its first level"):
        odds("basic-save", kind="death", house={"tables": {"basic-saves": {"add": [row | {"name": "x"}]}}})


def test_death():
    assert odds("basic-death", hp=4, damage="1d8").of("dead")[True] == Fraction(5, 8)
    assert odds("basic-death", hp=1, damage="1d4-3").of("dead")[True] == 1


@pytest.mark.parametrize(("levels", "left"), [(1, (3, 6)), (2, (2, 13)), (4, (0, 0)), (5, (0, 0))])
def test_drain(levels, left):
    found = roll("basic-drain", level=4, max_hp=26, levels=levels).outcome
    assert (found.level, found.hp_lost) == left


def test_flight():
    def chance(**params):
        return odds("basic-flee", **params).of("escaped")[True]

    assert [chance(party_speed=speed) for speed in (20, 30, 40)] == [0, 0, 1]
    assert chance(party_speed=20, dropped=True) == Fraction(1, 2)


def test_weapons():
    assert [odds("basic-weapon", name=name).mean for name in ("sling", "pole arm")] == [2.5, 5.5]
    assert odds("basic-weapon", name="pole arm", variable=False).mean == 3.5


def test_spells():
    assert [roll("basic-spells", caster="cleric", level=level).outcome.slots for level in (1, 6)] == [
        (),
        (2, 2, 1, 1),
    ]
    assert roll("basic-cast", slots=[2, 1], spell_level=2).outcome.slots == (2, 0)
    with pytest.raises(InputError, match="No spell of level 1"):
        roll("basic-cast", slots=[0, 1])
