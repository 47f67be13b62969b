"""The workbench and the card rest on the settings that they name, and compare like with like."""

from fractions import Fraction

import pytest
from pages import alerts, at_once, soup

from hearthrule import InputError, compare, odds
from hearthrule.campaign.house_rules import use_at_table
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.tally import Tally
from hearthrule.rulebook import find_rule, shipped_rules


@pytest.fixture
def client(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        yield client


def words(client, address, part=".panel"):
    return " ".join(soup(client.get(address)).select_one(part).stripped_strings)


def save(campaign, rule, **settings):
    return campaign.change("house-rules", lambda play: use_at_table(play, find_rule(rule), settings))


def test_each_rule_keeps_its_own_usual_values(client):
    pair = "/workbench?rule=oil&mode=compare&other=basic-oil"
    assert "9.00. Standard deviations: oil: 1.41; basic-oil, rounds: 2, burn: 1d8: 3.24." in words(
        client, pair, ".answer"
    )
    assert ": 18.00." in words(client, f"{pair}&q.rounds=4", ".answer")
    assert "5 10.00 22.50" in words(client, f"{pair}&across=rounds")


def test_without_reuse_a_lone_skill_serves_once():
    def caught(prey):
        return odds("staged-chase", predator_skills=10, prey_skills=prey, reuse=False).of("winner")[
            "predator"
        ]

    # An edge of 5 wins 295 of 400 rolls. Then one of two even stages is needed, or else both.
    first = Fraction(295, 400)
    assert caught(5) == first * Fraction(3, 4) + (1 - first) / 4
    assert caught("5,5,5") == first * (1 - first**2) + (1 - first) ** 3


def test_the_card_shows_the_figures_of_this_table(client, demo):
    save(demo, "surprise", group_rolls=4)
    save(demo, "flee", bonus=1)
    card = words(client, "/card?rules=surprise&rules=flee", ".paper")
    assert "Play starts from bonus 1, marked *" in card
    assert "0 1* 2" in card
    # Four against four, each rolling, are surprised 15.32% of the time.
    assert "+0 x4" in card
    assert card.partition("+0, +0, +0, +0")[2].split()[1] == "15%"


def test_like_is_compared_with_like(client):
    found = compare("flee", "basic-flee")
    assert found.keys == ["escaped"]
    assert [one.value for one in found.lines[1].readings] == [Fraction(21, 36), 0]
    with pytest.raises(InputError, match="weapon's name is words and basic-weapon's damage is a number"):
        compare("weapon", "basic-weapon", name="dagger")
    refused = alerts(client.get("/workbench?rule=attack&mode=compare&other=full-attack"))
    assert "attack's hit is yes or no and full-attack's hits is a number" in refused[""]


@pytest.mark.parametrize(
    ("rule", "settings"),
    [
        ("flee", {"bonus": 1}),
        ("flee", {"flee-modifiers.thief": 2}),
        ("staged-chase", {"per_5ft": 3, "reuse": False}),
        ("evade", {"least": 20}),
    ],
)
def test_a_rule_for_running_is_not_judged_by_a_fight_to_the_end(demo, rule, settings):
    found = demo.change_in_chances(save(demo, rule, **settings), usual=100)
    assert {one.after.plan for one in found} == ({"run-now"} if rule == "flee" else set())


def test_a_row_that_is_not_read_says_whom_it_is_for(client):
    address = "/workbench?rule=rounds-to-kill&mode=solve&tune=fighter-multiples.13-15&goal=7"
    assert "counts only for a scaling fighter of level 13-15" in words(client, address, ".answer")


@pytest.mark.parametrize("rule", shipped_rules())
def test_make_it_opens_on_a_goal_in_reach(client, rule):
    assert words(client, f"/workbench?rule={rule}&mode=solve", ".answer").startswith(
        ("Nearest to", "The goal")
    )


def test_a_goal_that_every_value_passes_says_so(client):
    answer = words(client, "/workbench?rule=attack&mode=solve&tune=penalty&goal=75%25", ".answer")
    assert answer.startswith("Every value in this range gives more than 75%.")


def test_a_table_is_named_once_for_all_its_figures(demo):
    figures = {"fighter-multiples.4-6": 1, "fighter-multiples.7-9": 1, "fighter-multiples.10-12": 2}
    said = save(demo, "fighter", **figures).summary
    assert said == "At this table, the fighter multiples table now has 1 for 4-6, 7-9; 2 for 10-12."


def test_the_interval_of_a_mean_count_stops_at_nothing():
    low, high = Odds(Tally({0: 199, 1: 1}, 200, "Estimated.")).mean_interval
    assert low == 0 < 1 / 200 < high
