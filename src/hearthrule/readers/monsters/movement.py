"""Reads old-school movement, such as `90' (30') / 180' (60') flying`."""

import re

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.figures import chosen_speed

_FEET = r"(?:'|ft\.?|feet)"
_RATE = re.compile(
    rf"(?P<before>[a-z]+)?:? ?(?P<rate>[0-9]{{1,4}}) ?(?:(?P<inches>\"|'')|(?P<feet>{_FEET}))?"
    rf"(?: ?\((?P<round>[0-9]{{1,4}}) ?{_FEET}?\)| (?:a|per) (?P<per>round|turn))? ?(?P<after>[a-z][a-z ]*)?"
)
_ON_FOOT = ("", "walk", "walking")
_MOST_INCHES = 24
_LEAST_A_TURN = 90


def read_movement(text: str) -> tuple[int, str]:
    """Feet a round, and a note of other modes and of any conversion."""
    if text.lower() in ("none", "nil", "immobile"):
        return 0, ""
    modes: dict[str, int] = {}
    as_printed = False
    spelt = re.sub(r" ?/ ?(round|turn)", r" a \1", text.lower())
    for part in re.split(r"[/,;]| or ", spelt):
        rate = _RATE.fullmatch(part.strip())
        if not rate:
            raise InputError(f"Cannot read the movement {quote(text)}. Write it like 120' (40').")
        mode = rate["before"] or rate["after"] or ""
        mode = "walk" if mode in _ON_FOOT else mode
        as_printed |= mode in modes or not (rate["round"] or rate["per"])
        if mode not in modes:
            modes[mode] = _feet_a_round(rate)
    speed, note = chosen_speed(modes)
    return speed, f"Movement {text} is read as {speed} ft a round. {note}".strip() if as_printed else note


def _feet_a_round(rate: re.Match[str]) -> int:
    number = int(rate["rate"])
    if rate["round"]:
        return int(rate["round"])
    if rate["per"] == "round" or number == 0:
        return number
    # The oldest books give inches on the table, each 10 feet a turn.
    if rate["inches"] or (number <= _MOST_INCHES and not rate["feet"] and not rate["per"]):
        return number * 10 // 3
    if rate["per"] or number >= _LEAST_A_TURN:
        return number // 3
    raise InputError(
        f"Movement {number} could be feet a turn or feet a round. "
        f"Write {number}' ({number // 3}') or {number * 3}' ({number}')."
    )
