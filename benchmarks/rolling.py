"""Rolling beside d20 and oneroll."""

import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.report import Report, figure


def run() -> Report:
    import d20
    import oneroll

    from hearthrule import roll

    report = Report(
        "Workload", "Hearthrule", "d20", "oneroll", "Ratio to d20", "Ratio to oneroll", "Goal against d20"
    )
    commands = (
        [str(Path(sys.executable).with_name("hearthrule")), "roll", "1d20+5"],
        *(
            [sys.executable, "-c", f"import {peer}; print({peer}.roll('1d20+5'))"]
            for peer in ("d20", "oneroll")
        ),
    )
    runs = [partial(subprocess.run, command, capture_output=True, check=True) for command in commands]
    _compare(report, "`roll 1d20+5`, whole process", _best(runs, 1), 1e3, "ms", 2)
    file = str(Path(__file__).with_name("plain_rules.rule")) + ":plain attack"
    [seconds] = _best([partial(subprocess.run, [*commands[0][:2], file], capture_output=True, check=True)], 1)
    report.row(["`roll FILE.rule`, whole process", f"{figure(seconds * 1e3)} ms", *[""] * 5], None)
    for text in ("1d20+5", "4d6kh3", "8d6", "2d20kh1+1d4+7"):
        _compare(
            report,
            f"`{text}`, repeated",
            _best([partial(tool, text) for tool in (roll, d20.roll, oneroll.roll)], 1_000),
            1e6,
            "µs",
            3,
        )
    return report


def _best(runs: Sequence[Callable[[], object]], number: int) -> list[float]:
    """The tools take turns, so that a busy moment falls on all alike."""
    rounds = [[timeit.timeit(one, number=number) / number for one in runs] for _ in range(20)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _compare(report: Report, name: str, seconds: list[float], scale: float, unit: str, goal: int) -> None:
    ours, *peers = seconds
    cells = [f"{figure(time * scale)} {unit}" for time in seconds] + [
        f"{figure(peer / ours)}×" for peer in peers
    ]
    report.row([name, *cells, f"{goal}×"], peers[0] / ours >= goal)
