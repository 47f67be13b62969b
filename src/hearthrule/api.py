"""`roll`, `replay` and `odds`, for any target."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import EnteredTray, Face, Request, Tray
from hearthrule.engine.roll.result import Roll
from hearthrule.engine.roll.rolled import roll_expression
from hearthrule.errors import InputError, quote
from hearthrule.targets import HouseRules, Target, find_house, find_target

if TYPE_CHECKING:
    from hearthrule.budget import Limits
    from hearthrule.engine.outcome.odds import Odds
    from hearthrule.engine.roll.roller import Decisions


def roll(
    target: Target,
    /,
    *,
    faces: Iterable[Face] | str | None = None,
    ask: Callable[[Request], Face] | None = None,
    seed: int | None = None,
    decisions: "Decisions" = (),
    house: "HouseRules" = None,
    **params: Any,
) -> Roll:
    """Roll a rule or an expression once.

    `faces` are the players' own dice, in the order that the dice are called for. After them,
    `ask` is called for each die. Any die left over or left blank (`None`) is rolled, from `seed`.
    """
    if seed is not None and type(seed) is not int:
        raise InputError(f"A seed is a whole number, not {quote(seed)}.")
    tray = (
        Tray(seed)
        if faces is None and ask is None
        else EnteredTray(() if faces is None else faces, ask, seed)
    )
    return _roll_on(tray, target, decisions, house, params)


def replay(
    target: Target,
    /,
    faces: Iterable[Face] | str,
    *,
    decisions: "Decisions" = (),
    house: "HouseRules" = None,
    **params: Any,
) -> Roll:
    """Run a logged roll again. Unlike `roll`, this never rolls a die: a missing face is an error."""
    return _roll_on(EnteredTray(faces, strict=True), target, decisions, house, params)


def odds(
    target: Target, /, *, house: "HouseRules" = None, limits: "Limits | None" = None, **params: Any
) -> "Odds":
    """The chance of each outcome of a rule or an expression."""
    from hearthrule.engine.solver import Solver

    return Solver(limits, find_house(house)).odds(find_target(target), params)


def _roll_on(
    tray: Tray, target: Target, decisions: "Decisions", house: "HouseRules", params: dict[str, Any]
) -> Roll:
    found = find_target(target)
    if isinstance(found, Expression):
        if decisions and not callable(decisions):
            raise InputError("An expression leaves a player nothing to decide.")
        if house is not None:
            find_house(house)
        return roll_expression(found.given(params), tray)
    from hearthrule.engine.roll.roller import roll_rule

    settings = find_house(house)
    return roll_rule(found, found.bind((), params, settings), tray, settings, decisions)
