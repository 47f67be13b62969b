"""The ways that one draw, one rule or one loop can come out."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Branches(NamedTuple):
    """Values with weights out of `total`. Weights that fall short mean that rare paths were cut."""

    values: Sequence[Any]
    weights: Sequence[int]
    total: int

    @classmethod
    def of(cls, weights: Mapping[Any, int], total: int) -> "Branches":
        return cls.lowest_terms(list(weights), list(weights.values()), total)

    @classmethod
    def lowest_terms(cls, values: Sequence[Any], weights: Sequence[int], total: int) -> "Branches":
        if not all(weights):
            values = [value for value, weight in zip(values, weights, strict=True) if weight]
            weights = list(filter(None, weights))
        common = math.gcd(total, *weights)
        if common == 1:
            return cls(values, weights, total)
        return cls(values, [weight // common for weight in weights], total // common)

    @classmethod
    def certain(cls, value: Any) -> "Branches":
        return cls((value,), (1,), 1)
