"""Lists how many steps a graph of states takes to come to rest."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import TypeAlias

from hearthrule.budget import Budget
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.flow import Row

Rows: TypeAlias = Sequence[Row | None]


def steps_to_rest(
    rows: Rows, size: int, source: Row, longest_cycle: int, tail: Fraction, budget: Budget
) -> Branches:
    """Each final state's number with each number of steps, until what still moves is rarer than the tail."""
    if longest_cycle == 1 and (found := _moves_then_waits(rows, size, source, tail, budget)):
        return found
    return _step_by_step(rows, size, source, tail if longest_cycle else Fraction(0), budget)


def _moves_then_waits(rows: Rows, size: int, source: Row, tail: Fraction, budget: Budget) -> Branches | None:
    """Where every state has one chance of staying put, as in a fight with misses, the waits can come last.

    The moves alone soon end. Only a small graph that counts them down is then followed into its long tail.
    """
    waits: set[Fraction] = set()
    moving: list[Row | None] = []
    for number, row in enumerate(rows):
        if row:
            others = dict(zip(row.targets, row.weights, strict=True))
            staying = others.pop(number, 0)
            waits.add(Fraction(staying, row.total))
            if len(waits) > 1:
                return None
            moving.append(Row(list(others), list(others.values()), row.total - staying))
        else:
            moving.append(None)
    stay, total = waits.pop().as_integer_ratio()
    moves = _step_by_step(moving, size, source, Fraction(0), budget)
    most = dict(moves.values)
    if sum(most.values()) > sum(len(row.targets) for row in rows if row):
        return None
    countdown: list[Row | None] = []
    places = {}
    for final, count in most.items():
        places[final] = at = len(countdown)
        countdown += [
            None,
            *(Row((at + left + 1, at + left), (stay, total - stay), total) for left in range(count)),
        ]
    starts = Row([places[final] + count for final, count in moves.values], moves.weights, moves.total)
    ends = _step_by_step(countdown, len(countdown), starts, tail, budget)
    finals = {at: final for final, at in places.items()}
    return ends._replace(values=[(finals[at], steps) for at, steps in ends.values])


def _step_by_step(rows: Rows, size: int, source: Row, tail: Fraction, budget: Budget) -> Branches:
    """The endings come in order of their steps."""
    common = lcm(*{row.total for row in rows if row})
    inflows: list[tuple[list[int], list[int]]] = [([], []) for _ in range(size)]
    for number, row in enumerate(rows):
        if row:
            scale = common // row.total
            for target, weight in zip(row.targets, row.weights, strict=True):
                inflows[target][0].append(number)
                inflows[target][1].append(weight * scale)
    finals = [number for number, row in enumerate(rows) if row is None]
    held = [0] * size
    for number, weight in zip(source.targets, source.weights, strict=True):
        held[number] = weight
    total, steps = source.total, 0
    ends = []
    while sum(held) * tail.denominator > total * tail.numerator:
        budget.check()
        ends += [(number, steps, held[number]) for number in finals if held[number]]
        held_at = held.__getitem__
        held = [sum(map(mul, map(held_at, sources), shares)) for sources, shares in inflows]
        total, steps = total * common, steps + 1
    scales = {at: common ** (steps - at) for at in {at for _, at, _ in ends}}
    return Branches([end[:2] for end in ends], [weight * scales[at] for _, at, weight in ends], total)
