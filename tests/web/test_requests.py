"""The page's guards and routes, without a browser."""

import io
import re
import threading
import time
from html import unescape
from urllib.parse import urlencode

import psutil
import pytest
from campaigns import who
from serving import served

from hearthrule import Campaign
from hearthrule.campaign.actions import actions
from hearthrule.campaign.demo import start_demo
from hearthrule.rulebook import shipped_rules
from hearthrule.studies import studies
from hearthrule.web import workers
from hearthrule.web.app import create_app
from hearthrule.web.workbench_form import MODES


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "campaign"
    with Campaign(path) as campaign:
        campaign.change("demo", start_demo)
    app = create_app(path)
    app.testing = True
    yield app
    app.extensions["hearthrule"].close()


@pytest.fixture
def campaign(app):
    with Campaign(app.extensions["hearthrule"].path) as campaign:
        yield campaign


def form(campaign, **fields):
    return {"view": "a view", "revision": campaign.store.revision(), **fields}


def errors(response):
    return [unescape(words) for words in re.findall(r'role="alert"[^>]*>([^<]+)', response.text)]


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "evil.example@localhost", "[", ""]
)
def test_a_foreign_host_is_refused(app, host):
    assert app.test_client().get("/", environ_overrides={"HTTP_HOST": host}).status_code in (400, 403)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_write_from_another_origin_is_refused(app, campaign, headers):
    before = campaign.store.revision()
    assert (
        app.test_client().post("/do/note", data=form(campaign, text="x"), headers=headers).status_code == 403
    )
    assert campaign.store.revision() == before


def test_another_site_may_link_but_not_load(app):
    statuses = [
        app.test_client()
        .get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use})
        .status_code
        for use in ("document", "image")
    ]
    assert statuses == [200, 403]


def test_a_shared_page_needs_its_key(campaign):
    shared = create_app(
        campaign.path, hosts=["phone.test"], key="secret", share_address="http://phone.test/?key=secret"
    )
    client = shared.test_client()
    for path in ("/", "/campaign/campaign.json", "/party", "/?key=wrong", "/?key=é"):
        assert (
            client.get(path).status_code == client.get(path, base_url="http://phone.test").status_code == 403
        )
    assert client.post("/undo", data=form(campaign)).status_code == 403
    welcome = client.get("/?key=secret", base_url="http://phone.test")
    assert "HttpOnly" in welcome.headers["Set-Cookie"]
    assert "<svg" in client.get("/campaign", base_url="http://phone.test").text
    shared.extensions["hearthrule"].close()


def test_it_listens_on_loopback_only(tmp_path):
    with served("--campaign", tmp_path / "campaign") as (_, process):
        listening = [
            one.laddr.ip for one in psutil.Process(process.pid).net_connections() if one.status == "LISTEN"
        ]
    assert listening == ["127.0.0.1"]


def test_the_policy_allows_nothing_inline_or_foreign(app):
    policy = app.test_client().get("/").headers["Content-Security-Policy"]
    assert set(re.findall(r"(?<= )[^ ;]+(?=;|$)", policy)) == {"'none'", "'self'"}
    assert policy.startswith("default-src 'none'")


def test_no_request_names_a_file(app, campaign, tmp_path):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w').close()")
    (tmp_path / "table.csv").write_text("d2,Secret\n1,hidden words\n2,hidden words")
    client = app.test_client()
    for file in (f"{tmp_path}/trap.py:f", f"{tmp_path}/table.csv"):
        answers = [
            *(
                client.get(f"/workbench?{urlencode({key: file, 'mode': 'compare'})}")
                for key in ("rule", "dice", "other")
            ),
            client.get(f"/rule?{urlencode({'name': file})}"),
            client.post("/do/roll", data=form(campaign, what=file)),
        ]
        assert all(
            "looks like a file" in "".join(errors(answer)) and "hidden words" not in answer.text
            for answer in answers
        )
        assert "hidden words" not in client.get(f"/card?{urlencode({'rules': file})}").text
        assert not errors(client.get(f"/workbench?{urlencode({'house': file, 'p.house': file})}"))
    assert not (tmp_path / "sprung").exists()


def test_a_form_sent_twice_acts_once(app, campaign):
    before, sent = who(campaign, "Hild").hp, form(campaign, who="Hild", amount="1")
    assert [app.test_client().post("/do/damage", data=sent).status_code for _ in range(2)] == [303, 303]
    assert app.test_client().post("/do/damage", data=sent | {"amount": "2"}).status_code == 422
    assert who(campaign, "Hild").hp == before - 1


def test_uploads(app, campaign):
    def upload(path, data, name):
        return app.test_client().post(path, data=form(campaign, file=(io.BytesIO(data), name)))

    assert upload("/party", b"Name;Class;HP\nAda;thief;4", "../party.csv").status_code == 303
    assert who(campaign, "Ada").hp == 4
    assert "already has Ada" in errors(upload("/party", b"Name;Class;HP\nAda;thief;1", "party.csv"))[0]
    assert "Did you mean per_5ft" in errors(upload("/house/load", b"[chase]\nper_5tf = 1", "house.toml"))[0]
    assert "in use" in errors(upload("/campaign/import", b"".join(campaign.export()), "all.json"))[0]
    too_large = app.test_client().post(
        "/party", data=b"x" * 26_000_000, content_type="application/x-www-form-urlencoded"
    )
    assert "25 MB" in errors(too_large)[0]


@pytest.mark.parametrize("name", shipped_rules())
def test_every_rule_has_a_page_and_works_on_the_bench(app, name):
    client = app.test_client()
    assert client.get(f"/rule?name={name}").status_code == 200
    for mode in MODES:
        shown = client.get(f"/workbench?rule={name}&mode={mode}")
        assert shown.status_code == 200
        assert 'class="card panel"' in shown.text or (mode not in ("odds", "roll") and errors(shown)), mode


@pytest.mark.parametrize(
    "path", [*(f"/do/{name}" for name in actions()), *(f"/studies/{name}" for name in studies())]
)
def test_every_action_and_study_has_a_page(app, path):
    shown = app.test_client().get(path)
    assert (shown.status_code, errors(shown)) == (200, [])


@pytest.mark.parametrize(
    "query",
    [
        "mode=sweep&x_values=1..x",
        "mode=solve&goal=soon",
        "mode=sweep&measure=winner%3Dnobody",
        "p.ties=toss",
        "format=exe",
    ],
)
def test_a_slip_on_the_bench_is_explained(app, query):
    assert errors(app.test_client().get(f"/workbench?rule=chase&{query}"))


SLOW = "/workbench?rule=duel&mode=sweep&x=a_hp&x_values=300..900&y=&p.b_hp=300"


def test_slow_odds_stop_at_their_budget(app, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS", 1.0)
    assert "was stopped: the page allows" in errors(app.test_client().get(SLOW))[0]


def test_play_goes_on_beside_slow_odds_and_a_new_question_stops_the_old(app, campaign):
    answers, asker = [], {"X-Asker": "one tab"}
    slow = threading.Thread(target=lambda: answers.append(app.test_client().get(SLOW, headers=asker)))
    slow.start()
    time.sleep(0.3)
    assert app.test_client().post("/do/note", data=form(campaign, text="Meanwhile.")).status_code == 303
    assert not answers
    assert "50.00%" in app.test_client().get("/workbench?rule=chase", headers=asker).text
    slow.join()
    assert "was stopped for a later question" in errors(answers[0])[0]


def test_a_flight_can_be_overruled(app, campaign):
    campaign.play("meet", monsters="moor wolf")
    campaign.play("flee", faces=[1, 2])
    sent = form(campaign, result=["flee", "clean"], note="They had a head start.")
    assert app.test_client().post("/journal/overrule", data=sent).status_code == 303
    assert campaign.journal(1)[0].summary == "A clean escape."
    campaign.undo(3)


def test_the_journal_can_be_asked_for_any_page(app):
    assert app.test_client().get(f"/journal?before={-(10**30)}").status_code == 200


def test_an_action_starts_from_the_house_settings(app, campaign):
    app.test_client().post(
        "/workbench?rule=exert&p.dc=9", data=form(campaign, keep="dc", **{"value:dc": "9"})
    )
    assert 'name="dc" value="9"' in app.test_client().get("/do/exert").text
    campaign.undo()


def test_a_correction_changes_only_what_was_changed(app, campaign):
    client = app.test_client()
    campaign.play("save", kind="will", who="wren,Hild")
    ticked = re.findall(r'name="who" value="([^"]+)" checked', client.get("/journal/correct").text)
    client.post("/journal/correct", data=form(campaign, kind="will", who=["", *ticked], bonus="2"))
    assert campaign.journal(1)[0].params == {"kind": "will", "who": "wren,Hild", "bonus": "2"}
    campaign.play("scene", dark=True)
    client.post("/journal/correct", data=form(campaign, dark="yes", rain="yes", lost=""))
    assert campaign.journal(1)[0].params == {"dark": True, "rain": "yes"}
    campaign.undo(4)


def test_dice_saved_as_a_rule_keep_their_settings(app):
    client = app.test_client()
    bench = client.get("/workbench?" + urlencode({"dice": "d20+bonus >= ac", "p.bonus": 4, "p.ac": 17}))
    made = client.get(unescape(re.search(r'href="(/make/dice\?[^"]+)', bench.text)[1]))
    assert dict(re.findall(r'name="usual:(\w+)" value="(\d+)"', made.text)) == {"bonus": "4", "ac": "17"}


def test_undo_comes_back_to_the_same_view(app, campaign):
    campaign.play("note", text="A slip.")
    sent = form(campaign, back="/workbench?rule=flee&p.bonus=2&done=1")
    address = app.test_client().post("/undo", data=sent).location
    assert address == f"/workbench?rule=flee&p.bonus=2&done={campaign.store.revision()}"


def test_roll_offers_what_is_saved(app):
    assert '<option value="Dungeon omens">' in app.test_client().get("/do/roll").text


def test_a_pair_of_dice_has_one_field(app):
    assert 'placeholder="2d6"' in app.test_client().get("/do/reaction").text
