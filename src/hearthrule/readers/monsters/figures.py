"""The figures that every format of stat block has: dice, speeds and experience."""

import re
from collections.abc import Mapping

from hearthrule.dice.expression import prepared
from hearthrule.errors import InputError, quote

MOST_HIT_DICE = 100
_TERM = r"(?:[0-9]{0,3}[dD][1-9][0-9]{0,2}|[0-9]{1,5})"
DICE = rf"{_TERM}(?: ?[-+×x*] ?{_TERM}){{0,8}}(?![0-9])"
"""A pattern for dice or a flat number, as stat blocks print them."""
GROUPED = r"(?:[0-9]{1,3}(?:[,. ][0-9]{3}){1,2}|[0-9]{1,9})(?![0-9])"
"""A pattern for a whole number that may have its thousands marked."""


def notation(text: str, what: str) -> str:
    if re.fullmatch(DICE, text):
        dice = re.sub("[×x]", "*", text.replace(" ", "").lower())
        try:
            prepared(dice)
        except InputError:
            pass
        else:
            return dice
    raise InputError(f"Its {what} must be a number or dice such as 2d6+1, not {quote(text)}.")


def ungrouped(digits: str) -> int:
    return int(re.sub("[,. ]", "", digits))


def dice_count(hp: str) -> str:
    """The Hit Dice of a 5e monster, or nothing if its hit points are a flat number."""
    counts = [int(count or 1) for count in re.findall("([0-9]*)d", hp)]
    return str(sum(counts)) if 0 < sum(counts) <= MOST_HIT_DICE else ""


def chosen_speed(modes: Mapping[str, int]) -> tuple[int, str]:
    """Feet a round, and a note of any way of moving other than `walk`."""
    if not modes:
        raise InputError("It has no speed.")
    best = "walk" if modes.get("walk") else max(modes, key=modes.__getitem__)
    notes = [] if best == "walk" else [f"It does not walk: its speed is that of its best mode, {best}."]
    if others := [f"{mode} {feet} ft" for mode, feet in modes.items() if mode not in ("walk", best)]:
        notes.append(f"Other speeds: {', '.join(others)}.")
    return modes[best], " ".join(notes)


def modifier(score: int) -> int:
    return (score - 10) // 2
