"""What works behind the server works on the site, and the other way round."""

import ast
import json
import re
import sys
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from pages import at_once, soup, visiting
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook
from screens import opened, with_campaign
from serving import ROOT
from workbooks import xlsx

from hearthrule import Campaign
from hearthrule.rulebook import shipped_rules
from hearthrule.words.gallery import gallery

PACKAGE = ROOT / "src" / "hearthrule"
# Each of these would leave the site's frame for the host, or ask the host for what only Python has.
ESCAPES = re.compile(
    r"location\.(assign|replace)\(|location(\.(href|search|pathname))? = |pushState|\.submit\(\)|window\.open\("
    r"|XMLHttpRequest|sendBeacon|EventSource|WebSocket|/static/|url\([\"']?/"
)
NOT_IN_A_BROWSER = {
    "platformdirs": "campaign/campaign.py",
    "segno": "web/records.py",
    "vl_convert": "views/render.py",
    "multiprocessing": "web/workers.py",
}
FORK = 'rule Fork\nroad = choose "left", "right"\nsay "They go {road}."\nresult d6\n'


def downloaded(screen, name):
    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name=name).first.click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


@pytest.mark.parametrize("file", sorted(PACKAGE.glob("web/static/*.*s")), ids=lambda file: file.name)
def test_scripts_go_elsewhere_only_through_home(file):
    text = re.sub(r"(?s)window\.home \?\?= \{.*?\};", "", file.read_text("utf-8"))
    assert not ESCAPES.search(text), "Use home.go, home.replace, fetch or a relative address."


def test_the_site_has_every_library_that_the_page_imports_at_the_tested_version():
    def pins(file):
        found = re.findall(r"(?m)^([\w-]+)==(\S+)", (ROOT / file).read_text("utf-8"))
        return {name.lower().replace("-", "_"): version for name, version in found}

    wheels = pins("tools/site/wheels.txt")
    assert wheels.items() <= pins("constraints.txt").items()
    renamed = {"beautifulsoup4": "bs4", "markdown_it_py": "markdown_it", "python_flint": "flint"}
    there = {
        "hearthrule",
        "compression",
        *sys.stdlib_module_names,
        *(renamed.get(name, name) for name in wheels),
    }
    there -= {"multiprocessing", "subprocess", "concurrent"}
    for file in set(PACKAGE.rglob("*.py")) - {*PACKAGE.glob("cli/*"), PACKAGE / "__main__.py"}:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                name = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
                assert name in there or PACKAGE / NOT_IN_A_BROWSER.get(name, "") == file, (name, file)


def crawled(client):
    """Each route that a link leads to or that takes no argument, with one address and the server's answer."""
    routes = client.application.url_map
    waiting = [one.rule for one in routes.iter_rules() if "GET" in one.methods and not one.arguments]
    found = {}
    for address in waiting:
        route, _ = routes.bind("localhost").match(urlsplit(address).path)
        if route not in found and (response := client.get(address, buffered=True)).status_code == 200:
            found[route] = address, response
            if response.mimetype == "text/html":
                waiting += [link["href"] for link in soup(response).select("a[href^='/']")]
    return found.values()


def test_every_route_gives_the_same_in_both_homes(browser, demo):
    demo.play("travel", seed=1)
    with opened("site") as address, visiting(demo.path) as client, browser.new_context() as context:
        site = with_campaign(context, address, demo)
        routes = crawled(client)
        assert len(routes) > 20
        for path, response in routes:
            if "Content-Disposition" in response.headers:
                with site.page.expect_download() as download:
                    site.page.evaluate("(path) => { home.go(path) }", path)
                assert download.value.suggested_filename in response.headers["Content-Disposition"]
                if response.mimetype != "application/octet-stream":
                    assert Path(download.value.path()).read_bytes() == response.data, path
            else:
                with site.page.expect_navigation():
                    site.page.evaluate("(path) => { home.go(path) }", path)
                headings = [one.text for one in soup(response).select("title, h1")]
                assert site.page.locator("head title, h1").all_text_contents() == headings, path
                assert not site.faults, path


def test_exact_odds_are_the_same_in_both_homes(browser, demo, monkeypatch):
    """The site's Python is a later one, of 32 bits. A busy machine may estimate a few, which proves nothing."""
    entries = [entry for shelf in gallery().values() for entry in shelf]
    demo.save_rules("\n".join(entry.text for entry in entries))
    names = [*shipped_rules(), *(entry.name for entry in entries)]
    with opened("site") as address, at_once(demo, monkeypatch) as client, browser.new_context() as context:
        site = with_campaign(context, address, demo)
        same = 0
        for path in (f"/workbench?{urlencode({'rule': name, 'format': 'json'})}" for name in names):
            ours = client.get(path, buffered=True)
            theirs = site.page.evaluate("async (path) => (await fetch(path)).text()", path)
            if ours.is_json and "estimated" not in ours.text + theirs:
                assert json.loads(theirs) == ours.json, path
                same += 1
        assert same > len(names) / 2


def test_a_decision_outlasts_a_reload_and_is_made_once(screen):
    """Two undos reach the saving of the rule only if one action came after it."""
    screen.go("make/edit")
    screen.page.get_by_label("The rule").fill(FORK)
    screen.press("Save")
    screen.go("do/fork")
    screen.press("Fork")
    screen.sees("Nothing is saved until you choose.")
    screen.page.reload()
    screen.press("Right")
    screen.sees("They go right.", ".last")
    screen.page.reload()
    screen.press("Undo")
    screen.press("Undo")
    screen.go("rulebook")
    expect(screen.page.get_by_role("link", name=re.compile("^Fork"))).to_have_count(0)


def test_charts_cards_and_spreadsheets_download(screen, tmp_path):
    screen.go("workbench?dice=2d6")
    screen.open("Download")
    name, svg = downloaded(screen, "SVG")
    assert name == "odds-2d6.svg" and svg.startswith(b"<svg") and b"Odds of 2d6" in svg
    width = int(re.search(rb'width="(\d+)', svg)[1])
    png = downloaded(screen, "PNG")[1]
    assert png.startswith(b"\x89PNG") and int.from_bytes(png[16:20]) == 2 * width
    assert downloaded(screen, "PDF")[1].startswith(b"%PDF")
    (tmp_path / "odds.xlsx").write_bytes(downloaded(screen, "Excel")[1])
    with CalamineWorkbook.from_path(tmp_path / "odds.xlsx") as book:
        assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[6][:2] == [
            7,
            pytest.approx(1 / 6),
        ]
    screen.go("card")
    name, pdf = downloaded(screen, "Download the PDF")
    assert name == "card.pdf" and re.search(rb"/MediaBox \[0 0 595\S* 84[12]", pdf)


def test_files_come_in_and_the_campaign_goes_to_the_command_line_and_back(screen, tmp_path, run):
    (roster := tmp_path / "party.xlsx").write_bytes(
        xlsx(Party=[["Name", "Class", "HP"], ["Ædric", "fighter", 7]])
    )
    screen.go("party")
    screen.page.get_by_label("Choose a file").set_input_files(roster)
    screen.press("Import the party")
    screen.go("tables")
    screen.fill({"Or paste a table": "# Weather\n\n| d2 | Sky |\n|---|---|\n| 1 | Rain |\n| 2 | Sun |"})
    screen.press("Read the tables")
    screen.press("Save 1 table")
    screen.go("campaign")
    (file := tmp_path / "usual.hearthrule").write_bytes(downloaded(screen, "the campaign’s own file")[1])
    assert "Ædric" in run("party list").output
    run("play note 'From the desk.'")

    screen.page.get_by_label("A campaign that was downloaded").set_input_files(file)
    screen.page.get_by_label("Load it in place of this campaign").check()
    screen.press("Import the campaign")
    screen.sees("From the desk.", ".last")
    screen.page.reload()
    screen.go("campaign")
    assert b"From the desk." not in downloaded(screen, "Campaign 1")[1]
    with Campaign(file) as campaign:
        assert downloaded(screen, "Download the campaign")[1] == b"".join(campaign.export())
