"""Rules as people first write them, beside an icepool expert's versions."""

from fractions import Fraction
from functools import partial
from statistics import geometric_mean
from typing import Any

# Imports are not timed for either tool. Reading the rule is.
import flint  # noqa: F401

import hearthrule.engine.solver  # noqa: F401
from benchmarks import plain_rules
from benchmarks.fresh import measure
from benchmarks.report import Report, figure
from benchmarks.workloads import Work
from hearthrule import Odds, odds

_FOR_SWEEPS = plain_rules.plain_attack


def _exact_odds(target: Any) -> Odds:
    found = odds(target)
    if found.kind != "exact":
        raise SystemExit(f"The odds of {target.__name__} were {found.kind}. {found.advice}")
    return found


def _listed(found: Odds) -> list[tuple[Any, Fraction]]:
    return sorted(found.items())


WORK = {
    name: Work(partial(_exact_odds, value), _listed)
    for name, value in vars(plain_rules).items()
    if hasattr(value, "rule") and value is not _FOR_SWEEPS
}


def run() -> Report:
    report = Report("Rule", "Hearthrule, ms", "icepool, ms", "Ratio", "Goal")
    ratios = []
    for name in WORK:
        ours, theirs = measure("plain_odds", name), measure("plain_icepool", name)
        if not ours.digest or not theirs.digest:
            raise SystemExit(f"A tool did not finish {name}, so its answer is unchecked.")
        if ours.digest != theirs.digest:
            raise SystemExit(f"The answers differ for {name}.")
        ratio = theirs.milliseconds / ours.milliseconds
        cells = [f"`{name}`", figure(ours.milliseconds), figure(theirs.milliseconds), f"{figure(ratio)}×"]
        if theirs.milliseconds < 5:
            report.row([*cells, "under 5 ms"], ours.milliseconds < 5)
        else:
            ratios.append(ratio)
            report.row([*cells, "2×"], ratio >= 2)
    mean = geometric_mean(ratios)
    report.row(["**Geometric mean**", "", "", f"{figure(mean)}×", "10×"], mean >= 10)
    return report
