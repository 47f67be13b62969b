"""Deals hands face by face from the top, keeping just one of those that answer every question alike."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

from hearthrule.budget import Budget
from hearthrule.engine.outcome.branches import Branches


class Alike(NamedTuple):
    """Some dice that are alike, or some cards from one deck."""

    size: int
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


Partial = tuple[dict[int, int], dict[int, tuple[Any, ...]]]
"""For each set of answers so far: its weight, and some dice that give it."""


def faces_of(kinds: Sequence[Alike]) -> list[Any]:
    return sorted({face for kind in kinds for face, _ in kind.weights})


def dealt(kinds: Sequence[Alike], asked: Asked, budget: Budget) -> Branches:
    """Each hand, from low to high, stands for all that give the same answers."""
    size, faces = sum(kind.size for kind in kinds), faces_of(kinds)
    if asked.sets and len(kinds) > 1:
        asked = Asked(ranks=frozenset(range(size)))
    budget.afford(len(faces) * size * 2e-7, len(faces) * size * 16)
    answers = _Answers(asked, faces, size)
    piles = _piles(kinds, faces if answers.is_rising else faces[::-1], answers)
    states: dict[Any, Partial] = {(tuple(kind.size for kind in kinds), 0): ({0: 1}, {0: ()})}
    finished: dict[Any, Partial] = {}
    for place, (face, which, weight) in enumerate(piles):
        later: dict[Any, Partial] = {}
        beyond = [[pile for pile in piles[place + 1 :] if pile[1] == one] for one in range(len(kinds))]
        after = [sum(more for _, _, more in some) for some in beyond]
        fillers = [(some[0][0],) if some else () for some in beyond]
        held = sum(len(weights) for weights, _ in states.values())
        budget.afford(held * kinds[which].size * 1e-7, held * (400 + 16 * size))
        is_deck, check = kinds[which].is_deck, budget.check
        for (left, widest), partial in states.items():
            done, mine = size - sum(left), left[which]
            moves: dict[Any, list[Any]] = {}
            for count in range(0 if after[which] else mine, mine + 1):
                ways = math.comb(weight, count) if is_deck else math.comb(mine, count) * weight**count
                rest: Any = (*left[:which], mine - count, *left[which + 1 :])
                waiting: Sequence[int] = ()
                if done + count >= answers.settled:
                    # Nothing more is asked, so the dice that are left may fall on any later faces.
                    waiting, rest = rest, None
                    ways *= math.prod(map(math.comb if is_deck else pow, after, waiting))
                if not ways:
                    continue
                most = max(widest, count) if asked.sets == "widest" else 0
                if move := moves.get(key := (rest, most, answers.change(face, done, count))):
                    move[0] += ways
                else:
                    moves[key] = [ways, sum(map(mul, fillers, waiting), (face,) * count)]
            for (rest, most, change), (ways, grown) in moves.items():
                check()
                into = (later if rest else finished).setdefault((rest, most), ({}, {}))
                _extend(partial, change, ways, grown, into)
        states = later
    total = math.prod(
        math.comb(kind.total, kind.size) if kind.is_deck else kind.total**kind.size for kind in kinds
    )
    hands = [tuple(sorted(hand)) for _, some in finished.values() for hand in some.values()]
    return Branches.lowest_terms(
        hands, [mass for some, _ in finished.values() for mass in some.values()], total
    )


def _extend(partial: Partial, change: int, ways: int, grown: tuple[Any, ...], into: Partial) -> None:
    weights, hands = into
    for key, mass in partial[0].items():
        if (changed := key + change) in weights:
            weights[changed] += mass * ways
        else:
            weights[changed], hands[changed] = mass * ways, partial[1][key] + grown


class _Answers:
    """Every answer but the widest set is a sum over the dice, so they travel as the digits of one number."""

    def __init__(self, asked: Asked, faces: list[Any], size: int) -> None:
        wanted = asked.ranks.union(*asked.totals)
        self.is_rising = bool(wanted) and max(wanted) + 1 < size - min(wanted)
        order = range(size) if self.is_rising else range(size - 1, -1, -1)
        self.settled = max((place + 1 for place, rank in enumerate(order) if rank in wanted), default=0)
        """How many dice must be dealt before every answer is known."""
        if asked.sets or any(map(any, asked.scores)):
            self.settled = size
        self.needs_faces = bool(wanted or asked.sets)
        self._unit = 1
        columns = [self._digits(column, size) for column in zip(*asked.scores, strict=True)]
        self.scores = dict(zip(faces, map(sum, zip([0] * len(faces), *columns, strict=True)), strict=True))
        parts = [(total, self._digits(faces, size)) for total in asked.totals]
        parts += [(frozenset([rank]), self._digits(range(len(faces)), 1)) for rank in asked.ranks]
        self._running: dict[Any, list[int]] = {}
        for at, face in enumerate(faces):
            by_rank: dict[int, int] = defaultdict(int)
            for ranks, digits in parts:
                for rank in ranks:
                    by_rank[rank] += digits[at]
            self._running[face] = list(accumulate(map(by_rank.__getitem__, order), initial=0))
        self._sets = [0, *(self._digits([1], size)[0] if asked.sets == "sets" else 0 for _ in range(size))]

    def change(self, face: Any, done: int, count: int) -> int:
        """What `count` dice of one face add, after `done` others."""
        running = self._running[face]
        return self.scores[face] * count + running[done + count] - running[done] + self._sets[count]

    def _digits(self, values: Sequence[int], most: int) -> list[int]:
        """The values in a new digit, which is wide enough for the sum of `most` of them."""
        unit = self._unit
        self._unit *= 2 * most * max(map(abs, values)) + 1
        return [value * unit for value in values]


def _piles(kinds: Sequence[Alike], faces: list[Any], answers: _Answers) -> list[tuple[Any, int, int]]:
    """Each face with a kind that has it and its weight there. If only scores matter, like faces are one."""
    weights: dict[tuple[Any, int], int] = defaultdict(int)
    first: dict[int, Any] = {}
    tables = [dict(kind.weights) for kind in kinds]
    for face in faces:
        stand_in = face if answers.needs_faces else first.setdefault(answers.scores[face], face)
        for which, table in enumerate(tables):
            if face in table:
                weights[stand_in, which] += table[face]
    return [(face, which, weight) for (face, which), weight in weights.items()]
