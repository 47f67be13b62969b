"""The shipped rules. Every `@rule` in a module of this package is found without being listed."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from hearthrule.engine.kinds import slug
from hearthrule.engine.rules import Rule, rules_in
from hearthrule.errors import InputError, nearest, quote


@cache
def shipped_rules() -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for module in iter_modules(__path__):
        rules |= rules_in(import_module(f"{__name__}.{module.name}"))
    return rules


def find_rule(name: str) -> Rule:
    rules = shipped_rules()
    if slug(name) not in rules:
        close = nearest(slug(name), rules)
        hint = f"Did you mean {close}?" if close else "hearthrule rules lists them, and dice look like 2d6+1."
        raise InputError(f"There is no rule called {quote(name)}. {hint}")
    return rules[slug(name)]
