"""Drain, exertion, fire, poison and wounds."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import About, Notation, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice, Referee
from hearthrule.errors import InputError, plural
from hearthrule.rulebook.characters import AnyLevel, Score, save
from hearthrule.rulebook.shipped_tables import ByName, ByNumber, NameFrom

PoolSize = Annotated[int, About("Hit Dice now in the pool", 0, 100)]
Unit = Literal["round", "turn", "hour", "day", "week", "until-cured"]


class Hindrance(Record, frozen=True, kw_only=True):
    """What a poison or an injury does while it lasts."""

    attack: int = 0
    perception: int = 0
    saves: int = 0
    speed: Annotated[int, About(low=0, high=1000)] = 100
    """Per cent of the usual."""
    helpless: bool = False


class Poison(Hindrance, frozen=True):
    name: str
    effect: str
    text: str
    duration: Notation = "1"
    unit: Unit = "until-cured"
    save_bonus: Annotated[int, house_rule()] = 0

    def __str__(self) -> str:
        units = self.unit + ("s" if self.duration != "1" else "")
        lasting = "until cured" if self.unit == "until-cured" else f"for {self.duration} {units}"
        save = f", save at {self.save_bonus:+}" if self.save_bonus else ""
        return f"{self.name}: {self.effect} {lasting}{save}."


class InjuryRow(Hindrance, frozen=True):
    injury: str
    text: str
    lasts: bool = False
    kills: bool = False
    days: Annotated[int, About(low=0)] = 0
    """How long one that does not last takes to heal."""


POISONS = ByName("poisons", Poison)
INJURIES = ByNumber("injuries", InjuryRow)


class HitDicePool(Record, frozen=True):
    pool: int

    def __str__(self) -> str:
        return (
            f"{plural(self.pool, 'Hit Die', 'Hit Dice')} in the pool." if self.pool else "The pool is empty."
        )


@rule
def energy_drain(
    dice: Dice, pool: PoolSize, drain: Annotated[int, house_rule("Dice drained", 0, 100)] = 1
) -> HitDicePool:
    """Energy drain takes dice from the Hit Dice pool, and never a level.

    Source: "Top Ten Troll Question Part Two"

    Ours: The pool holds one die for each level, and stops at empty. With an empty pool a character
    cannot exert, and each further drain calls for a grievous injury.

    Example: --pool 5 --drain 2
    """
    if drains_life(pool, drain):
        dice.note("There is nothing left to drain: roll a grievous injury.")
    return HitDicePool(max(0, pool - drain))


def drains_life(pool: int, drain: int) -> bool:
    return drain > 0 and not pool


class Effort(Record, frozen=True):
    success: bool
    pool: int

    def __str__(self) -> str:
        return f"{'It is done' if self.success else 'It is too much'}. {HitDicePool(self.pool)}"


@rule
def exert(
    dice: Dice,
    pool: PoolSize,
    spend: Annotated[int, About("Dice to roll", 1, 100)] = 1,
    dc: Annotated[int, house_rule("4 to force a door, 8 to hold a portcullis, 12 for a feat of legend")] = 4,
    hit_die: Annotated[int, About("The sides of the class's Hit Die", 1, 20)] = 8,
    bonus: Annotated[int, "The modifier of whichever ability fits"] = 0,
) -> Effort:
    """Roll Hit Dice from the pool to do something hard.

    Source: "Top Ten Troll Question Part Two"

    Ours: The post says only that Hit Dice are rolled to do things. We have the player choose how
    many to roll and add them up against a target. They are spent whether it works or not.

    Chart: --measure success --pool 4 --over spend=1..4 --over dc=4..16:2

    Example: --pool 4 --spend 2 --dc 8 --faces 3,6
    """
    if spend > pool:
        raise InputError(
            f"spend is {spend}, but the pool has {plural(pool, 'die', 'dice')}.", parameter="spend"
        )
    return Effort(dice.check(f"{spend}d{hit_die}", dc, "exertion", {"bonus": bonus}), pool - spend)


class Rest(Record, frozen=True):
    pool: int
    healed: int

    def __str__(self) -> str:
        return f"{plural(self.healed, 'hit point')} healed. {HitDicePool(self.pool)}"


@rule
def rest(
    dice: Dice,
    level: AnyLevel,
    pool: PoolSize,
    regain: Annotated[Fraction, house_rule("The share of a full pool that comes back")] = Fraction(1, 2),
    healing: Annotated[Notation, house_rule("Hit points healed")] = "1d3",
) -> Rest:
    """A night's rest brings back Hit Dice and a few hit points.

    Source: "Top Ten Troll Question Part Two"

    Ours: All of it. Half of a full pool comes back, rounded up, whether it was spent or drained.

    Example: --level 5 --pool 1 --faces 2
    """
    regained = max(0, ceil(level * regain))
    return Rest(max(pool, min(level, pool + regained)), max(0, dice.roll(healing, "healing")))


class Damage(Record, frozen=True):
    damage: int

    def __str__(self) -> str:
        return f"{self.damage} damage."


@rule
def oil(
    dice: Dice,
    rounds: Annotated[int, house_rule("The most rounds that it burns", 1, 100)] = 3,
    burn: Annotated[Notation, house_rule("Damage each round")] = "1d3",
    douse: Annotated[
        int | None, house_rule("If the victim fights the flames, the d20 roll that puts them out", 1, 21)
    ] = None,
) -> Damage:
    """Burning oil does 1d3 a round for three rounds, or until it is put out.

    Source: "Top Ten Troll Question Part Two"

    Reading: The first die is rolled on the hit.

    Ours: The roll to douse, made before each later round. Without it the oil burns its course.

    Chart: --measure damage --over rounds=1..5

    Example: --faces 2,3,1
    """
    damage = 0
    for burnt in range(rounds):
        if burnt and is_doused(dice, "", douse):
            break
        damage += max(0, dice.roll(burn, f"fire, round {burnt + 1}" if rounds > 1 else "fire"))
    return Damage(damage)


def is_doused(dice: Referee, who: str, douse: int | None) -> bool:
    return douse is not None and dice.total("d20", who, "dousing") >= douse


class Poisoning(Record, frozen=True):
    saved: bool
    effect: str | None
    duration: int | None
    unit: Unit | None

    def __str__(self) -> str:
        if self.effect is None:
            return "The poison does not take hold."
        lasting = f"for {plural(self.duration, self.unit or '')}" if self.duration else "until cured"
        return f"{self.effect[:1].upper()}{self.effect[1:]} {lasting}."


@rule
def poison(
    dice: Dice,
    kind: Annotated[str, NameFrom(POISONS)],
    level: AnyLevel = 1,
    score: Annotated[Score, "Constitution"] = 10,
    bonus: Annotated[int, house_rule("Anything else that helps or hinders the save")] = 0,
) -> Poisoning:
    """No poison kills outright, and no two are alike.

    A Fortitude save shrugs it off. Otherwise the poison has its own effect, for its own time.

    Source: "Top Ten Troll Question Part Two"

    Reading: The post names three effects: turning Chaotic, madness, and a week's paralysis.

    Ours: The save, the poisons' names, the other durations, and every poison past those three.

    Chart: --measure saved --kind stillwater --over level=1..13:3

    Card tables: poisons

    Example: --kind stillwater --level 3 --score 13 --faces 8
    """
    found = POISONS(dice)[kind]
    if save(dice, "fortitude", level, score, bonus=bonus + found.save_bonus).saved:
        return Poisoning(True, None, None, None)
    dice.note(found.text)
    return Poisoning(False, found.effect, duration_of(dice, "", found), found.unit)


def duration_of(dice: Referee, who: str, found: Poison) -> int | None:
    if found.unit == "until-cured":
        return None
    if found.duration.isdecimal():
        return max(1, int(found.duration))
    return dice.total(found.duration, who, f"{found.unit}s", 1)


class Injury(Record, frozen=True):
    injury: str
    lasts: bool
    kills: bool

    def __str__(self) -> str:
        return (
            f"{self.injury}: {'dead' if self.kills else 'it is for life' if self.lasts else 'it will heal'}."
        )


@rule
def grievous_injury(
    dice: Dice,
    earlier: Annotated[int, About("Injuries already taken since falling to 0 hit points", 0, 100)] = 0,
    worse_by: Annotated[int, house_rule("Added to the roll for each of them", 0, 100)] = 15,
) -> Injury:
    """At 0 hit points, roll to see what gives. It may be an eye, or it may be the end.

    Source: "Top Ten Troll Question Part Two"

    Reading: Roll on reaching 0 hit points, and again on each later hit.

    Ours: The table, but for the lost eye and the gut wound, and the rising danger of later rolls.

    Chart: --measure kills --over earlier=0..6

    Example: --faces 53
    """
    row = dice.table(INJURIES(dice), "injury", {"for earlier injuries": earlier * worse_by})
    dice.note(row.text)
    return Injury(row.injury, row.lasts or row.kills, row.kills)
