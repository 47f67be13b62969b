"""Reads movement: rates, each with a unit and a way of moving, as in `90' (30') / 180' (60') flying`."""

import re
from functools import lru_cache
from typing import NamedTuple

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.games import NAME_THE_GAME, Game

_FEET = r"(?:'|ft\b\.?|feet\b)"
_OFF_FOOT = r"fl(?:y|ies|ight)|swim|burrow|climb|glid|jump|leap|tunnel|web|charg|water|air|dig|tree"
_ON_FOOT = r"walk|ground|land|foot|base|normal|run|hop|crawl|slither|hover|(?:un)?armou?r|quadruped|biped"
_TOKEN = re.compile(
    rf" ?(?:(?P<number>[0-9]{{1,4}})(?![0-9]) ?(?:(?P<inches>\"|'')|(?P<feet>{_FEET}))?"
    rf"(?: ?\( ?(?P<bracket>[0-9]{{1,4}}) ?{_FEET}? ?\)| ?(?:a |per |/ ?)(?P<per>round|turn))?"
    rf"|(?P<mode>(?:{_OFF_FOOT})[a-z]*):?|\((?P<suffix>(?:{_OFF_FOOT})[a-z]*)\)|(?P<parting>[/,;]|or\b|and\b)"
    rf"|\([^()]*[a-z][^()]*\)|in [a-z ]+ form|(?:{_ON_FOOT})[a-z]*:?|(?:in|on|when|while)\b)"
)
_MOST_INCHES = 24
_WIDEST_TURN = 30


class _Rate(NamedTuple):
    mode: str
    """Empty for walking."""
    typed: re.Match[str]


@lru_cache(maxsize=4096)
def read_movement(text: str, game: Game, is_descending: bool = False) -> tuple[int, str]:
    """Feet a round, and a note if there is more to it. `is_descending` rules out Basic Fantasy."""
    if text.lower() in ("none", "nil", "immobile", "-"):
        return 0, ""
    # Some adventures print only the bracket of `90' (30')`.
    if alone := re.fullmatch(rf"\( ?([0-9]{{1,4}}) ?{_FEET} ?\)", text):
        return int(alone[1]), ""
    rates = _rates(text)
    walking = [rate for rate in rates if not rate.mode and int(rate.typed["number"])]
    mode, typed = walking[0] if walking else _best(rates, text)
    speed = _feet_a_round(typed, game, is_descending)
    if mode:
        return speed, f"Movement: {text}. It does not walk, so its speed is that of its best mode, {mode}."
    is_plain = typed[0] == text.lower() and str(speed) == (typed["bracket"] or typed["number"])
    return speed, "" if is_plain else f"Movement: {text}, read as {speed} ft a round."


def _best(rates: list[_Rate], text: str) -> _Rate:
    """Of a monster that does not walk. A remark in brackets may then hold its speed: `0 (swim 24)`."""
    is_still = not any(int(rate.typed["number"]) for rate in rates)
    for remark in re.findall(r"\(([^()]*)\)", text.lower()):
        if re.search("[1-9]", remark) and (is_still or re.search(_OFF_FOOT, remark)):
            others = _rates(remark)
            if not all(rate.mode for rate in others):
                raise InputError(f"In its movement, {quote(text)}, say how it moves, like 0 (swim 24).")
            rates = rates + others
    return max(rates, key=lambda rate: int(rate.typed["number"]))


def _rates(text: str) -> list[_Rate]:
    """A mode belongs to the rate after it, or failing that to the one before."""
    rates: list[_Rate] = []
    spelt, at, mode, is_parted = text.lower() + ",", 0, "", True
    while token := _TOKEN.match(spelt, at):
        at = token.end()
        if token["number"]:
            if not (is_parted or mode or re.search("[a-z]$", spelt[: token.start("number")].rstrip(": "))):
                break
            rates.append(_Rate(mode, token))
            mode, is_parted = "", False
        elif token["parting"] or token["suffix"]:
            if (mode := token["suffix"] or mode) and rates and not rates[-1].mode and not is_parted:
                rates[-1] = _Rate(mode, rates[-1].typed)
            mode, is_parted = "", bool(token["parting"])
        mode = token["mode"] or mode
    if at < len(spelt) or not rates:
        like = "30 ft., fly 60 ft." if "ft" in text else "120' (40')."
        raise InputError(f"Cannot read the movement {quote(text)}. Write its speed like {like}")
    return rates


def _feet_a_round(typed: re.Match[str], game: Game, is_descending: bool) -> int:
    number, bracket = int(typed["number"]), int(typed["bracket"] or 0)
    if typed["per"] or not number:
        return number // 3 if typed["per"] == "turn" else number
    # The oldest books give inches on the table, each 10 feet a turn.
    is_inches = typed["inches"] or (number <= _MOST_INCHES and not typed["feet"] and not bracket)
    is_third = abs(number - 3 * bracket) <= 5
    if bracket and is_third and is_descending:
        return bracket
    if game.feet == "round" and not typed["inches"] and not (is_inches and number % 5):
        # Basic Fantasy's bracket is the distance that it needs to turn.
        return number
    if is_inches and game.feet != "round" and number <= 2 * _MOST_INCHES:
        return number * 10 // 3
    # With ascending armour class it may be Basic Fantasy, unless the bracket is too wide for a turning distance.
    is_plain = bracket > _WIDEST_TURN or (is_descending and number >= 90)
    is_a_turn = game.feet == "turn" or (not game.feet and is_plain)
    if is_a_turn and not is_inches and (is_third or not bracket):
        return bracket or number // 3
    readings = f"{number}' a round or {bracket or number // 3}' a round"
    raise InputError(
        f"Its movement, {typed[0].strip()}, could mean {readings}. Write whichever is right.",
        remedy=None if game.feet else NAME_THE_GAME,
    )
