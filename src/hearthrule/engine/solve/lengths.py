"""A stand-in for a loop's length, which carries its exact mean through a rule.

Listing the lengths of a loop that has no bound is slow and can never be complete. Most rules only
put the length in their outcome, so they first get a `Length`. It can be added to and scaled, as
means can. Any other use raises `LengthUsed`, and the rule is run again with real numbers.
"""

from fractions import Fraction
from typing import Any, NoReturn


class LengthUsed(BaseException):
    """Not an `Exception`, so that no rule's `except` swallows it."""


def _used(*_: object) -> NoReturn:
    raise LengthUsed


def _mean_of(value: Any) -> Fraction | int:
    return value.mean if type(value) is Length else value if type(value) is int else _used()


class Length:
    __slots__ = ("mean",)

    def __init__(self, mean: Fraction) -> None:
        self.mean = mean

    def __add__(self, other: object) -> "Length":
        return Length(self.mean + _mean_of(other))

    def __sub__(self, other: object) -> "Length":
        return Length(self.mean - _mean_of(other))

    def __rsub__(self, other: object) -> "Length":
        return Length(_mean_of(other) - self.mean)

    def __mul__(self, other: object) -> "Length":
        return Length(self.mean * other) if type(other) is int else _used()

    __radd__ = __add__
    __rmul__ = __mul__
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = _used
    __index__ = __int__ = __float__ = __round__ = __floor__ = __ceil__ = __trunc__ = _used
    __repr__ = __str__ = __format__ = __getattr__ = __reduce_ex__ = _used
    __truediv__ = __floordiv__ = __mod__ = __divmod__ = __pow__ = __neg__ = __pos__ = __abs__ = _used
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rdivmod__ = __rpow__ = __invert__ = _used
    __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _used
    __rand__ = __ror__ = __rxor__ = __rlshift__ = __rrshift__ = _used
    # `isinstance` falls back on this attribute.
    __class__ = property(_used)
