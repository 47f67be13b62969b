"""The workloads as a Hearthrule user writes them."""

# Imports are not timed for any tool, so Hearthrule loads its modules, rules and tables here.
import tomllib  # noqa: F401
from functools import partial
from typing import Any

import flint  # noqa: F401

import hearthrule.engine.solver  # noqa: F401
from benchmarks import workloads
from benchmarks.plain_rules import plain_attack
from benchmarks.user_rules import factored_duel, plain_duel
from benchmarks.workloads import Work
from hearthrule import Odds, odds, sweep
from hearthrule.rulebook import shipped_rules, shipped_tables

for shipped in shipped_rules().values():
    _ = shipped.parameters
for table in shipped_tables().values():
    _ = table.shipped

FIGHTER: dict[str, Any] = {"level": 10, "style": "scaling", "strength": 16, "blows": "single"}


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
    return sweep(plain_attack, over={"bonus": workloads.BONUSES, "ac": workloads.ARMOUR_CLASSES})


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
    workloads.SWEEP: Work(_sweep, lambda rows: [row["value"] for row in rows]),
}
