"""Fights on by the big button, runs when a plan says so, and tells how it ended."""

from typing import Literal, NamedTuple, get_args

from hearthrule.errors import InputError
from hearthrule.fight import rounds
from hearthrule.fight.ending import end_fight
from hearthrule.fight.field import Field
from hearthrule.fight.flight import Way, end_flight, flight_by
from hearthrule.fight.rounds import Step, next_step
from hearthrule.rulebook.running import Flight

Plan = Literal["fight", "run-now", "run-when-one-falls", "run-at-half"]
PLANS: tuple[Plan, ...] = get_args(Plan)
Result = Literal["win", "escape", "wipe"]

MOST_ROUNDS = 500
RESULTS: dict[Step, Result] = {"won": "win", "escaped": "escape", "lost": "wipe"}


class Ending(NamedTuple):
    result: Result
    harm: tuple[int, ...]
    """For each character: 0 if standing, 1 if down, 2 if dead."""


def ending(field: Field, result: Result) -> Ending:
    """Whoever is left at the foes' mercy is counted as dead."""
    if "a fight ends" in field.house.own.events:
        end_fight(field)
    harm = tuple([2 if one.dead or result == "wipe" else 0 if one.hp else 1 for one in field.party])
    return Ending("wipe" if min(harm) == 2 else result, harm)


def fallen(field: Field) -> int:
    return [one.can_act for one in field.party].count(False)


def thresholds(field: Field) -> dict[Plan, int]:
    """How many must have fallen for each plan to run."""
    return {"run-now": 0, "run-when-one-falls": fallen(field) + 1, "run-at-half": (len(field.party) + 1) // 2}


def may_run(field: Field, step: Step, at_once: bool) -> bool:
    """A party runs between rounds. It may also run `at_once`, unless the foes have a free round."""
    is_time = step == "initiative" or (
        at_once and step not in RESULTS and (step, field.encounter.round) != ("foes", 0)
    )
    return is_time and any(one.can_act for one in field.party) and any(one.can_act for one in field.foes)


def take(field: Field, step: Step) -> None:
    """What a tap on the big button does."""
    if step == "party":
        rounds.party_attacks(field, rounds.take_turn(field.encounter, step, field.party), {})
    elif step == "foes":
        rounds.foes_attack(field, rounds.take_turn(field.encounter, step, field.foes))
    elif step == "morale":
        rounds.check_morale(field)
    else:
        rounds.start_round(field)


def run(field: Field, flight: Flight) -> None:
    end_flight(field, flight.escaped, flight.result == "surprised")


def played_out(field: Field, plan: Plan = "fight", way: Way = "flee") -> Ending:
    """A party that is caught fights to the end."""
    needed, last = thresholds(field).get(plan), field.encounter.round + MOST_ROUNDS
    while (step := next_step(field)) not in RESULTS:
        if needed is not None and fallen(field) >= needed and may_run(field, step, plan == "run-now"):
            needed = None
            run(field, flight_by(field, way))
        elif field.encounter.round > last:
            raise stalemate()
        else:
            take(field, step)
    return ending(field, RESULTS[step])


def stalemate() -> InputError:
    return InputError(
        f"Neither side can be sure to end this fight in {MOST_ROUNDS} rounds, so there is no forecast."
    )
