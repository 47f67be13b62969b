"""The odds of a group's totals: the best of them, then how many fall under each bar asked about."""

import math
from collections.abc import Sequence

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution, highest
from hearthrule.engine.outcome.branches import Branches

Known = tuple[tuple[int, int], ...]
"""Each bar asked about so far, with how many totals were under it."""


class Spread:
    """A tally is one integer, with a field of bits for each combination of counts under the bars.

    Counting one more total under a bar is then a shift, and adding a roller a multiplication.
    """

    def __init__(self, parts: Sequence[tuple[Distribution, int]], budget: Budget) -> None:
        self._parts = parts
        self._copies = [copies for _, copies in parts]
        self._budget = budget
        self._size = sum(self._copies)
        self._below: dict[int, list[int]] = {}
        self._tallies: dict[tuple[int, tuple[int, ...]], int] = {}
        best = highest(parts, budget)
        self._width = best.total.bit_length()
        self.best = Branches(best.values, best.weights, best.total)

    def under(self, bar: int, best: int, known: Known) -> Branches:
        """How many totals are under the bar, given the best total and the answers so far."""
        if bar > best:
            return Branches.certain(self._size)
        bars: tuple[int, ...] = (bar,)
        stride, skip = self._width, 0
        for asked, count in known:
            stride *= self._size + 1
            bars, skip = (*bars, asked), skip + count * stride
        if (bits := stride * (self._size + 1)) > 10_000:
            self._budget.afford(bits**1.6 * 1e-10, bits)
        tally = (self._tally(best + 1, bars) - self._tally(best, bars)) >> skip
        width, mask = self._width, (1 << self._width) - 1
        counts, weights = [], []
        for count in range(self._size):
            if weight := tally >> count * width & mask:
                counts.append(count)
                weights.append(weight)
        return Branches(counts, weights, sum(weights))

    def _tally(self, ceiling: int, bars: tuple[int, ...]) -> int:
        """The ways that every total is under the ceiling."""
        if (ceiling, bars) not in self._tallies:
            # Going down through the bars, the totals under each move up by that bar's stride.
            each, moved = self._weights_below(ceiling), 0
            for place in sorted(range(len(bars)), key=bars.__getitem__, reverse=True) if bars[1:] else (0,):
                before, moved = moved, moved + self._width * (self._size + 1) ** place
                lower = self._weights_below(min(bars[place], ceiling))
                each = [ways + (low << moved) - (low << before) for ways, low in zip(each, lower)]  # noqa: B905
            self._tallies[ceiling, bars] = math.prod(map(pow, each, self._copies))
        return self._tallies[ceiling, bars]

    def _weights_below(self, edge: int) -> list[int]:
        if edge not in self._below:
            self._below[edge] = [part.below(edge) for part, _ in self._parts]
        return self._below[edge]
