"""What follows from the figures on a character's sheet, when one of them changes."""

import re
from collections.abc import Collection, Mapping
from copy import copy
from functools import lru_cache
from typing import Any

from hearthrule.engine.rule.house import House
from hearthrule.errors import InputError
from hearthrule.fight.combat_stats import arms, chase_speed, modifier, quiet_dice
from hearthrule.fight.records import Character, World
from hearthrule.readers.character_sheet import FIELDS
from hearthrule.rulebook.basic_characters import basic_spells
from hearthrule.rulebook.casting import spell_slots
from hearthrule.rulebook.characters import ARMOURS, CLASSES, HIRELING_HIT_DIE, Armour
from hearthrule.rulebook.slots import basic_rolls, basic_slots

FOLLOWING = ("ac", "speed", "perception", "pool")
"""These keep their distance from what the rest of the sheet would make them."""

_CAUSES = ("character_class", "level", "armour", "shield", "dexterity", "wisdom")
_WITH_NO_EFFECT = ("rations", "gold", "xp", *FOLLOWING)


def full_slots(house: House, one: Character) -> tuple[int, ...]:
    return _slots(house, one.character_class, one.level, one.wisdom)


@lru_cache(maxsize=256)
def _slots(house: House, trade: str, level: int, wisdom: int) -> tuple[int, ...]:
    caster = CLASSES.under(house)[trade].casts
    if caster and level and "casting" in basic_slots(house):
        return basic_spells(quiet_dice(house), caster, level).slots
    return spell_slots(quiet_dice(house), caster, level, wisdom).slots if caster and level else ()


def slots_after(house: House, old: Character, new: Character, before: House | None = None) -> tuple[int, ...]:
    """What is left once a character has changed, or the house has from `before`. Spent slots stay spent."""
    was, now = full_slots(before or house, old), full_slots(house, new)
    if was == now:
        return old.slots
    spent = [full - left for full, left in zip(was, old.slots, strict=False)] + [0] * len(now)
    return tuple(max(0, full - used) for full, used in zip(now, spent, strict=False))


def unused_figures(house: House) -> set[str]:
    """Those of a sheet that no rule at this table reads."""
    basic, own = basic_slots(house), house.own.instead
    is_unused = {
        "pool": "drain" in basic and "exert" not in own,
        "perception": "surprise" in basic and "ambush" not in own,
        "alertness": "alertness" in basic_rolls(house),
    }
    read = {figure for stand_in in own.values() for figure in stand_in.figures}
    return {name for name in is_unused if is_unused[name]} - read


def worn(house: House, armour: str) -> tuple[Armour, int]:
    """The row and the magical plus of `chain` or `chain +1`."""
    table = ARMOURS.under(house)
    magic = None if armour in table else re.fullmatch(r"(.+) ([-+][0-9]+)", armour)
    return (table[magic[1]], int(magic[2])) if magic else (table[armour], 0)


def check(house: House, one: Character) -> None:
    """Raise now whatever play would raise later."""
    arms(house, one)
    chase_speed(house, one)
    full_slots(house, one)
    worn(house, one.armour)


def check_level(house: House, trade: str, level: int) -> None:
    row = CLASSES.under(house)[trade]
    if level > len(row.xp) + 1:
        raise InputError(f"The {row.name} class stops at level {len(row.xp) + 1}.")


def usual_figures(house: House, sheet: Mapping[str, Any]) -> dict[str, int]:
    """What each figure would be, going by the rest of the sheet."""
    trade, level = CLASSES.under(house)[sheet["character_class"]], sheet["level"]
    hit_die = trade.hit_die if level else HIRELING_HIT_DIE
    each_level = max(1, (hit_die + 2) // 2 + modifier(house, sheet["constitution"]))
    return _following(house, *(sheet[cause] for cause in _CAUSES[1:])) | {
        "xp": (0, 0, *trade.xp)[min(level, len(trade.xp) + 1)],
        "max_hp": max(0, sheet["hp"] or 0)
        or each_level * min(9, level or 1) + trade.hp_past_9 * max(0, level - 9),
    }


@lru_cache(maxsize=1024)
def _following(
    house: House, level: int, armour: str, shield: int, dexterity: int, wisdom: int
) -> dict[str, int]:
    row, plus = worn(house, armour)
    return {
        "ac": max(0, row.ac + plus + shield + modifier(house, dexterity)),
        "speed": row.speed,
        "perception": modifier(house, wisdom),
        "pool": level,
    }


def followed(
    house: House, before: Mapping[str, Any], after: Mapping[str, Any], given: Collection[str]
) -> dict[str, int]:
    """Each figure that moves with a change to the sheet, unless it was `given` too."""
    was, now = (_following(house, *(sheet[cause] for cause in _CAUSES[1:])) for sheet in (before, after))
    moved = {
        name: after[name] + now[name] - was[name]
        for name in FOLLOWING
        if name not in given and now[name] != was[name]
    }
    return {name: value if name == "perception" else max(0, value) for name, value in moved.items()}


def set_figure(house: House, one: Character, name: str, value: Any) -> None:
    """One figure, and all that follows from it."""
    if (value := FIELDS[name].read(value)) is None:
        raise InputError(f"{name} needs a value.")
    old = one if name in _WITH_NO_EFFECT else copy(one)
    setattr(one, name, value)
    if old is one:
        return
    if name in ("level", "character_class"):
        check_level(house, one.character_class, one.level)
    if name in _CAUSES:
        before, after = ({key: getattr(each, key) for key in (*_CAUSES, *FOLLOWING)} for each in (old, one))
        for other, moved in followed(house, before, after, ()).items():
            setattr(one, other, moved)
        one.slots = slots_after(house, old, one)
    if type(value) is str:
        check(house, one)
    one.hp = min(one.hp, one.max_hp)


def counters_of(house: House, holder: Character | World) -> dict[str, int]:
    """The group's own figures that a rule which is on keeps or uses. Other values stay in the record, for if they come back."""
    return {
        name: holder.counters.get(name, start)
        for (is_the_partys, name), start in house.own.counters.items()
        if is_the_partys == isinstance(holder, World)
    }


def start_counters(house: House, *holders: Character | World) -> None:
    for holder in holders:
        holder.counters = holder.counters | counters_of(house, holder)
