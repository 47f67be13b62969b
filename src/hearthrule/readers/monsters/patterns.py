"""What the grammars of all the fields share: dice, numbers, brackets and asides."""

import re
from functools import lru_cache

from hearthrule.dice.expression import prepared
from hearthrule.errors import InputError, quote

MOST_HIT_DICE = 100
_TERM = r"(?:[0-9]{0,3}[dD][1-9][0-9]{0,2}|[0-9]{1,5})"
DICE = rf"{_TERM}(?: ?[-+] ?{_TERM}| ?[×x*] ?[0-9]{{1,3}}){{0,8}}+(?![0-9])"
"""A pattern for dice or a flat number, as stat blocks print them."""
GROUPED = r"(?:[0-9]{1,3}(?:[,. ][0-9]{3}){1,2}|[0-9]{1,9})(?![0-9])"
"""A pattern for a whole number that may have its thousands marked."""
ANY_DIE = re.compile(r"(?<![A-Za-z])(?:[0-9]*d|[0-9]D)[0-9]")
BRACKETED = re.compile(r" ?\([^()]*\)")
RANGE = re.compile(r"(?<![0-9d*])([0-9]+) ?- ?([0-9]+)(?![0-9d])")
"""Between two plain numbers a dash is never a minus."""
_WORD = re.compile(r"[^\W\d]+")
_SIDES = (6, 4, 8, 10, 12, 20, 3, 2, 100)
_DEEPEST = 3


@lru_cache(maxsize=4096)
def notation(text: str, what: str) -> str:
    """Dice that can be rolled. The oldest books give a range, such as `2-8` for 2d4."""
    unfit = InputError(f"Its {what} must be a number or dice such as 2d6+1, not {quote(text)}.")
    if not re.fullmatch(DICE, text):
        raise unfit
    dice = re.sub("[×x]", "*", text.replace(" ", "").lower())
    if RANGE.search(dice):
        dice = _without_ranges(dice)
    # `1d6-2d6` is a range too, and no dice give it.
    if not dice or re.search("-[0-9]*d", dice):
        raise unfit
    try:
        prepared(dice)
    except InputError:
        raise unfit from None
    return dice


def _without_ranges(typed: str) -> str:
    """A sum with dice for each of its ranges, or nothing if one has no dice or is in doubt."""
    terms, plus = [], 0
    for term in typed.split("+"):
        if term.isdigit():
            plus += int(term)
        elif not RANGE.search(term):
            terms.append(term)
        elif spread := re.fullmatch(rf"{RANGE.pattern}(-[0-9]+)?(\*[0-9]+)?", term):
            dice, extra = _dice_for(int(spread[1]), int(spread[2]))
            if not dice or (spread[4] and (extra or spread[3])):
                return ""
            terms.append(dice + (spread[4] or ""))
            plus += extra + int(spread[3] or 0)
        else:
            return ""
    return "+".join(terms) + (f"{plus:+}" if plus else "")


def _dice_for(low: int, high: int) -> tuple[str, int]:
    """The dice that span a range, and what to add to them."""
    for count in (low, *range(1, min(low, MOST_HIT_DICE))) if low else (1,):
        for sides in _SIDES:
            if count * (sides - 1) == high - low:
                return f"{count}d{sides}", low - count
    return "", 0


def ungrouped(digits: str) -> int:
    return int(re.sub("[,. ]", "", digits))


def is_aside(text: str) -> bool:
    """Whether what follows a figure is plainly a remark: in brackets, or words with no dice among them."""
    bare = BRACKETED.sub("", text)
    return bool(re.fullmatch(r"[*,]*|(?:\*| ?[†‡])*(?:$|[,;.] | (?!to )(?=[^\W\d])).*", bare)) and not (
        ANY_DIE.search(bare)
    )


def split(text: str, separator: str) -> list[tuple[str, str]]:
    """The parts outside brackets, each with the separator before it."""
    parts, depth, start, before = [], 0, 0, ""
    for mark in re.finditer(rf"([\[(])|([\])])|{separator}", text, re.IGNORECASE):
        depth += bool(mark[1]) - bool(mark[2])
        if not 0 <= depth <= _DEEPEST:
            break
        if depth == 0 and not mark[2]:
            parts.append((before, text[start : mark.start()].strip()))
            start, before = mark.end(), mark[0].strip().lower()
    if depth:
        raise InputError(f"The brackets in {quote(text)} do not pair up.")
    return [(before, part) for before, part in (*parts, (before, text[start:].strip())) if part]


def stems(text: str) -> list[str]:
    """The words, spelt alike for one and for several."""
    return list(map(_stem, _WORD.findall(text.casefold())))


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return re.sub("(?<=..)(?:e?s|e)$", "", re.sub("(?:ves|fe)$", "f", word)).rstrip("s")
