"""The shipped rules. Every `@rule` in a module of this package is found without being listed."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule, rules_in
from hearthrule.errors import InputError, Remedy, did_you_mean, nearest, quote
from hearthrule.rulebook.shipped_tables import SHELF, Shelved

# The order of the posts. Any other module follows.
_FIRST = (
    "chases",
    "attacks",
    "running",
    "splitting",
    "surprises",
    "fighters",
    "duels",
    "harm",
    "casting",
    "characters",
)


@cache
def shipped_rules() -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for topic in dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(__path__))]):
        rules |= rules_in(import_module(f"{__name__}.{topic}"))
    return rules


def shipped_tables() -> dict[str, Shelved[Any]]:
    shipped_rules()
    return dict(sorted(SHELF.items()))


def find_table(name: str) -> Shelved[Any]:
    if slug(name) not in shipped_tables():
        raise InputError(f"There is no table called {quote(name)}.{did_you_mean(name, SHELF)}")
    return SHELF[slug(name)]


def find_rule(name: str) -> Rule:
    rules = shipped_rules()
    if slug(name) not in rules:
        close = nearest(slug(name), rules)
        hint = f"Did you mean {close}?" if close else "Dice look like 2d6+1."
        remedy = None if close else Remedy("To list the rules", command="rules")
        raise InputError(f"There is no rule called {quote(name)}. {hint}", value=name, remedy=remedy)
    return rules[slug(name)]
