"""Reads one cell of a roster, as people type it."""

import re
from collections.abc import Callable

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.errors import InputError, quote

Values = dict[str, object]
"""What a cell says, by the character sheet's fields. `sword +1` fills two."""

_LONGEST = 2_000
_BLANK = ("", "-", "--", "n/a", "none")
_YES = ("yes", "y", "true", "x", "shield", "✓", "✔")
_NO = ("no", "n", "false")
_UNITS = {
    "level": "st|nd|rd|th",
    "hp": "hp",
    "max_hp": "hp",
    "speed": r"ft\.?|feet|['’′]",
    "rations": "days?",
    "gold": r"gp|gold",
    "xp": "xp",
}
_SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# A mark followed by three digits groups thousands, since no field holds a fraction.
_NUMBER = r"([-+]?) ?([1-9][0-9]{0,2}([,.'’ ])[0-9]{3}(?:\3[0-9]{3}){0,3}|[0-9]{1,12})(?:[.,]0{1,2})?"


def read_cell(field: str, cell: str) -> Values:
    if len(cell) > _LONGEST:
        raise InputError(f"It is past the limit of {_LONGEST:,} characters.")
    if field == "name":
        return {field: " ".join(cell.split())}
    text = " ".join(plain_signs(cell.replace("\n", ";") if field in ("skills", "spells") else cell).split())
    if text.lower() in _BLANK:
        return {}
    if field in _READERS:
        return _READERS[field](text)
    if field in ("mount", "barding"):
        return {field: "none" if text.lower() in _NO else text.lower()}
    if field in _SCORES:
        # The modifier in `16 (+2)` follows from the score.
        text = re.sub(r" ?\((?:[-+][0-9]|0)\)$", "", text)
    return {field: _number(field, text)}


def is_blank(cell: str) -> bool:
    return plain_signs(cell).lower() in _BLANK


def _number(field: str, text: str) -> int | str:
    """The number, or else the text as it is, for the character sheet to refuse."""
    typed = re.fullmatch(rf"{_NUMBER} ?(?:{_UNITS.get(field, '')})?", text, re.IGNORECASE)
    return int(typed[1] + re.sub(r"\D", "", typed[2])) if typed else text


def _hit_points(text: str) -> Values:
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}-[A-Za-z]{3}", text):
        raise InputError("The spreadsheet has made a date of it. Type it as 9 of 12, or add a Max HP column.")
    if both := re.fullmatch("([^/]+?) ?(?:/| of ) ?([^/]+)", text):
        return {"hp": _number("hp", both[1]), "max_hp": _number("max_hp", both[2])}
    return {"hp": _number("hp", text)}


def _speed(text: str) -> Values:
    # `120' (40')` is feet a turn, then feet a round.
    both = re.fullmatch(rf"[0-9]+ ?(?:{_UNITS['speed']})? ?\(([^()]+)\)", text)
    return {"speed": _number("speed", both[1] if both else text)}


def _class(text: str) -> Values:
    if both := re.fullmatch(r"(\D*[^\W\d])[ /]([0-9]{1,2})", text):
        return {"character_class": both[1].lower(), "level": int(both[2])}
    return {"character_class": text.lower()}


def _armour(text: str) -> Values:
    if both := re.fullmatch("(.*?) ?(?:[+&,]| and| with) ?shield", text.lower()):
        return {"armour": both[1] or "none", "shield": 1}
    return {"armour": "none" if text.lower() in _NO else text.lower()}


def _shield(text: str) -> Values:
    word = text.lower()
    return {"shield": int(word in _YES) if word in _YES + _NO else _number("shield", text)}


def _weapon(text: str) -> Values:
    text = text.lower()
    # The plus of dice such as `1d8+1` is part of the damage.
    typed = re.fullmatch(r"(?P<name>\D*[^\W\d]),? ?\(?(?P<plus>[-+] ?[0-9]+)\)?", text) or re.fullmatch(
        r"(?P<plus>[-+] ?[0-9]+) (?P<name>\D+)", text
    )
    return {"weapon": typed["name"], "magic": _number("magic", typed["plus"])} if typed else {"weapon": text}


def _items(text: str) -> list[str]:
    """Commas part a list only if semicolons do not, and never within brackets."""
    separator = ";" if ";" in text else ","
    items = re.findall(rf"(?:\([^()]*\)|[^{separator}])+", text)
    return [item.strip(" ,") for item in items if item.strip(" ,")]


def _skills(text: str) -> Values:
    skills = []
    for item in _items(text):
        typed = re.fullmatch(
            r"(?P<name>[^\W\d](?:\D*[^-+\d :(])?)[ :]*(?P<open>\()?(?P<bonus>[-+]? ?[0-9]{1,3})(?(open)\))",
            item,
        ) or re.fullmatch(r"(?P<bonus>[-+]? ?[0-9]{1,3}) (?P<name>[^\W\d]\D*)", item)
        if not typed:
            raise InputError(
                f"{quote(item)} is not a skill with its modifier. Write them like Ride +6; Jump +3."
            )
        skills.append(f"{typed['name']} {int(typed['bonus'].replace(' ', '')):+}")
    return {"skills": tuple(skills)}


def _spells(text: str) -> Values:
    spells = []
    for item in _items(text):
        typed = re.fullmatch(
            r"(.+?):?(?: | ?\()(?:level |lvl |l)?([0-9])(?:st|nd|rd|th)?(?: level)?\)?", item, re.IGNORECASE
        )
        name, level = (typed[1], typed[2]) if typed else (item, "1")
        if not name[0].isalpha() or re.search(r"[0-9]\)?$|[0-9],| [x×]$", name):
            raise InputError(
                f"{quote(item)} is not a spell with its level. Write them like Sleep 1; Sleep 1; Web 2."
            )
        spells.append(f"{name} {level}")
    return {"spells": tuple(spells)}


_READERS: dict[str, Callable[[str], Values]] = {
    "character_class": _class,
    "hp": _hit_points,
    "speed": _speed,
    "armour": _armour,
    "shield": _shield,
    "weapon": _weapon,
    "skills": _skills,
    "spells": _spells,
}
