"""Attacks and their damage: what is read, and what is asked about instead of guessed."""

import pytest
from stat_blocks import ASKED, MISREAD, action, fifth, figure, line


@pytest.mark.parametrize(("game", "speed"), [("basic-fantasy", 90), ("ose", 30)])
def test_damage_goes_to_the_attack_that_it_names(game, speed):
    text = (MISREAD / "att-dmg-pairing.txt").read_text("utf-8")
    assert (figure(text, "attacks", game), figure(text, "speed", game)) == ("2 claws 1d4; 1 bite 3d6", speed)


def test_an_effect_stays_with_its_attack():
    typed = "2 claws + paralysis, 1 sting, 1 gaze, Dmg 1d4 claw, 1d6 + poison sting, petrification gaze"
    assert figure(line(att=typed), "specials") == ["paralysis", "poison", "petrification"]


def test_dice_with_no_label_are_never_dropped():
    assert figure("Fen hound: AC 7 [12], HD 2, MV 12\nWeapons: club 1d6", "attacks") == ASKED
    assert figure("Fen hound: AC 7 [12], HD 2, MV 12, NA 1d6", "attacks") == ""


@pytest.mark.parametrize(
    ("wording", "right"),
    [
        ("makes three attacks: one with its fist and two with its claws.", "1 Fist; 2 Claws"),
        ("makes two Fist attacks and one Claw attack, or it makes two Rock attacks.", "2 Fist; 1 Claws"),
        ("makes two fist attacks or three claw attacks.", "2 Fist"),
        ("makes two Claw or Fist attacks.", "2 Claws"),
        ("makes three attacks, using Fist, Claws, or Rock in any combination.", "3 Fist"),
        ("makes two ranged attacks.", "2 Rock"),
        ("attacks once with its fist and twice with its claws.", "1 Fist; 2 Claws"),
        ("makes two attacks, only one of which can be a fist.", "2 Claws"),
        ("makes one Fist attack, uses Roar, and makes two Claw attacks.", "1 Fist; 2 Claws"),
        ("makes two Fist attacks. It can replace one attack with a Rock attack.", "2 Fist"),
        ("makes two Fist attacks. It then makes one Claw attack.", ASKED),
        ("makes four attacks: one with its fist and two with its claws.", ASKED),
        ("makes one fist attack and one tail attack.", ASKED),
        ("makes two fist attacks for each of its arms.", ASKED),
        ("makes 1d4 fist attacks.", ASKED),
    ],
)
def test_a_multiattack_gives_its_first_routine(wording, right):
    actions = action("Fist") + action("Claws") + action("Rock", kind="Ranged") + "Roar. All are deafened."
    found = figure(fifth(f"Multiattack. The ape {wording}\n{actions}"), "attacks")
    assert found.replace(" 1d6+2", "") == right


@pytest.mark.parametrize(
    ("result", "right"),
    [
        ("5 (1d6 + 2) piercing damage, and the target takes 7 (2d6) fire damage.", "1d6+2+2d6"),
        ("5 (1d6 + 2) piercing damage plus an extra 3 (1d6) cold damage and 1 fire damage.", "1d6+2+1d6+1"),
        (
            "5 (1d6 + 2) piercing damage, or 6 (1d8 + 2) piercing damage if used with two hands, plus 2 (1d4) acid damage.",
            "1d6+2+1d4",
        ),
        ("5 (1d6 + 2) piercing damage plus 7 (2d6) radiant damage if the target is undead.", "1d6+2"),
        (
            "5 (1d6 + 2) piercing damage. The target must succeed on a saving throw or take 7 (2d6) poison damage.",
            "1d6+2",
        ),
        ("5 (1d6 + 2) piercing damage. The target also suffers 7 (2d6) fire damage.", ASKED),
        ("5 (1d6 + 2) piercing damage plus 7 (2d6) fire.", ASKED),
        ("15 (1d6 + 2) piercing damage.", ASKED),
        ("5 (1d6 + 2) piercing damage. It takes 3 (1d6) fire damage and falls if it is Small.", ASKED),
    ],
)
def test_every_amount_of_damage_is_added_or_has_a_condition(result, right):
    assert figure(fifth(action("Bite", result)), "attacks").removeprefix("1 Bite ") == right


@pytest.mark.parametrize(
    ("att", "right"),
    [
        ("1 × bite (1d10), 1 × gaze (petrification)", "1 bite 1d10; 0 gaze"),
        ("2 claws/1 fiery breath, Dmg 1d4/1d4/6d8", "2 claws 1d4; 0 fiery breath 6d8"),
        ("1 × bite (1d6), spells", "1 bite 1d6; 0 spells"),
        ("1 × magic sword (1d8), 1 × crossbow bolt (1d6)", "1 magic sword 1d8; 1 crossbow bolt 1d6"),
        ("1 × magic sword", ASKED),
    ],
)
def test_a_power_is_not_rolled_to_hit(att, right):
    assert figure(line(att=att), "attacks") == right


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (line(att="2 × ten-\ntacle (1d4)"), "2 tentacle 1d4"),
        (line(att="2 × claw -\n1d4, bite - 1d6"), "2 claw 1d4; 1 bite 1d6"),
        (
            fifth(
                "Multiattack. It makes two ten-\ntacle attacks.\n" + action("Tentacle", "3 (1d6) dam-\nage.")
            ),
            "2 Tentacle 1d6",
        ),
    ],
)
def test_a_dash_is_no_part_of_an_attack(text, right):
    assert figure(text, "attacks") == right


@pytest.mark.parametrize("words", ["is reduced", "decreases"])
def test_a_lower_hit_point_maximum_is_no_energy_drain(words):
    result = f"3 (1d6) acid damage. Its hit point maximum {words} by an amount equal to the damage."
    assert figure(fifth(action("Slam", result)), "specials") == ["lower hit point maximum"]


@pytest.mark.parametrize(
    ("att", "right"),
    [
        ("+3 glaive (1d10+3)", "1 +3 glaive 1d10+3"),
        ("+3 glaive, Dam 1d10+3", "1 +3 glaive 1d10+3"),
        ("1 × flail +1 (1d6+1)", "1 flail +1 1d6+1"),
        ("1 × flail+1 (2-7)", "1 flail+1 1d6+1"),
        ("2 × +1 sabre (1d8+2)", "2 +1 sabre 1d8+2"),
        ("2 +1 sabres (1d8+1)", "2 +1 sabres 1d8+1"),
        ("1 bite (1d4), +2 pike (1d6+2)", "1 bite 1d4; 1 +2 pike 1d6+2"),
        ("1 bite (1d4) and +2 pike (1d6+2)", "1 bite 1d4; 1 +2 pike 1d6+2"),
        ("1 bite (1d4) or +2 pike (1d6+2)", "1 bite 1d4"),
        ("1 bite (1d4) + 2 claws (1d3)", "1 bite 1d4; 2 claws 1d3"),
        ("1 bite (1d4)+2 claws (1d3)", "1 bite 1d4; 2 claws 1d3"),
        ("1 bite (1d6) + tail (2-8)", "1 bite 1d6; 1 tail 2d4"),
        ("1 bite (1d4) +2 pike (1d6+2)", ASKED),
        ("+2 pike (1d6)", ASKED),
        ("+ 2 pike (1d6+2)", ASKED),
        ("1 bite +4 (1d6+1)", ASKED),
        ("+2 (1d6+2)", ASKED),
        ("8 tendrils, D paralysis", "8 tendrils"),
    ],
)
def test_a_plus_is_never_a_count(att, right):
    assert figure(line(att=att), "attacks") == right


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("1-6+2", "1d6+2"),
        ("2-8 + 1", "2d4+1"),
        ("2-7+1", "1d6+2"),
        ("1-6-1", "1d6-1"),
        ("2+1-8", "1d8+2"),
        ("1-6+1-4", "1d6+1d4"),
        ("1d8+1-4", "1d8+1d4"),
        ("1-4x10", "1d4*10"),
        ("0-3", "1d4-1"),
        ("100-400", "100d4"),
        ("1d6-1", "1d6-1"),
        ("2-7x10", ASKED),
        ("1-7+1", ASKED),
        ("6-1", ASKED),
        ("1d6-1-4", ASKED),
        ("1d6-3d6", ASKED),
        ("1-2d6", ASKED),
    ],
)
def test_a_range_is_never_a_subtraction(typed, right):
    attack = right if right == ASKED else f"1 bite {right}"
    assert figure(line(att=f"1 bite, D {typed}"), "attacks") == attack
    assert figure(line(att=f"1 × bite ({typed})"), "attacks") == attack
    assert figure(line(hd=f"{typed} hp"), "hp") == right
    assert figure(line(more=f", hp {typed}"), "hp") == right
