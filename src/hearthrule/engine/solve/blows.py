"""How many blows it takes to wear a number down."""

from collections.abc import Mapping
from operator import mul

from hearthrule.budget import Budget
from hearthrule.engine.outcome.branches import Branches

MAX_DISTANCE = 1_000
"""A loop may end for some other reason long before, so nothing longer is worked out ahead."""


class BlowCounts:
    def __init__(self, sizes: Mapping[int, int], budget: Budget) -> None:
        """`sizes` has the weight of each size of blow, from 1 up."""
        self._least, self._total, self._budget = min(sizes), sum(sizes.values()), budget
        self._weights = [sizes.get(size, 0) for size in range(self._least, min(max(sizes), MAX_DISTANCE) + 1)]
        self._short: list[list[int]] = [[]]
        """For each number of blows: the weight of their doing at most the least that they can, 1 more, and so on."""

    def needed(self, distance: int) -> Branches:
        most, total, weights = -(-distance // self._least), self._total, self._weights
        self._short += [[] for _ in range(len(self._short), most)]
        standing: list[int] = []
        for blows, short in enumerate(self._short[:most]):
            length = distance - blows * self._least
            if not blows:
                short += [1] * (length - len(short))
            elif len(short) < length:
                self._budget.hold((length - len(short)) * (40 + blows * total.bit_length() // 8))
                before, reach = self._short[blows - 1][length - 1 :: -1], len(weights)
                places = range(length - len(short) - 1, -1, -1)
                short += [sum(map(mul, weights, before[at : at + reach])) for at in places]
            standing.append(short[length - 1] * total ** (most - blows))
        ending = [before - after for before, after in zip(standing, [*standing[1:], 0], strict=True)]
        return Branches.lowest_terms(range(1, most + 1), ending, total**most)
