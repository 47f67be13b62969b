"""Rolls the dice that are written in a table's result, as in "2d6 wolves"."""

import re
from itertools import islice

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import FaceError, InputError, shorten

_MOST = 50
_DICE = r"(?:[0-9]{0,9}d|[0-9]{1,9}w)(?:[0-9]{1,9}|%)(?:[kd][hl][0-9]{0,3})?"
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,9})(?!\.?[0-9])"
# Uneven spaces are not arithmetic: "1d4 +1 arrows" are some magic arrows.
_OPERATOR = r"(?:[-+]| [-+] | ?[x*\u00d7] ?)"
_END = r"(?=(?:[cgspe]p|[hx]p|ft)?(?!\w))"
_IN_TEXT = re.compile(rf"(?<!\w){_DICE}(?:{_OPERATOR}(?:{_DICE}|{_NUMBER})){{0,20}}{_END}", re.IGNORECASE)


def dice_in(result: str) -> list[str]:
    """As notation, up to one more than are rolled."""
    found = islice(_IN_TEXT.finditer(plain_signs(result)), _MOST + 1)
    return [re.sub("[xX\u00d7]", "*", written[0].replace(",", "")) for written in found]


def roll_dice_in(result: str, dice: Dice) -> None:
    found = dice_in(result)
    for notation in found[:_MOST]:
        try:
            dice.roll(notation, "In the result")
        except FaceError:
            raise
        except InputError as error:
            dice.note(f"{shorten(notation)} in the result is not rolled. {str(error).splitlines()[0]}")
    if found[_MOST:]:
        dice.note(f"Only the first {_MOST} dice in the result are rolled.")
