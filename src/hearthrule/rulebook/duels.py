"""A fight in which both sides strike."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import Needs, Notation
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError
from hearthrule.rulebook.attacks import ArmourClass, NaturalOne
from hearthrule.rulebook.basic import Initiative, hit_points, initiative
from hearthrule.rulebook.characters import Level, Score
from hearthrule.rulebook.fighters import Arms, Attacks, Blows, Magic, Styles, fighter, strike
from hearthrule.rulebook.monsters import HitDice, monster
from hearthrule.rulebook.reach import InPlaceOf


class Duel(Record, frozen=True):
    winner: Literal["a", "b"]

    def __str__(self) -> str:
        return f"{self.winner.upper()} wins."


class _Duellist(NamedTuple):
    side: str
    hp: str | None
    """`None` is a fighter's own, by level."""
    bonus: int | None
    ac: int
    damage: str
    attacks: int | None
    level: int = 0


class _Training(NamedTuple):
    """A fighter's or a monster's. It gives whichever of a duellist's numbers were left out."""

    level: int | None
    style: Styles | None
    strength: int
    magic: int
    hit_dice: HitDice | None


HitPoints = Annotated[Notation | None, "Needed unless the side has a level or Hit Dice"]
Bonus = Annotated[int | None, "The attack bonus, in place of any from a level or Hit Dice"]
MaybeAttacks = Annotated[Attacks | None, "If left out, 1, or what a fighter's style gives"]
MaybeLevel = Annotated[Level | None, "Makes the side a fighter of this level"]
MaybeStyle = Annotated[Styles | None, "If left out, the group's style", InPlaceOf("fighter", "style")]
MaybeHitDice = Annotated[HitDice | None, "Makes the side a monster"]


@rule
def duel(
    dice: Dice,
    a_hp: HitPoints = None,
    a_bonus: Bonus = None,
    a_ac: ArmourClass = 15,
    a_damage: Arms = "1d8",
    a_attacks: MaybeAttacks = None,
    b_hp: HitPoints = None,
    b_bonus: Bonus = None,
    b_ac: ArmourClass = 15,
    b_damage: Arms = "1d8",
    b_attacks: MaybeAttacks = None,
    first: Annotated[Literal["a", "b", "initiative"], "Who strikes first in each round"] = "a",
    a_level: Annotated[MaybeLevel, Needs("a_hit_dice", None)] = None,
    a_style: Annotated[MaybeStyle, Needs("a_level", "4")] = None,
    a_strength: Annotated[Score, Needs("a_level", "4")] = 10,
    a_magic: Annotated[Magic, Needs("a_level", "4")] = 0,
    a_hit_dice: Annotated[MaybeHitDice, Needs("a_level", None)] = None,
    b_level: Annotated[MaybeLevel, Needs("b_hit_dice", None)] = None,
    b_style: Annotated[MaybeStyle, Needs("b_level", "4")] = None,
    b_strength: Annotated[Score, Needs("b_level", "4")] = 10,
    b_magic: Annotated[Magic, Needs("b_level", "4")] = 0,
    b_hit_dice: Annotated[MaybeHitDice, Needs("b_level", None)] = None,
    blows: Blows = "several",
    natural_one: NaturalOne = "miss",
) -> Duel:
    """A fight to the finish, with what the spreadsheet left out: the foe hits back.

    Give each side its numbers, or make it a fighter by level or a monster by Hit Dice.

    Source: "Basic Iron Heroes"

    Reading: Attacks are as in rounds-to-kill.

    Reading: Initiative is Basic's, rolled afresh each round, with ties rolled again.

    Chart: --measure winner=a --over a-level=1..3 --over b-hit-dice=1..4

    Example: --a-hp 9 --a-bonus 4 --b-hit-dice 1 --b-ac 13 --faces 5,6,17,3,12,8
    """
    a = _Duellist("a", a_hp, a_bonus, a_ac, a_damage, a_attacks)
    b = _Duellist("b", b_hp, b_bonus, b_ac, b_damage, b_attacks)
    a = _trained(dice, a, _Training(a_level, a_style, a_strength, a_magic, a_hit_dice), blows)
    b = _trained(dice, b, _Training(b_level, b_style, b_strength, b_magic, b_hit_dice), blows)
    a_strikes, b_strikes = _against(a, b), _against(b, a)
    a_left, b_left = _rolled_hp(dice, a), _rolled_hp(dice, b)
    while True:
        for striker in _turn_order(dice, first):
            if striker == "party":
                dice.note("A strikes.")
                b_left -= strike(dice, *a_strikes, natural_one).damage
                if b_left <= 0:
                    return Duel("a")
            else:
                dice.note("B strikes.")
                a_left -= strike(dice, *b_strikes, natural_one).damage
                if a_left <= 0:
                    return Duel("b")


def _against(one: _Duellist, foe: _Duellist) -> tuple[int, int, str, int]:
    """As `strike` takes them."""
    return one.bonus or 0, foe.ac, one.damage, one.attacks or 1


def _turn_order(dice: Dice, first: str) -> tuple[str, ...]:
    """A stands for the party."""
    if first == "initiative":
        return initiative(dice, 0, 0, "reroll").order
    return Initiative("party" if first == "a" else "foes").order


def _trained(dice: Dice, one: _Duellist, training: _Training, blows: Blows) -> _Duellist:
    _check(one, training)
    level, style, strength, magic, hit_dice = training
    if level:
        styled: dict[str, Any] = {"style": style} if style else {}
        own = fighter(dice, level, strength=strength, magic=magic, weapon=one.damage, blows=blows, **styled)
        bonus = own.to_hit if one.bonus is None else one.bonus
        return one._replace(level=level, bonus=bonus, damage=own.damage, attacks=one.attacks or own.attacks)
    if hit_dice:
        beast = monster(dice, hit_dice)
        return one._replace(hp=one.hp or beast.hp, bonus=beast.to_hit if one.bonus is None else one.bonus)
    return one


def _check(one: _Duellist, training: _Training) -> None:
    side, (level, style, strength, magic, hit_dice) = one.side, training
    if level and hit_dice:
        raise InputError(f"Give {side}_level for a fighter or {side}_hit_dice for a monster, not both.")
    if not (level or hit_dice or one.hp):
        raise InputError(f"duel needs {side}_hp, {side}_level or {side}_hit_dice.")
    if not level and (style or strength != 10 or magic):
        raise InputError(
            f"{side}_style, {side}_strength and {side}_magic are a fighter's: give {side}_level too.",
            parameter=f"{side}_level",
        )
    if one.hp and re.fullmatch(r"\s*(-\s*[0-9]+|0+)\s*", one.hp):
        raise InputError(f"{side}_hp must be at least 1.", parameter=f"{side}_hp")


def _rolled_hp(dice: Dice, one: _Duellist) -> int:
    if one.hp is None:
        return hit_points(dice, "fighter", one.level, from_level=0).hp
    if one.hp.isdecimal():
        return int(one.hp)
    return max(1, dice.roll(one.hp, f"{one.side.upper()}'s hit points"))
