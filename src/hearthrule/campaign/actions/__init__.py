"""Everything that can be done in play. Each `@action` in a module of this package is found without being listed."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from inspect import isfunction
from pkgutil import iter_modules
from typing import get_args

from hearthrule.campaign.actions.basic import fitted, unoffered
from hearthrule.campaign.actions.offering import Group, Offering
from hearthrule.campaign.actions.own import RuleAction
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.saved_targets import house_of, rule_to_play, saved_book
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.records import key_of

# The order of an evening. Any other module follows.
_FIRST = ("travel", "meeting", "fighting", "harm", "flight", "growth")


@cache
def actions() -> dict[str, Rule]:
    """An action takes a `Play` where a rule takes its dice, and gives a summary of what happened."""
    names = dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(__path__))])
    found = (
        Rule(value)
        for name in names
        for value in vars(import_module(f"{__name__}.{name}")).values()
        if isfunction(value) and hasattr(value, "offering") and value.__module__ == f"{__name__}.{name}"
    )
    return {action.name: action for action in found}


def offered(house: House) -> dict[Group, dict[str, Offering]]:
    """The actions that this table has buttons for, in the order of the page."""
    groups: dict[Group, dict[str, Offering]] = {group: {} for group in get_args(Group)}
    left_out = unoffered(house)
    for action in sorted(actions().values(), key=lambda one: one.function.offering.place):
        offering: Offering = action.function.offering
        if offering.group and action.name not in left_out and (not offering.when or offering.when(house)):
            groups[offering.group][action.name] = offering
    return groups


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
