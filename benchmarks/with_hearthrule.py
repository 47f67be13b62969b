"""The workloads as a Hearthrule user writes them."""

# Imports are not timed for any tool, so those that Hearthrule puts off are made here.
import tomllib  # noqa: F401
from functools import partial
from typing import Any

import flint  # noqa: F401
import psutil  # noqa: F401

import hearthrule.engine.solver  # noqa: F401
from benchmarks import workloads
from benchmarks.workloads import Work
from hearthrule import Dice, Odds, odds, rule
from hearthrule.rulebook import shipped_rules

shipped_rules()

FIGHTER: dict[str, Any] = {"level": 10, "style": "scaling", "strength": 16, "blows": "single"}


@rule
def plain_duel(dice: Dice, hp: int) -> bool:
    def one_round(dice: Dice, state: tuple[int, int]) -> tuple[int, int]:
        a, b = state
        if dice.check("d20+6", 16):
            b -= dice.roll("1d8+3")
        if b > 0 and dice.check("d20+4", 15):
            a -= dice.roll("2d6+1")
        return a, b

    return dice.repeat(one_round, (hp, hp), until=lambda state: min(state) <= 0)[0] > 0


@rule
def hits_needed(dice: Dice, hp: int, damage: str) -> int:
    return dice.repeat_and_count(
        lambda dice, left: max(0, left - dice.roll(damage)), hp, lambda left: not left
    )[1]


@rule
def factored_duel(dice: Dice, hp: int) -> bool:
    def needs(dice: Dice) -> tuple[int, int]:
        return hits_needed(dice, hp, "1d8+3"), hits_needed(dice, hp, "2d6+1")

    def one_round(dice: Dice, state: tuple[int, int]) -> tuple[int, int]:
        a = state[0] - dice.check("d20+6", 16)
        return a, state[1] - (a > 0 and dice.check("d20+4", 15))

    return dice.repeat(one_round, needs, until=lambda state: 0 in state)[0] == 0


def _surprise() -> Odds:
    party, foes = (
        [f"{bonus:+} {state}" for bonus, state in side] for side in (workloads.PARTY, workloads.FOES)
    )
    found = odds("surprise", party=party, foes=foes, alone=True)
    return found.map(lambda outcome: (outcome.party_surprised, outcome.foes_surprised))


def _first_60() -> list[Any]:
    rounds = odds("rounds-to-kill", **FIGHTER).of("rounds")
    return [rounds[count] for count in range(1, 61)]


def _sweep() -> Any:
    from hearthrule.engine.solver import Solver

    s = Solver()
    a = shipped_rules()["attack"]
    return [
        s.odds(a, {"bonus": b, "ac": c}).of("hit")[True]
        for b in workloads.BONUSES
        for c in workloads.ARMOUR_CLASSES
    ]


def _listed(found: Odds) -> Any:
    return list(found.items())


_EXPRESSIONS = {
    **{text: text for text in ("3d6", "4d6kh3", "100d6", "1000d6", "100d100", "20d20kh10", "100d10kh50")},
    "50d6 exploding, five deep": "50d6!depth5",
    "count(100d10 >= 8)": "count(100d10 >= 8)",
    "highest 3 of 4d6, 3d8, 2d10, 2d12": "pool(4d6, 3d8, 2d10, 2d12)kh3",
    "(1d20)d6": "(1d20)d6",
}
WORK = {name: Work(partial(odds, text), _listed) for name, text in _EXPRESSIONS.items()} | {
    workloads.SURPRISE: Work(_surprise, _listed),
    workloads.FIRST_60: Work(_first_60, lambda first: [round(chance, 12) for chance in first]),
    workloads.MEAN_ROUNDS: Work(
        lambda: odds("rounds-to-kill", **FIGHTER).of("rounds").mean, lambda mean: mean
    ),
    workloads.DIRECT_DUEL: Work(lambda: odds(plain_duel, hp=60), lambda found: found[True]),
    workloads.FACTORED_DUEL: Work(lambda: odds(factored_duel, hp=60), lambda found: found[True]),
    workloads.SWEEP: Work(_sweep, list),
}
