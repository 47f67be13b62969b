"""The chase post's open questions."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Annotated

from hearthrule.engine.outcome.rounding import brief_percent
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, plural
from hearthrule.lab.measures import Reading
from hearthrule.studies.mends import Mend
from hearthrule.studies.survival import USUAL_FIGHTS, Fights, Version, survival
from hearthrule.studies.verdicts import Doubt, Judgement
from hearthrule.studies.workings import Finding, Workings, column

Skills = Annotated[tuple[int, ...], About("One for each of three stages", 3, 3)]

DOUBTS = {
    "lead": Doubt("the lead in feet", 5),
    "catch": Doubt("the per cent that the lead should win", 5),
    "specialist": Doubt("the specialist's best skill", 3),
    "fallback": Doubt("the specialist's next skill", 3),
    "rival": Doubt("the all-rounder's skill", 3),
}


def study(
    workings: Workings,
    lead: Annotated[int, About("Feet by which the predator is faster", 5, 60)] = 10,
    catch: Annotated[int, About("The per cent of chases that such a lead should win", 50, 100)] = 75,
    edge: Annotated[int, About("The favourite's lead on the roll", 1, 18)] = 6,
    underdog: Annotated[int, About("The per cent of long chases that the underdog should win", 1, 50)] = 10,
    predator_skills: Skills = (10, 5, 0),
    prey_skills: Skills = (10, 5, 0),
    specialist: Annotated[int, About("A specialist's one good skill", -10, 40)] = 10,
    fallback: Annotated[int, About("The specialist's other skills", -10, 40)] = 0,
    rival: Annotated[int, About("Every skill of the all-rounder who opposes them", -10, 40)] = 5,
    fights: Fights = USUAL_FIGHTS,
) -> Iterator[Finding]:
    """What speed is worth, how many stages a chase needs, and whether a skill may serve twice.

    Source: "Follow That NPC!"
    """
    yield _speed(workings, lead, Fraction(catch, 100))
    yield _stages(workings, edge, Fraction(underdog, 100))
    yield _order(workings, predator_skills, prey_skills)
    yield _reuse(workings, specialist, fallback, rival)
    bonuses = dict.fromkeys(
        [workings.default("staged-chase", "per_5ft"), _best_bonus(workings, lead, Fraction(catch, 100))]
    )
    versions = {
        "stand and fight": Version(),
        "speed alone decides": Version(plan="run-now", way="outrun"),
    } | {
        f"chase at {bonus:+}": Version(Mend("staged-chase", {"per_5ft": bonus}), "run-now", "chase")
        for bonus in bonuses
    }
    how = "A party that runs does so at once, and fights if caught. A chase is one Dexterity check by the slowest."
    yield from survival(workings, fights, versions, how, risk=0.8)


def judge(workings: Workings, lead: int, catch: int, specialist: int, fallback: int, rival: int) -> Judgement:
    """The post wants a chase to be in doubt, so of the two ways with skills it takes the one nearer even."""
    if lead % 5:
        raise InputError("lead must be a multiple of 5 ft, since only whole steps count.", parameter="lead")
    best = _best_bonus(workings, lead, Fraction(catch, 100))
    caught = _caught(workings, lead, best)
    reused, barred = (
        _specialist_wins(workings, specialist, later, rival, 3) for later in (specialist, fallback)
    )
    reuse = abs(2 * reused.value - 1) <= abs(2 * barred.value - 1)
    return Judgement(
        f"Count {best:+} for each 5 ft, and let {'a' if reuse else 'no'} skill serve twice.",
        (best, reuse),
        f"A {lead} ft lead then wins {brief_percent(caught.value)} of chases, the nearest to {catch}%. Over three "
        f"stages a specialist wins {brief_percent(reused.value)} with reuse and {brief_percent(barred.value)} without, "
        f"so {'reuse' if reuse else 'barring it'} leaves the chase {'as much' if reused == barred else 'more'} in doubt.",
        "Chance of winning",
        {"with the lead": caught, "specialist, reuse": reused, "specialist, no reuse": barred},
        f"The lead is over prey at 30 ft, with equal skills. {_rivals(specialist, fallback, rival)}",
        lambda: Mend("staged-chase", {"per_5ft": best, "reuse": reuse}),
    )


def _best_bonus(workings: Workings, lead: int, goal: Fraction) -> int:
    found = workings.solve("chase", "winner=predator", {"per_5ft": range(11)}, goal, predator_speed=30 + lead)
    return int(found[0]["per_5ft"])


def _caught(workings: Workings, lead: int, per_5ft: int) -> Reading:
    return workings.read("chase", "winner=predator", predator_speed=30 + lead, per_5ft=per_5ft)


def _specialist_wins(workings: Workings, first: int, later: int, rival: int, stages: int) -> Reading:
    """`later` stands for the rule on reuse, so the group's own is set aside."""
    skills = [first] + [later] * (stages - 1)
    return workings.read(
        "staged-chase",
        "winner=predator",
        predator_skills=skills,
        prey_skills=rival,
        stages=stages,
        reuse=True,
    )


def _rivals(specialist: int, fallback: int, rival: int) -> str:
    return (
        f"The specialist has one skill at {specialist:+} and the rest at {fallback:+}, and chases an all-rounder of "
        f"equal speed with {rival:+} in every skill."
    )


def _reuse(workings: Workings, specialist: int, fallback: int, rival: int) -> Finding:
    series = {
        "with reuse": partial(_specialist_wins, workings, specialist, specialist, rival),
        "without": partial(_specialist_wins, workings, specialist, fallback, rival),
    }
    table = workings.tabulate("Chance that the specialist wins", "stages", range(1, 10, 2), series)
    reused, barred = column(table, 0), column(table, 1)
    return Finding(
        "May a skill be used twice?",
        f"The specialist wins {brief_percent(reused[1])} of single rolls. Over three stages that becomes "
        f"{brief_percent(reused[3])} with reuse and {brief_percent(barred[3])} without, and over five, "
        f"{brief_percent(reused[5])} and {brief_percent(barred[5])}.",
        table,
        _rivals(specialist, fallback, rival),
    )


def _speed(workings: Workings, lead: int, goal: Fraction) -> Finding:
    caught = partial(_caught, workings)
    leads = sorted({5, 10, 20, 30, lead})
    series = {f"{feet} ft faster": partial(caught, feet) for feet in leads}
    table = workings.tabulate("Chance that the predator wins", "bonus for each 5 ft", range(11), series)
    chances = column(table, leads.index(lead))
    best, now = _best_bonus(workings, lead, goal), workings.default("staged-chase", "per_5ft")
    return Finding(
        "How much should 5 ft of speed be worth?",
        f"{best:+} comes nearest to letting a {lead} ft lead win {brief_percent(goal)} of chases: it wins "
        f"{brief_percent(chances[best])}. At the present {now:+} it wins {brief_percent(caught(lead, now).value)}.",
        table,
        "Equal skills, and prey at 30 ft.",
    )


def _stages(workings: Workings, edge: int, goal: Fraction) -> Finding:
    def escapes(lead: int, stages: int) -> Reading:
        return workings.read("staged-chase", "winner=prey", predator_skills=lead, stages=stages, reuse=True)

    edges = sorted({2, 4, 6, 10, edge})
    series = {f"behind by {lead}": partial(escapes, lead) for lead in edges}
    table = workings.tabulate("Chance that the underdog wins", "stages", range(1, 16, 2), series)
    chances = column(table, edges.index(edge))
    best = min(chances, key=lambda stages: abs(chances[stages] - goal))
    return Finding(
        "How many stages leave the underdog a chosen chance?",
        f"For an underdog who is {edge} behind on the roll, the nearest to {brief_percent(goal)} is "
        f"{plural(best, 'stage')}, which leaves {brief_percent(chances[best])}. One stage leaves {brief_percent(chances[1])}. "
        "Every stage added favours the stronger side.",
        table,
        "Equal speeds, and the same modifiers at every stage. Most stages wins.",
    )


def _order(workings: Workings, predator: tuple[int, ...], prey: tuple[int, ...]) -> Finding:
    def caught(order: str) -> Reading:
        return workings.read(
            "staged-chase", "winner=predator", predator_skills=order, prey_skills=prey, stages=3, reuse=True
        )

    orders = dict.fromkeys(", ".join(f"{skill:+}" for skill in order) for order in permutations(predator))
    table = workings.tabulate(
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
