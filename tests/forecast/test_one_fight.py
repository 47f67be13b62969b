"""A forecast's fight is the played fight."""

from random import Random

import pytest
from campaigns import next_step
from generated_fights import campaign_of, generated
from generated_table_rules import first_option, table_rules

from hearthrule import odds
from hearthrule.dice.tray import EnteredTray
from hearthrule.engine.roll.roller import Roller
from hearthrule.fight.arena import Arena
from hearthrule.forecast.plans import PLANS, played_out

FIGHTING = ("initiative", "attack", "foes-attack", "morale")


def tapped_through(campaign, plan, seed):
    """Taps the big button, and Flee once when the plan says so. Gives every face."""
    faces, has_run = [], plan == "fight"
    with campaign.look() as play:
        size, at_first = len(play.living), sum(not one.can_act for one in play.living)
        names = {one.name for one in play.living}
    needed = {"run-when-one-falls": at_first + 1, "run-at-half": size / 2}.get(plan, 0)
    while (action := next_step(campaign)) in FIGHTING:
        with campaign.look() as play:
            fallen = sum(not one.can_act for one in play.party if one.name in names)
            is_surprised = action == "foes-attack" and not play.encounter.round
            can_run = fallen < size and any(foe.can_act for foe in play.foes)
        is_time = action == "initiative" or (plan == "run-now" and not is_surprised)
        if not has_run and is_time and can_run and fallen >= needed:
            action, has_run = "flee", True
        faces += campaign.play(action, seed=seed + len(faces), decide=first_option).faces
    return faces


@pytest.mark.parametrize("seed", range(140))
def test_they_end_alike_on_the_same_faces(seed, tmp_path):
    random = Random(seed)
    campaign, monsters = generated(random, tmp_path / "campaign")
    plan = random.choice(PLANS)
    with campaign:
        if seed >= 80:
            campaign.save_rules(table_rules(random))
        situation = campaign.situation(monsters)
        faces = campaign.play("meet", monsters=monsters, seed=seed).faces
        if seed % 2:
            with campaign.look() as play:
                victim = random.choice([*play.party, *play.foes]).name
            campaign.play("afflict", who=victim, condition="held", lasts=2, helpless=seed % 4 == 1, attack=-2)
            campaign.play("oil", at=victim, faces=[1], seed=seed, decide=first_option)
            if next_step(campaign) not in FIGHTING:
                campaign.undo()
            situation, faces = campaign.situation(), []
        faces += tapped_through(campaign, plan, seed * 10_000)
        tray = EnteredTray(faces, strict=True)
        arena = Arena.entered(situation, Roller(tray, situation.house))
        result = played_out(arena, plan).result
        tray.finish()
        with campaign.look() as play:
            party = [one for one in play.party if one.name in {each.name for each in arena.party}]
            assert (arena.party, arena.foes) == (party, play.foes)
            assert (arena.world.clock, arena.encounter.round) == (play.world.clock, play.encounter.round)
            assert arena.world.counters == play.world.counters
            assert (result == "escape") == play.encounter.escaped


def test_a_duel_is_the_smallest_case(tmp_path):
    house = {"attack": {"natural_one": "miss"}, "surprise": {"margin": 100}}
    with campaign_of(tmp_path / "campaign", "Ann,fighter 1,9,14,1d8", house) as campaign:
        won = campaign.forecast("hedge robber").plan("fight").win
    duel = odds("duel", a_level=1, a_hp=9, a_ac=14, b_hit_dice=1, b_ac=12, b_damage="1d6", first="initiative")
    assert won == duel.of("winner")["a"]
