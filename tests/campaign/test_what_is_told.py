"""What is said before and after a rule of the group's own is true. Each figure follows by hand."""

import re
from fractions import Fraction
from functools import partial

import pytest
from campaigns import conditions, next_step, snapshot, who
from pages import at_once, soup
from test_dungeon_turn import bring
from test_table_rules import SHELF, edit, ogre_hits_hild, save

from hearthrule import InputError, odds, sweep
from hearthrule.campaign import upkeep
from hearthrule.campaign.decisions import UndecidedError
from hearthrule.campaign.own_rules import switch_rule
from hearthrule.campaign.party import edit_character
from hearthrule.campaign.roll_odds import RollOdds
from hearthrule.campaign.saved_targets import as_table, find_saved_target
from hearthrule.fight.sheet import counters_of
from hearthrule.readers.monsters.stats import Monster
from hearthrule.views.campaign_text import roll_odds_words
from hearthrule.views.forecast_text import differences_text
from hearthrule.views.house_text import handout

BARROW = "# Barrow\n|d3|x|\n|-|-|\n|1|1d4-1 bog kobolds|\n|2|Roll on the Goods table|\n|3|An ogre|"
GOODS = "# Goods\n|d1|x|\n|-|-|\n|1|4 coins|"


def switch(campaign, name, is_on):
    return campaign.change("switch", partial(switch_rule, name=name, is_on=is_on))


def remove(campaign, kind, name):
    return campaign.change("remove", partial(upkeep.remove, kind=kind, name=name))


def chances(campaign, **params):
    return {one.words: one.chance for one in campaign.preview("it", **params).roll_odds}


@pytest.fixture
def barrow(demo):
    def add(play):
        goblin = upkeep.starters()["cellar-goblin"]
        figures = {name: getattr(goblin, name) for name in Monster.__struct_fields__}
        return upkeep.edit_monster(play, "", Monster(**figures | {"name": "Bog kobold"}))

    demo.change("edit-monster", add)
    bring(demo, f"{BARROW}\n\n{GOODS}", "tables.md")
    return demo


def test_a_summary_ends_on_the_hit_points_that_a_rest_leaves(demo):
    save(demo, 'when the party rests; for each one in party:;   if one.name = "Hild": hurt one by 5')
    summary = demo.play("rest", days=2, seed=1).summary
    assert summary.endswith(
        f"Hild takes 10 along the way, and now has {who(demo, 'Hild').hp} of 26 hit points."
    )
    assert "left" not in summary


@pytest.mark.parametrize("seed", range(12))
def test_the_last_word_on_each_character_is_true(demo, seed):
    for name in ("Rations", "Death and dismemberment"):
        demo.save_rules(SHELF[name])
    save(demo, "when the party rests; for each one in party: hurt one by d4")
    summary = demo.play("rest", days=6, seed=seed).summary
    for name in ("Hild", "Wren", "Oswin", "Tamsin"):
        one = who(demo, name)
        *_, last = re.findall(rf"{name} (?:takes|has|now has|is now|dies)[^.]*", summary)
        wanted = "die|dead" if one.dead else rf"has {one.hp} " if one.hp else "down"
        assert re.search(wanted, last), summary


def test_a_blow_is_told_before_what_it_sets_off(demo):
    save(demo, "when a character drops; heal who by 2", "Rally")
    save(demo, "given who = a character; hurt who by 9")
    entry = demo.play("it", who="Wren")
    assert entry.summary.endswith("and drops, but is up again. Wren has 2 of 9 hit points.")
    assert entry.account[-3:] == [
        "Wren drops to 0 hit points.",
        "Wren has 2 of 9 hit points.",
        "Wren takes 9 and drops, but is up again.",
    ]


@pytest.mark.parametrize("rule", ["when a character drops", "instead of grievous-injury"])
@pytest.mark.parametrize("deed", ["heal who by 2", "kill who"])
def test_an_account_does_not_end_on_is_down_for_one_whom_a_rule_heals_or_kills(demo, rule, deed):
    save(demo, f"{rule}; {deed}")
    save(demo, "given who = a character; hurt who by 9", "Trap")
    last = demo.play("trap", who="Wren").account[-1]
    assert last == (
        "Wren takes 9 and drops, but is up again." if "heal" in deed else "Wren takes 9, and never gets up."
    )


def test_someone_who_gets_up_twice_has_each_fall_told_and_one_figure(demo):
    save(demo, "when a character drops; heal who by 4 - excess")
    demo.play("damage", who="Wren", amount=5)
    demo.play("meet", monsters="2 bridge ogres", seed=1)
    dice = {"Bridge ogre 1": [20, 4], "Bridge ogre 2": [20, 6]}
    assert demo.play("foes-attack", at=["Wren"], dice=dice).summary.endswith(
        "Now Wren 2/9. Wren takes 4 and drops, but is up again. Wren takes 6 and drops, but is up again. "
        "Wren has 2 of 9 hit points."
    )


def test_names_that_would_be_clipped_alike_stay_two_outcomes(demo):
    for old, side in ("Hild", "Western"), ("Oswin", "Eastern"):
        edit(demo, old, name=f"Sir Aldebrand of the {side} Marches")
    save(demo, "when a turn passes; for each one in party:;   if d2 = 1: kill one")
    with demo.look() as play:
        assert len(odds(find_saved_target(play.ledger, "It"))) == 16


def test_a_blow_that_follows_a_rule_has_the_last_word(demo):
    save(demo, "when a character is hit; hurt who by 1")
    demo.play("meet", monsters="bridge ogre")
    assert ogre_hits_hild(demo, 5).summary.endswith("and now has 20 of 26 hit points.")


def test_a_condition_from_the_start_of_a_night_runs_out_in_it(demo):
    save(demo, 'when the party rests; for each one in party: give one "dazed" for 2 turns')
    summary = demo.play("rest", days=2).summary
    assert summary.index("Wren is dazed") < summary.index("Over for Wren: dazed")
    assert conditions(demo, "Wren") == []


def test_a_summary_has_the_actions_own_figures_at_their_last_value(demo):
    demo.save_rules(SHELF["Torches"])
    save(demo, "pass 1 turn", "Wait")
    save(demo, "party.torch = 9; pass 2 turns")
    assert demo.play("wait").summary == "Wait. Time passes: 1 turn."
    assert demo.play("it").summary == "It. The party: torch is now 7. Time passes: 2 turns."


def test_a_rule_that_is_off_is_no_action_but_can_be_called(demo):
    save(demo, "counter luck = 2 for the party; counter spare = 1 for the party; result 7", "Lucky")
    save(demo, "take 1 from party.luck; result lucky()")
    assert str(switch(demo, "Lucky", False)) == "Lucky is switched off."
    for action, params in (("lucky", {}), ("roll", {"what": "Lucky"})):
        with pytest.raises(InputError, match="Lucky is switched off") as refused:
            demo.play(action, **params)
        assert refused.value.remedy.command == "campaign rules --on Lucky"
    assert demo.play("it").summary.startswith("It: 7")
    with demo.look() as play:
        assert counters_of(play.house, play.world) == {"luck": 1}
    switch(demo, "It", False)
    with demo.look() as play:
        assert counters_of(play.house, play.world) == {}


def test_switching_off_a_broken_rule_gives_the_chances_now(demo):
    with pytest.raises(InputError, match="division by zero"):
        demo.change_in_chances(save(demo, "when a round starts; x = 6 / (party.round - 2)"), usual=100)
    text = differences_text(demo.change_in_chances(switch(demo, "It", False), usual=100), 200)
    assert "These are the party's chances now" in text and "\u2192" not in text


@pytest.mark.parametrize(
    ("body", "kind", "name"),
    [
        ('meet table("Barrow")', "table", "Barrow"),
        ('meet table("Barrow")', "table", "Goods"),
        ('given where = "Barrow"; say table(where)', "table", "Barrow"),
        ('meet "2d4 bog kobolds"', "monster", "Bog kobold"),
    ],
)
def test_what_a_rule_uses_cannot_be_removed(barrow, body, kind, name):
    save(barrow, body)
    before = snapshot(barrow)
    with pytest.raises(InputError, match="would break It"):
        remove(barrow, kind, name)
    assert snapshot(barrow) == before
    remove(barrow, "rule", "It")
    assert remove(barrow, kind, name).summary.startswith(f"Removed {name}.")


def test_nor_can_it_be_renamed(barrow):
    def rename(play):
        table = as_table(play.ledger.get("table", "Barrow"))
        table.name = "Mound"
        return upkeep.edit_table(play, "Barrow", table)

    save(barrow, 'meet table("Barrow")')
    with pytest.raises(InputError, match="would break It, which rolls on Barrow"):
        barrow.change("edit-table", rename)


def test_a_monster_that_a_table_names_is_missed_aloud(barrow):
    save(barrow, 'meet table("Barrow")')
    assert barrow.play("it", faces=[1, 1]).summary == "It. 0 bog kobolds."
    assert "Barrow still names Bog kobold" in remove(barrow, "monster", "Bog kobold").summary
    assert "3 bog kobolds. That names no monster in the bestiary" in barrow.play("it", faces=[1, 4]).summary


@pytest.mark.parametrize("by_rule", [False, True])
def test_a_new_roll_on_a_table_takes_the_place_of_its_last(barrow, by_rule):
    save(barrow, 'meet table("Barrow")')
    barrow.play("roll", what="Barrow", faces=[1, 4])
    barrow.play("roll", what="Goods")
    assert next_step(barrow) == "meet"
    barrow.play("it", faces=[1, 1]) if by_rule else barrow.play("roll", what="barrow", faces=[1, 1])
    assert next_step(barrow) == "travel"


def test_the_odds_of_a_search_are_its_time_in_all_and_a_meeting(demo):
    save(
        demo,
        'counter n = 0 for the party; when a turn passes; add 1 to party.n; if d2 = 1: meet "2d4 moor wolves"',
        "Prowl",
    )
    save(demo, "pass 3 turns")
    assert chances(demo) == {
        "Time passes: 1 turn in all": Fraction(1, 2),
        "Time passes: 2 turns in all": Fraction(1, 4),
        "Time passes: 3 turns in all": Fraction(1, 4),
        "Foes are met": Fraction(7, 8),
    }
    assert demo.preview("it").notes == ["Each of these may happen, and several at once."]


def test_harm_sayings_and_scattered_figures_have_odds_in_general(demo):
    save(demo, 'given who = a character; add d20 to who.gold; if d4 = 1:;   hurt who by d6;   say "Ouch."')
    assert chances(demo, who="Hild") == {
        "Hild: gold changes": 1,
        "Hild is hurt": Fraction(1, 4),
        "Ouch": Fraction(1, 4),
    }
    save(demo, 'if d4 = 1: say "A noise."')
    assert chances(demo) == pytest.approx({"A noise": 0.25, "Nothing happens": 0.75}, abs=0.1)


def test_harm_that_cannot_bear_on_a_result_costs_its_odds_nothing(demo):
    demo.save_rules(SHELF["Death and dismemberment"])
    edit(demo, "Wren", hp=1)
    save(
        demo,
        'given who = a character; if d4 > 1: result "safe"; repeat 6 times: hurt who by 1; result "fell"',
    )
    assert chances(demo, who="Wren") == {"safe": Fraction(3, 4), "fell": Fraction(1, 4)}
    save(demo, "given who = a character; hurt who by d2; result who.hp")
    assert chances(demo, who="Hild") == {"24": Fraction(1, 2), "25": Fraction(1, 2)}


@pytest.mark.parametrize(("chance", "words"), [(0.7398, "about 74%"), (1, "over 99%"), (0.001, "under 1%")])
def test_an_estimate_has_no_decimals(chance, words):
    assert roll_odds_words(RollOdds("", "yes", chance, is_estimate=True)) == f"Yes ({words})"


def test_a_question_names_no_variable(demo):
    save(demo, 'given who = a character; pick = choose "a", "b"; result pick')
    with pytest.raises(UndecidedError) as asked:
        demo.play("it", who="Wren")
    assert asked.value.question == "It, for Wren"


def test_the_handout_gives_a_rules_text_only_if_it_has_no_description(demo):
    save(demo, "# A fair coin.; result d2 + 40", "Told")
    save(demo, "result d2 + 50")
    with demo.look() as play:
        text = handout(play)
    assert ("A fair coin." in text, "+ 40" in text, "+ 50" in text) == (True, False, True)


def test_the_page_says_that_a_forecast_is_coming_and_gives_a_first_look(demo, monkeypatch):
    number = save(demo, "when a character is hit; damage = 0").number
    with at_once(demo, monkeypatch) as client:
        waiting = soup(client.get(f"/house?done={number}")).select_one(".chances")
        assert "Working out" in waiting.text
        first = soup(client.get(waiting["data-ask"]))
        assert "A first look" in first.text and "safer" in first.text
        assert first.select_one("[data-ask]")["data-ask"] == f"/forecast/change/{number}"


def test_torches_burn_through_a_slow_escape(demo):
    demo.save_rules("rule Burn\ncounter burnt = 0 for the party\nwhen a turn passes\nadd 1 to party.burnt")
    demo.play("meet", monsters="1 bridge ogre", seed=1)
    demo.play("flee", faces=[4, 4])
    demo.play("pay", costs=["slow", "lost"])
    with demo.look() as play:
        assert (play.world.counters, play.world.encounter) == ({"burnt": 18}, None)


def test_undoing_a_correction_says_that_only_it_was_undone(demo):
    demo.play("damage", who="Hild", amount=3)
    demo.correct(amount=5)
    assert demo.undo().summary.startswith("Undid: the correction")
    assert demo.undo().summary.startswith("Undid: Hild takes 3")


def test_each_line_of_an_award_says_whose_it_is(demo):
    lines = demo.play("award", xp=100).account
    assert [line.partition(": A prime")[0] for line in lines] == ["Hild", "Oswin", "Wren", "Tamsin"]


def test_a_rule_is_told_by_its_deeds_and_not_by_its_tallies(demo):
    demo.save_rules(SHELF["Sleep spell"])
    demo.play("meet", monsters="2 cellar goblin", seed=1)
    account = demo.play("cast", who="Tamsin", spell="Sleep", seed=1).account
    assert [line.partition(" for ")[0] for line in account[2:]] == [
        "Cellar goblin 1 is asleep",
        "Cellar goblin 2 is asleep",
    ]


def test_a_change_to_what_a_rule_was_handed_is_still_told(demo):
    demo.save_rules("rule Padding\nwhen a character is hit\ntake 1 from damage")
    demo.play("meet", monsters="bridge ogre", seed=1)
    entry = demo.play("foes-attack", who="ogre", at="Hild", dice={"Bridge ogre": 19}, seed=1)
    assert any(line.startswith("damage is now") for line in entry.account)


@pytest.mark.parametrize(
    ("action", "params"), [("cast", {"spell": "Charm"}), ("attack", {}), ("oil", {"at": "ogre"})]
)
def test_a_second_action_in_one_round_is_remarked_on_before_and_after(demo, action, params):
    remark = "This is an extra action for Tamsin, with no turn left in the round."
    demo.play("meet", monsters="bridge ogre", seed=1)
    demo.play("initiative", seed=1)
    assert remark not in demo.play("cast", who="Tamsin", spell="Charm").summary
    assert demo.preview(action, who="Tamsin", **params).remarks == [remark]
    assert remark in demo.play(action, who="Tamsin", seed=1, **params).summary
    demo.undo()
    demo.play("initiative", seed=1)
    assert remark not in demo.play(action, who="Tamsin", seed=1, **params).summary


def test_a_total_that_is_raised_to_its_least_says_so(demo):
    demo.change("edit", lambda play: edit_character(play, "Wren", {"strength": "3", "weapon": "dagger"}))
    demo.play("meet", monsters="bridge ogre")
    account = demo.play("attack", who="Wren", faces=[20, 1]).account
    assert account[-2] == "That counts as 1, the least that it can be."
    assert "takes 1," in account[-1]


def test_an_outcome_reads_the_same_whoever_a_rule_is_tried_on(demo):
    save(demo, "when a character drops; if d6 <= 4: kill who")
    rows = sweep(demo.rule("It"), "result=The character dies.", over={"who": ["Hild", "Wren"]})
    assert [row["value"] for row in rows] == [Fraction(2, 3)] * 2
