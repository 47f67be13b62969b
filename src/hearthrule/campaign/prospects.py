"""The odds of a roll before it is made, and the number that it needs."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from hearthrule.campaign.hand import Hand
from hearthrule.engine.roll.roller import roll_rule
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solver import Solver
from hearthrule.lab.measures import Measure

_ONE_D20 = ("attack", "save", "stay-alert", "poison")


class Prospect(NamedTuple):
    """The odds of one roll, before it is made."""

    who: str
    words: str
    """What the chance is of, such as `hits`."""
    chance: Fraction | float
    needs: int | None
    """The lowest face of a d20 that does it, where one die decides."""


@lru_cache(maxsize=2048)
def outlook(
    rule: Rule, values: tuple[Any, ...], house: House, text: str
) -> tuple[Fraction | float, int | None, Any]:
    """The measure's chance, the face that it needs, and an outcome where it does not come about."""
    odds, measure = Solver(house=house).rule_odds(rule, values), Measure(text)
    idle = next((outcome for outcome in odds if not measure.score(outcome)), None)

    def passes(face: int) -> bool:
        hand = Hand(dice={"first": [face]}, seed=0)
        hand.owner = "first"
        return bool(measure.score(roll_rule(rule, values, hand, house).outcome))

    needs = None
    if rule.name in _ONE_D20:
        needs = next((face for face in range(1 + (rule.name == "attack"), 21) if passes(face)), None)
    return measure.read(odds).value, needs, idle
