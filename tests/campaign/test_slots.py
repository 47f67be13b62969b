"""For each slot a group picks the post's rule, Basic's or their own, and play and the forecast follow."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from campaigns import conditions, pick, snapshot, who
from generated_fights import campaign_of

from hearthrule import InputError, load_house, odds
from hearthrule.campaign.choosing import choice_words
from hearthrule.campaign.house_rules import set_house, use_at_table
from hearthrule.campaign.party import add_character, edit_character
from hearthrule.campaign.spells import held
from hearthrule.housefile import parse_house
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.rulebook import find_rule
from hearthrule.rulebook.slots import SLOTS
from hearthrule.studies import study
from hearthrule.views.campaign_text import status_text
from hearthrule.words.gallery import starter_for


def edit(campaign, name, **fields):
    return campaign.change("edit", lambda play: edit_character(play, name, fields))


def chosen(campaign, name):
    with campaign.look() as play:
        return choice_words(play.house, SLOTS[name])


WOLF = "meet", {"monsters": "moor wolf"}
# What shows each slot at work.
SCENES = {
    "natural-ones": [WOLF, ("attack", {"who": "Wren", "bonus": 20, "faces": [1, 5]})],
    "surprise": [WOLF],
    "initiative": [WOLF, ("initiative", {"faces": [3, 3]})],
    "fighters": [("meet", {"monsters": "chimney drake"}), ("attack", {"who": "Hild", "faces": [20]})],
    "weapons": [WOLF, ("attack", {"who": "Wren", "faces": [20]}), ("attack", {"who": "Hild", "faces": [20]})],
    "saves": [("save", {"who": "Wren"})],
    "poison": [
        ("meet", {"monsters": "lantern spider"}),
        ("foes-attack", {"at": "Hild", "faces": [20, 1, 1]}),
    ],
    "zero-hp": [("damage", {"who": "Wren", "amount": 9})],
    "drain": [("drain", {"who": "Hild"})],
    "oil": [("oil", {"at": "Hild"})],
    "casting": [("cast", {"who": "Tamsin", "spell": "Sleep", "faces": [6]})],
    "running-away": [WOLF, ("flee", {})],
    "alertness": [("travel", {})],
}


def played(campaign, slot):
    told = []
    for action, params in SCENES[slot]:
        if action == "save":
            params = params | {"kind": next(iter(campaign.action("save").parameters[0].kind.options))}
        entry = campaign.play(action, seed=1, **params)
        told += [entry.summary, *entry.account]
    campaign.undo(len(SCENES[slot]))
    return tuple(told)


@pytest.mark.parametrize("others", ["post", "basic"])
@pytest.mark.parametrize("name", SLOTS)
def test_every_choice_in_every_slot_changes_play(demo, name, others):
    slot, starter = SLOTS[name], starter_for(SLOTS[name].rule)
    if others == "basic":
        pick(demo, all="basic")
    demo.save_rules(starter.text)
    assert chosen(demo, name) == starter.name
    ways = [played(demo, name)]
    for option in slot.options:
        before = snapshot(demo)
        assert pick(demo, **{name: option.key}).summary == f"{slot.title}: {option.title}."
        demo.undo()
        assert snapshot(demo) == before
        demo.redo()
        ways.append(played(demo, name))
    assert len(set(ways)) == len(slot.options) + 1
    if (
        slot.setting[0] == "slots" and slot.options[-1].key != others
    ):  # Their own rule keeps the path picked last.
        pick(demo, **{name: others})
    pick(demo, **{name: "own"})
    assert played(demo, name) == ways[0]


FIEND = Monster(
    "Fiend",
    13,
    "7",
    20,
    "2",
    (Strike("claw", "1d4", special="energy drain"), Strike("sting", "1", special="leadfoot poison")),
)


@pytest.mark.parametrize("name", [name for name in SLOTS if name != "casting"])
def test_every_choice_changes_the_forecast(tmp_path, name):
    """It plays no spells."""
    with campaign_of(tmp_path / "campaign", "Ann,elf 2,3,14,battle axe", {}, (FIEND,)) as campaign:
        pick(campaign, all="basic")
        if name == "natural-ones":
            edit(campaign, "Ann", magic="10", strength="18")
            campaign.change("house", partial(use_at_table, rule=find_rule("attack"), settings={"penalty": 1}))
        if name == "saves":
            edit(campaign, "Ann", constitution="18")
        if name == "zero-hp":
            edit(campaign, "Ann", level="9")
            campaign.change(
                "add", lambda play: add_character(play, {"name": "Bob", "max_hp": 60, "level": 9})
            )
        if name == "alertness":
            pick(campaign, alertness="post")
            campaign.play("travel", faces=[20])
            pick(campaign, alertness="basic")
        if name == "oil":
            campaign.play("meet", monsters="fiend", faces=[6, 6])
            campaign.play("oil", at="fiend", faces=[1])
        risks = set()
        for option in SLOTS[name].options:
            if chosen(campaign, name) != option.title:
                pick(campaign, **{name: option.key})
            found = campaign.forecast(None if name == "oil" else "fiend", trials=200)
            risks.add(tuple(plan.any_dead for plan in found.plans))
        assert len(risks) == len(SLOTS[name].options)


def test_plain_basic_one_against_one_is_worked_by_hand(tmp_path):
    """Ann hits 1 time in 2 and the rat 1 in 4, and a hit kills. A round is won by Ann with 7/16, and lost with 3/16."""
    rat = Monster("Rat", 11, "1", 60, "1", (Strike("bite", "1"),), morale=12)
    with campaign_of(
        tmp_path / "campaign", "Ann,fighter 1,1,16,dagger", {"slots": {"all": "basic"}}, (rat,)
    ) as campaign:
        found = campaign.forecast("rat")
    even = Fraction(7, 10)
    ahead, behind = Fraction(1, 2) + even / 2, even * Fraction(3, 4)
    assert found.plan("fight").win == Fraction(2, 9) * (ahead + behind) + Fraction(5, 9) * even
    assert found.plan("run-now").escape == 0


def test_a_campaign_that_picks_nothing_plays_as_it_did(demo):
    """The steps were recorded before there were slots."""
    for line in (Path(__file__).parents[1] / "data" / "evening.jsonl").read_text("utf-8").splitlines():
        action, params, faces, party = json.loads(line)
        entry = demo.play(action, faces=faces, **params)
        assert (entry.faces, entry.spare) == (faces, []), action
        with demo.look() as play:
            assert party == [
                [one.hp, one.pool, list(one.slots), one.alertness, [each.name for each in one.conditions]]
                for one in play.party
            ]


def test_plain_basic_imposes_nothing_of_the_posts(basic):
    assert basic.play("travel", turns=6).dice == []
    assert who(basic, "Oswin").slots == (2,)
    met = basic.play("meet", monsters="lantern spider", faces=[4, 4, 2, 3, 1, 2])
    assert "The party is surprised, 30 ft apart" in met.summary
    assert "Wren dies of the poison" in basic.play("foes-attack", at="Wren", faces=[20, 1, 12]).summary
    assert "shakes off" in basic.play("poison", who="Hild", faces=[10]).summary
    assert "d20 (1) + 4 bonus" in basic.play("attack", who="Hild", faces=[1]).account[0]
    assert basic.play("flee").summary.startswith("Caught")
    assert basic.play("damage", who="Tamsin", amount=9).summary == "Tamsin takes 9, and dies."
    assert not any(conditions(basic, name) for name in ("Wren", "Tamsin"))
    assert basic.play("drop", what="gold", amount=65, faces=[3]).summary.endswith("The party gets away.")
    assert (who(basic, "Hild").gold, who(basic, "Oswin").gold) == (192, 68)
    edit(basic, "Hild", rations="0", hp="1")
    basic.play("rest", faces=[2])
    assert who(basic, "Hild").hp == 3
    assert "pool" not in str(edit(basic, "Hild", level="7", wisdom="18"))
    with basic.look() as play:
        shown = status_text(play)
    assert not [word for word in ("Hit Dice", "relaxed", "alert", "Slots") if word in shown]


def test_a_drain_takes_the_level_with_all_that_it_brought(basic):
    basic.play("drain", who="Hild")
    hild = who(basic, "Hild")
    assert (hild.level, hild.hp, hild.max_hp, hild.xp) == (3, 20, 20, 6_000)
    basic.play("damage", who="Tamsin", amount=7)
    basic.play("drain", who="Tamsin")
    tamsin = who(basic, "Tamsin")
    assert (tamsin.level, tamsin.hp, tamsin.max_hp, tamsin.xp, tamsin.slots) == (1, 1, 5, 2_000, (1,))
    assert "rise undead" in basic.play("drain", who="Tamsin").summary
    assert who(basic, "Tamsin").dead


def test_spells_are_prepared(basic):
    def ready():
        with basic.look() as play:
            return held(play.house, play.character("Tamsin"))

    assert ready() == ["Sleep", "Charm"]
    basic.play("cast", who="Tamsin", spell="sleep")
    with pytest.raises(InputError, match="no Sleep prepared, only Charm"):
        basic.play("cast", who="Tamsin", spell="sleep")
    assert "next rest" in basic.play("prepare", who="Tamsin", spells=["Sleep"]).summary
    assert ready() == ["Sleep"]
    basic.play("rest")
    assert ready() == ["Sleep", "Sleep"]
    with pytest.raises(InputError, match="2 spells of level 1, not 3"):
        basic.play("prepare", who="Tamsin", spells=["Sleep"] * 3)
    basic.play("meet", monsters="moor wolf")
    with pytest.raises(InputError, match="no time"):
        basic.play("prepare", who="Tamsin")


def test_spent_slots_stay_spent_across_a_change(demo):
    demo.play("cast", who="Oswin", spell="Light")
    pick(demo, casting="basic")
    assert who(demo, "Oswin").slots == (1,)
    pick(demo, casting="post")
    assert who(demo, "Oswin").slots == (2,)


@pytest.mark.parametrize(
    ("action", "params", "ours"),
    [
        ("meet", {}, Fraction(2, 9)),
        ("meet", {"state": "asleep"}, 0),
        ("ambush", {}, Fraction(1, 3)),
        ("ambush", {"hidden": "party"}, 0),
    ],
)
def test_surprise_is_on_1_or_2(basic, action, params, ours):
    assert basic.preview(action, monsters="moor wolf", **params).roll_odds[0].chance == ours


def test_the_wilderness_has_its_table(basic):
    basic.play("scene", terrain="wilderness")
    basic.play("meet", monsters="2 bridge ogres", dice={"party keeps its wits": 6, "foes keep their wits": 6})
    assert basic.preview("flee").roll_odds[0].chance == Fraction(7, 10)
    basic.undo()
    basic.play("meet", monsters="2 bridge ogres", dice={"party keeps its wits": 6, "foes keep their wits": 1})
    assert basic.play("flee").summary == "A clean escape."


def test_monsters_save_by_their_hit_dice(basic):
    basic.play("meet", monsters="cellar goblin + bridge ogre")
    assert [one.needs for one in basic.preview("save", kind="spells", who="foes").roll_odds] == [18, 14]


@pytest.mark.parametrize(
    ("special", "kills"),
    [("poison", True), ("Poison (save or die).", True), ("sleep poison", False), ("poison 2d6", False)],
)
def test_only_a_plain_poison_is_taken_to_kill(tmp_path, special, kills):
    snake = Monster("Snake", 10, "4", 30, "1", (Strike("bite", "1", special=special),))
    with campaign_of(
        tmp_path / "campaign", "Ann,thief 1,4,10,dagger", {"slots": {"all": "basic"}}, (snake,)
    ) as campaign:
        campaign.play("meet", monsters="snake")
        assert ("Settle the rest" in campaign.play("foes-attack", faces=[20, 1]).summary) != kills
        assert who(campaign, "Ann").dead == kills


def test_the_posts_poison_takes_basics_save(demo):
    pick(demo, saves="basic")
    entry = demo.play("poison", who="Wren", kind="leadfoot", faces=[12, 3])
    assert "save against death" in entry.account[0]
    assert entry.summary == "Wren is slowed for 3 turns."


def test_the_workbench_and_the_slots_agree(basic):
    def use(rule, **settings):
        return basic.change(
            "house-rules", partial(use_at_table, rule=find_rule(rule), settings=settings)
        ).summary

    use("fighter", style="simple")
    assert chosen(basic, "fighters") == "The post's simple"
    assert "Play does not use surprise until you pick it" in use("surprise", margin=3)
    tried = basic.forecast_rule()
    risks = [
        odds(tried, monsters="2 bridge ogres", trials=200, **more).of("any_dead")[True]
        for more in ({}, {"worse_by": 0})
    ]
    assert risks[0] > risks[1]


def test_a_file_picks_slots(demo):
    Path(file := demo.path.with_name("ours.toml")).write_text(
        '[Slots]\nAll = "Basic"\n"0 hit points" = "the post\'s"\n[fighter]\nstyle = "simple"'
    )
    assert odds("attack", bonus=20, ac=10, house=load_house(file)).of("hit")[True] == Fraction(19, 20)
    demo.change("house-rules", partial(set_house, data=parse_house(file.read_text())))
    pick(demo, oil="post")
    assert [chosen(demo, name) for name in ("zero-hp", "fighters", "saves", "oil")] == [
        "The post's",
        "The post's simple",
        "Basic's",
        "The post's",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[slots]\nsuprise = 'basic'", "Did you mean surprise"),
        ("[slots]\ninitiative = 'post'", "basic or together"),
        ("[slots]\nall = 3", "all is post or basic"),
        ("[slots]\nsaves = 'basic'\nsave = 'post'", "given twice"),
        ("[slots]\nfighters = 'basic'\n[fighter]\nstyle = 'simple'", "Take one of them out"),
    ],
)
def test_a_slip_is_named(run, text, words):
    Path("house.toml").write_text(text)
    assert words in " ".join(run("house check", status=2).stderr.split())


def test_the_commands(run):
    run("campaign demo")
    assert "Every slot now has Basic's rule." in run("campaign slots basic").stdout
    assert "* basic     Save or die." in run("campaign slots").stdout
    assert "Save against wands. Failed: Wren." in run("play save wands --who Wren --faces 13").stdout
    assert "already" in run("campaign slots oil=basic", status=2).stderr
    assert "instead of oil" in " ".join(run("campaign slots oil=own", status=2).stderr.split())
    run("campaign rules --on 'death and dismemberment'")
    assert "Death and dismemberment is switched off" in run("campaign slots zero-hp=post").stdout
    assert "0 hit points: Death and dismemberment." in run("campaign slots zero-hp=own").stdout


def test_a_study_tries_its_post_whatever_the_slot():
    def survival(slots):
        [found] = [
            one for one in study("surprise", house={"slots": slots}, fights=40) if "survival" in one.question
        ]
        return found.answer

    assert (
        survival({"surprise": "basic", "alertness": "basic"})
        == survival({})
        != survival({"zero-hp": "basic"})
    )


def test_the_demo_keeps_rules_that_were_picked_first(run):
    run("campaign slots basic")
    run("campaign demo")
    assert "+4 1d8+2" in run("party list").stdout


def test_a_near_certain_death_is_told_in_tenths(basic):
    assert "dies 9 times in 10" in basic.forecast("3 bridge ogres", trials=500).verdict
