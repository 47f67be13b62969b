"""Reads the range of numbers that heads a table's row."""

import math
import re
from unicodedata import normalize

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.engine.rule.table import Span

_N = r"([-+]?[0-9]{1,9})(?:\.0+)?"
_BETWEEN = re.compile(rf"{_N} ?(?:-|to|through|thru|\.\.\.?|\u2026|~) ?{_N}")
_UP = re.compile(
    rf"{_N} ?(?:\+|(?:or|and|&) (?:more|higher|greater|above|over|up))|(?:>=|\u2265|at least) ?{_N}"
)
_DOWN = re.compile(
    rf"{_N} ?(?:-|(?:or|and|&) (?:less|lower|fewer|below|under))|(?:<=|\u2264|up to|at most) ?{_N}"
)
_PAST = re.compile(rf"(<|>|under|below|less than|over|above|more than) ?{_N}")
_PAIR = re.compile(rf"{_N} ?(?:,|or|/) ?{_N}")
# PDFs give a soft hyphen for a dash, and web pages leave joiners around one.
_RARE_SIGNS = str.maketrans("\u00ad\u2043\u2e3a\u2e3b\u2500", "-----", "\u200b\u200e\u200f\u2060\ufeff")


def read_span(text: str, zero_is: int | None = None) -> Span | None:
    """The range, or `None` if the text is not one. `00` is 100, and a last `0` may be `zero_is`."""
    text = " ".join(plain_signs(normalize("NFKC", text).translate(_RARE_SIGNS)).lower().split())
    if re.fullmatch(_N, text):
        return Span(_number(text, zero_is), _number(text, zero_is))
    if found := _BETWEEN.fullmatch(text) or _PAIR.fullmatch(text):
        low, high = int(found[1]), _number(found[2], zero_is)
        return Span(low, high) if low + 1 == high or (low <= high and found.re is _BETWEEN) else None
    if found := _UP.fullmatch(text):
        return Span(_number(found[1] or found[2]), math.inf)
    if found := _DOWN.fullmatch(text):
        return Span(-math.inf, _number(found[1] or found[2]))
    if found := _PAST.fullmatch(text):
        rising = found[1] in (">", "over", "above", "more than")
        return Span(int(found[2]) + 1, math.inf) if rising else Span(-math.inf, int(found[2]) - 1)
    return Span(-math.inf, math.inf) if text == "any" else None


def _number(digits: str, zero_is: int | None = None) -> int:
    if digits in ("00", "000"):
        return int("1" + digits)
    return zero_is if digits == "0" and zero_is else int(digits.partition(".")[0])
