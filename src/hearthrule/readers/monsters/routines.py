"""Reads an old-school line of attacks, such as `[2 x claw (1d4), 1 x bite (2d8)] or breath`."""

import re

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.figures import DICE, notation
from hearthrule.readers.monsters.stats import Strike

_COUNT = re.compile(r"([0-9]{1,2})(?: ?(?:or|to|-) ?[0-9]{1,2})?(?: ?[×*] ?| ?[xX](?![a-z]) ?| (?=[^\W\d]))")
_NAMED = re.compile(r"(?P<name>[^\W\d][^\d()\[\]]*?)?:? ?(?:\((?P<effect>.*)\)|(?P<dice>\bd?[0-9].*))?")
_DAMAGE = re.compile(rf"({DICE})(?: ?hp\b| damage\b)?(.*)")
_DEEPEST = 3


def read_routine(text: str, bonus: int | None) -> tuple[Strike, ...]:
    """The attacks of one round. Wherever there is a choice, the first is taken."""
    if text.lower() in ("", "none", "nil", "0", "-"):
        return ()
    return tuple(_strikes(text, bonus))


def _strikes(text: str, bonus: int | None) -> list[Strike]:
    strikes = []
    for part in filter(None, _split(text, r"[,;/]| and | & |(?<=\)) \+ ")):
        first, *others = _split(part, r"(?<=\D) or |(?<=[0-9]) or (?![0-9]{1,2} ?[×xX])")
        if first.startswith("[") and first.endswith("]"):
            strikes += _strikes(first[1:-1], bonus)
        elif others and not re.search(r"\(|d[0-9]", first) and not _COUNT.match(others[0]):
            # In `1 x talons or beak (1d6)` the two names share the damage.
            strikes.append(_strike(f"{first} or {others[0]}", bonus))
        else:
            strikes.append(_strike(first, bonus))
    return strikes


def _split(text: str, separator: str) -> list[str]:
    """Split only outside brackets."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"[\[\]()]|{separator}", text):
        depth += (mark[0] in "[(") - (mark[0] in "])")
        if not 0 <= depth <= _DEEPEST:
            break
        if depth == 0 and mark[0] not in "])":
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    if depth:
        raise InputError(f"The brackets in its attacks, {quote(text)}, do not pair up.")
    return [*parts, text[start:].strip()]


def _strike(text: str, bonus: int | None) -> Strike:
    owner = re.match(r"([^\W\d]+): (?=[0-9]{1,2} ?[×xX] )", text)
    rest = text[owner.end() :] if owner else text
    counted = _COUNT.match(rest)
    rest = rest[counted.end() :] if counted else rest
    if re.fullmatch(DICE, rest) and not rest.isdigit():
        name, effect = "attack", rest
    elif (named := _NAMED.fullmatch(rest)) and (named["name"] or named["effect"]):
        name, effect = named["name"] or "attack", named["effect"] or named["dice"] or ""
    else:
        raise InputError(f"Cannot read the attack {quote(text)}. Write it like 2 × claw (1d4).")
    if counted and int(counted[1]) == 0:
        raise InputError(f"The attack {quote(text)} is made no times. Leave it out, or correct the number.")
    damage, special = _effect(effect.strip())
    name = f"{owner[1]} {name}" if owner else name
    return Strike(name.strip(), damage, int(counted[1]) if counted else 1, bonus, special)


def _effect(text: str) -> tuple[str, str]:
    """The damage, and whatever else a hit does."""
    if spread := re.match(r"([0-9]+)-([0-9]+)", text):
        raise InputError(f"Its damage {quote(spread[0])} is a range. Write it as dice, such as 1d6.")
    typed = _DAMAGE.fullmatch(text)
    if not typed:
        if re.search("[0-9]d[0-9]", text):
            raise InputError(f"Cannot read the damage in {quote(text)}. Put the dice first: 1d6 + poison.")
        return "", text
    if re.match(r"\w|\.[0-9]| ?/| ?[-×*]| (?:per|rounds?|turns?|levels?)\b", typed[2]):
        raise InputError(f"Cannot read the damage {quote(text)}. Write it like 1d6 or 1d6 + poison.")
    special = typed[2].strip(" +,;")
    return notation(typed[1], "damage"), "" if special.startswith("or ") else special.removeprefix("plus ")
