"""Tables that roll on, again, and by chance. Every answer was worked out by hand."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearthrule import InputError, odds, replay, roll
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.tables.links import TableSet
from hearthrule.engine.tables.table_rule import table_rule
from hearthrule.readers.tables import find_tables

WILDS = """
## Encounters
| dice: 1d4 | Result |
|-|-|
| 1-2 | `dice: [[Wilds#^beasts]]` |
| 3 | Roll again |
| 4 | A camp, with [[#Loot]] |
^main

## Wild beasts
| d3 | Result |
|-|-|
| 1 | 2d6 [[Wolf|wolves]] |
| 2 | [Bears](#bears) |
| 3 | Roll on the [first table](#encounters) |
^beasts

## Loot
| d2 | Result |
|-|-|
| 1 | 1d6 x 1000 gp |
| 2 | a ring |

## Bears
They are cross.
"""


def table(name, *rows):
    return Table(name, [(Span(at, at), row) for at, row in enumerate(rows, 1)], f"d{len(rows)}")


def linked(*tables):
    return table_rule(tables[0], TableSet(tables))


def with_row(row):
    return linked(table("Room", row, "Rats", "Bats", "Dust"), table("Loot", "a ring", "1d6 gems"))


@pytest.mark.parametrize(
    ("row", "faces", "text"),
    [
        ("2d6 wolves", [3, 4], "7 wolves"),
        ("1d10 \u00d7 1,000gp", [3], "3,000gp"),
        ("1d4 damage per round for 1d6 rounds", [2, 5], "1d4 [2] damage per round for 5 rounds"),
        ("For the direction, roll a d8.", [7], "For the direction, roll a d8 [7]."),
        ("Roll again", [1, 1, 3], "Bats"),
        ("Reroll.", [2], "Rats"),
        ("Roll twice", [2, 1, 3, 4], "Rats; Bats; Dust"),
        ("Roll twice, ignoring this result", [1, 2, 1, 2], "Rats; Rats"),
        ("Roll twice. Ignore this result if it comes up again.", [1, 2, 3], "Rats; Bats."),
        ("Roll twice more on this table, rerolling 1s and 4s", [4, 1, 2, 3], "Rats; Bats"),
        ("Roll three times, ignoring results of 1-2", [2, 3, 3, 4], "Bats; Bats; Dust"),
        ("Roll twice (ignore duplicates) and combine", [2, 2, 1, 4], "Rats; Dust"),
        ("1d4 orcs, and roll again", [3, 4], "3 orcs, and Dust"),
        ("Roll on the Loot table below.", [2, 5], "5 gems"),
        ("Roll 1d2 on the LOOT table", [1], "a ring"),
        ("Roll 1d4 times on loot", [2, 1, 2, 6], "a ring; 6 gems"),
        ("Foe: Rats; Hoard: roll on Loot", [1], "Foe: Rats; Hoard: a ring"),
        ("A chest (roll on Loot)", [1], "A chest (a ring)"),
        ("Half (roll on Loot) and half [[Loot]]", [1, 2, 3], "Half a ring and half 3 gems"),
        ("See Loot", [1], "a ring"),
        ("See the sights", [], "See the sights"),
        ("25%: 2d6 wolves", [25, 1, 2], "3 wolves"),
        ("25%: 2d6 wolves", [26], "Nothing"),
        ("25%: 1d6 gems, 10%: a potion", [90, 10], "a potion"),
        ("100 gp; 25%: roll on Loot", [1, 1], "100 gp; a ring"),
        ("Treasure: 25%: gems", [99], "Treasure: nothing"),
        ("20% chance of 1d3 boars, 2d6 dogs otherwise.", [21, 6, 6], "12 dogs."),
        ("2-in-6 chance of a trap, otherwise 2d6x100 gp", [2], "a trap"),
        ("An oak. There's a 50 percent chance that it talks.", [50], "An oak. It talks."),
        ("An oak. There's a 50 percent chance that it talks.", [51], "An oak."),
        ("A door (25% chance of being locked)", [3], "A door (locked)"),
        ("2 orcs with a 25% chance of an ogre", [80], "2 orcs"),
    ],
)
def test_a_row_is_finished_on_just_these_dice(row, faces, text):
    rolled = replay(with_row(row), [1, *faces])
    assert rolled.verdict == str(rolled).splitlines()[-1] == text
    assert "left for you" not in str(rolled)


@pytest.mark.parametrize(
    "row",
    [
        "Roll twice, take the higher",
        "Roll twice; the players pick one",
        "Roll twice, ignoring 9s",
        "Gnome (reroll)",
        "You may roll again",
        "If it is searched, roll on the Loot table",
        "Roll on the Loot table for each orc",
        "Roll on Loot. Add 10 to the roll.",
        "Roll once on Loot and twice on Gems",
        "Roll on the appropriate table",
        "Roll on the floor, laughing",
        "(roll on Loot, taking Price)",
        "5% chance of a collapse each turn",
        "75% chance per round of noticing",
        "30% chance of ogres. They want gold.",
        "25%: gems; 75%: coins",
        "150%: gems",
        "Blinded (25%) or deafened (75%)",
    ],
)
def test_what_is_not_understood_stays_and_is_pointed_out(row):
    rolled = replay(with_row(row), [1])
    assert rolled.verdict == rolled.outcome == row
    assert "is not understood, so it is left for you" in str(rolled)


def test_the_odds_are_of_the_row_where_the_roll_ends(run):
    """From the top, a camp is c = 1/4 + c/4 + c/6, which is 3/7."""
    Path("renamed.md").write_text(WILDS)
    found = odds("renamed.md#main")
    camp = "A camp, with (roll on Loot)"
    assert found.kind == "exact"
    assert dict(found) == {camp: Fraction(3, 7), "2d6 wolves": Fraction(2, 7), "Bears": Fraction(2, 7)}
    rolled = replay("renamed.md#main", [3, 1, 3, 4, 1, 2])
    assert (rolled.outcome, rolled.verdict) == (camp, "A camp, with 2,000 gp")
    assert "the row where the roll ends" in " ".join(run("odds renamed.md#main").stdout.split())
    run("table convert renamed.md --out again.md")
    assert dict(odds("again.md#Encounters")) == dict(found)


def test_a_modifier_is_for_the_first_roll_alone():
    rule = linked(table("Room", "Rats", "Bats", "Roll again"))
    assert dict(odds(rule, modifier=1)) == {"Rats": Fraction(1, 3), "Bats": Fraction(2, 3)}
    assert replay(rule, [2, 1], modifier=1).outcome == "Rats"


ROWS = [
    "x",
    "y",
    "2d6 z",
    "Roll again",
    "Roll on A",
    "(roll on B)",
    "50%: roll on A",
    "Reroll, ignoring this result",
]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(ROWS), min_size=1, max_size=3), min_size=2, max_size=2))
def test_odds_agree_with_rolls(rows):
    rule = linked(table("A", *rows[0], "a"), table("B", *rows[1], "b"))
    found, counts = odds(rule), Counter(roll(rule, seed=seed).outcome for seed in range(400))
    assert found.kind == "exact"
    assert counts.keys() <= found.keys()
    # Four standard deviations, at the most.
    assert all(abs(counts[row] / 400 - found[row]) < 0.1 for row in found)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (
            [table("A", "Roll on B"), table("B", "Gold, and roll on A")],
            "A leads to B, which leads to A, in a circle",
        ),
        (
            [table("A", "x", "Roll on B"), table("B", "Roll again", "Roll twice")],
            "B leads to itself, in a circle",
        ),
        ([table("A", "x", "Roll twice, ignoring 1s")], "A leads to itself, in a circle"),
        (
            [table("A", "x", "Roll on the Lot table"), table("Loot", "y")],
            "no table 'Lot'. Did you mean Loot?",
        ),
        (
            [table("A", "x", "Roll on B"), table("B", "(roll on Gems)")],
            "Row 1 of B says '(roll on Gems)', but there",
        ),
        ([table("A", "Roll on B"), Table("B", [(Span(1, 1), "x")], "d2")], "In the table B, no row covers 2"),
    ],
)
def test_a_circle_or_a_missing_table_stops_every_roll_and_the_odds(tables, words):
    for use in (lambda rule: roll(rule, faces=[1]), odds):
        with pytest.raises(InputError) as error:
            use(linked(*tables))
        assert words in str(error.value)


def test_a_way_out_by_chance_is_no_circle():
    assert replay(linked(table("A", "A coin; 50%: roll on A")), [1, 50, 1, 51]).verdict == "A coin; A coin"


def test_rolls_that_multiply_are_stopped():
    with pytest.raises(InputError, match="still rolling at the limit"):
        roll(linked(table("A", *["Roll five times"] * 19, "x")), faces=[1], seed=1)


def test_a_file_answers_only_for_the_tables_that_it_should_hold(run):
    Path("a.md").write_text(WILDS.replace("[first table](#encounters)", "Night table"))
    assert "there is no table 'Night'" in run("table check a.md", 2).stderr
    Path("one.csv").write_text("d2,x\n1,Roll on the Night table\n2,Rain")
    Path("b.md").write_text(WILDS.replace("Wilds#^beasts", "Caves#^main"))
    for name, row in (("one.csv", "Roll on the Night table"), ("b.md#main", "(roll on Caves#main)")):
        assert run(f"roll {name} --faces 1").stdout.endswith(f"that table is not here.\n{row}\n")


@pytest.mark.parametrize(
    ("result", "row"),
    [
        ({"type": "document", "documentCollection": "RollTable", "text": "Loot"}, "(roll on Loot)"),
        (
            {"type": "document", "documentUuid": "Compendium.a.b.RollTable.x1", "name": "Loot"},
            "(roll on Loot)",
        ),
        ({"type": "document", "documentUuid": "Actor.x1", "name": "Loot"}, "Loot"),
        ({"text": "Roll twice on @UUID[RollTable.x1]{Loot}"}, "Roll twice on Loot"),
        ({"text": "A box of @RollTable[Loot]"}, "A box of (roll on Loot)"),
        ({"text": "[[/r 2d6]]{Some wolves}"}, "Some wolves (2d6)"),
    ],
)
def test_foundrys_references_are_kept(result, row):
    data = {"name": "A", "formula": "1d1", "results": [result | {"range": [1, 1]}]}
    assert find_tables(json.dumps(data).encode(), "a.json")[0].rows == (row,)


@pytest.mark.parametrize(
    ("cell", "row"),
    [
        ("`dice: 2[[Wilds^gems]]`", "(roll on Wilds#gems, 2 times)"),
        ("`dice: [[Wilds^gems]]\\|Price`", "(roll on Wilds#gems, taking Price)"),
        ("`dice: [[Wilds^gems]]\\|nodice`", "(roll on Wilds#gems)"),
        ("Roll on [[Hoards\\|the big one]]", "Roll on Hoards"),
        ("[[Goblin]] and [an ogre](https://example.org/#ogre)", "Goblin and an ogre"),
    ],
)
def test_obsidians_links_are_kept(cell, row):
    assert find_tables(f"|d1|x|\n|-|-|\n|1|{cell}|".encode(), "a.md")[0].rows == (row,)
