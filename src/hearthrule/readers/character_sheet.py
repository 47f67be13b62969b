"""What a roster says of a party."""

from typing import Annotated

from hearthrule.engine.rule.parameters import About
from hearthrule.engine.rule.record import Record

Score = Annotated[int, About(low=3, high=18)]


class CharacterSheet(Record, frozen=True):
    name: str
    character_class: str = "fighter"
    level: Annotated[int, About(low=1, high=100)] = 1
    hp: Annotated[int | None, About(low=-1_000, high=10_000)] = None
    max_hp: Annotated[int | None, About(low=1, high=10_000)] = None
    ac: Annotated[int | None, About("Ascending; left out, it follows from armour", 0, 100)] = None
    speed: Annotated[int | None, About("Feet a round; left out, it follows from armour", 0, 10_000)] = None
    strength: Score = 10
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10
    armour: str = "none"
    shield: Annotated[int, About("What the shield adds to armour class", 0, 10)] = 0
    weapon: str = "1d6"
    magic: Annotated[int, About("The weapon's plus", -10, 10)] = 0
    mount: str = "none"
    barding: str = "none"
    perception: Annotated[int | None, About(low=-100, high=100)] = None
    skills: Annotated[tuple[str, ...], "Each a name and a modifier, such as Ride +6"] = ()
    spells: Annotated[tuple[str, ...], "Each a name and a spell level, such as Sleep 1"] = ()
    rations: Annotated[int, About(low=0)] = 0
    gold: Annotated[int, About(low=0)] = 0
    xp: Annotated[int | None, About(low=0)] = None
    pool: Annotated[int | None, About(low=0)] = None
    notes: str = ""


class Roster(Record, frozen=True):
    sheets: tuple[CharacterSheet, ...]
    remarks: tuple[str, ...]
    """What the game master should know of the reading, such as a column that was not understood."""
