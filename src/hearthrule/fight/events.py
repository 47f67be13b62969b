"""What a group's own rules can wait for."""

from collections.abc import Callable
from typing import Literal

from hearthrule.fight.field import Field
from hearthrule.fight.records import ROUNDS_IN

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


def pass_turns(field: Field, rounds: int, spend: Callable[[int], None], is_stepwise: bool = False) -> int:
    """Each whole turn sets off its rules, and a meeting cuts the time short. It gives the rounds that passed.

    `spend` moves the clock on: a turn at a time if `is_stepwise` or if a rule waits for turns, or else all at once.
    """
    world, turn, left = field.world, ROUNDS_IN["turn"], rounds
    encounter, longest = world.encounter, turn if is_stepwise or counts_turns(field) else rounds
    while left:
        spend(step := min(left, longest))
        left -= step
        if step == turn:
            happen(field, "a turn passes")
        if world.encounter is not encounter or world.has_sighting:
            break
    return rounds - left


def counts_turns(field: Field) -> bool:
    return "a turn passes" in field.house.own.events
