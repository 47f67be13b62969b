"""Combatants and their world. A campaign stores these, so a change needs a migration in its `store`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from msgspec import Struct, field

from hearthrule.engine.rule.kinds import slug
from hearthrule.readers.monsters.stats import Monster, Strike

ROUNDS_IN = {"round": 1, "turn": 60, "hour": 360, "day": 8_640, "week": 60_480}
MAX_CREATURES = 500
UNKNOWN_NUMBER = "?"
"""Of monsters that a table names, until the game master says how many."""

Side = Literal["party", "foes"]
Alertness = Literal["alert", "relaxed", "distracted", "asleep"]


Kinds = Sequence[tuple[str, Monster]]
"""Each monster after its number, which may be dice, or empty for one."""


class Condition(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    kind: Literal["poison", "injury", "other"] = "other"
    until: int | None = None
    """The clock's round when it ends. `None` lasts until it is cured."""
    attack: int = 0
    perception: int = 0
    saves: int = 0
    speed: int = 100
    helpless: bool = False


class Creature(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    place: int
    """Its order in its side."""
    hp: int
    max_hp: int
    ac: int
    speed: int
    perception: int = 0
    conditions: list[Condition] = field(default_factory=list)
    """A fight gives it a new list and never changes the old, which a copy of the creature may share."""
    burning: int = 0
    """Rounds of burning oil still to come."""
    dead: bool = False

    @property
    def can_act(self) -> bool:
        for one in self.conditions:
            if one.helpless:
                return False
        return self.hp > 0 and not self.dead

    def hindrance(self, what: Literal["attack", "perception", "saves"]) -> int:
        return sum([getattr(one, what) for one in self.conditions]) if self.conditions else 0

    @property
    def pace(self) -> int:
        return (
            self.speed * min(one.speed for one in self.conditions) // 100 if self.conditions else self.speed
        )


class Character(Creature, kw_only=True):
    character_class: str
    level: int
    strength: int
    dexterity: int
    constitution: int
    intelligence: int
    wisdom: int
    charisma: int
    armour: str
    shield: int
    weapon: str
    magic: int
    mount: str
    barding: str
    skills: tuple[str, ...]
    spells: tuple[str, ...]
    rations: int
    gold: int
    xp: int
    pool: int
    notes: str
    slots: tuple[int, ...] = ()
    alertness: Alertness = "relaxed"
    watchful: bool = True
    """Whether they try each turn to stay alert."""
    next_watch: int = 0
    """The round from which they may try again after a lapse."""
    wounds: int = 0
    """Grievous injuries since they last had hit points."""
    prepared: tuple[str, ...] = ()
    """Under Basic's casting, the spells picked for each day."""
    cast: tuple[str, ...] = ()
    """Those of them that were cast since the last rest."""
    counters: dict[str, int] = field(default_factory=dict)
    """The group's own figures. As with conditions, a change makes a new one."""


class Foe(Creature, kw_only=True):
    kind: str
    hit_dice: str
    attacks: tuple[Strike, ...]
    morale: int | None
    xp: int
    fled: bool = False

    @property
    def is_standing(self) -> bool:
        return not (self.dead or self.fled)

    @property
    def can_act(self) -> bool:
        return not (self.fled or self.dead) and (super().can_act if self.conditions else self.hp > 0)


class Encounter(Struct, kw_only=True, forbid_unknown_fields=True):
    distance: int | None
    tracker: bool = False
    round: int = 0
    """0 until the first initiative. A free round of surprise is part of round 0."""
    to_act: list[Side] = field(default_factory=list)
    acted: list[str] = field(default_factory=list)
    """Who has acted in this round, or has lost it to surprise."""
    late: list[str] = field(default_factory=list)
    """Who is surprised although their side is not, and will lose round 1."""
    owed: list[str] = field(default_factory=list)
    """When both sides act at once: who could act as the round began, and so strikes even if felled."""
    morale_checks: int = 0
    morale_passes: int = 0
    escaped: bool = False
    costs: int = 0
    """Costs of an escape that the players have yet to pick."""
    has_ended: bool = False
    """Whether the end of its fight has been seen to."""


class World(Struct, kw_only=True, forbid_unknown_fields=True):
    clock: int = 8 * ROUNDS_IN["hour"]
    """Ten-second rounds since midnight before the first day."""
    terrain: str = "dungeon"
    rain: bool = False
    dark: bool = False
    snow: bool = False
    forest: bool = False
    lost: bool = False
    separated: bool = False
    encounter: Encounter | None = None
    unawarded: int = 0
    """The XP of fights that the party moved on from."""
    counters: dict[str, int] = field(default_factory=dict)
    """Those of the whole party."""
    sighted: tuple[int, str] | None = None
    """The round in which a table last named monsters that are yet to be met, and who they are."""
    sighted_on: str = ""
    """That table."""

    @property
    def has_sighting(self) -> bool:
        """Whether foes have just been named, and wait to be met."""
        return bool(self.sighted and self.sighted[0] == self.clock)

    @property
    def is_held_up(self) -> bool:
        return bool(self.encounter) or self.has_sighting

    @property
    def scene(self) -> list[str]:
        """The terrain, and each circumstance that holds."""
        flags = ("dark", "rain", "snow", "forest", "lost", "separated")
        return [self.terrain, *(name for name in flags if getattr(self, name))]


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Names that differ only in letter case or spacing, or in how an accent is typed, are one name."""
    return slug(normalize("NFC", name))


def time_of(clock: int) -> str:
    day, rounds = divmod(clock, ROUNDS_IN["day"])
    return f"Day {day + 1}, {rounds // ROUNDS_IN['hour']:02}:{rounds % ROUNDS_IN['hour'] // 6:02}"


def time_left(rounds: int) -> str:
    """Rounded up, in the largest unit that gives it exactly or as three or more."""
    sizes = ((unit, ROUNDS_IN[unit]) for unit in ("day", "hour", "turn"))
    unit = next(
        (unit for unit, size in sizes if rounds >= 3 * size or (rounds and not rounds % size)), "round"
    )
    count = -(-rounds // ROUNDS_IN[unit])
    return f"{count} {unit}{'' if count == 1 else 's'}"
