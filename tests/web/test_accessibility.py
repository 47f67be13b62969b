"""axe finds no fault in any view, and none is wider than a phone when the browser's text is doubled."""

import os
from functools import partial

import pytest
from playwright.sync_api import expect
from screens import QUIET, Screen, chromium
from serving import ROOT, served

from hearthrule.campaign.party import add_character

AXE = ROOT / "tools" / "site" / "node_modules" / "axe-core" / "axe.min.js"
FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .map((one) => `${one.id}: ${one.nodes[0].html.slice(0, 150)}`)"""
UNFOLD = (
    "document.querySelectorAll('details').forEach((one) => { one.removeAttribute('name'); one.open = true })"
)
LONG = "Aethelthryth-Wulfgarsdottir the Younger of Nether Wallop"
FORK = 'rule Fork\ngiven who = a character\nroad = choose "left", "right"\nsay "They go {road}."\nresult d6\n'
WEATHER = "# Weather\n\n| d4 | Sky |\n|---|---|\n| 1 | Rain |\n| 3-4 | Sun |"
VIEWS = (
    *("", "journal", "journal/correct", "journal/overrule", "journal/2/overrule", "forecast"),
    *("party", "party/sheet", "party/sheet?name=Hild", "bestiary", "bestiary/edit", "tables", "tables/edit"),
    *("house", "house/handout", "campaign", "do/attack", "do/join", "do/afflict", "do/flee"),
    *("workbench", "workbench?dice=2d6", "workbench?dice=4d6r1", "workbench?rule=attack&mode=sweep"),
    *("workbench?rule=chase&mode=solve", "workbench?rule=oil&mode=compare", "workbench?rule=flee&mode=roll"),
    *(
        "studies",
        "studies/surprise",
        "make",
        "make/dice",
        "card",
        "rulebook",
        "rule?name=flee",
        "rule?name=Fork",
    ),
)


def visit_all(screen):
    """Stops at each view, the ones that only a form leads to among them."""
    for path in VIEWS:
        screen.page.goto(screen.address + path)
        yield
    for path, label, text, button in (
        ("tables", "Or paste a table", WEATHER, "Read the tables"),
        ("bestiary", "Or paste stat blocks", "Imp: AC 6, HD 1, Att 1 claw, MV 12", "Read"),
        ("party/sheet", "Strength", "mighty", "Save"),
        ("do/fork?who=Hild", None, None, "Fork"),
    ):
        screen.page.goto(screen.address + path)
        if label:
            screen.page.evaluate(UNFOLD)
            screen.fill({label: text})
        with screen.page.expect_navigation():
            screen.page.get_by_role("button", name=button).last.click()
        yield
    screen.page.goto(screen.address + "make/edit")
    for text, shown in (
        ("rule Mine\ngiven bonus = 1\nresult d6 + bonus", ".chart"),
        ("result bonsu", ".fault b"),
    ):
        screen.page.get_by_label("The rule").fill(text)
        expect(screen.page.locator(f"main {shown}").first).to_be_visible()
        yield
    screen.page.goto(screen.address + "nowhere")
    yield


def faults_of(page):
    expect(page.locator("[data-ask], [data-waits]:visible, [aria-busy=true]")).to_have_count(0)
    page.evaluate(UNFOLD)
    page.evaluate(AXE.read_text("utf-8"))
    is_too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return page.evaluate(FAULTS) + (["too wide"] if is_too_wide else [])


@pytest.mark.parametrize(("width", "theme", "text"), [(390, "light", 32), (1280, "dark", 16)])
def test_every_view(browser, demo, tmp_path, width, theme, text):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make site` fetches axe.")
    demo.save_rules(FORK)
    demo.change("add", partial(add_character, typed={"name": LONG, "character_class": "fighter"}))
    demo.play("meet", monsters="3 hedge robbers", seed=1)
    demo.play("attack", seed=1)
    found = []
    sized = [*QUIET, f"--blink-settings=defaultFontSize={text}"]
    with browser.browser_type.launch(executable_path=chromium(), args=sized) as own:
        context = own.new_context(viewport={"width": width, "height": 844}, color_scheme=theme)
        for campaign, views in ((demo.path, visit_all), (tmp_path / "new", lambda _: [None])):
            with served("--campaign", campaign) as (address, _):
                screen = Screen(context, address)
                screen.page.goto(address)
                expect(screen.page.locator("body")).to_have_css("font-size", f"{text}px")
                for _ in views(screen):
                    found += [f"{screen.page.url} {fault}" for fault in faults_of(screen.page)]
    assert not found, "\n".join(found)
