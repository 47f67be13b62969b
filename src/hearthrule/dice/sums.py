"""Sums of independent rolls, as products of polynomials whose exponents are the values."""

import math
import operator
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from hearthrule.budget import Budget
from hearthrule.dice.arithmetic import simplest
from hearthrule.dice.distribution import Distribution, combine, mixture
from hearthrule.dice.packed import MOST_BITS, Packing
from hearthrule.dice.syntax import Number

if TYPE_CHECKING:
    from flint import fmpz, fmpz_poly

# Below this many multiplications, a plain loop is quicker than a polynomial.
_SMALL = 1_000


class Lattice(NamedTuple):
    """Evenly spaced values, numbered from 0."""

    origin: Number
    stride: Number

    def index(self, value: Number) -> int:  # type: ignore[override]  # a tuple's `index` is of no use here
        return (value - self.origin) // self.stride

    def distribution(self, coefficients: "Sequence[int | fmpz]", total: int) -> Distribution:
        origin, stride = self
        weights = list(map(int, coefficients))
        if type(origin) is int and type(stride) is int and all(weights):
            return Distribution(range(origin, origin + stride * len(weights), stride), weights, total)
        values = [origin + stride * index for index, weight in enumerate(weights) if weight]
        return Distribution(values, list(filter(None, weights)), total)

    def polynomial(self, part: Distribution) -> "fmpz_poly":
        from flint import fmpz_poly

        return fmpz_poly(self.coefficients(part))

    def coefficients(self, part: Distribution) -> list[int]:
        length = self.index(part.values[-1]) + 1
        if length == len(part):
            return list(part.weights)
        coefficients = [0] * length
        for value, weight in part.items():
            coefficients[self.index(value)] = weight
        return coefficients


def common_stride(gaps: Iterable[Number], budget: Budget) -> Number:
    """The largest step that every gap is a multiple of."""
    distinct, scale = set(gaps), 1
    for denominator in {gap.denominator for gap in distinct}:
        budget.check()
        scale = math.lcm(scale, denominator)
    return simplest(Fraction(math.gcd(*(gap.numerator for gap in distinct)) or 1, scale))


def stride_of(budget: Budget, *parts: Distribution) -> Number:
    for part in parts:
        part.afford_pass(budget)
    gaps = (gap for part in parts for gap in map(operator.sub, part.values[1:], part.values))
    return common_stride(gaps, budget)


def afford_polynomial(budget: Budget, length: int, bits: float, products: float = 1) -> None:
    """Predict a result's cost from its size. The figures are flint's, measured and rounded up."""
    length = min(length, 10**15)
    size = length * (bits + 64)
    budget.afford(products * size * 5e-9 + length * 5e-7, size * 1.1 + length * 150)


def add(left: Distribution, right: Distribution, budget: Budget) -> Distribution:
    if left.is_certain:
        left, right = right, left
    if right.is_certain:
        return left.linear(1, right.values[0])
    result = _convolve(left, right, budget)
    if left.uncut_mean is not None or right.uncut_mean is not None:
        one, other = left.exact_mean(), right.exact_mean()
        result.uncut_mean = None if one is None or other is None else one + other
    return result


def _convolve(left: Distribution, right: Distribution, budget: Budget) -> Distribution:
    pairs = len(left) * len(right)
    if pairs > _SMALL:
        for part, die in (left, right), (right, left):
            if _is_plain_die_beside(die, part):
                return _add_plain_die(part, die, budget)
        stride = stride_of(budget, left, right)
        length = (left.values[-1] - left.values[0] + right.values[-1] - right.values[0]) // stride + 1
        if length < pairs:
            total = left.total * right.total
            afford_polynomial(budget, length, total.bit_length())
            product = _product([(left, 1), (right, 1)], stride, length, total)
            return Lattice(left.values[0] + right.values[0], stride).distribution(product, total)
    return combine(left, right, operator.add, budget)


def _product(
    powers: Sequence[tuple[Distribution, int]], stride: Number, length: int, total: int
) -> "Sequence[int | fmpz]":
    """The weights of the sum of so many copies of each part, from its lowest value up."""
    factors = [(Lattice(part.values[0], stride), part, copies) for part, copies in powers]
    if length * (packing := Packing(total)).width <= MOST_BITS:
        packed = (packing.pack(lattice.coefficients(part)) ** copies for lattice, part, copies in factors)
        return packing.unpack(math.prod(packed), length)
    polynomials = (lattice.polynomial(part) ** copies for lattice, part, copies in factors)
    return reduce(operator.mul, polynomials).coeffs()


def _is_plain_die_beside(die: Distribution, part: Distribution) -> bool:
    """Whether its faces are equally likely, and spaced as the part's values are."""
    faces, values = die.values, part.values
    if not (isinstance(faces, range) and isinstance(values, range)):
        return False
    return 1 < len(die) == die.total and faces.step == values.step


def _add_plain_die(part: Distribution, die: Distribution, budget: Budget) -> Distribution:
    """Each weight is a run of the old ones, so a difference of running sums. A mirrored half is not worked out."""
    sides, weights = len(die), list(part.weights)
    length, total = len(weights) + sides - 1, part.total * sides
    size = length * (total.bit_length() / 3 + 200)
    budget.afford(size * 2e-9, size)
    needed = (length + 1) // 2 if weights == weights[::-1] else length
    running = list(accumulate(weights[:needed] + [0] * (needed - len(weights))))
    ways = [*running[:sides], *map(operator.sub, running[sides:], running)]
    ways += ways[: length - needed][::-1]
    return Lattice(part.values[0] + die.values[0], die.values[1] - die.values[0]).distribution(ways, total)


def add_copies(part: Distribution, copies: int, budget: Budget, tail: Fraction) -> Distribution:
    """The sum of `copies` independent rolls. A sum that is cut already may lose `tail` more."""
    if copies <= 1:
        return part if copies else Distribution.certain(0)
    stride = stride_of(budget, part)
    span = (part.values[-1] - part.values[0]) // stride
    complete = part.is_complete
    is_sparse = (
        span > 50 * len(part) and len(part) < 50 and math.comb(copies + len(part), copies) < span * copies
    )
    if complete and not is_sparse:
        is_even = span + 1 == len(part) == part.total
        length, bits = span * copies + 1, copies * math.log2(part.total)
        power: Sequence[int | fmpz] | None = None
        if is_even or span == 1:
            # A recurrence holds nothing but its result, and reading the odds takes as much again.
            size = min(length, 10**15) * (bits / 3 + 200)
            budget.afford(size * 3e-9, size)
            power = (
                _ways_to_total(len(part), copies, budget)
                if is_even
                else _binomial(part.weights[0], part.weights[1], copies)
            )
        elif (length - 1) ** 2 > 6 * _SMALL:
            afford_polynomial(budget, length, bits, min(1, len(part) / 40))
            power = _product([(part, copies)], stride, length, part.total**copies)
        if power:
            return Lattice(part.values[0] * copies, stride).distribution(power, part.total**copies)
    # Doubling lets an explosion's far tail be dropped at each step, which keeps the weights short.
    half = add_copies(part, copies // 2, budget, tail / 4)
    result = _convolve(half, half, budget)
    if copies % 2:
        result = _convolve(result, part, budget)
    if not complete:
        result = result.without_tail(tail / 2)
        result.uncut_mean = None if part.uncut_mean is None else part.uncut_mean * copies
    return result


def _ways_to_total(sides: int, copies: int, budget: Budget) -> list[int]:
    """The sum of plain dice, from its lowest total up.

    Differentiating ((1 - x^sides) / (1 - x))^copies gives each coefficient from three earlier ones,
    and the second half mirrors the first.
    """
    length = (sides - 1) * copies + 1
    ways = [0] * sides + [1]
    for at in range(1, (length + 1) // 2):
        if not at & 0xFFF:
            budget.check()
        ways.append(
            (
                (at - 1 + copies) * ways[-1]
                + (at - sides - copies * sides) * ways[at]
                + (copies * (sides - 1) + sides + 1 - at) * ways[at - 1]
            )
            // at
        )
    return ways[sides:] + ways[sides : sides + length // 2][::-1]


def _binomial(low: int, high: int, copies: int) -> list[int]:
    weights = [low**copies]
    for count in range(copies):
        weights.append(weights[-1] * (high * (copies - count)) // (low * (count + 1)))
    return weights


def add_rolled_copies(part: Distribution, copies: Distribution, budget: Budget) -> Distribution:
    """The sum of a rolled number of rolls, as in `(1d4)d6`."""
    most = int(copies.values[-1])
    stride = common_stride(part.values, budget)
    lowest = min(part.values[0] * count for count in (copies.values[0], most))
    length = (max(part.values[-1] * count for count in (copies.values[0], most)) - lowest) // stride + 1
    if length > 50 * len(part) * (most + 1) or length * len(copies) < _SMALL:
        sums = (
            (weight, add_copies(part, int(count), budget, Fraction(0))) for count, weight in copies.items()
        )
        return mixture(sums, copies.total, budget)
    bits = most * math.log2(part.total) + copies.total.bit_length()
    afford_polynomial(budget, length, bits, len(copies) / 30)
    lattice, total = Lattice(part.values[0], stride), copies.total * part.total**most
    packing = Packing(total)
    is_packed = length * packing.width <= MOST_BITS
    base: Any = packing.pack(lattice.coefficients(part)) if is_packed else lattice.polynomial(part)
    power, mixed, reached = base**0, base * 0, 0
    for count, weight in copies.items():
        budget.check()
        power *= base ** (int(count) - reached)
        reached = int(count)
        shift = (part.values[0] * count - lowest) // stride
        term = power * (weight * part.total ** (most - reached))
        mixed += term << shift * packing.width if is_packed else term.left_shift(shift)
    weights = packing.unpack(mixed, length) if is_packed else mixed.coeffs()
    return Lattice(lowest, stride).distribution(weights, total)
