"""Estimates every plan from the same fights: a plan parts from the fight only if running changes it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hearthrule.budget import Budget, OverBudget
from hearthrule.fight.arena import Arena, Situation
from hearthrule.fight.flight import flight_roll
from hearthrule.fight.rounds import Step, next_step
from hearthrule.forecast.plans import (
    MOST_ROUNDS,
    PLANS,
    RESULTS,
    Ending,
    Plan,
    ending,
    fallen,
    may_run,
    played_out,
    run,
    stalemate,
    take,
    thresholds,
)
from hearthrule.forecast.referees import Sampler

_FEWEST_TRIALS = 100
_BATCH = 20


class Sampled(NamedTuple):
    trials: int
    endings: dict[Plan, Counter[tuple[Ending, int]]]
    """How often each plan came to each ending, after each number of rounds."""


def sampled(
    situation: Situation, trials: int, seed: int, budget: Budget, plans: Sequence[Plan] = PLANS
) -> Sampled:
    """There are fewer trials if the budget runs out."""
    sampler = Sampler(situation.house, seed)
    endings: dict[Plan, Counter[tuple[Ending, int]]] = {plan: Counter() for plan in plans}
    done = 0
    while done < trials:
        if done >= _FEWEST_TRIALS:
            try:
                budget.check()
            except OverBudget:
                break
        fights = [_trial(Arena.entered(situation, sampler), plans) for _ in range(min(_BATCH, trials - done))]
        for plan, counts in endings.items():
            counts.update([parted.get(plan, whole) for whole, parted in fights])
        done += len(fights)
    return Sampled(done, endings)


def _trial(arena: Arena, plans: Sequence[Plan]) -> tuple[tuple[Ending, int], dict[Plan, tuple[Ending, int]]]:
    encounter, first = arena.encounter, arena.encounter.round
    waiting = {plan: needed for plan, needed in thresholds(arena).items() if plan in plans}
    parted: dict[Plan, tuple[Ending, int]] = {}
    while (step := next_step(arena)) not in RESULTS:
        if (
            waiting
            and (step == "initiative" or "run-now" in waiting)
            and (down := fallen(arena)) >= min(waiting.values())
        ):
            due = [
                plan
                for plan, needed in waiting.items()
                if needed <= down and may_run(arena, step, plan == "run-now")
            ]
            if due and (other := _after_running(arena, step, first)):
                parted |= dict.fromkeys(due, other)
            for plan in due:
                del waiting[plan]
        if encounter.round - first > MOST_ROUNDS:
            raise stalemate()
        take(arena, step)
    return (ending(arena, RESULTS[step]), encounter.round - first), parted


def _after_running(arena: Arena, step: Step, first: int) -> tuple[Ending, int] | None:
    """It is `None` if the party is caught between rounds, which leaves the fight as it was."""
    flight = flight_roll(arena)
    if flight.escaped:
        away = Arena(arena, arena.referee) if "a fight ends" in arena.house.own.events else arena
        return ending(away, "escape"), arena.encounter.round - first
    if flight.result != "surprised" and step == "initiative":
        return None
    run(apart := Arena(arena, arena.referee), flight)
    return played_out(apart), apart.encounter.round - first
