"""The Perception rule for surprise, beside Basic's."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

from msgspec.structs import replace

from hearthrule.engine.outcome.rounding import brief_percent, decimal, points
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import plural
from hearthrule.lab.measures import Reading
from hearthrule.rulebook.surprises import Ground, Side, Watcher
from hearthrule.studies.mends import Mend
from hearthrule.studies.survival import USUAL_FIGHTS, Fights, Version, survival
from hearthrule.studies.verdicts import Doubt, Judgement
from hearthrule.studies.workings import Finding, Workings, column

_ONE_FOE = (Watcher(0),)
_NEAR_ENOUGH = Fraction(5, 100)
_MOST_ROLLS = 20

DOUBTS = {
    "size": Doubt("the party's size", 3),
    "perception": Doubt("the party's Perception", 3),
    "group": Doubt("the size of a group", 3),
}


def study(
    workings: Workings,
    size: Annotated[int, About("The party size to answer for", 1, 12)] = 4,
    perception: Annotated[int, "Each character's modifier"] = 0,
    foes: Side = _ONE_FOE,
    terrain: Ground = "dungeon",
    group: Annotated[int, About("How many monsters each of the foes stands for", 1, _MOST_ROLLS)] = 4,
    fights: Fights = USUAL_FIGHTS,
) -> Iterator[Finding]:
    """How often each side is surprised, against Basic's 2 in 6, and what comes of grouping the monsters.

    Source: "D&D Next: Surprise"
    """
    foes = _grouped(foes, group)
    assumed = f"Every character at {perception:+}, against {', '.join(map(str, foes))}."

    def met(measure: str, state: str, count: int) -> Reading:
        party = [Watcher(perception, state)] * count
        return workings.read("surprise", measure, party=party, foes=foes, terrain=terrain)

    def by_alertness(label: str, measure: str, basic: Reading) -> tuple[Finding, list[float]]:
        series = {state: partial(met, measure, state) for state in ("alert", "relaxed", "distracted")}
        table = workings.tabulate(
            label, "party size", range(1, max(8, size) + 1), {**series, "Basic": lambda _: basic}
        )
        return Finding("", "", table, f"{assumed} The terrain is {terrain}."), [
            float(column(table, place)[size]) for place in range(4)
        ]

    keeps_wits = workings.odds("basic-surprise").of("surprised")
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

    basic = workings.read("basic-surprise", "distance", terrain=terrain)
    finding, feet = by_alertness("Mean distance in feet", "distance", basic)
    alert, relaxed, distracted, book = (decimal(round(mean)) for mean in feet)
    yield finding._replace(
        question="How far apart do they start?",
        answer=f"About {relaxed} ft for a relaxed party of {size}, against Basic's {book} ft. "
        f"It is {alert} ft if they are alert, and {distracted} ft if distracted.",
    )

    yield _levers(workings, size, perception, foes, terrain, assumed)

    assert workings.mend
    rolls = dict.fromkeys([1, workings.mend.settings["group_rolls"]])
    versions = {"nobody surprised": Version(Mend("surprise", {"margin": 100}))} | {
        f"foes get {plural(count, 'roll')}": Version(Mend("surprise", {"group_rolls": count}))
        for count in rolls
    }
    yield from survival(workings, fights, versions, "The foes are one group, at +0 Perception.", risk=0.4)


def judge(
    workings: Workings, size: int, perception: int, foes: tuple[Watcher, ...], terrain: str, group: int
) -> Judgement:
    """The post groups monsters to save time, and means attention to decide. So grouping should change little."""
    foes = _grouped(foes, group)
    meeting: dict[str, Any] = {"party": [Watcher(perception)] * size, "foes": foes, "terrain": terrain}
    most = min(_MOST_ROLLS, max(one.count for one in foes))
    once, apart = (_surprised(workings, group_rolls=rolls, **meeting) for rolls in (1, most))
    goal, given = apart["foes"].value, once["foes"].value
    found = workings.solve("surprise", "surprised=foes", {"group_rolls": range(1, most + 1)}, goal, **meeting)
    best = next(row for row in found.sweep if abs(row["value"] - goal) <= _NEAR_ENOUGH)
    rolls = best["group_rolls"]
    reason = (
        f"With one roll for a group, the monsters are surprised {brief_percent(given)} of the time and the party "
        f"{brief_percent(once['party'].value)}. If each rolled, that would be {brief_percent(goal)} and "
        f"{brief_percent(apart['party'].value)}."
    )
    if 1 < rolls < most:
        reason += f" With {rolls} rolls the monsters' figure is {brief_percent(best['value'])}."
    return Judgement(
        f"Roll for each monster in a group, up to {rolls}, and keep the best."
        if rolls > 1
        else "One roll for a group of monsters will do.",
        rolls,
        reason,
        "Chance that the monsters are surprised",
        {"one roll": once["foes"], "a roll each": apart["foes"]},
        f"A relaxed party of {size} at {perception:+}, against {', '.join(map(str, foes))}. The aim is the fewest rolls "
        f"that come within {points(_NEAR_ENOUGH)} of a roll each.",
        lambda: Mend("surprise", {"group_rolls": rolls}),
    )


def _grouped(foes: tuple[Watcher, ...], group: int) -> tuple[Watcher, ...]:
    """An entry that gives its own number keeps it."""
    return tuple(replace(one, count=group) if one.count == 1 else one for one in foes)


def _surprised(workings: Workings, **params: Any) -> dict[str, Reading]:
    return {side: workings.read("surprise", f"surprised={side}", **params) for side in ("party", "foes")}


def _levers(
    workings: Workings, size: int, perception: int, foes: tuple[Watcher, ...], terrain: str, assumed: str
) -> Finding:
    usual = {"party": [Watcher(perception)] * size, "foes": foes, "terrain": terrain, "group_rolls": 1}
    changes: dict[str, dict[str, Any]] = {
        "nothing": {},
        "monsters roll apart": {"group_rolls": _MOST_ROLLS},
        "monsters alert": {"foes": [replace(one, state="alert") for one in foes]},
        "party alert": {"party": [Watcher(perception, "alert")] * size},
        "party distracted": {"party": [Watcher(perception, "distracted")] * size},
        "party +2": {"party": [Watcher(perception + 2)] * size},
        "margin 2 wider": {"margin": min(100, workings.default("surprise", "margin") + 2)},
    }
    rows = {name: _surprised(workings, **usual | change) for name, change in changes.items()}
    table = workings.tabulate_rows("Chance of being surprised", "change", rows)
    chances = column(table, 1)
    lever = max(chances, key=lambda name: abs(chances[name] - chances["nothing"]))
    return Finding(
        "What moves the monsters' surprise most?",
        f"The largest lever is this: {lever}. It takes their chance of being surprised from "
        f"{brief_percent(chances['nothing'])} to {brief_percent(chances[lever])}.",
        table,
        f"{assumed} The party of {size} is relaxed and a group rolls once, but for the one change.",
    )
