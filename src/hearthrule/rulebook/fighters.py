"""Fighters who need no magic sword, and how long their fights take."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from hearthrule.dice.expression import expression
from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Notation, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Referee, Shown
from hearthrule.errors import plural
from hearthrule.rulebook.attacks import ArmourClass, NaturalOne, attack
from hearthrule.rulebook.characters import ABILITIES, WEAPONS, Level, Score
from hearthrule.rulebook.harm import Damage
from hearthrule.rulebook.monsters import ToHit
from hearthrule.rulebook.shipped_tables import ByNumber, NameFrom


class Edge(Record, frozen=True):
    bonus: Annotated[int, house_rule()]


class Multiple(Record, frozen=True):
    multiple: Annotated[int, house_rule(low=1, high=20)]


BOOK_TO_HIT = ByNumber("fighter-book", ToHit, "a book or simple fighter of level")
SIMPLE_BONUS = ByNumber("fighter-simple", Edge, "a simple fighter of level")
SCALING_TO_HIT = ByNumber("fighter-scaling", ToHit, "a scaling fighter of level")
MULTIPLES = ByNumber("fighter-multiples", Multiple, "a scaling fighter of level")

Styles = Literal["book", "simple", "scaling"]
Style = Annotated[Styles, house_rule("The book's fighter, or one of the post's two", follows="fighter")]
Magic = Annotated[int, About("The weapon's magic bonus", -10, 10)]
Arms = Annotated[str, NameFrom(WEAPONS, "dice"), "A named weapon brings its own bonus to hit"]
Blows = Annotated[
    Literal["several", "single"], house_rule("How a scaling fighter deals the damage", follows="fighter")
]
Attacks = Annotated[int, About("Attacks a round", 1, 20)]


class Fighter(Record, frozen=True):
    to_hit: int
    attacks: int
    damage: str

    def __str__(self) -> str:
        return f"{plural(self.attacks, 'attack')} at {self.to_hit:+} for {self.damage}."


@rule
def fighter(
    dice: Dice,
    level: Level,
    style: Style = "book",
    strength: Score = 10,
    magic: Magic = 0,
    weapon: Arms = "1d8",
    blows: Blows = "several",
    magic_cap: Annotated[int, house_rule("The most that magic gives a scaling fighter", 0, 10)] = 1,
) -> Fighter:
    """A fighter's attacks, by the book or in one of two styles that do without magic weapons.

    The simple style adds a growing bonus to hit and to damage. The scaling style holds the bonus
    to hit nearly still, and multiplies the damage instead. Both serve demi-humans too.

    Source: "Basic Iron Heroes"

    Reading: Strength adds to hit and to damage in every style.

    Reading: The simple bonus rises at levels 2, 4, 7, 10 and 13. The post's sentence and its list
    disagree, and we follow the list.

    Reading: The scaling bonus to hit replaces the book's. A single blow multiplies the flat bonus
    with the dice, as in the post's 4d8+8.

    Chart: --measure to_hit --over style --over level=1..15:2

    Card tables: fighter-simple, fighter-multiples

    Example: --level 10 --style scaling --strength 16 --blows single
    """
    damage, to_hit = weapon_dice(dice, weapon)
    flat, multiple = ABILITIES(dice)[strength].modifier, 1
    if style == "scaling":
        flat += min(magic, magic_cap)
        to_hit += SCALING_TO_HIT(dice)[level].to_hit
        multiple = MULTIPLES(dice)[level].multiple
    else:
        flat += SIMPLE_BONUS(dice)[level].bonus if style == "simple" else magic
        to_hit += BOOK_TO_HIT(dice)[level].to_hit
    if blows == "single":
        return Fighter(to_hit + flat, 1, damage_notation(damage, flat, multiple))
    return Fighter(to_hit + flat, multiple, damage_notation(damage, flat))


def weapon_dice(dice: Dice, weapon: str) -> tuple[str, int]:
    """The damage and the bonus to hit of a weapon given by name or as dice."""
    if weapon in WEAPONS(dice) or not re.search("[0-9%]", weapon):
        found = WEAPONS(dice)[weapon]
        return found.damage, found.to_hit
    return expression(weapon).given({}).text.strip(), 0


def damage_notation(damage: str, flat: int, multiple: int = 1) -> str:
    if plain := re.fullmatch(r"([0-9]*)(d[0-9]+)([-+][0-9]+)?", damage.lower().replace(" ", "")):
        damage, flat = f"{int(plain[1] or 1) * multiple}{plain[2]}", flat + int(plain[3] or 0)
    elif flat or multiple > 1:
        damage = "+".join([f"floor({damage})" if re.search("[/.]", damage) else f"({damage})"] * multiple)
    return f"{damage}{flat * multiple:+}" if flat else damage


def blow(
    dice: Referee, who: str, bonus: int, ac: int, damage: str, shown: Shown = ("hit", "hits"), **variant: str
) -> int | None:
    """The damage of one attack, or `None` for a miss. Every fight is made of these."""
    if not dice.by(attack, who, "", shown, bonus=bonus, ac=ac, **variant).hit:
        return None
    return dice.total(damage, who, "damage", 1) if damage else 0


@rule
def strike(
    dice: Dice,
    bonus: Annotated[int, "The attack bonus"],
    ac: ArmourClass,
    damage: Arms = "1d8",
    attacks: Attacks = 1,
    natural_one: NaturalOne = "miss",
) -> Damage:
    """One round of attacks, and the damage that they do.

    A natural 20 hits, a natural 1 misses, and a hit does at least 1.

    Source: The Basic rules

    Chart: --measure damage --over bonus=0..6:2 --over ac=10..20:2

    Example: --bonus 2 --ac 14 --damage "short sword" --faces 11,4
    """
    rolled, edge = weapon_dice(dice, damage)
    dealt = 0
    for _ in range(attacks):
        dealt += blow(dice, "", bonus + edge, ac, rolled, natural_one=natural_one) or 0
    return Damage(dealt)


class Kill(Record, frozen=True):
    rounds: int
    crude: Fraction | float
    """The spreadsheet's figure: mean hit points over mean damage a round."""

    def __str__(self) -> str:
        return f"The foe falls in round {self.rounds}. The crude estimate is {float(self.crude):.1f}."


@rule
def rounds_to_kill(
    dice: Dice,
    level: Level,
    style: Style = "book",
    strength: Score = 10,
    magic: Magic = 0,
    weapon: Arms = "1d8",
    blows: Blows = "several",
    foe_ac: ArmourClass = 15,
    foe_hp: Annotated[Notation | None, "If left out, a d8 for each of the fighter's levels"] = None,
    natural_one: NaturalOne = "miss",
) -> Kill:
    """How many rounds a fighter takes to fell a foe of equal Hit Dice that does not hit back.

    This is the post's spreadsheet done exactly. Its own figure, hit points over mean damage, is
    given beside as crude: it runs low, because the last blow wastes damage.

    Source: "Basic Iron Heroes"

    Reading: The post gives no armour class for the foe. We take an ascending 15.

    Reading: A natural 20 hits, a natural 1 misses, a hit does at least 1, and a foe has at least 1
    hit point.

    Chart: --measure rounds --over style --over level=1..15:2

    Example: --level 1 --style scaling --strength 16 --faces 6,3,14,5
    """
    stats = fighter(dice, level, style, strength, magic, weapon, blows)
    to_hit, attacks, damage = stats.to_hit, stats.attacks, stats.damage
    hp = foe_hp or f"{level}d8"
    left = max(1, dice.roll(hp, "foe's hit points"))
    rounds = 0
    while left > 0:
        rounds += 1
        dice.heading(f"Round {rounds}")
        left -= strike(dice, to_hit, foe_ac, damage, attacks, natural_one).damage
    crude = _crude_rounds(dice, hp, to_hit, foe_ac, damage, attacks, natural_one)
    return Kill(rounds, crude)


@rule
def _crude_rounds(
    dice: Dice, hp: str, bonus: int, ac: int, damage: str, attacks: int, natural_one: str
) -> Fraction | float:
    each_round = dice.odds(strike, bonus=bonus, ac=ac, damage=damage, attacks=1, natural_one=natural_one).mean
    return dice.odds(f"max(1, {hp})").mean / (each_round * attacks)
