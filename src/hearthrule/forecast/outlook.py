"""`forecast`: the chances under each plan, and the sentence that they come to."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from math import inf
from operator import itemgetter
from typing import NamedTuple

from hearthrule.budget import Budget, Limits, OverBudget
from hearthrule.engine.outcome.odds import Odds, OddsKind
from hearthrule.engine.outcome.record import Record
from hearthrule.engine.outcome.tally import Tally
from hearthrule.errors import InputError, quote
from hearthrule.fight.arena import Situation
from hearthrule.forecast.exact import is_one_against_one, solved
from hearthrule.forecast.plans import PLANS, Ending, Plan
from hearthrule.forecast.referees import InexactError
from hearthrule.forecast.sampling import sampled

USUAL_TRIALS = 10_000
MAX_TRIALS = 1_000_000
ADVICE = "Only a fight of one against one can be solved exactly."

Chance = Fraction | float


class Fate(Record, frozen=True):
    """How one fight ended. Those who were down as it began are not counted again."""

    result: str
    down: int
    dead: int

    @property
    def win(self) -> bool:
        return self.result == "win"

    @property
    def escape(self) -> bool:
        return self.result == "escape"

    @property
    def wipe(self) -> bool:
        return self.result == "wipe"

    @property
    def any_down(self) -> bool:
        return self.down > 0

    @property
    def any_dead(self) -> bool:
        return self.dead > 0

    def __str__(self) -> str:
        words = {"win": "The party wins", "escape": "The party escapes", "wipe": "The party is wiped out"}
        return f"{words[self.result]}: {self.down} down, of whom {self.dead} dead."


MEASURES = ("win", "escape", "wipe", "any_down", "any_dead")


class Risk(NamedTuple):
    name: str
    down: Chance
    dead: Chance


class Outlook(NamedTuple):
    """One plan's chances: each a `Fraction` if it is exact."""

    plan: Plan
    kind: OddsKind
    win: Chance
    escape: Chance
    wipe: Chance
    any_down: Chance
    any_dead: Chance
    rounds: Chance
    """The mean number that are still to be fought."""
    characters: list[Risk]
    trials: int | None
    intervals: Mapping[str, tuple[float, float]] | None
    """Of an estimate, with 95% confidence."""


class Endings(NamedTuple):
    odds: Odds
    rounds: Odds | Fraction


def endings(
    situation: Situation,
    trials: int | None,
    seed: int,
    limits: Limits,
    usual: int = USUAL_TRIALS,
    plans: Sequence[Plan] = PLANS,
) -> dict[Plan, Endings]:
    """Without a number of `trials`, there are as many of the `usual` as the limits allow.

    Only the `plans` are sure to be there.
    """
    if type(seed) is not int:
        raise InputError(f"A seed is a whole number, not {quote(seed)}.", parameter="seed")
    if trials is not None and not (type(trials) is int and 2 <= trials <= MAX_TRIALS):
        raise InputError(f"trials must be from 2 to {MAX_TRIALS:,}, not {quote(trials)}.", parameter="trials")
    if is_one_against_one(situation):
        with suppress(OverBudget, InexactError):
            found = solved(situation, Budget(limits)).items()
            return {plan: Endings(Odds(Tally(one.weights, one.total)), one.rounds) for plan, one in found}
    done, counted = sampled(
        situation, trials or usual, seed, Budget(limits._replace(seconds=inf) if trials else limits), plans
    )
    estimates = {}
    for plan, counts in counted.items():
        both = Odds(Tally(counts, done, ADVICE))
        estimates[plan] = Endings(both.map(itemgetter(0)), both.map(itemgetter(1)))
    return estimates


def fate_in(situation: Situation) -> Callable[[Ending], Fate]:
    standing = [one.hp > 0 for one in situation.party]

    def fate(ending: Ending) -> Fate:
        down = sum(harm > (not was_up) for harm, was_up in zip(ending.harm, standing, strict=True))
        return Fate(ending.result, down, ending.harm.count(2))

    return fate


def outlook(situation: Situation, plan: Plan, found: Endings) -> Outlook:
    odds, rounds = found
    number = float if odds.trials else Fraction
    fates = odds.map(fate_in(situation))
    measures = {name: fates.of(name) for name in MEASURES}
    risks = [
        Risk(one.name, *(number(odds.chance(_at_least(place, harm))) for harm in (1, 2)))
        for place, one in enumerate(situation.party)
    ]
    intervals = None
    if isinstance(rounds, Odds):
        intervals = {name: part.interval(True) for name, part in measures.items()} | {
            "rounds": rounds.mean_interval
        }
    win, escape, wipe, any_down, any_dead = (number(part[True]) for part in measures.values())
    mean = rounds.mean if isinstance(rounds, Odds) else rounds
    return Outlook(
        plan, odds.kind, win, escape, wipe, any_down, any_dead, mean, risks, odds.trials, intervals
    )


def _at_least(place: int, harm: int) -> Callable[[Ending], bool]:
    return lambda ending: ending.harm[place] >= harm
