"""Reads old-school Hit Dice: one size or several, such as `3+1*`, `1/2 (1d4 hp)` or `9 (+8) or 12 (+10)`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.patterns import DICE, MOST_HIT_DICE, notation, split

_MOST_SIZES = 20
_POINTS = r" ?(?:hp|hit points?)"
_STATED = rf"([0-9]{{1,5}}){_POINTS}|(?:hp|hit points):? ?([0-9]{{1,5}})"
_FRACTIONS = {"1/2": "1d4", "0.5": "1d4", ".5": "1d4", "1/4": "1d2", "1/8": "1"}
_SIZE = re.compile(
    rf"(?:(?P<points>{DICE}){_POINTS}|(?P<count>1/[248]|0?\.5|[1-9][0-9]{{0,2}})(?:d(?P<sides>[1-9][0-9]?))?"
    r"\**(?: ?(?P<plus>[-+] ?[0-9]{1,3}))?) ?\**(?P<asides>(?: ?\([^()]*\)\**)*)"
)


class Size(NamedTuple):
    hit_dice: str
    hp: str
    bonus: int | None = None
    has_remark: bool = False
    other_hp: str = ""
    """Hit points in its brackets that are not one number."""
    average: str = ""
    """Hit points in its brackets that are just the average of the dice."""


@lru_cache(maxsize=4096)
def read_sizes(text: str) -> Sequence[Size]:
    spelt = text.lower()
    parts = [("", spelt)] if _SIZE.fullmatch(spelt) else split(spelt, r",? or |[,/]| to ")
    typed = [found for _, part in parts if (found := _SIZE.fullmatch(part))]
    counts = [int(one["count"]) for one in typed if (one["count"] or "").isdigit()]
    if not typed or len(typed) < len(parts) or max(counts, default=0) > MOST_HIT_DICE:
        raise InputError(
            f"Its Hit Dice must be up to {MOST_HIT_DICE}, such as 2, 3+1, 1-1 or 1/2, not {quote(text)}."
        )
    is_range = [before for before, _ in parts] == ["", "to"] and not any(one["plus"] for one in typed)
    if len(typed) > 1:
        sizes = list(range(counts[0], counts[-1] + 1)) if is_range and counts else counts
        is_rising = len(counts) == len(typed) and sizes == sorted(set(sizes))
        if not (is_rising and 1 < len(sizes) <= _MOST_SIZES and (is_range or " to " not in spelt)):
            raise InputError(
                f"Hit Dice {quote(text)} must list from 2 to {_MOST_SIZES} sizes, smallest first."
            )
        each = [one[0] for one in typed]
        if is_range:
            # A bonus at one end of the range is not that of the sizes between, and nor are hit points.
            asides = re.sub(r"\((?:ab )?\+[^)]*\)", "(as printed)", typed[1]["asides"])
            asides = re.sub(rf"\(({_STATED})\)", r"(\1 for all sizes)", asides)
            each = [f"{count}{asides}" for count in sizes]
        if listed := re.search(rf"\(([0-9]+(?: ?/ ?[0-9]+){{{len(each) - 1}}}){_POINTS}\)", each[-1]):
            points = zip(each, listed[1].split("/"), strict=True)
            each = [f"{one.replace(listed[0], '').rstrip()} ({own.strip()}hp)" for one, own in points]
        return [size for one in each for size in read_sizes(one)]
    return [_size(typed[0])]


def _size(typed: re.Match[str]) -> Size:
    count, plus = typed["count"], int((typed["plus"] or "0").replace(" ", ""))
    if typed["points"]:
        hp = notation(typed["points"], "hit points")
        # Less than a die of hit points fights on the lowest row of the tables.
        hit_dice = "1/2" if re.fullmatch("(?:1?d)?[1-4]", hp) else ""
    elif count.isdigit() and -plus >= max(2, int(count)):
        raise InputError(
            f"Hit Dice {quote(typed[0])} look like a range. Write {count} to {-plus}, or one size."
        )
    else:
        extra = f"{plus:+}" if plus else ""
        hit_dice = ("1/2" if count in _FRACTIONS else count) + extra
        hp = notation((_FRACTIONS.get(count) or f"{count}d{typed['sides'] or 8}") + extra, "hit points")
    bonus, has_remark, other_hp, average = None, False, "", ""
    for aside in re.findall(r"\(([^()]*)\)", typed["asides"]):
        if found := re.fullmatch(r"(?:ab )?\+([0-9]{1,2})", aside):
            bonus = int(found[1])
        elif (found := re.fullmatch(rf"([0-9]{{1,2}}){_POINTS} per hd", aside)) and (count or "").isdigit():
            hp = str(int(found[1]) * int(count) + plus)
        elif found := re.fullmatch(rf"((?=[0-9]*[-d]){DICE}){_POINTS}", aside):
            hp = notation(found[1], "hit points")
        elif found := re.fullmatch(_STATED, aside):
            # Books print the average beside the dice. Any other number is this monster's own.
            points = int(found[1] or found[2])
            hp, average = (hp, str(points)) if _is_average(points, hp) else (str(points), "")
        elif re.match(rf"[0-9][0-9 ,/]*{_POINTS}|hp:? ?[0-9]", aside):
            other_hp = aside
        else:
            has_remark |= not re.fullmatch(r"\*+", aside)
    return Size(hit_dice, hp, bonus, has_remark, other_hp, average)


def _is_average(points: int, hp: str) -> bool:
    dice = re.fullmatch(r"([0-9]*)d([0-9]+)([-+][0-9]+)?", hp)
    return bool(dice and abs(int(dice[1] or 1) * (int(dice[2]) + 1) / 2 + int(dice[3] or 0) - points) < 1)
