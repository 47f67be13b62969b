"""Whole stat blocks, however they are laid out."""

from textwrap import fill

import pytest
from msgspec.structs import replace
from stat_blocks import ASKED, MISREAD, action, fifth, figure, line, read

from hearthrule.readers.monsters.passages import read_passages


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
