"""What a blogger is told of their own rules, and what they hand to readers, is true."""

import re

import pytest
from pages import at_once, soup, visiting

from hearthrule import InputError, compare, read_rule, roll
from hearthrule.campaign.house_rules import use_at_table
from hearthrule.campaign.saved_targets import find_saved_target
from hearthrule.errors import LineError
from hearthrule.lab.sweeping import sweep
from hearthrule.rulebook import find_rule
from hearthrule.views.forecast_text import NO_DIFFERENCE, differences_text
from hearthrule.views.reports import sweep_report
from hearthrule.words.own import StandIn
from hearthrule.words.standins import STAND_INS

BONES = """rule Three bones
instead of grievous-injury
given bones = 3 from 1 to 8
hand = pool((bones)d6)
if count(hand = 6) > 0:
  heal who by 1
otherwise if count(hand = 1) > 0:
  kill who
"""
FURY = "rule Bloodied fury\nwhen a foe is hit\nif attacker.hp <= attacker.max_hp / 2:\n  add d6 to damage\n"
FLEE = 'rule Get out of here\ninstead of flee\nresult if(d6 >= 3, "clean", "fight")\n'


@pytest.fixture
def client(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        yield client


@pytest.fixture
def editor(demo):
    with visiting(demo.store.path) as client:
        yield client


def target(campaign, text):
    campaign.save_rules(text)
    with campaign.look() as play:
        return find_saved_target(play.ledger, read_rule(text).name)


def card(client, query=""):
    page = soup(client.get(f"/card{query}"))
    ticked = [box["value"] for box in page.select("[name=rules][checked]")]
    return ticked, " ".join(page.select_one(".paper").stripped_strings)


def test_a_test_in_place_of_flee_is_refused_with_its_fix(client, demo):
    text = "rule Get out of here\ninstead of flee\nresult d6 >= 3\n"
    fault = soup(client.post("/make/reading", data={"text": text})).select_one(".fault")
    assert fault["data-line"] == "3" and '"one-cost" or "clean"' in fault.text
    assert fault.button["data-text"] == FLEE
    with pytest.raises(LineError):
        demo.save_rules(text)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("flee", 'if d6 = 1: result d4\nresult "clean"'),
        ("flee", 'if d6 = 1: result if(d2 = 1, "fight", 2)\nresult "clean"'),
        ("initiative", "result d6 > d6"),
        ("surprise", 'result surprised: "party", distance: "far"'),
        ("open-chase", "result yes"),
        ("attack", "result d20"),
        ("morale", "result 7"),
        ("save", 'result "saved"'),
        ("reaction", "result 2d6 > 7"),
        ("oil", 'result "{d6} a round"'),
        ("poison", "result saved: yes, unit: 3"),
        ("fighter", 'result to_hit: 1, attacks: 1, damage: "lots"'),
    ],
)
def test_a_result_that_play_could_not_use_is_refused_at_its_line(name, lines):
    with pytest.raises(LineError) as caught:
        read_rule(f"rule It\ninstead of {name}\n{lines}")
    assert caught.value.line == 3


@pytest.mark.parametrize("name", STAND_INS)
@pytest.mark.parametrize("value", ["1 = 1", "1 = 2", "3 + 4", "7", '"so so"'])
def test_play_can_use_every_result_that_is_let_through(name, value):
    fields = ", ".join(f"{field}: {value}" for field in STAND_INS[name].needs)
    try:
        rule = read_rule(f"rule It\ninstead of {name}\nresult {fields}")
    except LineError as error:
        assert error.line == 3
        return
    assert StandIn(rule, rule.vacancy).outcome(roll(rule).outcome, {"slots": (1,) * 9}) is not None


def test_a_rule_for_running_shows_the_chances_of_running(demo):
    demo.save_rules(FLEE.replace(">= 3", "> 6"))
    found = demo.change_in_chances(demo.save_rules(FLEE.replace(">= 3", ">= 1"), replace=True), usual=300)
    assert all(one.before.escape == 0 and one.after.escape > 0.8 for one in found)
    assert "easier for the party to get away" in differences_text(found, 200)


@pytest.mark.parametrize(
    ("name", "settings", "counts"), [("flee", {"bonus": 3}, True), ("distract", None, False)]
)
def test_nothing_is_said_to_change_only_if_no_plan_does(demo, name, settings, counts):
    if settings:
        entry = demo.change("house-rules", lambda play: use_at_table(play, find_rule(name), settings))
    else:
        entry = demo.save_rules(f"rule It\ninstead of {name}\nresult rations: 1, gold: 1")
    assert (differences_text(demo.change_in_chances(entry, usual=100), 300) != NO_DIFFERENCE) == counts


def test_a_post_gives_the_figures_used_and_its_numbers_in_order(editor):
    typed = {"text": FURY, "as": "markdown", "kept.attacker_hp": "5"}
    post = editor.post("/make/share", data=typed).json["text"]
    assert "attacker hp 5; attacker max hp 26" in post
    assert re.findall(r"The damage is (\d+)", post) == ["7", "8", "9", "10", "11", "12"]


def test_a_sweep_of_people_takes_each_ones_own_figures(demo):
    swept = sweep(target(demo, FURY), "result=Nothing happens.", over={"attacker": "Hild,Wren"})
    assert "attacker hp from the sheet" in sweep_report(swept).caption


def test_a_title_quotes_a_sentence(demo):
    swept = sweep(target(demo, BONES), "result=The character dies.", over={"bones": "1..3"})
    assert sweep_report(swept).title == 'Three bones: chance of "The character dies", by bones'


def test_a_link_carries_the_figures_that_its_odds_rest_on(editor):
    typed = {"text": FURY, "as": "link", "kept.attacker": "Wren", "kept.attacker_hp": "4"}
    link = editor.post("/make/share", data=typed).json["text"]
    tried = editor.post("/make/unpack", data={"link": link}).json["tried"]
    assert tried == {"attacker": "Wren", "attacker_hp": "4", "attacker_max_hp": "9"}
    kept = {f"kept.{name}": value for name, value in (tried | {"attacker": "Zed"}).items()}
    assert "tried on Zed" in editor.post("/make/reading", data={"text": FURY, **kept}).text
    assert "The damage is 12" in editor.post("/make/odds", data={"text": FURY, **kept}).text


def test_a_yes_or_no_can_be_left_to_the_sheet(editor):
    text = "rule It\ngiven who = a character\nresult who.watchful"
    field = soup(editor.post("/make/reading", data={"text": text})).select_one(
        "select[name='p.who_watchful']"
    )
    assert [option["value"] for option in field.select("option")] == ["", "yes", "no"]


def test_the_card_opens_on_what_the_group_plays(client, demo):
    demo.save_rules(f"{FLEE}\n{FURY}")
    ticked, words = card(client)
    assert {"Get out of here", "Bloodied fury", "chase"} <= set(ticked) and "flee" not in ticked
    assert "add d6 to damage" in words and "Nothing happens" not in words


def test_the_first_card_holds_as_many_as_fit(editor, demo):
    demo.save_rules("".join(f"rule Long {n}\nx = 0\n" + "add 1 to x\n" * 30 + "result x\n" for n in range(6)))
    ticked, words = card(editor)
    assert 1 < len(ticked) < 6 and all(name in words for name in ticked)


def test_outcomes_in_other_words_are_not_set_side_by_side(demo):
    bones = target(demo, BONES)
    with pytest.raises(InputError, match=r"different words.*before and after"):
        compare(bones, "grievous-injury")
    assert compare(bones, vary={"bones": "1,2"}).lines
    assert compare(read_rule(FLEE), "flee").lines
