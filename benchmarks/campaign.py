"""Play on a campaign with 100,000 journal entries and 30 saved rules, in the library and by command."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks import long_campaign
from benchmarks.long_campaign import percentile_95
from benchmarks.report import Report, figure
from hearthrule import Campaign
from hearthrule.campaign import upkeep
from hearthrule.readers.monsters import read_monsters


def run() -> Report:
    report = Report("Work", "ms", "Goal")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "campaign"
        long_campaign.build(path)
        with Campaign(path) as campaign:
            actions = [
                timed(partial(campaign.play, action, **params))
                for action, params in itertools.islice(long_campaign.steps(campaign), 300)
            ]
            undos = [timed(campaign.undo) for _ in range(300)]
            monsters = _monsters(334)
            imported = timed(
                lambda: campaign.change(
                    "import",
                    partial(
                        upkeep.add_monsters,
                        findings=read_monsters(monsters, "monsters.json"),
                        replacing=False,
                    ),
                )
            )
            if not campaign.journal(1)[0].summary.startswith("Saved 334 monsters"):
                raise SystemExit("The monsters were not all imported.")
        command = [sys.executable, "-m", "hearthrule", "play", "note", "hello", "--campaign", str(path)]
        whole = min(
            timed(partial(subprocess.run, command, capture_output=True, check=True)) for _ in range(5)
        )
    for name, milliseconds, goal in (
        ("an action, 95th percentile", percentile_95(actions), 20),
        ("an undo, 95th percentile", percentile_95(undos), 20),
        ("importing 334 monsters in 5e-bits form", imported * 1000, 1_000),
        ("`hearthrule play note`, whole process", whole * 1000, None),
    ):
        report.row(
            [name, figure(milliseconds), f"{goal:,} ms" if goal else ""],
            milliseconds < goal if goal else None,
        )
    return report


def timed(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def _monsters(count: int) -> bytes:
    bite = {
        "name": "Bite",
        "desc": "It bites. " * 40,
        "attack_bonus": 4,
        "damage": [{"damage_dice": "2d6+2"}],
    }
    monsters = [
        {
            "name": f"Beast {number}",
            "armor_class": [{"type": "natural", "value": 10 + number % 9}],
            "hit_points": (1 + number % 20) * 9 // 2 + number,
            "hit_dice": f"{1 + number % 20}d8",
            "hit_points_roll": f"{1 + number % 20}d8+{number}",
            "speed": {"walk": "30 ft."},
            "dexterity": 12,
            "wisdom": 12,
            "special_abilities": [
                {"name": f"Trait {trait}", "desc": "It is odd. " * 60} for trait in range(4)
            ],
            "actions": [bite],
        }
        for number in range(count)
    ]
    return json.dumps(monsters).encode()
