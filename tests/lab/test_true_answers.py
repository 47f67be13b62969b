"""An answer names what it rests on, and its chart, table and sentence agree."""

import re
from fractions import Fraction
from html import unescape

import pytest

from hearthrule import InputError, Variant, compare, odds, read_rule, rule, solve, sweep
from hearthrule.budget import Limits
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.tables.table_rule import table_rule
from hearthrule.housefile import house_from
from hearthrule.lab import trying
from hearthrule.rulebook import find_rule
from hearthrule.targets import find_house
from hearthrule.views.assumptions import assumptions, sentence
from hearthrule.views.card import card_svg
from hearthrule.views.reports import comparison_report, sweep_report
from hearthrule.views.titles import caption


def card(target, house=None, **settings):
    return " ".join(re.findall("<text[^>]*>([^<]*)", card_svg([target], find_house(house), **settings)))


@pytest.mark.parametrize(("ac", "bonus"), [(13, 7), (6, 0), (60, 54), (-40, -46)])
def test_with_no_values_every_whole_one_is_tried(ac, bonus):
    [best, *_] = solve("attack", "hit", over={"bonus": ""}, goal="75%", ac=ac)
    assert (best["bonus"], best["value"]) == (bonus, Fraction(3, 4))


def test_a_search_skips_what_the_rule_refuses_and_stays_near_the_usual_value():
    found = solve("staged-chase", "winner=predator", over={"stages": ""}, goal=0.8, predator_skills=4)
    assert all(row["stages"] % 2 for row in found)
    assert found.reaches
    assert solve("chase", "winner=prey", over={"predator_speed": ""}, goal=0.6)[0]["predator_speed"] == 25


def test_a_comparisons_chart_shows_the_figures_of_its_table():
    shown = comparison_report(compare("4d6dl1", "3d6"))
    drawn = {(int(point["x"]), point["series"]): point["y"] for point in shown.chart()["data"]["values"]}
    assert drawn[18, "4d6dl1"] == pytest.approx(21 / 1296)
    assert drawn == {
        (total, name): float(figure.reading.value)
        for total, *figures, _ in shown.grid.rows
        for name, figure in zip(("4d6dl1", "3d6"), figures, strict=True)
    }


def test_a_caption_names_what_is_saved_for_the_rules_beneath():
    house = {
        "attack": {"penalty": 4, "bonus": 9},
        "monster": {"hit_die": 6},
        "flee": {"bonus": 1},
        "tables": {"fighter-book": {"figures": {"1-3": 2}}, "mounts": {"figures": {"light horse": 5}}},
    }
    words = sweep_report(sweep("duel", "winner=a", over={"a_level": [1]}, b_hit_dice=1, house=house)).caption
    for clause in (
        "attack's penalty 4 (saved)",
        "monster's hit die 6 (saved)",
        "fighter book (1-3) 2, not 0",
    ):
        assert clause in words
    assert not re.search("bonus|mounts|flee", words)
    assert "skill +6" not in caption(
        find_rule("staged-chase"), {}, find_house({"chase": {"predator_skill": 6}})
    )


def test_each_side_of_a_comparison_states_its_own_house():
    found = compare("chase", Variant("chase", house={"chase": {"per_5ft": 3}}), prey_speed=20)
    assert (
        "For usual chase: per 5ft 2. For house rules: per 5ft 3 (saved)." in comparison_report(found).caption
    )


def test_a_target_that_lacks_the_swept_setting_stays_level():
    found = compare("d20 >= dc", "d20+edge >= dc", over={"edge": [0, 5], "dc": [11, 16]})
    assert [[one.value * 20 for one in line.readings] for line in found.lines] == [
        [10, 10],
        [5, 5],
        [10, 15],
        [5, 10],
    ]


def test_a_name_may_be_target(run):
    assert odds("d20 >= target", target=16)[True] == Fraction(1, 4)
    assert "25.00%" in run("odds 'd20 >= target' --target 16").stdout
    assert (
        "bonus to 5 (50.00%)" in run("solve 'd20+bonus >= target' --target 16 --over bonus --goal 50%").stdout
    )


def test_a_tables_rows_keep_their_order(run):
    assert re.findall(r"(?m)^([a-z-]+) +\d", run("odds flee").stdout) == [
        "surprised",
        "fight",
        "two-costs",
        "one-cost",
        "clean",
    ]


def test_the_card_prints_house_rules_and_no_circumstance():
    words = card(find_rule("chase"), {"chase": {"per_5ft": 3, "prey_speed": 5}})
    assert "per 5ft is 3, not 2." in words
    assert "prey speed 30" in words
    assert "prey speed is" not in words


def test_the_card_gives_a_rule_of_your_own_its_settings_and_odds():
    @rule
    def leap(dice, gap: int = 11) -> bool:
        """Clear a pit."""
        return dice.roll("d20") >= gap

    words = card(as_rule(leap), {"mine": {"leap": {"gap": 16}}})
    for part in ("Clear a pit.", "gap is 16, not 11", "25%"):
        assert part in words


def test_the_card_gives_a_table_its_rows():
    words = card(table_rule(Table("Weather", [(Span(1, 1), "Hail"), (Span(2, 4), "Drizzle")], "d4")))
    assert "1 Hail (25%) 2-4 Drizzle (75%)" in words
    words = card(table_rule(Table("Weather", [(Span(1, 1), "Roll again"), (Span(2, 4), "Hail")], "d4")))
    assert "1 Roll again 2-4 Hail" in words


def test_the_cards_title_is_never_cut():
    title = "The house rules of the Thursday evening game at the Drowned Rat, as agreed by all after the affair of the ogre"
    assert all(word in card(find_rule("save"), title=title).split() for word in title.split())
    with pytest.raises(InputError, match="Shorten it"):
        card(find_rule("save"), title=title * 3)


def test_a_rule_in_words_names_the_saved_settings_of_what_it_calls():
    made = read_rule("rule Hunt\nresult chase(prey_speed: 20)")
    assert "chase's per 5ft 3 (saved)" in caption(made, {}, find_house({"chase": {"per_5ft": 3}}))


def test_a_search_skips_values_at_which_a_rule_of_your_own_fails():
    made = read_rule("rule Pool\ngiven size = 2\nresult (size)d6")
    assert solve(made, over={"size": ""}, goal=14)[0]["size"] == 4


@pytest.mark.parametrize(
    ("target", "params", "is_named"),
    [
        ("duel", {"a_level": 1, "b_hit_dice": 1}, True),
        ("duel", {"a_level": 1, "a_style": "book", "b_hit_dice": 1}, False),
        ("duel", {"a_level": 1, "a_style": "book", "b_level": 1}, True),
        ("duel", {"a_level": 1, "a_style": "book", "b_level": 1, "b_style": "book"}, False),
        ("duel", {"a_hp": 3, "b_hp": 3}, False),
        ("result fighter(level: 4).to_hit", {}, True),
        ('result fighter(level: 4, style: "book").to_hit', {}, False),
        ('result fighter(level: 4, style: "book").to_hit + fighter(level: 4).to_hit', {}, True),
        ("result rounds_to_kill(level: 4, foe_hp: 9).rounds", {}, True),
        ('result rounds_to_kill(level: 4, foe_hp: 9, style: "book").rounds', {}, False),
        ("result duel(a_level: 1, b_hp: 3).winner", {}, True),
        ('result duel(a_level: 1, a_style: "book", b_hp: 3).winner', {}, False),
    ],
)
def test_a_saved_setting_is_named_just_if_the_odds_rest_on_it(target, params, is_named):
    rule = find_rule(target) if params else read_rule(f"rule Mine\n{target}")
    house = house_from({"fighter": {"style": "scaling"}})
    assert (odds(rule, house=house, **params) != odds(rule, **params)) == is_named
    assert sentence(assumptions(rule, params, house)).count("style scaling (saved)") == is_named


@pytest.mark.parametrize(
    "body",
    [
        "when a character is hit\nif d6 <= 2: hurt attacker by 1d4",
        'when a character is hit\nadd d4 to damage\nresult "ouch {damage}"',
        "given who = a character\nheal who by 1d4",
    ],
)
def test_the_card_of_a_rule_that_acts_has_its_words_and_no_trial(body):
    words = unescape(card(read_rule(f"rule Ours\n{body}")))
    assert words == f"House rules Ours {' '.join(body.split())} Made with Hearthrule"


def test_a_value_is_not_left_out_because_its_odds_are_slow(monkeypatch):
    monkeypatch.setattr(trying, "_BRIEFLY", Limits(seconds=1e-9))
    text = "rule Push\ngiven n = 9\naim for most result\nx = 0\nrepeat n times: add (choose d20, 2d10) to x\nresult x"
    assert trying.workable(read_rule(text), {"n": [8, 9, 10]}, {}, find_house(None)) == {"n": [8, 9, 10]}
