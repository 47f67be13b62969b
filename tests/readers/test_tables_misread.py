"""Text that is easy to take for another table than it is."""

import json
from pathlib import Path

import pytest
from table_texts import read_tables

from hearthrule import InputError, roll
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.table import Table
from hearthrule.readers.tables import find_tables
from hearthrule.views.table_files import table_as_foundry

MISREAD = Path(__file__).parents[1] / "data" / "misread"


def text_of(name):
    return (MISREAD / name).read_text("utf-8")


def only(text):
    (table,) = find_tables(text.encode(), "pasted.txt")
    return table


@pytest.mark.parametrize(
    "text",
    [
        text_of("prose-as-table.md"),
        "The ferry\n\nUp to 4 people can ride it, for 1d6 coins.",
        "Room 3\n\n- 2 guards stand at the door.\n- 12 barrels line the wall.",
    ],
)
def test_prose_is_no_table(text):
    with pytest.raises(InputError, match="no random table"):
        only(text)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            text_of("wrapped-row.txt"),
            (
                "A brass tube that hums when it is held near water.",
                "A glove with six fingers.",
                "A lens which shows the room as it was 10 years ago.",
                "A cold coal.",
            ),
        ),
        (
            "d2 Find\n1 A hunter on the road with\n2 lean dogs.\n2 Rain.",
            ("A hunter on the road with 2 lean dogs.", "Rain."),
        ),
        (
            "d2 Find\n1 A letter that bears the\nKing's seal.\n2 Rain.",
            ("A letter that bears the King's seal.", "Rain."),
        ),
        (
            "d2 Find\n1 A tube.\nIt hums.\n2 A purse which is heavy with\n2d6 coins.",
            ("A tube. It hums.", "A purse which is heavy with 2d6 coins."),
        ),
        (
            "d2 Find\n1 Rain.\n2 A stair that goes down for\n300 feet.",
            ("Rain.", "A stair that goes down for 300 feet."),
        ),
    ],
)
def test_a_wrapped_row_stays_whole(text, rows):
    table = only(text)
    assert (table.rows, flaws(table)) == (rows, [])


def test_a_number_typed_twice_is_an_overlap_and_not_a_wrap():
    table = only(
        "d3 Find\n1 A hunter on the road to town\n2 A pedlar with a cart of pots\n2 A knight\n3 Rain"
    )
    assert list(map(str, flaws(table))) == ["2 is in more than one row (2 and 2)"]


@pytest.mark.parametrize(
    "text",
    [
        text_of("side-by-side.md"),
        "d4,Trade,,\n1,Cooper,2,Tanner\n3,Drover,4,Miller",
        "d4,Trade,d4,Trade (continued)\n1,Cooper,3,Drover\n2,Tanner,4,Miller",
    ],
)
def test_halves_side_by_side_are_one_table(text):
    table = only(text)
    assert (table.dice, table.rows) == ("d4", ("Cooper", "Tanner", "Drover", "Miller"))


@pytest.mark.parametrize(
    "text",
    [
        text_of("blank-roll-cell.md"),
        "d2,Weather\n1,Sun\n2,Rain\n\nd2,Finds\n1,Rope\ntwo,Key",
        "d2,Finds\none,Rope\n\nd2,Weather\n1,Sun\n2,Rain",
        "d2,Weather,,d2,Finds\n1,Sun,,1,Rope\n2,Rain,,2,#REF!",
        json.dumps(
            [
                {"name": "Finds", "formula": "d2", "results": [{"range": [3], "text": "Rope"}]},
                {
                    "name": "Weather",
                    "formula": "d2",
                    "results": [{"range": [1, 1], "text": "Sun"}, {"range": [2, 2], "text": "Rain"}],
                },
            ]
        ),
    ],
)
def test_one_bad_table_stops_no_other(text, tmp_path):
    found = find_tables(text.encode(), "wilds.txt")
    assert {one.name: isinstance(one, Table) for one in found} == {"Weather": True, "Finds": False}
    (weather,) = read_tables(text.encode(), "wilds.txt")
    assert "Finds, in the same file, was not read" in weather.notes[-1]
    (tmp_path / "wilds.md").write_text(text, "utf-8")
    assert roll(f"{tmp_path / 'wilds.md'}#Weather", faces=[2]).outcome == "Rain"
    with pytest.raises(InputError, match=r"At (line|row|result) \d"):
        roll(f"{tmp_path / 'wilds.md'}#Finds")


def test_a_bad_half_does_not_leave_a_smaller_table():
    assert not isinstance(only("1,a,3,c\n2,b,4,#REF!"), Table)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (text_of("link-only-cell.md"), "(roll on Wilds#land)"),
        ("|d2|x|\n|-|-|\n|1-2|`dice: [here](Deep%20Woods.md)`|", "(roll on Deep Woods)"),
        ("|d2|x|\n|-|-|\n|1-2|[](Wilds.md#Night)|", "(see Wilds#Night)"),
    ],
)
def test_a_link_alone_is_a_result(text, result):
    assert only(text).rows[0] == result


@pytest.mark.parametrize(
    "table", ["1 Sun\n2 Rain", "d2,Result\n1,Sun\n2,Rain", "|d2|Result|\n|-|-|\n|1|Sun|\n|2|Rain|"]
)
@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "```text\n{}\n```\n",
        "---\ntags:\n  - osr\nDate: 2024\n---\n{}",
        "\n---\ntags: osr\n---\n\n{}",
        "\x1b[32m{}\x1b[0m",
        "source:: a zine\n{}",
        "#osr #tables\n{}",
        "Source: Zine 3\nAuthor: Bo\n{}",
        "Checked on: 3/4/2024\n\n{}",
    ],
)
def test_a_fence_or_metadata_is_no_name(table, wrapping):
    found = only(wrapping.format(table))
    assert (found.name, found.rows) == ("pasted", ("Sun", "Rain"))


@pytest.mark.parametrize(
    ("above", "name"), [("# Exported: 2021-12-21", "Sky"), ("Forest: night", "Forest: night")]
)
def test_a_title_may_have_a_colon_but_an_exports_comment_is_none(above, name):
    assert only(f"{above}\nd2,Sky\n1,Sun\n2,Rain").name == name


def test_a_foundry_result_has_no_type_since_versions_disagree_on_it():
    results = json.loads(table_as_foundry(only("1 Sun\n2 Rain")))["results"]
    assert ["type" in result for result in results] == [False, False]


SKY = "## Sky\n| d4 | Sky |\n|---|---|\n| 1-2 | Fog |\n| 3-4 | Hail |\n\n"
GOSSIP = "1. A **lost** bell\n2. 3 wells\n3. Wolves\n4. Tolls\n"


def found_in(text, name="pasted.txt"):
    return [(one.dice, list(one.rows)) for one in find_tables(text.encode(), name)]


@pytest.mark.parametrize(
    "head",
    [
        "## Gossip (d4)\n",
        "## Gossip (d4)\n\nHeard at the inn.\n\n",
        "## Gossip\nRoll 1d4:\n\n",
        "**Gossip (d4)**\n",
        "Gossip (d4)\n---\n",
        "## Gossip\nd4\n",
    ],
)
def test_a_numbered_list_is_read_beside_a_barred_table(head):
    sky, gossip = ("d4", ["Fog", "Hail"]), ("d4", ["A lost bell", "3 wells", "Wolves", "Tolls"])
    for text, right in ((SKY + head + GOSSIP, [sky, gossip]), (f"{head}{GOSSIP}\n{SKY}", [gossip, sky])):
        assert [(dice.removeprefix("1"), rows) for dice, rows in found_in(text)] == right


def test_a_list_without_dice_is_named_beside_a_table_and_read_beside_none():
    (note,) = only(f"{SKY}## Gossip\n{GOSSIP}").notes
    assert "a numbered list after line 7" in note
    assert only(f"| Item | Cost |\n|---|---|\n| Rope | 1 gp |\n\n## Gossip\n{GOSSIP}").name == "Gossip"


@pytest.mark.parametrize("gap", ["\n\nSigns\n", "\nSigns\n", "\n\n"])
@pytest.mark.parametrize("third", [3, 2])
def test_a_list_that_starts_again_is_another_table(gap, third):
    text = f"Roll 2d6 here:\n2-6 Hide\n7-12 Charge{gap}1. Owl\n2. Ash\n{third}. Ice\n4. Smoke"
    assert found_in(text) == [("2d6", ["Hide", "Charge"]), ("d4", ["Owl", "Ash", "Ice", "Smoke"])]


def test_a_title_parts_tables_whose_numbers_go_back_but_not_those_that_go_on():
    first = "d6\n1-3 Owl\n4-6 Ash\n\nMood\n"
    assert found_in(first + "2-6 Hide\n7-12 Charge") == [("d6", ["Owl", "Ash"]), ("2d6", ["Hide", "Charge"])]
    assert found_in(first.replace("d6", "d8") + "7-8 Ice") == [("d8", ["Owl", "Ash", "Ice"])]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("d2,Hoard\n1,2,500 sp\n2,A ring worth 1,250,000 cp", ["2,500 sp", "A ring worth 1,250,000 cp"]),
        ("d2,Hoard\n1,Gems of 10, 100 or 500 gp\n2,100 gp", ["Gems of 10, 100 or 500 gp", "100 gp"]),
        ("1,2,500 sp\n2,300 gp", ["2,500 sp", "300 gp"]),
        (
            "d2,Hoard,Load\n1,2,500 sp,9\n2,Pearls 2,100",
            ["Hoard: 2,500 sp; Load: 9", "Hoard: Pearls 2; Load: 100"],
        ),
    ],
)
def test_an_unquoted_thousand_stays_one_number(text, right):
    assert found_in(text, "hoard.csv") == [("d2", right)]
