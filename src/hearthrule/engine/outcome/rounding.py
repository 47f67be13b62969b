"""Numbers for display. Rounding never makes a chance look impossible or certain when it is not."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from hearthrule.engine.outcome.odds import OddsKind


def percent(chance: Fraction | float, kind: OddsKind = "exact") -> str:
    if chance in (0, 1) and kind != "bounded":
        return f"{int(chance):.0%}"
    if chance == 1:
        return "\u2248100%"
    if chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if chance >= 0.99995 else f"{_rounded(chance, 4):.2%}"


def brief_percent(chance: Fraction | float) -> str:
    """A per cent without the zeros that line up a column."""
    return re.sub(r"\.?0+%", "%", text) if "." in (text := percent(chance)) else text


def decimal(number: Fraction | float, places: int = 2, trim: bool = True) -> str:
    if isinstance(number, float) and math.isnan(number):
        return "unknown"  # An estimate's interval, when its numbers are past what a float holds.
    size = max(number, -number)
    if size >= 10**15:
        return f"{Decimal(number if isinstance(number, float) else int(number)):.3e}"
    if 0 < size < 10**-places:
        return f"{float(number):.2g}"
    text = f"{_rounded(number, places):.{places}f}"
    return text.rstrip("0").rstrip(".") if trim else text


def _rounded(number: Fraction | float, places: int) -> float:
    """An exact half goes away from zero. As a float it could fall either way."""
    top, bottom = number.as_integer_ratio()
    scale = 10**places
    return math.copysign((2 * abs(top) * scale + bottom) // (2 * bottom) / scale, number)


def bound(interval: tuple[float, float], signs: tuple[str, str] = ("at least ", "at most ")) -> str:
    """A mean whose interval has an open end. It is rounded away from that end, so that it stays true."""
    low, high = interval
    if math.isfinite(low):
        return signs[0] + decimal(Fraction(math.floor(Fraction(low) * 100), 100))
    if math.isfinite(high):
        return signs[1] + decimal(Fraction(math.ceil(Fraction(high) * 100), 100))
    return "not known"


def points(gap: Fraction | float) -> str:
    """A difference between two chances."""
    number = decimal(gap * 100)
    return f"{number} point{'' if number == '1' else 's'}"


def fraction(number: Fraction) -> str:
    """Python refuses to print an integer of over 4,300 digits, and flint does not."""
    if max(number.numerator.bit_length(), number.denominator.bit_length()) < 2_000:
        return str(number)
    from flint import fmpq

    return str(fmpq(number.numerator, number.denominator))
