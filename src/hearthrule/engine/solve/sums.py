"""Lists what a loop adds up, without a state for each total. What is too rare to list keeps its exact mean."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.sums import add_copies
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.solve.flow import Exits, Flow, Rows, components, is_cycle
from hearthrule.engine.solve.graph import NotWhole

_RADIX = 1 << 80
"""Several sums travel as the digits of one number."""
_LARGEST_GAIN = 1 << 50
_EXACT_BITS = 3_000
"""Past this, the weights of a list that has no end are rounded down, which its remainder takes in."""

Gains = Sequence[Any]
Edges = list[list[tuple[int, int]] | None]


class RunningTotals(NamedTuple):
    """For each state at rest: the weight of each set of totals, some of which may be a `Tail`."""

    found: dict[int, list[tuple[Gains, int]]]
    total: int


def summed(
    rows: Rows, gains: Mapping[int, Gains], source: Exits, width: int, tail: Fraction, budget: Budget
) -> RunningTotals:
    """`width` is the number of sums."""
    order = components(source.targets, rows, budget)
    cycles = [component for component in order if is_cycle(component, rows)]
    has_tails = any(type(gain) is Tail for some in gains.values() for gain in some)
    if cycles and not has_tails and not any(number in gains for cycle in cycles for number in cycle):
        raise NotWhole  # The totals are finite, and exact if the states keep them.
    scale = math.lcm(*(_mean(gain).denominator for some in gains.values() for gain in some))
    flow = None
    if cycles or has_tails:
        means = [
            {number: int(_mean(some[at]) * scale) for number, some in gains.items()} for at in range(width)
        ]
        flow = Flow(rows, budget, means).run(source, order)
    listing = _Listing(rows, gains, order, width, budget)
    weights, total = listing.run(source, tail if cycles else Fraction(0))
    found: dict[int, list[tuple[Gains, int]]] = defaultdict(list)
    growth = flow.total // math.gcd(flow.total, total) if flow else 1
    if flow and growth > 1:
        # The list stays as it is, in a total that the exact flow divides.
        budget.afford(0, len(weights) * (total * growth).bit_length() / 8)
    for key, weight in weights.items():
        packed, number = divmod(key, len(rows))
        found[number].append(([packed] if width == 1 else _unpacked(packed, width), weight * growth))
    total *= growth
    for number, mass in flow.mass.items() if flow else ():
        assert flow
        moments = [Fraction(moment[number] * (total // flow.total), scale) for moment in flow.moments]
        found[number] += _unlisted(found[number], mass * (total // flow.total), moments)
    return RunningTotals(found, total)


def power(
    turns: Sequence[tuple[Gains, int]], total: int, count: int, tail: Fraction, budget: Budget
) -> tuple[list[tuple[Gains, int]], int]:
    """The totals of `count` like turns."""
    whole = [(gains, weight) for gains, weight in turns if Tail not in map(type, gains)]
    columns = list(zip(*(gains for gains, _ in whole), strict=True))
    lows = list(map(min, columns))
    radices = [(max(column) - low) * count + 1 for column, low in zip(columns, lows, strict=True)]
    one: dict[Any, int] = defaultdict(int)
    for gains, weight in whole:
        packed = 0
        for gain, low, radix in zip(gains, lows, radices, strict=True):
            packed = packed * radix + gain - low
        one[packed] += weight
    many = add_copies(Distribution.of(one, total).reduced(), count, budget, tail)
    found: list[tuple[Gains, int]] = []
    if len(lows) == 1:
        found = [((packed + lows[0] * count,), weight) for packed, weight in many.items()]
    else:
        for key, weight in many.items():
            totals, packed = [], int(key)
            for low, radix in zip(lows[::-1], radices[::-1], strict=True):
                packed, digit = divmod(packed, radix)
                totals.append(digit + low * count)
            found.append((totals[::-1], weight))
    if len(whole) < len(turns) and sum(weight for _, weight in turns) == total:
        moments = [
            sum(_mean(gains[at]) * weight for gains, weight in turns) * Fraction(count * many.total, total)
            for at in range(len(lows))
        ]
        found += _unlisted(found, many.total, moments)
    return found, many.total


def _unlisted(listed: list[tuple[Gains, int]], mass: int, moments: list[Fraction]) -> list[tuple[Gains, int]]:
    left = mass - sum(weight for _, weight in listed)
    if not left:
        return []
    means = [
        moment - sum(gains[at] * weight for gains, weight in listed) for at, moment in enumerate(moments)
    ]
    return [([Tail(mean / left) for mean in means], left)]


class _Listing:
    """Moves all the chance a step at a time. A key is a state's number plus its totals times the states."""

    def __init__(
        self, rows: Rows, gains: Mapping[int, Gains], order: list[list[int]], width: int, budget: Budget
    ) -> None:
        self._rows = rows
        self._gains = gains
        self._budget = budget
        self._size = len(rows)
        self._keys: list[int | None] = list(range(len(rows)))
        for number in sorted(gains):
            onward = self._keys[rows[number].targets[0]]  # type: ignore[union-attr]  # it always has a row
            if onward is None or Tail in map(type, gains[number]):
                self._keys[number] = None
                continue
            if width > 1 and max(map(abs, gains[number])) > _LARGEST_GAIN:
                raise NotWhole
            packed = sum(gain * _RADIX**at for at, gain in enumerate(gains[number]))
            self._keys[number] = onward + packed * self._size
        self._moving = [number for component in order for number in component if number not in gains]
        self._is_simple = all(sum(number not in gains for number in component) <= 1 for component in order)

    def run(self, source: Exits, tail: Fraction) -> tuple[dict[int, int], int]:
        moves = {number: self._moves(self._rows[number], number) for number in self._moving}
        totals = {number: self._rows[number].total for number in self._moving}  # type: ignore[union-attr]
        start = self._moves(source, 0)
        if tail and self._is_simple and (wait := self._one_wait(moves, totals)):
            return self._moves_then_waits(moves, totals, start, source.total, *wait, tail)
        weights: dict[int, int] = defaultdict(int)
        ends, total = self._stepped(moves, totals, start, source.total, tail)
        for key, _, weight in ends:
            weights[key] += weight
        return weights, total

    def _moves(self, row: Any, number: int) -> dict[int, int]:
        """The weight of each change to the key."""
        moves: dict[int, int] = defaultdict(int)
        for key, weight in zip(map(self._keys.__getitem__, row.targets), row.weights, strict=True):
            if key is not None:
                moves[key - number] += weight
        return moves

    def _stepped(
        self,
        moves: dict[int, dict[int, int]],
        totals: dict[int, int],
        held: dict[int, int],
        total: int,
        tail: Fraction,
    ) -> tuple[list[tuple[int, int, int]], int]:
        """Each key at rest, with the steps that it took and its weight."""
        size, budget, common = self._size, self._budget, math.lcm(*set(totals.values()))
        edges: Edges = [None] * size
        for number, changes in moves.items():
            scale = common // totals[number]
            edges[number] = [(change, weight * scale) for change, weight in changes.items()]
        layers: list[tuple[list[tuple[int, int]], int]] = []
        while held and (not tail or sum(held.values()) * tail.denominator > total * tail.numerator):
            negligible = total * tail.numerator // tail.denominator >> 24
            later: dict[int, int] = defaultdict(int)
            resting = []
            for place, (key, weight) in enumerate(held.items()):
                if not place & 1023:
                    budget.afford(0, (len(held) + len(later)) * (120 + total.bit_length() // 8))
                if (onward := edges[key % size]) is None:
                    resting.append((key, weight))
                elif weight > negligible:
                    for change, share in onward:
                        later[key + change] += weight * share
            budget.hold(len(resting) * (200 + total.bit_length() // 4))
            layers.append((resting, total))
            if tail and total.bit_length() > _EXACT_BITS:
                held = {key: weight // common for key, weight in later.items()}
            else:
                held, total = later, total * common
        total = layers[-1][1] if layers else total
        scaled = ((resting, steps, total // then) for steps, (resting, then) in enumerate(layers) if resting)
        return [
            (key, steps, weight * scale) for resting, steps, scale in scaled for key, weight in resting
        ], total

    def _one_wait(
        self, moves: dict[int, dict[int, int]], totals: dict[int, int]
    ) -> tuple[int, Fraction] | None:
        """If every state has the same chance of staying put, with the same gain, as in a fight with misses."""
        waits = set()
        for number, changes in moves.items():
            staying = [change for change in changes if not change % self._size]
            if len(staying) != 1:
                return None
            waits.add((staying[0], Fraction(changes[staying[0]], totals[number])))
        return waits.pop() if len(waits) == 1 else None

    def _moves_then_waits(
        self,
        moves: dict[int, dict[int, int]],
        totals: dict[int, int],
        start: dict[int, int],
        total: int,
        wait: int,
        chance: Fraction,
        tail: Fraction,
    ) -> tuple[dict[int, int], int]:
        """The moves alone soon end. The waits among them then follow the negative binomial."""
        for number, changes in moves.items():
            totals[number] -= changes.pop(wait)
        ends, total = self._stepped(moves, totals, start, total, Fraction(0))
        most = max((steps for _, steps, _ in ends), default=0)
        waits = _enough_waits(most, chance, tail, self._budget)
        stay, out_of = chance.as_integer_ratio()
        is_exact = waits * math.log2(out_of) < 4 * _EXACT_BITS
        scale = out_of ** (most + (waits if is_exact else math.ceil(200 / math.log2(out_of))))
        self._budget.afford(len(ends) * waits * 3e-6, waits * (600 + (total * scale).bit_length() // 2))
        weights: dict[int, int] = defaultdict(int)
        for key, steps, weight in ends:
            self._budget.check()
            # The weight goes in at the start, so that no step multiplies two long numbers.
            for share in _waits(steps, waits + most - steps if steps else 0, stay, out_of, weight * scale):
                weights[key] += share
                key += wait
        return weights, total * scale


def _waits(moves: int, most: int, stay: int, out_of: int, scale: int) -> Iterator[int]:
    share = scale * (out_of - stay) ** moves // out_of**moves
    for waits in range(1, most + 2):
        yield share
        share = share * ((moves + waits - 1) * stay) // (waits * out_of)


def _enough_waits(moves: int, chance: Fraction, tail: Fraction, budget: Budget) -> int:
    """Once each wait is rarer than the last by a falling ratio, a geometric series bounds the rest."""
    stay, goal = float(chance), math.log(tail.numerator) - math.log(tail.denominator)
    if stay == 1:
        budget.afford(math.inf)
    budget.afford(goal / math.log(stay) * 3e-6 if stay else 0)
    rarity, waits = moves * math.log1p(-stay), 0
    while ratio := stay * (moves + waits) / (waits + 1):
        rarity += math.log(ratio)
        if ratio < 1 and rarity - math.log1p(-ratio) < goal:
            break
        waits += 1
    return waits


def _mean(gain: Any) -> Any:
    return gain.mean if type(gain) is Tail else gain


def _unpacked(packed: int, width: int) -> list[int]:
    totals = []
    for _ in range(width):
        packed, digit = divmod(packed + _RADIX // 2, _RADIX)
        totals.append(digit - _RADIX // 2)
    return totals
