"""Rules in words, parsing included, beside the same rules in Python and the quicker version in icepool."""

from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from msgspec.structs import astuple

from benchmarks import plain_odds, workloads
from benchmarks.fresh import measure
from benchmarks.report import Report, figure
from benchmarks.workloads import Work
from hearthrule import Odds, odds, read_rule, sweep
from hearthrule.words.rules import call_name
from hearthrule.words.sources import sources_in

_TEXTS = {
    call_name(source.name): source.text
    for source in sources_in(Path(__file__).with_name("plain_rules.rule").read_text("utf-8"))
}
_TEXTS["race"] += _TEXTS["pips"]


def _exact_odds(name: str) -> Odds:
    found = odds(read_rule(_TEXTS[name]))
    if found.kind != "exact":
        raise SystemExit(f"The odds of {name} were {found.kind}. {found.advice}")
    return found


def _listed(found: Odds) -> list[tuple[Any, Fraction]]:
    return sorted((found.map(astuple) if found.fields else found).items())


def _sweep() -> Any:
    attack = read_rule(_TEXTS["plain_attack"])
    return sweep(attack, over={"bonus": workloads.BONUSES, "ac": workloads.ARMOUR_CLASSES})


WORK = {name: Work(partial(_exact_odds, name), _listed) for name in plain_odds.WORK} | {
    workloads.SWEEP: Work(_sweep, lambda rows: [row["value"] for row in rows])
}


def _times(name: str, *modules: str) -> list[float]:
    results = [measure(module, name) for module in modules]
    if not results[0].digest or {one.digest for one in results} - {""} != {results[0].digest}:
        raise SystemExit(f"The answers differ for {name}, or were not found.")
    return [one.milliseconds for one in results]


def run() -> Report:
    report = Report("Rule", "In words, ms", "In Python, ms", "Peer, ms", "Ratio", "Goal")
    ratios = []
    for name in plain_odds.WORK:
        # icepool does not finish the brawl as it stands, and `plain_odds` has waited for it already.
        peers = ["plain_factored"] if name == "brawl" else ["plain_factored", "plain_icepool"]
        ours, python, *others = _times(name, "word_odds", "plain_odds", *peers)
        peer = min(others)
        cells = [f"`{name}`", *map(figure, (ours, python, peer)), f"{figure(peer / ours)}×"]
        if peer < 5:
            report.row([*cells, "under 5 ms"], ours < 5)
        else:
            ratios.append(peer / ours)
            report.row([*cells, "2×"], peer >= 2 * ours)
    mean = geometric_mean(ratios)
    report.row(["**Geometric mean**", "", "", "", f"{figure(mean)}×", "10×"], mean >= 10)
    ours, python, peer = _times(workloads.SWEEP, "word_odds", "with_hearthrule", "with_dyce")
    cells = [f"{workloads.SWEEP}, beside dyce", *map(figure, (ours, python, peer)), f"{figure(peer / ours)}×"]
    report.row([*cells, "2×"], peer >= 2 * ours)
    return report
