"""Pushes chance through a graph of states to where it comes to rest, in exact integers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import gcd
from typing import Any, NamedTuple

from hearthrule.budget import Budget


class Row(NamedTuple):
    targets: Sequence[int]
    weights: Sequence[int]
    total: int


class StuckError(Exception):
    """Chance can reach the state in the argument, and can never come to rest from it."""


class Flow:
    """Takes the graph a strongly connected component at a time, so a cycle is one linear system."""

    def __init__(self, rows: Sequence[Row | None], size: int, budget: Budget, timed: bool) -> None:
        self._rows = [*rows, *[None] * (size - len(rows))]
        self._budget = budget
        self.mass: dict[int, int] = defaultdict(int)
        """The weight that has reached each state and not yet left it."""
        self.time: dict[int, int] = defaultdict(int)
        """The same, with each part multiplied by the steps that it has taken."""
        self.total = 1
        self.longest_cycle = 0
        """How many states the largest component with a cycle has."""
        self._timed = timed
        self._growths: Counter[int] = Counter()

    def run(self, source: Row) -> None:
        self.mass.update(zip(source.targets, source.weights, strict=True))
        self.total = source.total
        targets = [row.targets if row else () for row in self._rows]
        for component in reversed(components(source.targets, targets, self._budget)):
            rows = [row for number in component if (row := self._rows[number])]
            if not rows:
                continue
            self._budget.check()
            units = self._pass_on(component, rows, self.mass)
            if self._timed:
                # Every visit to a state adds one step to the time of all that leaves it.
                for number, row, unit in zip(component, rows, units, strict=True):
                    self.time[number] += unit * row.total
                self._pass_on(component, rows, self.time)

    def _pass_on(self, component: list[int], rows: list[Row], held: dict[int, int]) -> list[int]:
        """Move on what the component holds. Gives each state's visits over its row's total."""
        units, divisor = self._solve(component, rows, [held[number] for number in component])
        missing = divisor // gcd(divisor, *[unit % divisor for unit in units])
        if missing > 1:
            growth = self._grow(missing)
            units = [unit * growth for unit in units]
        units = [unit // divisor for unit in units]
        for row, unit in zip(rows, units):  # noqa: B905 (a hot loop)
            for target, weight in zip(row.targets, row.weights):  # noqa: B905
                held[target] += unit * weight
        for number in component:
            del held[number]
        return units

    def _grow(self, missing: int) -> int:
        """Enlarge the one denominator. A factor that keeps coming up is added in growing powers."""
        times = max(1, self._growths[missing] // 2)
        self._growths[missing] += times
        growth: int = missing**times
        self.total *= growth
        for held in (self.mass, self.time):
            for number in held:
                held[number] *= growth
        return growth

    def _solve(self, component: list[int], rows: list[Row], inflow: list[int]) -> tuple[list[int], int]:
        size = len(component)
        if size == 1:
            targets, weights, total = rows[0]
            if component[0] not in targets:
                return inflow, total
            self.longest_cycle = max(size, self.longest_cycle)
            if len(targets) == 1:
                raise StuckError(component[0])
            return inflow, total - weights[targets.index(component[0])]
        from flint import fmpz_mat

        self.longest_cycle = max(size, self.longest_cycle)
        if size > 50:
            bits = max(row.total.bit_length() for row in rows) + max(inflow).bit_length() / size
            self._budget.afford(size**3 * (4 + bits) * 6e-11, size**2 * 80)
        places = {number: place for place, number in enumerate(component)}
        if all(target in places for row in rows for target in row.targets):
            raise StuckError(component[0])
        matrix = fmpz_mat(size, size)
        for column, row in enumerate(rows):
            matrix[column, column] = row.total
            for target, weight in zip(row.targets, row.weights, strict=True):
                if target in places:
                    matrix[places[target], column] -= weight
        solution: Any = matrix.solve(fmpz_mat(size, 1, inflow))
        numerators, divisor = solution.numer_denom()
        return list(map(int, numerators.entries())), int(divisor)


def components(starts: Iterable[int], targets: Sequence[Sequence[int]], budget: Budget) -> list[list[int]]:
    """Tarjan's strongly connected components, without recursion, each before those that lead to it."""
    done = len(targets) + 1
    low = [0] * len(targets)
    low_of = low.__getitem__
    found: list[list[int]] = []
    stack: list[int] = []
    work = [(-1, iter(starts), 0)]
    while True:
        node, rest, height = work[-1]
        for target in rest:
            if not low[target]:
                stack.append(target)
                low[target] = len(stack)
                work.append((target, iter(targets[target]), len(stack)))
                break
        else:
            work.pop()
            if not work:
                return found
            budget.check()
            low[node] = min(height, min(map(low_of, targets[node]), default=done))
            if low[node] == height:
                found.append(stack[height - 1 :])
                del stack[height - 1 :]
                for member in found[-1]:
                    low[member] = done
