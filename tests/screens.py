"""The page in a real browser: from the server at a phone's width and at a desk's, and from the site."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from framed import FramedPage
from playwright.sync_api import expect, sync_playwright
from serving import built_site, hosted, served

# A condition is waited for this long, since Python takes a while to start in a browser on a busy machine.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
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


def chromium():
    path = (
        os.environ.get("HEARTHRULE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "The browser tests need Chromium: apt install chromium, or set HEARTHRULE_CHROMIUM to a Chrome program."
        )
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        yield launched
        launched.close()


class Screen:
    """A page that is checked after everything done to it."""

    def __init__(self, context, address):
        self.address, self.faults, page = address, [], context.new_page()
        self.is_site = address.endswith("#/")
        self.page = FramedPage(page) if self.is_site else page
        page.set_default_timeout(PATIENCE)
        page.on("console", self._note)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        ours = (address.removesuffix("#/"), "blob:")
        page.on("request", lambda request: request.url.startswith(ours) or self.faults.append(request.url))

    def _note(self, line):
        """The browser logs a refused form's status 422, and the revoked blob by which the site stops odds."""
        if line.type == "error" and "422" not in line.text and not line.location["url"].startswith("blob:"):
            self.faults.append(line.text)

    def go(self, path=""):
        self.page.goto(self.address + path)
        self.check()

    def press(self, name, role="button"):
        # The editor changes its address as it goes, which counts as a navigation and is no new page.
        with self.page.expect_navigation() if self.is_site else self.page.expect_event("load"):
            self.page.get_by_role(role, name=re.compile(f"^{re.escape(name)}")).first.click()
        self.check()

    def fill(self, fields):
        for label, text in fields.items():
            self.page.get_by_label(label, exact=True).fill(text)

    def open(self, words):
        self.page.locator("summary", has_text=words).first.click()

    def sees(self, words, where="main"):
        expect(self.page.locator(where).first).to_contain_text(words)
        self.check()

    def check(self):
        assert not self.faults
        assert not self.page.evaluate("document.documentElement.scrollWidth > innerWidth"), self.page.url
        assert not self.page.evaluate(AWKWARD), self.page.url


HOMES = ("server", "site")


@contextmanager
def opened(home, *options):
    """Gives the address of the table. The options are the server's: the site has none."""
    if home == "server":
        with served(*options) as (address, _):
            yield address
    else:
        with hosted(built_site()) as host:
            yield f"{host.address}#/"


def with_campaign(context, address, campaign):
    site = Screen(context, address)
    site.go("campaign")
    site.page.get_by_label("A campaign that was downloaded").set_input_files(campaign.path)
    site.press("Import the campaign")
    return site


@pytest.fixture(params=["server-390", "server-1280", "site-390"])
def screen(request, browser, tmp_path):
    home, _, width = request.param.partition("-")
    (tmp_path / "mine.py").write_text(RULE_FILE)
    with opened(home, "--campaign", tmp_path / "campaign", "--rules", tmp_path / "mine.py") as address:
        context = browser.new_context(viewport={"width": int(width), "height": 844})
        screen = Screen(context, address)
        screen.go()
        screen.press("Start the demo")
        yield screen
        context.close()
