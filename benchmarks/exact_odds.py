"""Exact odds beside icepool and dyce."""

from importlib import import_module
from statistics import geometric_mean

from benchmarks import workloads
from benchmarks.fresh import Result, measure
from benchmarks.report import Report, figure

PEERS = ("icepool", "dyce")


def run() -> Report:
    report = Report("Workload", "Hearthrule, ms", *(f"{peer}, ms" for peer in PEERS), "Ratio", "Goal")
    offered = {peer: import_module(f"benchmarks.with_{peer}").WORK for peer in PEERS}
    ratios, confirmed = [], set()
    digests: dict[str, str] = {}
    for name in import_module("benchmarks.with_hearthrule").WORK:
        ours = measure("with_hearthrule", name)
        peers = [measure(f"with_{peer}", name) if name in offered[peer] else None for peer in PEERS]
        # Both duels have one answer, so the factored one vouches for the one that no peer finishes.
        question = workloads.FACTORED_DUEL if name == workloads.DIRECT_DUEL else name
        answer = digests.setdefault(question, ours.digest)
        for result in (ours, *peers):
            if result and result.digest and result.digest != answer:
                raise SystemExit(f"The answers differ for {name}.")
        if any(peer and peer.digest for peer in peers):
            confirmed.add(question)
        best = min(peer for peer in peers if peer)
        ratio = best.milliseconds / ours.milliseconds
        cells = [name, *map(_time, (ours, *peers)), f"{'' if best.digest else 'over '}{figure(ratio)}×"]
        if best.milliseconds < 1:
            report.row([*cells, "under 1 ms"], ours.milliseconds < 1)
        else:
            ratios.append(ratio)
            report.row([*cells, "2×"], ratio >= 2)
    mean = geometric_mean(ratios)
    report.row(["**Geometric mean**", "", "", "", f"{figure(mean)}×", "20×"], mean >= 20)
    if unconfirmed := digests.keys() - confirmed:
        raise SystemExit(f"No peer finished, so these answers are unchecked: {sorted(unconfirmed)}")
    return report


def _time(result: Result | None) -> str:
    return "cannot" if result is None else ("" if result.digest else "over ") + figure(result.milliseconds)
