"""Studies: the open questions of the source posts, answered.

In each module `study` gives the findings and declares the assumptions, `judge` gives the verdict, and
`DOUBTS` says how its assumptions are varied.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from hearthrule.budget import Limits
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.records import Character
from hearthrule.housefile import for_play
from hearthrule.rulebook.slots import SECTION
from hearthrule.studies.verdicts import Verdict, weigh
from hearthrule.studies.workings import Finding, Workings
from hearthrule.targets import HouseRules, find_house

_NAMES = ("chases", "natural-ones", "running-away", "surprise", "iron-heroes")
_SLOTS_STUDIED = {
    "chases": ("running-away",),
    "running-away": ("running-away",),
    "surprise": ("surprise", "alertness"),
}


class Study(list[Finding]):
    """A finding for each question, and what they come to."""

    def __init__(self, verdict: Verdict, findings: Iterable[Finding]) -> None:
        super().__init__(findings)
        self.verdict = verdict


class _Assumptions(Rule):
    def defaults(self, house: House) -> list[Any]:
        """One that follows a rule starts from the group's setting, if the study can take that value."""
        values = []
        for item in self.parameters:
            saved = house.defaults.get(item.follows, {}).get(item.name)
            values.append(item.read(saved) if saved is not None and fits(item, saved) else item.default)
        return values


@cache
def studies() -> dict[str, Rule]:
    """A study's assumptions are its function's parameters, so it is described as a rule is."""
    found: dict[str, Rule] = {
        name: _Assumptions(import_module(f"{__name__}.{name.replace('-', '_')}").study) for name in _NAMES
    }
    for name, described in found.items():
        described.name = f"study {name}"
    return found


def find_study(name: str) -> Rule:
    if slug(name) not in _NAMES:
        raise InputError(f"There is no study called {quote(name)}.{did_you_mean(name, _NAMES)}")
    return studies()[slug(name)]


def study(
    name: str,
    *,
    house: HouseRules = None,
    limits: Limits | None = None,
    characters: Sequence[Character] = (),
    **assumptions: Any,
) -> Study:
    """Run a study. Survival is forecast for the `characters`, or with none, for a typical party.

    It follows the house rules, but no circumstance that was saved with them: those are its own to assume.
    """
    found, settings = find_study(name), _with_its_post(slug(name), for_play(find_house(house)))
    module, workings = import_module(found.function.__module__), Workings(settings, limits, characters)
    values = found.bind((), assumptions, settings)
    verdict = weigh(workings, module.judge, module.DOUBTS, list(zip(found.parameters, values, strict=True)))
    workings.mend = verdict.mend
    findings = found.function(workings, *values)
    return Study(verdict, (one._replace(assumed=workings.with_saved(one.assumed)) for one in findings))


def _with_its_post(name: str, house: House) -> House:
    """A study tries the post's rule, even for a group that plays Basic's there."""
    slots = {
        key: one
        for key, one in house.defaults.get(SECTION, {}).items()
        if key not in _SLOTS_STUDIED.get(name, ())
    }
    return House({**house.defaults, SECTION: slots}, house.tables, house.own)
