"""A character's spells and levels under the group's rules."""

import re
from collections.abc import Iterable

from hearthrule.campaign.play import Play
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.records import Character, key_of
from hearthrule.rulebook.characters import CLASSES, HIRELING_XP


def next_level_at(play: Play, one: Character) -> int | None:
    steps = (HIRELING_XP, *CLASSES(play.dice)[one.character_class].xp)
    return steps[one.level] if one.level < len(steps) else None


def ready_to_rise(play: Play, party: Iterable[Character]) -> list[str]:
    """Those who have the experience for a new level."""
    return [one.name for one in party if one.xp >= (next_level_at(play, one) or one.xp + 1)]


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
