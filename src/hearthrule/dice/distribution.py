"""Exact distributions in integer weights, and the operations that need no polynomials."""

import math
import operator
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from hearthrule.budget import Budget
from hearthrule.dice.syntax import Number

# What one step costs for each value that is not whole.
_FRACTION_SECONDS = 5e-6
# A step over this many values is over before it is worth pricing.
_FEW = 500


class Distribution:
    """Rising values with positive weights. A value's chance is its weight over `total`.

    Endless explosions are cut short, and then the weights fall short of the total: each is a
    lower bound, and the shortfall is exactly the chance left out.
    """

    def __init__(self, values: Sequence[Number], weights: Sequence[int], total: int) -> None:
        self.values = values
        self.weights = weights
        self.total = total
        self.uncut_mean: Number | None = None
        """The mean before any cut, where arithmetic gives it."""

    @classmethod
    def of(cls, weights: Mapping[Number, int], total: int, budget: Budget | None = None) -> "Distribution":
        values = _rising([value for value, weight in weights.items() if weight], budget)
        if budget and len(values) > _FEW and Fraction in map(type, values):
            budget.afford(len(values) * _FRACTION_SECONDS / 2)  # Each is hashed again.
        return cls(values, [weights[value] for value in values], total)

    @classmethod
    def certain(cls, value: Number) -> "Distribution":
        return cls((value,), (1,), 1)

    def __len__(self) -> int:
        return len(self.values)

    def items(self) -> Iterable[tuple[Number, int]]:
        return zip(self.values, self.weights, strict=True)

    @cached_property
    def running(self) -> list[int]:
        """Item i is the weight of the first i values."""
        return list(accumulate(self.weights, initial=0))

    @property
    def is_complete(self) -> bool:
        return sum(self.weights) == self.total

    @property
    def is_certain(self) -> bool:
        return len(self.values) == 1 and self.weights[0] == self.total

    @cached_property
    def is_whole(self) -> bool:
        return isinstance(self.values, range) or Fraction not in set(map(type, self.values))

    def afford_pass(self, budget: Budget) -> None:
        """Allow for one step that works out, merges and sorts a new value for each of these."""
        if len(self.values) > _FEW:
            budget.afford(len(self.values) * (3e-7 if self.is_whole else _FRACTION_SECONDS))

    def exact_mean(self) -> Number | None:
        if not self.is_complete:
            return self.uncut_mean
        return Fraction(sum(map(operator.mul, self.values, self.weights)), self.total)

    def below(self, value: Number) -> int:
        return self.running[bisect_left(self.values, value)]

    def up_to(self, value: Number) -> int:
        return self.running[bisect_right(self.values, value)]

    def places(self, low: float, high: float) -> tuple[int, int]:
        """The slice of `values` that lies from `low` to `high`."""
        return bisect_left(self.values, low), bisect_right(self.values, high)

    def map(self, function: Callable[[Number], Number], budget: Budget | None = None) -> "Distribution":
        """Fractions take several times longer than any one guess allows, so a `budget` is watched as it goes."""
        merged: dict[Number, int] = defaultdict(int)
        for place, (value, weight) in enumerate(self.items(), 1):
            if budget and not place % _FEW:
                budget.check()
            merged[function(value)] += weight
        return Distribution.of(merged, self.total, budget)

    def linear(self, scale: Number, shift: Number) -> "Distribution":
        if scale == 0:
            return Distribution.certain(shift)
        order = 1 if scale > 0 else -1
        values = self.values[::order]
        if isinstance(values, range) and type(scale) is int and type(shift) is int:
            values = range(values.start * scale + shift, values.stop * scale + shift, values.step * scale)
        else:
            values = [value * scale + shift for value in values]
        result = Distribution(values, self.weights[::order], self.total)
        if self.uncut_mean is not None:
            result.uncut_mean = self.uncut_mean * scale + shift
        return result

    def reduced(self) -> "Distribution":
        common = math.gcd(self.total, *self.weights)
        if common == 1:
            return self
        result = Distribution(
            self.values, [weight // common for weight in self.weights], self.total // common
        )
        result.uncut_mean = self.uncut_mean
        return result

    def without_tail(self, tail: Fraction) -> "Distribution":
        """Leave out the highest values, worth at most `tail` together."""
        allowed = self.total * tail.numerator // tail.denominator
        stop = max(1, bisect_left(self.running, self.running[-1] - allowed))
        return Distribution(self.values[:stop], self.weights[:stop], self.total).reduced()


def _rising(values: Collection[Number], budget: Budget | None) -> list[Number]:
    if len(values) <= _FEW:
        return sorted(values)
    is_whole = Fraction not in set(map(type, values))
    if budget:
        budget.afford(len(values) * (5e-7 if is_whole else _FRACTION_SECONDS))
    if is_whole:
        return sorted(values)
    # Fractions are slow to compare, so that is left for the ones that all but tie.
    return sorted(values, key=lambda value: ((value.numerator << 64) // value.denominator, value))


def combine(
    left: Distribution, right: Distribution, apply: Callable[[Number, Number], Number], budget: Budget
) -> Distribution:
    """Any operator, the slow way: every value with every other."""
    pairs = len(left) * len(right)
    budget.afford(pairs * (1e-7 + left.total.bit_length() * right.total.bit_length() * 1e-12))
    merged: dict[Number, int] = defaultdict(int)
    inner = list(right.items())
    for value, weight in left.items():
        if pairs > 10_000:
            budget.check()
        for other, other_weight in inner:
            merged[apply(value, other)] += weight * other_weight
    return Distribution.of(merged, left.total * right.total, budget)


def compare(
    left: Distribution, right: Distribution, apply: Callable[[Number, Number], Number]
) -> Distribution:
    """A comparison needs only the weight below, at and above each value."""
    less = equal = 0
    for value, weight in right.items():
        under = left.below(value)
        less += weight * under
        equal += weight * (left.up_to(value) - under)
    more = left.running[-1] * right.running[-1] - less - equal
    merged: dict[Number, int] = {0: 0, 1: 0}
    for sign, weight in ((-1, less), (0, equal), (1, more)):
        merged[apply(sign, 0)] += weight
    return Distribution.of(merged, left.total * right.total)


def all_values(parts: Iterable[Distribution], budget: Budget) -> list[Number]:
    values: set[Number] = set()
    for part in parts:
        part.afford_pass(budget)
        values.update(part.values)
    return _rising(values, budget)


def highest(parts: Sequence[tuple[Distribution, int]], budget: Budget) -> Distribution:
    """The highest of independent rolls, given with how many there are of each."""
    least = max(part.values[0] for part, _ in parts)
    values = all_values([part for part, _ in parts], budget)
    del values[: bisect_left(values, least)]
    bits = sum(copies * math.log2(part.total) for part, copies in parts)
    budget.afford(len(values) * (len(parts) * 5e-7 + bits**1.6 * 2e-11), len(values) * (bits / 7 + 80))
    weights: dict[Number, int] = {}
    before = 0
    for value in values:
        budget.check()
        up_to = math.prod([part.up_to(value) ** copies for part, copies in parts])
        weights[value], before = up_to - before, up_to
    return Distribution.of(weights, math.prod([part.total**copies for part, copies in parts]))


def mixture(parts: Iterable[tuple[int, Distribution]], total: int, budget: Budget) -> Distribution:
    """One of several distributions, each chosen with its weight over `total`."""
    merged: dict[Number, int] = defaultdict(int)
    common = 1
    for chosen, part in parts:
        words = (common.bit_length() + part.total.bit_length()) / 30
        budget.afford((len(merged) + len(part)) * (2e-7 + words**1.6 * 2e-9))
        if common % part.total:
            growth = part.total // math.gcd(common, part.total)
            common *= growth
            for value in merged:
                merged[value] *= growth
        scale = chosen * (common // part.total)
        for value, weight in part.items():
            merged[value] += weight * scale
    return Distribution.of(merged, total * common, budget)
