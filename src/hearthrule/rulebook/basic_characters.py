"""Basic's own weapons, saves, death, drain and spells, for a group that does without the posts'."""

from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Notation, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, plural
from hearthrule.rulebook.casting import Caster, Casting, Counts, Slots, book_slots, spent
from hearthrule.rulebook.characters import ABILITIES, CLASSES, WEAPONS, AnyLevel, Level, Save, Score
from hearthrule.rulebook.harm import Damage
from hearthrule.rulebook.shipped_tables import ByName, NameFrom


@rule
def basic_weapon(
    dice: Dice,
    name: Annotated[str, NameFrom(WEAPONS)],
    variable: Annotated[bool, "Each weapon has its own die. Otherwise all do 1d6"] = True,
) -> Damage:
    """Basic's weapons: each has its damage die, or all do a d6, and none has a bonus to hit.

    Source: The Basic rules

    Example: --name "pole arm" --faces 7
    """
    return Damage(dice.total(basic_damage(dice, name, variable), "", "damage", 1))


def basic_damage(dice: Dice, name: str, variable: bool) -> str:
    found = WEAPONS(dice)[name]
    return found.damage if variable else "1d6"


class ClassSaves(Record, frozen=True):
    name: str
    """A class, and the first level that has these figures."""
    death: Annotated[int, house_rule()]
    wands: Annotated[int, house_rule()]
    paralysis: Annotated[int, house_rule()]
    breath: Annotated[int, house_rule()]
    spells: Annotated[int, house_rule()]

    def __post_init__(self) -> None:
        trade, _, level = self.name.rpartition(" ")
        if not (trade and level.isdecimal() and len(level) < 4):
            raise InputError('A name here is a class and its first level, such as "fighter 4".')


BASIC_SAVES = ByName("basic-saves", ClassSaves)

Peril = Literal["death", "wands", "paralysis", "breath", "spells"]


@rule
def basic_save(
    dice: Dice,
    kind: Annotated[Peril, "Death takes in poison, and paralysis turning to stone"],
    character_class: Annotated[str, NameFrom(CLASSES)] = "fighter",
    level: AnyLevel = 1,
    wisdom: Annotated[Score, "It counts against wands and spells"] = 10,
    bonus: Annotated[int, house_rule("Anything else that helps or hinders")] = 0,
) -> Save:
    """Basic's five saves, by class and level: death, wands, paralysis, breath and spells.

    Roll a d20 to reach the figure in the table.

    Source: The Basic rules

    Reading: Wisdom helps against magic. We count it against wands and spells, and leave any other
    magic to the bonus.

    Reading: A monster saves as a fighter of its Hit Dice. With less than one it saves as a normal
    human, and so does a hireling. A class with no rows of its own saves as a fighter.

    Chart: --measure saved --kind death --over character-class --over level=1..13:3

    Card tables: basic-saves

    Example: --kind spells --character-class dwarf --level 4 --wisdom 13 --faces 9
    """
    target = getattr(saves_of(dice, character_class, level), kind)
    plus = {"Wisdom": ABILITIES(dice)[wisdom].modifier} if kind in ("wands", "spells") else {}
    return Save(dice.check("d20", target, f"save against {kind}", plus | {"bonus": bonus}))


def saves_of(dice: Dice, character_class: str, level: int) -> ClassSaves:
    table = BASIC_SAVES(dice)
    for trade in (character_class, "fighter"):
        for first in range(level, -1, -1):
            if f"{trade} {first}" in table:
                return table[f"{trade} {first}"]
    raise InputError(f"The table basic-saves has no row for a {character_class} of level {level}.")


class Death(Record, frozen=True):
    dead: bool

    def __str__(self) -> str:
        return "Dead." if self.dead else "Still standing."


@rule
def basic_death(
    dice: Dice,
    hp: Annotated[int, About("Hit points before the blow", 1, 10_000)] = 4,
    damage: Notation = "1d6",
) -> Death:
    """Basic's death: whoever is brought to 0 hit points is dead.

    Source: The Basic rules

    Chart: --measure dead --over hp=1..8 --over damage=1d4,1d6,1d8

    Example: --hp 4 --damage 1d8 --faces 4
    """
    return Death(dice.total(damage, "", "damage", 1) >= hp)


class Drained(Record, frozen=True):
    level: int
    hp_lost: int

    def __str__(self) -> str:
        if self.level < 1:
            return "No level is left: dead, and soon undead."
        return f"Down to level {self.level}, with {plural(self.hp_lost, 'hit point')} gone for good."


@rule
def basic_drain(
    dice: Dice,
    level: Annotated[int, About("The character's level", 0, 100)],
    max_hp: Annotated[int, About("The character's full hit points", 1, 10_000)],
    levels: Annotated[int, About("Levels drained: 1 for a wight, 2 for a spectre", 1, 100)] = 1,
) -> Drained:
    """Basic's energy drain takes levels for good. Whoever loses the last one dies, and rises undead.

    Source: The Basic rules

    Reading: Each level takes an even share of the hit points with it, rounded down, but never the
    last one that the victim has. Experience falls to the middle of the new level.

    Chart: --measure hp_lost --max-hp 30 --over level=2..8:2 --over levels=1,2

    Example: --level 4 --max-hp 26
    """
    return Drained(0, 0) if levels >= level else Drained(level - levels, max_hp * levels // level)


@rule
def basic_spells(dice: Dice, caster: Caster, level: Level) -> Slots:
    """How many spells of each level a Basic caster prepares for the day. Wisdom adds none.

    Source: The Basic rules

    Chart: --measure spells_a_day --over caster --over level=1..9

    Example: --caster cleric --level 4
    """
    return book_slots(caster)(dice)[level]


@rule
def basic_cast(
    dice: Dice,
    slots: Annotated[Counts, About("The prepared spells left, by spell level from the first", 0, 9)],
    spell_level: Annotated[int, About("The level of a spell that is prepared", 1, 9)] = 1,
) -> Casting:
    """Basic's casting: a spell is prepared in a slot of its own level, and is gone once it is cast.

    Source: The Basic rules

    Reading: A caster prepares the same spells after each rest, until the player picks others. With
    none picked, they prepare each spell that they know in turn.

    Chart: --measure slot --slots 2,2,1 --over spell-level=1..3

    Example: --slots 2,2,1 --spell-level 2
    """
    if not any(slots[spell_level - 1 : spell_level]):
        raise InputError(f"No spell of level {spell_level} is prepared.")
    return spent(slots, spell_level)
