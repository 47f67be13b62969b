"""Loading a download, sharing, and the screen of a campaign with no party."""

import io
from pathlib import Path

from campaigns import snapshot
from pages import alerts, send, soup, visiting

from hearthrule import Campaign

LOADER = "form[action^='/campaign/import']"


def load(client, data, **typed):
    return send(client, "/campaign", LOADER, file=(io.BytesIO(data), "campaign.json"), **typed)


def test_a_download_loads_after_the_demo_is_undone(demo, tmp_path):
    demo.play("damage", who="Hild", amount=3)
    download = b"".join(demo.export())
    with visiting(tmp_path / "new") as client:
        send(client, "/")
        send(client, "/", "#undo")
        assert alerts(load(client, download)) == {}
        assert client.get("/campaign/campaign.json", buffered=True).data == download


def test_a_campaign_in_use_is_set_aside_only_when_asked_and_can_come_back(demo):
    early = b"".join(demo.export())
    demo.play("damage", who="Hild", amount=3)
    late = b"".join(demo.export())
    with visiting(demo.path) as client:
        assert 'tick "Load it in place of this campaign"' in alerts(load(client, early))[""]
        assert "not a whole" in alerts(load(client, early[:-9], replace="yes"))[""]
        assert b"".join(demo.export()) == late
        assert "is set aside" in soup(load(client, early, replace="yes")).select_one(".notice").text
        assert "with Hild, Oswin" in soup(client.get("/campaign")).select_one("form:has([name=kept])").text
        assert b"".join(demo.export()) == early
        assert client.get("/campaign/set-aside-1.json", buffered=True).data == late
        send(client, "/campaign", "form:has([name=kept])")
        assert b"".join(demo.export()) == late
        assert client.get("/campaign/set-aside-2.json", buffered=True).data == early
        assert client.get("/campaign/set-aside-3.json").status_code == 404


def test_the_command_line_says_where_it_set_a_campaign_aside(run):
    run("campaign demo")
    run("campaign export early.json")
    run("play damage Hild 3")
    with Campaign("usual.hearthrule") as campaign:
        late = snapshot(campaign)
    assert "add --replace" in run("campaign import early.json", status=2).stderr
    assert "usual.hearthrule.set-aside-1.json" in run("campaign import early.json --replace").stdout
    with Campaign("other") as campaign:
        campaign.restore(Path("usual.hearthrule.set-aside-1.json").read_bytes())
        assert snapshot(campaign) == late


def test_a_roll_shows_its_result_with_no_party(run):
    Path("sky.csv").write_text("d2,Sky\n1,rain of frogs\n2,rain of frogs\n")
    run("campaign tables sky.csv")
    with visiting(Path("usual.hearthrule").absolute()) as client:
        shown = soup(send(client, "/do/roll", what="sky"))
    assert "rain of frogs" in shown.select_one(".last .answer").text


def test_a_visitor_without_the_key_gets_a_styled_page_and_no_dead_link(demo):
    address = "http://localhost/?key=secret"
    with visiting(demo.path, key="secret", share_address=address) as client:
        refusal = soup(client.get("/party"))
        assert client.get(refusal.select_one("[rel=stylesheet]")["href"], buffered=True).status_code == 200
        assert not refusal.select("a")
        assert "Hild" not in refusal.text
        client.get(address)
        assert soup(client.get("/campaign")).select_one("input[readonly]")["value"] == address
