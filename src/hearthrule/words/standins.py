"""`instead of`: what play hands a rule that takes a shipped one's place, and what it needs back."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hearthrule.engine.rule.kinds import Flag, Many, Parsed, slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.errors import InputError, did_you_mean, listing, nearest
from hearthrule.readers.records import record_parameters
from hearthrule.rulebook import find_rule, shipped_rules
from hearthrule.words.figures import FIGURES
from hearthrule.words.handing_back import refuse_unusable
from hearthrule.words.settings import as_written
from hearthrule.words.sorts import CHARACTER, CREATURE, NOTHING, Sort
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import Called, Instead, Line, Result, Script, statements_in, terms_of, within


class Part(NamedTuple):
    needs: tuple[str, ...]
    """The fields that play reads. If there is just one, a plain result will do."""
    who: Sort | None = None
    """Who rolls it."""
    usual: Mapping[str, Any] = {}
    """Other fields that it may give. One that is left out and is also a parameter stays as it was handed."""
    may_be_silent: bool = False
    """Whether it needs no result, since its own lines can do all that there is to do."""
    is_figured: bool = False
    """Whether it is worked out for the sheet, with no dice."""


STAND_INS = {
    "attack": Part(("hit",), CREATURE),
    "surprise": Part(("surprised",), usual={"distance": None, "party_surprised": 0, "foes_surprised": 0}),
    "ambush": Part(("spotted",), usual={"distance": None}),
    "initiative": Part(("first",)),
    "morale": Part(("holds",)),
    "reaction": Part(("reaction",)),
    "fighter": Part(("to_hit", "attacks", "damage"), is_figured=True),
    "weapon": Part(("damage",), usual={"name": "", "to_hit": 0}, is_figured=True),
    "save": Part(("saved",), CREATURE),
    "poison": Part(("saved",), CREATURE, {"effect": None, "duration": None, "unit": None}),
    "grievous-injury": Part(("injury",), CHARACTER, {"lasts": False, "kills": False}, may_be_silent=True),
    "energy-drain": Part(("pool",), CHARACTER, may_be_silent=True),
    "oil": Part(("damage",), CREATURE),
    "cast": Part(("slot",), CHARACTER, {"slots": ()}, may_be_silent=True),
    "exert": Part(("success",), CHARACTER, {"pool": 0}),
    "rest": Part(("healed",), CHARACTER, {"pool": 0}),
    "stay-alert": Part(("turns_alert",), CHARACTER),
    "flee": Part(("result",)),
    "quick-escape": Part(("escaped",)),
    "distract": Part(("rations", "gold")),
    "evade": Part(("escaped",)),
    "open-chase": Part(("winner",)),
    "staged-chase": Part(("winner",)),
    "award-xp": Part(("xp",), CHARACTER),
    "hit-points": Part(("hp",), CHARACTER),
}

_ALSO_CALLED = {
    "grievous-injury": "death|dying|die|dead|dismemberment|wounds?|injur(?:y|ies)|(?:0|zero)-(?:hp|hit-points)",
    "flee": "run|running|escape|escaping|fleeing|retreat|retreating",
    "energy-drain": "drain|draining",
}


def part_for(instead: Instead) -> Part:
    if instead.rule in STAND_INS:
        return STAND_INS[instead.rule]
    meant = (name for name, words in _ALSO_CALLED.items() if re.search(rf"\b(?:{words})\b", instead.rule))
    close = nearest(instead.rule, STAND_INS, 0.85) or next(meant, None) or nearest(instead.rule, STAND_INS)
    problem = (
        f"Play never rolls {instead.rule}."
        if instead.rule in shipped_rules()
        else f"There is no shipped rule called {instead.rule}."
    )
    offers = [(f"instead of {close}", "")] if close else []
    raise instead.line.error(problem + did_you_mean(close or instead.rule, STAND_INS), None, *offers)


def handed_to(name: str, part: Part) -> dict[str, str]:
    """What it may use besides that rule's parameters, with the side of whoever rolls."""
    who = {"who": "party" if part.who == CHARACTER else "anyone"} if part.who else {}
    return who | ({"excess": ""} if name == "grievous-injury" else {})


def _is_list(parameter: Parameter) -> bool:
    return isinstance(parameter.kind.alternatives[0], Many | Parsed)


def handed_value(line: Line, own: Parameter, value: Any) -> Any:
    """As the setting on this line takes it."""
    try:
        return own.read(int(value) if type(value) is bool and not isinstance(own.kind, Flag) else value)
    except InputError as error:
        raise line.error(f"Play hands this setting a value that it cannot take. {error}") from None


class Vacancy:
    """The shipped rule's place, and whether a rule in words fits it."""

    def __init__(self, instead: Instead) -> None:
        self.line = instead.line
        self.part = part_for(instead)
        self.shipped = find_rule(instead.rule)
        self.record = self.shipped.function.__annotations__["return"]
        self.theirs = {item.name: item for item in self.shipped.parameters}

    def check(self, script: Script, result: Sort, sorts: Mapping[int, Sort], is_at_table: bool) -> None:
        part = self.part
        for line, own, _ in script.givens:
            if theirs := self.theirs.get(own.name):
                if _is_list(theirs):
                    raise line.error(
                        f"Play hands {self.shipped.name} a list as {own.name}, which a rule in words cannot take."
                    )
                if theirs.default not in (REQUIRED, None):
                    handed_value(line, own, theirs.default)
            elif self._seems_handed(own.name):
                raise line.error(
                    f"Play does not fill in {own.name}. It fills in {listing(self._offered)}. "
                    "If this is a setting of your own, give it another name."
                )
        if result == NOTHING and part.may_be_silent:
            return
        fields = result.fields or dict.fromkeys(
            part.needs[:1] if len(part.needs) == 1 and result != NOTHING else (), result
        )
        results = [one.line for one in statements_in(script.body) if isinstance(one, Result)]
        last = max([script.line, *results])
        if missing := [name for name in part.needs if name not in fields]:
            example = ", ".join(f"{name}: ..." for name in part.needs)
            raise last.error(
                f"In place of {self.shipped.name}, a rule must give {listing(missing)}, as in result {example}"
            )
        for name in fields:
            if name not in (*part.needs, *part.usual):
                raise last.error(
                    f"Play does not read {name}. It reads {listing([*part.needs, *part.usual])}."
                )
        known = record_parameters(self.record)
        refuse_unusable(script, sorts, {name: known[slug(name)] for name in fields})
        if part.is_figured:
            self._refuse_dice(script, is_at_table)

    def usual_value(self, name: str) -> str | None:
        """As a `given` would have it: the shipped rule's default, or its example's, or else empty."""
        if not (theirs := self.theirs.get(name)) or _is_list(theirs):
            return None
        value = theirs.default
        if value in (REQUIRED, None):
            option = rf"Example:.*--{name.replace('_', '-')} (\"[^\"]*\"|\S+)"
            if not (example := re.search(option, self.shipped.function.__doc__ or "")):
                return ""
            value = theirs.read(example[1].strip('"'))
        return as_written(theirs.kind.alternatives[0], value)

    @property
    def _offered(self) -> list[str]:
        plain = [name for name, one in self.theirs.items() if not _is_list(one)]
        return [*plain, *handed_to(self.shipped.name, self.part)]

    def _seems_handed(self, name: str) -> bool:
        """A figure of a sheet, or a near miss, would be taken to follow play while it stayed as it was written."""
        is_figure = any(name in figures for figures in FIGURES.values())
        return name not in self._offered and (is_figure or bool(nearest(name, self._offered, 0.85)))

    def _refuse_dice(self, script: Script, is_at_table: bool) -> None:
        for statement in statements_in(script.body):
            for term in terms_of(statement):
                if is_at_table or any(
                    draws(one) and not any(isinstance(each, Called) for each in within(one))
                    for one in within(term)
                ):
                    raise statement.line.error(
                        f"{self.shipped.name} is worked out for the sheet, so it can use only its settings, and no dice. "
                        'Dice that it gives go in quotes, as in damage: "1d8".'
                    )
