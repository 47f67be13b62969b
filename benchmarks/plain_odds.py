"""Rules as people first write them, beside icepool, both as they stand and factored by hand."""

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
    report = Report("Rule", "Hearthrule, ms", "icepool, ms", "Ratio", "Factored, ms", "Ratio", "Goal")
    ratios: list[list[float]] = [[], []]
    for name in WORK:
        ours = measure("plain_odds", name)
        peers = measure("plain_icepool", name), measure("plain_factored", name)
        if not ours.digest or {peer.digest for peer in peers} - {""} != {ours.digest}:
            raise SystemExit(f"The answers differ for {name}, or were not found.")
        cells = [f"`{name}`", figure(ours.milliseconds)]
        for peer, column in zip(peers, ratios, strict=True):
            ratio, over = peer.milliseconds / ours.milliseconds, "" if peer.digest else "over "
            cells += [over + figure(peer.milliseconds), f"{over}{figure(ratio)}×"]
            column += [ratio] * (peer.milliseconds >= 5)
        if (quickest := min(peers).milliseconds) < 5:
            report.row([*cells, "under 5 ms"], ours.milliseconds < 5)
        else:
            report.row([*cells, "2×"], quickest >= 2 * ours.milliseconds)
    means = list(map(geometric_mean, ratios))
    cells = [cell for mean in means for cell in ("", f"{figure(mean)}×")]
    report.row(["**Geometric mean**", "", *cells, "10×"], min(means) >= 10)
    return report
