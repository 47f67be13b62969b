"""5e stat blocks, pasted and as JSON."""

import json

import pytest

from hearthrule.readers.monsters import Strike, read_monsters

OLDER = """Weir Warden
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 20 ft., swim 40 ft.
STR DEX CON INT WIS CHA
17 (+3) 14 (+2) 15 (+2) 3 (−4) 7 (−2) 6 (−2)
Skills Stealth +4
Challenge 4 (1,100 XP)
Spellcasting. It has +5 to hit with spell attacks.
Actions
Multiattack. The warden can use its Dismal Croak.
It then makes three attacks: one with its bite and
two with its claws.
Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one
target. Hit: 7 (1d8 + 3) piercing damage plus 3 (1d6) cold damage.
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target.
Hit: 5 (1d4 + 3) slashing damage, and the target is grappled.
"""
NEWER = """## Lamp Thief
*Small Fey, Chaotic Neutral*
**AC** 15 **Initiative** +2 (12)
**HP** 10 (3d6)
**Speed** 0 ft., Fly 30 ft. (hover)
| | MOD | SAVE |
| Str 8 | −1 | −1 | Dex 15 | +2 | +2 | Con 10 | +0 | +0 |
| Int 10 | +0 | +0 | Wis 12 | +1 | +3 | Cha 8 | −1 | −1 |
**CR** 1/4 (XP 50; PB +2)
### Actions
***Multiattack.*** The thief makes two attacks, using Hook or Sling in any combination.
***Hook.*** *Melee Attack Roll:* +4, reach 5 ft. *Hit:* 5 (1d6 + 2) Slashing damage, plus 2 (1d4)
Slashing damage if the attack roll had Advantage.
### Bonus Actions
***Kick.*** *Melee Attack Roll:* +4, reach 5 ft. *Hit:* 1 Bludgeoning damage.
"""
STING = {
    "name": "Sting",
    "desc": "Melee Weapon Attack: +4 to hit. Hit: 4 (1d4 + 2) piercing damage, and the target must make "
    "a DC 11 Constitution saving throw, taking 10 (3d6) poison damage on a failed save.",
    "attack_bonus": 4,
    "damage": [{"damage_dice": "1d4+2"}, {"damage_dice": "3d6"}],
}
WASP = {
    "name": "Kiln Wasp",
    "armor_class": [{"type": "dex", "value": 12}, {"type": "spell", "value": 15}],
    "hit_dice": "3d8",
    "hit_points_roll": "3d8+3",
    "speed": {"fly": "50 ft.", "hover": True},
    "dexterity": 14,
    "wisdom": 9,
    "proficiencies": [{"value": 6, "proficiency": {"name": "Skill: Stealth"}}],
    "xp": 100,
    "actions": [STING],
}


def read(given):
    return read_monsters((given if isinstance(given, str) else json.dumps(given)).encode(), "pasted.txt")


def figures(monster):
    return (monster.ac, monster.hp, monster.hit_dice, monster.speed, monster.perception, monster.stealth)


def test_both_layouts_read_from_one_paste():
    findings = read(OLDER + "\n" + NEWER)
    warden, thief = findings.monsters
    assert (warden.name, thief.name, findings.unread) == ("Weir Warden", "Lamp Thief", ())
    assert (figures(warden), warden.xp) == ((14, "6d10+12", "6", 20, -2, 4), 1100)
    assert warden.attacks == (Strike("Bite", "1d8+3+1d6", 1, 5), Strike("Claw", "1d4+3", 2, 5, "grapple"))
    assert (figures(thief), thief.xp) == ((15, "3d6", "3", 30, 1, 2), 50)
    assert thief.attacks == (Strike("Hook", "1d6+2", 2, 4),)
    assert "does not walk" in thief.notes
    assert "Kick" in thief.notes


def test_scores_may_each_have_their_own_lines():
    scores = "STR\n17 (+3)\nDEX\n14 (+2)\nCON\n15 (+2)\nINT\n3 (-4)\nWIS\n18 (+4)\nCHA\n6 (-2)\n"
    text = OLDER[: OLDER.index("STR")] + scores + OLDER[OLDER.index("Challenge") :]
    assert figures(read(text).monsters[0])[4:] == (4, 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Hit Points 45 (6d10 + 12)\n", "", "Hit Points"),
        ("Armor Class 14 (natural armor)\n", "", "Armor Class"),
        ("6d10 + 12", "six dice", "hit points"),
        ("20 ft.", "slow", "speed"),
        ("7 (1d8 + 3) piercing", "7 (1d8 + ) piercing", "damage of Bite"),
        ("7 (−2) 6 (−2)", "", "ability scores"),
    ],
)
def test_a_damaged_block_is_named_with_its_cause(old, new, cause):
    findings = read(OLDER.replace(old, new) + NEWER)
    assert [monster.name for monster in findings.monsters] == ["Lamp Thief"]
    (unread,) = findings.unread
    assert unread.name == "Weir Warden"
    assert cause in unread.cause


def test_an_unclear_multiattack_is_asked_about():
    (unread,) = read(OLDER.replace("three attacks:", "as many attacks as it likes:")).unread
    assert "could not be worked out" in unread.cause


@pytest.mark.parametrize(
    "given",
    [
        WASP,
        [WASP],
        {"count": 1, "results": [WASP]},
        WASP | {"wisdom": 9.0},
        f"```json\n{json.dumps(WASP)}\n```",
    ],
)
def test_json_gives_every_figure(given):
    (wasp,) = read(given).monsters
    assert figures(wasp) == (12, "3d8+3", "3", 50, -1, 6)
    assert wasp.attacks == (Strike("Sting", "1d4+2", 1, 4, "poison"),)
    assert "AC 12, or 15 (spell)" in wasp.notes


OPEN5E = {
    "name": "Kiln Wasp",
    "armor_class": 12,
    "hit_points": 16,
    "hit_dice": "3d8+3",
    "dexterity": 14,
    "constitution": 12,
    "wisdom": 9,
    "perception": 3,
    "challenge_rating": "1/2",
}
LISTS = {"speed": {"walk": 10, "fly": 50}, "skills": {"stealth": 6}, "actions": [STING], "reactions": None}


@pytest.mark.parametrize(
    "given",
    [
        {"count": 1, "results": [OPEN5E | LISTS | {"legendary_actions": ""}]},
        OPEN5E | LISTS | {"hit_dice": "3d8", "challenge_rating": 0.5},
        [
            {
                "pk": "wasp",
                "fields": OPEN5E | {f"{key}_json": json.dumps(value) for key, value in LISTS.items()},
            }
        ],
    ],
)
def test_open5e_gives_every_figure(given):
    (wasp,) = read(given).monsters
    assert (figures(wasp), wasp.xp) == ((12, "3d8+3", "3", 10, 3, 6), 100)
    assert wasp.attacks == (Strike("Sting", "1d4+2", 1, 4, "poison"),)


@pytest.mark.parametrize("scores", [{"ability_scores": {"dexterity": 14}}, {"ability_score_dexterity": 14}])
def test_the_later_layouts_of_open5e_are_named(scores):
    (unread,) = read([{"name": "Kiln Wasp", "armor_class": 12} | scores]).unread
    assert "Open5e's version 2" in unread.cause


def test_json_is_reported_monster_by_monster():
    findings = read([WASP | {"name": "Husk", "armor_class": []}, 7, WASP])
    assert [monster.name for monster in findings.monsters] == ["Kiln Wasp"]
    assert [unread.name for unread in findings.unread] == ["Husk", "Entry 2"]
    assert "armor_class" in findings.unread[0].cause


def test_json_that_is_cut_short_is_named():
    (unread,) = read(json.dumps([WASP])[:-20]).unread
    assert (unread.name, "cut short" in unread.cause) == ("pasted.txt", True)
