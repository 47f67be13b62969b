"""A character sheet's fields, and what a roster, a form or a command says of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError
from hearthrule.readers.records import record_parameters

Score = Annotated[int, About(low=3, high=18)]


class CharacterSheet(Record, frozen=True):
    name: str
    character_class: str = "fighter"
    level: Annotated[int, About("0 is a hireling, who takes half a share", 0, 100)] = 1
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
    magic: Annotated[int, About("A magic weapon adds this to hit and to damage", -10, 10)] = 0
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


FIELDS = {parameter.name: parameter for parameter in record_parameters(CharacterSheet).values()}
SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
LABELS = {field: field for field in FIELDS} | {
    **{field: field.title() for field in (*SCORES, "perception")},
    **{field: field.upper() for field in ("hp", "ac", "xp")},
    "character_class": "class",
    "max_hp": "max HP",
    "magic": "weapon's plus",
    "pool": "Hit Dice pool",
}


class SheetDraft:
    """Only what was said of one character. A value of `None` asks for the default."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.places: dict[str, str] = {}
        """Where in a roster each field was given. Under `row` is the row as a whole."""
        self.asides: list[str] = []
        """Lines that no field holds, to be added to the notes."""
        self.remarks: list[str] = []
        self.faults: list[InputError] = []

    def put(self, field: str, value: object) -> None:
        read = FIELDS[field]._replace(name=LABELS[field]).read(value)
        if self.values.get(field) not in (None, read):
            raise InputError(f"{LABELS[field]} is also given as {self.values[field]}. Correct one of them.")
        self.values[field] = read

    @contextmanager
    def checking(self, field: str) -> Iterator[None]:
        """An error is kept as a fault of the field, and the reading goes on."""
        try:
            yield
        except InputError as error:
            place = self.places.get(field) or self.places.get("row")
            self.faults.append(InputError(f"{place}: {error}" if place else str(error), parameter=field))


class Roster(NamedTuple):
    drafts: Sequence[SheetDraft]
    remarks: Sequence[str] = ()
    faults: Sequence[InputError] = ()
    """Those of a whole column. Each draft has its own."""
