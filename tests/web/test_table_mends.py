"""What a game master can mend from the page, and what its forms offer first."""

import re

import pytest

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
