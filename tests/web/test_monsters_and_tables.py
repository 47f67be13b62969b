"""Bringing, looking over and editing monsters and tables on the page."""

import io
import json
import math
import random
from functools import partial
from urllib.parse import urlencode

import pytest
from pages import alerts, send, soup, untouched, visiting
from workbooks import xlsx

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import starters
from hearthrule.campaign.campaign import Campaign
from hearthrule.engine.rule.table import Span, Table
from hearthrule.readers.monsters import Findings, Monster, Strike

HOUND = "Fen hound: AC 7 [12], HD 2, Att 2 × claw (1d4 + poison), THAC0 18 [+1], MV 120' (40'), ML 8, XP 25"
HOG = "Moor hog: AC 13, HD 3, Att 1 tusk (2d4), MV 50' (10'), ML 9"
AWKWARD = [
    "",
    " a ",
    "<b>&amp;",
    "1-2",
    "or more",
    "x: y | z",
    "a\nb",
    "\r\n\r",
    "\0",
    "é \u2028",
    "'\"",
    "- 4",
    ", ",
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.hearthrule"


@pytest.fixture
def client(path):
    with visiting(path) as client:
        yield client


def saved(path, kind):
    with Campaign(path) as campaign, campaign.look() as play:
        return {one.name: one for one in play.ledger.all(kind)}


def paste(client, address, **typed):
    return send(client, address, "main form[enctype]", **typed)


def press(client, response, step, **typed):
    form = soup(response).select_one("main form")
    sent = untouched(form)
    for name, value in typed.items():
        sent[name] = value
    sent["step"] = step
    return client.post(form["action"], data=sent, follow_redirects=True)


def words(response, part="main"):
    return " ".join(" ".join(one.text for one in soup(response).select(part)).split())


def test_monsters_are_shown_beside_their_text_before_any_is_saved(client, path):
    review = paste(client, "/bestiary", text=f"{HOUND}\n{HOG}")
    hog, hound = soup(review).select("article")
    assert (hog.textarea.text.strip(), hound.textarea.text.strip()) == (HOG, HOUND)
    assert 'set "Game"' in hog.text
    assert "--" not in words(review)
    assert not saved(path, "monster")
    rest = press(client, review, "save")
    assert list(saved(path, "monster")) == ["Fen hound"]
    assert [one.text.strip() for one in soup(rest).select("textarea")] == [HOG]
    press(client, press(client, rest, "read", game="Basic Fantasy"), "save")
    assert saved(path, "monster")["Moor hog"].speed == 50


def test_a_mended_text_is_shown_again_before_it_is_saved(client, path):
    review = paste(client, "/bestiary", text=HOUND)
    again = press(client, review, "save", **{"piece.0": HOUND.replace("ML 8", "ML 11")})
    assert ("Morale 11" in words(again), saved(path, "monster")) == (True, {})
    press(client, again, "save")
    assert saved(path, "monster")["Fen hound"].morale == 11


def test_an_upload_is_saved_whole_though_only_part_is_shown(client, path):
    wasp = {"armor_class": 12, "hit_points": 9, "speed": {"walk": 30}, "dexterity": 14, "wisdom": 9}
    file = io.BytesIO(json.dumps([wasp | {"name": f"Wasp {number}"} for number in range(150)]).encode())
    review = paste(client, "/bestiary", file=(file, "wasps.json"))
    assert "Saved 150 monsters" in words(press(client, review, "save"))
    assert len(saved(path, "monster")) == 150


@pytest.mark.parametrize("text", ["Once upon a time.", '[{"name": "Wasp", "armor_class": 1'])
def test_a_paste_with_no_block_stays_in_its_box(client, text):
    refused = paste(client, "/bestiary", text=text)
    assert (list(alerts(refused)), soup(refused).textarea.text.strip()) == (["text"], text)


def test_an_uploaded_block_with_a_question_can_be_mended(client):
    review = paste(client, "/bestiary", file=(io.BytesIO(HOG.encode()), "hog.txt"))
    assert soup(review).select_one(".asked textarea").text.strip() == HOG


def test_a_card_has_every_figure_and_the_monster_can_be_edited(client, path):
    press(client, paste(client, "/bestiary", text=HOUND), "save")
    card = words(client.get("/bestiary?find=fen"), "article")
    assert "AC 12 HP 2d8 HD 2 Speed 40 ft Morale 8 XP 25 Perception +0 Stealth +0" in card
    assert "2 × claw, +1 to hit: 1d4 and poison" in card
    changes = {
        "name": "Fen king",
        "morale": "",
        "0.name": "",
        "0.damage": "",
        "1.name": "bite",
        "1.damage": "2-8",
    }
    send(client, "/bestiary/edit?name=fen hound", **changes)
    king = Monster("Fen king", 12, "2d8", 40, "2", (Strike("bite", "2d4"),), xp=25)
    assert saved(path, "monster") == {"Fen king": king}


def test_a_new_monster_has_all_its_faults_named_at_once(client, path):
    assert set(alerts(send(client, "/bestiary/edit", hp="lots", morale="15"))) == {
        "name",
        "ac",
        "hp",
        "speed",
        "morale",
    }
    figures = {"ac": "12", "hp": "2d8", "speed": "30"}
    assert "already has" in alerts(send(client, "/bestiary/edit", name="moor wolf", **figures))["name"]
    send(client, "/bestiary/edit", name="Snake, 2-headed", **figures)
    assert saved(path, "monster") == {"Snake, 2-headed": Monster("Snake, 2-headed", 12, "2d8", 30)}


@pytest.mark.parametrize("name", ["Snake, 2-headed", "2 Headed Troll", "Horse + rider", "Orc; elder"])
def test_any_name_can_be_met(demo, name):
    demo.change("edit-monster", partial(upkeep.edit_monster, name="", monster=Monster(name, 12, "1", 30)))
    demo.play("meet", monsters=f"{name}, 2 moor wolves + 2 {name}", seed=1)
    with demo.look() as play:
        assert sorted(foe.kind for foe in play.foes) == sorted([name] * 3 + ["Moor wolf"] * 2)


def test_two_untitled_tables_are_two_tables(client, path):
    for text in ("1 Sun\n2 Rain", "1 Rat\n2 Owl"):
        press(client, paste(client, "/tables", text=text), "save", replace="yes")
    assert {name: one.rows[0][2] for name, one in saved(path, "table").items()} == {
        "Table 1": "Sun",
        "Table 2": "Rat",
    }
    send(client, "/tables/edit?name=Table 1", name="Night sky", dice="d6", rows="1-5 Stars\r\n6: Comet: red")
    sky = saved(path, "table").pop("Night sky")
    assert (sky.dice, sky.rows) == ("d6", [(1, 5, "Stars"), (6, 6, "Comet: red")])
    assert set(saved(path, "table")) == {"Night sky", "Table 2"}
    with client.get("/tables/download.md?name=night sky") as download:
        assert "Night-sky.md" in download.headers["Content-Disposition"]


def test_a_table_with_a_gap_is_marked_until_it_is_mended(client):
    review = paste(client, "/tables", text="d6 Sky\n1-2 Sun\n4-6 Rain")
    assert "no row covers 3" in words(review, ".asked")
    assert "4-6 Rain" in soup(review).select_one("[name=text]").text
    press(client, review, "save")
    assert "no row covers 3" in words(client.get("/tables"), ".asked")
    mended = send(client, "/tables/edit?name=Sky", rows=lambda rows: rows + "\r\n3 Fog")
    assert not soup(mended).select(".asked")
    rolled = send(client, "/tables", "article form[action='/do/roll']")
    assert any(result in words(rolled, ".answer") for result in ("Sun", "Fog", "Rain"))


def test_the_text_of_a_table_that_is_not_read_stays_to_be_mended(client, path):
    text = "d2,Sky\n1,Sun\n2,Rain\n\nd2,Finds\n1,Rope\ntwo,Key"
    rest = press(client, paste(client, "/tables", text=text), "save")
    assert (list(saved(path, "table")), "'two'" in words(rest, ".asked")) == (["Sky"], True)
    press(client, press(client, rest, "read", text=text.replace("two", "2")), "save")
    assert set(saved(path, "table")) == {"Sky", "Finds"}


def test_tables_that_are_saved_do_not_stand_in_the_way_of_a_mended_one(client, path):
    text = "d2,Sky\n1,Sun\n2,Rain\n\nd2,Finds\n1,Rope\ntwo,Key"
    rest = press(client, paste(client, "/tables", text=text), "save", **{"0.rows": "1: Sun\n2: Hail"})
    press(client, press(client, rest, "read", text=text.replace("two", "2")), "save")
    assert {name: one.rows[1][2] for name, one in saved(path, "table").items()} == {
        "Sky": "Hail",
        "Finds": "Key",
    }


def test_a_range_typed_in_a_monsters_form_becomes_dice(client, path):
    typed = {"0.name": "pike", "0.damage": "1-6+2"}
    send(client, "/bestiary/edit", name="Reeve", ac="12", hp="2-8 + 1", speed="30", **typed)
    reeve = saved(path, "monster")["Reeve"]
    assert (reeve.hp, reeve.attacks[0].damage) == ("2d4+1", "1d6+2")


def test_a_table_replaces_another_only_when_asked(client, path):
    send(client, "/tables/edit", name="Sky", rows="1 Sun\r\n2 Rain")
    review = paste(client, "/tables", file=(io.BytesIO(xlsx(Sky=[[1, "Fog"], [2, "Hail"]])), "sky.xlsx"))
    refused = press(client, review, "save")
    assert 'tick "Replace any of the same name"' in alerts(refused)["0.name"]
    assert saved(path, "table")["Sky"].rows[0][2] == "Sun"
    press(client, refused, "save", replace="yes")
    assert saved(path, "table")["Sky"].rows[0][2] == "Fog"


def text(chance):
    return "".join(chance.choices(AWKWARD, k=chance.randrange(4)))


def any_monster(chance, name):
    def maybe(low, high):
        return chance.choice([None, 0 if low <= 0 else low, chance.randint(low, high)])

    dice = ["1", "1d8-1", "3d10+1d10", "1d6*10"]
    attacks = tuple(
        Strike(text(chance), chance.choice(["", *dice]), chance.randint(0, 12), maybe(-3, 120), text(chance))
        for _ in range(chance.randrange(5))
    )
    hit_dice, skills = (
        chance.choice(["", "1/2", "1-1", "9+2"]),
        (chance.randint(-5, 9), chance.randint(-5, 9)),
    )
    ac, speed = chance.randint(0, 30), chance.randint(0, 200)
    return Monster(
        name,
        ac,
        chance.choice(dice),
        speed,
        hit_dice,
        attacks,
        maybe(2, 12),
        *skills,
        maybe(0, 10**5),
        text(chance),
    )


def any_table(chance, name):
    lows = sorted(chance.choices(range(-3, 20), k=chance.randint(1, 6)))
    spans = [
        Span(chance.choice([low, low, -math.inf]), chance.choice([low, low + 3, math.inf])) for low in lows
    ]
    return Table(
        name,
        [(span, text(chance)) for span in spans],
        chance.choice(["", "d20", "2d6-4", "d6*10+d6", "d100 % 100"]),
        together=chance.random() < 0.3,
        notes=[text(chance) for _ in range(chance.randrange(3))],
    )


@pytest.mark.parametrize("seed", range(3))
def test_saving_a_form_unchanged_changes_nothing(client, path, seed):
    chance = random.Random(seed)
    names = [f"N{number}{text(chance)}".replace("\0", "") for number in range(20)]
    with Campaign(path) as campaign:
        findings = Findings(tuple(any_monster(chance, name) for name in names), ())
        campaign.change("import-monsters", partial(upkeep.add_monsters, findings=findings, replacing=False))
        tables = [any_table(chance, name) for name in names]
        campaign.change("import-tables", partial(upkeep.add_tables, tables=tables, replacing=False))
    before = saved(path, "monster"), saved(path, "table")
    for place, known in (("bestiary", [*names, *starters()]), ("tables", names)):
        for name in known:
            address = f"/{place}/edit?{urlencode({'name': name})}"
            assert "is unchanged" in words(send(client, address), ".notice"), address
    assert (saved(path, "monster"), saved(path, "table")) == before
