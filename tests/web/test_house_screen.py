"""The one screen of house rules."""

import io

import pytest
from campaigns import snapshot
from pages import alerts, send, soup, untouched, visiting

from hearthrule.campaign.actions import actions
from hearthrule.rulebook.slots import SLOTS

PLAIN_BASIC = "form:has([name=name][value=all]):has([value=basic])"


@pytest.fixture
def client(demo):
    with visiting(demo.path) as client:
        yield client


def test_under_plain_basic_the_table_shows_nothing_of_the_posts(client):
    def shown():
        pages = ["/", "/party", "/party/sheet?who=Hild"]
        offered = [name for name in actions() if f'href="/do/{name}"' in client.get("/").text]
        return " ".join(
            soup(client.get(page)).main.text for page in pages + [f"/do/{name}" for name in offered]
        )

    words = [
        "Hit Dice",
        "Exert",
        "Watch",
        "Chase",
        "Perception",
        "Wisdom to be",
        "fortitude",
        "Leadfoot",
        "grievous",
        "Tracker",
        "2d6. The",
        "Slots",
        "Stealth",
    ]
    before = shown()
    assert [word for word in words if word not in before] == []
    assert "Prepare" not in before
    send(client, "/house", PLAIN_BASIC)
    send(client, "/do/note", text="Onward")
    after = shown()
    assert [word for word in words if word in after] == []
    assert "Sleep, Charm" in after


def test_every_link_on_the_screen_leads_somewhere(client):
    links = {one["href"] for one in soup(client.get("/house")).select("main a")}
    assert sum(link.startswith("/make/edit?copy=") for link in links) == len(SLOTS)
    assert {link for link in links if client.get(link, buffered=True).status_code != 200} == set()


def test_each_tap_is_one_entry_that_can_be_undone(client, demo):
    states = [snapshot(demo)]
    for form, words in (
        ("#saves form:has([value=basic])", "Saves: Basic's."),
        ("form:has([aria-label=Torches])", "Saved the rule Torches."),
        ("form:has([aria-label=Torches])", "Torches is switched off."),
    ):
        assert soup(send(client, "/house", form)).select_one("#done p").text == words
        states.append(snapshot(demo))
    for state in reversed(states[:-1]):
        assert send(client, "/house", "#undo").request.path == "/house"
        assert snapshot(demo) == state


def test_a_set_is_shown_before_it_is_loaded(client, demo):
    send(client, "/house", PLAIN_BASIC)
    send(client, "/house", "form:has([aria-label=Torches])")
    wanted, file = snapshot(demo), client.get("/house/house-rules.toml", buffered=True).data
    demo.undo(2)
    before = snapshot(demo)
    asked = soup(send(client, "/house", "form:has([type=file])", file=(io.BytesIO(file), "ours.toml")))
    assert "The rule Torches is new, and on." in asked.main.text
    assert snapshot(demo) == before
    assert not alerts(client.post("/house/load", data=untouched(asked.select_one("main form"))))
    assert client.get("/house/house-rules.toml", buffered=True).data == file
    assert snapshot(demo)["character"] == wanted["character"]


def test_a_users_words_stay_words_in_the_handout(client, demo):
    demo.save_rules('rule <img src=x> [a](b)\n# <script>1</script> **b**\nsay "</code><i>"')
    handout = soup(client.get("/house/handout")).select_one(".handout")
    assert not handout.select("img, script, a, i")
    assert "<script>1</script> **b**" in handout.text


def test_on_a_phone_and_a_desk(screen):
    screen.go("house")
    screen.press("Plain Basic")
    screen.sees("Every slot now has Basic's rule.")
    screen.open("0 hit points")
    screen.press("Write your own", "link")
    screen.press("Save")
    screen.sees("Saved the rule")
    screen.go("house")
    screen.sees("Our rule at 0 hit points", "#zero-hp summary")
    screen.press("Our rule at 0 hit points", "switch")
    screen.sees("You are dead.", "#zero-hp summary")
    screen.press("Handout for the players", "link")
    screen.sees("Save or die.")


def test_a_rules_button_stands_clear_of_the_row_above(screen):
    screen.go("house")
    screen.press("Turn undead", "switch")
    screen.sees("casts no spells", ".chances")
    screen.go()
    above, below = (screen.page.locator(one).bounding_box() for one in (".others", ".others + .row"))
    assert below["y"] - above["y"] - above["height"] >= 6
