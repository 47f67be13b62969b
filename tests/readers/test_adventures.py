"""Monsters and characters as an old-school adventure or sheet has them."""

import pytest

from hearthrule.campaign.sightings import foes_in
from hearthrule.readers.monsters import read_monsters

FIGURES = ": AC 7; HD 1/2; hp 2 each; MV 120' (40'); #AT 1; D 1-3; ML 8"


@pytest.mark.parametrize(
    ("written", "name", "number"),
    [
        ("Giant Rats (8)", "Giant Rats", "8"),
        ("Giant Rats (3d6)", "Giant Rats", "3d6"),
        ("Giant Rats x8", "Giant Rats", "8"),
        ("2-8 Lizardmen", "Lizardmen", "2-8"),
        ("Hydra (5 heads)", "Hydra (5 heads)", ""),
        ("3 Eyed Toad", "3 Eyed Toad", ""),
    ],
)
def test_the_number_met_is_no_part_of_a_name(written, name, number):
    [monster] = read_monsters((written + FIGURES).encode(), "a.txt", game="bx").monsters
    assert monster.name == name
    assert monster.notes.partition("Number met: ")[2].partition(".")[0] == number


def test_a_plural_name_is_not_taken_for_one_monster(demo, run, tmp_path):
    (file := tmp_path / "a.txt").write_text(f"Giant Rats (8){FIGURES}\n\nCyclops{FIGURES}")
    run(f"bestiary import {file} --game bx --campaign {demo.path}")
    with demo.look() as play:
        found = [
            foes_in(play.ledger, text) for text in ("Giant Rats (8)", "6 giant rats", "Giant Rats", "Cyclops")
        ]
    assert found == ["8 Giant Rats", "6 Giant Rats", "? Giant Rats", "1 Cyclops"]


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
