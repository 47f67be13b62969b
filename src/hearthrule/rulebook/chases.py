"""Chases settled with a d20."""

import re
from typing import Annotated, ClassVar, Literal

from hearthrule.engine.kinds import Unfit, Whole, plain_signs
from hearthrule.engine.parameters import About
from hearthrule.engine.record import Record
from hearthrule.engine.rules import rule
from hearthrule.engine.verbs import Dice, Throw

Ties = Annotated[
    Literal["modifier", "reroll", "predator", "prey"],
    "Who wins a tie. With modifier, the higher total modifier does, and equal ones roll again",
]
Speed = Annotated[int, About("Feet a round", 0, 10_000)]
Winner = Literal["predator", "prey"]


class Skill(Record, frozen=True):
    """A skill or ability modifier, which may be named."""

    WANTED: ClassVar[str] = "a modifier, with a name if you like, such as +6 or Ride +6"

    bonus: int = 0
    name: str = ""

    @classmethod
    def from_input(cls, value: object) -> "Skill":
        if not isinstance(value, str):
            return cls(Whole().read(value))
        text = plain_signs(value)
        typed = re.fullmatch(r"(?P<name>\D*?)[\s:]*(?P<bonus>[-+]? ?[0-9]+)", text) or re.fullmatch(
            r"(?P<bonus>[-+]? ?[0-9]+)\s+(?P<name>\D+)", text
        )
        if not typed or re.fullmatch("[dDwW]|.*[-+.,]", typed["name"]):
            raise Unfit
        return cls(Whole().read(typed["bonus"]), typed["name"])

    def __str__(self) -> str:
        return f"{self.name} {self.bonus:+}".strip()


class Chase(Record, frozen=True):
    winner: Winner

    def __str__(self) -> str:
        return "The predator catches the prey." if self.winner == "predator" else "The prey gets away."


@rule
def chase(
    dice: Dice,
    predator_speed: Speed = 30,
    prey_speed: Speed = 30,
    predator_skill: Annotated[Skill, "Any skill or ability that the game master allows"] = Skill(),
    prey_skill: Annotated[Skill, "It need not match the predator's"] = Skill(),
    per_5ft: Annotated[int, About("The bonus for each 5 ft of speed over 30", 0, 1000)] = 2,
    ties: Ties = "modifier",
) -> Chase:
    """One opposed check decides a chase, with speed as an edge rather than a certainty.

    Each side rolls a d20, adds any skill that fits the scene, and adds 2 for every 5 ft of speed
    over 30, or takes off 2 for every 5 ft under. The higher total wins.

    Source: "Follow That NPC!"

    Reading: Only whole steps of 5 ft count.

    Reading: A natural 1 or 20 means nothing, as in any skill check.

    Reading: The post is silent on ties, so they go as in the d20 system.

    Example: --predator-speed 40 --predator-skill "Ride +6" --prey-skill "Knowledge +4" --faces 12,16
    """
    predator = _runner(predator_speed, predator_skill, per_5ft)
    prey = _runner(prey_speed, prey_skill, per_5ft)
    return Chase(_opposed(dice, predator, prey, ties))


def _runner(speed: int, skill: Skill, per_5ft: int) -> dict[str, int]:
    steps = int((speed - 30) / 5)
    return {"speed": steps * per_5ft, "skill" if skill.name in ("", "speed") else skill.name: skill.bonus}


def _opposed(dice: Dice, predator: dict[str, int], prey: dict[str, int], ties: str) -> Winner:
    edge = sum(predator.values()) - sum(prey.values())

    def attempt(dice: Dice, _: Winner | None) -> Winner | None:
        margin = dice.contest(Throw("d20", "predator", predator), Throw("d20", "prey", prey))
        if margin == 0 and ties == "modifier" and edge:
            dice.note("A tie goes to the higher modifier.")
            margin = edge
        elif margin == 0 and ties in ("predator", "prey"):
            dice.note(f"A tie goes to the {ties}.")
            margin = 1 if ties == "predator" else -1
        elif margin == 0:
            dice.note("A tie: both roll again.")
            return None
        return "predator" if margin > 0 else "prey"

    return dice.repeat(attempt, None, until=bool) or "prey"
