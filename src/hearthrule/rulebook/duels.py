"""A fight in which both sides strike."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.parameters import Needs, Notation, Spread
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


class Duellist(NamedTuple):
    hp: Annotated[Notation | None, "Needed unless the side has a level or Hit Dice"] = None
    bonus: Annotated[int | None, "The attack bonus, in place of any from a level or Hit Dice"] = None
    ac: ArmourClass = 15
    damage: Arms = "1d8"
    attacks: Annotated[Attacks | None, "If left out, 1, or what a fighter's style gives"] = None


_LEFT_OUT = Needs("hp", None), Needs("bonus", None)


class Training(NamedTuple):
    """A fighter's or a monster's. It gives whichever of a duellist's numbers were left out."""

    level: Annotated[
        Level | None, "Makes the side a fighter of this level", Needs("hit_dice", None), *_LEFT_OUT
    ] = None
    style: Annotated[
        Styles | None, "If left out, the group's style", InPlaceOf("fighter", "style"), Needs("level", "4")
    ] = None
    strength: Annotated[Score, Needs("level", "4")] = 10
    magic: Annotated[Magic, Needs("level", "4")] = 0
    hit_dice: Annotated[HitDice | None, "Makes the side a monster", Needs("level", None), *_LEFT_OUT] = None


_UNTRAINED = Training()


@rule
def duel(
    dice: Dice,
    a: Annotated[Duellist, Spread("a_")],
    b: Annotated[Duellist, Spread("b_")],
    first: Annotated[Literal["a", "b", "initiative"], "Who strikes first in each round"] = "a",
    a_training: Annotated[Training, Spread("a_")] = _UNTRAINED,
    b_training: Annotated[Training, Spread("b_")] = _UNTRAINED,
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
    _check("a", a, a_training)
    _check("b", b, b_training)
    a, b = _trained(dice, a, a_training, blows), _trained(dice, b, b_training, blows)
    a_strikes, b_strikes = _against(a, b), _against(b, a)
    a_left, b_left = _rolled_hp(dice, "A", a, a_training), _rolled_hp(dice, "B", b, b_training)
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


def _against(one: Duellist, foe: Duellist) -> tuple[int, int, str, int]:
    """As `strike` takes them."""
    return one.bonus or 0, foe.ac, one.damage, one.attacks or 1


def _turn_order(dice: Dice, first: str) -> tuple[str, ...]:
    """A stands for the party."""
    if first == "initiative":
        return initiative(dice, 0, 0, "reroll").order
    return Initiative("party" if first == "a" else "foes").order


def _trained(dice: Dice, one: Duellist, training: Training, blows: Blows) -> Duellist:
    level, style, strength, magic, hit_dice = training
    if level:
        styled: dict[str, Any] = {"style": style} if style else {}
        own = fighter(dice, level, strength=strength, magic=magic, weapon=one.damage, blows=blows, **styled)
        bonus = own.to_hit if one.bonus is None else one.bonus
        return one._replace(bonus=bonus, damage=own.damage, attacks=one.attacks or own.attacks)
    if hit_dice:
        beast = monster(dice, hit_dice)
        return one._replace(hp=one.hp or beast.hp, bonus=beast.to_hit if one.bonus is None else one.bonus)
    return one


def _check(side: str, one: Duellist, training: Training) -> None:
    level, style, strength, magic, hit_dice = training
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


def _rolled_hp(dice: Dice, side: str, one: Duellist, training: Training) -> int:
    if one.hp is None:
        return hit_points(dice, "fighter", training.level or 0, from_level=0).hp
    if one.hp.isdecimal():
        return int(one.hp)
    return max(1, dice.roll(one.hp, f"{side}'s hit points"))
