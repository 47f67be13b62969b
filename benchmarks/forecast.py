"""Forecasts, beside a bare loop that does only hits and hit points for one plan."""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.long_campaign import thirty_rules
from benchmarks.report import Report, figure
from hearthrule import Campaign
from hearthrule.campaign import upkeep
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.party import import_roster
from hearthrule.readers.roster import read_roster

# The demo party: hit points, armour class, bonus to hit, attacks, damage die and flat damage.
_PARTY = [(26, 17, 5, 2, 8, 2), (14, 15, 0, 1, 6, 0), (9, 14, 2, 1, 6, 0), (9, 13, 3, 1, 6, 0)]
_LARGER = "Name,Class,HP,AC,Weapon\n" + "".join(
    f"Hero {number},fighter 5,30,17,sword\n" for number in range(12)
)


def _bare(party: Sequence[tuple[int, ...]], robbers: int, trials: int) -> int:
    random, wins = Random(0).random, 0
    for _ in range(trials):
        ours: list[Any] = [[one[0], one] for one in party]
        theirs = [int(random() * 8) + 1 for _ in range(robbers)]
        while ours and theirs:
            for _, (_, _, bonus, attacks, die, flat) in ours:
                for _ in range(attacks):
                    if theirs and int(random() * 20) + 1 + bonus >= 12:
                        theirs[-1] -= int(random() * die) + 1 + flat
                        if theirs[-1] <= 0:
                            theirs.pop()
            for place in range(len(theirs)):
                if ours and int(random() * 20) + 1 >= (victim := ours[place % len(ours)])[1][1]:
                    victim[0] -= int(random() * 6) + 1
                    if victim[0] <= 0:
                        ours.remove(victim)
        wins += bool(ours)
    return wins


def _milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) * 1000


def run() -> Report:
    report = Report("Forecast", "ms", "Bare loop, ms", "Ratio", "Goal")
    with (
        tempfile.TemporaryDirectory() as folder,
        Campaign(Path(folder) / "a") as demo,
        Campaign(Path(folder) / "b") as larger,
    ):
        demo.change("demo", start_demo)
        larger.change(
            "party",
            partial(import_roster, roster=read_roster(_LARGER.encode(), "party.csv"), replacing=False),
        )
        cases = (demo, _PARTY, 6, 10_000), (larger, [(30, 17, 2, 1, 8, 0)] * 12, 60, 1_000)
        for campaign, party, robbers, trials in cases:
            ours = _milliseconds(partial(campaign.forecast, f"{robbers} hedge robbers", trials=trials))
            bare = _milliseconds(partial(_bare, party, robbers, trials))
            name = f"{trials:,} fights of {len(party)} against {robbers}, all four plans"
            report.row(
                [name, figure(ours), figure(bare), f"{figure(ours / bare)}×", "within 15×"], ours <= 15 * bare
            )
        without = _milliseconds(plain := partial(demo.forecast, "6 hedge robbers"))
        demo.save_rules(thirty_rules())
        ours = _milliseconds(plain)
        name = "the first, with 30 saved rules, five of them in the fight"
        report.row(
            [name, figure(ours), "", f"{figure(ours / without)}× that with none", "within 2×"],
            ours <= 2 * without,
        )
        demo.undo()
        for name in ("Oswin", "Wren", "Tamsin"):
            demo.change("remove", partial(upkeep.remove, kind="character", name=name))
        report.row(
            [
                "Hild against an ogre, exact",
                figure(_milliseconds(partial(demo.forecast, "bridge ogre"))),
                "",
                "",
                "",
            ],
            None,
        )
    return report
