"""`solve`: the values that bring a measure nearest to a goal."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from time import monotonic
from typing import Any

from hearthrule.budget import Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, quote
from hearthrule.lab.axes import setting_of
from hearthrule.lab.sweeping import Sweep, sweep
from hearthrule.lab.trying import Dial, dial_for, workable
from hearthrule.rulebook.table_figures import is_figure
from hearthrule.targets import HouseRules, Target, find_house, find_target

_REACHES = (10, 30, 100, 300, 1000)
_PATIENCE = 100
"""This far out, a search goes on only while the measure still moves."""


class Solution(Sweep):
    """A sweep's rows, nearest to the goal first."""

    def __init__(self, swept: Sweep, goal: Fraction, distances: list[int] | None = None) -> None:
        """Of rows that are as near, the one with the least of the `distances` comes first."""
        ranked = sorted(
            zip(swept, distances or [0] * len(swept), strict=True),
            key=lambda pair: (abs(pair[0]["value"] - goal), pair[1]),
        )
        rows = [row for row, _ in ranked]
        super().__init__(rows, swept.target, swept.params, swept.axes, swept.measures, swept.house)
        self.sweep = swept
        self.goal = goal
        self.was_searched = distances is not None
        """Whether the values were not given, so that every whole one in a range was tried."""
        values = [row["value"] for row in rows]
        self.span = min(values), max(values)
        self.reaches = min(values) <= goal <= max(values)
        """Whether any value meets the goal, or the goal lies between two."""


def solve(
    target: Target,
    /,
    measure: str = "",
    *,
    over: Mapping[str, Any],
    goal: float | Fraction | str,
    house: HouseRules = None,
    limits: Limits | None = None,
    **params: Any,
) -> Solution:
    """The values that bring a measure nearest to a goal. All are tried, so the measure may rise or fall.

    A lone number with no values is tried at every whole value, outward from its usual one.
    """
    number, is_percent = _read_goal(goal)
    if not isinstance(measure, str):
        raise InputError("solve takes one measure.")
    found, settings = find_target(target), find_house(house)

    def solved(over: Mapping[str, Any], distances: list[int] | None = None) -> Solution:
        swept = sweep(found, measure, over=over, house=settings, limits=limits, **params)
        if swept.measures[0].is_chance and not 0 <= number <= 1:
            raise InputError(
                f"A chance is from 0 to 100%, so {goal} cannot be a goal. Write it like 75% or 0.75.",
                parameter="goal",
            )
        if is_percent and not swept.measures[0].is_chance:
            raise InputError(
                f"{swept.measures[0].label} is not a chance, so give the goal without %.", parameter="goal"
            )
        return Solution(swept, number, distances)

    dial = _lone_dial(found, over, settings)
    if not dial:
        return solved(over)

    def within(reach: int) -> Solution:
        name = dial.parameter.name
        numbers = {dial.at(one): one for one in dial.within(reach)}
        values = workable(found, {name: list(numbers)}, params, settings)[name]
        return solved({name: values}, [abs(numbers[value] - dial.now) for value in values])

    return _search(within, (limits or Limits()).seconds)


def _search(within: Callable[[int], Solution], seconds: float) -> Solution:
    """Widen the range until it holds the goal, or the next would take too long."""
    started = monotonic()
    best = last = within(_REACHES[0])
    for reach in _REACHES[1:]:
        if best.reaches or 10 * (monotonic() - started) > seconds:
            break
        wider = within(reach)
        if wider.span != best.span:
            best = wider
        elif reach >= _PATIENCE or len(wider) == len(last):
            break
        last = wider
    return best


def _lone_dial(target: Rule | Expression, over: Mapping[str, Any], house: House) -> Dial | None:
    if not isinstance(over, Mapping) or len(over) != 1:
        return None
    [(name, given)] = over.items()
    if isinstance(given, Dial):
        return given
    if not (given is None or (isinstance(given, str) and not given)):
        return None
    parameter = setting_of(target, name, house)
    now = (
        target.setting(name, house) if isinstance(target, Rule) and not is_figure(name) else parameter.default
    )
    return dial_for(parameter, "" if now is REQUIRED or now is None else spoken(now))


def _read_goal(goal: object) -> tuple[Fraction, bool]:
    text = str(goal).strip().replace("\u2212", "-")
    typed = re.fullmatch(
        r"([-+]?(?:[0-9]{0,30}\.?[0-9]{1,30}(?:e-?[0-9]{1,2})?|[0-9]{1,99}/[1-9][0-9]{0,99}))\s*(%?)", text
    )
    if not typed:
        raise InputError(f"A goal is a number such as 75%, 0.75 or 3/4, not {quote(goal)}.", parameter="goal")
    return Fraction(typed[1]) / (100 if typed[2] else 1), bool(typed[2])
