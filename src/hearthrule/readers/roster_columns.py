"""Tells which field of a character sheet a roster's column holds."""

import re
from collections.abc import Sequence

from hearthrule.readers.armour_class import Scale

_HEADERS = {
    "name": "character, character name, char name, pc, pc name, hero",
    "character_class": "class, cls, char class, class/level",
    "level": "lvl, lv, lev, character level",
    "hp": "hit points, hits, current hp, cur hp, curr hp, hp current, current hit points, hp now, hp/max",
    "max_hp": "hp max, maximum hp, max hit points, hit points max, maximum hit points, hit point maximum",
    "ac": "armour class, aac, ascending ac, ac ascending, dac, descending ac, ac descending",
    "speed": "spd, move, movement, mv, movement rate",
    "strength": "str",
    "dexterity": "dex",
    "constitution": "con",
    "intelligence": "int",
    "wisdom": "wis",
    "charisma": "cha, chr",
    "armour": "armour worn, armour type",
    "shield": "shield bonus",
    "weapon": "weapons, main weapon",
    "magic": "weapon bonus, magic bonus",
    "mount": "steed",
    "barding": "",
    "perception": "perc, perception bonus",
    "skills": "skill",
    "spells": "spell, spells known, spells prepared",
    "rations": "ration, food",
    "gold": "gp, gold pieces, coins",
    "xp": "exp, experience, experience points",
    "pool": "hd pool, hit dice pool",
    "notes": "note, comments, comment, remarks",
}
_UNIT = re.compile(r"[(\[](?:ft\.?|feet|gp|days|(?:ft|feet)(?:/| a | per )(?:round|turn))[)\]]")


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", _UNIT.sub("", header[:100].casefold())).replace("armor", "armour")


_FIELDS = {
    _key(spelling): field
    for field, spellings in _HEADERS.items()
    for spelling in (field, *spellings.split(", "))
    if spelling
}


def field_of(header: str) -> str | None:
    return _FIELDS.get(_key(header))


def fields_of(headers: Sequence[str]) -> list[str | None]:
    """A bare `Max` belongs to the column before it."""
    fields = list(map(field_of, headers))
    return [
        "max_hp" if before == "hp" and _key(header) in ("max", "maximum") else field
        for header, field, before in zip(headers, fields, [None, *fields], strict=False)
    ]


def scale_of(header: str) -> Scale | None:
    """The scale that the header of an armour class column states."""
    key = _key(header)
    if key == "aac" or "ascending" in key:
        return "ascending"
    return "descending" if key == "dac" or "descending" in key else None
