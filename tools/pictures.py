"""Takes the README's pictures of the real page, with the README's own rule. It needs Chromium."""

import re
import shutil
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright
from werkzeug.serving import make_server

from hearthrule import Campaign
from hearthrule.campaign.demo import start_demo
from hearthrule.web.app import create_app

_ROOT = Path(__file__).parents[1]
_FOES = "2 bridge ogres"


def _take(page: Page, name: str) -> None:
    expect(page.locator("[data-ask], [data-waits]")).to_have_count(0)
    page.wait_for_load_state("networkidle")
    page.screenshot(path=_ROOT / "docs" / "pictures" / f"{name}.png", animations="disabled")


def _tour(page: Page, campaign: Campaign) -> None:
    [rule, *_] = re.findall(r"(?s)```rule\n# .*?\n(.*?)\n```", (_ROOT / "README.md").read_text("utf-8"))
    page.goto("/make/edit")
    page.get_by_label("The rule").fill(rule)
    expect(page.locator("#odds")).to_contain_text(rule.splitlines()[0].removeprefix("rule "))
    expect(page.locator("#lines [data-reach]").first).to_be_visible()
    page.get_by_label("The rule").blur()
    _take(page, "rule")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".chances table")).to_be_visible()
    _take(page, "chances")
    campaign.play("meet", monsters=_FOES, seed=2)
    campaign.play("initiative", faces=[5, 2])
    page.goto("/")
    expect(page.locator(".forecast .verdict")).to_be_visible()
    _take(page, "table")


def main() -> None:
    expect.set_options(timeout=60_000)
    with (
        TemporaryDirectory() as folder,
        Campaign(Path(folder) / "demo") as campaign,
        sync_playwright() as driver,
    ):
        campaign.change("demo", start_demo)
        app = create_app(campaign.store.path)
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        address = f"http://127.0.0.1:{server.port}"
        _tour(
            browser.new_page(base_url=address, viewport={"width": 390, "height": 844}, device_scale_factor=2),
            campaign,
        )
        server.shutdown()
        app.extensions["hearthrule"].close()


if __name__ == "__main__":
    main()
