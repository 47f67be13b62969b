"""What a campaign holds. These records are the stored format: a change needs a migration in `store`."""

from typing import Any, Literal

from msgspec import Struct, field

from hearthrule.readers.monsters.stats import Monster, Strike

ROUNDS_IN = {"round": 1, "turn": 60, "hour": 360, "day": 8_640, "week": 60_480}
MAX_CREATURES = 500

Side = Literal["party", "foes"]
Alertness = Literal["alert", "relaxed", "distracted", "asleep"]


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
    burning: int = 0
    """Rounds of burning oil still to come."""
    dead: bool = False

    @property
    def can_act(self) -> bool:
        return self.hp > 0 and not self.dead and not any(one.helpless for one in self.conditions)

    def hindrance(self, what: Literal["attack", "perception", "saves"]) -> int:
        return sum(getattr(one, what) for one in self.conditions)

    @property
    def pace(self) -> int:
        return self.speed * min((one.speed for one in self.conditions), default=100) // 100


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


class Foe(Creature, kw_only=True):
    kind: str
    hit_dice: str
    attacks: tuple[Strike, ...]
    morale: int | None
    xp: int
    fled: bool = False

    @property
    def can_act(self) -> bool:
        return super().can_act and not self.fled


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
    morale_checks: int = 0
    morale_passes: int = 0
    escaped: bool = False
    costs: int = 0
    """Costs of an escape that the players have yet to pick."""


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

    @property
    def scene(self) -> list[str]:
        """The terrain, and each circumstance that holds."""
        flags = ("dark", "rain", "snow", "forest", "lost", "separated")
        return [self.terrain, *(name for name in flags if getattr(self, name))]


class SavedTable(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    dice: str
    rows: list[tuple[int | None, int | None, str]]
    """The lowest and highest totals, `None` for an open end, and the result."""
    together: bool = False
    notes: tuple[str, ...] = ()


class Homemade(SavedTable, kw_only=True):
    """A rule made on the page: dice with names, and perhaps a table of outcomes."""

    defaults: dict[str, str] = field(default_factory=dict)
    about: str = ""


KINDS: dict[str, Any] = {
    "character": Character,
    "foe": Foe,
    "monster": Monster,
    "world": World,
    "house": dict[str, Any],
    "table": SavedTable,
    "rule": Homemade,
}


def time_of(clock: int) -> str:
    day, rounds = divmod(clock, ROUNDS_IN["day"])
    return f"Day {day + 1}, {rounds // ROUNDS_IN['hour']:02}:{rounds % ROUNDS_IN['hour'] // 6:02}"


def time_left(rounds: int) -> str:
    """In the largest unit that fits, rounded up."""
    unit = next((unit for unit in ("day", "hour", "turn") if rounds >= ROUNDS_IN[unit]), "round")
    count = -(-rounds // ROUNDS_IN[unit])
    return f"{count} {unit}{'s' * (count != 1)}"
