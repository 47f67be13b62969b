"""Reads armour class, which old-school books count downwards and later ones upwards."""

import re
from typing import Literal, NamedTuple

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.errors import InputError, quote

Scale = Literal["ascending", "descending"]

# No armour and the worst Dexterity.
WORST_DESCENDING = 12
_BOTH_SCALES = 19
_TYPED = re.compile(r"([-+]?[0-9]{1,2})(?![0-9]|[.,][0-9])(?: ?[\[(] ?\+?(-?[0-9]{1,2}) ?[\])])?")


class ArmourClass(NamedTuple):
    number: int
    is_bare: bool
    """Whether its scale is unsaid. If not, `number` is ascending."""
    rest: str

    def ascending(self, scale: Scale | None) -> int:
        if not self.is_bare:
            return self.number
        if scale == "descending":
            if self.number > WORST_DESCENDING:
                raise InputError(
                    f"AC {self.number} is too high to be descending. "
                    f"If it is ascending, write {_BOTH_SCALES - self.number} [{self.number}]."
                )
            return _BOTH_SCALES - self.number
        if self.number < 0:
            raise InputError(
                f"AC {self.number} is too low to be ascending. "
                f"If it is descending, write {self.number} [{_BOTH_SCALES - self.number}]."
            )
        return self.number


def refuse_descending(typed: int, usual: int) -> None:
    """`usual` is the ascending figure that the sheet's armour, shield and Dexterity come to."""
    if typed < 10 and typed <= usual - 3:
        raise InputError(
            f"AC {typed} looks descending, and armour class counts upwards here. "
            f"Write {_BOTH_SCALES - typed} for that, or leave it out to have {usual} from the armour."
        )


def read_armour_class(text: str) -> ArmourClass:
    """The armour class that the text starts with."""
    text = plain_signs(text)
    typed = _TYPED.match(text)
    if not typed:
        raise InputError(f"Armour class is written as 12 or as 7 [12], not {quote(text)}.")
    first, rest = int(typed[1]), text[typed.end() :].strip()
    if typed[2] is None:
        return ArmourClass(first, True, rest)
    second = int(typed[2])
    # Books in which no armour is AC 10 on both scales give pairs that add up to 20.
    if first + second not in (_BOTH_SCALES, _BOTH_SCALES + 1):
        raise InputError(
            f"The two numbers of AC {typed[0]} disagree: descending {first} is ascending "
            f"{_BOTH_SCALES - first}. Correct one of them."
        )
    return ArmourClass(first if first > WORST_DESCENDING - 2 else second, False, rest)
