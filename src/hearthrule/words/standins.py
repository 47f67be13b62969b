"""`instead of`: what play hands a rule that takes a shipped one's place, and what it needs back."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from hearthrule.engine.outcome.outcomes import field_value
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import DiceText, Flag, Many, Parsed, slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import as_function
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, did_you_mean, listing, nearest
from hearthrule.fight.field import Field
from hearthrule.readers.records import read_record, record_parameters
from hearthrule.rulebook import find_rule, shipped_rules
from hearthrule.words.figures import FIGURES
from hearthrule.words.sorts import CHARACTER, CREATURE, NOTHING, Sort
from hearthrule.words.spelling import draws
from hearthrule.words.stage import stage_of
from hearthrule.words.syntax import Called, Instead, Result, statements_in, terms_of, within

if TYPE_CHECKING:
    from hearthrule.words.rules import WordRule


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


def part_for(instead: Instead) -> Part:
    if instead.rule in STAND_INS:
        return STAND_INS[instead.rule]
    close = nearest(instead.rule, STAND_INS)
    problem = (
        f"Play never rolls {instead.rule}."
        if instead.rule in shipped_rules()
        else f"There is no shipped rule called {instead.rule}."
    )
    offers = [(f"instead of {close}", "")] if close else []
    raise instead.line.error(problem + did_you_mean(instead.rule, STAND_INS), None, *offers)


def handed_to(name: str, part: Part) -> dict[str, str]:
    """What it may use besides that rule's parameters, with the side of whoever rolls."""
    who = {"who": "party" if part.who == CHARACTER else "anyone"} if part.who else {}
    return who | ({"excess": ""} if name == "grievous-injury" else {})


def _is_list(parameter: Parameter) -> bool:
    return isinstance(parameter.kind.alternatives[0], Many | Parsed)


class StandIn:
    def __init__(self, rule: "WordRule") -> None:
        assert rule.script.instead
        self.rule = rule
        self._line = rule.script.instead.line
        self._part = part_for(rule.script.instead)
        self._shipped = find_rule(rule.script.instead.rule)
        self._record = self._shipped.function.__annotations__["return"]
        self.theirs = {item.name: item for item in self._shipped.parameters}
        self._carried = [name for name in self._part.usual if name in self.theirs]
        self._outcomes: dict[Any, Any] = {}

    def check(self) -> None:
        script, result, part = self.rule.script, self.rule.checked.result, self._part
        for line, own, _ in script.givens:
            if theirs := self.theirs.get(own.name):
                if _is_list(theirs):
                    raise line.error(
                        f"Play hands {self._shipped.name} a list as {own.name}, which a rule in words cannot take."
                    )
                if theirs.default not in (REQUIRED, None):
                    self._handed(own, theirs.default)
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
                f"In place of {self._shipped.name}, a rule must give {listing(missing)}, as in result {example}"
            )
        for name, sort in fields.items():
            if name not in (*part.needs, *part.usual):
                raise last.error(
                    f"Play does not read {name}. It reads {listing([*part.needs, *part.usual])}."
                )
            parameter = record_parameters(self._record)[slug(name)]
            for example in sort.options:
                try:
                    parameter.read(example)
                except InputError as error:
                    giving = (line for line in results if example.lower() in line.text.lower())
                    raise next(giving, last).error(str(error)) from None
        if part.is_figured:
            self._refuse_dice()

    @property
    def _offered(self) -> list[str]:
        plain = [name for name, one in self.theirs.items() if not _is_list(one)]
        return [*plain, *handed_to(self._shipped.name, self._part)]

    def _seems_handed(self, name: str) -> bool:
        """A figure of a sheet, or a near miss, would be taken to follow play while it stayed as it was written."""
        is_figure = any(name in figures for figures in FIGURES.values())
        return name not in self._offered and (is_figure or bool(nearest(name, self._offered, 0.85)))

    def _refuse_dice(self) -> None:
        for statement in statements_in(self.rule.script.body):
            for term in terms_of(statement):
                if self.rule.is_at_table or any(
                    draws(one) and not any(isinstance(each, Called) for each in within(one))
                    for one in within(term)
                ):
                    raise statement.line.error(
                        f"{self._shipped.name} is worked out for the sheet, so it can use only its settings, and no dice. "
                        'Dice that it gives go in quotes, as in damage: "1d8".'
                    )

    @cached_property
    def _function(self) -> Any:
        return as_function(self.rule.verified())

    def settings(self, house: House, params: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the shipped rule's parameters that it names."""
        known = dict(zip(self.theirs, self._shipped.defaults(house), strict=True)) | dict(params)
        givens = (given.parameter for given in self.rule.script.givens)
        return {
            own.name: self._handed(own, known[own.name])
            for own in givens
            if known.get(own.name) not in (None, REQUIRED)
        }

    def _handed(self, own: Parameter, value: Any) -> Any:
        try:
            return own.read(int(value) if type(value) is bool and not isinstance(own.kind, Flag) else value)
        except InputError as error:
            line = self.rule.script.givens[self.rule.place_of(own.name)].line
            raise line.error(f"Play hands this setting a value that it cannot take. {error}") from None

    def play(self, field: Field, who: str, role: str, params: dict[str, Any]) -> Any:
        """The shipped rule's kind of outcome."""
        rule, settings = self.rule.verified(), self.settings(field.house, params) | self.people(who, params)
        return self.outcome(stage_of(field).run(rule, rule.handed(settings, field.house), who, role), params)

    def people(self, who: str, params: Mapping[str, Any]) -> dict[str, Any]:
        known = {"who": who, "excess": params.get("excess", 0)}
        return {
            name: known[name]
            for name in known
            if name in self.rule.checked.settings and self.rule.is_at_table and (who or name != "who")
        }

    def figured(self, dice: Dice, **params: Any) -> Any:
        outcome = self.outcome(self._function(dice, **self.settings(dice.house, params)), params)
        self._read(Parameter("damage", DiceText()), outcome.damage)
        if not 0 <= getattr(outcome, "attacks", 0) <= 100:
            raise self._line.error("attacks must be from 0 to 100.")
        return outcome

    def converter(self, params: Mapping[str, Any]) -> "_Converter":
        return _Converter(self, tuple((name, params[name]) for name in self._carried if name in params))

    def outcome(self, result: Any, params: Mapping[str, Any]) -> Any:
        key = result, *map(params.get, self._carried)
        if key not in self._outcomes:
            if len(self._outcomes) > 10_000:
                self._outcomes.clear()
            self._outcomes[key] = self._as_shipped(result, params)
        return self._outcomes[key]

    def _as_shipped(self, result: Any, params: Mapping[str, Any]) -> Any:
        sort, part = self.rule.checked.result, self._part
        if sort == NOTHING:
            return None
        given = {name: field_value(result, name) for name in sort.fields} or {part.needs[0]: result}
        fields = {**part.usual, **{name: params[name] for name in self._carried if name in params}}
        for name, value in given.items():
            parameter = record_parameters(self._record)[slug(name)]
            fields[name] = self._read(parameter, int(value) if type(value) is bool else value)
            if type(fields[name]) is int and name != "to_hit":
                fields[name] = max(0, fields[name])
        if self._shipped.name == "cast" and (slot := fields["slot"]):
            if not any(fields["slots"][slot - 1 : slot]):
                raise InputError(f"No slot of level {slot} is left.")
            fields["slots"] = tuple(left - (level == slot) for level, left in enumerate(fields["slots"], 1))
        return read_record(self._record, fields)

    def _read(self, parameter: Parameter, value: Any) -> Any:
        try:
            return parameter.read(value)
        except InputError as error:
            raise self._line.error(f"Play cannot use this rule's result. {error}") from None


class _Converter(NamedTuple):
    """`StandIn.outcome` for some parameters, in a form that can be a key."""

    stand_in: StandIn
    params: tuple[tuple[str, Any], ...]

    def __call__(self, result: Any) -> Any:
        return self.stand_in.outcome(result, dict(self.params))
