"""An error's data places it, and each front end words its remedy."""

import pickle
import re
from pathlib import Path

import pytest
from pages import alerts, send, soup, untouched, visiting

from hearthrule import Campaign, InputError
from hearthrule.campaign.actions import actions
from hearthrule.campaign.demo import start_demo
from hearthrule.cli.remedies import explained
from hearthrule.errors import ManyErrors, NotationError, Remedy, inside
from hearthrule.rulebook import shipped_rules
from hearthrule.web.forms import Form, FormField

OPTION = re.compile(r"(?<![\w-])--[a-z]|hearthrule [a-z]")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    path = tmp_path_factory.mktemp("errors") / "campaign"
    with Campaign(path) as campaign:
        campaign.change("demo", start_demo)
    with visiting(path) as client:
        yield client


def test_data_survives_a_wrapping_and_a_pickle():
    remedy = Remedy("To say which", "ac_scale", ("up", "down"))
    with pytest.raises(InputError) as raised, inside("Row 2"):
        raise InputError("Either.", parameter="ac", value="9", remedy=remedy)
    whole = ManyErrors("Two:", [raised.value, NotationError("2d", 2, "Unfinished.")])
    first, second = pickle.loads(pickle.dumps(whole)).errors
    assert (first.parameter, first.value, first.remedy, second.value) == ("ac", "9", remedy, "2d")
    assert explained(first) == "Row 2: Either. To say which, add --ac-scale up or --ac-scale down."
    assert (
        Form([FormField("ac_scale", "Scale", "select")]).explained(first)
        == 'Row 2: Either. To say which, set "Scale".'
    )
    assert Form().explained(first) == "Row 2: Either."


def test_words_place_nothing():
    form = Form([FormField("bonus", "Bonus", value="12"), FormField("ac", "AC")])
    form.blame(InputError("bonus is '12'.", parameter="ac"))
    form.blame(InputError("bonus is wrong."))
    assert [form[0].error, form[1].error, form.error] == ["", "bonus is '12'.", "bonus is wrong."]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("rule=chase&mode=sweep&x_values=1..x", "x_values"),
        ("rule=chase&mode=sweep&x=prey_speed&y=per_5ft&y_values=1,1", "y_values"),
        ("rule=chase&mode=sweep&x=prey_speed&x_values=-5&y=", "x_values"),
        ("rule=chase&mode=sweep&x=prey_mount&x_values=goat&y=", "x_values"),
        ("rule=chase&mode=solve&goal=soon", "goal"),
        ("rule=chase&mode=solve&goal=200%25", "goal"),
        ("rule=chase&mode=sweep&measure=winner%3Dnobody", "measure"),
        ("rule=chase&mode=sweep&measure=luck", "measure"),
        ("rule=chase&mode=compare&other=2d", "other"),
        ("rule=chase&p.prey_mount=goal+range", "p.prey_mount"),
        ("rule=exert&p.pool=1&p.spend=3", "p.spend"),
    ],
)
def test_a_slip_on_the_bench_is_beside_its_control(client, query, field):
    assert list(alerts(client.get(f"/workbench?{query}"))) == [field]


@pytest.mark.parametrize(
    ("action", "typed", "field"),
    [
        ("meet", {"monsters": "2 unheard-of things"}, "monsters"),
        ("cast", {"who": "Oswin", "spell": "Wish"}, "spell"),
        ("damage", {"who": "Hild", "amount": "-1"}, "amount"),
        ("roll", {"what": "2d"}, "what"),
        ("roll", {"what": "zzzzzz"}, "what"),
        ("travel", {"die:Hild": "99"}, "die%3AHild"),
    ],
)
def test_a_slip_in_play_is_beside_its_field(client, action, typed, field):
    shown = alerts(send(client, f"/do/{action}", "form[data-live]", **typed))
    assert list(shown) == [field]
    assert not OPTION.search(shown[field])


def test_a_roster_names_controls_on_the_page_and_options_on_the_command_line(client, run):
    text = "Name,AC\nHild,4"
    shown = alerts(send(client, "/party", text=text))["text"]
    assert 'set "Armour class, where it could be either"' in shown
    assert 'tick "Update any of the same name"' in shown
    assert not OPTION.search(shown)
    assert "Updated Hild" in send(client, "/party", text=text, ac_scale="descending", replace="yes").text
    Path("party.csv").write_text(text)
    run("campaign demo")
    said = run("party import party.csv", status=2).stderr
    assert "add --ac-scale ascending or --ac-scale descending." in said
    assert "add --replace." in said


def test_no_page_names_an_option(client):
    addresses = [
        *(
            "/",
            "/journal",
            "/party",
            "/party/sheet",
            "/bestiary",
            "/tables",
            "/campaign",
            "/house",
            "/house/handout",
            "/house/starter.toml",
            "/house/house-rules.toml",
        ),
        *(
            "/rulebook",
            "/make",
            "/make/dice",
            "/make/edit",
            "/studies",
            "/workbench?dice=zzzzzz",
            "/workbench?dice=300d6",
            "/rule?name=zzzzzz",
        ),
        *(f"/do/{name}" for name in actions()),
        *(f"/rule?name={name}" for name in shipped_rules()),
    ]
    shown = {address: soup(client.get(address, buffered=True)).text for address in addresses}
    guard = untouched(soup(client.get("/")).select_one("#undo"))
    shown["a second demo"] = alerts(client.post("/demo", data=guard))[""]
    assert [address for address, text in shown.items() if OPTION.search(text)] == []


@pytest.mark.parametrize("name", ["Zoë\u2019s lockpick", "Hatch", "Force a door"])
def test_a_link_to_a_rule_that_the_reader_lacks_says_so(client, name):
    assert "no rule called" in soup(client.get("/workbench", query_string={"rule": name})).main.text
