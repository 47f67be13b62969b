"""The chase post's three open questions."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Annotated

from hearthrule.engine.outcome.figures import brief_percent
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, plural
from hearthrule.lab.measures import Reading
from hearthrule.lab.studies.bench import Bench, Finding, column

Skills = Annotated[tuple[int, ...], About("One for each of three stages", 3, 3)]


def study(
    bench: Bench,
    lead: Annotated[int, About("Feet by which the predator is faster", 5, 60)] = 10,
    catch: Annotated[int, About("The per cent of chases that such a lead should win", 50, 100)] = 75,
    edge: Annotated[int, About("The favourite's lead on the roll", 1, 18)] = 6,
    underdog: Annotated[int, About("The per cent of long chases that the underdog should win", 1, 50)] = 10,
    predator_skills: Skills = (10, 5, 0),
    prey_skills: Skills = (10, 5, 0),
) -> Iterator[Finding]:
    """What speed is worth, how many stages a chase needs, and whether the order of skills matters.

    Source: "Follow That NPC!"
    """
    if lead % 5:
        raise InputError("lead must be a multiple of 5 ft, since only whole steps count.", parameter="lead")
    yield _speed(bench, lead, Fraction(catch, 100))
    yield _stages(bench, edge, Fraction(underdog, 100))
    yield _order(bench, predator_skills, prey_skills)


def _speed(bench: Bench, lead: int, goal: Fraction) -> Finding:
    def caught(feet: int, per_5ft: int) -> Reading:
        return bench.read(
            "chase", "winner=predator", predator_speed=30 + feet, prey_speed=30, per_5ft=per_5ft
        )

    leads = sorted({5, 10, 20, 30, lead})
    series = {f"{feet} ft faster": partial(caught, feet) for feet in leads}
    table = bench.tabulate("Chance that the predator wins", "bonus for each 5 ft", range(11), series)
    chances = column(table, leads.index(lead))
    best, now = min(chances, key=lambda bonus: abs(chances[bonus] - goal)), bench.default("chase", "per_5ft")
    return Finding(
        "How much should 5 ft of speed be worth?",
        f"{best:+} comes nearest to letting a {lead} ft lead win {brief_percent(goal)} of chases: it wins "
        f"{brief_percent(chances[best])}. At the present {now:+} it wins {brief_percent(caught(lead, now).value)}.",
        table,
        "Equal skills, and prey at 30 ft.",
    )


def _stages(bench: Bench, edge: int, goal: Fraction) -> Finding:
    def escapes(lead: int, stages: int) -> Reading:
        return bench.read("staged-chase", "winner=prey", predator_skills=lead, stages=stages)

    edges = sorted({2, 4, 6, 10, edge})
    series = {f"behind by {lead}": partial(escapes, lead) for lead in edges}
    table = bench.tabulate("Chance that the underdog wins", "stages", range(1, 16, 2), series)
    chances = column(table, edges.index(edge))
    best = min(chances, key=lambda stages: abs(chances[stages] - goal))
    return Finding(
        "How many stages leave the underdog a chosen chance?",
        f"For an underdog who is {edge} behind on the roll, the nearest to {brief_percent(goal)} is "
        f"{plural(best, 'stage')}, which leaves {brief_percent(chances[best])}. One stage leaves {brief_percent(chances[1])}. "
        "Every stage added favours the stronger side.",
        table,
        "The same modifiers at every stage. Most stages wins.",
    )


def _order(bench: Bench, predator: tuple[int, ...], prey: tuple[int, ...]) -> Finding:
    def caught(order: str) -> Reading:
        return bench.read(
            "staged-chase", "winner=predator", predator_skills=order, prey_skills=prey, stages=3
        )

    orders = dict.fromkeys(", ".join(f"{skill:+}" for skill in order) for order in permutations(predator))
    table = bench.tabulate(
        "Chance that the predator wins", "predator's order", orders, {"predator wins": caught}
    )
    chances = column(table, 0)
    best, worst = max(chances, key=chances.__getitem__), min(chances, key=chances.__getitem__)
    answer = (
        f"Yes, through which skill meets which. The predator wins {brief_percent(chances[best])} with {best}, and "
        f"{brief_percent(chances[worst])} with {worst}. So have both sides declare before either hears the other."
    )
    return Finding(
        "Does the order of skills matter?",
        answer
        if chances[best] > chances[worst]
        else f"Not with these skills: every order wins {brief_percent(chances[best])}.",
        table,
        f"Three stages and equal speeds. The prey uses {', '.join(f'{skill:+}' for skill in prey)}, in that order.",
    )
