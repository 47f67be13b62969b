"""Each field's grammar: what it reads, and what it asks about instead of guessing."""

from pathlib import Path
from textwrap import fill

import pytest
from msgspec.structs import replace

from hearthrule.readers.monsters import read_monsters
from hearthrule.readers.monsters.passages import read_passages

MISREAD = Path(__file__).parents[1] / "data" / "misread"
ASKED = "asked"


def read(text, game=None, scale=None):
    return read_monsters(text.encode(), "pasted.txt", scale, game)


def figure(text, name, game=None):
    """One figure of the text's only monster, or `ASKED`."""
    findings = read(text, game)
    if findings.unread:
        assert not findings.monsters
        return ASKED
    (monster,) = findings.monsters
    if name == "attacks":
        return "; ".join(f"{one.times} {one.name} {one.damage}".strip() for one in monster.attacks)
    if name == "specials":
        return [one.special for one in monster.attacks]
    return getattr(monster, name)


def line(ac="7 [12]", hd="2", att="1 × bite (1d6)", mv="120' (40')", more=""):
    return f"Fen hound: AC {ac}, HD {hd}, Att {att}, MV {mv}{more}"


def fifth(actions, points="26 (4d8 + 8)", speed="30 ft.", rest="Challenge 1 (200 XP)"):
    return f"Crag ape\nMedium beast, unaligned\nArmor Class 13\nHit Points {points}\nSpeed {speed}\n{rest}\nActions\n{actions}"


def action(name, result="5 (1d6 + 2) bludgeoning damage.", kind="Melee"):
    return f"{name}. {kind} Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: {result}\n"


@pytest.mark.parametrize(
    ("file", "right"),
    [
        ("labelled-lines.txt", {"attacks": "2 claws 1d4; 1 bite 1d6", "morale": 12, "speed": 20}),
        ("att-dmg-pairing.txt", {"speed": ASKED}),
        ("cl-xp.txt", {"xp": 30, "speed": 40}),
        ("speed-bracket.txt", {"speed": ASKED}),
        ("phantom-attack.txt", {"attacks": "1 snout/hoof 2d4"}),
        ("repeat-sign.txt", {"attacks": ASKED}),
        ("described-first.txt", {"name": "Tomb crawler"}),
        ("second-damage.txt", {"attacks": "1 Bite 1d6+2+2d6"}),
        ("attack-name-lost.md", {"attacks": "2 Claw 1d6+2"}),
        ("multiattack.txt", {"attacks": "2 Fist 1d6+2"}),
        ("html-abilities.md", {"stealth": 4, "perception": 0}),
        ("hp-mismatch.txt", {"hp": ASKED}),
        ("movement-label.txt", {"name": "Mill ogre", "speed": 30, "hp": "4d8+1", "attacks": "1 club 1d10"}),
        ("module-style.txt", {"attacks": "1 attack 2d4", "speed": 20}),
        ("save-class.txt", {"attacks": "1 attack 1d4; 1 attack 1d4; 1 attack 1d8", "xp": 300}),
        ("hp-dice.txt", {"hp": "1d4", "hit_dice": "1/2"}),
        ("label-in-prose.txt", {"ac": 13, "morale": 7, "notes": "when coiled it has AC 4"}),
        ("br.md", {"ac": 13, "hp": "4d8+8", "speed": 30, "xp": 200}),
        ("no-hit-word.md", {"attacks": "1 Ram 1d8+2"}),
    ],
)
def test_blocks_that_are_easy_to_misread(file, right):
    text = (MISREAD / file).read_text("utf-8")
    assert {name: figure(text, name) for name in right} == right


@pytest.mark.parametrize(("game", "speed"), [("basic-fantasy", 90), ("ose", 30)])
def test_damage_goes_to_the_attack_that_it_names(game, speed):
    text = (MISREAD / "att-dmg-pairing.txt").read_text("utf-8")
    assert (figure(text, "attacks", game), figure(text, "speed", game)) == ("2 claws 1d4; 1 bite 3d6", speed)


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


def test_an_effect_stays_with_its_attack():
    typed = "2 claws + paralysis, 1 sting, 1 gaze, Dmg 1d4 claw, 1d6 + poison sting, petrification gaze"
    assert figure(line(att=typed), "specials") == ["paralysis", "poison", "petrification"]


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("1/4", "1d2"),
        ("¼", "1d2"),
        ("1-4 hp", "1d4"),
        ("½* (1d4 hit points)", "1d4"),
        ("1 Hit Point", "1"),
        ("9** (+8)", "9d8"),
        ("3-7", ASKED),
        ("1½", ASKED),
        ("2 3", ASKED),
    ],
)
def test_hit_dice(typed, right):
    assert figure(line(hd=typed), "hp") == right


def test_a_bonus_beside_the_hit_dice_goes_with_its_size():
    found = read(line(hd="10 (+9) or 12 (AB +10)")).monsters
    assert [(one.hp, one.attacks[0].bonus) for one in found] == [("10d8", 9), ("12d8", 10)]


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


def test_dice_with_no_label_are_never_dropped():
    assert figure("Fen hound: AC 7 [12], HD 2, MV 12\nWeapons: club 1d6", "attacks") == ASKED
    assert figure("Fen hound: AC 7 [12], HD 2, MV 12, NA 1d6", "attacks") == ""


ROWS = "Armour Class\t7 [12]\nHit Dice\t2 (9hp)\nAttacks\t1 × bite (1d6)\nMovement\t120’ (40’)\nMorale\t8\n"


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (None, "Fen hound\nIt hunts by night, in packs that come down from the\nNorth.\n" + ROWS),
        (None, "## Fen hound\n\nLean hounds of reed beds\n\n" + ROWS),
        (None, "# Marsh beasts\n\nFen hound\n" + ROWS),
        (None, "Fen hound\n" + ROWS.replace("\t", "\n")),
        (None, "Fen hound\n" + ROWS.replace("Attacks", "Habitat: bogs\nDamage reduction: none\nAttacks")),
        (None, "Fen hound. Lean and grey. " + line(more=", ML 8").partition(": ")[2]),
        (
            "bx",
            "Fen hound\nArmor Class: 7    No. Appearing: 1-6 (2-12)\nHit Dice: 2    Save As: Fighter: 1\n"
            "Move: 120' (40')    Morale: 8\nAttacks: 1 bite    Treasure Type: D\nDamage: 1-6    Alignment: Neutral",
        ),
        ("labyrinth-lord", "Fen hound (AL N, MV 120' (40'), AC 7, HD 2, #AT 1 (bite), DG 1d6, SV F1, ML 8)"),
        (
            "swords-wizardry",
            "**Fen hound**\n**Hit Dice:** 2\n**Armor Class:** 7 [12]\n**Attacks:** bite (1d6)\n**Saving Throw:** 16\n"
            "**Special:** None\n**Move:** 12\n**Morale:** 8\n**Challenge Level/XP:** 2/30",
        ),
        (
            "basic-fantasy",
            "Fen hound*\nArmor Class: 12\nHit Dice: 2\nNo. of Attacks: 1 bite\nDamage: 1d6 bite\n"
            "Movement: 40' Swim 20'\nNo. Appearing: 2d4, Wild 3d6\nSave As: Fighter: 2\nMorale: 8\nXP: 75",
        ),
    ],
)
def test_each_game_s_usual_layout(game, text):
    figures = [figure(text, name, game) for name in ("name", "ac", "hp", "speed", "attacks", "morale")]
    assert figures == ["Fen hound", 12, "2d8", 40, "1 bite 1d6", 8]


@pytest.mark.parametrize("width", range(24, 70, 3))
def test_wrapping_at_any_width_changes_nothing(width):
    lines = [
        line(att="2 claws + hug, 1 bite, Dmg 1d4 claw, 2d6 hug, 1d6 + poison bite", more=", ML 8"),
        line(hd="3 + 1", att="1 touch, Dmg Save Drain", more=", ML 9, XP 50").replace("Fen", "Moor"),
        *fifth("Multiattack. It makes two Frost Axe attacks.\n" + action("Frost Axe")).split("\n"),
    ]
    whole, wrapped = (read("\n".join(fill(one, size) for one in lines)) for size in (999, width))
    assert (len(whole.monsters), wrapped.unread) == (3, ())
    assert [replace(one, notes="") for one in wrapped.monsters] == [
        replace(one, notes="") for one in whole.monsters
    ]


def test_a_description_that_could_be_the_name_is_asked_about():
    assert figure("Fen hound\nLean grey beasts\n" + ROWS, "name") == ASKED


def test_blocks_of_any_kind_may_follow_each_other_and_no_line_is_lost():
    text = (
        f"Bog Newt\nSlow and wet.\n{ROWS}Slime: Hard to hold.\nCave Newt\nPale and blind.\n{ROWS}"
        f"\n{fifth(action('Fist'))}\n{line()}\nThey hunt at dusk.\n"
    )
    passages = read_passages(text.encode(), "pasted.txt")
    names = [(one.question or one.monsters[0]).name for one in passages]
    assert names == ["Bog Newt", "Cave Newt", "Crag ape", "Fen hound", "Line 27"]
    assert "\n".join(one.text for one in passages) == text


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
    "actions",
    [
        "Multiattack. It makes two claw attacks. " + action("Bite").strip() + " " + action("Claw"),
        "__Multiattack.__ It makes two claw attacks.\n" + action("Claw").replace("Claw.", "**Claw**."),
        "Multiattack: It makes two claw attacks.\n" + action("Claw").replace("Claw. ", "Claw\n"),
        "<p><em><strong>Multiattack.</strong></em> It makes two claw attacks.</p>\n" + action("Claw"),
    ],
)
def test_the_layout_of_actions(actions):
    assert figure(fifth(actions), "attacks") == "2 Claw 1d6+2"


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


@pytest.mark.parametrize(
    ("hd", "right", "is_said"),
    [
        ("6; HP 41", "41", False),
        ("2, hp 9", "9", False),
        ("2, hp 7 ☐☐☐☐☐ ☐☐", "7", False),
        ("12 (50 hp)", "50", False),
        ("4 (hp 26)", "26", False),
        ("2 (9hp)", "2d8", False),
        ("3+1 (14hp)", "3d8+1", False),
        ("1, hp 4, 6, 3", "1d8", True),
        ("1 (4/6/3 hp)", "1d8", True),
    ],
)
def test_stated_hit_points_are_used_unless_they_are_the_printed_average(hd, right, is_said):
    (monster,) = read(line(hd=hd)).monsters
    assert (monster.hp, bool(monster.unused)) == (right, is_said)


@pytest.mark.parametrize("hp", ["0", "12 or 20", "1,200"])
def test_doubtful_hit_points_are_asked_about(hp):
    assert figure(line(more=f", hp {hp}"), "hp") == ASKED


@pytest.mark.parametrize("hd", ["3 to 4 (20 hp)", "3 to 4, hp 20"])
def test_one_figure_is_not_the_hit_points_of_every_size(hd):
    assert [(one.hp, len(one.unused)) for one in read(line(hd=hd)).monsters] == [("3d8", 1), ("4d8", 1)]


def test_a_footnote_mark_is_a_note():
    (monster,) = read(line(ac="15 ‡", mv="30'"), "basic-fantasy").monsters
    assert (monster.ac, monster.notes) == (15, "AC: 15 ‡.")


@pytest.mark.parametrize("hd", ["2 to 3 (9/20hp)", "2 / 3 (9 / 20hp)", "2 (9hp) or 3 (20hp)"])
def test_each_size_takes_its_own_hit_points(hd):
    assert [(one.hp, one.unused) for one in read(line(hd=hd)).monsters] == [("2d8", []), ("20", [])]
