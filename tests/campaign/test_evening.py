"""One evening, on entered dice, with every figure worked out by hand from the rules."""

from fractions import Fraction
from functools import partial

import pytest
from campaigns import conditions, next_step, snapshot, who, world

from hearthrule import InputError
from hearthrule.campaign import house_rules
from hearthrule.campaign.actions import actions
from hearthrule.campaign.choosing import choose
from hearthrule.campaign.party import edit_character
from hearthrule.fight.records import time_of
from hearthrule.rulebook import find_rule


def play_an_evening(campaign):
    def play(action, faces=(), **params):
        entry = campaign.play(action, faces=faces, **params)
        assert all(cast.entered for cast in entry.dice), entry
        return entry

    def meet(monsters, hit_points):
        """Nobody is surprised: every d20 is a 10, and no Perception leads by 5."""
        looks = [10] * sum(
            1 + (who(campaign, name).alertness == "alert") for name in ("Hild", "Oswin", "Wren", "Tamsin")
        )
        play("meet", [*hit_points, *looks, 13], monsters=monsters)

    # Travel. Hild lapses at once and may not try again until the seventh turn.
    play("watch", who="Wren", state="distracted")
    play("watch", who="Tamsin", state="relaxed")
    play("travel", dice={"Hild": [9, 10], "Oswin": [8] * 7}, turns=7)
    assert [who(campaign, name).alertness for name in ("Hild", "Oswin", "Wren")] == [
        "alert",
        "alert",
        "distracted",
    ]
    assert time_of(world(campaign).clock) == "Day 1, 09:10"

    # Oswin's 18 + 2 beats the goblins' 3 by more than 5, at 20 times 5 ft.
    play("scene", dark=True)
    play("meet", [3, 7, 7, 7, 5, 6, 18, 2, 19, 4, 9, 3], monsters="1d3 cellar goblins")
    assert (world(campaign).encounter.distance, next_step(campaign)) == (100, "attack")
    assert "unsure" in play("reaction", [3, 4]).summary
    hild = campaign.preview("attack").roll_odds[0]
    assert (hild.who, hild.needs, hild.chance) == ("Hild", 7, Fraction(7, 10))
    play("attack", [7, 4, 6], who="Hild")
    assert (who(campaign, "goblin 1").dead, next_step(campaign)) == (True, "morale")
    play("morale", [3, 4])
    play("oil", [11, 3], at="goblin 2", who="Wren")
    play("cast", who="Tamsin", spell="sleep")
    play("afflict", who="goblin 3", condition="asleep", lasts=2, helpless=True)
    play("attack", [1])
    assert (who(campaign, "Tamsin").slots, next_step(campaign)) == ((1,), "initiative")

    # The oil burns on as the round starts, and is then put out.
    play("initiative", [2, 1, 6])
    play("douse", who="goblin 2")
    play("foes-attack", [20, 6], at="Wren")
    assert [who(campaign, name).hp for name in ("goblin 2", "Wren")] == [1, 3]
    play("attack", [1, 12, 1, 2, 4], who="Hild", bonus=10)
    assert next_step(campaign) == "award"

    # Three goblins at 10 XP and 370 gold make 100 each, and all have a prime requisite worth 10%.
    play("award", gold=370)
    assert (who(campaign, "Wren").xp, who(campaign, "Wren").gold, next_step(campaign)) == (
        4_810,
        502,
        "level-up",
    )
    play("level-up", [4], who="Wren")
    assert (who(campaign, "Wren").level, who(campaign, "Wren").hp, who(campaign, "Wren").max_hp) == (4, 7, 13)

    # An unseen ambush. The sleeper drains, and the spider's poison halves Oswin's speed.
    play("watch", who="Wren", state="relaxed")
    play("ambush", [4, 4, 4, 4, 4, *[2] * 6, 15], monsters="cairn sleeper + lantern spider")
    assert next_step(campaign) == "foes-attack"
    play("foes-attack", [20, 2, 20, 1, 3, 6], at="Hild, Oswin")
    assert (who(campaign, "Hild").pool, who(campaign, "Oswin").pace) == (3, 10)
    play("drain", who="Hild", amount=1)
    assert "It is done" in play("exert", [5, 3], who="Hild", spend=2, dc=8).summary
    for kind, needs in (("might", 10), ("fortitude", 9), ("dodge", 13), ("deflect", 10), ("will", 14)):
        assert "Saved" in play("save", [needs], kind=kind, who="Hild").summary
        assert "Failed" in play("save", [needs - 1], kind=kind, who="Hild").summary
    play("damage", [53], who="Tamsin", amount=9)
    play("damage", [10], who="Tamsin", amount=1)
    assert conditions(campaign, "Tamsin") == ["Lost eye", "Twisted knee"]
    play("heal", [3], who="Tamsin", amount="1d6+1")

    # A thief and the dark help, and the wounded hinder: 6 + 1 is an escape at two costs.
    play("flee", [3, 3])
    play("pay", costs="slow, dropped")
    assert (who(campaign, "Hild").ac, who(campaign, "Hild").rations, conditions(campaign, "Oswin")) == (
        16,
        0,
        [],
    )
    play("end")

    # Every other way to run.
    meet("hedge robber", [4])
    assert "caught" in play("outrun").summary
    assert "caught" in play("drop", what="nothing").summary
    assert "caught" in play("chase", [10, 10]).summary
    assert "gets away" in play("chase", [5, 5, 5, 5], who="Wren", skills="Climb", stages=3).summary
    meet("hedge robber", [4])
    play("join", [4], monsters="hedge robber")
    assert "Caught: Wren and Tamsin" in play("evade", [25, 26], groups="2,2").summary
    play("drop", what="gold")
    assert sum(who(campaign, name).gold for name in ("Hild", "Oswin", "Wren", "Tamsin")) == 795 + 370 - 400

    # A week's paralysis outlasts six nights, and not the seventh.
    play("poison", [2], who="Oswin", kind="stillwater")
    campaign.change("edit", partial(edit_character, name="Hild", changes={"rations": 1}))
    play("rest", [3], days=7)
    assert (who(campaign, "Hild").pool, who(campaign, "Tamsin").slots, conditions(campaign, "Oswin")) == (
        2,
        (2,),
        ["paralysed"],
    )
    play("rest", days=3)
    assert (conditions(campaign, "Oswin"), conditions(campaign, "Tamsin")) == ([], ["Lost eye"])
    play("cure", who="Tamsin", condition="lost eye")
    campaign.save_rules('rule Haggle\ngiven charm = 1\nresult if(2d6 + charm >= 7, "A deal", "Thrown out")')
    assert play("roll", [6, 6], what="haggle", given="charm=3").summary == "Haggle: A deal"
    campaign.save_rules("rule Lamp\ncounter oil_left = 4 for the party")
    assert play("counter", name="oil left", to=2).summary == "The party: oil left is now 2."
    campaign.change("house-rules", partial(choose, typed={"casting": "basic"}))
    assert play("prepare", who="Tamsin", spells="Sleep").summary == "Tamsin has Sleep \u00d72 prepared."
    play("note", text="Home at last.")


def test_an_evening_uses_every_action_and_undoes_to_its_start(demo):
    start = snapshot(demo)
    play_an_evening(demo)
    end, story = snapshot(demo), list(demo.story())
    assert {entry.action for entry in story} >= set(actions())
    demo.undo(len(story) - 1)
    assert snapshot(demo) == start
    demo.redo(len(story) - 1)
    assert snapshot(demo) == end


@pytest.fixture
def fight(demo):
    demo.play("meet", monsters="bridge ogre", faces=[8, 8, 8, 8, 10, 10, 10, 10, 14])
    return demo


def test_a_correction_keeps_every_die_with_its_owner(fight):
    first = fight.play("attack", who="Oswin, Wren", dice={"Oswin": 12, "Wren": 12, "Wren damage": 5})
    assert who(fight, "ogre").hp == 28
    second = fight.correct(bonus=1)
    assert set(first.dice) < set(second.dice)
    wounded = who(fight, "ogre").hp
    assert wounded < 28
    fight.correct(bonus=-5)
    assert who(fight, "ogre").hp == 33
    assert fight.correct(bonus=1).dice == second.dice
    fight.undo(2)
    assert who(fight, "ogre").hp == wounded
    assert [entry.number for entry in fight.story()][-2:] == [2, second.number]


def test_overruling_carries_through(fight):
    fight.play("damage", who="Wren", amount=9, faces=[100])
    assert who(fight, "Wren").dead
    entry = fight.overrule("Wren injury grievous-injury", "Not tonight.", injury="Lost ear", kills="no")
    assert (who(fight, "Wren").dead, conditions(fight, "Wren"), entry.note) == (
        False,
        ["Lost ear"],
        "Not tonight.",
    )
    with pytest.raises(InputError, match="why in a note"):
        fight.overrule("Wren damage", "", total=1)


def test_sleepers_lose_the_first_round_although_their_side_does_not(demo):
    demo.play("watch", who="Hild", state="asleep")
    demo.play("meet", monsters="bridge ogre", faces=[8, 8, 8, 8, 10, 10, 10, 14])
    for sleepers_act in (False, True):
        demo.play("initiative")
        assert ("Hild" in [one.who for one in demo.preview("attack").roll_odds]) == sleepers_act


def test_play_follows_the_house_rules(fight):
    fight.change(
        "house",
        partial(house_rules.use_at_table, rule=find_rule("attack"), settings={"natural_one": "miss"}),
    )
    assert fight.preview("attack", who="Hild", bonus=30).roll_odds[0].chance == Fraction(19, 20)
    assert len(fight.play("attack", who="Hild", faces=[2, 2]).dice) == 2


@pytest.mark.parametrize(
    ("action", "params", "words"),
    [
        ("damage", {"who": "Nobody", "amount": 1}, "Nobody here"),
        ("damage", {"who": "Wren", "amount": -1}, "cannot be negative"),
        ("attack", {"dice": {"Hild": [15], "Wren": [21]}}, "d20 for Wren has no face 21"),
        ("attack", {"dice": {"Wrne": [3]}}, "Did you mean Wren"),
        ("travel", {}, "still on"),
        ("drop", {"what": "gold"}, "1,600 gold"),
        ("cast", {"who": "Tamsin", "spell": "slep"}, "Did you mean Sleep"),
        ("level-up", {"who": "Hild"}, "needs 16,000"),
        ("roll", {"what": "rules.py:mine"}, "looks like a file"),
    ],
)
def test_bad_input_changes_nothing(fight, action, params, words):
    before = fight.path.read_bytes()
    with pytest.raises(InputError, match=words):
        fight.play(action, **params)
    assert fight.path.read_bytes() == before


def test_an_encounter_has_a_limit(demo):
    with pytest.raises(InputError, match="limit of 500"):
        demo.play("meet", monsters="497 cellar goblins")
    demo.play("meet", monsters="496 cellar goblins")
    assert who(demo, "goblin 496").hp >= 1
