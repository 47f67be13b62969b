"""A character's spells, levels and armour under the group's rules."""

import re
from collections.abc import Iterable

from hearthrule.campaign.play import Play
from hearthrule.fight.figures import arms, chase_speed
from hearthrule.fight.records import Character
from hearthrule.rulebook.casting import spell_slots
from hearthrule.rulebook.characters import ARMOURS, CLASSES, Armour


def full_slots(play: Play, one: Character) -> tuple[int, ...]:
    caster = CLASSES(play.dice)[one.character_class].casts
    return spell_slots(play.dice, caster, one.level, one.wisdom).slots if caster else ()


def slots_after(play: Play, old: Character, new: Character) -> tuple[int, ...]:
    """What is left once a character has changed. Spent slots stay spent."""
    was, now = full_slots(play, old), full_slots(play, new)
    if was == now:
        return old.slots
    spent = [full - left for full, left in zip(was, old.slots, strict=False)] + [0] * len(now)
    return tuple(max(0, full - used) for full, used in zip(now, spent, strict=False))


def next_level_at(play: Play, one: Character) -> int | None:
    steps = CLASSES(play.dice)[one.character_class].xp
    return steps[one.level - 1] if one.level <= len(steps) else None


def ready_to_rise(play: Play, party: Iterable[Character]) -> list[str]:
    """Those who have the experience for a new level."""
    return [one.name for one in party if one.xp >= (next_level_at(play, one) or one.xp + 1)]


def spell_of(entry: str) -> tuple[str, int]:
    """`Sleep 1`, or a bare name for a spell of the first level."""
    found = re.fullmatch(r"(.*\S)\s+\(?([1-9])\)?", entry.strip())
    return (found[1], int(found[2])) if found else (entry.strip(), 1)


def worn(play: Play, armour: str) -> tuple[Armour, int]:
    """The row and the magical plus of `chain` or `chain +1`."""
    table = ARMOURS(play.dice)
    magic = None if armour in table else re.fullmatch(r"(.+) ([-+][0-9]+)", armour)
    return (table[magic[1]], int(magic[2])) if magic else (table[armour], 0)


def check(play: Play, one: Character) -> None:
    """Raise now whatever play would raise later."""
    arms(play.house, one)
    chase_speed(play.house, one)
    full_slots(play, one)
    worn(play, one.armour)
