"""Spell slots, and casting from them without preparation."""

from itertools import zip_longest
from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, listing
from hearthrule.rulebook.characters import ABILITIES, Level, Score
from hearthrule.rulebook.shipped_tables import ByNumber

Caster = Literal["cleric", "magic-user", "elf"]
Counts = tuple[Annotated[int, About(low=0, high=99)], ...]


class Slots(Record, frozen=True):
    slots: Counts
    """By spell level, from the first."""

    @property
    def spells_a_day(self) -> int:
        return sum(self.slots)

    def __str__(self) -> str:
        held = [f"{count} of level {level}" for level, count in enumerate(self.slots, 1) if count]
        return f"Slots: {listing(held)}." if held else "No slots."


CLERIC_SLOTS = ByNumber("cleric-slots", Slots)
MAGIC_USER_SLOTS = ByNumber("magic-user-slots", Slots)
ELF_SLOTS = ByNumber("elf-slots", Slots)
SORCERER_SLOTS = ByNumber("sorcerer-slots", Slots)


@rule
def spell_slots(
    dice: Dice,
    caster: Caster,
    level: Level,
    wisdom: Annotated[Score, "It gives a cleric bonus slots"] = 10,
    progression: Annotated[Literal["basic", "sorcerer"], house_rule("Whose table of slots to use")] = "basic",
) -> Slots:
    """A caster's slots for the day. Nothing is prepared, and a wise cleric gets more.

    Source: "Top Ten Troll Question Part Two"

    Reading: Casting like a sorcerer is about preparation, so the slots are Basic's unless you ask
    for the third edition sorcerer's, less their cantrips.

    Reading: A cleric gains one slot at each spell level up to the Wisdom modifier, among the levels
    that they can cast.

    Reading: A cleric of 1st level has one slot with Wisdom 13 or more, and otherwise none.

    Chart: --measure spells_a_day --over caster --over level=1..9

    Example: --caster cleric --level 4 --wisdom 16
    """
    basic = book_slots(caster)
    novice = caster == "cleric" and level == 1
    slots = (SORCERER_SLOTS if progression == "sorcerer" and not novice else basic)(dice)[level].slots
    if caster != "cleric":
        return Slots(slots)
    bonus = [1] * min(ABILITIES(dice)[wisdom].modifier, max(1, len(slots)))
    return Slots(tuple(map(sum, zip_longest(slots, bonus, fillvalue=0))))


def book_slots(caster: str) -> ByNumber[Slots]:
    return {"cleric": CLERIC_SLOTS, "magic-user": MAGIC_USER_SLOTS, "elf": ELF_SLOTS}[caster]


class Casting(Record, frozen=True):
    slot: int
    slots: tuple[int, ...]

    def __str__(self) -> str:
        return f"Cast from a slot of level {self.slot}. {Slots(self.slots)}"


@rule
def cast(
    dice: Dice,
    slots: Annotated[Counts, About("The slots left, by spell level from the first", 0, 9)],
    spell_level: Annotated[int, About("The level of a spell that the caster knows", 1, 9)] = 1,
) -> Casting:
    """Cast any known spell from any slot that is high enough.

    Source: "Top Ten Troll Question Part Two"

    Reading: The lowest slot that will do is spent.

    Chart: --measure slot --slots 0,2,1 --over spell-level=1..3

    Example: --slots 0,2,1 --spell-level 1
    """
    for level, count in enumerate(slots, 1):
        if count and level >= spell_level:
            return spent(slots, level)
    raise InputError(f"No slot of level {spell_level} or higher is left.")


def spent(slots: tuple[int, ...], level: int) -> Casting:
    return Casting(level, (*slots[: level - 1], slots[level - 1] - 1, *slots[level:]))
