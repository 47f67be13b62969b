"""Deals hands face by face from the top, keeping just one of those that answer every question alike."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from hearthrule.budget import Budget
from hearthrule.engine.branches import Branches


class Kind(NamedTuple):
    """Some dice that are alike, or some cards from one deck."""

    count: int
    weights: tuple[tuple[Any, int], ...]
    """Of each face. For a deck, how many cards have it."""
    total: int
    is_deck: bool = False


class Asked(NamedTuple):
    """All that is wanted of a hand. A rank counts from the lowest die, which is 0."""

    scores: tuple[tuple[int, ...], ...] = ()
    """For each face from the lowest, what it adds to each of some sums."""
    ranks: frozenset[int] = frozenset()
    totals: tuple[frozenset[int], ...] = ()
    """Sets of ranks, of which only the sum matters."""
    sets: str = ""
    """`widest` for the size of the largest set of equal dice, or `sets` for the sizes of all."""


def faces_of(kinds: Sequence[Kind]) -> list[Any]:
    return sorted({face for kind in kinds for face, _ in kind.weights})


def dealt(kinds: Sequence[Kind], asked: Asked, budget: Budget) -> Branches:
    """Each hand, from low to high, stands for all that give the same answers."""
    size, faces = sum(kind.count for kind in kinds), faces_of(kinds)
    scores = dict(zip(faces, _packed(asked.scores, size) or [0] * len(faces), strict=True))
    ranks, totals = asked.ranks, asked.totals
    if asked.sets and len(kinds) > 1:
        ranks = frozenset(range(size))
    wanted = ranks.union(*totals)
    is_rising = bool(wanted) and max(wanted) + 1 < size - min(wanted)
    order = range(size) if is_rising else range(size - 1, -1, -1)
    # For each place in the order of dealing: how many dice before it are shown, and how many are in each total.
    shown = _running(order, ranks)
    shares = list(zip(*(_running(order, total) for total in totals), strict=True))
    settled = max((place + 1 for place, rank in enumerate(order) if rank in wanted), default=0)
    if asked.sets or any(scores.values()):
        settled = size
    piles = _piles(kinds, faces if is_rising else faces[::-1], scores, alike=not (wanted or asked.sets))
    states: dict[Any, list[Any]] = {
        (tuple(kind.count for kind in kinds), 0, (), (0,) * len(totals), 0 if asked.sets != "sets" else ()): [
            1,
            (),
        ]
    }
    finished: dict[Any, list[Any]] = {}
    for place, (face, which, weight) in enumerate(piles):
        kind, score = kinds[which], scores[face]
        after = [
            sum(more for _, owner, more in piles[place + 1 :] if owner == one) for one in range(len(kinds))
        ]
        spare = [
            next((late for late, owner, _ in piles[place + 1 :] if owner == one), None)
            for one in range(len(kinds))
        ]
        later: dict[Any, list[Any]] = {}
        budget.afford(len(states) * kind.count * 4e-7, len(states) * (400 + 16 * size))
        for (left, scored, picked, sums, sets), (mass, hand) in states.items():
            budget.check()
            done, mine = len(hand), left[which]
            for count in range(0 if after[which] else mine, mine + 1):
                ways = math.comb(weight, count) if kind.is_deck else math.comb(mine, count) * weight**count
                if not ways:
                    break
                reached, rest = done + count, (*left[:which], mine - count, *left[which + 1 :])
                key = (
                    scored + score * count,
                    picked + (face,) * (shown[reached] - shown[done]),
                    sums
                    and tuple(
                        [
                            old + face * (now - then)
                            for old, now, then in zip(sums, shares[reached], shares[done])
                        ]  # noqa: B905
                    ),
                    sets
                    if not (count and asked.sets)
                    else max(sets, count)
                    if asked.sets == "widest"
                    else _with(sets, count),
                )
                grown, into = hand + (face,) * count, later
                if reached >= settled:
                    # Nothing more is asked, so the dice that are left may fall on any later faces.
                    into = finished
                    for one, waiting, beyond, stand_in in zip(kinds, rest, after, spare):  # noqa: B905
                        if waiting:
                            ways *= math.comb(beyond, waiting) if one.is_deck else beyond**waiting
                            grown += (stand_in,) * waiting
                else:
                    key = (rest, *key)  # type: ignore[assignment]
                if key in into:
                    into[key][0] += mass * ways
                elif ways:
                    into[key] = [mass * ways, grown]
        states = later
    total = math.prod(
        math.comb(kind.total, kind.count) if kind.is_deck else kind.total**kind.count for kind in kinds
    )
    hands = [tuple(sorted(hand)) for _, hand in finished.values()]
    return Branches.lowest_terms(hands, [mass for mass, _ in finished.values()], total)


def _piles(
    kinds: Sequence[Kind], faces: list[Any], scores: dict[Any, int], alike: bool
) -> list[tuple[Any, int, int]]:
    """Each face with a kind that has it and its weight there. If only scores matter, like faces are one."""
    weights: dict[tuple[Any, int], int] = defaultdict(int)
    first: dict[int, Any] = {}
    tables = [dict(kind.weights) for kind in kinds]
    for face in faces:
        stand_in = first.setdefault(scores[face], face) if alike else face
        for which, table in enumerate(tables):
            if face in table:
                weights[stand_in, which] += table[face]
    return [(face, which, weight) for (face, which), weight in weights.items()]


def _packed(scores: Sequence[Sequence[int]], size: int) -> list[int]:
    """Several scores as the digits of one number."""
    radix = 2 * size * max((abs(score) for some in scores for score in some), default=0) + 1
    return [sum(score * radix**at for at, score in enumerate(some)) for some in scores]


def _running(order: Sequence[int], ranks: frozenset[int]) -> list[int]:
    counts = [0]
    for rank in order:
        counts.append(counts[-1] + (rank in ranks))
    return counts


def _with(sets: tuple[int, ...], count: int) -> tuple[int, ...]:
    return tuple(sorted((*sets, count)))
