"""What a stat block says, whatever format it came in."""

from hearthrule.engine.outcome.record import Record
from hearthrule.errors import Remedy

MAX_MONSTERS = 20_000
LONGEST_NAME = 100
UNUSED = "Not used: "
"""Starts a note on a figure that the block gives and play does not take."""


class Strike(Record, frozen=True):
    """One line of the usual attack routine."""

    name: str
    damage: str = ""
    """Dice notation, or nothing when it deals no damage that can be rolled."""
    times: int = 1
    """How often it is rolled to hit. 0 for a power, such as a gaze, which the game master settles."""
    bonus: int | None = None
    """`None` leaves it to the Hit Dice."""
    special: str = ""


class Monster(Record, frozen=True):
    name: str
    ac: int
    """Ascending."""
    hp: str
    """Dice notation. Play applies the minimum of 1."""
    speed: int
    """Feet a round: walking, or else its best other mode, which the notes name."""
    hit_dice: str = ""
    attacks: tuple[Strike, ...] = ()
    """What it does in one round. Alternatives are in the notes."""
    morale: int | None = None
    perception: int = 0
    stealth: int = 0
    xp: int | None = None
    notes: str = ""
    listed_hp: tuple[int, ...] = ()
    """Those of the first few in an encounter, as an adventure lists them. Any more roll `hp`."""

    def hp_of(self, place: int) -> str:
        """`place` counts those of its kind from 0."""
        return str(self.listed_hp[place]) if place < len(self.listed_hp) else self.hp

    @property
    def unused(self) -> list[str]:
        """The notes that an import says aloud."""
        return [note for note in self.notes.split("\n") if note.startswith(UNUSED)]


class Unread(Record, frozen=True):
    name: str
    cause: str
    remedy: Remedy | None = None


class Findings(Record, frozen=True):
    monsters: tuple[Monster, ...]
    unread: tuple[Unread, ...]


class Passage(Record, frozen=True):
    """A stretch of the text, as it was typed, and what was made of it."""

    text: str
    monsters: tuple[Monster, ...] = ()
    question: Unread | None = None
