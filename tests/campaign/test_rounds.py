"""A round as tables play it."""

from functools import partial

import pytest
from campaigns import conditions, next_step, who, world

from hearthrule import InputError, roll
from hearthrule.campaign import house_rules
from hearthrule.campaign.advice import suggestions
from hearthrule.views.campaign_text import states_of

LOOKS = [10] * 5


def meet(campaign, monsters, *hit_points):
    return campaign.play("meet", monsters=monsters, faces=[*hit_points, *LOOKS])


def test_a_foe_killed_in_a_tied_round_still_strikes(demo):
    demo.change("house", partial(house_rules.set_house, data={"initiative": {"ties": "both"}}))
    meet(demo, "hedge robber", 1)
    demo.play("initiative", faces=[3, 3])
    demo.play("attack", faces=[19, 4])
    assert (who(demo, "robber").dead, next_step(demo)) == (True, "foes-attack")
    assert "lands 1 hit" in demo.play("foes-attack", faces=[20, 2]).summary
    assert next_step(demo) == "award"


@pytest.mark.parametrize(("lasts", "step"), [(1, "initiative"), (None, "award")])
def test_a_foe_held_for_a_round_is_not_beaten(demo, lasts, step):
    meet(demo, "hedge robber", 4)
    demo.play("afflict", who="robber", condition="held", lasts=lasts, helpless=True)
    assert next_step(demo) == step


def test_surprise_overruled_to_nobody_costs_nobody_a_round(demo):
    assert (
        "party is surprised" in demo.play("meet", monsters="hedge robber", faces=[4, 1, 1, 1, 1, 20]).summary
    )
    assert "Nobody is surprised" in demo.overrule("surprise", "They heard it.", surprised="nobody").summary
    encounter = world(demo).encounter
    assert (encounter.to_act, encounter.acted, encounter.late) == ([], [], [])


def test_a_foe_cannot_be_met_with_no_hit_points(demo):
    meet(demo, "hedge robber", 4)
    with pytest.raises(InputError, match="at least 1 hit point"):
        demo.overrule("hedge robber hit points", "A corpse.", total=0)


def test_a_poison_of_seven_turns_says_so(demo):
    demo.play("afflict", who="Hild", condition="sick", lasts=7, unit="turn")
    assert states_of(who(demo, "Hild"), world(demo).clock) == ["sick (7 turns)"]


def test_a_save_overruled_to_a_failure_rolls_the_duration(demo):
    demo.play("poison", who="Hild", kind="leadfoot", faces=[20, 5])
    assert "slowed for 5 turns" in demo.overrule("", "It was a double dose.", saved=False).summary


def test_naming_the_runner_does_not_lighten_the_load(demo):
    meet(demo, "hedge robber", 4)
    demo.play("damage", who="Wren", amount=9, faces=[1])
    assert demo.preview("chase").roll_odds == demo.preview("chase", who="Hild").roll_odds
    assert demo.preview("chase").remarks == ["Hild runs at 10 ft, and the fastest foe at 40 ft."]


@pytest.mark.parametrize("level", [22, 36])
def test_a_book_fighter_goes_to_level_36(level):
    assert roll("fighter", level=level, style="book").outcome.to_hit == 13


@pytest.mark.parametrize("onward", ["end", "travel"])
def test_xp_is_still_offered_after_moving_on(demo, onward):
    meet(demo, "hedge robber", 4)
    demo.play("damage", who="robber", amount=4)
    demo.play(onward)
    with demo.look() as play:
        assert suggestions(play)[-1].words == "Award 10 XP"
    before = who(demo, "Oswin").xp
    demo.play("award")
    assert (who(demo, "Oswin").xp - before, world(demo).unawarded) == (2, 0)


def test_a_party_that_is_caught_does_not_skip_the_foes_turn(demo):
    meet(demo, "hedge robber", 4)
    demo.play("initiative", faces=[6, 1])
    assert "Caught" in demo.play("flee", faces=[2, 2]).summary
    assert next_step(demo) == "foes-attack"


def test_each_player_has_a_target(demo):
    meet(demo, "3 hedge robbers", 8, 8, 8)
    dice = {"Hild": [2, 2], "Oswin": 2, "Wren": 19, "Wren damage": 3, "Tamsin": 19, "Tamsin damage": 2}
    demo.play("attack", aims=["Wren=robber 3", "Tamsin=robber 2"], dice=dice)
    assert [who(demo, f"robber {number}").hp for number in (1, 2, 3)] == [8, 6, 5]


def test_reinforcements_join_and_act_from_the_next_round(demo):
    meet(demo, "hedge robber", 4)
    demo.play("initiative", faces=[1, 6])
    demo.play("join", monsters="2 hedge robbers")
    assert [one.who for one in demo.preview("foes-attack").roll_odds] == ["Hedge robber"]
    demo.play("initiative", faces=[1, 6])
    assert len(demo.preview("foes-attack").roll_odds) == 3


def test_an_effect_falls_on_several(demo):
    meet(demo, "2 hedge robbers", 8, 8)
    demo.play("afflict", who=["Hild", "robber 2"], condition="prone")
    demo.play("damage", who="foes", amount="2d6", faces=[5])
    assert conditions(demo, "Hild") == conditions(demo, "robber 2") == ["prone"]
    assert [who(demo, name).hp for name in ("robber 1", "robber 2", "Hild")] == [3, 3, 26]


def test_a_name_of_several_words_needs_no_quotes(run):
    run("campaign demo")
    run("play meet 2 hedge robbers --faces 8,8")
    assert "Hedge robber 2 takes 3" in run("play damage hedge robber 2 3").output
    assert "Wren takes 1" in run("play damage Hild Wren 1").output
    assert "It takes 4 rations, and the party has 21." in run("play drop food --odds").output
    assert "Yes (58.33%)" in run('play roll "2d6 >= 7" --odds').output


def test_a_fall_after_two_hits_is_not_put_down_to_one(demo):
    meet(demo, "2 hedge robbers", 8, 8)
    entry = demo.play("foes-attack", who=["robber 1", "robber 2"], at=["Wren"], faces=[20, 5, 20, 5])
    assert "After an earlier hit, Wren takes 5, and is down." in entry.summary
