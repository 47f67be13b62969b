"""The spells that a character can cast now."""

from collections import Counter
from itertools import cycle, islice

from hearthrule.campaign.figures import spell_of
from hearthrule.engine.rule.house import House
from hearthrule.fight.records import Character
from hearthrule.fight.sheet import full_slots
from hearthrule.rulebook.slots import basic_slots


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
        name + f" \u00d7{count}" * (count > 1) for name, count in Counter(held(house, one)).items()
    )
