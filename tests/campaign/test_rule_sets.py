"""A group's whole set of rules: one file that loads into another campaign, and a handout."""

from functools import partial
from pathlib import Path

import pytest
from campaigns import snapshot
from hypothesis import given, settings
from hypothesis import strategies as st
from test_slots import chosen, pick

from hearthrule import Campaign, InputError
from hearthrule.campaign import upkeep
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.house_rules import set_house
from hearthrule.campaign.own_rules import switch_rule
from hearthrule.campaign.rule_sets import forget, load_set, set_of
from hearthrule.campaign.saved_targets import saved_rules
from hearthrule.campaign.set_file import RuleSet, read_set, set_text
from hearthrule.campaign.state import SavedRule, SavedTable
from hearthrule.engine.rule.table import Span, Table
from hearthrule.readers.files import as_text
from hearthrule.views.house_text import handout, handout_html

HOUSE = {
    "Slots": {"all": "basic", "weapons": "d6", "oil": "post"},
    "fighter": {"style": "simple"},
    "basic-surprise": {"party_in_6": 3},
    "chase": {"Per 5ft": "+3"},
    "tables": {
        "reactions": {
            "rows": [{"range": "6 or less", "reaction": "<b>grim</b>"}, {"range": "7+", "reaction": "glad"}]
        },
        "weapons": {"figures": {"sword.damage": "1d10"}},
    },
}
RULES = """# Above the heading.

rule Weather watch
# It reads the sky.
counter omens = 2 for the party
when a turn passes
say "The sky: {table("Weather")}"

rule Steady initiative
instead of initiative
result "party"

rule Mercy
instead of grievous-injury
heal who by luck()

rule Luck
result d4
"""


def keep(campaign, name, *rows):
    table = Table(name, [(Span(face, face), row) for face, row in enumerate(rows, 1)], f"d{len(rows)}")
    campaign.change("tables", partial(upkeep.add_tables, tables=[table], replacing=True))


def download(campaign):
    with campaign.look() as play:
        return set_text(set_of(play))


def load(campaign, text):
    return campaign.change("house-rules", partial(load_set, found=read_set(text)))


def rules(campaign):
    with campaign.look() as play:
        return [(one.name, one.is_on, one.text) for one in saved_rules(play.ledger)]


@pytest.fixture
def ours(demo):
    demo.change("house-rules", partial(set_house, data=HOUSE))
    keep(demo, "Winds", "North", "South")
    keep(demo, "Weather", 'Rain, "cold". Roll on Winds', "Sun")
    demo.save_rules(RULES)
    demo.change("switch", partial(switch_rule, name="Mercy", is_on=False))
    return demo


@pytest.fixture
def theirs(tmp_path):
    with Campaign(tmp_path / "theirs.hearthrule") as campaign:
        campaign.change("demo", start_demo)
        yield campaign


def test_a_set_comes_back_whole_and_plays_alike(ours, theirs):
    text = download(ours)
    assert "Dungeon omens" not in text
    assert (
        load(theirs, text).summary
        == "Loaded a set of house rules, with 4 rules in words and 2 random tables."
    )
    assert download(theirs) == text
    assert rules(theirs) == rules(ours)
    evening = [
        ("travel", {}),
        ("meet", {"monsters": "3 bridge ogres"}),
        ("reaction", {}),
        ("initiative", {}),
        ("attack", {}),
        ("foes-attack", {}),
    ]
    for seed, (action, params) in enumerate(evening):
        assert str(theirs.play(action, seed=seed, **params)) == str(ours.play(action, seed=seed, **params))
    assert snapshot(theirs)["character"] == snapshot(ours)["character"]
    assert snapshot(theirs)["world"] == snapshot(ours)["world"]


def test_loading_says_what_it_replaces_and_loses_nothing(ours, theirs):
    old = {
        "morale": {"modifier": 2},
        "tables": {"flee": {"dice": "d2", "rows": [{"range": "any", "result": "clean"}]}},
    }
    theirs.change("house-rules", partial(set_house, data=old))
    keep(theirs, "weather", "Fog", "Hail")
    theirs.save_rules(
        "rule Luck # Ours\nresult d20\nrule Hot oil\ninstead of oil\nresult 9\nrule Nod\nresult 1"
    )
    before = snapshot(theirs)
    told = str(load(theirs, download(ours)))
    for words in (
        "Surprise: Basic's, in place of The post's.",
        "Burning oil: The post's, in place of Hot oil.",
        "Morale: modifier is as usual, in place of 2.",
        '{ range = "any", result = "clean" }',
        "The table Weather takes the place of yours, which is kept as weather old.",
        "The rule Luck takes the place of yours, which is kept as Luck old, switched off.",
        "Your own Nod stays on.",
    ):
        assert words in told
    assert rules(theirs)[2] == ("Luck old", False, "rule Luck old # Ours\nresult d20\n")
    assert rules(theirs)[3:] == rules(ours)
    assert theirs.play("roll", what="weather old", faces=[2]).summary.endswith("Hail")
    theirs.undo(2)
    assert snapshot(theirs) == before


def test_a_set_pasted_from_a_post_may_keep_its_fence(ours):
    assert read_set(f"```toml\n{download(ours)}```\n") == read_set(download(ours))


def test_loading_twice_changes_nothing_more(ours, theirs):
    load(theirs, download(ours))
    assert not load(theirs, download(ours)).changes


def test_a_file_of_settings_alone_leaves_the_rules_in_words_on(ours):
    load(ours, "[morale]\nmodifier = 1")
    assert (chosen(ours, "initiative"), chosen(ours, "saves")) == ("Steady initiative", "The post's")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[own-rule]\ntext = "rule A"', r"reads \[\[own-rule\]\]"),
        ('[[own-rule]]\ntxt = "rule A"', "Did you mean text"),
        ('[[own-rule]]\ntext = "rule A\\nresult 1\\nrule B\\nresult 2"', "second rule, B"),
        ('[[own-rule]]\ntext = "rule A\\nresult bonsu"', "bonsu"),
        ('[[own-rule]]\ntext = "rule Attack\\nresult 1"', "is taken"),
        ('[[own-rule]]\ntext = "rule Travel\\nresult 1"', "taken by an action"),
        ('[[own-rule]]\ntext = "rule Weather\\nresult 1"', "is taken"),
        ('[[own-rule]]\ntext = "rule A\\nresult 1"\n[[own-rule]]\ntext = "rule a\\nresult 1"', "Two of its"),
        ('[[own-rule]]\ntext = "rule Luck\\ngiven x = a foe\\nresult 1"', "would break Mercy"),
        ('[[random-table]]\nname = "A"', "It needs rows"),
        ('[[random-table]]\nname = "A"\nrows = [{ range = "x", result = "y" }]', "row 1: range"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(ours, text, words):
    before = snapshot(ours)
    with pytest.raises(InputError, match=words):
        load(ours, text)
    assert snapshot(ours) == before


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("a '\"\\\n\t#=[]\u00a0\x1b\x7f\u00e9\U0001f3b2"), max_size=12))
def test_any_words_survive_the_file(words):
    table = SavedTable(
        name=f"T{words}", dice="d2", rows=[(None, 1, words), (2, None, "x")], notes=(words,), aliases=(words,)
    )
    line = "".join(mark for mark in words if mark not in "\n\x1b\u00a0").rstrip()
    rule = SavedRule(name="A", text=f"rule A\n#{line}\nresult 1\n", place=1)
    found = read_set(as_text(set_text(RuleSet({}, [rule], [table])).encode()))
    assert (found.rules, found.tables) == ([rule], [table])


def test_a_setting_or_a_table_can_be_put_back(ours):
    assert (
        ours.change("house", partial(forget, heading="chase", name="Per 5ft")).summary
        == "Chase: per 5ft is as usual, in place of +3."
    )
    assert "grim" in str(ours.change("house", partial(forget, heading="tables.reactions")))
    assert "grim" not in download(ours)
    assert chosen(ours, "weapons") == "Basic's, all d6"


def test_the_handout_has_what_is_in_play(ours):
    pick(ours, weapons="basic")
    with ours.look() as play:
        text = handout(play)
    for words in (
        "**0 hit points.** You are dead.",
        "**But at our table:** party in 6 is 3, not 2",
        "| Wren | 13 | 14 | 13 | 16 | 15 |",
        "### Weather watch\n\n*When a turn passes.* It reads the sky.",
        "| name | damage | hands | range | traits |",
    ):
        assert words in text
    assert not [words for words in ("Mercy", "| Sun |", "table(") if words in text]
    assert "&lt;b&gt;grim" in handout_html(text)


def test_the_commands(run, ours):
    run(f"campaign house --out ours.toml --campaign {ours.path.name}")
    assert "rule Mercy: off" in run("house check ours.toml").stdout
    assert "campaign house" in run("odds flee --house ours.toml", status=2).stderr
    assert "The rule Luck is new, and on.\n" in run("campaign house ours.toml --preview").stdout
    assert "No rule is saved" in run("campaign rules").stdout
    run("campaign house ours.toml")
    assert run("campaign house").stdout == Path("ours.toml").read_text("utf-8")
    run("campaign rules --off Luck")
    run("campaign handout --out ours.html --title 'A & B'")
    assert "<h1>A &amp; B</h1>" in Path("ours.html").read_text("utf-8")
    assert "### Luck" not in run("campaign handout").stdout
