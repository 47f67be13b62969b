"""Rolls the dice that are written in a table's result, as in "2d6 wolves"."""

import re
from collections.abc import Iterator
from itertools import islice

from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import FaceError, InputError, shorten

_MOST = 50
_DICE = r"(?:[0-9]{0,9}d|[0-9]{1,9}w)(?:[0-9]{1,9}|%)(?:[kd][hl][0-9]{0,3})?"
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,9})(?!\.?[0-9])"
# Uneven spaces are not arithmetic: "1d4 +1 arrows" are some magic arrows.
_OPERATOR = r"(?:[-+]| [-+] | ?[x*\u00d7] ?)"
_END = r"(?=(?:[cgspe]p|[hx]p|ft)?(?!\w))"
_IN_TEXT = re.compile(rf"(?<!\w){_DICE}(?:{_OPERATOR}(?:{_DICE}|{_NUMBER})){{0,20}}{_END}", re.IGNORECASE)
_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
# These speak of the dice themselves, or of dice that are thrown again and again.
_BEFORE_A_DIE = re.compile(r"\b(?:an?|rolls?|rolling|dmg|damage|hd):? $", re.IGNORECASE)
_AGAIN = re.compile(r"[^.;,]{0,40}?\b(?:per|each|every|an? (?:round|turn|hour|day))\b", re.IGNORECASE)


def dice_in(result: str) -> list[str]:
    """As notation, up to one more than are rolled."""
    return [_notation(written[0]) for written in _written(result)]


def with_numbers(result: str, dice: Dice) -> str:
    """The text with each total in the place of its dice, or beside those that must still be seen."""
    parts, taken = [], 0
    for count, written in enumerate(_written(result)):
        if count == _MOST:
            dice.note(f"Only the first {_MOST} dice in the result are rolled.")
            break
        notation, (start, end) = _notation(written[0]), written.span()
        try:
            total = f"{dice.roll(notation, 'In the result'):,}"
        except FaceError:
            raise
        except InputError as error:
            dice.note(f"{shorten(notation)} in the result is not rolled. {str(error).splitlines()[0]}")
            continue
        stays = _BEFORE_A_DIE.search(result[max(0, start - 12) : start]) or _AGAIN.match(result, end)
        parts += [result[taken:start], f"{result[start:end]} [{total}]" if stays else total]
        taken = end
    return "".join([*parts, result[taken:]])


def _written(result: str) -> Iterator[re.Match[str]]:
    return islice(_IN_TEXT.finditer(result.translate(_SIGNS)), _MOST + 1)


def _notation(written: str) -> str:
    return re.sub("[xX\u00d7]", "*", written.replace(",", ""))
