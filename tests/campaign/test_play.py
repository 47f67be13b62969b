"""Corners of play that one evening does not reach."""

from functools import partial

import pytest
from campaigns import conditions, who
from msgspec.structs import replace

from hearthrule import InputError
from hearthrule.campaign import house_rules, upkeep
from hearthrule.campaign.party import edit_character
from hearthrule.readers.monsters import read_monsters
from hearthrule.readers.monsters.stats import Findings, Strike


@pytest.mark.parametrize(
    ("house", "action", "params", "same_as"),
    [
        ({"flee": {"bonus": 2}}, "flee", {"bonus": 1}, {"bonus": 3}),
        ({"staged-chase": {"stages": 5}}, "chase", {}, {"stages": 5}),
        ({"initiative": {"party_bonus": 2}}, "initiative", {}, {"bonus": 2}),
        ({"morale": {"modifier": 2}}, "morale", {}, {"bonus": 2}),
        ({"reaction": {"modifier": 2}}, "reaction", {}, {"bonus": 2}),
        ({"save": {"bonus": 2}}, "save", {"kind": "will"}, {"bonus": 2}),
        ({"poison": {"bonus": 2}}, "poison", {"who": "Hild", "kind": "leadfoot"}, {"bonus": 2}),
        ({"energy-drain": {"drain": 2}}, "drain", {"who": "Hild"}, {"amount": 2}),
        ({"exert": {"dc": 8}}, "exert", {"who": "Hild"}, {"dc": 8}),
    ],
)
def test_a_house_setting_reaches_play(demo, house, action, params, same_as):
    demo.play("meet", monsters="moor wolf", seed=1)
    expected = str(demo.play(action, seed=1, **params | same_as))
    demo.undo()
    demo.change("house-rules", partial(house_rules.set_house, data=house))
    assert str(demo.play(action, seed=1, **params)) == expected


def add_monster(demo, name, **changes):
    line = "Beast: AC 7 [12], HD 2, Att 1 × bite (1d4), MV 60' (20'), ML 6"
    [beast] = read_monsters(line.encode(), "line.txt", None).monsters
    findings = Findings((replace(beast, name=name, **changes),), ())
    demo.change("import-monsters", partial(upkeep.add_monsters, findings=findings, replacing=False))


def test_a_foe_with_a_comma_in_its_kind_can_be_named(demo):
    add_monster(demo, "Werewolf, Hybrid Form")
    demo.play("meet", monsters="2 Werewolf, Hybrid Form")
    name = who(demo, "form 2").name
    assert demo.play("foes-attack", who=name, faces=[2]).summary == f"{name} misses."


@pytest.mark.parametrize("joint", [" + ", "+", ", ", " and ", ", and ", "; "])
def test_foes_may_be_listed_as_one_would_write_them(demo, joint):
    add_monster(demo, "Harpy")
    entry = demo.play("meet", monsters=f"2 MOOR WOLVES{joint}1d2+1 harpies", faces=[2])
    assert entry.summary.startswith("2 × Moor wolf and 3 × Harpy.")


def test_accents_may_be_left_off_a_name(demo):
    for old, new in (("Wren", "Éowa"), ("Hild", "Éowald")):
        demo.change("edit-character", partial(edit_character, name=old, changes={"name": new}))
    assert [who(demo, name).name for name in ("eowa", "eowal")] == ["Éowa", "Éowald"]


@pytest.mark.parametrize("by_sheet", [True, False])
def test_the_dead_come_back_without_the_wound_that_killed_them(demo, by_sheet):
    demo.play("afflict", who="Wren", condition="dazed", lasts=1)
    demo.play("damage", who="Wren", amount=30, faces=[100])
    demo.play("travel")
    if by_sheet:
        demo.change("edit-character", partial(edit_character, name="Wren", changes={"hp": 3}))
    else:
        demo.play("heal", who="Wren", amount=3, revive=True)
    assert (who(demo, "Wren").can_act, conditions(demo, "Wren")) == (True, [])


def test_a_new_name_gives_no_second_turn(demo):
    demo.play("meet", monsters="bridge ogre", seed=1)
    demo.play("attack", who="Wren", faces=[2])
    demo.change("edit-character", partial(edit_character, name="Wren", changes={"name": "Jay"}))
    assert "Jay" not in [die.who for die in demo.preview("attack").thrown]


def test_an_escape_ends_the_fight_and_its_costs_never_trap_the_table(demo):
    demo.play("meet", monsters="bridge ogre", seed=1)
    demo.play("flee", faces=[3, 4])
    for action in ("attack", "foes-attack"):
        with pytest.raises(InputError, match="has got away"):
            demo.play(action)
    with pytest.raises(InputError, match="from separated, slow, lost and dropped"):
        demo.play("pay", costs="slow")
    for name in ("Hild", "Oswin", "Wren", "Tamsin"):
        demo.play("damage", who=name, amount=99, faces=[100])
    assert demo.play("end").summary == "The encounter is over."


def test_a_hit_says_what_was_assumed_and_whom_it_affects(demo):
    add_monster(demo, "Frog", attacks=())
    add_monster(demo, "Ghoul", attacks=(Strike("claw", "1", special="paralysis"),))
    demo.play("meet", monsters="frog + ghoul", seed=1)
    assert "no attack in the bestiary" in str(demo.play("foes-attack", who="Frog"))
    assert "for Hild: paralysis" in demo.play("foes-attack", who="Ghoul", at="Hild", faces=[20]).summary


def test_a_power_is_named_and_never_rolled(demo):
    add_monster(demo, "Drake", attacks=(Strike("breath", "3d6", times=0),))
    demo.play("meet", monsters="drake", seed=1)
    entry = demo.play("foes-attack", at="Hild")
    assert entry.summary == "Drake's breath needs no roll to hit. Settle it yourself: 3d6."
    assert who(demo, "Hild").hp == who(demo, "Hild").max_hp


@pytest.mark.parametrize(
    ("special", "lost"),
    [
        ("energy drain", 1),
        ("Energy drain (2 levels)", 2),
        ("energy drain (1d4 levels)", 0),
        ("level drain, 1-2 levels", 0),
        ("double energy drain", 0),
        ("save or energy drain", 0),
        ("lower hit point maximum", 0),
    ],
)
def test_a_drain_takes_what_it_says_or_is_left_to_the_game_master(demo, special, lost):
    add_monster(demo, "Shade", attacks=(Strike("touch", special=special),))
    demo.play("meet", monsters="shade", seed=1)
    pool = who(demo, "Hild").pool
    said = demo.play("foes-attack", at="Hild", faces=[20]).summary
    assert (pool - who(demo, "Hild").pool, "Settle the rest" in said) == (lost, not lost)


def test_the_house_may_let_a_victim_put_out_oil(demo):
    demo.change("house-rules", partial(house_rules.set_house, data={"oil": {"douse": 15}}))
    demo.play("meet", monsters="bridge ogre", seed=1)
    demo.play("oil", at="ogre")
    assert "The oil burns" in demo.play("initiative", faces=[14]).summary
    assert "puts out the flames" in demo.play("initiative", faces=[15]).summary


def test_a_cost_that_could_never_be_picked_is_refused(demo):
    house = {"tables": {"flee-costs": {"add": [{"name": "a horse, lame", "text": "a horse goes lame"}]}}}
    with pytest.raises(InputError, match="no comma"):
        demo.change("house-rules", partial(house_rules.set_house, data=house))


def test_refusals_say_what_to_do(demo):
    with pytest.raises(InputError, match="Did you mean Bridge ogre"):
        demo.play("meet", monsters="2 ogres")
    with pytest.raises(InputError, match="Barding needs a mount"):
        demo.change("edit-character", partial(edit_character, name="Wren", changes={"barding": "plate"}))


def test_an_accent_is_stored_one_way(demo):
    demo.change("edit", partial(edit_character, name="Wren", changes={"name": "E\u0301owa"}))
    assert who(demo, "\u00c9owa").name == "\u00c9owa"
