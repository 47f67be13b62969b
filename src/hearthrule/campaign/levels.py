"""Who has the experience for a new level."""

from collections.abc import Iterable

from hearthrule.campaign.play import Play
from hearthrule.fight.records import Character
from hearthrule.rulebook.characters import CLASSES, HIRELING_XP


def next_level_at(play: Play, one: Character) -> int | None:
    steps = (HIRELING_XP, *CLASSES(play.dice)[one.character_class].xp)
    return steps[one.level] if one.level < len(steps) else None


def ready_to_rise(play: Play, party: Iterable[Character]) -> list[str]:
    """Those who have the experience for a new level."""
    return [one.name for one in party if one.xp >= (next_level_at(play, one) or one.xp + 1)]
