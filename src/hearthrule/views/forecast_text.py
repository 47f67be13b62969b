"""A forecast as tables of text."""

import textwrap
from collections.abc import Sequence

from hearthrule.engine.outcome.rounding import decimal, percent, points
from hearthrule.forecast.difference import Difference
from hearthrule.forecast.outlook import MEASURES, Chance, Outlook
from hearthrule.forecast.verdict import Forecast
from hearthrule.views.plain import aligned

_PLANS = {
    "fight": "Fight",
    "run-now": "Run now",
    "run-when-one-falls": "Run when one falls",
    "run-at-half": "Run when half fall",
}


def plans_grid(found: Forecast) -> list[list[str]]:
    rows = [
        [
            _PLANS[one.plan],
            *(
                "-" if (one.plan, name) == ("fight", "escape") else _chance(getattr(one, name), one)
                for name in MEASURES
            ),
            decimal(one.rounds, 1, trim=False),
        ]
        for one in found.plans
    ]
    return [["Plan", "Win", "Escape", "Wipe", "Any down", "Any dead", "Rounds"], *rows]


def risks_grid(found: Forecast) -> list[list[str]]:
    fight = found.plans[0]
    rows = [[one.name, _chance(one.down, fight), _chance(one.dead, fight)] for one in fight.characters]
    return [["If they fight", "Down", "Dead"], *rows]


def small_print(found: Forecast) -> str:
    kind = "Exact odds."
    if trials := found.plans[0].trials:
        widths = [
            high - low
            for one in found.plans
            for name, (low, high) in (one.intervals or {}).items()
            if name != "rounds"
        ]
        kind = f"Estimated from {trials:,} fights, to within about {points(round(max(widths) / 2, 3))}."
    return f"{kind} A wipe counts as the death of all. Left out: {'; '.join(found.left_out)}."


def forecast_text(found: Forecast, width: int = 80) -> str:
    tables = [
        "\n".join(aligned(list(zip(*grid(found), strict=True)), left=(0,)))
        for grid in (plans_grid, risks_grid)
    ]
    return "\n\n".join([found.verdict, *tables, textwrap.fill(small_print(found), width)])


def _chance(chance: Chance, outlook: Outlook) -> str:
    """An estimate gets no more places than it can bear, and never looks certain."""
    if not outlook.trials:
        return percent(chance)
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


NO_DIFFERENCE = (
    "This changes nothing that the forecast plays: it casts no spells, uses none of your own actions, "
    "and leaves out travel, rest, chases and the costs of an escape."
)


def differences_grid(found: Sequence[Difference]) -> list[list[str]]:
    def moved(one: Difference, name: str) -> str:
        return "\u00a0\u2192\u00a0".join(
            _chance(getattr(side, name), side) for side in (one.before, one.after) if side
        )

    head = (
        ["Running from", "Escape", "Any dead"] if found[0].is_of_running else ["Against", "Any dead", "Wipe"]
    )
    names = [words.lower().replace(" ", "_") for words in head[1:]]
    return [head, *([one.foes, *(moved(one, name) for name in names)] for one in found)]


def differences_verdict(found: Sequence[Difference]) -> str:
    if not all(one.before for one in found):
        return "A rule could fail in a fight before this change. These are the party's chances now."
    deaths, escapes = ({one.move(name) for one in found} - {0} for name in ("any_dead", "escape"))
    opening, what = "", "a fight"
    if found[0].is_of_running:
        opening, what = "A fight to the end is as it was. ", "running away"
    if len(escapes) == 1:
        return (
            f"{opening}This makes it {'easier' if escapes.pop() > 0 else 'harder'} for the party to get away."
        )
    if escapes:
        return f"{opening}It is easier to get away from some foes and harder from others."
    if len(deaths) == 1:
        return f"{opening}This makes {what} {'deadlier' if deaths.pop() > 0 else 'safer'} for the party."
    if deaths:
        return f"{opening}It is safer against some foes and deadlier against others."
    chance = f"the chance of {'an escape or ' if opening else ''}a death"
    if any(one.after.trials or (one.before and one.before.trials) for one in found):
        return f"{opening}Too few fights were played to be sure whether {chance} moves."
    return f"{opening}This leaves {chance} as it was."


def differences_small_print(found: Sequence[Difference]) -> str:
    trials = [side.trials for one in found for side in (one.before, one.after) if side and side.trials]
    kind = f"Estimated from {min(trials):,} fights or more for each figure." if trials else "Exact odds."
    when = "Before and after, at" if any(one.before for one in found) else "At"
    plan = "running at once, and fighting on if caught" if found[0].is_of_running else "fighting to the end"
    return f"{when} full hit points, {plan}. {kind} Each choice takes its first option."


def differences_text(found: Sequence[Difference], width: int = 80) -> str:
    if not found:
        return textwrap.fill(NO_DIFFERENCE, width)
    table = "\n".join(aligned(list(zip(*differences_grid(found), strict=True)), left=(0,)))
    return "\n\n".join(
        [differences_verdict(found), table, textwrap.fill(differences_small_print(found), width)]
    )
