"""Turns a checked rule into the function that the engine rolls and solves.

The engine's steps are trees of Python's syntax, so that is what is built, node by node. No text is parsed as Python.
"""

import ast
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any

from hearthrule.dice.syntax import COMPARISONS, Chain, Constant, Name, Pool, unlabelled
from hearthrule.dice.terms import literal_numbers
from hearthrule.engine.program.steps import WRITTEN
from hearthrule.engine.rule.kinds import Flag
from hearthrule.words import running, telling
from hearthrule.words.checking import Checked
from hearthrule.words.formulas import Way
from hearthrule.words.looping import Loops, ended, extra_steps, is_shaped
from hearthrule.words.sorts import FLAG, FRACTION, HAND, NOTHING, NUMBER
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import (
    Add,
    Alteration,
    Block,
    Called,
    Choose,
    Deed,
    Fresh,
    Function,
    If,
    Keep,
    Line,
    Nothing,
    On,
    Result,
    Say,
    Script,
    Statement,
    Stop,
    Term,
    Text,
    While,
    parts_of,
    statements_in,
    terms_of,
    within,
)

LINES = ".lines"
"""Under this name a rule's scope has its lines, by which an error is placed."""
NO_RESULT = "done"

_MOST_NESTED = 5
"""A longer run of branches is laid out flat, since the engine and Python both read trees by recursion."""
_FEWEST_APART = 3

Arm = tuple[Line, Callable[[], ast.expr] | None, Block]


def translated(script: Script, checked: Checked, way: Way) -> tuple[FunctionType, dict[int, int]]:
    """The function, and if it traces, the bit that stands for each line."""
    translator = _Translator(script, checked, way)
    module = ast.Module([translator.definition()], [])
    code = compile(module, script.line.origin or script.name, "exec", dont_inherit=True)
    scope = translator.scope
    scope[LINES] = {line.number: line for line in script.lines}
    function = FunctionType(next(one for one in code.co_consts if isinstance(one, CodeType)), scope)
    unused = [module.body[0]]

    def tree() -> Any:
        if unused:
            return unused.pop()
        again = _Translator(script, checked, way)
        again.scope = scope
        return again.definition()

    function.__dict__["tree"] = tree
    return function, translator.bits


class _Translator(Loops):
    def __init__(self, script: Script, checked: Checked, way: Way) -> None:
        super().__init__(script, checked, way)
        self.bits: dict[int, int] = {}

    def definition(self) -> ast.FunctionDef:
        script, make = self._script, self.make
        body: list[ast.stmt] = []
        if self.way is Way.TRACE:
            body.append(self.begin(script.line).assign(".seen", self.make.constant(0)))
        for given in script.givens:
            name = given.parameter.name
            if isinstance(given.parameter.kind, Flag) and self.checked.names[name] == NUMBER:
                number = ast.UnaryOp(ast.UAdd(), self.begin(script.line).name(WRITTEN + name), **self.make.at)
                body.append(self.make.assign(WRITTEN + name, number))
        body += self._block(script.body) if script.body else []
        body.append(self._give(self.begin(script.lines[-1]).constant(NO_RESULT)))
        parameters = [WRITTEN + name for name in self.checked.settings]
        made: ast.FunctionDef = ended(
            make.define(
                "rule", ["dice", *parameters, *(["stage"] if self.checked.use.sees_table else [])], body
            )
        )
        return made

    def _block(
        self, block: Block, header: Line | None = None, loop: Line | None = None, extra: int = 0
    ) -> list[ast.stmt]:
        """A `header` is reached when its block is. A `loop` takes the blame if there are too many steps."""
        made: list[ast.stmt] = []
        if self.is_rolled:
            cost = sum(1 + extra_steps(terms_of(statement)) for statement in block) + extra
            make = self.begin(loop or header or block[0].line)
            made.append(make.do(make.call(make.member(self.meter, "spend"), make.constant(cost))))
        bit = 0
        for statement in block:
            if self.way is Way.TRACE:
                if not bit:
                    made += self._passing(statement.line)
                    bit = self.bits[statement.line.number]
                self.bits |= {line.number: bit for line in (header, statement.line) if line}
                header, bit = (
                    None,
                    0 if any(isinstance(one, Result | Stop) for one in statements_in((statement,))) else bit,
                )
            made += self._added_up(statement)
            self.begin(statement.line)
            made += self._statement(statement)
        return made or [ast.Pass(**self.begin(block[-1].line).at)]

    def _passing(self, line: Line) -> list[ast.stmt]:
        """Gives the line a bit of its own, if lines are traced."""
        if self.way is not Way.TRACE:
            return []
        self._numbers += 1
        make, bit = self.begin(line), 1 << self._numbers
        self.bits[line.number] = bit
        return [ast.AugAssign(make.stored(".seen"), ast.BitOr(), make.constant(bit), **make.at)]

    def _added_up(self, statement: Statement) -> list[ast.stmt]:
        """Paths merge only between statements, so a sum of several calls or hands gets one for each."""
        terms = terms_of(statement)
        is_first = isinstance(statement, If) or (len(terms) == 1 and not isinstance(statement, While | Say))
        if self.is_rolled or not is_first or not isinstance(term := terms[0], Chain):
            return []
        self.begin(statement.line)
        parts = self.addends(term)
        if term.rest[0][0] in COMPARISONS and not self.is_one_roll(term):
            parts = self.addends(term.first) + self.addends(term.rest[0][1], -1)
        are_numbers = all(self.sort(part) in (NUMBER, FRACTION, FLAG, HAND) for _, part in parts)
        if not are_numbers or sum(draws(part) for _, part in parts) < _FEWEST_APART:
            return []
        total = self._temporary("total")
        made: list[ast.stmt] = [self.make.assign(total, self.make.constant(0))]
        for sign, part in parts:
            make, change = self.begin(statement.line), ast.Add() if sign > 0 else ast.Sub()
            made.append(ast.AugAssign(make.stored(total), change, self.number(part), **make.at))
        self.totals[id(term)] = total
        return made

    def _statement(self, statement: Statement) -> list[ast.stmt]:
        make = self.make
        match statement:
            case Keep(_, name, value):
                return self._keep(name, value)
            case Add(_, name, sign, amount):
                return self._add(name, sign, amount)
            case Say(_, text):
                if self.is_rolled and self.checked.use.sees_table:
                    return [make.do(self.on_stage("say", self.as_text(text)))]
                if self.is_rolled:
                    return [self._told(telling.told_say, self.as_text(text))]
                return [make.do(self.said(text))] if any(map(self._bears_on_odds, within(text))) else []
            case Result(_, value, fields):
                sort = self.checked.result
                if not fields:
                    # Only an aim's measure is a fraction.
                    return [self._give(self.number(value) if sort == FRACTION else self.kept(value, sort))]
                made = make.call(
                    self.outside(running.in_order(sort.record, [name.key for name, _ in fields]))
                )
                made.args = [
                    self.kept(term, sort.fields[name.key], self.typed(name)) for name, term in fields
                ]
                return [self._give(made)]
            case Nothing():
                return []
            case Stop():
                return [ast.Break(**make.at) if self._loops else self._give(make.constant(NO_RESULT))]
            case Alteration():
                return self.change(statement)
            case Deed():
                return [self.deed(statement)]
            case If(_, branches):
                return self._arms(
                    [
                        (line, None if test is None else self._lazily(test), body)
                        for line, test, body in branches
                    ],
                    is_if=True,
                )
            case On(_, value, rows):
                row, sort = self._temporary("row"), self.sort(value)
                found = self.call(
                    running.Rows(statement),
                    self.kept(value, NUMBER if sort.is_numeric and not sort.is_any else sort),
                )
                arms: list[Arm] = [
                    (one.line, self._is_row(row, place), one.body) for place, one in enumerate(rows)
                ]
                return [
                    make.assign(row, found),
                    *self._arms([*arms[:-1], (rows[-1].line, None, rows[-1].body)], is_if=False),
                ]
        return self._loop(statement)

    def _bears_on_odds(self, part: Term) -> bool:
        """Of a part of a sentence: whether it may ask for a decision, or fail as a roll would."""
        match part:
            case Chain(_, rest) if any(mark in ("/", "//", "%") for mark, _, _ in rest):
                return not all(isinstance(one, Constant) and one.value for _, one, _ in rest)
            case Pool():
                return not literal_numbers(part)
            case Function(name, arguments):
                return name != "pool" and len(arguments) > 1
            case Text():
                return False
        return isinstance(part, Choose | Called | Fresh) or any(
            self.checked.sorts.get(id(one), NUMBER).is_any for one in parts_of(part)
        )

    def _lazily(self, test: Term) -> Callable[[], ast.expr]:
        return lambda: self.test(test)

    def _is_row(self, row: str, place: int) -> Callable[[], ast.expr]:
        return lambda: self.make.comparison(self.make.name(row), ast.Eq(), self.make.constant(place))

    def _give(self, value: ast.expr) -> ast.stmt:
        make = self.make
        if self.checked.use.may_change_damage and self.is_rolled:
            value = self.on_stage("landing", value, make.name(f"{WRITTEN}damage"))
        if self.way is not Way.TRACE:
            return make.give(value)
        return make.give(make.tuple([make.name(".seen"), value if self._script.aim else make.constant(None)]))

    def _keep(self, name: Name, value: Term) -> list[ast.stmt]:
        make, sort, label = self.make, self.checked.names[name.key], self.typed(name)
        match value:
            case Chain(Name(name.key), [("+" | "-" as mark, amount, _)]) if (
                sort == self.sort(value) == NUMBER
            ):
                return self._add(name, 1 if mark == "+" else -1, amount)
        inner = unlabelled(value)
        if isinstance(inner, Function) and inner.name == "pool" and len(inner.arguments) == 1:
            inner = inner.arguments[0]
        is_dealt = isinstance(inner, Function) and inner.name == "deal"
        tells_itself = self.is_one_roll(inner) or is_dealt or isinstance(inner, Choose)
        kept = self.kept(value, sort, label if tells_itself else "")
        if sort == NUMBER and any(map(is_shaped, within(value))):
            # The engine joins a bare roll to the next one. After dice of many sizes, paths should merge first.
            kept = ast.BinOp(kept, ast.Add(), make.constant(0), **make.at)
        made: list[ast.stmt] = [make.assign(WRITTEN + name.key, kept)]
        if self.way is Way.TELL and not (tells_itself or isinstance(inner, Called) or _is_plain(inner)):
            made.append(self._told(telling.told_value, label, make.name(WRITTEN + name.key)))
        return made

    def _add(self, name: Name, sign: int, amount: Term) -> list[ast.stmt]:
        make, key = self.make, WRITTEN + name.key
        made: list[ast.stmt] = []
        if self.checked.names[name.key].is_any:
            made.append(make.assign(key, self.call(running.as_number, make.name(key))))
            make = self.begin(self.line)
        change = self.kept(amount, NUMBER)
        if isinstance(amount, Name):
            change = self.call(running.fit, change)
        made.append(ast.AugAssign(make.stored(key), ast.Add() if sign > 0 else ast.Sub(), change, **make.at))
        if self.is_rolled:
            made.append(make.do(self.call(running.fit, make.name(key))))
        # A rule with no result is told by its deeds. A tally of its own would only hide them.
        is_tally = self.checked.result == NOTHING and name.key not in self.checked.settings
        if self.way is Way.TELL and (self.is_one_roll(amount) or not is_tally):
            made.append(
                self._told(telling.told_change, self.typed(name), make.name(key), self.is_one_roll(amount))
            )
        return made

    def _arms(self, arms: Sequence[Arm], is_if: bool) -> list[ast.stmt]:
        """The first whose test holds is run. The last may have no test.

        A test is reached when it is asked, and a row when it is the one.
        """
        if len(arms) > _MOST_NESTED:
            waiting = self._temporary("waiting")
            made: list[ast.stmt] = [self.begin(self.line).assign(waiting, self.make.constant(True))]
            for line, test, body in arms:
                if is_if and line is not arms[0][0] and (passing := self._passing(line)):
                    made.append(ended(self.make.when(self.make.name(waiting), *passing)))
                make = self.begin(line)
                asked = (
                    ast.BoolOp(ast.And(), [make.name(waiting), test()], **make.at)
                    if test
                    else make.name(waiting)
                )
                done = self.begin(line).assign(waiting, self.make.constant(False))
                made.append(ended(make.when(asked, done, *self._block(body, None if is_if else line))))
            return made
        (line, test, body), *others = arms
        if test is None:
            return self._block(body, line)
        make = self.begin(line)
        branch = make.when(test(), *self._block(body, None if is_if else line))
        if others:
            branch.orelse = [*(self._passing(others[0][0]) if is_if else []), *self._arms(others, is_if)]
        return [ended(branch)]


def _is_plain(term: Term) -> bool:
    """Whether an account would gain nothing by showing it."""
    return isinstance(term, Name) or not any(isinstance(part, Name) or draws(part) for part in within(term))
