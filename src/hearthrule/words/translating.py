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
from hearthrule.engine.rule.verbs import MAX_DRAWS
from hearthrule.words import running, telling
from hearthrule.words.checking import Checked
from hearthrule.words.formulas import Way
from hearthrule.words.sorts import FLAG, FOES, FRACTION, HAND, NUMBER, PARTY
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import (
    Add,
    Alteration,
    Block,
    Called,
    Choose,
    Deed,
    ForEach,
    Fresh,
    Function,
    If,
    Keep,
    Line,
    Nothing,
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
    parts_of,
    statements_in,
    terms_of,
    within,
)
from hearthrule.words.table_formulas import TableFormulas

LINES = ".lines"
"""Under this name a rule's scope has its lines, by which an error is placed."""
NO_RESULT = "done"

_MOST_NESTED = 5
"""A longer run of branches is laid out flat, since the engine and Python both read trees by recursion."""
_FEWEST_APART = 3
_PARTS_A_STEP = 20
_PARTS_A_DIVISION = 8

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


def uses_dice(block: Block) -> bool:
    return any(draws(term) for statement in statements_in(block) for term in terms_of(statement))


class _Translator(TableFormulas):
    def __init__(self, script: Script, checked: Checked, way: Way) -> None:
        super().__init__(checked, way, script.line)
        self._script = script
        self._numbers = self._loops = 0
        self._is_spinning = False
        """Whether this is inside a loop that rolls nothing, where only a count of turns can stop it."""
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
        made: ast.FunctionDef = _ended(
            make.define(
                "rule", ["dice", *parameters, *(["stage"] if self.checked.use.sees_table else [])], body
            )
        )
        return made

    def _temporary(self, purpose: str) -> str:
        self._numbers += 1
        return f".{purpose} {self._numbers}"

    def _told(self, function: Any, *arguments: Any) -> ast.stmt:
        return self.make.do(self.call(function, self.make.name("dice"), *arguments))

    def _block(
        self, block: Block, header: Line | None = None, loop: Line | None = None, extra: int = 0
    ) -> list[ast.stmt]:
        """A `header` is reached when its block is. A `loop` takes the blame if there are too many steps."""
        made: list[ast.stmt] = []
        if self.is_rolled:
            cost = sum(1 + _extra_steps(terms_of(statement)) for statement in block) + extra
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
        if sort == NUMBER and any(map(_is_shaped, within(value))):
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
        if self.way is Way.TELL:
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
                    made.append(_ended(self.make.when(self.make.name(waiting), *passing)))
                make = self.begin(line)
                asked = (
                    ast.BoolOp(ast.And(), [make.name(waiting), test()], **make.at)
                    if test
                    else make.name(waiting)
                )
                done = self.begin(line).assign(waiting, self.make.constant(False))
                made.append(_ended(make.when(asked, done, *self._block(body, None if is_if else line))))
            return made
        (line, test, body), *others = arms
        if test is None:
            return self._block(body, line)
        make = self.begin(line)
        branch = make.when(test(), *self._block(body, None if is_if else line))
        if others:
            branch.orelse = [*(self._passing(others[0][0]) if is_if else []), *self._arms(others, is_if)]
        return [_ended(branch)]

    def _only_counts(self, loop: ForEach) -> bool:
        """Whether the order of the dice is nothing to the loop, so that the engine need not list every hand."""
        inside = list(statements_in(loop.body))
        if uses_dice(loop.body) or not all(isinstance(one, If | Add) for one in inside):
            return False
        parts = [part for one in inside for term in terms_of(one) for part in within(term)]
        read = {loop.name.key, *(part.key for part in parts if isinstance(part, Name))}
        named = [one.name.key for one in statements_in(self._script.body) if isinstance(one, Keep | ForEach)]
        is_own = [*named, *self.checked.settings].count(loop.name.key) == 1
        return is_own and read.isdisjoint(one.name.key for one in inside if isinstance(one, Add))

    def _loop(self, loop: Repeat | While | ForEach) -> list[ast.stmt]:
        line, has_dice = loop.line, uses_dice(loop.body)
        before: list[ast.stmt] = []
        was_spinning = self._is_spinning
        is_short = isinstance(loop, ForEach) and not any(
            isinstance(one, Repeat | While | ForEach) for one in statements_in(loop.body)
        )
        is_idle = not (self.is_rolled or has_dice or (isinstance(loop, While) and draws(loop.test)))
        self._is_spinning = was_spinning or (is_idle and not is_short)
        if self._is_spinning and not was_spinning:
            before.append(self.make.assign(".spins", self.make.constant(0)))
        depth, turns = self._temporary("depth"), self._temporary("turns")
        is_side = isinstance(loop, ForEach) and self.sort(loop.items) in (PARTY, FOES)
        is_headed = self.way is Way.TELL and has_dice and not is_side
        is_owned = self.way is Way.TELL and has_dice and is_side
        if is_headed:
            before += [
                self.make.assign(depth, self.make.member("dice", "depth")),
                self.make.assign(turns, self.make.constant(0)),
            ]
        make = self.begin(line)
        made: ast.While | ast.For
        if isinstance(loop, While):
            made = ast.While(self.test(loop.test), [], [], **make.at)
        elif isinstance(loop, Repeat):
            made = make.each(make.stored(".each"), self.call(range, self.whole(loop.times)))
        elif is_side:
            made = make.each(make.stored(WRITTEN + loop.name.key), self.value(loop.items))
        else:
            hand = self.hand(loop.items)
            if self.is_rolled or not self._only_counts(loop):
                hand = self.call(sorted, hand, reverse=True)
            made = make.each(make.stored(WRITTEN + loop.name.key), hand)
        if self._is_spinning:
            made.body.append(self.begin(line).add(".spins", self.make.constant(1)))
            too_many = self.begin(line).comparison(
                self.make.name(".spins"), ast.Gt(), self.make.constant(MAX_DRAWS)
            )
            made.body.append(self.make.when(too_many, self.make.do(self.call(running.endless))))
        if is_headed:
            name, item = (
                (self.typed(loop.name), WRITTEN + loop.name.key) if isinstance(loop, ForEach) else ("", turns)
            )
            made.body += [
                make.add(turns, make.constant(1)),
                self._told(telling.told_turn, make.name(depth), name, make.name(item)),
            ]
        if is_owned:
            made.body.append(make.do(self.on_stage("turn_of", make.name(WRITTEN + loop.name.key))))  # type: ignore[union-attr]
        self._loops += 1
        asked = _extra_steps([loop.test]) if isinstance(loop, While) else 0
        made.body += self._block(loop.body, loop=line, extra=asked)
        self._loops -= 1
        self._is_spinning = was_spinning
        after = [self._told(telling.told_end, self.make.name(depth))] if is_headed else []
        if is_owned:
            after.append(self.make.do(self.on_stage("turn_of", "")))
        return [*before, _ended(made), *after]


def _extra_steps(terms: Sequence[Term]) -> int:
    """Long expressions, options, and dice that must be read afresh count for more, so that no roll is slow."""
    parts = [part for term in terms for part in within(term)]
    marks = [mark for part in parts if isinstance(part, Chain) for mark, _, _ in part.rest]
    shaped = sum(map(_is_shaped, parts))
    options = sum(len(part.options) for part in parts if isinstance(part, Choose))
    return 2 * shaped + options + (len(parts) + _PARTS_A_DIVISION * marks.count("/")) // _PARTS_A_STEP


def _is_shaped(term: Term) -> bool:
    """Whether it is dice whose number or sides the rule works out."""
    return isinstance(term, Pool) and not literal_numbers(term)


def _is_plain(term: Term) -> bool:
    """Whether an account would gain nothing by showing it."""
    return isinstance(term, Name) or not any(isinstance(part, Name) or draws(part) for part in within(term))


def _ended(node: Any) -> Any:
    """A statement ends where the last inside it does."""
    last = (getattr(node, "orelse", None) or node.body)[-1]
    node.end_lineno, node.end_col_offset = last.end_lineno, last.end_col_offset
    return node
