"""The worked examples and the numbers in the source posts, and in the base rules that they assume."""

from fractions import Fraction

import pytest

from hearthrule import odds, replay, roll
from hearthrule.rulebook.characters import WEAPONS
from hearthrule.rulebook.harm import INJURIES, POISONS


def outcome(name, faces=(), **params):
    return replay(name, faces, **params).outcome


def test_ander_rides_down_the_thief():
    result = replay(
        "chase",
        [12, 16],
        predator_mount="Light Warhorse",
        predator_barding="medium",
        predator_armour="plate",
        predator_skill="Ride +6",
        prey_armour="leather",
        prey_skill="Knowledge (local) +4",
    )
    ander, thief = (step for step in result.steps if step.dice)
    assert (dict(ander.modifiers), ander.total) == ({"speed": 4, "Ride": 6}, 22)
    assert (dict(thief.modifiers), thief.total) == ({"speed": 0, "Knowledge (local)": 4}, 20)
    assert result.outcome.winner == "predator"


@pytest.mark.parametrize(
    ("speed", "modifier"), [(20, -4), (22, -2), (26, 0), (30, 0), (34, 0), (35, 2), (40, 4)]
)
def test_whole_steps_of_speed(speed, modifier):
    assert dict(roll("chase", predator_speed=speed).steps[0].modifiers)["speed"] == modifier


@pytest.mark.parametrize(
    ("base", "slowed"), list(zip(range(20, 101, 10), (15, 20, 30, 35, 40, 50, 55, 60, 70), strict=True))
)
def test_armour_and_barding_slow_as_in_the_d20_system(base, slowed):
    expected = odds("chase", prey_speed=slowed)
    assert odds("chase", prey_speed=base, prey_armour="heavy") == expected
    assert odds("chase", prey_mount=base, prey_barding="medium") == expected


def test_a_human_always_outruns_a_halfling_in_the_open():
    assert outcome("open-chase", prey_speed=20).winner == "predator"
    assert outcome("open-chase", predator_speed=20).winner == "prey"


def test_a_staged_chase_stops_once_it_is_decided():
    assert outcome("staged-chase", [9, 1, 9, 1]).winner == "predator"


@pytest.mark.parametrize(("second", "total", "hit"), [(9, 15, True), (6, 12, False)])
def test_tordek_and_the_orc(second, total, hit):
    result = replay("attack", [1, second], bonus=16, ac=13)
    assert ([step.total for step in result.steps if step.dice], result.outcome.hit) == ([17, total], hit)


def test_the_shift_and_a_variable_penalty():
    assert [outcome("attack", [20], bonus=0, ac=ac, natural_one="shift").hit for ac in (30, 31)] == [
        True,
        False,
    ]
    assert [outcome("attack", [1], bonus=20, ac=ac, natural_one="shift").hit for ac in (11, 12)] == [
        True,
        False,
    ]
    assert odds("attack", bonus=16, ac=13, penalty="bonus/2") == odds("attack", bonus=16, ac=13, penalty=8)
    assert odds("attack", bonus=16, ac=13, penalty="d2+8").of("hit")[True] == Fraction(197, 200) + Fraction(
        1, 800
    )


def test_each_total_of_the_flight():
    results = [outcome("flee", [1, 1], bonus=total - 2).result for total in range(1, 14)]
    assert results == ["surprised"] * 2 + ["fight"] * 4 + ["two-costs"] * 3 + ["one-cost"] * 2 + ["clean"] * 2


@pytest.mark.parametrize(
    ("params", "modifier"),
    [
        *(({name: True}, 1) for name in ("faster", "thief", "rain", "dark")),
        *(({name: True}, -1) for name in ("tracker", "wounded", "snow")),
        ({"pursuers": 8}, 1),
        ({"pursuers": 7}, 0),
    ],
)
def test_each_circumstance_of_the_flight(params, modifier):
    assert replay("flee", [3, 4], **params).steps[0].total == 7 + modifier


@pytest.mark.parametrize(
    ("sizes", "bands"),
    [
        ((1, 4), {(1, 1): 50, (2, 3): 70, (4, 99): 90}),
        ((5, 12), {(1, 3): 35, (4, 8): 50, (9, 99): 70}),
        ((13, 24), {(1, 6): 25, (7, 16): 35, (17, 99): 50}),
        ((25, 99), {(1, 10): 10, (11, 30): 25, (31, 99): 35}),
    ],
)
def test_every_edge_of_the_evasion_table(sizes, bands):
    for party in sizes:
        for edges, chance in bands.items():
            for pursuers in edges:
                for forest in (0, 1):
                    found = odds("evade", party=party, pursuers=pursuers, forest=forest).mean
                    assert found == Fraction(min(100, chance + 25 * forest), 100)


def test_six_fleeing_twelve_should_split():
    advice = outcome("best-split", party=6, pursuers=12)
    assert (advice.splits[0].all_escape, advice.together.all_escape) == (Fraction(81, 100), Fraction(7, 10))


def test_surprise_at_the_margin():
    assert [outcome("surprise", [face, 10], party=0, foes=0).surprised for face in (5, 6, 14, 15)] == [
        "party",
        "nobody",
        "nobody",
        "foes",
    ]
    distances = [
        outcome("surprise", [7, 9], party=0, foes=0, terrain=name).distance
        for name in ("urban", "wilderness")
    ]
    assert distances == [45, 270]
    assert outcome("surprise", [1, 1], party=-5, foes=-5).distance == 5


def test_sleepers_and_stragglers():
    met = outcome("surprise", [20, 2, 10], party="+0, +0, +9 unconscious", foes=0)
    assert (met.surprised, met.party_surprised) == ("foes", 1)
    assert (
        outcome("surprise", [20, 2, 10], party="+0, +0, +9 asleep", foes=0, alone=True).party_surprised == 2
    )
    assert outcome("surprise", party="+0 asleep", foes="+0 asleep").distance is None


def test_alertness_comes_back_after_an_hour():
    assert outcome("stay-alert", [10, 9, 10, 10], turns=9).turns_alert == 3


def test_the_fighters_progressions():
    levels = range(1, 16)
    simple = [outcome("fighter", level=level, style="simple", magic=3).damage for level in levels]
    assert simple == ["1d8"] + [f"1d8+{bonus}" for bonus in (1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5)]
    scaling = [outcome("fighter", level=level, style="scaling") for level in levels]
    assert [stats.to_hit for stats in scaling] == [4] * 4 + [5] * 5 + [6] * 5 + [7]
    assert [stats.attacks for stats in scaling] == [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5]


@pytest.mark.parametrize(("blows", "attacks", "damage"), [("single", 1, "4d8+8"), ("several", 4, "1d8+2")])
def test_one_blow_or_four(blows, attacks, damage):
    stats = outcome("fighter", level=10, style="scaling", strength=13, magic=5, blows=blows)
    assert (stats.attacks, stats.damage) == (attacks, damage)


def test_a_single_blow_rolls_odd_dice_once_for_each_multiple():
    damage = outcome("fighter", level=4, style="scaling", strength=13, weapon="2d6kh1", blows="single").damage
    assert odds(damage) == odds("2d6kh1 + 2d6kh1 + 2")


def test_the_crude_figure_is_hit_points_over_mean_damage():
    crude = odds("rounds-to-kill", level=5).of("crude").mean
    assert crude == Fraction(45, 2) / (Fraction(8, 20) * Fraction(9, 2))


def test_duellists_by_level_and_by_hit_dice():
    by_numbers = odds("duel", a_hp="2d8", a_bonus=2, a_damage="1d8+2", b_hp="1d8+1", b_bonus=1)
    assert odds("duel", a_level=2, a_style="simple", a_strength=13, b_hit_dice="1+1") == by_numbers
    assert odds("duel", a_hp=9, b_hp=9, first="initiative").of("winner")["a"] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("params", "slots"),
    [
        ({"caster": "cleric", "level": 1, "wisdom": 12}, ()),
        ({"caster": "cleric", "level": 1, "wisdom": 13}, (1,)),
        ({"caster": "cleric", "level": 1, "wisdom": 18, "progression": "sorcerer"}, (1,)),
        ({"caster": "cleric", "level": 4, "wisdom": 16}, (3, 2)),
        ({"caster": "cleric", "level": 6, "wisdom": 3}, (2, 2, 1, 1)),
        ({"caster": "magic-user", "level": 14, "wisdom": 18}, (4, 4, 4, 4, 3, 3)),
        ({"caster": "elf", "level": 10}, (3, 3, 3, 3, 2)),
        ({"caster": "elf", "level": 6, "progression": "sorcerer"}, (6, 5, 3)),
    ],
)
def test_spell_slots(params, slots):
    assert outcome("spell-slots", **params).slots == slots


@pytest.mark.parametrize(
    ("params", "xp"),
    [
        ({"prime": 13}, 1048),
        ({"character_class": "Magic User", "intelligence": 7}, 899),
        ({"character_class": "elf", "intelligence": 16, "strength": 13}, 1098),
        ({"character_class": "elf", "intelligence": 18, "strength": 3}, 999),
        ({"character_class": "halfling", "strength": 13}, 1048),
    ],
)
def test_experience_rounds_down(params, xp):
    assert outcome("award-xp", xp=999, **params).xp == xp


def test_constitution_on_each_hit_die():
    assert outcome("hit-points", [1, 1, 1], level=3, constitution=18).hp == 12
    assert outcome("hit-points", [1, 4, 8], level=3, constitution=3).hp == 7
    assert outcome("hit-points", level=11, from_level=9, constitution=18).hp == 4


def test_basics_own_procedures():
    assert odds("basic-surprise").of("surprised")["party"] == Fraction(2, 9)
    assert odds("basic-oil").mean == 9
    assert odds("morale", score=7).mean == Fraction(7, 12)
    assert odds("initiative", ties="both").of("first")["both"] == Fraction(1, 6)
    assert odds("reaction").of("reaction")["unsure"] == Fraction(4, 9)
    assert odds("oil", douse=11).mean == 2 + 1 + Fraction(1, 2)


def test_what_we_invented_is_enough():
    injuries, poisons = INJURIES.shipped.rows, POISONS.shipped.rows
    assert len({row.injury for row in injuries}) >= 20
    assert {("Lost eye", False), ("Gut wound", True)} <= {(row.injury, row.kills) for row in injuries}
    assert len({row.effect for row in poisons}) >= 8
    assert {"turned Chaotic", "mad", "paralysed"} <= {row.effect for row in poisons}
    assert str(outcome("poison", [1], kind="stillwater")) == "Paralysed for 1 week."


def test_no_weapon_is_best_at_everything_or_outdone_at_everything():
    weapons = WEAPONS.shipped.rows
    merits = {
        one: [odds("strike", bonus=0, ac=ac, damage=one.name).mean for ac in (8, 14, 20)]
        + [-one.hands, one.range]
        for one in weapons
    }
    assert len({max(weapons, key=lambda one: merits[one][place]) for place in range(3)}) > 1
    for one in weapons:
        for other in set(weapons) - {one}:
            as_good = all(theirs >= ours for ours, theirs in zip(merits[one], merits[other], strict=True))
            assert not (as_good and set(one.traits) <= set(other.traits)), (one.name, other.name)
