"""Everything that can be done in play. An action's signature gives its command and its form."""

from functools import cache
from importlib import import_module

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote

_MODULES = ("travel", "meeting", "fighting", "harm", "flight", "growth")


@cache
def actions() -> dict[str, Rule]:
    """An action takes a `Play` where a rule takes its dice, and gives a summary of what happened."""
    found = (Rule(function) for name in _MODULES for function in import_module(f"{__name__}.{name}").ACTIONS)
    return {action.name: action for action in found}


def find_action(name: str) -> Rule:
    if slug(name) not in actions():
        raise InputError(f"There is no action called {quote(name)}.{did_you_mean(name, actions())}")
    return actions()[slug(name)]
