"""The 2d6 chase across its modifiers, and when to split up."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from hearthrule.engine.outcome.figures import brief_percent
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import listing
from hearthrule.lab.measures import Reading
from hearthrule.lab.studies.bench import Bench, Finding, column

_RESULTS = {
    "surprised": "surprised",
    "a fight": "fight",
    "two costs": "two-costs",
    "one cost": "one-cost",
    "clean escape": "clean",
}


def study(
    bench: Bench,
    party: Annotated[int, About("How many are fleeing", 1, 30)] = 6,
    pursuers: Annotated[int, About("How many are chasing", 1, 40)] = 12,
    pursuit: Annotated[Literal["proportion", "most-harm", "one-trail"], "How pursuers divide"] = "proportion",
    forest: Annotated[bool, "Whether dense woods help the party"] = False,
) -> Iterator[Finding]:
    """What the 2d6 chase's modifiers do, and when a party or its pursuers should split.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments
    """

    def flight(measure: str, bonus: int) -> Reading:
        return bench.read("flee", measure, party=1, pursuers=1, bonus=bonus)

    series = {name: partial(flight, f"result={result}") for name, result in _RESULTS.items()}
    worst, even, helped, best = (brief_percent(flight("escaped", bonus).value) for bonus in (-3, 0, 1, 5))
    yield Finding(
        "What do the modifiers do to the 2d6 chase?",
        f"With none, the party escapes {even} of the time, and with one in its favour {helped}. "
        f"With all three against it that is {worst}, and with all five for it {best}.",
        bench.tabulate("Chance of each result", "total modifier", range(-3, 6), series),
        "The post's modifiers run from -3 to +5.",
    )

    advice = {
        size: bench.odds(
            "best-split", party=size, pursuers=pursuers, pursuit=pursuit, forest=forest, top=1
        ).mode
        for size in range(1, max(16, party) + 1)
    }
    ways = {
        "together": lambda size: Reading(advice[size].together.all_escape, "exact"),
        "best split": lambda size: Reading(advice[size].all_escape, "exact"),
    }
    gains = [size for size, found in advice.items() if found.all_escape > found.together.all_escape]
    own = advice[party]
    verdict = (
        f"{party} should split as {' + '.join(map(str, own.splits[0].groups))}: all escape "
        f"{brief_percent(own.all_escape)} of the time, against {brief_percent(own.together.all_escape)} together."
        if party in gains
        else f"{party} should stay together, and all escape {brief_percent(own.all_escape)} of the time."
    )
    yield Finding(
        "When should a party split?",
        f"{verdict} Of parties up to {len(advice)}, splitting helps {listing(gains) or 'none'}.",
        bench.tabulate("Chance that all escape", "party size", advice, ways),
        f"{pursuers} pursuers, who divide by the {pursuit} model of best-split.",
    )

    def catches(size: int, band: int) -> Reading:
        return bench.read("evade", "escaped=no", party=size, pursuers=band, forest=forest)

    sizes = sorted({4, 12, 24, party})
    hunts = {f"after {size}": partial(catches, size) for size in sizes}
    table = bench.tabulate(
        "Chance to catch the party", "pursuers sent", range(1, max(20, pursuers) + 1), hunts
    )
    chances = column(table, sizes.index(party))
    band = max(range(min(party, pursuers), pursuers + 1), key=lambda band: (chances[band], band))
    yield Finding(
        "When should the pursuers split?",
        f"When a smaller band could still win the fight. {band} of the {pursuers} would catch a party of {party} "
        f"{brief_percent(chances[band])} of the time, against {brief_percent(chances[pursuers])} for all of them."
        if band < pursuers
        else f"Not here. No smaller band that matches the party's {party} does better than {brief_percent(chances[pursuers])}.",
        table,
        "The party stays together, and a band must be at least its size to be worth sending.",
    )
