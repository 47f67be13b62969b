"""Finds a table's dice: in a heading, or failing that from its rows."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from hearthrule.dice.expression import expression
from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.engine.rule.table import Span
from hearthrule.errors import InputError, quote

_TERM = r"[0-9]{0,5} ?[dw] ?(?:[0-9]{1,7}|%)(?:[kd][hl][0-9]{0,3})?|[0-9]{1,5}df"
_ATTACHED = r"(?:[0-9]{0,5}[dw]|[0-9]{1,5} d )(?:[0-9]{1,7}|%)(?:[kd][hl][0-9]{0,3})?|[0-9]{1,5}df"
_AMONG_WORDS = re.compile(rf"(?<![^\W_])(?:{_ATTACHED})(?: ?[-+*] ?(?:{_TERM}|[0-9]{{1,9}}))*(?![^\W_])")
_FILLER = re.compile(r"\b(?:roll|rolled|dice|die|result|total|range|on|a|min|low|from)\b|[\s:_()\[\]]")
_DIGIT_DICE = re.compile(r"\b1?d(666?)\b")
_COMMON_SIDES = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000)
_COMMON_SUMS: dict[tuple[float, float], str] = {(2, 8): "2d4", (2, 12): "2d6", (3, 18): "3d6"}


@lru_cache(maxsize=4096)
def dice_in(heading: str) -> tuple[str, str]:
    """The dice that a heading names, if any, and whatever else it says that might matter."""
    if len(heading) > 200:
        return "", heading
    text = plain_dice(heading).removeprefix("dice:").strip()
    if text in ("percentile", "percentile dice"):
        return "d100", ""
    if re.search(r"(?<![a-z])d ?[0-9({\[f]", text) and _is_dice(text):
        return text, ""
    if found := _AMONG_WORDS.search(text):
        return found[0], _FILLER.sub("", text[: found.start()] + " " + text[found.end() :])
    return "", heading


def only_dice(heading: str) -> str:
    """The dice, if the heading says nothing more."""
    dice, rest = dice_in(heading)
    return "" if rest else dice


def plain_dice(text: str) -> str:
    """One spelling for what books and tools write in several ways."""
    text = " ".join(plain_signs(text).lower().replace("\u00d7", "*").split())
    text = re.sub(r"(?<![a-z])w(?=[0-9%])", "d", text)
    return re.sub(r"(?<![a-z])d(?:%%?|00\b)", "d100", text)


def one_die(dice: str) -> int | None:
    """The sides, if the dice are a single die."""
    found = re.fullmatch("1?d([0-9]{1,7})", dice)
    return int(found[1]) if found else None


def settled_dice(dice: str, spans: Sequence[Span]) -> tuple[str, str]:
    """Notation that can be rolled, and a sentence if it took an assumption."""
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    if not dice:
        dice = _from_rows(low, high, spans)
        return dice, dice and f"No dice are named, so the rows {Span(low, high)} are rolled with {dice}."
    sides = one_die(dice)
    if sides in (10, 100) and (low, high + 1) == (0, sides):
        return f"{dice} % {sides}", f"The rows run from 0 to {high}, so {sides} on the die counts as 0."
    dice = _DIGIT_DICE.sub(lambda found: _digits_or_sides(found[1], spans, found[0] == dice), dice)
    parsed = expression(dice)
    if parsed.uses or parsed.is_test:
        raise InputError(
            f"A table is rolled with plain dice, such as d20 or 2d6+1, not {quote(dice)}. "
            "Give anything that varies as the modifier when you roll."
        )
    return dice, ""


def _is_dice(text: str) -> bool:
    try:
        parsed = expression(_DIGIT_DICE.sub("d6", text))
    except InputError:
        return False
    return not (parsed.uses or parsed.is_test or re.search(r"\[[^\W\d]", text))


def _from_rows(low: float, high: float, spans: Sequence[Span]) -> str:
    """Ranges that stop at 96 more likely lack a last row than call for a d96."""
    if low == 1 and (high in _COMMON_SIDES or len(spans) == high > 1):
        return "d(66)" if high == 66 else "d(666)" if high == 666 else f"d{high}"
    if (low, high) in ((11, 66), (111, 666)) and _are_digits(str(high), spans):
        return _digits_or_sides(str(high), spans, alone=True)
    return _COMMON_SUMS.get((low, high), "")


def _digits_or_sides(sixes: str, spans: Sequence[Span], alone: bool) -> str:
    if not _are_digits(sixes, spans):
        return f"d({sixes})"
    spelled = "d6*10+d6" if sixes == "66" else "d6*100+d6*10+d6"
    return spelled if alone else f"({spelled})"


def _are_digits(sixes: str, spans: Sequence[Span]) -> bool:
    """Whether no row is there only for numbers that a d6 to each digit cannot give."""
    least, most = int("1" * len(sixes)), int(sixes)
    for low, high in spans:
        if high < least or -math.inf < low < least:
            return False
        numbers = range(int(max(low, least)), int(min(high, most)) + 1)
        if numbers and not any(set(str(number)) <= set("123456") for number in numbers):
            return False
    return True
