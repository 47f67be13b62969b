"""The 2d6 chase across its modifiers, and when to split up."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal

from hearthrule.engine.outcome.rounding import brief_percent
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import listing
from hearthrule.lab.measures import Reading
from hearthrule.rulebook.splitting import MODELS, Advice
from hearthrule.studies.survival import USUAL_FIGHTS, Fights, Version, survival
from hearthrule.studies.verdicts import Doubt, Judgement
from hearthrule.studies.workings import Finding, Workings, column

_RESULTS = {
    "surprised": "surprised",
    "a fight": "fight",
    "two costs": "two-costs",
    "one cost": "one-cost",
    "clean escape": "clean",
}

DOUBTS = {
    "party": Doubt("the party's size", 2),
    "pursuers": Doubt("the number of pursuers", 4),
    "pursuit": Doubt("the pursuers' plan", tuple(MODELS)),
    "forest": Doubt("the forest", (True, False)),
}


def study(
    workings: Workings,
    party: Annotated[int, About("How many are fleeing", 1, 30)] = 6,
    pursuers: Annotated[int, About("How many are chasing", 1, 40)] = 12,
    pursuit: Annotated[Literal["proportion", "most-harm", "one-trail"], "How pursuers divide"] = "proportion",
    forest: Annotated[bool, "Whether dense woods help the party"] = False,
    fights: Fights = USUAL_FIGHTS,
) -> Iterator[Finding]:
    """What the 2d6 chase's modifiers do, and when a party or its pursuers should split.

    Source: Alex Schroeder's chase rule from Halberds & Helmets, with its comments
    """

    def flight(measure: str, bonus: int) -> Reading:
        return workings.read(
            "flee", measure, party=2, pursuers=1, bonus=workings.default("flee", "bonus") + bonus
        )

    series = {name: partial(flight, f"result={result}") for name, result in _RESULTS.items()}
    worst, even, helped, best = (brief_percent(flight("escaped", bonus).value) for bonus in (-3, 0, 1, 5))
    yield Finding(
        "What do the modifiers do to the 2d6 chase?",
        f"With none, the party escapes {even} of the time, and with one in its favour {helped}. "
        f"With all three against it that is {worst}, and with all five for it {best}.",
        workings.tabulate("Chance of each result", "total modifier", range(-3, 6), series),
        "The post's modifiers run from -3 to +5, on top of any bonus of the group's.",
    )

    advice = {
        size: _advice(workings, size, pursuers, pursuit, forest) for size in sorted({*range(1, 17), party})
    }
    ways = {
        "together": lambda size: Reading(_together(workings, size, pursuers, pursuit, forest), "exact"),
        "best split": lambda size: Reading(advice[size].all_escape, "exact"),
    }
    gains = [size for size, found in advice.items() if len(found.splits[0].groups) > 1]
    yield Finding(
        "When should a party split?",
        f"If the pursuers {MODELS[pursuit]}, splitting helps "
        + (f"a party of {listing(gains, 'or')}." if gains else "no party of these sizes."),
        workings.tabulate("Chance that all escape", "party size", advice, ways),
        f"{pursuers} pursuers, {_ground(forest)}. At most one band follows each group.",
    )

    yield _hunt(workings, party, pursuers, forest)

    versions = {
        "stand and fight": Version(),
        "the 2d6 chase": Version(plan="run-now"),
        "2d6 once one falls": Version(plan="run-when-one-falls"),
        "the evasion table": Version(plan="run-now", way="evade"),
    }
    how = f"They keep together, {_ground(forest)}, run at once unless it says otherwise, and fight if caught."
    yield from survival(workings, fights, versions, how, risk=0.8, forest=forest)


def judge(workings: Workings, party: int, pursuers: int, pursuit: str, forest: bool) -> Judgement:
    best = _advice(workings, party, pursuers, pursuit, forest)
    groups, together = best.splits[0].groups, _together(workings, party, pursuers, pursuit, forest)
    if len(groups) > 1:
        advice = f"Split as {' + '.join(map(str, groups))}"
        reason = f"All escape {brief_percent(best.all_escape)} of the time, against {brief_percent(together)} together."
    else:
        advice, reason = (
            "Stay together",
            f"All escape {brief_percent(together)} of the time, and no split does better.",
        )
    return Judgement(
        f"{advice}, if the pursuers {MODELS[pursuit]}.",
        len(groups) > 1,
        f"{reason} {_one_band(workings, party, pursuers, forest)}",
        "Chance that all escape",
        {"together": Reading(together, "exact"), "best plan": Reading(best.all_escape, "exact")},
        f"{party} flee from {pursuers} by the evasion table, {_ground(forest)}. At most one band follows each group.",
    )


def _advice(
    workings: Workings, party: int, pursuers: int, pursuit: str, forest: bool, most: int = 100
) -> Advice:
    found: Advice = workings.odds(
        "best-split",
        party=party,
        pursuers=pursuers,
        pursuit=pursuit,
        forest=forest,
        max_groups=most,
        top=1,
    ).mode
    return found


def _together(workings: Workings, party: int, pursuers: int, pursuit: str, forest: bool) -> Fraction:
    """The pursuers follow their plan against one group too."""
    return _advice(workings, party, pursuers, pursuit, forest, most=1).all_escape


def _finds(workings: Workings, party: int, forest: bool, count: int, band: int) -> Reading:
    """To evade each band in turn is to be a group for each."""
    return workings.read(
        "split-evade", "caught>0", groups=[party] * count, bands=[band] * count, forest=forest
    )


def _one_band(workings: Workings, party: int, pursuers: int, forest: bool) -> str:
    """The pursuers' best under the verdict's own model, which is the most harm that they can do."""
    chances = {band: _finds(workings, party, forest, 1, band).value for band in range(1, pursuers + 1)}
    band = max(chances, key=lambda band: (chances[band], band))
    return (
        f"With one band on its trail, a party that keeps together is caught at most {brief_percent(chances[band])} "
        f"of the time, by a band of {band}."
    )


def _hunt(workings: Workings, party: int, pursuers: int, forest: bool) -> Finding:
    finds = partial(_finds, workings, party, forest)
    series: dict[str, Callable[[int], Reading]] = {
        "one band": partial(finds, 1),
        "as many as they can": lambda band: finds(pursuers // band, band),
    }
    table = workings.tabulate("Chance to catch the party", "size of a band", range(1, pursuers + 1), series)
    one, many = column(table, 0), column(table, 1)
    band = max(range(min(party, pursuers), pursuers + 1), key=lambda band: (many[band], band))
    count = pursuers // band
    several = (
        f"The verdict allows no more than that one band. If you let several search at once, {count} bands of {band} "
        f"catch it {brief_percent(many[band])} of the time, against {brief_percent(one[pursuers])} in one body."
        if count > 1 and many[band] > max(one.values())
        else "Several bands at once, each at least the party's size, would do no better."
    )
    return Finding(
        "When should the pursuers split?",
        f"{_one_band(workings, party, pursuers, forest)} {several}",
        table,
        f"{party} keep together, {_ground(forest)}, and must evade each band of the {pursuers} pursuers. Several "
        "are advised only if each is at least the party's size.",
    )


def _ground(forest: bool) -> str:
    return "in dense woods" if forest else "in open country"
