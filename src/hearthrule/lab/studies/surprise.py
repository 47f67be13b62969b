"""The Perception rule for surprise, beside Basic's."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from hearthrule.engine.outcome.figures import brief_percent, decimal
from hearthrule.engine.rule.parameters import About
from hearthrule.lab.measures import Reading
from hearthrule.lab.studies.bench import Bench, Finding, column
from hearthrule.rulebook.surprises import Ground, Side, Watcher

_ONE_FOE = (Watcher(0),)


def study(
    bench: Bench,
    size: Annotated[int, About("The party size to answer for", 1, 12)] = 4,
    perception: Annotated[int, "Each character's modifier"] = 0,
    foes: Side = _ONE_FOE,
    terrain: Ground = "dungeon",
) -> Iterator[Finding]:
    """How often a party is surprised and how far off its foes start, against Basic's 2 in 6.

    Source: "D&D Next: Surprise"
    """

    def met(measure: str, state: str, count: int) -> Reading:
        party = [Watcher(perception, state)] * count
        return bench.read("surprise", measure, party=party, foes=foes, terrain=terrain)

    def by_alertness(label: str, measure: str, basic: Reading) -> tuple[Finding, list[float]]:
        series = {state: partial(met, measure, state) for state in ("alert", "relaxed", "distracted")}
        table = bench.tabulate(
            label, "party size", range(1, max(8, size) + 1), {**series, "Basic": lambda _: basic}
        )
        assumed = (
            f"Every character at {perception:+}, against {', '.join(map(str, foes))}, in {terrain} terrain."
        )
        return Finding("", "", table, assumed), [float(column(table, place)[size]) for place in range(4)]

    keeps_wits = bench.odds("basic-surprise").of("surprised")
    basic = Reading(keeps_wits["party"] + keeps_wits["both"], "exact")
    finding, chances = by_alertness("Chance that the party is surprised", "surprised=party", basic)
    alert, relaxed, distracted, book = map(brief_percent, chances)
    yield finding._replace(
        question="How often is a party surprised?",
        answer=f"A relaxed party of {size} is surprised {relaxed} of the time, against Basic's {book}. Alert, it is "
        f"{alert}, and distracted, {distracted}. "
        f"A lone relaxed character has {brief_percent(met('surprised=party', 'relaxed', 1).value)}: "
        "only a side's best roll counts, so numbers protect it.",
    )

    basic = bench.read("basic-surprise", "distance", terrain=terrain)
    finding, feet = by_alertness("Mean distance in feet", "distance", basic)
    alert, relaxed, distracted, book = (decimal(round(mean)) for mean in feet)
    yield finding._replace(
        question="How far apart do they start?",
        answer=f"About {relaxed} ft for a relaxed party of {size}, against Basic's {book} ft. "
        f"It is {alert} ft if they are alert, and {distracted} ft if distracted.",
    )
