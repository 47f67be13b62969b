"""The page's server, over HTTP on this machine, with 100,000 journal entries."""

import itertools
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks import long_campaign
from benchmarks.campaign import timed
from benchmarks.long_campaign import percentile_95
from benchmarks.report import Report, figure
from hearthrule import Campaign
from hearthrule.words.gallery import gallery

_VIEWS = {
    "a rule's bars": "rule=chase&p.predator_skill={}",
    "dice, with their at-least curve": "dice=4d6kh3%2Bbonus&p.bonus={}",
    "surprise, two charts": "rule=surprise&p.margin={}",
    "a heat map": "dice=d20%2Ba%2Bbonus+>%3D+ac&mode=sweep&x=bonus&y=ac&p.a={}",
}
_EDITED = ("Miss confirmation", "One more room")
_SLOW = "rule=duel&mode=sweep&x=a_hp&x_values=100..130&y=&p.b_hp=100"


def run() -> Report:
    report = Report("Work", "Figure", "Goal")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "campaign"
        long_campaign.build(path)
        command = [
            sys.executable,
            "-m",
            "hearthrule",
            "serve",
            "--port",
            "0",
            "--no-browser",
            "--campaign",
            str(path),
        ]
        with (
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
            Campaign(path) as campaign,
        ):
            try:
                assert server.stdout
                _measure(
                    report,
                    next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line))),
                    campaign,
                    psutil.Process(server.pid),
                )
            finally:
                server.terminate()
    return report


def _measure(report: Report, address: str, campaign: Campaign, server: psutil.Process) -> None:
    opener, steps = build_opener(ProxyHandler({})), long_campaign.steps(campaign)

    def fetch(path: str, wanted: str, form: dict[str, Any] | None = None) -> None:
        with opener.open(address + path, urlencode(form).encode() if form else None) as answer:
            if wanted not in answer.read().decode():
                raise SystemExit(f"{path} did not give the page that was expected.")

    def taps(count: int) -> float:
        return percentile_95(
            [
                timed(
                    partial(
                        fetch,
                        f"do/{action}",
                        "dock",
                        {"view": "a", "revision": campaign.store.revision(), **params},
                    )
                )
                for action, params in itertools.islice(steps, count)
            ]
        )

    def edit(text: str, count: int) -> None:
        """Each text is new, and has a new usual value. The page asks for its reading, and then its odds."""
        changed = re.sub(r"(given \w+ = )\d+", rf"\g<1>{1 + count % 10}", text, count=1)
        form = {"text": f"{changed}# {count}"}
        fetch("make/reading", "Save", form)
        fetch("make/odds", "<svg", form)

    def row(name: str, value: float, goal: int, unit: str = "ms") -> None:
        report.row([name, f"{figure(value)} {unit}", f"{goal} {unit}"], value < goal)

    fetch("workbench", "<svg")
    first = timed(partial(fetch, "forecast?part=whole&monsters=6+hedge+robbers", "verdict"))
    row("a first forecast, four against six", first * 1000, 300)
    row("a tap and the screen after it, 95th percentile", taps(200), 50)
    for name, query in _VIEWS.items():
        redraws = [
            timed(partial(fetch, f"workbench?{query.format(1 + value % 12)}", "<svg")) for value in range(60)
        ]
        row(f"a changed setting redraws {name}, 95th percentile", percentile_95(redraws), 150)
    for entry in (entry for shelf in gallery().values() for entry in shelf if entry.name in _EDITED):
        edits = [timed(partial(edit, entry.text, count)) for count in range(60)]
        row(f"an edit redraws the chart of {entry.name}, 95th percentile", percentile_95(edits), 150)
    row(
        "memory of the server and its worker",
        sum(one.memory_info().rss for one in (server, *server.children())) / 1e6,
        400,
        "MB",
    )
    slow = Thread(target=fetch, args=(f"workbench?{_SLOW}", "<svg"))
    slow.start()
    row("a tap while slow odds are being worked out, 95th percentile", taps(100), 50)
    slow.join()
    slow = Thread(target=fetch, args=("forecast?monsters=400+hedge+robbers", "verdict"))
    slow.start()
    row("a tap while a forecast is being worked out, 95th percentile", taps(40), 50)
    slow.join()
