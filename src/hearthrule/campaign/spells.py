"""The spells that a character knows, and can cast now."""

import re
from collections import Counter
from itertools import cycle, islice

from hearthrule.engine.rule.house import House
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.records import Character, key_of
from hearthrule.fight.sheet import full_slots
from hearthrule.rulebook.slots import basic_slots


def spell_of(entry: str) -> tuple[str, int]:
    """`Sleep 1`, or a bare name for a spell of the first level."""
    found = re.fullmatch(r"(.*\S)\s+\(?([1-9])\)?", entry.strip())
    return (found[1], int(found[2])) if found else (entry.strip(), 1)


def known_spell(one: Character, typed: str, parameter: str) -> tuple[str, int]:
    """Its name as the sheet has it, and its level."""
    known = {key_of(name): (name, level) for name, level in map(spell_of, one.spells)}
    if key_of(typed) not in known:
        hint = (
            did_you_mean(typed, (name for name, _ in known.values())) or " Edit the character to add spells."
        )
        raise InputError(f"{one.name} does not know {quote(typed)}.{hint}", parameter=parameter)
    return known[key_of(typed)]


def castable(house: House, one: Character) -> list[str]:
    if "casting" in basic_slots(house):
        return list(dict.fromkeys(held(house, one)))
    return [name for name, level in map(spell_of, one.spells) if any(one.slots[level - 1 :])]


def held(house: House, one: Character) -> list[str]:
    """Each prepared spell that is not yet cast. A level's picks, or else all that are known, fill its slots in turn."""
    levels, spent, left = dict(map(spell_of, one.spells)), Counter(one.cast), []
    for level, (full, free) in enumerate(zip(full_slots(house, one), one.slots, strict=False), 1):
        known = [name for name in levels if levels[name] == level]
        day = Counter(islice(cycle([name for name in one.prepared if name in known] or known), full))
        left += list((day - spent).elements())[:free]
    return left


def held_words(house: House, one: Character) -> str:
    return ", ".join(
        name + (f" \u00d7{count}" if count > 1 else "") for name, count in Counter(held(house, one)).items()
    )
