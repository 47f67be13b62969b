"""Reads the values that a parameter is swept over."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from hearthrule.dice.arithmetic import simplest
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import NUMBER_OR_DICE, Flag, FreeText, Kind, Many, plain_signs, slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, concerning, did_you_mean, quote
from hearthrule.rulebook.table_figures import TableFigure, find_figure, is_figure

MAX_CELLS = 100_000

_NUMBER = r"\s*([-+]?[0-9]{1,18}(?:\.[0-9]{1,9})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.\.?|\u2026|to|-){_NUMBER}(?:(?::|\.\.|step|by){_NUMBER})?")


class Axis(NamedTuple):
    name: str
    shown: list[Any]
    """The values as rows give them: numbers, yes or no, or text."""
    values: list[Any]
    """The same, as the target takes them."""
    figure: TableFigure | None = None
    """Set if what varies is a figure in a table, and not a parameter."""


def read_over(typed: Iterable[str]) -> dict[str, str]:
    """Options such as `bonus=0..10`. A bare name stands for all of a parameter's choices."""
    over: dict[str, str] = {}
    for option in typed:
        name, _, values = (part.strip() for part in option.partition("="))
        if name in over:
            raise InputError(f"{name} is swept twice.")
        over[name] = values
    return over


def read_axes(
    target: Rule | Expression, over: Mapping[str, Any], params: Mapping[str, Any], house: House
) -> list[Axis]:
    if not isinstance(over, Mapping) or not over:
        raise InputError("Say what to sweep over, such as bonus=0..10.")
    axes = [_axis(target, name, values, house) for name, values in over.items()]
    names = [slug(axis.name) for axis in axes]
    for axis in axes:
        if names.count(slug(axis.name)) > 1 or slug(axis.name) in map(slug, params):
            raise InputError(f"{axis.name} is swept, so it cannot be given again.")
    if math.prod(len(axis.values) for axis in axes) > MAX_CELLS:
        raise _too_many()
    return axes


def setting_of(target: Rule | Expression, name: str, house: House) -> Parameter:
    """A parameter, a name in dice, or a table's figure."""
    if isinstance(target, Expression):
        key = name.lower().replace("-", "_")
        if key not in target.names:
            raise InputError(f"{target.text} has no name {name}.{did_you_mean(name, target.names)}")
        return Parameter(key, NUMBER_OR_DICE)
    if is_figure(name):
        return find_figure(target, name, house).parameter(house)
    return target.parameters[target.place_of(name)]


def _axis(target: Rule | Expression, name: str, given: Any, house: House) -> Axis:
    parameter = setting_of(target, name, house)
    with concerning(parameter.name):
        given = listed(parameter.name, parameter.kind, given)
    if isinstance(target, Expression):
        return Axis(name if name.isidentifier() else parameter.name, given, given)
    figure = find_figure(target, name, house) if is_figure(name) else None
    values = list(map(parameter.read, given))
    shown = [
        value
        if isinstance(value, int | Fraction | float)
        else typed
        if isinstance(typed, int)
        else spoken(value)
        for typed, value in zip(given, values, strict=True)
    ]
    return Axis(parameter.name, shown, values, figure)


def listed(name: str, kind: Kind, given: Any) -> list[Any]:
    if given is None or given == "":
        given = [False, True] if isinstance(kind, Flag) else list(getattr(kind, "options", ()))
    elif isinstance(given, str):
        given = re.sub(r"^\s*\{([-\d\s.,]*)\}\s*$", r"\1", given)  # As AnyDice writes them.
        # A list's own items are parted by commas, so several lists are parted by semicolons.
        parts = given.split(";") if kind.is_list and ";" in given else Many(FreeText(), list).read(given)
        given = (value for part in parts for value in _expanded(part.strip()))
    elif not isinstance(given, Iterable):
        given = [given]
    values = list(islice(given, MAX_CELLS + 1))
    if len(values) > MAX_CELLS:
        raise _too_many()
    if not values:
        raise InputError(f"{name} needs values to sweep over, such as {name}=0..10 or {name}=1,2,4.")
    if len(set(map(repr, values))) < len(values):
        raise InputError(f"The values of {name} hold a repeat.")
    return values


def _expanded(part: str) -> Iterable[Any]:
    found = _RANGE.fullmatch(plain_signs(part))
    # Hit Dice are written 1-1, so a dash makes a range only when the numbers rise.
    if not found or (".." not in part and "to" not in part and Fraction(found[1]) >= Fraction(found[2])):
        if ".." in part and "{" not in part:
            raise InputError(f"{quote(part)} is not a range. Write 0..10, or 0..100:5 for steps of 5.")
        return [Kind().read(part)]
    first, last, step = (simplest(Fraction(number)) for number in found.groups("1"))
    if step == 0:
        raise InputError(f"The step of {part} cannot be 0.")
    step = max(step, -step) * (1 if last >= first else -1)
    count = (last - first) // step + 1
    if count > MAX_CELLS:
        raise _too_many()
    return (simplest(first + step * place) for place in range(count))


def _too_many() -> InputError:
    return InputError(f"That is past the limit of {MAX_CELLS:,} cells in a sweep.", parameter="over")
