"""What the editor's script asks for, and what saving does."""

import random
import zlib
from base64 import urlsafe_b64encode
from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pages import at_once, send, soup, untouched, visiting

from hearthrule import Campaign, odds
from hearthrule.budget import Limits
from hearthrule.engine.solver import Solver
from hearthrule.views.odds_moved import glance, shifts
from hearthrule.web import draft_questions
from hearthrule.words.gallery import gallery
from hearthrule.words.rules import read_rule

ROOMS = (Path(__file__).parent.parent / "data/rules/one-more-room.rule").read_text()
DOOR = 'rule Door\ngiven might = 2\nif d6 <= might: result "open"\nresult "stuck"\n'
NASTY = "<img src=x onerror=alert(1)> [/code][b]x[/b] ``` | *y* & <b>"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    path = tmp_path_factory.mktemp("editor") / "campaign"
    with visiting(path) as client, Campaign(path) as campaign:
        yield client, campaign


@pytest.fixture
def client(served):
    yield served[0]
    while served[1].store.to_undo():
        served[1].undo()


@pytest.fixture
def saved(served):
    def texts():
        with served[1].look() as play:
            return {one.name: one.text for one in play.ledger.all("rule")}

    return texts


def ask(client, part, text, **more):
    return soup(client.post(f"/make/{part}", data={"text": text.replace("\n", "\r\n"), **more}))


def save(client, text, editing="", **more):
    return send(
        client, f"/make/edit?edit={editing}" if editing else "/make/edit", "#editor", text=text, **more
    )


def words(part):
    return " ".join(part.text.split())


@pytest.mark.parametrize(
    ("body", "line", "mended"),
    [
        ("if d6 > 3:\n  return 1\nresult 2", 3, "if d6 > 3:\n  result 1\nresult 2"),
        ("if d6 > 3:\nresult 1\nresult 2", 2, "if d6 > 3:\n  result 1\nresult 2"),
        ("if d6 > 3:\n  result 1\n  otherwise: result 2", 4, "if d6 > 3:\n  result 1\notherwise: result 2"),
        ("x = d6\n   result x", 3, "x = d6\nresult x"),
        ("repeat 2 times:\n  say 1\nend\nresult 1", 4, "repeat 2 times:\n  say 1\nresult 1"),
    ],
)
def test_a_fault_has_its_line_and_its_fix(client, body, line, mended):
    fault = ask(client, "reading", f"rule It\n{body}").select_one(".fault")
    assert (int(fault["data-line"]), fault.button["data-text"]) == (line, f"rule It\n{mended}")


def test_an_indent_is_not_offered_for_a_fault_of_meaning(client):
    assert not ask(client, "reading", "rule It\nif d6 > 3:\n  x = 1\n  result x").select(".fault button")


def test_a_fault_that_only_some_rolls_meet_is_marked_too(client):
    fault = ask(client, "odds", "rule It\nx = d6\nresult 6 / (x - 1)").select_one(".fault")
    assert words(fault) == "Line 3. This is a division by zero."


def test_a_field_holds_until_the_text_changes_its_usual_value(client):
    typed = {"p.might": "3", "usual.p.might": "2"}
    assert "open 50%" in words(ask(client, "odds", DOOR, **typed).select_one("#glance"))
    assert ask(client, "reading", DOOR, **typed).select_one("#tried button")["data-text"] == DOOR.replace(
        "2", "3"
    )
    assert "open 83.33%" in words(ask(client, "odds", DOOR.replace("2", "5"), **typed).select_one("#glance"))


def test_a_fraction_is_shown_as_it_is(client):
    text = "rule It\ngiven share = 37/30\nresult share * 30"
    assert ask(client, "reading", text).select_one("[name='p.share']")["value"] == "37/30"
    assert "mean 37.00" in words(ask(client, "odds", text))


def test_an_edit_shows_how_the_odds_moved(client):
    before = ask(client, "odds", DOOR).select_one("#glance")["data-glance"]
    moved = ask(client, "odds", DOOR.replace("2", "6"), before=before).select("#moved tbody tr")
    assert [[words(cell) for cell in row.select("td")] for row in moved] == [
        ["open", "33.33%", "100%", "\u25b2 66.67 points"],
        ["stuck", "66.67%", "0%", "\u25bc 66.67 points"],
    ]
    assert "moved none" in ask(client, "odds", DOOR + "# more", before=before).text
    assert not words(ask(client, "odds", DOOR, before="[1").select_one("#moved"))


def test_a_change_of_shape_shows_though_the_mean_stays():
    first, *_ = shifts(glance(odds("2d6")), glance(odds("d11+1")))
    assert first[:3] == ("exactly 7", "16.67%", "9.09%")


def reached(body, solver):
    return draft_questions._reached(read_rule(f"rule It\n{body}"), {}, solver)


def test_only_exact_odds_call_a_line_never_reached():
    exact = reached("x = d6\nif x > 6: result 0\nif x = 1: result 1\nresult 2", Solver())
    assert exact.lines == {2: "100%", 3: "never", 4: "17%", 5: "83%"}
    assert exact.words.startswith("Line 3 is never reached.")
    slow = (
        "x = 1\nrepeat 30 times: x = (x * d100 + d100) % 1000003\nif x = 7 and d1000 = 1: result 0\nresult 1"
    )
    rough = reached(slow, Solver(Limits(0.05)))
    assert (rough.lines[4], rough.lines[2]) == ("\u22480%", "\u2248100%")
    assert "may be only rare" in rough.words and "never" not in rough.words


def test_the_best_play_is_in_the_editor_the_workbench_and_the_card(client):
    save(client, ROOMS)
    for page in (ask(client, "odds", ROOMS), soup(client.get("/workbench?rule=One more room"))):
        assert [cell.text for cell in page.select(".panel")[-1].select("td")] == [
            *("20 or less", "go on", "21 or more", "go home")
        ]
    assert "21 or more" in client.get("/card?rules=One more room&format=svg").text


def test_renaming_leaves_one_rule_unless_both_are_wanted(client, saved):
    save(client, DOOR)
    save(client, DOOR.replace("Door", "Gate"), "Door")
    assert list(saved()) == ["Gate"]
    save(client, DOOR, "Gate", both="yes")
    assert sorted(saved()) == ["Door", "Gate"]


def test_a_saved_rule_is_not_replaced_unasked(client, saved):
    save(client, DOOR)
    other = DOOR.replace("d6", "d8")
    assert "That would replace your saved Door" in save(client, other).text
    # As when it was changed in another tab since this one was opened.
    assert save(client, other, "Door", known="0123").status_code == 422
    assert saved() == {"Door": DOOR}
    button = ask(client, "reading", other).select_one("#saving button")
    assert words(button) == "Save, in place of Door"
    save(client, other, known=button["value"])
    assert saved() == {"Door": other}


def test_play_elsewhere_does_not_stop_a_save(client, served, saved):
    revision = served[1].store.revision()
    served[1].play("note", text="Meanwhile.")
    save(client, DOOR, revision=str(revision))
    assert saved() == {"Door": DOOR}


@pytest.mark.parametrize("text", ["rule 2d6\nresult 1", "rule attack\nresult 1", "rule It\nresult x", ""])
def test_a_refused_text_comes_back(client, saved, text):
    page = soup(save(client, text))
    assert page.select_one("#refusal").text.startswith("Not saved.")
    assert (page.select_one("#text").text.removeprefix("\n"), saved()) == (text, {})


def test_several_rules_are_saved_and_edited_together(client, saved):
    both = DOOR + '\nrule Twice\nresult door() = "open" or door() = "open"\n'
    assert "yes 55.56%" in words(ask(client, "odds", both, shown="Twice").select_one("#glance"))
    again = save(client, both).request.full_path
    send(client, again, "#editor", text=lambda text: text.replace(" or ", " and "))
    assert " and " in saved()["Twice"] and saved()["Door"] == DOOR


def test_a_rule_travels_with_the_saved_rules_that_it_calls(client):
    save(client, DOOR)
    text = "rule Twice \u00e9\nresult door(might: 3)\n"
    link = client.post("/make/share", data={"text": text, "as": "link"}).json["text"]
    assert client.post("/make/unpack", data={"link": link}).json["text"] == f"{text}\n{DOOR}"
    file = client.post("/make/download", data={"text": text})
    assert file.text == f"{text}\n{DOOR}" and "twice-e.rule" in file.headers["Content-Disposition"]
    for cut in range(len(link) - 1):
        assert "only part of one" in client.post("/make/unpack", data={"link": link[:cut]}).json["error"]


def test_a_link_cannot_swell_past_the_limit(client):
    link = "#rule=" + urlsafe_b64encode(zlib.compress(b"#" * 50_000_000)).decode()
    assert "past the limit" in client.post("/make/unpack", data={"link": link}).json["error"]


@pytest.mark.parametrize("kind", ["markdown", "html", "bbcode"])
def test_a_post_has_the_odds_and_its_text_stays_text(client, kind):
    text = f'rule A <b>[i]*x*\ngiven might = 2\nif d6 <= might: result "{NASTY}"\nresult "stuck"\n'
    typed = {"text": text, "as": kind, "p.might": "3", "usual.p.might": "2"}
    post = client.post("/make/share", data=typed).json["text"]
    assert "50.00%" in post and "With might 3. Exact odds." in post
    if kind == "bbcode":
        assert post.count("[/code]") == 2 and "[i]" not in post
        assert read_rule(post.split("[code]")[1].split("[/code]")[0]).source.text == text
    else:
        page = BeautifulSoup(
            MarkdownIt().enable("table").render(post) if kind == "markdown" else post, "html.parser"
        )
        assert not page.select("img, b, em") and page.code.text.strip() == text.strip()
        assert (page.h2.text, page.td.text) == ("A <b>[i]*x*", NASTY)
    assert "21 or more" in client.post("/make/share", data={"text": ROOMS, "as": kind}).json["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_opens_unsaved(client, saved, encoding):
    text = "rule Caf\u00e9\nresult \u201cyes\u201d\n"
    page = soup(
        client.post("/make", data={"file": (BytesIO(text.replace("\n", "\r\n").encode(encoding)), "a.rule")})
    )
    assert (page.select_one("#text").text.removeprefix("\n"), saved()) == (text, {})


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04\0\0", b"\x89PNG\0\0\0\rIHDR", b"#" * 200_000], ids=len)
def test_a_file_that_is_no_rule_is_refused(client, data):
    assert client.post("/make", data={"file": (BytesIO(data), "a.rule")}).status_code == 422


def test_the_simple_form_does_not_stretch_its_rows(client):
    typed = {"name": "Luck", "dice": "d20", "range": ["15-20"], "result": ["success"]}
    assert "No row covers 1-14" in client.post("/make/dice", data=typed).text
    typed |= {"range": ["15-20", "otherwise"], "result": ["success", "failure"]}
    text = soup(client.post("/make/dice", data=typed)).select_one("#text").text
    assert odds(read_rule(text))["success"] * 10 == 3


def test_each_rule_of_the_gallery_opens_and_can_be_saved_as_it_is(client):
    links = soup(client.get("/make")).select("a[href*=copy]")
    assert len(links) == sum(map(len, gallery().values()))
    for link in links:
        text = soup(client.get(link["href"])).select_one("#text").text
        assert not ask(client, "reading", text).select(".fault, #saving .error"), link.b.text


def test_a_text_half_typed_gets_an_answer(client):
    chance = random.Random(0)
    for entry in chance.sample([entry for shelf in gallery().values() for entry in shelf], 12):
        for _ in range(8):
            start = chance.randrange(len(entry.text))
            text = entry.text[:start] + entry.text[start + chance.choice([1, 5, 999]) :]
            assert client.post("/make/reading", data={"text": text}).status_code == 200


@pytest.mark.parametrize("name", ["Torches", "Splintered shields", "One more room"])
def test_every_field_can_be_changed(client, name):
    text = soup(client.get(f"/make/edit?copy={name}")).select_one("#text").text
    typed = untouched(ask(client, "reading", text).select_one("#settings")).to_dict()
    typed |= {key: str(int(value) + 1) for key, value in typed.items() if key[:2] == "p." and value.isdigit()}
    for button in ask(client, "reading", text, **typed).select("#tried button"):
        assert button["data-text"] != text and read_rule(button["data-text"])
    assert ask(client, "odds", text, **typed).select(".panel")
    assert ask(client, "reach", text, **typed).select_one("p")["data-lines"] != "{}"


def test_a_saved_rule_leads_to_its_card_and_its_options_are_as_written(demo, monkeypatch):
    text = 'rule Night out\ngiven town = "small" from "small", "Big City"\nresult town\n'
    demo.save_rules(text)
    with at_once(demo, monkeypatch) as client:
        reading = soup(client.post("/make/reading", data={"text": text, "edit": "Night out"}))
        card = soup(client.get(reading.find("a", string="Print a card")["href"]))
        bench = soup(client.get("/workbench?rule=Night out&p.town=big-city"))
    assert [box["value"] for box in card.select("input[name=rules][checked]")] == ["Night out"]
    for page in reading, bench:
        assert [one.text for one in page.select('select[name="p.town"] option')] == ["small", "Big City"]
    assert bench.select_one('select[name="p.town"] option[selected]').text == "Big City"
