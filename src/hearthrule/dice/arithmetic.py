"""What each operator and function means. Rolling and exact odds both read these tables."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hearthrule.dice.syntax import Number


def simplest(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value


def _divide(left: Number, right: Number) -> Number:
    return simplest(Fraction(left, right))


def _round(value: Number) -> int:
    """Halves go away from zero, as on paper."""
    whole = math.floor(max(value, -value) + Fraction(1, 2))
    return whole if value >= 0 else -whole


OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}

UNARY: dict[str, Callable[[Any], Number]] = {
    "neg": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": _round,
}
