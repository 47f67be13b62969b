"""Gathers odds into few enough rows to read."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken

_THIN_TAIL = 2_000
_NUMBER = re.compile(r"((?<!\w)-?[0-9]{1,30})")

_FEW_TEXTS = 12
_OPENING = re.compile(r"(\w+)\W+(\w+)")
_NOTHING = "Nothing happens."


class Bin(NamedTuple):
    label: str
    chance: Fraction
    outcomes: list[Any]


def by_field(odds: Odds, field: str) -> dict[str, Odds]:
    """The odds of each of a record's fields. Any other odds go under the name `field`."""
    return {name: odds.of(name) for name in odds.fields} or _by_subject(odds) or {field or "result": odds}


def _by_subject(odds: Odds) -> dict[str, Odds]:
    """Texts that are a few sentences in many combinations, such as one for each character, are parted by whom they name.

    A name is a word that opens several sentences in the same way. Any other sentence goes with the one before it.
    """
    if len(odds) <= _FEW_TEXTS or not all(type(outcome) is str for outcome in odds):
        return {}
    told = {text: re.split(r"(?<=[.!?]) +", text) for text in odds}
    sentences = dict.fromkeys(one for some in told.values() for one in some)
    openings = Counter(found.groups() for one in sentences if (found := _OPENING.match(one)))
    names = {name: None for (name, _), times in openings.items() if times > 1}
    if 2 * len(sentences) > len(odds) or not 1 < len(names) <= _FEW_TEXTS:
        return {}
    parted: dict[str, dict[str, str]] = defaultdict(dict)
    for text, some in told.items():
        name = "result"
        for one in some:
            name = found[1] if (found := _OPENING.match(one)) and found[1] in names else name
            parted[name][text] = f"{parted[name].get(text, '')} {one}".lstrip()
    if set(parted["result"].values()) <= {_NOTHING}:
        del parted["result"]
    return {name: odds.map((dict.fromkeys(told, _NOTHING) | part).get) for name, part in parted.items()}


def is_scale(odds: Odds) -> bool:
    """Whether the outcomes are numbers, and so can be put in ranges and accumulated."""
    return odds.is_numeric and not all(isinstance(outcome, bool) for outcome in odds)


def bins(odds: Odds, most: int | None, written: Sequence[Any] = ()) -> list[Bin]:
    """A row for each outcome, or past `most` of them, for ranges of numbers or the likeliest words.

    Words come in the order that they were `written` in, or failing that the likeliest first.
    """
    weights, total, _ = odds.tally
    outcomes = list(odds)
    scale = is_scale(odds)
    if not scale and not all(isinstance(outcome, int | None) and outcome is not True for outcome in outcomes):
        outcomes.sort(key=lambda outcome: (outcome is not True, -weights[outcome]))
    if most is None or len(outcomes) <= most:
        groups = [[outcome] for outcome in outcomes]
    elif scale:
        groups = _ranges(outcomes, [weights[outcome] for outcome in outcomes], most)
    else:
        groups = [*([outcome] for outcome in outcomes[: most - 1]), outcomes[most - 1 :]]
    if not scale:
        groups = _numbers_in_order(groups)
    if written and not scale:
        places = {word: place for place, word in enumerate(dict.fromkeys(written))}
        groups.sort(key=lambda group: places.get(group[0], len(places)) if len(group) == 1 else len(places))
    rows = [
        Bin(_label(group, scale), Fraction(sum(map(weights.__getitem__, group)), total), group)
        for group in groups
    ]
    if scale and odds.kind == "bounded" and len(groups[-1]) > 1 and rows[-1].chance * _THIN_TAIL <= 1:
        rows[-1] = rows[-1]._replace(label=f"{spoken(groups[-1][0])} or more")
    return rows


def with_gaps(rows: Sequence[Bin], most: int) -> list[Bin]:
    """An empty row for each whole number that is skipped, so that a chart is to scale, if there is room."""
    alone = [row.outcomes[0] for row in rows if len(row.outcomes) == 1]
    if len(alone) < 3 or not all(type(outcome) is int for outcome in alone):
        return list(rows)
    step = math.gcd(*(outcome - alone[0] for outcome in alone))
    if (alone[-1] - alone[0]) // step > 1.5 * most:
        return list(rows)
    filled = [rows[0]]
    for before, row in pairwise(rows):
        if len(before.outcomes) == len(row.outcomes) == 1:
            skipped = range(before.outcomes[0] + step, row.outcomes[0], step)
            filled += [Bin(spoken(outcome), Fraction(0), [outcome]) for outcome in skipped]
        filled.append(row)
    return filled


def _numbers_in_order(groups: list[list[Any]]) -> list[list[Any]]:
    """Sentences that differ only in their numbers come together, from low to high."""
    alike: dict[object, list[tuple[list[int], list[Any]]]] = {}
    for place, group in enumerate(groups):
        is_sentence = len(group) == 1 and isinstance(group[0], str) and group[0].endswith(".")
        parts = _NUMBER.split(group[0]) if is_sentence else []
        alike.setdefault(tuple(parts[::2]) or place, []).append(([*map(int, parts[1::2])], group))
    return [group for kin in alike.values() for _, group in sorted(kin, key=itemgetter(0))]


def _ranges(outcomes: list[Any], weights: list[int], most: int) -> list[list[Any]]:
    """Each thin tail is one row, and what lies between is cut into equal ranges."""
    running = list(accumulate(weights))
    thin = running[-1] // _THIN_TAIL
    start = next(index for index, weight in enumerate(running) if weight > thin)
    stop = next(index for index, weight in enumerate(running) if weight >= running[-1] - thin) + 1
    middle = outcomes[start:stop]
    if len(middle) <= most - 2:
        groups = [[outcome] for outcome in middle]
    else:
        width = _round_up(Fraction(middle[-1] - middle[0]) / (most - 3))
        groups = [list(group) for _, group in groupby(middle, lambda outcome: Fraction(outcome) // width)]
    return [group for group in (outcomes[:start], *groups, outcomes[stop:]) if group]


def _round_up(width: Fraction) -> Fraction:
    power = Fraction(10) ** math.floor(math.log10(width.numerator) - math.log10(width.denominator))
    return next(step * power for step in (1, 2, 5, 10, 20) if step * power >= width)


def _label(group: list[Any], scale: bool) -> str:
    if len(group) == 1:
        return spoken(group[0])
    return f"{spoken(group[0])} to {spoken(group[-1])}" if scale else f"{len(group):,} others"
