"""Ties a book's rules into play: those that wait for an event, and those that stand in for ours."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from hearthrule.engine.outcome.outcomes import field_value, spoken
from hearthrule.engine.rule.house import House, Own
from hearthrule.engine.rule.kinds import DiceText, slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import as_function
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, LineError
from hearthrule.fight.field import Field
from hearthrule.readers.records import read_record, record_parameters
from hearthrule.words.rules import WordRule
from hearthrule.words.sorts import NOTHING
from hearthrule.words.stage import stage_of
from hearthrule.words.standins import Vacancy, handed_value


def own_of(rules: Iterable[WordRule]) -> Own:
    """A rule that cannot be read does nothing until it is mended. Of two that stand in for one, the later does."""
    events, instead, counters = defaultdict[str, list[_Waiting]](list), {}, dict[tuple[bool, str], int]()
    at_table: dict[str, object] = {}
    for rule in rules:
        with suppress(LineError):
            script = rule.script
            for counter in script.counters:
                counters.setdefault((counter.is_the_partys, counter.name), counter.start)
            if script.when:
                events[script.when.event].append(_Waiting(rule))
            if rule.vacancy:
                name = rule.vacancy.shipped.name
                instead[name] = StandIn(rule, rule.vacancy)
                if rule.is_at_table:
                    at_table[name] = instead[name]
    return Own(dict(events), instead, at_table, counters)


class _Waiting:
    def __init__(self, rule: WordRule) -> None:
        self.rule = rule
        self._values: dict[House, Callable[[str, str, int], tuple[object, ...]]] = {}

    def __call__(self, field: Field, who: str, other: str, amount: int) -> int:
        rule, stage = self.rule, field.stage or stage_of(field)
        values = self._values.get(field.house) or self._prepared(field.house)
        outcome = stage.run(rule, values(who, other, amount), who, rule.name)
        if rule.gives_result:
            field.report(f"{rule.name}: {spoken(outcome)}.")
        return stage.amount if rule.checked.use.may_change_damage else amount

    def _prepared(self, house: House) -> Callable[[str, str, int], tuple[object, ...]]:
        """What gives its values, from its usual ones and the three that come with an event."""
        rule, places = self.rule.verified(), {"who": 0, "attacker": 1, "spell": 1, "damage": 2, "excess": 2}
        handed = rule.script.handed
        usual = rule.handed(dict.fromkeys(handed, 0), house)
        picks = [places[name] if name in handed else 3 + at for at, name in enumerate(rule.checked.settings)]
        pick = itemgetter(*picks, 0, 0)

        def values(*given: object) -> tuple[object, ...]:
            found: tuple[object, ...] = pick(given + usual)[:-2]
            return found

        if len(self._values) > 64:
            self._values.clear()
        self._values[house] = values
        return values


class StandIn:
    """Hands a rule what play has for the shipped one, and gives back the shipped one's kind of outcome."""

    def __init__(self, rule: WordRule, vacancy: Vacancy) -> None:
        self.rule = rule
        self._vacancy = vacancy
        self._carried = [name for name in vacancy.part.usual if name in vacancy.theirs]
        self._outcomes: dict[Any, Any] = {}

    @cached_property
    def figures(self) -> set[str]:
        """Those of a sheet that it reads."""
        return {figure for rule in self.rule.reached for _, figure in rule.checked.use.figures}

    @cached_property
    def _function(self) -> Any:
        return as_function(self.rule.verified())

    def settings(self, house: House, params: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the shipped rule's parameters that it names."""
        known = dict(zip(self._vacancy.theirs, self._vacancy.shipped.defaults(house), strict=True)) | dict(
            params
        )
        return {
            own.name: handed_value(line, own, known[own.name])
            for line, own, _ in self.rule.script.givens
            if known.get(own.name) not in (None, REQUIRED)
        }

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
            raise self._vacancy.line.error("attacks must be from 0 to 100.")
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
        sort, part = self.rule.checked.result, self._vacancy.part
        if sort == NOTHING:
            return None
        given = {name: field_value(result, name) for name in sort.fields} or {part.needs[0]: result}
        fields = {**part.usual, **{name: params[name] for name in self._carried if name in params}}
        for name, value in given.items():
            parameter = record_parameters(self._vacancy.record)[slug(name)]
            fields[name] = self._read(parameter, int(value) if type(value) is bool else value)
            if type(fields[name]) is int and name != "to_hit":
                fields[name] = max(0, fields[name])
        if self._vacancy.shipped.name == "cast" and (slot := fields["slot"]):
            if not any(fields["slots"][slot - 1 : slot]):
                raise InputError(f"No slot of level {slot} is left.")
            fields["slots"] = tuple(left - (level == slot) for level, left in enumerate(fields["slots"], 1))
        return read_record(self._vacancy.record, fields)

    def _read(self, parameter: Parameter, value: Any) -> Any:
        try:
            return parameter.read(value)
        except InputError as error:
            raise self._vacancy.line.error(f"Play cannot use this rule's result. {error}") from None


class _Converter(NamedTuple):
    """`StandIn.outcome` for some parameters, in a form that can be a key."""

    stand_in: StandIn
    params: tuple[tuple[str, Any], ...]

    def __call__(self, result: Any) -> Any:
        return self.stand_in.outcome(result, dict(self.params))
