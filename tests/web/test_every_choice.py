"""Goes through all that the workbench offers."""

import re
from urllib.parse import urlencode

import pytest
from pages import at_once, soup, visiting

from hearthrule.rulebook import shipped_rules

PICKS = [("sweep", "x"), ("sweep", "y"), ("solve", "tune"), ("compare", "vary"), ("compare", "across")]
SMALL = {
    "best-split": {"p.party": 3, "p.pursuers": 3, "p.max_groups": 2, "p.top": 1},
    "rounds-to-kill": {"p.foe_hp": 2},
    "duel": {"p.a_hp": 2, "p.b_hp": 2, "x_values": "1"},
    "staged-chase": {"p.stages": 1},
}
"""Settings that keep the slowest rules quick."""
UNDECLARED = """
from hearthrule import rule

@rule
def omen(dice, luck=0):
    return "good" if dice.roll("d6") + luck > 4 else "bad"
"""


@pytest.fixture
def client(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        yield client


def answered(client, **query):
    response = client.get(f"/workbench?{urlencode(SMALL.get(query['rule'], {}) | query)}")
    assert not re.findall('role="alert"[^>]*>([^<]+)', response.text), query
    assert 'class="card panel"' in response.text, query
    return response


def choices(page, name):
    """Of each table's figures, one in each column."""
    values = [option["value"] for option in page.select(f"select[name={name}] option") if option["value"]]
    return list({(value.split(".")[0], *value.split(".")[2:]): value for value in reversed(values)}.values())


@pytest.mark.parametrize("rule", shipped_rules())
def test_every_rule_answers_in_every_mode_whatever_is_varied(client, rule):
    for mode in ("odds", "roll"):
        answered(client, rule=rule, mode=mode)
    for mode, pick in PICKS:
        page = soup(answered(client, rule=rule, mode=mode))
        taken = [one["value"] for one in page.select("#controls [selected]")]
        names = [name for name in choices(page, pick) if name not in taken]
        for name in names:
            answered(
                client,
                rule=rule,
                mode=mode,
                **{"y": "", "x_values": ""} if pick == "x" else {},
                **{pick: name},
            )
    for measure in choices(soup(answered(client, rule=rule, mode="sweep")), "measure"):
        answered(client, rule=rule, mode="sweep", y="", measure=measure)


def test_a_rule_that_does_not_declare_its_outcomes_has_measures_to_pick(demo, tmp_path):
    (tmp_path / "mine.py").write_text(UNDECLARED)
    with visiting(demo.store.path, rule_files=[str(tmp_path / "mine.py")]) as client:
        page = soup(answered(client, rule="omen", mode="solve"))
    assert [one.text for one in page.select("[name=measure] option")] == [
        "Chance that result is bad",
        "Chance that result is good",
    ]


def test_the_forecast_goes_on_a_card(client):
    assert "With monsters bridge ogre" in " ".join(soup(client.get("/card?rules=forecast")).stripped_strings)
