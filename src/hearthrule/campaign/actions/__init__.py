"""Everything that can be done in play. An action's signature gives its command and its form."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from hearthrule.campaign.actions.basic import fitted
from hearthrule.campaign.actions.own import RuleAction
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.saved_targets import house_of, rule_to_play, saved_book
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.records import key_of

_MODULES = ("travel", "meeting", "fighting", "harm", "flight", "growth", "basic")


@cache
def actions() -> dict[str, Rule]:
    """An action takes a `Play` where a rule takes its dice, and gives a summary of what happened."""
    found = (Rule(function) for name in _MODULES for function in import_module(f"{__name__}.{name}").ACTIONS)
    return {action.name: action for action in found}


def find_action(name: str, ledger: Ledger, guests: Mapping[str, Rule]) -> Rule:
    """One of ours, or else a rule that is saved, or one of the `guests`, which come from files."""
    key = key_of(name)
    if key in actions():
        return fitted(actions()[key], house_of(ledger))
    if key in guests:
        return RuleAction(guests[key])
    if key in (own := saved_book(ledger).rules):
        return RuleAction(rule_to_play(ledger, key))
    raise InputError(
        f"There is no action called {quote(name)}.{did_you_mean(name, [*actions(), *guests, *own])}"
    )
