import csv
import io

import pytest
import xlsxwriter
from workbooks import ods

from hearthrule import InputError
from hearthrule.readers.character_sheet import CharacterSheet
from hearthrule.readers.roster import read_roster

ROWS = [
    ["Name", "Class", "Level", "HP", "AC", "Str", "Armour", "Shield", "Weapon", "Skills", "Gold"],
    ["Odo", "Fighter", 4, "9/12", 17, 16, "Plate", "yes", "Sword +1", "Ride +6; Jump 3", 1150],
    ["Íde", "Elf", 1, 5, 10, 8, "", "no", "dagger", "", 0],
]
PARTY = (
    CharacterSheet(
        "Odo",
        level=4,
        hp=9,
        max_hp=12,
        ac=17,
        strength=16,
        armour="plate",
        shield=1,
        weapon="sword",
        magic=1,
        skills=("Ride +6", "Jump +3"),
        gold=1150,
    ),
    CharacterSheet("Íde", "elf", hp=5, ac=10, strength=8, weapon="dagger"),
)


def saved(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def read(rows, scale=None):
    return read_roster(saved(rows), "party.csv", scale)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saved_copies_give_the_same_party(separator, encoding):
    rows = [["The Tuesday party"], [], *ROWS[:2], [], ROWS[2]]
    roster = read_roster(saved(rows, separator, encoding), "party.csv")
    assert (roster.sheets, roster.remarks) == (PARTY, ())


def test_a_workbook_gives_its_roster_and_names_the_other_sheets():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in {"Loot": [["Name", "Gold"], ["Crown", 900]], "Party": ROWS}.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    roster = read_roster(file.getvalue(), "party.xlsx")
    assert roster.sheets == PARTY
    assert roster.remarks == ("Only the sheet 'Party' was read, not 'Loot'.",)


def test_an_ods_file_gives_the_same_party():
    assert read_roster(ods(ROWS), "party.ods").sheets == PARTY


@pytest.mark.parametrize(
    ("header", "cell", "fields"),
    [
        *(("GP", gold, {"gold": 1150}) for gold in ("1,150", "1.150", "1\u202f150", "1150 gp", "1150.00")),
        *(("perception", f"{dash}1", {"perception": -1}) for dash in "-–—−"),
        ("Perception", "+2", {"perception": 2}),
        ("Perception", "—", {}),
        ("HIT POINTS", "9 of 12", {"hp": 9, "max_hp": 12}),
        ("Armor Class", "7 [12]", {"ac": 12}),
        ("Descending AC", "2", {"ac": 17}),
        ("Armor", "Chain + shield", {"armour": "chain", "shield": 1}),
        ("Speed (ft)", "120' (40')", {"speed": 40}),
        ("STR", "16 (+2)", {"strength": 16}),
        ("Class", "Magic-User 3", {"character_class": "magic-user", "level": 3}),
        ("Weapon", "+2 Two-handed sword", {"weapon": "two-handed sword", "magic": 2}),
        ("Weapon", "1d8+1", {"weapon": "1d8+1"}),
        ("Skills", "Lore (herbs, fungi): 3, Hide (−1)", {"skills": ("Lore (herbs, fungi) +3", "Hide -1")}),
        ("Spells", "Sleep, Web (2)\n", {"spells": ("Sleep 1", "Web 2")}),
        ("Spells", "Light\nSilence 15' radius 2", {"spells": ("Light 1", "Silence 15' radius 2")}),
    ],
)
def test_cells_are_read_as_people_type_them(header, cell, fields):
    assert read([["Name", header], ["Odo", cell]]).sheets == (CharacterSheet("Odo", **fields),)


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Str", "19", "3 to 18"),
        ("Gold", "1.15", "whole number"),
        ("HP", "12/9", "above the maximum"),
        ("HP", "2024-09-12", "made a date"),
        ("AC", "7 [15]", "disagree"),
        ("AC", "4", "--ac-scale"),
        ("Skills", "Ride", "modifier"),
        ("Spells", "Sleep x2", "level"),
    ],
)
def test_an_error_names_the_row_the_column_and_the_value(header, cell, cause):
    with pytest.raises(InputError) as error:
        read([["Name", header], [], ["Odo", cell]])
    assert f"Row 3, column {header}, has '{cell}'" in str(error.value)
    assert cause in str(error.value)


def test_the_whole_column_decides_whether_armour_class_is_in_doubt():
    def classes(first, second, scale=None):
        return [one.ac for one in read([["Name", "AC"], ["Odo", first], ["Íde", second]], scale).sheets]

    assert classes(17, 9) == [17, 9]
    assert classes(7, 9, "descending") == [12, 10]
    assert classes(7, 9, "ascending") == [7, 9]
    with pytest.raises(InputError, match="may be descending"):
        classes(7, 9)
    with pytest.raises(InputError, match="too high to be descending"):
        classes(17, 9, "descending")


def test_what_is_not_understood_is_kept_and_remarked_on():
    roster = read([["Name", "Player", "Notes", "GP"], ["Odo", "Sam", "Owes a mule", 5], ["Total", "", "", 5]])
    assert roster.sheets == (CharacterSheet("Odo", gold=5, notes="Player: Sam\nOwes a mule"),)
    assert [remark.split()[:2] for remark in roster.remarks] == [["Row", "3"], ["Column", "Player"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Name column"),
        ("Name,Level\n", "no characters"),
        ("Name,Level\nOdo,1\nodo,2\n", "Row 2 has that name too"),
        ("Name,Level\n,1\n", "needs a name"),
        ("Name,Gold,GP\nOdo,1,2\n", "mean the same"),
        ("Name,Gold,Rations\nOdo,1,150,3\n", "quotation marks"),
        ("Name,Weapon,Magic\nOdo,sword +1,2\n", "Another column gives magic as 1"),
    ],
)
def test_a_roster_is_read_whole_or_not_at_all(text, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(text.encode(), "party.csv")
