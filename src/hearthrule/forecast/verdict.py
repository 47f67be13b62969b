"""A forecast, and its words."""

from typing import NamedTuple

from hearthrule.budget import Limits
from hearthrule.errors import listing, shorten
from hearthrule.fight.arena import Situation
from hearthrule.fight.harm import known_special
from hearthrule.forecast.difference import rules_in_a_fight
from hearthrule.forecast.outlook import USUAL_TRIALS, Chance, Outlook, endings, outlook
from hearthrule.forecast.plans import Plan
from hearthrule.readers.monsters.stats import Strike
from hearthrule.rulebook.slots import basic_rolls

_GRADES = ((0.01, "Safe"), (0.05, "Fairly safe"), (0.25, "Risky"), (0.6, "Dangerous"), (2, "Deadly"))
_RUNNING: dict[Plan, str] = {
    "run-at-half": "when half have fallen",
    "run-when-one-falls": "when the first falls",
    "run-now": "at once",
}
_WORTH_RUNNING = 0.75
"""A plan is named if it leaves at most this share of the risk."""


class Forecast(NamedTuple):
    verdict: str
    grade: str
    """The verdict in a word or two."""
    plans: list[Outlook]
    left_out: list[str]

    def plan(self, name: str) -> Outlook:
        return {one.plan: one for one in self.plans}[name]  # type: ignore[index]


def forecast(
    situation: Situation,
    trials: int | None = None,
    seed: int = 0,
    limits: Limits | None = None,
    usual: int = USUAL_TRIALS,
) -> Forecast:
    plans = [
        outlook(situation, plan, found)
        for plan, found in endings(situation, trials, seed, limits or Limits(), usual).items()
    ]
    grade = next(words for under, words in _GRADES if plans[0].any_dead < under)
    verdict = _verdict(grade, plans, "running-away" in basic_rolls(situation.house))
    if powers := _unplayed_powers(situation):
        verdict, grade = (
            f"{verdict} That is without {listing(powers[:3])}{' and more' if len(powers) > 3 else ''}.",
            f"{grade}, but for its powers",
        )
    return Forecast(verdict, grade, plans, _left_out(situation, powers, plans[0].kind == "exact"))


def _verdict(grade: str, plans: list[Outlook], can_drop: bool) -> str:
    risks = {one.plan: one.any_dead for one in plans}
    risk, trials = risks["fight"], plans[0].trials
    if not risk:
        return f"{grade}: nobody died in {trials:,} fights." if trials else f"{grade}: nobody can die."
    who = plans[0].characters[0].name if len(plans[0].characters) == 1 else "someone"
    sentence = f"{grade}: {who} dies {_often(risk, ' time')}."
    if grade == _GRADES[0][1]:
        return sentence
    better = [plan for plan in _RUNNING if risks[plan] <= risk * _WORTH_RUNNING]
    if not better:
        advice = "To get away, try dropping goods." if can_drop else "Running would not help much."
        return f"{sentence} {advice}"
    latest, best = better[0], min(better, key=risks.__getitem__)
    sentence += f" Running {_RUNNING[latest]} makes that {_often(risks[latest], '')}"
    if risks[best] < risks[latest] * _WORTH_RUNNING:
        sentence += f", and running {_RUNNING[best]} {_often(risks[best], '')}"
    return f"{sentence}."


def _often(chance: Chance, unit: str) -> str:
    if chance > 0.95:
        return "almost every time" if chance < 1 else "every time"
    if chance < 0.001:
        return f"less than 1{unit} in 1,000"
    if chance > 0.6 or (chance > 0.27 and abs(1 / chance - round(1 / chance)) > 0.15):
        return f"{min(9, round(chance * 10))}{unit and unit + 's'} in 10"
    return f"1{unit} in {float(f'{round(1 / chance):.2g}'):,.0f}"


def _strikes(situation: Situation) -> list[tuple[str, Strike]]:
    routines = [(one.name, one.attacks) for _, one in situation.kinds]
    routines += [(one.kind, one.attacks) for one in situation.foes if one.is_standing]
    return [(name, strike) for name, attacks in dict.fromkeys(routines) for strike in attacks]


def _unplayed_powers(situation: Situation) -> list[str]:
    powers = (
        f"{name}'s {strike.special.rstrip('.') if strike.times else strike.name}"
        for name, strike in _strikes(situation)
        if not strike.times or (strike.special and not known_special(situation.house, strike.special))
    )
    return [shorten(power) for power in dict.fromkeys(powers)]


def _left_out(situation: Situation, powers: list[str], is_exact: bool) -> list[str]:
    casters = [one.name for one in situation.party if one.spells and any(one.slots)]
    choosing = [rule.name for rule in rules_in_a_fight(situation.house) if rule.has_choices]
    has_poison = any(one.conditions for one in (*situation.party, *situation.foes)) or any(
        type(known_special(situation.house, strike.special)) is str
        and "poison" not in basic_rolls(situation.house)
        for _, strike in _strikes(situation)
    )
    return [
        f"the spells of {listing(casters)}" if casters else "spells",
        *powers,
        "healing, thrown oil and any tactic but attacking",
        "dropping goods to escape"
        if "running-away" in basic_rolls(situation.house)
        else "the costs of an escape",
        *([f"all but the first option of each choice in {listing(choosing)}"] if choosing else []),
        *(["the wearing off of what lasts a turn or more"] if is_exact and has_poison else []),
    ]
