"""What stands for the rare, large totals that are left unlisted, and carries their mean through a rule."""

from fractions import Fraction
from typing import Any, NoReturn


class Cut(BaseException):
    """This path is left unlisted. Not an `Exception`, so that no rule's `except` swallows it."""


def _cut(*_: object) -> NoReturn:
    raise Cut


def _mean_of(value: Any) -> Fraction | int:
    return value.mean if type(value) is Tail else value if type(value) is int else _cut()


class Tail:
    """It can be added to and scaled, as a mean can. Any other use cuts its path, and so loses the mean."""

    __slots__ = ("mean",)

    def __init__(self, mean: Fraction) -> None:
        self.mean = mean

    def __add__(self, other: object) -> "Tail":
        return Tail(self.mean + _mean_of(other))

    def __sub__(self, other: object) -> "Tail":
        return Tail(self.mean - _mean_of(other))

    def __rsub__(self, other: object) -> "Tail":
        return Tail(_mean_of(other) - self.mean)

    def __mul__(self, other: object) -> "Tail":
        return Tail(self.mean * other) if type(other) is int else _cut()

    def __neg__(self) -> "Tail":
        return Tail(-self.mean)

    __radd__ = __add__
    __rmul__ = __mul__
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = _cut
    __index__ = __int__ = __float__ = __round__ = __floor__ = __ceil__ = __trunc__ = _cut
    __repr__ = __str__ = __format__ = __getattr__ = __reduce_ex__ = _cut
    __truediv__ = __floordiv__ = __mod__ = __divmod__ = __pow__ = __pos__ = __abs__ = _cut
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rdivmod__ = __rpow__ = __invert__ = _cut
    __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _cut
    __rand__ = __ror__ = __rxor__ = __rlshift__ = __rrshift__ = _cut
    # `isinstance` falls back on this attribute.
    __class__ = property(_cut)
