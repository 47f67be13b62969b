"""The site in Chromium at a phone's size, from a file server on this machine, with 2,000 journal entries."""

import gzip
import os
import re
import statistics
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import which

from playwright.sync_api import BrowserType, Page, sync_playwright

from benchmarks import long_campaign
from benchmarks.report import Report, figure
from hearthrule.words.gallery import gallery
from tools.site.hosting import SUBFOLDER, Host, hosted

_SITE = Path(__file__).parents[1] / "site"
_ENTRIES = 1_500
"""Beside the 500 that are played."""
_EDITED = ("Miss confirmation", "One more room")

# Notes the moment of each tap or key, and of the first frame after each new page or new odds.
_CLOCK = """if (self === top) {
  window.moments = { acted: 0, page: 0, odds: 0 };
  const note = (name) => requestAnimationFrame(() => (moments[name] = performance.now()));
  new MutationObserver(() => {
    const { contentDocument: shown } = document.getElementById("view");
    note("page");
    for (const type of ["click", "input"]) shown.addEventListener(type, () => (moments.acted = performance.now()), true);
    const odds = shown.getElementById("odds");
    if (odds) new MutationObserver(() => odds.querySelector("svg") && note("odds")).observe(odds, { childList: true });
  }).observe(document, { subtree: true, attributeFilter: ["data-count"] });
}"""
_WAIT = """async (name) => {
  while (moments[name] <= moments.acted) await new Promise((go) => setTimeout(go, 20));
  return moments[name] - moments.acted;
}"""


def run() -> Report:
    report = Report("Work", "Figure", "Goal")

    def row(name: str, value: float, goal: int | None, unit: str = "ms") -> None:
        met = None if goal is None else value <= goal
        report.row([name, f"{figure(value)} {unit}", f"{goal:,} {unit}" if goal else ""], met)

    with tempfile.TemporaryDirectory() as temporary, hosted(_SITE) as host, sync_playwright() as playwright:
        folder = Path(temporary)
        with _tab(playwright.chromium, folder / "first", host, keeps_offline=False) as tab:
            usable = _wait(tab)
            drawn = tab.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
            _tap(tab, ".welcome button")
            needed = {_SITE / (path.removeprefix(SUBFOLDER) or "index.html") for path, _ in host.asked}
        row("a first visit draws a table of odds and a progress bar", drawn, 500)
        row("a first visit is usable, with no network to wait for", usable, None)
        row("fetched by the end of the first action, gzipped", _megabytes(needed), 10, "MB")
        row("the whole site, gzipped", _megabytes(set(_SITE.rglob("*.*"))), None, "MB")

        long_campaign.build(folder / "campaign", _ENTRIES)
        with _tab(playwright.chromium, folder / "later", host, "campaign") as tab:
            view = tab.frame_locator("#view")
            view.get_by_text("All of Hearthrule is on this device").wait_for()
            view.locator("#export").set_input_files(folder / "campaign")
            _tap(tab, "text=Import the campaign")
        starts = []
        for _ in range(5):
            with _tab(playwright.chromium, folder / "later", host) as tab:
                starts.append(_wait(tab))
        row(
            "a later visit is usable, in a browser just started, median of 5",
            statistics.median(starts),
            4_000,
        )
        with _tab(playwright.chromium, folder / "later", host, "workbench") as tab:
            _wait(tab)
            row("a tap in a fight, stored and drawn, 95th percentile", _taps(tab, host), 150)
            for name in _EDITED:
                row(f"a key redraws the chart of {name}, 95th percentile", _edits(tab, host, name), 500)
    return report


def times_to_show(paths: Iterable[str]) -> list[float]:
    """Each page in turn, once the workbench has been opened."""
    with (
        tempfile.TemporaryDirectory() as profile,
        hosted(_SITE) as host,
        sync_playwright() as playwright,
        _tab(playwright.chromium, Path(profile), host, "workbench", keeps_offline=False) as tab,
    ):
        _wait(tab)
        return [_go(tab, f"{host.address}#/{path}") for path in paths]


@contextmanager
def _tab(
    chromium: BrowserType, profile: Path, host: Host, path: str = "", keeps_offline: bool = True
) -> Iterator[Page]:
    with chromium.launch_persistent_context(
        profile,
        executable_path=os.environ.get("HEARTHRULE_CHROMIUM") or which("chromium"),
        viewport={"width": 390, "height": 844},
        service_workers="allow" if keeps_offline else "block",
    ) as context:
        context.add_init_script(_CLOCK)
        tab = context.pages[0]
        tab.goto(f"{host.address}#/{path}")
        yield tab


def _megabytes(files: set[Path]) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def _wait(tab: Page, name: str = "page") -> float:
    return float(tab.evaluate(_WAIT, name))


def _tap(tab: Page, selector: str) -> float:
    tab.frame_locator("#view").locator(selector).first.click()
    return _wait(tab)


def _go(tab: Page, address: str) -> float:
    tab.evaluate("moments.acted = performance.now()")
    tab.goto(address)
    return _wait(tab)


def _taps(tab: Page, host: Host) -> float:
    """The party's attack and its undo, in turn. Each screen asks for a forecast, which runs beside the next tap."""
    view = tab.frame_locator("#view")
    _go(tab, f"{host.address}#/do/meet?monsters=6+cellar+goblins&state=asleep")
    _tap(tab, ".go button")
    for _ in range(20):
        if "party attacks" in view.locator(".dock .primary").first.inner_text():
            break
        _tap(tab, ".dock .primary")
    else:
        raise SystemExit("The fight never came to the party's attack.")
    times = [_tap(tab, selector) for selector in (".dock .primary", "#undo button:last-child") * 40]
    return statistics.quantiles(times, n=20)[-1]


def _edits(tab: Page, host: Host, name: str) -> float:
    """Each key changes the first usual value. The 200 ms that the editor waits for typing to pause are included."""
    text = next(entry.text for shelf in gallery().values() for entry in shelf if entry.name == name)
    found = re.search(r"given \w+ = (\d+)", text)
    assert found
    _go(tab, f"{host.address}#/make/edit?copy={name}")
    _wait(tab, "odds")
    area, times = tab.frame_locator("#view").get_by_label("The rule"), []
    for count in range(40):
        end = found.start(1) + 1 if count else found.end(1)
        area.evaluate(
            "(area, span) => { area.focus(); area.setSelectionRange(...span) }", [found.start(1), end]
        )
        tab.keyboard.type(str(1 + count % 9))
        times.append(_wait(tab, "odds"))
    return statistics.quantiles(times, n=20)[-1]
