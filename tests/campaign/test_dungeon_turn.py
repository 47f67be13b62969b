"""Linked tables in a campaign, meeting what they name, gold as dice, and hirelings."""

from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from campaigns import next_step, snapshot, who, world

from hearthrule import InputError, odds
from hearthrule.campaign import upkeep
from hearthrule.campaign.party import add_character, edit_character
from hearthrule.campaign.saved_targets import SavedIn, as_table
from hearthrule.campaign.sightings import foes_in
from hearthrule.engine.rule.rules import Rule
from hearthrule.fight.combat_stats import arms
from hearthrule.readers.tables import find_tables

HALLS = "# Halls\n|d3|x|\n|-|-|\n|1|2d6 wolves|\n|2|Goblins|\n|3|`dice: [[Hoards#^small]]`|"
HOARDS = "# Pockets\n|d2|x|\n|-|-|\n|1|1d4 coins|\n|2|25%: an ogre|\n^small"


def bring(campaign, text, name):
    tables = find_tables(text.encode(), name)
    return campaign.change("import-tables", partial(upkeep.add_tables, tables=tables, replacing=False))


@pytest.fixture
def halls(demo):
    assert "Halls cannot be rolled yet. Row 3 of Halls says" in bring(demo, HALLS, "Halls.md").summary
    with pytest.raises(InputError, match="there is no table 'Hoards#small'"):
        demo.play("roll", what="Halls", faces=[1])
    assert "cannot" not in bring(demo, HOARDS, "Hoards.md").summary
    return demo


def hire(campaign, **sheet):
    campaign.change("add", partial(add_character, typed={"name": "Nob", "level": 0} | sheet))


def test_a_link_outlives_a_renaming_and_a_removal_is_told(halls):
    def rename(play):
        table = as_table(play.ledger.get("table", "Pockets"))
        table.name = "Purses"
        return upkeep.edit_table(play, "Pockets", table)

    bring(halls, "d1,Body\n1,Roll on the Pockets table", "a.csv")
    halls.change("edit-table", rename)
    assert halls.play("roll", what="Halls", dice={"Halls": "3 1 4"}).summary == "Halls: 4 coins"
    assert halls.play("roll", what="Body", faces=[1, 1, 2]).summary == "Body: 2 coins"
    removed = halls.change("remove", partial(upkeep.remove, kind="table", name="Purses"))
    assert "cannot be rolled yet" in removed.summary


def test_a_table_from_before_links_still_rolls(demo):
    bring(demo, "d1,Body\n1,(roll on small)", "a.csv")

    def age(play):
        play.ledger.get("table", "Body").aliases = None
        return "Aged."

    demo.change("edit-table", age)
    assert "that table is not here" in str(demo.play("roll", what="Body"))


def test_the_finished_text_has_odds_on_any_dice(halls):
    with halls.look() as play:
        found = odds(Rule(lambda dice: SavedIn(play.ledger).row("Halls", dice)))
    assert (found["7 wolves"], found["an ogre"], found["Nothing"]) == tuple(
        Fraction(1, n) for n in (18, 24, 8)
    )


def test_what_a_table_names_waits_to_be_met_until_time_passes(halls):
    before = snapshot(halls)
    assert halls.play("roll", what="Halls", dice={"Halls": "1 7"}).summary == "Halls: 7 wolves"
    halls.play("roll", what="d6")
    assert next_step(halls) == "meet"
    halls.play("travel")
    assert next_step(halls) == "travel"
    halls.undo()
    halls.play("meet", monsters="7 Moor wolf")
    assert next_step(halls) not in ("meet", "join")
    halls.play("roll", what="Halls", faces=[3, 2, 25])
    assert next_step(halls) == "join"
    halls.undo(4)
    assert snapshot(halls) == before


@pytest.mark.parametrize(
    ("faces", "words", "foes", "step"),
    [
        ("1 1 2", "3 wolves. 3 \u00d7 Moor wolf.", 3, None),
        ("2", "1 turn passes", 0, "meet"),
        ("3 2 99 3 1 4", "Nothing. 4 coins.", 0, "travel"),
    ],
)
def test_a_rule_in_words_meets_what_a_table_names(halls, faces, words, foes, step):
    halls.save_rules('rule Wanderers\nwhen a turn passes\nmeet table("Halls")')
    assert words in halls.play("travel", turns=2, dice={"Wanderers": faces}).summary
    with halls.look() as play:
        assert len(play.foes) == foes
    assert step in (None, next_step(halls))


def test_the_command_line_suggests_the_command(run):
    Path("a.csv").write_text("d2,Halls\n1,2d6 wolves and an ogre\n2,Goblins")
    run("campaign demo")
    run("campaign tables a.csv")
    *_, result, hint = run("play roll Halls --faces 1,1,2").stdout.splitlines()
    assert result == "Halls: 3 wolves and an ogre"
    assert "3 \u00d7 Moor wolf and Bridge ogre." in run(hint[hint.index("(") + 1 : -1]).stdout
    assert "Say how many" in run("play join '? Cellar goblin'", 2).stderr


@pytest.mark.parametrize(
    ("text", "foes"),
    [
        ("7 Moor wolves and an ogre", "7 Moor wolf + 1 Bridge ogre"),
        ("A pack of five hungry wolves", "5 Moor wolf"),
        ("5 goblins riding 4 wolves; 30 gp", "5 Cellar goblin + 4 Moor wolf"),
        ("Foe: Goblins; Number: 4", "4 Cellar goblin"),
        ("Goblins (4)", "4 Cellar goblin"),
        ("Goblin x3", "3 Cellar goblin"),
        ("Chimney drake", "1 Chimney drake"),
        ("2 ogres. The ogres are asleep", "2 Bridge ogre"),
        ("Goblins", "? Cellar goblin"),
        ("2-8 goblins", "2d4 Cellar goblin"),
        ("2\u201312 goblins and 2 to 5 wolves", "2d6 Cellar goblin + 1d4+1 Moor wolf"),
        ("A band of 3 - 18 goblins.", "3d6 Cellar goblin"),
        ("Goblins (1-6)", "1d6 Cellar goblin"),
        ("Foe: Goblins; Number: 2-8", "2d4 Cellar goblin"),
        ("8-2 goblins", "? Cellar goblin"),
        ("0-1 ogre", "? Bridge ogre"),
        ("Foe: Goblins; Number: 0-3", "? Cellar goblin"),
        ("0-3 goblins", "? Cellar goblin"),
        ("1-14 goblins", "? Cellar goblin"),
        ("7 dire wolves", "? Moor wolf"),
        ("2 ogres or 3 goblins", "? Bridge ogre + ? Cellar goblin"),
        *(
            (text, "")
            for text in ("Wolf tracks", "3 wolf pelts", "A statue of an ogre", "The ogre's club", "-1 wolves")
        ),
    ],
)
def test_the_monsters_in_a_text(demo, text, foes):
    with demo.look() as play:
        assert foes_in(play.ledger, text) == foes


def test_gold_as_dice_is_typed_corrected_and_overruled(demo):
    def gained():
        return who(demo, "Hild").gold - start

    start = who(demo, "Hild").gold
    assert "700 gold is shared" in demo.play("award", gold="2d6x100", dice={"gold": "7"}).summary
    assert gained() == 175
    demo.correct(gold="2d6 \u00d7 1,000 gp")
    assert gained() == 1750
    demo.overrule("gold", "Half was lead.", total=400)
    assert gained() == 100
    for bad in ("-5", "1.150", "heaps", 10**9 + 1):
        with pytest.raises(InputError):
            demo.play("award", gold=bad)


def test_a_hireling_takes_half_a_share(demo):
    """Four and a half shares of 905 are 201 each and 100, with a coin over."""
    hire(demo)
    names = ("Hild", "Oswin", "Wren", "Tamsin", "Nob")
    before = [who(demo, name).gold for name in names]
    assert "Half a share for Nob." in demo.play("award", xp=895, gold=905).summary
    assert [who(demo, name).gold - was for name, was in zip(names, before, strict=True)] == [
        202,
        201,
        201,
        201,
        100,
    ]
    assert who(demo, "Nob").xp == 200


@pytest.mark.parametrize("trade", ["fighter", "cleric", "elf", "magic-user"])
def test_level_0_is_a_normal_human_whatever_the_class(demo, trade):
    hire(demo, character_class=trade, wisdom=16, rations=1)
    nob = who(demo, "Nob")
    with demo.look() as play:
        assert arms(play.house, nob) == (-1, 1, "1d6")
    assert (nob.max_hp, nob.xp, nob.pool, nob.slots) == (3, 0, 0, ())
    assert demo.preview("save", who="Nob", kind="fortitude").hopes[0].needs == 14
    assert demo.preview("save", who="Nob", kind="dodge").hopes[0].needs == 17
    demo.play("damage", who="Nob", amount=2)
    demo.play("rest", dice={"Nob": 1})
    assert (who(demo, "Nob").hp, who(demo, "Nob").pool) == (2, 0)
    assert "shakes off" in demo.play("poison", who="Nob", kind="leadfoot", faces=[20]).summary
    assert demo.forecast("2 cellar goblin", trials=20).verdict


@pytest.mark.parametrize(("face", "hp"), [(2, 3), (7, 7)])
def test_a_hireling_rises_to_level_1(demo, face, hp):
    hire(demo)
    demo.play("award", xp=499, who="Nob")
    with pytest.raises(InputError, match="needs 500"):
        demo.play("level-up", who="Nob")
    assert "Ready for a new level: Nob" in demo.play("award", xp=1, who="Nob").summary
    demo.play("level-up", who="Nob", faces=[face])
    nob = who(demo, "Nob")
    assert (nob.level, nob.hp, nob.max_hp, nob.pool) == (1, hp, hp, 1)
    told = demo.change("edit", partial(edit_character, name="Nob", changes={"level": "0"}))
    assert "to hit +4 to -1" in str(told)


def test_a_roster_has_hirelings(run):
    Path("a.csv").write_text(
        "Name,Class,Level\nAb,Fighter,0\nBo,Thief 0,\nCy,Torchbearer,\nDi,Normal Human,0th\nEd,,"
    )
    run("party import a.csv")
    lines = run("party list").stdout.splitlines()[1:]
    assert [line.split()[2] for line in lines] == ["0", "0", "0", "0", "1"]


def test_a_range_of_monsters_is_rolled(demo):
    entry = demo.play("meet", monsters="2-8 cellar goblins + 1-3 moor wolves", faces=[3, 4, 2], seed=1)
    assert entry.summary.startswith("7 \u00d7 Cellar goblin and 2 \u00d7 Moor wolf.")


def test_a_range_that_no_dice_give_is_refused(demo):
    with pytest.raises(InputError, match="No dice give 1-14"):
        demo.play("meet", monsters="1-14 cellar goblins")


@pytest.mark.parametrize("row", ["Bridge ogre", "Goblins"])
@pytest.mark.parametrize(("action", "params"), [("travel", {"turns": 6}), ("search", {})])
def test_a_meeting_cuts_any_time_short_even_if_its_number_is_open(demo, row, action, params):
    bring(demo, f"# Halls\n|d2|x|\n|-|-|\n|1-2|{row}|", "Halls.md")
    demo.save_rules('rule Prowlers\nwhen a turn passes\nmeet table("Halls")\n\nrule Search\npass 6 turns')
    start = world(demo).clock
    demo.play(action, seed=1, **params)
    assert world(demo).clock - start == 60


def headed(*headings):
    return "\n\n".join(f"## {heading}\n\n| Roll | x |\n|-|-|\n|1-2|a|\n|3-4|b|" for heading in headings)


def table_names(campaign):
    with campaign.look() as play:
        return sorted(one.name for one in play.ledger.all("table") if one.name != "Dungeon omens")


def test_a_table_is_saved_without_the_dice_of_its_heading_which_still_finds_it(demo):
    for _ in range(2):
        bring(demo, headed("Gossip (d4)"), "a.md")
        assert table_names(demo) == ["Gossip"]
    assert demo.play("roll", what="Gossip (d4)", faces=[3]).summary == "Gossip: b"
    with pytest.raises(InputError):
        demo.play("roll", what="Gossip (d20)")


def test_dice_stay_in_a_name_that_needs_them(demo):
    bring(demo, headed("Loot (d4)", "Loot (1d4)", "Reaction (d4)", "Sky (d4)"), "a.md")
    bring(demo, headed("Sky (1d4)"), "b.md")
    assert table_names(demo) == ["Loot (1d4)", "Loot (d4)", "Reaction (d4)", "Sky", "Sky (1d4)"]
