"""The odds of a roll before it is made, and the number that it needs."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.campaign.action_tray import ActionTray
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import brief_percent
from hearthrule.engine.roll.roller import roll_rule
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.lab.measures import Measure

PATIENCE = Limits(seconds=0.5)
MOST_RESULTS = 12


class RollOdds(NamedTuple):
    """The odds of one roll, before it is made."""

    who: str
    words: str
    """What the chance is of, such as `hits`."""
    chance: Fraction | float
    needs: int | None = None
    """The lowest face of a d20 that does it, where one die decides."""
    is_estimate: bool = False

    @property
    def percent(self) -> str:
        """An estimate has no decimals, and never looks certain."""
        if not self.is_estimate:
            return brief_percent(self.chance)
        whole = round(100 * self.chance)
        return {0: "under 1%", 100: "over 99%"}.get(whole, f"about {whole}%")


@lru_cache(maxsize=2048)
def outlook(
    rule: Rule, values: tuple[Any, ...], house: House, text: str, convert: Callable[[Any], Any] | None = None
) -> tuple[RollOdds, Any]:
    """The measure's odds, with no words yet, and an outcome where it does not come about.

    `convert` makes a stand-in's result into the outcome that is measured.
    """
    odds, measure = Solver(PATIENCE if convert else None, house).rule_odds(rule, values), Measure(text)
    odds = odds.map(convert) if convert else odds
    idle = next((outcome for outcome in odds if not measure.score(outcome)), None)

    def decided_by(face: int) -> bool | None:
        tray = ActionTray(seed=0, dice={"first": [face]})
        tray.who = "first"
        outcome = roll_rule(rule, values, tray, house).outcome
        passes = bool(measure.score(convert(outcome) if convert else outcome))
        return passes if len(tray.thrown) == 1 else None

    trial = ActionTray(seed=0)
    roll_rule(rule, values, trial, house)
    is_d20 = bool(trial.thrown) and trial.thrown[0].die == "d20"
    needs = next((face for face in range(1, 21) if decided_by(face)), None) if is_d20 else None
    return RollOdds("", "", measure.read(odds).value, needs, bool(odds.trials)), idle


def spread(odds: Odds) -> list[RollOdds]:
    """For a roll with no one thing to hope for: each result, or of too many, some that stand for the rest."""
    if len(odds.fields) > 1 and len(odds) > MOST_RESULTS:
        return [
            one._replace(words=f"{field.replace('_', ' ')}: {one.words}")
            for field in odds.fields
            for one in spread(odds.of(field))
        ]
    only = odds.of(odds.fields[0]) if len(odds.fields) == 1 else odds
    found = only if only.is_numeric else odds
    if all(type(outcome) is bool for outcome in found):
        chances = {"yes": found[True]}
    elif found.is_numeric and len(found) > MOST_RESULTS:
        chances = {
            f"{spoken(low)} or more": found.at_least(low)
            for low in map(found.percentile, (10, 25, 50, 75, 90))
        }
    else:
        likeliest = sorted(found, key=found.__getitem__, reverse=True)[:MOST_RESULTS]
        chances = {spoken(outcome).rstrip("."): found[outcome] for outcome in found if outcome in likeliest}
        if len(found) > MOST_RESULTS:
            chances["anything else"] = 1 - sum(map(found.__getitem__, likeliest), Fraction())
    return [RollOdds("", words, chance, is_estimate=bool(odds.trials)) for words, chance in chances.items()]
