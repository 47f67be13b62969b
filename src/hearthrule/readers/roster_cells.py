"""Reads one field of a character sheet as people type it, in a roster's cell, a form or an option."""

import re
from collections.abc import Callable, Iterable, Mapping

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.errors import InputError, quote
from hearthrule.readers.character_sheet import FIELDS, LABELS, SCORES, SheetDraft

FEET = r"(?:ft\.?|feet|['’′])"
_LONGEST = 2_000
_NONE = ("none", "no", "n", "false", "nil")
_YES = ("yes", "y", "true", "x", "shield", "✓", "✔")
_UNITS = {
    "level": "st|nd|rd|th",
    "hp": "hp",
    "max_hp": "hp",
    "rations": "days?",
    "gold": "gp|gold",
    "xp": "xp",
}
# A mark followed by three digits groups thousands, since no field holds a fraction.
_NUMBER = r"([-+]?) ?([1-9][0-9]{0,2}([,.'’ ])[0-9]{3}(?:\3[0-9]{3}){0,3}|[0-9]{1,12})(?:[.,]0{1,2})?"


def draft_of(typed: Mapping[str, object], spells: Iterable[str] = ()) -> SheetDraft:
    """From a form or options, where an empty value asks for the default. `spells` are those known already."""
    draft = SheetDraft()
    for field, value in typed.items():
        with draft.checking(field):
            if not isinstance(value, str):
                draft.put(field, value)
            elif not value.strip():
                draft.values.setdefault(field, None)
            else:
                read_cell(draft, field, value, spells)
    return draft


def read_cell(draft: SheetDraft, field: str, cell: str, spells: Iterable[str] = ()) -> None:
    """Names from the group's tables, such as a class or a weapon, are left as text for the campaign."""
    if field in ("name", "notes"):
        return draft.put(field, cell.strip())
    is_list = FIELDS[field].kind.is_list
    if len(cell) > _LONGEST * (10 if is_list else 1):
        raise InputError("That is far too long.")
    text = " ".join(plain_signs(cell.strip().replace("\n", ";") if is_list else cell).split())
    if text.lower() in _NONE and FIELDS[field].default in (0, (), "none"):
        draft.put(field, FIELDS[field].default)
    elif text.lower() in _NONE:
        draft.values.setdefault(field, None)
    elif field == "spells":
        draft.put(field, [_spell(draft, item) for item in _items(text, spells)])
    elif field == "skills":
        draft.put(field, list(map(_skill, _items(text))))
    elif isinstance(FIELDS[field].default, str):
        draft.put(field, text)
    else:
        _READERS.get(field, _number)(draft, field, text)
    return None


def _number(draft: SheetDraft, field: str, text: str) -> None:
    typed = re.fullmatch(rf"{_NUMBER} ?(?:{_UNITS.get(field, '')})?", text, re.IGNORECASE)
    draft.put(field, int(typed[1] + re.sub(r"\D", "", typed[2])) if typed else text)
    if typed and typed[3] == ".":
        draft.remarks.append(f"{LABELS[field]} {text} is read as {draft.values[field]}")


def _score(draft: SheetDraft, field: str, text: str) -> None:
    if both := re.fullmatch(r"([0-9]+) ?[(/]? ?(?:[-+][0-9]|(?<=[( ])0)\)?|[-+][0-9] ?\(([0-9]+)\)", text):
        text = both[1] or both[2]
    elif text[0] in "+-":
        raise InputError(f"Is {text} a modifier? Give the score itself, from 3 to 18.")
    _number(draft, field, text)


def _hit_points(draft: SheetDraft, field: str, text: str) -> None:
    if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}-[A-Za-z]{3}", text):
        raise InputError("The spreadsheet has made a date of it. Type it as 9 of 12, or add a Max HP column.")
    if both := re.fullmatch("([^/]+?) ?(?:/| of ) ?([^/]+)", text):
        text = both[1]
        _number(draft, "max_hp", both[2])
    _number(draft, field, text)


def _speed(draft: SheetDraft, field: str, text: str) -> None:
    """A turn's move is three rounds', and an inch is ten feet of it."""
    feet, text = rf"([0-9]{{1,5}})(?:[.,]0+)? ?{FEET}?", text.lower()
    if pair := re.fullmatch(rf"{feet} ?[(/] ?{feet}\)?", text):
        a_round, a_turn = sorted(map(int, pair.groups()))
        if a_turn // 3 != a_round:
            raise InputError(
                "A pair is feet a turn and a third of that, as in 120' (40'). Or give one speed."
            )
    elif inches := re.fullmatch('([0-9]{1,3}) ?["”″]', text):
        a_round = int(inches[1]) * 10 // 3
    elif one := re.fullmatch(rf"{feet}(?: ?(?:/|a |per ) ?(round|turn))?", text):
        a_round = int(one[1]) // (3 if one[2] == "turn" else 1)
    else:
        raise InputError("Speed is written as 40 ft a round, or as 120' (40').")
    draft.put(field, a_round)
    if not re.search(rf"\b{a_round}(?![0-9])", text):
        draft.remarks.append(f"speed {text} is read as {a_round} ft a round")


def _shield(draft: SheetDraft, field: str, text: str) -> None:
    if magic := re.fullmatch(r"shield ?\+ ?([0-9])|\+([0-9]) shield", text.lower()):
        draft.put(field, 1 + int(magic[1] or magic[2]))
    else:
        _number(draft, field, "1" if text.lower() in _YES else text)
    if "+" in text:
        draft.remarks.append(f"the shield {quote(text)} adds {draft.values[field]} to AC in all")


def _items(text: str, whole: Iterable[str] = ()) -> list[str]:
    """Commas part a list only if lines or semicolons do not, and never within brackets or a known name.

    Nor does one before a measure, as in `Silence, 15' radius`.
    """
    names = (plain_signs(entry.rpartition(" ")[0]) for entry in whole if "," in entry)
    kept = "|".join([*map(re.escape, names), r"\([^()]*\)", rf", ?[0-9]+[- ]?(?:{FEET}|foot)"])
    items = re.findall(rf"(?:{kept}|[^{';' if ';' in text else ','}])+", text, re.IGNORECASE)
    return [item.strip(" ,") for item in items if item.strip(" ,")]


def _skill(item: str) -> str:
    typed = re.fullmatch(
        r"(?P<name>[^\W\d](?:\D*[^-+\d :(])?)[ :]*(?P<open>\()?(?P<bonus>[-+]? ?[0-9]{1,3})(?(open)\))", item
    ) or re.fullmatch(r"(?P<bonus>[-+]? ?[0-9]{1,3}) (?P<name>[^\W\d]\D*)", item)
    if not typed:
        raise InputError(f"{quote(item)} is not a skill with its modifier. Write them like Ride +6; Jump +3.")
    return f"{typed['name']} {int(typed['bonus'].replace(' ', '')):+}"


def _spell(draft: SheetDraft, item: str) -> str:
    typed = re.fullmatch(
        r"(.+?):?(?: | ?\()(?:level |lvl |l)?([1-9])(?:st|nd|rd|th)?(?: level)?\)?", item, re.IGNORECASE
    )
    name, level = (typed[1], typed[2]) if typed else (item, "1")
    if not name[0].isalpha() or re.search(r"[0-9]\)?$|[0-9],| [x×]$", name):
        raise InputError(f"{quote(item)} is not a spell with its level. Write them like Sleep 1; Web 2.")
    if "," in name or not typed:
        draft.remarks.append(f"{quote(item)} is read as one spell, of level {level}")
    return f"{name} {level}"


_READERS: dict[str, Callable[[SheetDraft, str, str], None]] = {
    **dict.fromkeys(SCORES, _score),
    "hp": _hit_points,
    "speed": _speed,
    "shield": _shield,
}
