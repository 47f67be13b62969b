"""Finds a sheet's class, armour, weapon and mount in the group's tables, as people write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hearthrule.engine.rule.table import Catalog
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, quote
from hearthrule.readers.character_sheet import LABELS, SheetDraft
from hearthrule.rulebook.characters import ARMOURS, CLASSES, WEAPONS
from hearthrule.rulebook.chases import BURDENS, MOUNTS
from hearthrule.rulebook.fighters import weapon_dice

_OTHER_NAMES = {
    "fighter": "f, ftr, fighting man, warrior",
    "cleric": "c, clr, priest",
    "thief": "t, thf, rogue",
    "magic-user": "mu, mage, wizard",
    "halfling": "hobbit",
    "none": "no, unarmoured, unarmored, robe, clothes, clothing",
    "chain": "chainmail",
    "plate": "platemail",
    "sword": "longsword, broadsword",
    "two-handed sword": "greatsword, great sword, 2h sword, 2-handed sword",
    "staff": "quarterstaff",
    "pole arm": "halberd, glaive, pike",
    "dagger": "knife",
}
_HIRELING = re.compile(
    r"(?i)hireling|normal (?:human|man)|n[hm]|commoner|porter|torch[- ]?bearer|m[ae]n[- ]at[- ]arms"
)
_PLUS = r"(?<![\w)])[-+] ?[0-9]{1,2}\b(?!-)|\+[0-9]{1,2}\b"
_DAMAGE = r"(?i)\b([0-9]{0,3}d[0-9]{1,4})\b(?: ?([-+]) ?([0-9]{1,3}))?"


def settle_gear(dice: Dice, draft: SheetDraft) -> None:
    """Put each name as its table has it. `Thief 3` or `sword +1` fills a second field too."""
    for field, (shelf, read) in _READERS.items():
        if typed := draft.values.get(field):
            del draft.values[field]
            table, kept = shelf(dice), len(draft.asides)
            with draft.checking(field):
                draft.values[field] = table[typed].name if typed in table else read(dice, draft, typed)
            # Where any word found no place, the notes keep the cell as it was written.
            if draft.asides[kept:]:
                draft.asides[kept:] = [f"{LABELS[field].title()}: {typed}"]


def _named(table: Catalog[Any], draft: SheetDraft, field: str, typed: str) -> str:
    """By another spelling or a start, or else by the one name among its words. A guess is remarked on."""
    typed = typed.strip(" ,&+") or "none"
    if typed in table:
        return str(table[typed].name)
    words = _words(typed)
    known = [
        (_words(spelling), name)
        for name in table.names
        for spelling in (name, *_OTHER_NAMES.get(name, name).split(", "))
    ]
    same = {name for own, name in known if "".join(own) == "".join(words) or sorted(own) == sorted(words)}
    begun = {name for name in table.names if len(typed) > 1 and name.lower().startswith(typed.lower())}
    # One letter stands for a name only when it stands alone.
    within = [
        (set(own), name)
        for own, name in known
        if len("".join(own)) > 1
        if set(own) <= set(words) or "".join(own) in words
    ]
    fullest = {name for own, name in within if not any(own < other for other, _ in within)}
    found = same or fullest or (begun if field == "character_class" else set())
    name = min(found) if len(found) == 1 else table[typed].name
    draft.remarks.append(f"{LABELS[field]} {quote(typed)} is read as {name}")
    if fullest and not same:
        draft.asides.append(typed)
    return str(name)


def _words(text: str) -> list[str]:
    found = re.findall(r"[^\W_]+", text.casefold())
    return [word.removesuffix("s") for word in found if word not in ("armour", "armor", "mail")] or found


def _taken(pattern: str, text: str) -> tuple[re.Match[str] | None, str]:
    """The first match, and the text without it or the brackets that it leaves empty."""
    rest = re.sub(pattern, " ", text, count=1)
    return re.search(pattern, text), " ".join(re.sub(r"\([ ,]*\)", "", rest).split())


def _class(dice: Dice, draft: SheetDraft, typed: str) -> str:
    level, rest = _taken(
        r"(?i)(?:\b(?:level|lvl|l) ?)?(?<![0-9])([0-9]{1,3})(?:st|nd|rd|th)?\b(?:[- ]level)?", typed
    )
    if re.search("[0-9]", rest) or not rest:
        raise InputError("A character has one class, and perhaps its level, as in Thief 3.")
    if level:
        draft.put("level", level[1])
    if _HIRELING.fullmatch(rest.strip(" /")) and not draft.values.get("level"):
        draft.put("level", 0)
        draft.remarks.append(f"{quote(typed)} is read as level 0, and as a fighter once they gain a level")
        return "fighter"
    return _named(CLASSES(dice), draft, "character_class", rest.strip(" /"))


def _armour(dice: Dice, draft: SheetDraft, typed: str) -> str:
    shield, rest = _taken(
        r"(?i)(?:\b(?:and|with) |w/ ?)?(?:\b(no) |\+([0-9]) )?\bshield\b(?: ?\+([0-9]))?", typed
    )
    if shield:
        draft.put("shield", 0 if shield[1] else 1 + int(shield[2] or shield[3] or 0))
    plus, rest = _taken(_PLUS, rest)
    if re.search(_PLUS, rest):
        raise InputError("Armour has at most one plus, as in Chain +1.")
    name = _named(ARMOURS(dice), draft, "armour", rest)
    return f"{name} {int(plus[0].replace(' ', '')):+}" if plus else name


def _weapon(dice: Dice, draft: SheetDraft, typed: str) -> str:
    """Dice alone, or a name with perhaps a plus and its dice. Of several weapons, the first is in hand."""
    # As dice, 1-8 would be a subtraction and 1d8/1d12 a division.
    if re.search(r"(?i)(?<![d0-9])[0-9]+ ?- ?[0-9]|[0-9] ?/ ?[0-9]*d[0-9]", typed):
        raise InputError("Give a weapon's damage as one set of dice, such as 1d8.")
    with suppress(InputError):
        weapon_dice(dice, typed)
        if typed[0] not in "+-":
            return typed.lower()
    table = WEAPONS(dice)
    first, *others = re.split(r"(?:[,;/&]| and | or )(?![^()]*\))(?! ?[-+]?[0-9]*(?:d[0-9]+)?$)", typed)
    # `Sword, short` is one weapon.
    if others and any(
        sorted(_words(name)) == sorted(_words(_taken(_PLUS, f"{first} {others[0]}")[1]))
        for name in table.names
    ):
        first = f"{first},{others.pop(0)}"
    if others:
        draft.remarks.append(f"of the weapons {quote(typed)}, the first is in hand")
        draft.asides.extend(others)
    damage, rest = _taken(_DAMAGE, first)
    plus, rest = _taken(_PLUS, rest)
    if plus:
        draft.put("magic", plus[0])
    if re.search(r"(?i)\b[0-9]*d[0-9]|[-+] ?[0-9]", rest) or not re.search(r"[^\W\d]", rest):
        raise InputError("A weapon is a name with perhaps a plus and its dice, as in Sword +1 (1d8).")
    if not damage:
        try:
            return _named(table, draft, "weapon", rest)
        except InputError as error:
            raise InputError(f"{error} For any other weapon, give its dice too: {rest} (1d6).") from None
    if damage[2] and int(damage[2] + damage[3]) != draft.values.get("magic"):
        raise InputError(
            f"Is the {damage[2]}{damage[3]} from Strength or from magic? Play adds both, so give the dice "
            "alone, and any magic beside the name, as in Sword +1 (1d8)."
        )
    stated, trial = re.sub("^d", "1d", damage[1].lower()), SheetDraft()
    with suppress(InputError):
        if table[_named(table, trial, "weapon", rest)].damage == stated:
            return _named(table, draft, "weapon", rest)
    draft.remarks.append(
        f"no {quote(rest)} in the weapons table deals {stated}, so it is a plain {stated} melee weapon"
    )
    draft.asides.append(rest)
    return weapon_dice(dice, stated)[0]


def _mount(dice: Dice, draft: SheetDraft, typed: str) -> str:
    return typed if re.fullmatch("[0-9]{1,4}", typed) else _named(MOUNTS(dice), draft, "mount", typed)


def _barding(dice: Dice, draft: SheetDraft, typed: str) -> str:
    return _named(BURDENS(dice), draft, "barding", typed)


_READERS: dict[str, tuple[Callable[[Dice], Catalog[Any]], Callable[[Dice, SheetDraft, str], str]]] = {
    "character_class": (CLASSES, _class),
    "armour": (ARMOURS, _armour),
    "weapon": (WEAPONS, _weapon),
    "mount": (MOUNTS, _mount),
    "barding": (BURDENS, _barding),
}
