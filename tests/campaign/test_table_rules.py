"""Rules in words that act. Each figure here follows by hand from the faces given."""

from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest
from campaigns import conditions, snapshot, who, world

from hearthrule import Campaign, InputError, odds, read_rule, rule
from hearthrule.campaign import upkeep
from hearthrule.campaign.decisions import UndecidedError
from hearthrule.campaign.own_rules import save_rules, switch_rule
from hearthrule.campaign.party import edit_character
from hearthrule.errors import LineError
from hearthrule.words.gallery import AT_THE_TABLE, gallery

OURS = (Path(__file__).parent.parent / "data" / "ours.rule").read_text()
SHELF = {entry.name: entry.text for entry in gallery()[AT_THE_TABLE]}


@pytest.fixture
def ours(demo):
    demo.save_rules(OURS)
    return demo


def save(campaign, body, name="It"):
    return campaign.save_rules(f"rule {name}\n" + body.replace("; ", "\n"), replace=True)


def edit(campaign, name, /, **values):
    campaign.change("edit", lambda play: edit_character(play, name, values))


def ogre_hits_hild(campaign, damage, *faces, **more):
    return campaign.play("foes-attack", who=["ogre"], at=["Hild"], faces=[20, damage, *faces], **more)


def test_a_rule_is_an_action_with_odds_real_dice_correct_and_overrule(ours):
    [yes] = ours.preview("force-a-door", who="Hild").roll_odds
    assert yes.chance == Fraction(2, 3)
    assert ours.play("force-a-door", who="hi", dice={"Hild": 3}).summary == "Force a door, for Hild: yes"
    assert ours.correct(who="Wren").summary == "Force a door, for Wren: no"
    assert ours.overrule("", "A crowbar", passes="yes").summary == "Force a door, for Wren: yes"
    assert ours.overrule("", "It is barred", result="no").summary == "Force a door, for Wren: no"


def test_what_a_rule_does_follows_from_an_overruled_roll(ours):
    ours.play("fright", faces=[20] * 4)
    ours.overrule("Wren roll", "She saw it first", passes="yes")
    assert [who(ours, name).counters for name in ("Hild", "Wren")] == [{"stress": 0}, {"stress": 1}]
    ours.undo()
    assert who(ours, "Wren").counters == {"stress": 0}


def test_each_thing_that_may_happen_has_its_odds(ours):
    chances = {one.words: one.chance for one in ours.preview("fright").roll_odds}
    assert chances["Hild: stress is now 1"] == Fraction(9, 20)
    assert chances["Oswin: stress is now 1"] == Fraction(7, 20)


def test_torches_burn_as_turns_pass(ours):
    assert ours.play("travel", turns=6).summary.endswith("A new torch is lit.")
    assert world(ours).counters == {"torch": 6, "spare_torches": 4}
    ours.play("counter", name="spare torches", to=0)
    assert ours.play("travel", turns=9).summary.count("It is dark.") == 1


def test_a_decision_is_asked_for_and_can_be_corrected(ours):
    ours.play("meet", monsters="bridge ogre")
    ours.play("damage", who=["Hild"], amount="20")
    before = snapshot(ours)
    with pytest.raises(UndecidedError) as asked:
        ogre_hits_hild(ours, 8)
    assert (asked.value.options, snapshot(ours)) == (["splinter the shield", "take the blow"], before)
    ogre_hits_hild(ours, 8, 3, 3, decisions=["Splinter the shield"])
    assert (who(ours, "Hild").hp, who(ours, "Hild").shield, who(ours, "Hild").ac) == (6, 0, 16)
    ours.correct(decisions=["take the blow"])
    assert (who(ours, "Hild").hp, who(ours, "Hild").ac, conditions(ours, "Hild")) == (0, 17, ["maimed"])
    ours.undo(2)
    assert snapshot(ours) == before


@pytest.mark.parametrize(
    ("faces", "hp", "is_dead", "marks"),
    [
        ([1, 2], 0, True, []),
        ([3, 3], 0, False, ["maimed"]),
        ([4, 4, 2], 0, False, ["senseless"]),
        ([6, 5], 1, False, []),
    ],
)
def test_a_rule_stands_in_for_the_injury_and_is_handed_the_excess(ours, faces, hp, is_dead, marks):
    ours.play("damage", who=["Wren"], amount="10", faces=faces)
    assert (who(ours, "Wren").hp, who(ours, "Wren").dead, conditions(ours, "Wren")) == (hp, is_dead, marks)


def test_a_stand_in_gives_the_odds_beforehand_and_only_one_is_on(ours):
    ours.play("meet", monsters="bridge ogre")
    assert ours.preview("initiative").hopes[0].chance == Fraction(2, 3)
    assert "foes act first" in ours.play("initiative", faces=[2]).summary
    assert "Steady initiative is switched off" in str(save(ours, 'instead of initiative; result "both"'))
    assert "at once" in ours.play("initiative").summary
    ours.change("switch", partial(switch_rule, name="It", is_on=False))
    assert ours.preview("initiative").hopes[0].chance == Fraction(1, 2)


def test_a_stand_in_is_handed_the_parameters_that_it_names(demo):
    save(demo, "instead of attack; given bonus = 0; given ac = 10; result d10 + bonus + who.is_foe >= ac")
    demo.play("meet", monsters="bridge ogre")
    assert demo.preview("attack", who=["Wren"]).hopes[0].chance == 0
    assert demo.preview("foes-attack", who=["ogre"], at=["Wren"]).hopes[0].chance == Fraction(2, 10)
    demo.play("foes-attack", who=["ogre"], at=["Wren"], faces=[9, 4])
    assert who(demo, "Wren").hp == 5


def test_stand_ins_for_fighters_and_weapons_change_the_sheet(demo):
    save(demo, 'instead of weapon; result "1d12"', "Big weapons")
    save(
        demo,
        'instead of fighter; given level = 1; given weapon = "x"; result to_hit: level, attacks: level, damage: "{weapon}+1"',
    )
    save(demo, 'given who = a character; say "{who.attacks} at {who.to_hit} for {who.damage}"', "Show")
    assert demo.play("show", who="Hild").summary.endswith("4 at 4 for 1d12+1")
    assert demo.play("show", who="Wren").summary.endswith("1 at 0 for 1d12")


def test_events_run_in_the_order_saved_and_only_attacks_count(demo):
    save(demo, "when a character is hit; damage = damage * 2", "Zeal")
    save(demo, "when a character is hit; take 3 from damage; hurt attacker by 1", "Armour")
    demo.play("meet", monsters="bridge ogre", faces=[4] * 4)
    ogre_hits_hild(demo, 5)
    demo.play("damage", who=["Hild"], amount="1")
    assert (who(demo, "Hild").hp, who(demo, "ogre").hp) == (26 - 7 - 1, 16)


def test_each_event_happens_once_within_its_action(demo):
    events = [
        "a turn passes",
        "a round starts",
        "a fight ends",
        "the party rests",
        "a foe is hit",
        "a character drops",
        "a spell is cast",
    ]
    for number, event in enumerate(events):
        save(
            demo,
            f"counter n{number} = 0 for the party; when {event}; add 1 to party.n{number}",
            f"Count {number}",
        )

    def counts():
        return list(world(demo).counters.values())

    demo.play("travel", turns=2)
    demo.play("meet", monsters="bridge ogre")
    demo.play("end")
    assert counts() == [2, 0, 1, 0, 0, 0, 0]
    demo.play("meet", monsters="cellar goblin", faces=[2])
    demo.play("initiative")
    demo.play("cast", who="Oswin", spell="Light")
    demo.play("damage", who=["Wren"], amount="9", faces=[1])
    demo.play("attack", who=["Hild"], faces=[20])
    assert counts() == [2, 1, 2, 0, 1, 1, 1]
    demo.play("rest", days=2)
    assert counts() == [2, 1, 2, 2, 1, 1, 1]


def test_a_rule_passes_time_rolls_a_table_and_meets_foes(demo):
    save(demo, 'pass 2 turns; say table("Dungeon omens"); meet "1d4 hedge robbers"')
    start = world(demo).clock
    assert "Fresh candle wax" in demo.play("it", faces=[2, 3]).summary
    assert (world(demo).clock - start, who(demo, "robber 3").kind) == (120, "Hedge robber")
    assert "Reinforcements" in demo.play("it").summary


@pytest.mark.parametrize(
    ("rules", "action", "words"),
    [
        (["when a turn passes; pass 1 turn"], "travel", "One sets off One"),
        (
            [
                "when a turn passes; for each one in party: hurt one by 99",
                "when a character drops; heal who by 5; pass 1 turn",
            ],
            "travel",
            "does not end",
        ),
        (
            ["when a turn passes; for each one in party: take 5 from one.rations"],
            "travel",
            "Wren's rations must be",
        ),
        (['when a turn passes; say table("Weather")'], "travel", "No table called 'Weather'"),
    ],
)
def test_a_rule_that_fails_names_its_line_and_changes_nothing(demo, rules, action, words):
    for name, body in zip(("One", "Two"), rules, strict=False):
        save(demo, body, name)
    before = snapshot(demo)
    with pytest.raises(LineError, match=words) as caught:
        demo.play(action)
    assert (caught.value.origin in ("One", "Two"), caught.value.line >= 3, snapshot(demo)) == (
        True,
        True,
        before,
    )


def test_a_counter_outlives_its_rule_and_follows_a_renamed_character(ours):
    ours.play("counter", name="stress", to=3, who="Wren")
    save(ours, "given who = a character; result who.stress")
    for work in (
        partial(upkeep.remove, kind="rule", name="Fright"),
        partial(save_rules, text="rule Fright\nresult 1", edited="Fright"),
    ):
        with pytest.raises(InputError, match="would break It, at its line 3"):
            ours.change("change", work)
    edit(ours, "Wren", name="Robin")
    assert ours.play("it", who="Robin").summary == "It, for Robin: 3"
    for name in ("It", "Fright"):
        ours.change("remove", partial(upkeep.remove, kind="rule", name=name))
    ours.save_rules(OURS)
    assert who(ours, "Robin").counters == {"stress": 3}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("given who = a character; who.hp = 3", "only through hurt"),
        ("given who = a character; result who.strenght", "Did you mean strength"),
        ("given who = a foe; result who.rations", "has no figure"),
        ("result who.hp", "given who = a character"),
        ("when a turn passe; result 1", "cannot wait"),
        ("when a round starts; given who = a character; kill who", "runs by itself"),
        ("instead of duel; result 1", "never rolls"),
        ("instead of initiative; result winner: 1", "must give first"),
        ('instead of initiative; result "us"', "must be one of"),
        ("instead of surprise; given party = 1; result 1", "a list"),
        ("instead of fighter; result to_hit: 1, attacks: 1, damage: 1d8", "in quotes"),
        ("counter gold = 1 for each character", "a figure already"),
        ("hurt party by 1", "whole side"),
    ],
)
def test_a_fault_is_found_when_the_rule_is_read(body, words):
    with pytest.raises(LineError, match=words):
        read_rule("rule It\n" + body.replace("; ", "\n"))


def test_a_rule_that_reads_a_character_has_odds_for_one_of_the_party_or_for_typed_figures(ours):
    door = ours.rule("Force a door")
    assert [odds(door, who=name)[True] for name in ("Hild", "Wren")] == [Fraction(2, 3), Fraction(1, 3)]
    assert (
        odds(door, who="Wren", who_strength=18)[True]
        == odds(read_rule(OURS), who_strength=18)[True]
        == Fraction(5, 6)
    )
    assert odds(ours.rule("Death and dismemberment"), who="Wren", excess=2)[
        "The character dies."
    ] == Fraction(1, 6)


def test_a_loop_over_a_characters_figures_is_still_exact(demo):
    save(
        demo,
        "given who = a character; hp = who.hp; blows = 0; while hp > 0:;   take d2 from hp;   add 1 to blows; result blows",
    )
    found = odds(demo.rule("It"), who="Hild")
    assert (found.kind, found[26], found[13]) == ("exact", Fraction(1, 2**25), Fraction(1, 2**13))


def test_paths_share_nothing_that_a_rule_changes(demo):
    save(demo, "given who = a character; repeat 9 times: hurt who by d2; result who.hp")
    assert odds(demo.rule("It"), who="Hild")[26 - 10] == Fraction(9, 512)
    assert who(demo, "Hild").hp == 26


def test_the_forecast_follows_a_rule_and_shows_what_it_does(demo):
    usual = demo.forecast("3 bridge ogres", trials=300).plan("fight")
    entry = save(demo, "when a character is hit; damage = 0")
    assert (usual.any_down > 0.3, demo.forecast("3 bridge ogres", trials=300).plan("fight").any_down) == (
        True,
        0,
    )
    assert all(one.move("any_dead") < 0 and not one.after.any_dead for one in demo.change_in_chances(entry))
    assert demo.change_in_chances(demo.save_rules(SHELF["Torches"])) == []


def test_a_python_rule_is_played_only_while_it_is_named(demo, run, tmp_path):
    @rule
    def dare(dice, stake: int = 1):
        return stake * dice.roll("d6") if dice.choose(["stay", "dare"]) == "dare" else 0

    with Campaign(demo.path, [dare]) as campaign:
        assert campaign.play("dare", faces=[4], decisions=["dare"]).summary == "dare: 4"
        assert campaign.correct(stake=2).summary == "dare: 8"
    with pytest.raises(InputError, match="no action"):
        demo.correct(stake=3)
    (tmp_path / "leap.py").write_text(
        "from hearthrule import rule\n@rule\ndef leap(dice, die=6):\n    return dice.roll(f'd{die}')"
    )
    assert run("play leap.py --die 20 --faces 17").output.endswith("leap: 17\n")
    assert run("play correct --rule leap.py --die 18").output.endswith("leap: 17\n")


def test_the_command_asks_for_a_decision(run, tmp_path):
    (tmp_path / "ours.rule").write_text(OURS)
    for line in ("campaign demo", "campaign rules ours.rule", "play meet bridge ogre", "play damage Hild 20"):
        shown = run(line).output
        assert "Any dead" in shown or "rules" not in line
    blow = "play foes-attack --who ogre --at Hild --faces 20,8"
    assert "--decide 'take the blow'" in run(blow, status=2).output
    assert "shield bursts" in run(blow, input="spl\n").output
    assert '"stress": 0' in run("party list --json").output


def test_a_stand_in_is_told_of_a_setting_that_only_seems_to_come_from_play(demo):
    with pytest.raises(LineError, match=r"does not fill in morale\. It fills in score and modifier"):
        demo.save_rules("rule Nerve\ninstead of morale\ngiven morale = 7\nresult 3d6 <= morale + 3")
    with pytest.raises(LineError) as caught:
        demo.save_rules('rule Go\ninstead of initiative\nif d6 > 3: result "players"\nresult "monsters"')
    assert caught.value.line == 3


def test_sleep_spares_the_undead_and_only_a_cleric_turns_them(demo):
    for name in ("Sleep spell", "Turn undead"):
        demo.save_rules(SHELF[name])
    demo.play("meet", monsters="cairn sleeper + cellar goblin")
    demo.play("cast", who="Tamsin", spell="Sleep", faces=[8, 8])
    assert (conditions(demo, "sleeper"), conditions(demo, "goblin")) == ([], ["asleep"])
    assert "only a cleric can" in demo.play("turn-undead", who="Hild", undead="sleeper").summary


def test_the_shelf_runs_a_dungeon_turn(demo):
    for text in SHELF.values():
        demo.save_rules(text)
    edit(demo, "Wren", rations=0)
    met = demo.play("travel", turns=6, dice={"Wandering monsters": [1, 6]})
    assert met.summary.startswith("2 turns pass.") and "Cairn sleeper" in met.summary
    assert world(demo).counters == {"torch": 4, "spare_torches": 5, "turns_to_check": 2}
    chances = {
        one.words: one.chance for one in demo.preview("turn-undead", who="Oswin", undead="sleeper").roll_odds
    }
    assert chances == {"turned": Fraction(7, 12), "they keep coming": Fraction(5, 12)}
    demo.play("turn-undead", who="Oswin", undead="sleeper", faces=[3, 4, 1, 1])
    assert who(demo, "sleeper").fled
    demo.play("meet", monsters="2 moor wolves + 3 cellar goblins")
    demo.play("cast", who="Tamsin", spell="Sleep", faces=[3, 3, 1, 1, 1, 1])
    assert [conditions(demo, name) for name in ("goblin 3", "wolf 1", "wolf 2")] == [
        ["asleep"],
        ["asleep"],
        [],
    ]
    demo.play("damage", who=["Hild"], amount="10")
    demo.play("cast", who="Oswin", spell="Mend wounds", faces=[4], decisions=["Hild"])
    assert who(demo, "Hild").hp == 21
    demo.play("end")
    demo.play("rest", days=2)
    assert (who(demo, "Wren").counters, who(demo, "Wren").hindrance("attack")) == ({"hunger": 2}, -2)
