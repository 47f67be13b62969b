"""Write a house rule once. Roll it at the table, know its exact odds, and tune it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hearthrule.api import odds, replay, roll
    from hearthrule.budget import Limits
    from hearthrule.campaign.campaign import Campaign
    from hearthrule.engine.outcome.odds import Odds
    from hearthrule.engine.outcome.record import Record
    from hearthrule.engine.roll.account import Step
    from hearthrule.engine.roll.result import Roll
    from hearthrule.engine.rule.parameters import About, Notation
    from hearthrule.engine.rule.rules import rule
    from hearthrule.engine.rule.verbs import Dice, Throw
    from hearthrule.errors import FaceError, InputError, NotationError, RuleError
    from hearthrule.housefile import load_house
    from hearthrule.lab.comparing import Variant, compare
    from hearthrule.lab.solving import solve
    from hearthrule.lab.sweeping import sweep
    from hearthrule.studies import study
    from hearthrule.words.rules import read_rule

__version__ = "0.2.0"

__all__ = [
    "About",
    "Campaign",
    "Dice",
    "FaceError",
    "InputError",
    "Limits",
    "Notation",
    "NotationError",
    "Odds",
    "Record",
    "Roll",
    "RuleError",
    "Step",
    "Throw",
    "Variant",
    "compare",
    "load_house",
    "odds",
    "read_rule",
    "replay",
    "roll",
    "rule",
    "solve",
    "study",
    "sweep",
]

# Each name is imported when first used, so that a roll does not wait for what it never needs.
_HOMES = {
    "api": ("odds", "replay", "roll"),
    "budget": ("Limits",),
    "campaign.campaign": ("Campaign",),
    "engine.roll.account": ("Step",),
    "engine.roll.result": ("Roll",),
    "engine.outcome.odds": ("Odds",),
    "engine.rule.parameters": ("About", "Notation"),
    "engine.outcome.record": ("Record",),
    "engine.rule.rules": ("rule",),
    "engine.rule.verbs": ("Dice", "Throw"),
    "errors": ("FaceError", "InputError", "NotationError", "RuleError"),
    "housefile": ("load_house",),
    "lab.comparing": ("Variant", "compare"),
    "studies": ("study",),
    "words.rules": ("read_rule",),
    "lab.solving": ("solve",),
    "lab.sweeping": ("sweep",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
