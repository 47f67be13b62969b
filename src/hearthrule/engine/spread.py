"""The odds of a group's totals: the best of them, then how many fall under each bar asked about."""

from collections import defaultdict
from collections.abc import Sequence

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution, highest
from hearthrule.engine.branches import Branches

Known = tuple[tuple[int, int], ...]
"""Each bar asked about so far, with how many totals were under it."""


class Spread:
    def __init__(self, parts: Sequence[tuple[Distribution, int]], budget: Budget) -> None:
        self._parts = parts
        self._budget = budget
        self._base = sum(copies for _, copies in parts) + 1
        self._tallies: dict[tuple[int, tuple[int, ...]], dict[int, int]] = {}
        best = highest(parts, budget)
        self.best = Branches(best.values, best.weights, best.total)

    def under(self, bar: int, best: int, known: Known) -> Branches:
        """How many totals are under the bar, given the best total and the answers so far."""
        if bar > best:
            return Branches.certain(self._base - 1)
        bars = (bar, *(asked for asked, _ in known))
        wanted = sum(count * self._base**place for place, (_, count) in enumerate(known))
        all_lower = self._tally(best - 1, bars)
        weights = {
            code % self._base: weight - all_lower.get(code, 0)
            for code, weight in self._tally(best, bars).items()
            if code // self._base == wanted
        }
        return Branches.of(weights, sum(weights.values()))

    def _tally(self, ceiling: int, bars: tuple[int, ...]) -> dict[int, int]:
        """Weights of the ways that no total passes the ceiling, by the count under each bar.

        The counts are the digits of one number, the first bar's lowest.
        """
        if (ceiling, bars) in self._tallies:
            return self._tallies[ceiling, bars]
        edges = sorted({min(bar, ceiling + 1) for bar in bars} | {ceiling + 1})
        codes = [sum(self._base**place for place, bar in enumerate(bars) if edge <= bar) for edge in edges]
        tally = {0: 1}
        for part, copies in self._parts:
            self._budget.check()
            below = [0, *map(part.below, edges)]
            options = [
                (code, below[at + 1] - below[at])
                for at, code in enumerate(codes)
                if below[at + 1] > below[at]
            ]
            for _ in range(copies):
                grown: dict[int, int] = defaultdict(int)
                for step, share in options:
                    for code, weight in tally.items():
                        grown[code + step] += weight * share
                tally = grown
        self._tallies[ceiling, bars] = tally
        return tally
