"""The sum of the dice that a keep or drop leaves, without listing the ways that they can fall."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

from hearthrule.budget import Budget
from hearthrule.dice.distribution import Distribution, all_values, highest
from hearthrule.dice.packed import Packing
from hearthrule.dice.sums import Lattice, afford_polynomial, common_stride, stride_of
from hearthrule.dice.syntax import Number

Parts: TypeAlias = Sequence[tuple[Distribution, int]]
"""Each kind of die with how many there are of it."""
Score: TypeAlias = Callable[[Number], Number]

# This many are dealt out long before flint has been imported.
_FEW_DEALS = 2_500


def kept_sum(parts: Parts, start: int, stop: int, score: Score | None, budget: Budget) -> Distribution:
    """Sort the dice from low to high, and add the values, or their scores, from `start` to `stop`."""
    parts = [(part, copies) for part, copies in parts if copies]
    size = sum(copies for _, copies in parts)
    if start == stop:
        return Distribution.certain(0)
    if start < size - stop:
        # Work runs from the highest die down to the last one kept, so mirror when that is shorter.
        mirrored = [(part.linear(-1, 0), copies) for part, copies in parts]
        if score is None:
            return kept_sum(mirrored, size - stop, size - start, None, budget).linear(-1, 0)
        return kept_sum(mirrored, size - stop, size - start, lambda value: score(-value), budget)
    if start == size - 1:
        best = highest(parts, budget)
        return best.map(score) if score else best
    is_few = size * (stop - start) * len(parts[0][0]) <= _FEW_DEALS
    if stop == size and len(parts) == 1 and score is None and not is_few:
        return _top_of_identical(parts[0][0], size, stop - start, budget)
    return _any_window(parts, size - stop, size - start, score or (lambda value: value), budget)


def _top_of_identical(die: Distribution, size: int, kept: int, budget: Budget) -> Distribution:
    """Condition on the lowest kept face.

    If j kept dice are above it, their excess over it is the j-th power of one polynomial, so the
    sum over j is one polynomial composed with another.
    """
    from flint import fmpz_poly

    lattice = Lattice(die.values[0], stride_of(budget, die))
    length = lattice.index(die.values[-1]) * kept + 1
    afford_polynomial(budget, length, size * math.log2(die.total), len(die) / 4)
    faces, dropped = lattice.polynomial(die), size - kept
    choose_above = [math.comb(size, above) for above in range(kept)]
    choose_lower = [math.comb(dropped + extra, dropped) for extra in range(kept)]
    result = fmpz_poly()
    for value, weight, lower in zip(die.values, die.weights, die.running, strict=False):
        budget.check()
        # `ways`: how the dice that are not above the face can fall with at most `dropped` below it.
        ways, too_many_lower = (weight + lower) ** dropped, lower ** (dropped + 1)
        by_above = [0] * kept
        for extra in range(kept):
            ways = (weight + lower) * ways - choose_lower[extra] * too_many_lower
            too_many_lower *= weight
            by_above[kept - 1 - extra] = choose_above[kept - 1 - extra] * ways
        index = lattice.index(value)
        excess = faces.right_shift(index + 1).left_shift(1)
        result += fmpz_poly(by_above)(excess).left_shift(index * kept)
    return Lattice(lattice.origin * kept, lattice.stride).distribution(result.coeffs(), die.total**size)


def _any_window(parts: Parts, skip: int, end: int, score: Score, budget: Budget) -> Distribution:
    """Deal out faces from the highest down, tracking how many dice of each kind are left.

    The dice dealt in places `skip` to `end` are kept. Each state's sums are one integer, with a
    field of `width` bits for the weight of each sum, so that adding to a sum is a shift.
    """
    faces = all_values([part for part, _ in parts], budget)[::-1]
    scores = [score(face) for face in faces]
    lattice = Lattice(min(scores), common_stride((value - scores[0] for value in scores), budget))
    total = math.prod(part.total**copies for part, copies in parts)
    width = (packing := Packing(total)).width
    length = lattice.index(max(scores)) * (end - skip) + 1
    afford_polynomial(budget, length, width * min(end, 100), len(faces) / 300)
    size = sum(copies for _, copies in parts)
    states = {tuple(copies for _, copies in parts): 1}
    undealt = [part.running[-1] for part, _ in parts]
    finished = 0
    for face, face_score in zip(faces, scores, strict=True):
        shift = lattice.index(face_score) * width
        for kind, (part, _) in enumerate(parts):
            lower = part.below(face)
            weight = undealt[kind] - lower
            if not weight:
                continue
            following: dict[tuple[int, ...], int] = defaultdict(int)
            for left, sums in states.items():
                budget.check()
                place, own = size - sum(left), left[kind]
                first_kept = max(place, skip)
                # The weight of all the ways to deal enough dice to pass the last one kept.
                enough = undealt[kind] ** own
                ways = 1
                for dealt in range(min(own + 1, end - place)):
                    if lower or dealt == own:
                        enough -= ways * lower ** (own - dealt)
                        state = (*left[:kind], own - dealt, *left[kind + 1 :])
                        following[state] += sums * ways << shift * max(0, place + dealt - first_kept)
                    ways = ways * weight * (own - dealt) // (dealt + 1)
                if enough:
                    for other, copies in enumerate(left):
                        if other != kind:
                            enough *= undealt[other] ** copies
                    finished += sums * enough << shift * (end - first_kept)
            states, undealt[kind] = following, lower
    weights = packing.unpack(finished, length)
    return Lattice(lattice.origin * (end - skip), lattice.stride).distribution(weights, total)
