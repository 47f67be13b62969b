"""Monsters and characters as an old-school adventure or sheet has them."""

import json
from functools import partial

import pytest
from campaigns import who
from pages import send, visiting

from hearthrule.campaign import upkeep
from hearthrule.campaign.journal import Change
from hearthrule.campaign.sightings import foes_in
from hearthrule.readers.monsters import read_monsters

FIGURES = ": AC 7; HD 1/2; hp 2 each; MV 120' (40'); #AT 1; D 1-3; ML 8"


@pytest.mark.parametrize(
    ("written", "name", "number"),
    [
        ("Giant Rats (8)", "Giant Rat", "8"),
        ("Giant Rats (3d6)", "Giant Rat", "3d6"),
        ("Giant Rats x8", "Giant Rat", "8"),
        ("2-8 Lizardmen", "Lizardman", "2-8"),
        ("Marcos (1)", "Marcos", "1"),
        ("Hydra (5 heads)", "Hydra (5 heads)", ""),
        ("3 Eyed Toad", "3 Eyed Toad", ""),
    ],
)
def test_the_number_met_is_no_part_of_a_name(written, name, number):
    [monster] = read_monsters((written + FIGURES).encode(), "a.txt", game="bx").monsters
    assert monster.name == name
    assert monster.notes.partition("Number met: ")[2].partition(".")[0] == number


def test_a_plural_name_is_not_taken_for_one_monster(demo, run, tmp_path):
    (file := tmp_path / "a.txt").write_text(f"Giant Rats{FIGURES}\n\nCyclops{FIGURES}")
    run(f"bestiary import {file} --game bx --campaign {demo.path}")
    with demo.look() as play:
        found = [
            foes_in(play.ledger, text) for text in ("Giant Rats (8)", "6 giant rats", "Giant Rats", "Cyclops")
        ]
    assert found == ["8 Giant Rats", "6 Giant Rats", "? Giant Rats", "1 Cyclops"]


def bring(campaign, text):
    findings = read_monsters(text.encode(), "a.txt", game="bx")
    return campaign.change("import", partial(upkeep.add_monsters, findings=findings, replacing=False))


@pytest.mark.parametrize(
    ("several", "one"),
    [
        *zip(
            [
                "Gnolls",
                "Dire Wolves",
                "Harpies",
                "Zombies",
                "Leeches",
                "Giant wasps",
                "Hyenas",
                "Horses",
                "Slaves",
            ],
            ["Gnoll", "Dire Wolf", "Harpy", "Zombie", "Leech", "Giant wasp", "Hyena", "Horse", "Slave"],
            strict=True,
        ),
        ("Giant Mice", "Giant Mouse"),
        ("THIEVES", "THIEF"),
        ("Men-at-arms", "Man-at-arms"),
        ("Priests of Chaos", "Priest of Chaos"),
        ("Cyclops", "Cyclops"),
        ("Pegasus", "Pegasus"),
        ("Giantess", "Giantess"),
    ],
)
def test_a_group_is_saved_under_the_name_of_one_and_found_by_either(demo, several, one):
    bring(demo, f"{several} (3){FIGURES}")
    with demo.look() as play:
        assert foes_in(play.ledger, f"3 {several}.") == f"3 {one}"
    demo.play("meet", monsters=f"2 {several}", seed=1)
    assert who(demo, f"{one} 2").kind == one


GNOLLS = "Gnolls (3): AC 5, HD 2, hp 9, 11, 7, #AT 1, D 2-8, MV 90' (30'), ML 8"


def test_listed_hit_points_are_dealt_in_order_and_then_the_dice_are_rolled(demo):
    bring(demo, GNOLLS)
    demo.play("meet", monsters="2 gnolls", seed=1)
    demo.play("join", monsters="2 gnolls", dice={"Gnoll 4 hit points": [8, 8]})
    assert [who(demo, f"Gnoll {number}").hp for number in (1, 2, 3, 4)] == [9, 11, 7, 16]


def test_listed_hit_points_are_shown_and_can_be_edited(demo):
    bring(demo, GNOLLS)
    with visiting(demo.path) as client:
        assert "9, 11, 7, then 2d8" in client.get("/bestiary").text
        send(client, "/bestiary/edit?name=Gnoll", listed_hp=lambda old: old + ", 5")
        assert "9, 11, 7, 5, then 2d8" in client.get("/bestiary").text


def test_a_monster_that_an_earlier_version_saved_is_the_same_monster(demo):
    text = "Gnoll: AC 5, HD 2 (9hp), #AT 1, D 2-8, MV 90' (30')"
    assert "Gnoll: Not used: 9hp" in str(bring(demo, text))
    old = json.loads(demo.store.record("monster", "gnoll")) | {"notes": ""}
    del old["listed_hp"]
    with demo.store.transaction(writing=True):
        demo.store.apply([Change("monster", "gnoll", None, json.dumps(old))])
    entry = bring(demo, text)
    assert entry.summary == "Saved 0 monsters. 1 was there already."
    assert "monster" not in {change.kind for change in entry.changes}


def test_a_typed_descending_armour_class_is_asked_about(run):
    assert "Write 15 for that" in run("party add Odo --armour chain --shield 1 --ac 4", status=2).output
    run("party add Odo --armour chain --shield 1 --ac 12")
    run("party add Pim --dexterity 3 --ac 7")
    assert "looks descending" in run("party edit Odo --ac 3", status=2).output


def test_a_special_attack_is_named_in_play_and_in_the_forecast(demo, run, tmp_path):
    (file := tmp_path / "a.txt").write_text(
        '3 Ghouls (AC 6; MV 9"; HD 2; #AT 3; D 1-3/1-3/1-6; SA paralysis; ML 9)\n\n'
        "Gnoll: AC 5, HD 2, hp 9, #AT 1, D 2-8, MV (30'), SA nil, Save F 2, ML 8"
    )
    ghoul, gnoll = read_monsters(file.read_bytes(), "a.txt", game="bx").monsters
    assert [(one.name, one.times) for one in ghoul.attacks][-1] == ("paralysis", 0)
    assert (gnoll.speed, len(gnoll.attacks)) == (30, 1)
    run(f"bestiary import {file} --game bx --campaign {demo.path}")
    assert "paralysis" in run(f"forecast 1 ghouls --trials 50 --campaign {demo.path}").output
    demo.play("meet", monsters="1 ghouls", seed=1)
    assert "paralysis" in str(demo.play("foes-attack", seed=1))
