"""Turns a rule's expressions into the engine's, in the forms for which it knows short cuts."""

import ast
import math
from abc import ABC, abstractmethod
from collections import Counter
from enum import Enum
from itertools import count
from types import SimpleNamespace
from typing import Any

from hearthrule.dice.arithmetic import UNARY
from hearthrule.dice.syntax import (
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Name,
    Pool,
    Same,
    Sharing,
    unlabelled,
)
from hearthrule.engine.outcome.outcomes import field_value
from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.steps import WRITTEN
from hearthrule.engine.rule.rules import as_function
from hearthrule.words import running, telling
from hearthrule.words.checking import Checked
from hearthrule.words.meanings import settings_of, takes_dice, takes_fractions
from hearthrule.words.sorts import DICE, FLAG, FRACTION, HAND, NUMBER, Sort
from hearthrule.words.spelling import Speller, draws
from hearthrule.words.syntax import (
    Called,
    Choose,
    Counted,
    Fresh,
    Function,
    Line,
    Member,
    Term,
    Text,
    YesNo,
    within,
)

TESTS = {"<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE, "=": ast.Eq, "!=": ast.NotEq}
_PRODUCTS = {"*": ast.Mult, "//": ast.FloorDiv, "%": ast.Mod}
_BUILT_IN: dict[str, Any] = {one.__name__: one for one in (bool, len, max, min, range, sorted, sum, tuple)}
_LONG_SUM = 8
_SERIALS = count()

Signed = list[tuple[int, Term]]


class Way(Enum):
    """What a rule is made ready for."""

    SOLVE = "its odds"
    TRACE = "the odds of reaching each of its lines"
    ROLL = "a roll, whose steps are counted"
    TELL = "a roll with an account"


class Formulas(ABC):
    """The author's text is only ever a constant here, and a name has a mark that no name of Python's can have."""

    def __init__(self, checked: Checked, way: Way, line: Line) -> None:
        self.checked = checked
        self.way = way
        self.is_rolled = way in (Way.ROLL, Way.TELL) or checked.use.changes
        """Whether it is run path by path, and so counts its steps."""
        self.meter = "stage" if checked.use.sees_table else "dice"
        """The parameter that counts them."""
        self.scope: dict[str, Any] = {"__builtins__": _BUILT_IN, "__name__": __name__, "Counter": Counter}
        """All that the rule can reach."""
        self._column = 0
        self.totals: dict[int, str] = {}
        """For a long sum, or a test of two, the name under which it has been added up already."""
        self.begin(line)

    def begin(self, line: Line) -> Nodes:
        """Place the next statement. The engine tells the order of statements by their places."""
        self._column += 2
        self.make = Nodes(SimpleNamespace(lineno=line.number, col_offset=self._column))
        self.make.at["end_col_offset"] += 1
        self.speller = Speller(self.checked.sorts, line.text)
        self.line = line
        return self.make

    def sort(self, term: Term) -> Sort:
        return self.checked.sorts[id(term)]

    def typed(self, name: Name) -> str:
        return self.line.text[slice(*name.span)].replace("_", " ")

    def outside(self, value: Any) -> ast.expr:
        """The name is new each time, so that like code in two rules is never taken for the same."""
        self.scope[name := f".{next(_SERIALS)}"] = value
        return self.make.name(name)

    def call(
        self, function: Any, *arguments: ast.expr | str | int | tuple[str, ...], **keywords: Any
    ) -> ast.Call:
        """Of a function of ours, or one that is built in, or of a verb of the dice."""
        make = self.make
        if isinstance(function, str):
            named: ast.expr = make.member("dice", function)
        elif (name := getattr(function, "__name__", "")) == "Counter" or _BUILT_IN.get(name) is function:
            named = make.name(name)
        else:
            named = self.outside(function)
        made = make.call(
            named, *(one if isinstance(one, ast.expr) else make.constant(one) for one in arguments)
        )
        made.keywords = [ast.keyword(key, make.constant(value), **make.at) for key, value in keywords.items()]
        return made

    def kept(self, term: Term, sort: Sort, label: str = "") -> ast.expr:
        """The value as a name or a result of this sort holds it."""
        own = self.sort(term)
        if sort in (NUMBER, FRACTION) or (sort.is_any and own in (HAND, FRACTION)):
            number = self.whole(term, label)
            return (
                number
                if isinstance(term, Name | Constant) or _is_small(term)
                else self.call(running.fit, number)
            )
        value = self.value(term, label)
        if sort.record and own.record is not sort.record:
            return self.call(running.recast, self.outside(sort.record), value)
        return self.call(running.rounded_down, value) if own.is_any else value

    def whole(self, term: Term, label: str = "") -> ast.expr:
        sort = self.sort(term)
        if sort == FRACTION and self.is_one_roll(term):
            return self._roll([(1, term)], label)
        match term:
            case Chain(first, [("/", Constant(int()) as divisor, _)]):
                return ast.BinOp(self.number(first), ast.FloorDiv(), self.number(divisor), **self.make.at)
        number = self.number(term, label)
        return (
            self.call(math.floor, number)
            if sort == FRACTION
            else self.call(running.rounded_down, number)
            if sort.is_any
            else number
        )

    def number(self, term: Term, label: str = "") -> ast.expr:
        sort = self.sort(term)
        if sort == HAND and not self.is_one_roll(term):
            return self.call(sum, self._dice_of(term, label))
        value = self._rolled(term, label) if sort == HAND else self.value(term, label)
        if sort == FLAG:
            return ast.UnaryOp(ast.UAdd(), value, **self.make.at)
        return self.call(running.as_number, value) if sort.is_any else value

    def test(self, term: Term) -> ast.expr:
        return self.value(term) if self.sort(term) == FLAG else self.number(term)

    def is_one_roll(self, term: Term) -> bool:
        inner = unlabelled(term)
        is_whole = isinstance(inner, Pool) or (
            isinstance(inner, Group) and (inner.modifiers or not inner.mixed)
        )
        return bool(is_whole) or (draws(term) and self.speller.can_spell(term))

    def value(self, term: Term, label: str = "") -> ast.expr:
        make, sort = self.make, self.sort(term)
        if sort == HAND:
            return self.hand(term, label)
        # A roll's total rounds down, which a part of a longer expression must not.
        if self.is_one_roll(term) and (sort != FRACTION or isinstance(term, Group | Sharing)):
            return self._rolled(term, label)
        match term:
            case Constant(value) | YesNo(value):
                return make.constant(value) if isinstance(value, int) else self.outside(value)
            case Name(key):
                return make.name(WRITTEN + key)
            case Text(parts):
                if term.literal is not None:
                    return make.constant(term.literal)
                words = (one if type(one) is str else self.said(one) for one in parts)
                return self._weighed(self.call(running.joined, *words))
            case Labelled(inner) | Same(_, inner) | Sharing(_, inner):
                return self.value(inner, label)
            case Chain():
                return self._chain(term)
            case Call():
                return self._call(term)
            case Counted(hand, comparison, bar) | Count(hand, comparison, bar):
                if draws(bar) or self.sort(bar).is_any:
                    return self.call(running.count_in, self.hand(hand, label), comparison, self.number(bar))
                passes = make.comparison(make.name(".die"), TESTS[comparison](), self.number(bar))
                each = ast.comprehension(make.stored(".die"), self.hand(hand, label), [], 0)
                return self.call(sum, ast.GeneratorExp(passes, [each], **make.at))
            case Function():
                return self._asked(term, label)
            case Choose(options):
                return self.call("choose", make.tuple([self.kept(option, sort) for option in options]), label)
            case Called():
                return self._called(term)
            case Member(owner, name):
                return self.call(field_value, self.value(owner), name.key)
        raise AssertionError(term)

    def as_text(self, term: Term) -> ast.expr:
        return self.value(term) if self.sort(term).is_text else self.call(running.joined, self.said(term))

    def said(self, term: Term) -> ast.expr:
        if self.sort(term) == HAND:
            return self.call(running.high_to_low, self.hand(term))
        is_worked_out = self.sort(term) == FRACTION and not isinstance(term, Name)
        return self.whole(term) if is_worked_out else self.value(term)

    def _weighed(self, found: ast.expr) -> ast.expr:
        return self.call(running.weighed, self.make.name(self.meter), found) if self.is_rolled else found

    def _chain(self, term: Chain) -> ast.expr:
        make, (first, rest) = self.make, term
        mark, other, _ = rest[0]
        if id(term) in self.totals:
            total = make.name(self.totals[id(term)])
            return make.comparison(total, TESTS[mark](), make.constant(0)) if mark in TESTS else total
        if mark in ("=", "!=") and any(
            self.sort(one).is_text or self.sort(one).is_any for one in (first, other)
        ):
            same = self.call(
                running.are_same,
                *(self.number(one) if self.sort(one) == HAND else self.value(one) for one in (first, other)),
            )
            return same if mark == "=" else make.negation(same)
        if mark in TESTS:
            return make.comparison(self.number(first), TESTS[mark](), self.number(other))
        if mark in ("+", "-"):
            return self._sum([(1, first), *((1 if sign == "+" else -1, part) for sign, part, _ in rest)])
        if len(rest) == 1 and mark in _PRODUCTS and Constant in (type(first), type(other)):
            return ast.BinOp(self.number(first), _PRODUCTS[mark](), self.number(other), **make.at)
        operands = [self.number(part) for part in (first, *(part for _, part, _ in rest))]
        return self.call(running.product, tuple(mark for mark, _, _ in rest), *operands)

    def addends(self, term: Term, sign: int = 1) -> Signed:
        """Of a sum that is not one roll."""
        if not isinstance(term, Chain) or self.is_one_roll(term) or term.rest[0][0] not in ("+", "-"):
            return [(sign, term)]
        parts = [(sign, term.first), *((sign if mark == "+" else -sign, one) for mark, one, _ in term.rest)]
        return [found for inner, part in parts for found in self.addends(part, inner)]

    def _sum(self, signed: Signed, last: ast.expr | None = None) -> ast.expr:
        at = self.make.at
        parts = [(sign, self.number(term)) for sign, term in signed] + ([(1, last)] if last else [])
        alone = [part if sign > 0 else ast.UnaryOp(ast.USub(), part, **at) for sign, part in parts]
        if len(parts) > _LONG_SUM:
            return self.call(sum, self.make.tuple(alone))
        total = alone[0] if parts else self.make.constant(0)
        for sign, part in parts[1:]:
            total = ast.BinOp(total, ast.Add() if sign > 0 else ast.Sub(), part, **at)
        return total

    def _call(self, term: Call) -> ast.expr:
        make, (function, arguments) = self.make, term
        if function == "if":
            sort = self.sort(term)
            branches = [
                self.number(one) if sort in (NUMBER, FRACTION) else self.kept(one, sort)
                for one in arguments[1:]
            ]
            return make.either(self.test(arguments[0]), *branches)
        if function == "not":
            return make.negation(self.test(arguments[0]))
        if function in ("and", "or"):
            both = ast.BoolOp(
                ast.And() if function == "and" else ast.Or(), list(map(self.test, arguments)), **make.at
            )
            return both if all(self.sort(one) == FLAG for one in arguments) else self.call(bool, both)
        if function == "neg":
            return self._sum([(-1, arguments[0])])
        return self.call({"min": min, "max": max, **UNARY}[function], *map(self.number, arguments))

    def _called(self, term: Called) -> ast.expr:
        make, rule = self.make, self.checked.callees[term.name.key]
        names: list[ast.expr | None] = []
        values = []
        for name, value in term.settings:
            parameter = next(one for one in settings_of(rule) if one.name.lower() == name.key)
            sort = self.sort(value)
            names.append(make.constant(parameter.name))
            if takes_dice(parameter) and sort != DICE and self.is_one_roll(value):
                values.append(self._notation([(1, value)]))
            elif sort == FRACTION and takes_fractions(parameter):
                values.append(self.number(value))
            else:
                values.append(self.whole(value) if sort.is_numeric and not sort.is_any else self.value(value))
        settings, dice = ast.Dict(names, values, **make.at), make.name("dice")
        if self.way is Way.TELL:
            return self.call(telling.told_outcome, dice, make.name(self.meter), self.outside(rule), settings)
        if self.is_rolled:
            return self.call(running.outcome_of, make.name(self.meter), self.outside(rule), settings)
        made = self.call(as_function(rule), dice)
        made.keywords.append(ast.keyword(None, settings, **make.at))
        return made

    @abstractmethod
    def hand(self, term: Term, label: str = "") -> ast.expr:
        """A tuple, from low to high."""

    @abstractmethod
    def _dice_of(self, term: Term, label: str) -> ast.expr:
        """The dice of a hand, in any order."""

    @abstractmethod
    def _asked(self, term: Function, label: str) -> ast.expr:
        """What a function such as `size` says of a hand."""

    @abstractmethod
    def _rolled(self, term: Term, label: str) -> ast.expr:
        """The value of a term that is one roll."""

    @abstractmethod
    def _roll(self, signed: Signed, label: str) -> ast.expr:
        """The total of these parts, rolled together."""

    @abstractmethod
    def _notation(self, signed: Signed) -> ast.expr:
        """The same parts as the text that the dice are given."""


def _is_small(term: Term) -> bool:
    """Whether it is only dice, small numbers and what is asked of hands, added up."""
    if isinstance(term, Function | Counted | Count | Fresh | Pool):
        return True
    if isinstance(term, Chain):
        is_test = term.rest[0][0] in TESTS
        return is_test or (
            term.rest[0][0] in "+-" and all(map(_is_small, (term.first, *(one for _, one, _ in term.rest))))
        )
    return all(isinstance(part, Constant) and -(10**9) < part.value < 10**9 for part in within(term))
