"""Studies: the open questions of the source posts, answered. Each module's `study` is one."""

from functools import cache
from importlib import import_module
from typing import Any

from hearthrule.budget import Limits
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.lab.studies.bench import Bench, Finding
from hearthrule.targets import HouseRules, find_house

_NAMES = ("chases", "natural-ones", "running-away", "surprise", "iron-heroes")


@cache
def studies() -> dict[str, Rule]:
    """A study's assumptions are its function's parameters, so it is described as a rule is."""
    found = {name: Rule(import_module(f"{__name__}.{name.replace('-', '_')}").study) for name in _NAMES}
    for name, described in found.items():
        described.name = f"study {name}"
    return found


def find_study(name: str) -> Rule:
    if slug(name) not in _NAMES:
        raise InputError(f"There is no study called {quote(name)}.{did_you_mean(name, _NAMES)}")
    return studies()[slug(name)]


def study(
    name: str, *, house: HouseRules = None, limits: Limits | None = None, **assumptions: Any
) -> list[Finding]:
    """Run a study: a finding for each of its questions."""
    found, settings = find_study(name), find_house(house)
    return list(found.function(Bench(settings, limits), *found.bind((), assumptions, settings)))
