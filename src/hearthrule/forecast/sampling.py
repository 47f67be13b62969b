"""Estimates every plan from the same fights: a plan parts from the fight only if running changes it."""

from collections import Counter
from typing import NamedTuple

from hearthrule.budget import Budget, OverBudget
from hearthrule.fight.flight import flight_roll
from hearthrule.fight.rounds import next_step
from hearthrule.forecast.arena import Arena, Sampler, Situation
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

_FEWEST_TRIALS = 100


class Sampled(NamedTuple):
    trials: int
    endings: dict[Plan, Counter[tuple[Ending, int]]]
    """How often each plan came to each ending, after each number of rounds."""


def sampled(situation: Situation, trials: int, seed: int, budget: Budget) -> Sampled:
    """There are fewer trials if the budget runs out."""
    sampler = Sampler(situation.house, seed)
    endings: dict[Plan, Counter[tuple[Ending, int]]] = {plan: Counter() for plan in PLANS}
    for done in range(trials):
        if done >= _FEWEST_TRIALS and not done % 20:
            try:
                budget.check()
            except OverBudget:
                return Sampled(done, endings)
        whole, parted = _trial(Arena.entered(situation, sampler))
        for plan, counts in endings.items():
            counts[parted.get(plan, whole)] += 1
    return Sampled(trials, endings)


def _trial(arena: Arena) -> tuple[tuple[Ending, int], dict[Plan, tuple[Ending, int]]]:
    encounter, waiting = arena.encounter, thresholds(arena)
    first, parted = encounter.round, {}
    while (step := next_step(arena)) not in RESULTS:
        if (
            waiting
            and (step == "initiative" or "run-now" in waiting)
            and (down := fallen(arena)) >= min(waiting.values())
        ):
            due = [
                plan
                for plan, needed in waiting.items()
                if needed <= down and (step == "initiative" or plan == "run-now")
            ]
            if due and may_run(arena, step, at_once=True):
                flight, other = flight_roll(arena), None
                if flight.escaped:
                    other = ending(arena, "escape"), encounter.round - first
                elif flight.result == "surprised" or step != "initiative":
                    run(apart := Arena(arena, arena.referee), flight)
                    other = played_out(apart), apart.encounter.round - first
                for plan in due:
                    del waiting[plan]
                    if other:
                        parted[plan] = other
        if encounter.round - first > MOST_ROUNDS:
            raise stalemate()
        take(arena, step)
    return (ending(arena, RESULTS[step]), encounter.round - first), parted
