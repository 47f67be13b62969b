"""Pushes chance through a graph of states to where it comes to rest, in exact integers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import gcd, lcm
from operator import mul
from typing import Any, NamedTuple

from hearthrule.budget import Budget

# Up to this many states, a cycle is solved before flint would have been imported.
_SMALL = 8


class Exits(NamedTuple):
    targets: Sequence[int]
    weights: Sequence[int]
    total: int


Rows = Sequence[Exits | None]
"""Where each state leads. One that is at rest has `None`."""


class StuckError(Exception):
    """Chance can reach the state in the argument, and can never come to rest from it."""


class Flow:
    """Takes the graph a strongly connected component at a time, so a cycle is one linear system."""

    def __init__(self, rows: Rows, budget: Budget, gains: Sequence[Mapping[int, int]] = ()) -> None:
        """Each of `gains` is a sum, with what passing through a state adds to it."""
        self._rows: Sequence[Any] = rows
        self._budget = budget
        self.mass: dict[int, int] = defaultdict(int)
        """The weight that has reached each state and not yet left it."""
        self._gains = gains
        self.moments: list[dict[int, int]] = [defaultdict(int) for _ in gains]
        """The same for each sum, with each part multiplied by what it has gained."""
        self.total = 1
        self._growths: Counter[int] = Counter()

    def run(self, source: Exits, order: list[list[int]] | None = None) -> "Flow":
        for target, weight in zip(source.targets, source.weights, strict=True):
            self.mass[target] += weight
        self.total = source.total
        all_rows, check = self._rows, self._budget.check
        for component in reversed(order or components(source.targets, all_rows, self._budget)):
            if not all_rows[component[0]]:
                continue
            check()
            visits = self._move(component, self.mass)
            if self._gains:
                self._move_moments(component, visits)
        return self

    def _move_moments(self, component: list[int], visits: list[int]) -> None:
        visited_at = self.total
        for gains, moment in zip(self._gains, self.moments):  # noqa: B905 (a hot loop)
            for number, unit in zip(component, visits, strict=True):
                if number in gains:
                    gained = unit * self._rows[number].total * gains[number]
                    moment[number] += gained * (self.total // visited_at)
            self._move(component, moment)

    def _move(self, component: list[int], held: dict[int, int]) -> list[int]:
        """Move on what the component holds. Gives each state's visits over its row's total."""
        targets, weights, divisor = self._rows[number := component[0]]
        if len(component) == 1 and number not in targets:
            unit, left = divmod(mass := held.pop(number, 0), divisor)
            if left:
                unit = mass * self._grow(divisor // gcd(divisor, left)) // divisor
            for target, weight in zip(targets, weights):  # noqa: B905 (a hot loop)
                held[target] += unit * weight
            return [unit]
        rows = list(map(self._rows.__getitem__, component))
        units, divisor = solve_cycle(component, rows, list(map(held.__getitem__, component)), self._budget)
        if divisor > 1:
            missing = divisor // gcd(divisor, *[unit % divisor for unit in units])
            growth = self._grow(missing) if missing > 1 else 1
            units = [unit * growth // divisor for unit in units]
        for row, unit in zip(rows, units):  # noqa: B905 (a hot loop)
            for target, weight in zip(row[0], row[1]):  # noqa: B905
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
        self._budget.afford(0, len(self.mass) * self.total.bit_length() / 4)
        for held in (self.mass, *self.moments):
            for number in held:
                held[number] *= growth
        return growth


def solve_cycle(
    component: list[int], rows: list[Exits], given: list[int], budget: Budget, backward: bool = False
) -> tuple[list[int], int]:
    """Each state's visits over its row's total, for what flows in, as numerators and their one divisor.

    Or `backward`: each state's worth, given the weighted worth of the ways out of it.
    """
    size = len(component)
    places = {number: place for place, number in enumerate(component)}
    entries: list[tuple[int, int, int]] = []
    leak = 0
    for column, (targets, weights, total) in enumerate(rows):
        entries.append((column, column, total))
        leak += total
        for target, weight in zip(targets, weights):  # noqa: B905 (a hot loop)
            if target in places:
                entries.append(
                    (column, places[target], -weight) if backward else (places[target], column, -weight)
                )
                leak -= weight
    if not leak:
        raise StuckError(component[0])
    if size <= _SMALL:
        inverse, divisor = _inverse(size, tuple(entries))
        return [sum(map(mul, line, given)) for line in inverse], divisor
    from flint import fmpz_mat

    if size > 50:
        bits = max(row.total.bit_length() for row in rows) + max(map(abs, given)).bit_length() / size
        budget.afford(size**3 * (4 + bits) * 6e-11, size**2 * 80)
    matrix = fmpz_mat(size, size)
    for line, column, weight in entries:
        matrix[line, column] += weight
    solution: Any = matrix.solve(fmpz_mat(size, 1, given))
    numerators, divisor = solution.numer_denom()
    return list(map(int, numerators.entries())), int(divisor)


@lru_cache(maxsize=256)
def _inverse(size: int, entries: tuple[tuple[int, int, int], ...]) -> tuple[list[list[int]], int]:
    """A fight has the same small cycle, of misses, in every state. Its pivots are never 0, since it leaks."""
    matrix = [[0] * size + [int(line == column) for column in range(size)] for line in range(size)]
    for line, column, weight in entries:
        matrix[line][column] += weight
    for place in range(size):
        pivot = matrix[place]
        for other, cells in enumerate(matrix):
            if other != place and cells[place]:
                mixed = [
                    cell * pivot[place] - cells[place] * by for cell, by in zip(cells, pivot, strict=True)
                ]
                common = gcd(*mixed)
                cells[:] = [cell // common for cell in mixed]
    divisor = lcm(*(line[place] for place, line in enumerate(matrix)))
    return [
        [cell * (divisor // line[place]) for cell in line[size:]] for place, line in enumerate(matrix)
    ], divisor


def components(starts: Iterable[int], rows: Rows, budget: Budget) -> list[list[int]]:
    """Tarjan's strongly connected components, without recursion, each before those that lead to it."""
    done = len(rows) + 1
    low = [0 if row else done for row in rows]
    low_of = low.__getitem__
    found: list[list[int]] = []
    stack: list[int] = []
    work: list[Any] = [((), iter(starts), 0, 0)]
    while True:
        targets, rest, height, node = work[-1]
        for target in rest:
            if not low[target]:
                stack.append(target)
                low[target] = len(stack)
                onward = rows[target].targets
                work.append((onward, iter(onward), len(stack), target))
                break
        else:
            work.pop()
            if not work:
                return found
            low[node] = lowest = min(height, height, *map(low_of, targets))
            if lowest == height:
                if not len(found) & 255:
                    budget.check()
                found.append(stack[height - 1 :])
                del stack[height - 1 :]
                for member in found[-1]:
                    low[member] = done


def is_cycle(component: list[int], rows: Rows) -> bool:
    row = rows[component[0]]
    return len(component) > 1 or bool(row and component[0] in row.targets)
