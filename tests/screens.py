"""The page in a real browser, at a phone's width and at a desk's."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import served

RULE_FILE = '''
from hearthrule import Dice, rule

@rule
def long_jump(dice: Dice, run_up: bool = True, bonus: int = 0) -> bool:
    """Clear a pit."""
    return dice.check("d20", 11 if run_up else 16, plus={"bonus": bonus})
'''
# Every control that can be seen has a name, and is big enough for a thumb.
AWKWARD = """() => [...document.querySelectorAll("button, .button, nav a, summary, input:not([type=hidden]), select, textarea")]
  .filter((one) => one.checkVisibility())
  .filter((one) => {
    const box = (one.type === "checkbox" ? one.closest("label") : one).getBoundingClientRect();
    const name = one.getAttribute("aria-label") || (one.labels?.[0] ?? one).textContent.trim();
    return box.height < 43.5 || box.width < 43.5 || !name;
  }).map((one) => one.outerHTML.slice(0, 150))"""


@pytest.fixture(scope="module")
def browser():
    path = (
        os.environ.get("HEARTHRULE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "The browser tests need Chromium: apt install chromium, or set HEARTHRULE_CHROMIUM to a Chrome program."
        )
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        launched = playwright.chromium.launch(executable_path=path, args=quiet)
        yield launched
        launched.close()


class Screen:
    """A page that is checked after everything done to it."""

    def __init__(self, context, address):
        self.address, self.page, self.faults = address, context.new_page(), []
        page = self.page
        page.set_default_timeout(15_000)
        # A refused form comes back as status 422, which the browser logs.
        page.on(
            "console",
            lambda line: line.type == "error" and "422" not in line.text and self.faults.append(line.text),
        )
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        page.on("request", lambda request: request.url.startswith(address) or self.faults.append(request.url))

    def go(self, path=""):
        self.page.goto(self.address + path)
        self.check()

    def press(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=re.compile(f"^{re.escape(name)}")).first.click()
        self.check()

    def fill(self, fields):
        for label, text in fields.items():
            self.page.get_by_label(label, exact=True).fill(text)

    def open(self, words):
        self.page.locator("summary", has_text=words).first.click()

    def sees(self, words, where="main"):
        expect(self.page.locator(where).first).to_contain_text(words, timeout=15_000)
        self.check()

    def check(self):
        assert not self.faults
        assert not self.page.evaluate("document.documentElement.scrollWidth > innerWidth"), self.page.url
        assert not self.page.evaluate(AWKWARD), self.page.url


@pytest.fixture(params=[390, 1280])
def screen(request, browser, tmp_path):
    (tmp_path / "mine.py").write_text(RULE_FILE)
    with served("--campaign", tmp_path / "campaign", "--rules", tmp_path / "mine.py") as (address, _):
        context = browser.new_context(viewport={"width": request.param, "height": 844})
        screen = Screen(context, address)
        screen.go()
        screen.press("Start the demo")
        yield screen
        context.close()
