"""Says what a name that nothing has may have been meant as."""

import re

from hearthrule.dice.syntax import Name
from hearthrule.errors import LineError
from hearthrule.words.plain_speech import DOWNWARDS, UPWARDS
from hearthrule.words.settings import quoted
from hearthrule.words.steps import with_line_above
from hearthrule.words.syntax import Line

_JOINED = re.compile(r"\b(or|and)\s+$", re.IGNORECASE)
_ALONE = re.compile(r"\s*(?:$|[:,)#]|(?:or|and)\b)", re.IGNORECASE)
_BAR = re.compile(r"([<>!=]?=|[<>])\s*(-?[\w.]+)\s+(?:or|and)\s+$", re.IGNORECASE)
_BEFORE_TEXT = re.compile(
    r"(\bresult|\bsay|\bchoose|\bfor|\bgive \w+|\bof|(?<![<>])=|[,:])\s*$", re.IGNORECASE
)


def unknown_name(line: Line, name: Name, close: str | None, is_a_rule: bool, handed: str | None) -> LineError:
    """`close` is a name like it, and `handed` its usual value if play would fill it in."""
    key, (start, end) = name.key, name.span
    typed, before = line.text[start:end], line.text[:start]
    joined = _JOINED.search(before) if _ALONE.match(line.text, end) else None
    if joined and re.fullmatch(f"{UPWARDS}|{DOWNWARDS}", key):
        mark, bar = ">=" if re.fullmatch(UPWARDS, key) else "<=", _BAR.search(before)
        is_plain = bar and bar[1] in ("=", "==", mark)
        offers = [line.replaced((bar.start(), end), f"{mark} {bar[2]}")] if bar and is_plain else []
        return line.error(f"That test is written {mark}, as in d20 {mark} 15.", start, *offers)
    if handed is not None:
        given = f"given {key} = {handed or '...'}"
        offers = with_line_above(line, given, "which play fills in") if handed else []
        problem = f"Play fills in {typed} once the rule has a line {given} at the top, with a usual value for the odds."
        return line.error(f"Nothing is called {typed}. {problem}", start, *offers)
    offers, hint = [], f"A line such as given {key} = 0 would make it a setting."
    if close:
        offers.append(line.replaced(name.span, close))
    elif is_a_rule:
        offers.append(line.replaced(name.span, f"{typed}()", "for that rule's outcome"))
    if _BEFORE_TEXT.search(before):
        hint = hint if offers else f"If it is text, it goes in quotes. {hint}"
        offers.append(line.replaced(name.span, quoted(typed), "for text"))
    if joined:
        hint = f"Each side of {joined[1]} must be a whole test. A line such as given {key} = no would make it one."
    else:
        offers += with_line_above(line, f"given {key} = 0", "for a new setting")
    return line.error(
        f"Nothing is called {typed}. {f'Did you mean {close}?' if close else hint}", start, *offers
    )
