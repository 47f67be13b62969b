"""Attack rolls, and what a natural 1 does to them."""

from typing import Annotated, Literal

from hearthrule.engine.kinds import DiceText
from hearthrule.engine.record import Record
from hearthrule.engine.rules import rule
from hearthrule.engine.verbs import Dice

NaturalOne = Annotated[
    Literal["confirm", "miss", "shift"],
    "What a natural 1 does: calls for a second roll, always misses, or counts as 1 less the penalty",
]
Penalty = Annotated[str, DiceText("bonus", "ac"), "Taken off the second roll, or off a shifted 1"]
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

    Example: --bonus 16 --ac 13 --faces 1,9
    """
    return Attack(swing(dice, bonus, ac, natural_one, penalty)[0])


def swing(dice: Dice, bonus: int, ac: int, natural_one: str, penalty: str) -> tuple[bool, bool]:
    """Whether one attack hits, and whether its die showed a 1."""
    shown = _d20(dice, "attack", {"bonus": bonus}, bonus, ac)
    if shown == _TWENTY:
        dice.note("A natural 20 counts as 30." if natural_one == "shift" else "A natural 20 always hits.")
        return natural_one != "shift" or 30 + bonus >= ac, False
    if shown != _ONE:
        return shown == _ENOUGH, False
    if natural_one == "miss" or (natural_one == "confirm" and 1 + bonus < ac):
        dice.note("A natural 1 misses.")
        return False, True
    less = (
        int(penalty)
        if penalty.isdecimal()
        else dice.roll(penalty, "penalty", names={"bonus": bonus, "ac": ac})
    )
    if natural_one == "shift":
        dice.note(f"A natural 1 counts as {1 - less}, for a total of {1 - less + bonus}.")
        return 1 - less + bonus >= ac, True
    stands = _d20(dice, "second roll", {"bonus": bonus, "penalty": -less}, bonus - less, ac) >= _ENOUGH
    dice.note("The second roll succeeds, so the 1 stands." if stands else "The second roll fails.")
    return stands, True


_ONE, _SHORT, _ENOUGH, _TWENTY = range(4)


def _d20(dice: Dice, label: str, plus: dict[str, int], added: int, ac: int) -> int:
    two, twenty = 2 + added, 20 + added
    return dice.band(
        "d20", (two, two if ac < two else twenty if ac > twenty else ac, twenty), f"{label} on AC {ac}", plus
    )
