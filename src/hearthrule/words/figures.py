"""The figures of a character, a foe and the party that a rule can read, and those that it can change."""

import re
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Flag, Kind, OneOf, Whole
from hearthrule.errors import listing
from hearthrule.fight.combat_stats import arms, foe_to_hit, save_level
from hearthrule.fight.field import setting
from hearthrule.fight.harm import known_special
from hearthrule.fight.records import Character, Foe
from hearthrule.fight.rounds import UNARMED
from hearthrule.readers.character_sheet import FIELDS, SCORES
from hearthrule.rulebook.basic import morale
from hearthrule.words.sorts import DICE, FLAG, NUMBER, TEXT, Sort


class Figure(NamedTuple):
    sort: Sort
    read: Callable[[House, Any], Any]
    kind: Kind | None = None
    """What it may be set to, if a rule may set it."""


def _stored(name: str, sort: Sort = NUMBER, kind: Kind | None = None) -> Figure:
    get = attrgetter(name)
    return Figure(sort, lambda _, one: get(one), kind)


def _on_the_sheet(sort: Sort, *names: str) -> dict[str, Figure]:
    return {name: _stored(name, sort, FIELDS[name].kind.alternatives[0]) for name in names}


def _first_blow(foe: Foe) -> Any:
    return next((strike for strike in foe.attacks if strike.damage), UNARMED[0])


def _is_undead(house: House, foe: Foe) -> bool:
    """Stat blocks have no mark for it, so it goes by the name, or by a touch that drains."""
    drains = (type(known_special(house, strike.special)) is int for strike in foe.attacks)
    return bool(_UNDEAD.search(foe.kind)) or any(drains)


_UNDEAD = re.compile(
    r"\b(undead|skelet\w+|zombie|ghoul|ghast|wight|wraith|mummy|mummie|spect(re|er)|vampire|ghost|lich|liche)s?\b",
    re.IGNORECASE,
)
_STATES = ("alert", "relaxed", "distracted", "asleep")
_SHARED = {
    "hp": _stored("hp"),
    **_on_the_sheet(NUMBER, "max_hp", "ac", "speed", "perception"),
    "burning": _stored("burning", kind=Whole(0, 1_000)),
    "dead": _stored("dead", FLAG),
    "can_act": _stored("can_act", FLAG),
    "is_foe": Figure(FLAG, lambda _, one: type(one) is Foe),
    "conditions": Figure(TEXT, lambda _, one: listing(each.name for each in one.conditions)),
    "name": _stored("name", TEXT),
    "place": _stored("place"),
    "hit_dice": Figure(NUMBER, lambda _, one: save_level(one)),
}

FIGURES: dict[type, dict[str, Figure]] = {
    Character: {
        **_SHARED,
        **_on_the_sheet(NUMBER, "level", *SCORES, "shield", "magic", "rations", "gold", "xp", "pool"),
        **_on_the_sheet(TEXT, "character_class", "armour", "weapon", "mount", "barding", "notes"),
        "class": _stored("character_class", TEXT),
        "skills": Figure(TEXT, lambda _, one: listing(one.skills)),
        "spells": Figure(TEXT, lambda _, one: listing(one.spells)),
        "slots": Figure(NUMBER, lambda _, one: sum(one.slots)),
        "alertness": _stored("alertness", TEXT._replace(options=_STATES), OneOf(_STATES)),
        "watchful": _stored("watchful", FLAG, Flag()),
        "next_watch": _stored("next_watch"),
        "wounds": _stored("wounds", kind=Whole(0, 1_000)),
        "to_hit": Figure(NUMBER, lambda house, one: arms(house, one).to_hit),
        "attacks": Figure(NUMBER, lambda house, one: arms(house, one).attacks),
        "damage": Figure(DICE, lambda house, one: arms(house, one).damage),
    },
    Foe: {
        **_SHARED,
        **_on_the_sheet(NUMBER, "xp"),
        "kind": _stored("kind", TEXT),
        "undead": Figure(FLAG, _is_undead),
        "level": _SHARED["hit_dice"],
        "morale": Figure(
            NUMBER, lambda house, one: one.morale or setting(house, morale, "score"), Whole(2, 12)
        ),
        "fled": _stored("fled", FLAG, Flag()),
        "to_hit": Figure(
            NUMBER,
            lambda house, one: (
                foe_to_hit(house, one) if _first_blow(one).bonus is None else _first_blow(one).bonus
            ),
        ),
        "attacks": Figure(NUMBER, lambda _, one: sum(strike.times for strike in one.attacks or UNARMED)),
        "damage": Figure(DICE, lambda _, one: _first_blow(one).damage),
    },
}

SCENE = {
    "terrain": _stored("terrain", TEXT),
    **{name: _stored(name, FLAG, Flag()) for name in ("dark", "rain", "snow", "forest", "lost", "separated")},
    "round": Figure(NUMBER, lambda _, world: world.encounter.round if world.encounter else 0),
}
"""Those of `party`, besides its counters."""

HINDRANCES = {
    "attack": Whole(-100, 100),
    "perception": Whole(-100, 100),
    "saves": Whole(-100, 100),
    "speed": Whole(0, 1_000),
}
"""What a condition may change, besides making someone helpless. Speed is a percentage."""

COUNTER = Whole(-(10**9), 10**9)
