"""Writes a draft onto a character's sheet, and names each default and each figure that follows."""

import re
from collections import Counter
from typing import Any
from unicodedata import normalize

from msgspec.structs import replace

from hearthrule.campaign.gear import settle_gear
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.kinds import Parsed
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.errors import InputError, listing, quote
from hearthrule.fight.combat_stats import arms, modifier
from hearthrule.fight.harm import revive
from hearthrule.fight.records import Character
from hearthrule.fight.sheet import (
    check,
    check_level,
    followed,
    full_slots,
    slots_after,
    start_counters,
    unused_figures,
    usual_figures,
)
from hearthrule.readers.armour_class import refuse_descending
from hearthrule.readers.character_sheet import FIELDS, LABELS, SCORES, SheetDraft
from hearthrule.rulebook.basic_characters import saves_of
from hearthrule.rulebook.characters import CLASSES, save_targets
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.slots import basic_slots

_DEFAULTS: dict[str, Any] = {field: parameter.default for field, parameter in FIELDS.items()} | {"name": ""}
_SKILL = Parameter("A skill", Parsed(Skill))
# These are rolled or earned, so only the game master can change them.
_STAYING = {"max_hp": ("character_class", "level", "constitution"), "xp": ("level",), "magic": ("weapon",)}


def written(play: Play, draft: SheetDraft, old: Character | None) -> Character | None:
    """A new character, or `old` with only what the draft gives and what follows. `None` if it has faults."""
    settle_gear(play.dice, draft)
    before = {field: getattr(old, field) for field in FIELDS} if old else _DEFAULTS
    given = {field: _DEFAULTS[field] if value is None else value for field, value in draft.values.items()}
    if "name" in given:
        given["name"] = " ".join(normalize("NFC", given["name"]).split())
    sheet: dict[str, Any] = before | given
    _check_together(play, draft, sheet)
    if draft.faults:
        return None
    usual = usual_figures(play.house, sheet)
    # A roster settles its scale for the whole column.
    if given.get("ac") not in (None, before["ac"]) and "ac" not in draft.places:
        with draft.checking("ac"):
            refuse_descending(given["ac"], usual["ac"])
    if old:
        sheet |= followed(play.house, before, sheet, given)
    sheet |= {field: value for field, value in usual.items() if sheet[field] is None}
    if sheet["hp"] is not None and sheet["hp"] < 0:
        draft.remarks.append(f"HP {sheet['hp']} is read as 0, which is down but alive")
    sheet["hp"] = sheet["max_hp"] if sheet["hp"] is None else max(0, min(sheet["hp"], sheet["max_hp"]))
    one = replace(old, **sheet) if old else Character(place=0, **sheet)
    start_counters(play.house, one)
    with draft.checking("name"):
        check(play.house, one)
        one.slots = slots_after(play.house, old, one) if old else full_slots(play.house, one)
    if old and one.hp > old.hp:
        one.wounds = 0
        if one.dead:
            revive(play, one)
            draft.remarks.append("alive again")
    return None if draft.faults else one


def told(play: Play, draft: SheetDraft, old: Character | None, one: Character) -> list[str]:
    """Lines on how the draft was read, and on all that the character has without its saying so."""
    lines = [f"{one.name}: {remark}." for remark in draft.remarks]
    unused = unused_figures(play.house) - draft.values.keys()
    if old is None:
        unsaid = [
            field for field in FIELDS if draft.values.get(field) is None and field not in ("notes", *unused)
        ]
        return lines + [f"{one.name}, by default: {words}." for words in [_defaults(one, unsaid)] if words]
    was, now = _figures(play, old), _figures(play, one)
    changes = {
        key: _change(key, was[key], now[key]) for key in now if was[key] != now[key] and key not in unused
    }
    asked = [changes.pop(field) for field in FIELDS if field in draft.values and field in changes]
    staying = [
        f"{LABELS[field]} {now[field]:,}"
        for field, causes in _STAYING.items()
        if field not in draft.values and now[field] and any(was[cause] != now[cause] for cause in causes)
    ]
    for lead, parts in (("", asked), (", as a result", [*changes.values()]), (", unchanged", staying)):
        if parts:
            lines.append(f"{one.name}{lead}: {'; '.join(parts)}.")
    return lines


def _check_together(play: Play, draft: SheetDraft, sheet: dict[str, Any]) -> None:
    """A field that could not be read has its fault already, and earns its neighbours none."""
    unread, given = {fault.parameter for fault in draft.faults}, draft.values
    with draft.checking("name"):
        name = sheet["name"]
        if not name.strip("-_ ") and "name" not in unread:
            raise InputError("A character needs a name.")
        if len(name) > 60 or re.search("[,;]", name):
            raise InputError(
                f"A name has 1 to 60 characters, with no comma or semicolon, unlike {quote(name)}."
            )
    with draft.checking("level" if "level" in given else "character_class"):
        CLASSES(play.dice)[sheet["character_class"]]
        is_moved = given.keys() & {"level", "character_class"} and "character_class" not in unread
        if is_moved:
            check_level(play.house, sheet["character_class"], sheet["level"])
    with draft.checking("hp"):
        if sheet["max_hp"] and (given.get("hp") or 0) > sheet["max_hp"] and "max_hp" not in unread:
            raise InputError(f"Hit points of {sheet['hp']} are above the maximum of {sheet['max_hp']}.")
    with draft.checking("skills"):
        for entry in given.get("skills") or ():
            _SKILL.read(entry)
    with draft.checking("barding"):
        if (
            sheet["barding"].lower() != "none"
            and sheet["mount"].lower() in ("", "none")
            and "mount" not in unread
        ):
            raise InputError("Barding needs a mount. Give one, or set the barding to none.")


def _figures(play: Play, one: Character) -> dict[str, Any]:
    """The sheet, and what play works out from it."""
    to_hit, attacks, damage = arms(play.house, one)
    is_basic = "saves" in basic_slots(play.house)
    saves = (
        saves_of(play.dice, one.character_class, one.level)
        if is_basic
        else save_targets(play.dice, one.level)
    )
    return (
        {field: getattr(one, field) for field in FIELDS}
        | {f"{LABELS[field]} modifier": f"{modifier(play.house, getattr(one, field)):+}" for field in SCORES}
        | {"attacks a round": attacks, "to hit": f"{to_hit:+}", "damage": damage}
        | {f"{kind} save": getattr(saves, kind) for kind in saves.__struct_fields__ if kind != "name"}
        | {"slots left": "/".join(map(str, one.slots)) or "none"}
    )


def _change(key: str, was: Any, now: Any) -> str:
    label = LABELS.get(key, key)
    if isinstance(now, tuple):
        ways = {"gain": _beyond(now, was), "lose": _beyond(was, now)}
        return f"{label} " + (
            ", ".join(f"{way} {listing(map(quote, own))}" for way, own in ways.items() if own) or "reordered"
        )
    if key == "notes" and now.startswith(was):
        return f"notes gain {quote(now.removeprefix(was).strip())}"
    if key == "notes":
        return f"notes {quote(was)} to {quote(now)}"
    return f"{label} {_shown(was)} to {_shown(now)}"


def _beyond(these: tuple[str, ...], those: tuple[str, ...]) -> list[str]:
    return list((Counter(these) - Counter(those)).elements())


def _defaults(one: Character, fields: list[str]) -> str:
    scores = [LABELS[field][:3] for field in fields if field in SCORES]
    values = {LABELS[field]: getattr(one, field) for field in fields if field not in SCORES}
    lacks = [label for label, value in values.items() if value in (0, (), "none") and label.islower()]
    parts = [f"{label} {_shown(value)}" for label, value in values.items() if label not in lacks]
    if scores:
        parts.append(f"{listing(scores)} {_DEFAULTS['strength']}")
    if lacks:
        parts.append(f"no {listing(lacks, 'or')}")
    return "; ".join(parts)


def _shown(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)
