"""What a game master can mend from the page, and what its forms offer first."""

import re
from functools import partial

import pytest
from msgspec.structs import replace
from pages import soup, visiting

from hearthrule.campaign.bestiary import starters
from hearthrule.campaign.upkeep import add_monsters
from hearthrule.readers.monsters.stats import Findings
from hearthrule.web.app import create_app


@pytest.fixture
def client(demo):
    app = create_app(demo.path)
    app.testing = True
    yield app.test_client()
    app.extensions["hearthrule"].close()


def test_correct_shows_the_dice_and_mends_the_one_that_is_changed(demo, client):
    demo.play("meet", monsters="2 bridge ogres", faces=[4, 4], seed=3)
    first = demo.play("attack", dice={"Wren": 4}, seed=1)
    shown = dict(re.findall(r'name="(die:[^"]+)" value="([^"]*)"', client.get("/journal/correct").text))
    assert (shown["die:Wren"], shown["die:Wren damage"]) == ("4", "")
    guard = {"view": "a view", "revision": demo.store.revision()}
    assert "has no face" in client.post("/journal/correct", data=guard | shown | {"die:Wren": "41"}).text
    client.post("/journal/correct", data=guard | shown | {"die:Wren": "19", "die:Wren damage": "3"})
    dice = demo.journal(1)[0].dice
    assert [one.face for one in dice if one.who == "Wren"] == [19, 3]
    assert [one for one in dice if one.who != "Wren"] == [one for one in first.dice if one.who != "Wren"]


def test_a_sleeper_is_marked_and_is_not_the_usual_target(demo, client):
    demo.play("meet", monsters="2 cellar goblins", faces=[4, 4], seed=1)
    demo.play("poison", who="goblin 1", kind="poppy dart", faces=[1])
    page = client.get("/do/attack").text
    assert ">Cellar goblin 1 (asleep)<" in page
    assert re.search(r'<option value="" data-needs[^>]*>goblin 2', page)
    assert re.search(r'value="Cellar goblin 1" data-needs[^>]*>goblin 1[^<]*\(asleep\)', page)


def test_the_groups_own_monsters_come_before_the_starters(demo, client):
    own = replace(starters()["moor-wolf"], name="Yew hound")
    demo.change("foes", partial(add_monsters, findings=Findings([own], ()), replacing=False))
    quick = re.findall(r"<button[^>]*>([^<]*(?:Yew hound|Cellar goblin)) <", client.get("/do/meet").text)
    assert quick == ["Yew hound", "1d6 Cellar goblin"]


def test_the_workbench_leaves_a_yes_or_no_figure_to_the_sheet(demo, client):
    demo.save_rules("rule Ready\ngiven who = a character\nif who.watchful: result 7\nresult 0")
    page = client.get("/workbench?rule=ready").text
    assert re.search(r'<select[^>]*name="p.who_watchful"[^>]*>\s*<option value="">', page)
    assert 'name="p.who_watchful" value="no"' not in page


def test_the_scene_is_ticked_off_as_it_stands(demo):
    demo.play("scene", dark=True)
    with visiting(demo.path) as client:
        boxes = soup(client.get("/do/scene")).select("main [type=checkbox]")
    assert [box["name"] for box in boxes if box.has_attr("checked")] == ["dark"]
    assert len(boxes) == 6
