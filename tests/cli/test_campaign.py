import json
from pathlib import Path

import pytest

ROSTER = (
    "Name,Class,Level,HP,Dex,Armour,Weapon,Spells\n"
    "Ada,Cleric,2,7/9,13,Chain mail,mace,Light\nBo,Thief,1,4,10,leather,dagger,\n"
)
MONSTERS = (
    "Mud toad: AC 7 [12], HD 2, Att 1 × bite (1d4), MV 60' (20'), ML 6\nOdd thing: HD 4 AC 6 1d6 MV 12 ML 7\n"
)


def party(run):
    return {one["name"]: one for one in json.loads(run("party list --json").stdout)}


def test_a_roster_imports_whole_and_never_overwrites_silently(run):
    Path("party.csv").write_text(ROSTER + "Cy,Paladin,1,5,10,none,club,\n")
    assert "Cy, row 4, column Class, has 'Paladin'" in run("party import party.csv", status=2).stderr
    assert party(run) == {}
    Path("party.csv").write_text(ROSTER)
    run("party import party.csv")
    assert [party(run)["Ada"][key] for key in ("hp", "max_hp", "ac", "speed", "slots", "xp")] == [
        7,
        9,
        15,
        20,
        [1],
        1500,
    ]
    run("play damage Bo 3")
    assert "already has Ada and Bo" in run("party import party.csv", status=2).stderr
    assert party(run)["Bo"]["hp"] == 1
    assert "Updated Ada and Bo" in run("party import party.csv --replace").stdout
    run("undo")
    assert party(run)["Bo"]["hp"] == 1


def test_add_edit_and_remove(run):
    run("party add Ada --character-class 'magic user' --level 3 --spells 'Sleep, Web 2'")
    assert (party(run)["Ada"]["slots"], party(run)["Ada"]["ac"]) == ([2, 1], 10)
    run("party edit ada --armour leather --name Adah --gold 1,150")
    assert [party(run)["Adah"][key] for key in ("ac", "speed", "gold")] == [12, 30, 1150]
    run("party remove adah")
    assert party(run) == {}


def test_a_bestiary_import_saves_what_it_can_and_loses_nothing(run):
    Path("den").mkdir()
    Path("den/a.txt").write_text(MONSTERS, "utf-8")
    assert "Not read: Odd thing" in run("bestiary import den").stdout
    Path("den/a.txt").write_text(MONSTERS.replace("HD 2", "HD 3"), "utf-8")
    for _ in range(2):
        run("bestiary import den --ac-scale descending")
    toads = json.loads(run("bestiary list toad --json").stdout)
    assert [(one["name"], one["ac"], one["hp"], one["speed"]) for one in toads] == [
        ("Mud toad", 12, "2d8", 20),
        ("Mud toad (2)", 12, "3d8", 20),
    ]


def test_the_campaign_option_goes_before_or_after_the_subcommand(run):
    run("campaign --campaign own.db demo")
    run("play damage Wren 2 --campaign own.db")
    assert "7/9" in run("play --campaign own.db").stdout
    assert party(run) == {}


def test_export_import_and_recap(run):
    run("campaign demo")
    run("play note '*Not* <b>bold</b>'")
    run("campaign export all.json")
    run("campaign import all.json --campaign copy.db")
    assert "\\*Not\\* \\<b>bold" in run("campaign recap --campaign copy.db").stdout
    assert "another database" in run("campaign export copy.db", status=2).stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play damge Wren 1", "Did you mean damage"),
        ("play damage Wren -1", "negative"),
        ("play damage Wren", "needs a value for amount"),
        ("play damage Wren 1 --fces 2", "no parameter fces"),
        ("play end now", "belongs to no option"),
        ("play correct --bonus 1", "nothing to correct"),
        ("undo 5", "only 1 step"),
        ("redo", "nothing to redo"),
        ("campaign demo", "in use"),
    ],
)
def test_refusals(run, line, words):
    run("campaign demo")
    assert words in run(line, status=2).stderr


def test_a_suggested_command_does_what_it_says(run):
    run("campaign demo")
    assert "Travel 1 hour (play travel --turns 6)" in run("play").stdout


def test_correct_mends_a_die(run):
    run("campaign demo")
    run("play meet bridge ogre --faces 4,4")
    run("play attack Wren --die Wren=4")
    assert "d20 (14)" in run("play correct --die Wren=14").stdout
