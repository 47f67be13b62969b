"""Follows every path through a rule before anything is rolled, for its names, its rows and its results."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from hearthrule.dice.syntax import Constant, Name, Sharing
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.errors import InputError, listing, nearest
from hearthrule.fight.records import Character, Foe
from hearthrule.words import sorts
from hearthrule.words.figures import FIGURES, SCENE
from hearthrule.words.meanings import Others
from hearthrule.words.misreadings import refuse_misreadings
from hearthrule.words.misreadings_between import refuse_misreadings_between
from hearthrule.words.sorts import DICE, HAND, NOTHING, NUMBER, RECORD, Sort
from hearthrule.words.spelling import Speller
from hearthrule.words.standins import Vacancy
from hearthrule.words.syntax import (
    Add,
    Alteration,
    Block,
    Deed,
    ForEach,
    If,
    Keep,
    Line,
    On,
    Repeat,
    Result,
    Say,
    Script,
    Statement,
    Stop,
    Term,
    Text,
    While,
    YesNo,
    statements_in,
)
from hearthrule.words.table_meanings import TableMeanings, Use

_STOPS = "stop leaves a loop, and this is in none. A rule with results ends with one."

Ready: TypeAlias = frozenset[str] | None


class Checked(NamedTuple):
    settings: list[str]
    names: dict[str, Sort]
    sorts: dict[int, Sort]
    """Of each term, by its identity."""
    callees: dict[str, Rule]
    result: Sort
    use: Use
    calls: Sequence[tuple[Rule, frozenset[str]]] = ()
    """Each with the settings that it passes."""


def check(script: Script, taken: Sequence[Parameter], others: Others) -> Checked:
    """A later line may widen a name's sort, as adding to a yes does, so the rule is read until none does."""
    names = {one.name: sorts.of_setting(one) for one in taken}
    settings = list(names)
    while True:
        checker = _Checker(script, others, names, settings)
        checker.rule()
        if not checker.has_widened:
            break
        names = checker.names
    for doubt in checker.doubts:
        raise doubt
    refuse_misreadings(script, checker.sorts)
    refuse_misreadings_between(script)
    result = checker.result or NOTHING
    return Checked(
        settings, checker.names, checker.sorts, checker.callees, result, checker.use, checker.calls
    )


def _either(*paths: Ready) -> Ready:
    open_paths = [path for path in paths if path is not None]
    return frozenset.intersection(*open_paths) if open_paths else None


class _Checker(TableMeanings):
    def __init__(self, script: Script, others: Others, names: dict[str, Sort], settings: list[str]) -> None:
        super().__init__(others, script.line)
        self._script, self.rule_name = script, script.name
        self.names = dict(names)
        self.ready = frozenset(settings)
        for statement in statements_in(script.body):
            if isinstance(statement, Keep | ForEach) or (
                isinstance(statement, Add) and statement.name.key in self.set_at
            ):
                self.set_at.setdefault(statement.name.key, []).append(statement.line.number)
        self.has_widened = False
        self.result: Sort | None = None
        self._first_result = script.line
        self._stops: list[list[Ready]] = []
        self._early_stop: Line | None = None
        """One that is in no loop, and so ends a rule that has no result."""

    def rule(self) -> None:
        script = self._script
        self.use.sees_table = bool(script.when) or any(sort.is_creature for sort in self.names.values())
        self.use.may_change_damage = "damage" in script.handed
        for counter in script.counters:
            if counter.name in (SCENE if counter.is_the_partys else FIGURES[Character] | FIGURES[Foe]):
                raise counter.line.error(
                    f"{counter.name} is a figure already, so a counter needs another name."
                )
        if not (script.body or script.counters):
            raise script.line.error("This rule has no lines yet. Add one below, such as result 2d6 >= 7.")
        try:
            self._block(script.body)
        except RecursionError:
            raise self.line.error("This line has too many brackets inside one another.") from None
        if self._early_stop and self.result:
            raise self._early_stop.error(_STOPS)
        if self.result and self.ready is not None:
            raise script.body[-1].line.unfinished(
                "A roll can come to the end of the rule with no result, though others have one. "
                "Add a last line, not indented, that gives the result then.",
                lacking='result "nothing"' if self.result.is_text and not script.instead else "",
            )

    def handed_over(self, key: str) -> str | None:
        return Vacancy(self._script.instead).usual_value(key) if self._script.instead else None

    def _block(self, block: Block) -> None:
        for statement in block:
            self.line = statement.line
            self._statement(statement)

    def sort(self, term: Term) -> Sort:
        found = super().sort(term)
        if isinstance(term, Sharing) and not Speller(self.sorts, self.line.text).can_spell(term):
            raise self.error(term, "same(...) cannot be used here. Keep the roll under a name, and use that.")
        return found

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Keep(_, name, value):
                self._keep(name, sorts.whole(self.value(value)))
            case Add(_, name, _, amount):
                self.number(amount)
                self._add_to(name)
            case Alteration():
                self.change(statement)
            case Deed():
                self.deed(statement)
            case Say(_, text):
                self.value(text)
            case Result():
                self._result(statement)
            case Stop(line):
                if self._stops:
                    self._stops[-1].append(self.ready)
                self._early_stop = self._early_stop if self._stops else line
                self.ready = None
            case If(_, branches):
                before, ends = self.ready, []
                for self.line, test, body in branches:
                    if test is not None:
                        self.number(test)
                    ends.append(self._after(body))
                self.ready = _either(*ends, None if branches[-1].test is None else before)
            case On(_, _, rows):
                self._rows(statement)
                self.ready = _either(*[self._after(row.body) for row in rows])
            case Repeat(_, times, body):
                self.number(times)
                self._loop(body, is_entered=isinstance(times, Constant) and times.value >= 1)
            case While(_, test, body):
                self.number(test)
                self._loop(body, is_endless=isinstance(test, YesNo) and test.value)
            case ForEach(_, name, items, body):
                if not (is_side := (sort := self.value(items)) in (sorts.PARTY, sorts.FOES)):
                    self.hand(items)
                before = self.ready
                self._keep(name, sorts.member_of(sort) if is_side else NUMBER)
                self._loop(body)
                self.ready = before

    def _after(self, block: Block) -> Ready:
        """What is ready at the end of a block that may not be entered."""
        before = self.ready
        self._block(block)
        after, self.ready = self.ready, before
        return after

    def _loop(self, body: Block, is_entered: bool = False, is_endless: bool = False) -> None:
        self._stops.append([])
        after = self._after(body)
        self.ready = _either(*self._stops.pop(), None if is_endless else after if is_entered else self.ready)

    def _add_to(self, name: Name) -> None:
        known = [*self.names, *self.set_at]
        if name.key not in known:
            self.refuse_ownerless(name)
        if name.key not in known and not nearest(name.key, known, 0.7):
            raise self.error(
                name, f"{self.typed(name)} has no value yet. Start it at the top: {name.key} = 0."
            )
        self.number(name)
        self._keep(name, NUMBER)

    def _keep(self, name: Name, sort: Sort) -> None:
        old = self.names.get(name.key, sort)
        if old == DICE:
            raise self.error(
                name, f"{self.typed(name)} is a setting that holds dice. Keep a roll under another name."
            )
        if (both := sorts.joined(old, sort)) is None or bool(old.fields) != bool(both.fields):
            raise self.error(
                name, f"{self.typed(name)} holds {old.words} elsewhere, so it cannot hold this too."
            )
        if name.key in self._script.handed and both.words != old.words and not both.is_creature:
            raise self.error(
                name, f"{self.typed(name)} is handed to this rule as {old.words}, and must stay so."
            )
        self.has_widened |= both != old
        self.names[name.key] = both
        self.ready = None if self.ready is None else self.ready | {name.key}

    def _result(self, statement: Result) -> None:
        if statement.fields:
            fields = {name.key: _as_outcome(self.plain(value)) for name, value in statement.fields}
            sort = RECORD._replace(fields=fields)
        else:
            sort = _as_outcome(self.value(statement.value))
        if self.result is None:
            self.result, self._first_result = sort, statement.line
        elif both := sorts.joined(self.result, sort):
            self.result = both
        else:
            theirs = f"has {listing(self.result.fields)}" if self.result.fields else "has none"
            problem = f"Every result of a rule has the same fields, and that at line {self._first_result.number} {theirs}."
            raise statement.line.error(problem)
        self.ready = None

    def _rows(self, on: On) -> None:
        sort = self.plain(on.value)
        texts: dict[str, Line] = {}
        spans: list[tuple[Span, Line]] = []
        for row in on.rows:
            self.line = row.line
            if not row.keys and row is not on.rows[-1]:
                raise row.line.error("otherwise must be the last row.")
            for key in row.keys:
                if not sort.is_any and isinstance(key, str) != sort.is_text:
                    raise row.line.error(
                        f"Line {on.line.number} gives {sort.words}, so this row can never apply."
                    )
                if not isinstance(key, str):
                    spans.append((key, row.line))
                elif texts.setdefault(slug(key), row.line) != row.line:
                    raise row.line.error(f"Line {texts[slug(key)].number} has this row already.")
                elif (at := row.line.text.find(key)) > 0:
                    self.doubt_text(Text((key,), (at - 1, at + len(key) + 1)), key, sort)
        for (low, one), (high, other) in pairwise(sorted(spans)):
            if high.low <= low.high:
                first, second = sorted((one, other))
                shared = Span(high.low, min(low.high, high.high))
                raise second.error(
                    f"{shared} is in this row and in that at line {first.number}. Rows must not overlap."
                )
        self.line = on.line
        if on.rows[-1].keys and spans:
            self._refuse_gaps(on, [span for span, _ in spans])

    def _refuse_gaps(self, on: On, spans: list[Span]) -> None:
        """Of dice alone. Any other value is refused when it comes."""
        speller = Speller(self.sorts, on.line.text)
        template, gaps = speller.template([(1, on.value)]) if speller.can_spell(on.value) else (None, [])
        if not template or gaps or spans == [Span(-math.inf, math.inf)]:
            return
        try:
            found = flaws(Table("", [(span, None) for span in spans], template()))
        except InputError:
            return
        if found:
            missing = listing(flaw.span for flaw in found)
            raise on.line.unfinished(
                f"No row covers {missing}. Add a row for that, or end with otherwise: nothing",
                lacking="otherwise: nothing",
            )


def _as_outcome(sort: Sort) -> Sort:
    return sorts.TEXT if sort.is_creature else NUMBER if sort == HAND else sorts.whole(sort)
