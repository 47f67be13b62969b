"""Armour class, movement and the lesser figures: what is read, and what is asked about instead of guessed."""

import pytest
from stat_blocks import ASKED, action, fifth, figure, line, read


@pytest.mark.parametrize(
    ("game", "ac", "mv", "right"),
    [
        ("bx", "7", "90' (30')", (12, 30)),
        ("bx", "7", "60'", (12, 20)),
        ("bx", "14", "60'", ASKED),
        ("ose", "14", "30' (10')", (14, 10)),
        ("labyrinth-lord", "-1", "20' (7')", (20, 7)),
        ("swords-wizardry", "5", "9 (Fly 18)", (14, 30)),
        ("swords-wizardry", "5 [14]", "6/12 (swimming)", (14, 20)),
        ("basic-fantasy", "10", "40'", (10, 40)),
        ("basic-fantasy", "13", "50' (10')", (13, 50)),
        ("basic-fantasy", "15 (11)", "30' (10') Swim 60' (15')", (15, 30)),
        ("basic-fantasy", "13", "Fly 120' (10')", (13, 120)),
        ("basic-fantasy", "13", "20' Unarmored 40'", (13, 20)),
        ("basic-fantasy", "7 [12]", "60' (20')", (12, 20)),
        ("5e", "9", "30 ft., climb 20 ft.", (9, 30)),
        ("bx", "7", "50' (10')", ASKED),
        (None, "15", "30' (10')", ASKED),
        (None, "15", "60' (20')", ASKED),
        (None, "15", "90' (30')", ASKED),
        ("basic-fantasy", "15", "90' (30')", (15, 90)),
        (None, "15", "120' (40')", (15, 40)),
        (None, "15", "120'", ASKED),
        (None, "7 [12]", "120 yards", ASKED),
        (None, "7 [12]", "12 squares", ASKED),
        (None, "7 [12]", "120' (40') 60'", ASKED),
        (None, "14 15 17", "12", ASKED),
        (None, "4/7", "12", ASKED),
        (None, "6 (13)", "12", (13, 40)),
    ],
)
def test_the_game_settles_armour_class_and_movement(game, ac, mv, right):
    found = figure(line(ac=ac, mv=mv), "ac", game), figure(line(ac=ac, mv=mv), "speed", game)
    assert found == ((ASKED, ASKED) if right == ASKED else right)


def test_a_scale_overrides_that_of_the_game():
    assert read(line(ac="9"), "ose", "ascending").monsters[0].ac == 9


@pytest.mark.parametrize(
    ("more", "name", "right"),
    [
        (", CL/XP B/10", "xp", 10),
        ("; Challenge Level/XP: 9/1,100", "xp", 1100),
        (", CL/XP 30", "xp", ASKED),
        (", XP 2/30", "xp", ASKED),
        (", XP 1.5k", "xp", ASKED),
        (", ML 7 at first, 12 once engaged", "morale", 7),
        (", ML 7-9", "morale", ASKED),
        (", SA poison, ML 9, Int 5", "morale", 9),
        ("\nMoral: 9", "morale", ASKED),
        (", THAC0 18 [+4]", "attacks", ASKED),
        (", ML 8. Its lair has AC 2 walls.", "ac", 12),
    ],
)
def test_a_number_is_taken_only_if_the_rest_is_a_remark(more, name, right):
    assert figure(line(more=more), name) == right


@pytest.mark.parametrize(
    ("rest", "name", "right"),
    [
        (
            "|STR|DEX|CON|INT|WIS|CHA|\n|-|-|-|-|-|-|\n|10 (+0)|18 (+4)|14 (+2)|2 (-4)|10 (+0)|6 (-2)|",
            "stealth",
            4,
        ),
        ("Str 10, Dex 18, Con 14, Int 2, Wis 12, Cha 6\nSaving Throws Dex +6, Wis +3", "perception", 1),
        ("STR DEX CON INT WIS CHA\n10 (+0) 18 (+2) 14 (+2) 2 (-4) 10 (+0) 6 (-2)", "stealth", ASKED),
        ("10 (+0) 18 (+4) 14 (+2) 2 (-4) 10 (+0) 6 (-2)", "stealth", ASKED),
        ("Skills Perception +3,\nStealth +5\nShadowy. It has Stealth +9 at night.", "stealth", 5),
        ("Senses passive Perception 14", "perception", 4),
        ("CR 10 (XP 5,900, or 7,200 in lair; PB +4)", "xp", 5900),
        ("Challenge 1/4", "xp", 50),
        ("Challenge 0 (0 or 10 XP)", "xp", 0),
    ],
)
def test_skills_and_experience(rest, name, right):
    assert figure(fifth(action("Fist"), rest=rest), name) == right


@pytest.mark.parametrize(
    ("mv", "right"),
    [
        ("0 (swim 18)", 60),
        ("0 (Fly 24)", 80),
        ("0 (18 swimming)", 60),
        ("0 (burrow 3, fly 12)", 40),
        ("swim 6 (fly 18)", 60),
        ("6 (fly 18)", 20),
        ("0 (rooted)", 0),
        ("0' (0')", 0),
        ("0 (18)", ASKED),
        ("0 (teleports 18)", ASKED),
    ],
)
def test_a_speed_in_brackets_serves_a_monster_that_does_not_walk(mv, right):
    assert figure(line(mv=mv), "speed") == right


def test_a_footnote_mark_is_a_note():
    (monster,) = read(line(ac="15 ‡", mv="30'"), "basic-fantasy").monsters
    assert (monster.ac, monster.notes) == (15, "AC: 15 ‡.")
