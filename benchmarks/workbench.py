"""Sweeps, studies and charts."""

from collections.abc import Callable
from functools import partial

from benchmarks import workloads
from benchmarks.fresh import measure
from benchmarks.plain_rules import plain_attack
from benchmarks.report import Report, figure
from benchmarks.workloads import Work
from hearthrule import study, sweep
from hearthrule.studies import studies
from hearthrule.views.exports import export
from hearthrule.views.reports import sweep_report

_GRID = {"bonus": workloads.BONUSES, "ac": workloads.ARMOUR_CLASSES}
_LARGE = {"bonus": range(500), "ac": range(200)}

# A name, the work, and its goals in seconds and megabytes.
_CASES: dict[str, tuple[Callable[[], object], int | None, int | None]] = {
    **{f"the {name} study": (partial(study, name), 5, None) for name in studies()},
    "100,000 cells of an expression": (lambda: sweep("d20+bonus >= ac", over=_LARGE), None, 300),
    "100,000 cells of a user's rule": (lambda: sweep(plain_attack, over=_LARGE), None, 300),
    "100,000 cells of split-evade": (
        lambda: sweep("split-evade", over={"groups": range(1, 501), "bands": range(200)}),
        None,
        300,
    ),
    "1,000 cells of (n)d20": (lambda: sweep("(n)d20", over={"n": range(1000)}), None, 300),
    "40 × 20 cells of the shipped attack": (lambda: sweep("attack", over=_GRID), None, None),
    "a first heat map, as PNG": (
        lambda: export([sweep_report(sweep("attack", over=_GRID))], "png"),
        None,
        None,
    ),
}
WORK = {name: Work(work, lambda _: None) for name, (work, _, _) in _CASES.items()}


def run() -> Report:
    report = Report("Work", "ms", "Peak MB", "Goal")
    for name, (_, seconds, megabytes) in _CASES.items():
        result = measure("workbench", name, patience=90)
        cells = [name, figure(result.milliseconds), figure(result.megabytes)]
        if seconds:
            report.row([*cells, f"{seconds} s"], result.milliseconds < seconds * 1000)
        elif megabytes:
            report.row([*cells, f"{megabytes} MB"], 0 < result.megabytes < megabytes)
        else:
            report.row([*cells, ""], None)
    return report
