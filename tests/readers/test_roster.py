import csv
import io

import pytest
import xlsxwriter
from workbooks import ods

from hearthrule import Campaign, InputError
from hearthrule.campaign import house_rules
from hearthrule.campaign.party import import_roster
from hearthrule.readers.roster import read_roster

ROWS = [
    ["Name", "Class", "Level", "HP", "AC", "Str", "Armour", "Shield", "Weapon", "Skills", "Gold"],
    ["Odo", "Fighter", 4, "9/12", 17, 16, "Plate", "yes", "Sword +1", "Ride +6; Jump 3", 1150],
    ["Íde", "Elf", 1, 5, 10, 8, "", "no", "dagger", "", 0],
]
PARTY = [
    {
        "name": "Odo",
        "character_class": "fighter",
        "level": 4,
        "hp": 9,
        "max_hp": 12,
        "ac": 17,
        "strength": 16,
        "armour": "plate",
        "shield": 1,
        "weapon": "sword",
        "magic": 1,
        "skills": ("Ride +6", "Jump +3"),
        "gold": 1150,
    },
    {
        "name": "Íde",
        "character_class": "elf",
        "hp": 5,
        "max_hp": 5,
        "ac": 10,
        "strength": 8,
        "weapon": "dagger",
    },
]


def saved(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def imported(data, scale=None, house=None):
    """The party that a file gives, and all that is said of it."""
    with Campaign("no such folder/never saved") as campaign, campaign.look() as play:
        if house:
            house_rules.set_house(play, house)
        import_roster(play, read_roster(data, "party.csv", scale), replacing=False)
        return play.party, "\n".join(play.account)


def one(header, cell, **settings):
    [found], said = imported(saved([["Name", header], ["Odo", cell]]), **settings)
    return found, said


def figures(character, names):
    return {name: getattr(character, name) for name in names}


def assert_is_the_party(party):
    assert [figures(*pair) for pair in zip(party, PARTY, strict=True)] == PARTY


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saved_copies_give_the_same_party(separator, encoding):
    party, said = imported(saved([["The Tuesday party"], [], *ROWS[:2], [], ROWS[2]], separator, encoding))
    assert_is_the_party(party)
    assert said == imported(saved(ROWS))[1]


def test_a_workbook_gives_its_roster_and_names_the_other_sheets():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in {"Loot": [["Name", "Gold"], ["Crown", 900]], "Party": ROWS}.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    party, said = imported(file.getvalue())
    assert_is_the_party(party)
    assert "Only the sheet 'Party' was read, not 'Loot'." in said


def test_an_ods_file_gives_the_same_party():
    assert_is_the_party(imported(ods(ROWS))[0])


@pytest.mark.parametrize(
    ("header", "cell", "fields"),
    [
        *(("GP", gold, {"gold": 1150}) for gold in ("1,150", "1\u202f150", "1150 gp", "1150.00")),
        *(("perception", f"{dash}1", {"perception": -1}) for dash in "-–—−"),
        ("Perception", "+2", {"perception": 2}),
        ("Perception", "+12", {"perception": 12}),
        ("Perception bonus", "12", {"perception": 12}),
        ("Perception", "—", {"perception": 0}),
        ("HIT POINTS", "9 of 12", {"hp": 9, "max_hp": 12}),
        ("Armor Class", "7 [12]", {"ac": 12}),
        ("Armor", "Chain + shield", {"armour": "chain", "shield": 1, "ac": 15}),
        ("Armor", "Plate mail, no shield", {"armour": "plate", "shield": 0, "ac": 16}),
        ("Armor", "Shield", {"armour": "none", "shield": 1, "ac": 11}),
        *(
            ("Armor", text, {"armour": "chain +1", "ac": 15})
            for text in ("Chain +1", "+1 chain mail", "Chainmail+1", "Chain (+1)")
        ),
        ("Armor", "Leather +2 & shield +1", {"armour": "leather +2", "shield": 2, "ac": 16}),
        ("Armor", "Leather +1 shield", {"ac": 14}),
        *(
            ("Speed (ft)", text, {"speed": 40})
            for text in ("120' (40')", "40 (120)", "120/40", "40 ft a round")
        ),
        *(("STR", text, {"strength": 16}) for text in ("16 (+2)", "+2 (16)", "16/+2", "16 +2")),
        ("STR", "4 (-2)", {"strength": 4}),
        ("STR", "10", {"strength": 10}),
        *(
            ("Class", text, {"character_class": "magic-user", "level": 3})
            for text in ("Magic-User 3", "MU3", "M-U/3", "3rd level mage", "Wizard (level 3)")
        ),
        ("Weapon", "+2 Two-handed sword", {"weapon": "two-handed sword", "magic": 2}),
        ("Weapon", "Sword, two-handed +1", {"weapon": "two-handed sword", "magic": 1}),
        ("Weapon", "Sword, +1", {"weapon": "sword", "magic": 1}),
        ("Weapon", "Sword -1", {"weapon": "sword", "magic": -1}),
        ("Weapon", "Longbow", {"weapon": "long bow", "notes": ""}),
        ("Weapon", "1d12-1", {"weapon": "1d12-1", "magic": 0}),
        ("Armour", "Leather, shield, helmet", {"ac": 13, "notes": "Armour: Leather, shield, helmet"}),
        ("Weapon", "1d8+1", {"weapon": "1d8+1", "magic": 0}),
        *(
            ("Weapon", text, {"weapon": "sword", "magic": 0})
            for text in ("Sword (1d8)", "sword d8", "Sword, 1d8", "Longsword (d8)")
        ),
        ("Weapon", "Sword +1 (1d8+1)", {"weapon": "sword", "magic": 1}),
        ("Skills", "Lore (herbs, fungi): 3, Hide (−1)", {"skills": ("Lore (herbs, fungi) +3", "Hide -1")}),
        ("Spells", "Sleep, Web (2)\n", {"spells": ("Sleep 1", "Web 2")}),
        ("Spells", "Light\nSilence 15' radius 2", {"spells": ("Light 1", "Silence 15' radius 2")}),
        ("Spells", "Silence, 15' radius 2", {"spells": ("Silence, 15' radius 2",)}),
        ("Spells", "Light 1, Silence, 15' radius 2", {"spells": ("Light 1", "Silence, 15' radius 2")}),
    ],
)
def test_cells_are_read_as_people_type_them(header, cell, fields):
    assert figures(one(header, cell)[0], fields) == fields


@pytest.mark.parametrize(
    ("header", "cell", "fields", "words"),
    [
        ("HP", "-3/12", {"hp": 0, "max_hp": 12}, "HP -3 is read as 0"),
        ("HP", "7", {"max_hp": 7}, "max HP 7"),
        ("Move", "60'", {"speed": 60}, "read as feet a round: 60'"),
        ("Move", "120'", {"speed": 40}, "is read as 40 ft a round"),
        ("Move (ft/turn)", "60", {"speed": 20}, "is read as 20 ft a round"),
        ("Move", '12"', {"speed": 40}, "is read as 40 ft a round"),
        ("Descending AC", "2", {"ac": 17}, "read as descending"),
        ("AC", "10", {"ac": 10}, "read as ascending"),
        ("GP", "1.150", {"gold": 1150}, "1.150 is read as 1150"),
        ("Str", "16 (+3)", {"strength": 16}, "modifier beside a score is not read"),
        ("Class", "MU", {"character_class": "magic-user"}, "'MU' is read as magic-user"),
        ("Class", "Cl", {"character_class": "cleric"}, "'Cl' is read as cleric"),
        ("Class", "Human Fighter", {"notes": "Class: Human Fighter"}, "is read as fighter"),
        ("Armour", "Studded leather", {"ac": 12, "notes": "Armour: Studded leather"}, "is read as leather"),
        ("Shield", "Shield +1", {"shield": 2}, "adds 2 to AC"),
        ("Weapon", "Longsword", {"weapon": "sword"}, "'Longsword' is read as sword"),
        ("Weapon", "Silvered short sword", {"weapon": "short sword"}, "is read as short sword"),
        ("Weapon", "Katana +1 (1d10)", {"weapon": "1d10", "magic": 1}, "plain 1d10"),
        ("Weapon", "Sword (1d6)", {"weapon": "1d6", "notes": "Weapon: Sword (1d6)"}, "plain 1d6"),
        (
            "Weapons",
            "Mace, sling +1",
            {"weapon": "mace", "magic": 0, "notes": "Weapon: Mace, sling +1"},
            "first",
        ),
        ("Spells", "Web", {"spells": ("Web 1",)}, "of level 1"),
    ],
)
def test_each_guess_is_named(header, cell, fields, words):
    found, said = one(header, cell)
    assert figures(found, fields) == fields
    assert words in said


def test_each_default_is_named():
    assert imported(b"Name,Class,Level,HP,AC\nOda,N/A,n/a,n/a,n/a")[1] == (
        "Oda, by default: class fighter; level 1; HP 5; max HP 5; AC 10; speed 40; weapon 1d6; Perception 0; "
        "XP 0; Hit Dice pool 1; Str, Dex, Con, Int, Wis and Cha 10; "
        "no armour, shield, weapon's plus, mount, barding, skills, spells, rations or gold."
    )


def test_the_groups_own_names_come_before_any_guess():
    rows = [{"name": name, "damage": "1d12"} for name in ("Longsword", "Axe, dwarven +1")]
    for row in rows:
        found = one("Weapon", row["name"].upper(), house={"tables": {"weapons": {"add": rows}}})[0]
        assert (found.weapon, found.magic) == (row["name"], 0)


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Str", "19", "3 to 18"),
        ("Str", "+3", "a modifier?"),
        ("Str", "18/00", "3 to 18"),
        ("Gold", "1.15", "whole number"),
        ("HP", "12/9", "above the maximum"),
        ("HP", "2024-09-12", "made a date"),
        ("AC", "7 [15]", "disagree"),
        ("AC", "4", "may be descending"),
        ("Move", "12", '12"?'),
        ("Move", "40 (30)", "a third"),
        ("Class", "Fighter/Thief", "has no"),
        ("Class", "Elf 2/3", "one class"),
        ("Weapon", "Flail", "Flail (1d6)"),
        ("Weapon", "Sword (1d8+2)", "from Strength or from magic?"),
        *(("Weapon", text, "one set of dice") for text in ("Sword 1d8/1d12", "d6/d8", "1-8", "Sword (2-8)")),
        ("Weapon", "Sword 1d8 1d12", "A weapon is a name"),
        ("Armour", "Chain +1 +2", "one plus"),
        ("Skills", "Ride", "modifier"),
        ("Skills", "Ride, +6; Jump +1", "modifier"),
        ("Spells", "Sleep x2", "level"),
    ],
)
def test_an_error_names_the_row_the_column_and_the_value(header, cell, cause):
    with pytest.raises(InputError) as error:
        imported(saved([["Name", header], [], ["Odo", cell]]))
    assert f"Odo, row 3, column {header}, has '{cell}'" in str(error.value)
    assert cause in str(error.value)


def test_all_faults_are_listed_at_once():
    text = b"Name,Class,Level,Str,Weapon,Armour\nAda,Bard,x,19,Spork,Tin\nBo,Halfling,9,9,,\nbo,Elf,1,9,,"
    with pytest.raises(InputError) as error:
        imported(text)
    blamed = sorted(fault.parameter for fault in error.value.errors)
    assert blamed == ["armour", "character_class", "level", "level", "name", "strength", "weapon"]
    assert len(str(error.value).splitlines()) == 8


def test_the_whole_column_decides_whether_armour_class_is_in_doubt():
    def classes(first, second, scale=None):
        return [
            each.ac for each in imported(saved([["Name", "AC"], ["Odo", first], ["Íde", second]]), scale)[0]
        ]

    assert classes(17, 9) == [17, 9]
    assert classes(7, 9, "descending") == [12, 10]
    assert classes(7, 9, "ascending") == [7, 9]
    with pytest.raises(InputError, match="may be descending"):
        classes(7, 9)
    with pytest.raises(InputError, match="too high to be descending"):
        classes(17, 9, "descending")


def test_the_fastest_in_a_column_shows_that_it_is_feet_a_turn():
    assert [each.speed for each in imported(b"Name,Move\nOdo,60'\nPim,120'")[0]] == [20, 40]


def test_what_is_not_understood_is_kept_and_remarked_on():
    [odo], said = imported(b"Name,Player,Notes,GP\nOdo,Sam,Owes a mule,5\nTotal,,,5")
    assert (odo.gold, odo.notes) == (5, "Owes a mule\nPlayer: Sam")
    assert [remark.split()[:2] for remark in said.splitlines()[:2]] == [["Row", "3"], ["Column", "Player"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Name column"),
        ("Name,Level\n", "no characters"),
        ("Name,Level\nOdo,1\nodo,2\n", "row 3, .* has that name too"),
        ("Name,Level\n,1\n", "needs a name"),
        ("Name,Gold,GP\nOdo,1,2\n", "mean the same"),
        ("Name,Gold,Rations\nOdo,1,150,3\n", "quotation marks"),
        ("Name,Gold,Notes\nOdo,1,150,\n", "If 1,150 is one number"),
        ("Name,Perception\nOdo,14\n", "passive score"),
        ("Name,Weapon,Magic\nOdo,sword +1,2\n", "also given as 2"),
        ("Name,Str,Dex\nOdo,3,4\n", "Are they modifiers"),
        ("Name,Move\nOdo,40\nPim,120\n", "40 ft a round, 40 ft a turn"),
        ("Name,Odo,Pim\nClass,Elf,Thief\nLevel,1,2\n", "a column for each character"),
    ],
)
def test_a_roster_is_read_whole_or_not_at_all(text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text.encode())


def test_short_headings():
    (draft,) = read_roster(b"PC,Cls,Cur HP,Max,Coins,Load,Max\nOdo,Thief,3,8,40,20,60", "a.csv").drafts
    assert [draft.values[field] for field in ("hp", "max_hp", "gold")] == [3, 8, 40]
    assert draft.asides == ["Load: 20", "Max: 60"]
