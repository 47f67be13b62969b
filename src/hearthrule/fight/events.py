"""What a group's own rules can wait for."""

from typing import Literal

from hearthrule.fight.field import Field

Event = Literal[
    "a turn passes",
    "a round starts",
    "a fight ends",
    "the party rests",
    "a character is hit",
    "a foe is hit",
    "a character drops",
    "a spell is cast",
]

IN_A_FIGHT: tuple[Event, ...] = (
    "a round starts",
    "a fight ends",
    "a character is hit",
    "a foe is hit",
    "a character drops",
)


def happen(field: Field, event: Event, who: str = "", other: str = "", amount: int = 0) -> int:
    """Run each rule that waits for it, in the order that they were saved. A hit's rules may change its `amount`."""
    for run in field.house.own.events.get(event, ()):
        amount = run(field, who, other, amount)
    return amount
