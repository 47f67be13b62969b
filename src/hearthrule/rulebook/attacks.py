"""Attack rolls, and what a natural 1 does to them."""

from typing import Annotated, Literal

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.kinds import DiceText
from hearthrule.engine.rule.parameters import About, house_rule
from hearthrule.engine.rule.rules import rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import plural

NaturalOne = Annotated[
    Literal["confirm", "miss", "shift"],
    house_rule("Whether a natural 1 calls for a second roll, misses, or is shifted down", follows="attack"),
]
Penalty = Annotated[
    str,
    DiceText("bonus", "ac"),
    house_rule("Taken off the second roll, or off a shifted 1", follows="attack"),
]
Shift20 = Annotated[int, house_rule("Added to a natural 20 under shift", follows="attack")]
ArmourClass = Annotated[int, "Ascending armour class"]


class Attack(Record, frozen=True):
    hit: bool

    def __str__(self) -> str:
        return "A hit." if self.hit else "A miss."


@rule
def attack(
    dice: Dice,
    bonus: Annotated[int, "The attack bonus"],
    ac: ArmourClass,
    natural_one: NaturalOne = "confirm",
    penalty: Penalty = "10",
    shift_20: Shift20 = 10,
) -> Attack:
    """An attack roll on which a skilled attacker can survive a natural 1.

    Roll a d20 and add the bonus to reach the armour class. A natural 20 always hits. On a natural
    1, attack again at a penalty of 10: if that would hit, the 1 counts as an ordinary 1.

    Source: "Variant Rule: Automatic Miss Confirmation"

    Reading: On the second roll a natural 1 fails and a natural 20 passes. It is skipped when 1
    plus the bonus would miss anyway.

    Reading: Under shift, the variant that the post dislikes, nothing is automatic: a 20 counts as
    30, and a 1 as 1 less the penalty. The printed variant counts it as -10, which is a penalty of 11.

    Reading: The post wonders about a variable penalty. Give any expression, such as 2d10 or bonus/2.

    Chart: --measure hit --over ac=12..21:3 --over bonus=0..24:4

    Example: --bonus 16 --ac 13 --faces 1,9
    """
    die = _attack_die(dice, bonus, ac)
    if die == 20:
        return Attack(_twenty_hits(dice, bonus, ac, natural_one, shift_20))
    if die == 1:
        return Attack(_one_hits(dice, bonus, ac, natural_one, penalty))
    return Attack(die + bonus >= ac)


class FullAttack(Record, frozen=True):
    hits: int
    ones_missed: int

    def __str__(self) -> str:
        ones = (
            f", and {plural(self.ones_missed, 'miss', 'misses')} on a natural 1" if self.ones_missed else ""
        )
        return f"{plural(self.hits, 'hit')}{ones}."


@rule
def full_attack(
    dice: Dice,
    bonuses: Annotated[tuple[int, ...], About("The bonus of each attack, such as +16/+11/+6/+1", 1, 40)],
    ac: ArmourClass,
    natural_one: NaturalOne = "confirm",
    penalty: Penalty = "10",
    shift_20: Shift20 = 10,
) -> FullAttack:
    """A whole round of attacks, which shows how more attacks mean more natural 1s.

    Each attack is rolled as in the attack rule. The outcome counts the hits, and the attacks that
    showed a 1 and missed.

    Source: "Variant Rule: Automatic Miss Confirmation"

    Chart: --measure hits --over bonuses=6/1;11/6/1;16/11/6/1 --over ac=12..24:2

    Example: --bonuses +16/+11/+6 --ac 13 --faces 1,9,1,15
    """
    hits = ones_missed = 0
    for bonus in bonuses:
        hit, showed_one = _one_of_several(dice, bonus, ac, natural_one, penalty, shift_20)
        if hit:
            hits += 1
        elif showed_one:
            ones_missed += 1
    return FullAttack(hits, ones_missed)


def _one_of_several(
    dice: Dice, bonus: int, ac: int, natural_one: str, penalty: str, shift_20: int
) -> tuple[bool, bool]:
    """Whether it hits, and whether it showed a 1. With the die kept out of the loop, the odds come quicker."""
    die = _attack_die(dice, bonus, ac)
    if die == 20:
        return _twenty_hits(dice, bonus, ac, natural_one, shift_20), False
    if die == 1:
        return _one_hits(dice, bonus, ac, natural_one, penalty), True
    return die + bonus >= ac, False


def _attack_die(dice: Dice, bonus: int, ac: int) -> int:
    """The natural face. The account shows it with the bonus."""
    return dice.roll("d20", f"attack on AC {ac}", {"bonus": bonus}) - bonus


def _twenty_hits(dice: Dice, bonus: int, ac: int, natural_one: str, shift_20: int) -> bool:
    if natural_one == "shift":
        dice.note(f"A natural 20 counts as {20 + shift_20}.")
        return 20 + shift_20 + bonus >= ac
    dice.note("A natural 20 always hits.")
    return True


def _one_hits(dice: Dice, bonus: int, ac: int, natural_one: str, penalty: str) -> bool:
    if natural_one == "shift":
        die = 1 - _penalty(dice, penalty, bonus, ac)
        dice.note(f"A natural 1 counts as {die}, for a total of {die + bonus}.")
        return die + bonus >= ac
    if natural_one == "confirm" and 1 + bonus >= ac:
        return _second_roll_hits(dice, bonus, ac, _penalty(dice, penalty, bonus, ac))
    dice.note("A natural 1 misses.")
    return False


def _second_roll_hits(dice: Dice, bonus: int, ac: int, penalty: int) -> bool:
    total = dice.roll("d20", f"second roll on AC {ac}", {"bonus": bonus, "penalty": -penalty})
    die = total - bonus + penalty
    hits = die == 20 or (die > 1 and total >= ac)
    dice.note("The second roll succeeds, so the 1 stands." if hits else "The second roll fails.")
    return hits


def _penalty(dice: Dice, penalty: str, bonus: int, ac: int) -> int:
    """Its dice, and any after them, belong to the second roll."""
    dice.role("second roll")
    if penalty.isdecimal():
        return int(penalty)
    return dice.roll(penalty, "penalty", names={"bonus": bonus, "ac": ac})
