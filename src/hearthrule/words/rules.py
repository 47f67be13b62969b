"""`WordRule`: a rule made from text. A `Book` holds those that can call one another."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Self

from msgspec import defstruct

from hearthrule.engine.outcome.record import Record
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, LineError, did_you_mean
from hearthrule.fight.arena import Situation
from hearthrule.readers.files import as_text, read_bytes
from hearthrule.words import sorts
from hearthrule.words.aims import WordAim
from hearthrule.words.checking import Checked, check
from hearthrule.words.formulas import Way
from hearthrule.words.idle_results import refuse_idle_results
from hearthrule.words.mending import mend
from hearthrule.words.parser import parse
from hearthrule.words.placing import placed
from hearthrule.words.seating import Seat
from hearthrule.words.settings import Someone, as_written
from hearthrule.words.sources import Source, sources_in
from hearthrule.words.stage import Stage
from hearthrule.words.standins import Vacancy
from hearthrule.words.syntax import (
    MAX_SIZE,
    Choose,
    Counter,
    Line,
    Repeat,
    Script,
    While,
    statements_in,
    terms_of,
    within,
)
from hearthrule.words.taking import taken_by
from hearthrule.words.translating import translated

_MOST_CHECKED_AT_ONCE = 6
"""The result of a rule that is called deeper than this, or in a circle, is looked at only when it is rolled."""
_being_checked: ContextVar[tuple["WordRule", ...]] = ContextVar("being_checked", default=())


def call_name(name: str) -> str:
    """`Miss confirmation` is called as `miss_confirmation`."""
    return re.sub(r"\W+", "_", re.sub("['\u2019]", "", name.lower())).strip("_")


class WordRule(Rule):
    """Each part is made when it is first needed, so that a campaign's thirty rules cost a tap nothing."""

    is_shipped = False
    is_vetted = True
    _is_verified = False

    def __init__(self, source: Source, book: "Book") -> None:
        self.source = source
        self.book = book
        self.name = source.name
        self.section = f"mine.{slug(self.name)}"
        self.about = source.about or "A rule of your own."
        self._functions: dict[Way, Any] = {}
        self._situation: Situation | None = None

    @cached_property
    def script(self) -> Script:
        return parse(self.source)

    @cached_property
    def taken(self) -> list[Parameter]:
        return taken_by(self.script)

    @cached_property
    def parameters(self) -> Any:
        return tuple(self._seat.parameters if self.is_at_table else self.taken)

    @property
    def people(self) -> list[Parameter]:
        """Those of its parameters that name a character or a foe."""
        return [
            one
            for one, taken in zip(self.parameters, self.taken, strict=False)
            if isinstance(taken.kind, Someone)
        ]

    @cached_property
    def _seat(self) -> Seat:
        when, instead = self.script.when, self.script.instead
        is_down = (when and when.event) == "a character drops" or (
            instead and instead.rule
        ) == "grievous-injury"
        return Seat(self.taken, self.settled, self._situation, is_down)

    def figures_used(self, values: tuple[Any, ...]) -> list[tuple[str, str, Any]]:
        return list(self._seat.figures_used(values)) if self.is_at_table else []

    def seated(self, situation: Situation) -> Self:
        """As a target that is tried on this party."""
        if not self.is_at_table:
            return self
        made = copy(self)
        made._situation = situation
        for stale in ("parameters", "_seat", "_places", "_required"):
            vars(made).pop(stale, None)
        return made

    @cached_property
    def reached(self) -> "list[WordRule]":
        """Itself, and each rule in words that it can come to call."""
        found = [self]
        for rule in found:
            found += [
                one for one in rule.checked.callees.values() if isinstance(one, WordRule) and one not in found
            ]
        return found

    @cached_property
    def settled(self) -> Checked:
        """With what its callees use too. Its outcome may be what happens, and then it is more than a look."""
        use = self.checked.use
        others = [rule.checked.use for rule in self.reached[1:] if rule.checked.use.sees_table]
        sees_table = use.sees_table or bool(others)
        changes = (
            use.changes or bool(others) or use.may_change_damage or (sees_table and not self.gives_result)
        )
        sees_foes = any(one.sees_foes for one in (use, *others))
        return self.checked._replace(
            use=replace(use, sees_table=sees_table, changes=changes, sees_foes=sees_foes)
        )

    @cached_property
    def is_at_table(self) -> bool:
        return self.settled.use.sees_table

    @cached_property
    def must_be_walked(self) -> bool:  # type: ignore[override]
        return self.settled.use.changes

    @cached_property
    def gives_result(self) -> bool:
        return self.checked.result != sorts.NOTHING

    @property
    def has_choices(self) -> bool:
        terms = (
            term for rule in self.reached for one in statements_in(rule.script.body) for term in terms_of(one)
        )
        return any(isinstance(part, Choose) for term in terms for part in within(term))

    @cached_property
    def vacancy(self) -> Vacancy | None:
        return Vacancy(self.script.instead) if self.script.instead else None

    def handed(self, settings: Mapping[str, Any], house: House) -> tuple[Any, ...]:
        """A value for all that it takes, for a run at a real table."""
        own = {name.lower(): value for name, value in house.defaults.get(self.section, {}).items()} | dict(
            settings
        )
        for one in self.taken:
            if one.default is REQUIRED and one.name not in own:
                raise InputError(f"{self.name} needs a value for {one.name}.", parameter=one.name)
        return tuple([one.read(own[one.name]) if one.name in own else one.default for one in self.taken])

    def perform(self, dice: Dice, stage: Stage, values: tuple[Any, ...]) -> Any:
        if not self.is_at_table and not isinstance(dice, Roller):
            return dice.call(self, values, {})
        way = Way.TELL if getattr(dice, "narrate", False) else Way.ROLL
        function = self._functions.get(way) or self.made_for(way)
        return function(dice, *values, stage) if self.is_at_table else function(dice, *values)

    @cached_property
    def checked(self) -> Checked:
        before = _being_checked.set((*_being_checked.get(), self))
        try:
            found = check(self.script, self.taken, self.book)
        finally:
            _being_checked.reset(before)
        result = found.result
        if result.fields and not result.record:
            fields = tuple((name, sorts.as_annotation(sort)) for name, sort in result.fields.items())
            found = found._replace(result=result._replace(record=_record(fields)))
        return found

    @cached_property
    def aim(self) -> WordAim | None:  # type: ignore[override]
        return WordAim(self.script, self.checked, self.book) if self.script.aim else None

    @property
    def house_rules(self) -> list[Parameter]:
        """Not who it is for, nor what play hands it."""
        theirs = self.vacancy.theirs if self.vacancy else {}
        return [
            one
            for one in self.parameters[: len(self.script.givens)]
            if self.taken[self.place_of(one.name)].default is not REQUIRED and one.name not in theirs
        ]

    @cached_property
    def outcomes(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.checked.result.options

    @property
    def calls(self) -> list[tuple[Rule, frozenset[str]]]:
        return list(self.checked.calls)

    @cached_property
    def may_run_on(self) -> bool:  # type: ignore[override]
        has_loop = any(isinstance(one, Repeat | While) for one in statements_in(self.script.body))
        return (
            has_loop
            or self.must_be_walked
            or any(isinstance(rule, WordRule) for rule in self.checked.callees.values())
        )

    @cached_property
    def function(self) -> Any:
        function = self.made_for(Way.SOLVE)
        function.__annotations__ = {"return": sorts.as_annotation(self.checked.result)}
        return function

    def made_for(self, way: Way) -> Any:
        if way not in self._functions:
            try:
                self._functions[way] = translated(self.script, self.settled, way)[0]
            except (RecursionError, SyntaxError):
                raise self.script.line.error(
                    "This rule has too many loops or brackets inside one another."
                ) from None
        return self._functions[way]

    def applied(self, dice: Dice, values: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        if not isinstance(dice, Roller):
            return self.applying(self.function, dice, values)
        return self.applying(self.made_for(Way.TELL if dice.narrate else Way.ROLL), dice, values)

    def applying(
        self, function: Any, dice: Dice, values: tuple[Any, ...]
    ) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        if not self.is_at_table:
            return function, (dice, *values), {}
        return *self._seat.applied(
            function, dice, values, self.must_be_walked or isinstance(dice, Roller)
        ), {}

    def verified(self) -> "WordRule":
        """Itself, once all that can be found wrong before a roll has been looked for, in all that it calls."""
        for rule in () if self._is_verified else self.reached:
            _ = rule.aim
            if rule.vacancy:
                rule.vacancy.check(rule.script, rule.checked.result, rule.checked.sorts, rule.is_at_table)
        self._is_verified = True
        return self

    def placed(self, error: BaseException) -> LineError | None:
        return placed(error, self.source)

    def with_usual(self, values: Mapping[str, Any]) -> str:
        """Its text, with these as its settings' usual values."""
        lines = {line.number: line.text for line in self.source.lines}
        for name, value in values.items():
            line, parameter, (start, end) = self.script.givens[self.place_of(name)]
            lines[line.number] = (
                line.text[:start] + as_written(parameter.kind, parameter.read(value)) + line.text[end:]
            )
        return "\n".join(lines.values()).strip("\n") + "\n"


@lru_cache(maxsize=1024)
def _record(fields: tuple[tuple[str, Any], ...]) -> type:
    return defstruct("Outcome", fields, bases=(Record,), module=__name__)


@cache
def _shipped() -> dict[str, Rule]:
    from hearthrule.rulebook import shipped_rules

    return {call_name(name): rule for name, rule in shipped_rules().items()}


class _Callable(Mapping[str, Rule]):
    """The shipped rules are loaded only if a rule names one."""

    def __init__(self, own: Mapping[str, Rule]) -> None:
        self._own = own

    def __getitem__(self, name: str) -> Rule:
        return self._own[name] if name in self._own else _shipped()[name]

    def __iter__(self) -> Iterator[str]:
        return iter({**self._own, **_shipped()})

    def __len__(self) -> int:
        return len({**self._own, **_shipped()})


class Book:
    def __init__(self, sources: Iterable[Source], others: Mapping[str, Rule] | None = None) -> None:
        """`others` can be called too, unless one of these rules has the same name."""
        self.rules: dict[str, WordRule] = {}
        for source in sources:
            if (key := slug(source.name)) in self.rules:
                first = self.rules[key].source.heading.number
                raise source.heading.error(f"The rule at line {first} has this name already.")
            self.rules[key] = WordRule(source, self)
        named = [*(others or {}).values(), *self.rules.values()]
        self.callable_rules: Mapping[str, Rule] = _Callable({call_name(rule.name): rule for rule in named})
        self.worded = [rule for rule in named if isinstance(rule, WordRule)]

    @cached_property
    def counters(self) -> list[Counter]:
        found: list[Counter] = []
        for rule in reversed(self.worded):
            with suppress(LineError):
                found += rule.script.counters
        return found

    def result_of(self, rule: Rule) -> sorts.Sort:
        if not isinstance(rule, WordRule):
            return sorts.of_annotation(rule.function.__annotations__.get("return"))
        waiting = _being_checked.get()
        is_unknown = rule in waiting or len(waiting) >= _MOST_CHECKED_AT_ONCE
        return sorts.ANY if is_unknown else rule.checked.result

    def find(self, name: str = "") -> WordRule:
        """With no name, the first."""
        if not name.strip():
            return next(iter(self.rules.values()))
        found = self.rules.get(slug(name)) or self.callable_rules.get(call_name(name))
        if not isinstance(found, WordRule) or found.book is not self:
            raise InputError(
                f"It has no rule {name}.{did_you_mean(name, [one.name for one in self.rules.values()])}"
            )
        return found


def read_rules(text: str, origin: str = "", others: Mapping[str, Rule] | None = None) -> Book:
    """Every rule in a text, each checked."""
    if len(text) > MAX_SIZE:
        over = Line(text.count("\n", 0, MAX_SIZE) + 1, "", origin)
        raise over.error(f"That is past the limit of {MAX_SIZE:,} characters in one text.")
    book = Book(sources_in(text, origin), others)
    try:
        for rule in book.rules.values():
            _verify(rule)
    except LineError as error:
        for key, rule in book.rules.items():
            if Line(error.line, error.text, error.origin) in rule.source.lines:
                rest = {**(others or {}), **book.rules}
                del rest[key]
                mend(error, rule.source, partial(_verify_among, rest))
        raise
    return book


def _verify(rule: WordRule) -> None:
    reached = rule.verified().reached
    changes = any(one.checked.use.changes for one in reached)
    refuse_idle_results(rule.script, [one.script for one in reached], changes)


def _verify_among(others: Mapping[str, Rule], source: Source, is_whole: bool) -> None:
    rule = Book([source], others).find().verified()
    if is_whole:
        _verify(rule)


def read_rule(text: str, name: str = "") -> WordRule:
    """A rule in words, as a target. Of several in the text, it is the one named, or else the first."""
    return read_rules(text).find(name)


def load_rules(file: str | Path) -> Book:
    return read_rules(as_text(read_bytes(file)), Path(file).name)
