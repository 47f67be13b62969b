"""A monster's Hit Dice, and what follows from them in Basic."""

import math
import re
from fractions import Fraction
from typing import Annotated, ClassVar

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.kinds import Unfit, plain_signs
from hearthrule.engine.rule.parameters import About, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.rulebook.shipped_tables import ByNumber


class HitDice(Record, frozen=True):
    WANTED: ClassVar[str] = "Hit Dice up to 100, such as 2, 3+1, 1-1 or 1/2"

    dice: Fraction
    plus: int = 0

    @classmethod
    def from_input(cls, value: object) -> "HitDice":
        text = plain_signs(str(value)).replace("\u00bd", "1/2").replace(" ", "")
        # Stars mark special powers, which change nothing here.
        typed = re.fullmatch(r"(1/2|0?\.5|[1-9][0-9]?|100)(?:\.0)?([-+][0-9]{1,3})?\**", text)
        if not typed:
            raise Unfit
        return cls(Fraction(typed[1]), int(typed[2] or 0))

    def __str__(self) -> str:
        return f"{self.dice}{self.plus:+}" if self.plus else str(self.dice)


class ToHit(Record, frozen=True):
    to_hit: Annotated[int, house_rule()]


MONSTER_ATTACKS = ByNumber("monster-attacks", ToHit)


class MonsterFigures(Record, frozen=True):
    hp: str
    to_hit: int

    def __str__(self) -> str:
        return f"{self.hp} hit points, {self.to_hit:+} to hit."


@rule
def monster(
    dice: Dice,
    hit_dice: HitDice,
    hit_die: Annotated[int, About("The sides of a Hit Die", 1, 20)] = 8,
) -> MonsterFigures:
    """A monster's hit point dice and attack bonus, from its Hit Dice.

    Each Hit Die is a d8, and half a die is a d4. A monster with a plus attacks as if it had one
    more die.

    Source: The Basic rules

    Example: --hit-dice 3+1
    """
    whole = math.ceil(hit_dice.dice)
    rolled = f"{whole}d{hit_die if hit_dice.dice >= 1 else max(1, hit_die // 2)}"
    hp = f"{rolled}{hit_dice.plus:+}" if hit_dice.plus else rolled
    return MonsterFigures(hp, MONSTER_ATTACKS(dice)[whole + (hit_dice.plus > 0)].to_hit)
