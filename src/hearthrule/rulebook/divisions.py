"""Searches the ways to divide two sides, given what each meeting of a group and a band is worth."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from heapq import nsmallest
from typing import NamedTuple, TypeAlias

Sizes: TypeAlias = tuple[int, ...]


class Stakes(NamedTuple):
    """`safety[group][band]` is how well that meeting goes for the party. `join` combines meetings.

    They are whole numbers, so that the search is both exact and quick.
    """

    safety: dict[int, list[int]]
    join: Callable[[int, int], int]
    nothing: int

    def of(self, groups: Sizes, bands: Sizes) -> int:
        meetings = [self.safety[group][band] for group, band in zip(groups, bands, strict=True)]
        return reduce(self.join, meetings, self.nothing)


@cache
def count_partitions(size: int, most: int) -> int:
    if size <= 0 or most == 0:
        return int(size == 0)
    return count_partitions(size, most - 1) + count_partitions(size - most, most)


def partitions(size: int, most: int, smallest: int = 1) -> Iterator[Sizes]:
    """Each way to make at most `most` groups, the smallest group first."""
    yield (size,)
    for first in range(smallest, size // 2 + 1) if most > 1 else ():
        for rest in partitions(size - first, most - 1, first):
            yield first, *rest


def in_proportion(groups: Sizes, pursuers: int) -> Sizes:
    """Shares by largest remainder, a tie going to the larger group."""
    party = sum(groups)
    bands = [group * pursuers // party for group in groups]
    order = sorted(range(len(groups)), key=lambda at: (-(groups[at] * pursuers % party), -groups[at]))
    for at in order[: pursuers - sum(bands)]:
        bands[at] += 1
    return tuple(bands)


def one_trail(groups: Sizes, pursuers: int, stakes: Stakes) -> Sizes:
    """All follow the group that it hurts most to follow, and of equals the largest."""
    trails = {group: at for at, group in enumerate(groups)}
    choices = [
        tuple((pursuers if at == trails[group] else 0) for at in range(len(groups)))
        for group in sorted(trails)[::-1]
    ]
    return min(choices, key=lambda bands: stakes.of(groups, bands))


def worst_cases(splits: Sequence[Sizes], pursuers: int, hold_back: bool, stakes: Stakes) -> list[int]:
    """For each split, its worth against the best reply. Splits that start alike share their work."""
    join = stakes.join

    @cache
    def least(groups: Sizes) -> list[int]:
        """The worst that these groups can come to, for each number of pursuers sent after them."""
        last = stakes.safety[groups[-1]]
        if len(groups) == 1:
            return last
        before = least(groups[:-1])
        return [min(map(join, before[sent::-1], last)) for sent in range(pursuers + 1)]

    def worst(groups: Sizes) -> int:
        last = stakes.safety[groups[-1]]
        if hold_back:
            last = [min(last[: sent + 1]) for sent in range(pursuers + 1)]
        return min(map(join, least(groups[:-1])[::-1], last)) if len(groups) > 1 else last[-1]

    return list(map(worst, splits))


def best_replies(groups: Sizes, pursuers: int, hold_back: bool, stakes: Stakes, top: int) -> list[Sizes]:
    """The bands that do most harm, one set for each degree of harm: of equals, the strongest."""
    plans: list[dict[int, tuple[int, Sizes]]] = [{} for _ in range(pursuers + 1)]
    plans[0][stakes.nothing] = 0, ()
    for group in groups:
        safety = stakes.safety[group]
        grown: list[dict[int, tuple[int, Sizes]]] = [{} for _ in plans]
        for sent, known in enumerate(plans):
            for worth, (weakness, bands) in nsmallest(top, known.items()):
                for band in range(pursuers - sent + 1):
                    # Pursuers add strength only on a trail where they stand a chance of catching up.
                    plan: tuple[int, Sizes] = weakness - band * (safety[0] - safety[band]), (*bands, band)
                    joined, slot = stakes.join(worth, safety[band]), grown[sent + band]
                    if joined not in slot or plan < slot[joined]:
                        slot[joined] = plan
        plans = grown
    finished = sorted(item for known in (plans if hold_back else plans[-1:]) for item in known.items())
    distinct = {worth: bands for worth, (_, bands) in reversed(finished)}
    return [distinct[worth] for worth in sorted(distinct)[:top]]
