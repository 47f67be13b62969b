"""Turns hands, and what is asked of them, into the forms in which the engine sees the questions."""

import ast
from collections import Counter

from hearthrule.dice.syntax import (
    Call,
    Constant,
    Group,
    Name,
    Pool,
    Same,
    Sharing,
    unlabelled,
)
from hearthrule.engine.program.steps import WRITTEN
from hearthrule.words import running
from hearthrule.words.roll_formulas import RollFormulas
from hearthrule.words.sorts import HAND, NUMBER
from hearthrule.words.syntax import (
    Choose,
    Fresh,
    Function,
    Term,
)


class HandFormulas(RollFormulas):
    def hand(self, term: Term, label: str = "") -> ast.expr:
        inner: Term = unlabelled(term)
        if isinstance(inner, Group) and not self.is_one_roll(inner):
            found: ast.expr = self.call(running.gathered, *(self.hand(one, label) for one in inner.items))
        elif isinstance(inner, Pool | Group | Fresh):
            found = self.call("pool", self._notation([(1, term)]), label)
        elif isinstance(inner, Name):
            found = self.make.name(WRITTEN + inner.key)
        elif isinstance(inner, Call):
            test, then, otherwise = inner.arguments
            found = self.make.either(self.test(test), self.hand(then, label), self.hand(otherwise, label))
        elif isinstance(inner, Choose):
            found = self.call("choose", self.make.tuple(list(map(self.hand, inner.options))), label)
        elif isinstance(inner, Same | Sharing):
            found = self.hand(inner[1], label)
        elif inner.name == "deal":
            size, deck, *copies = inner.arguments
            given = self.whole(size), self._notation([(1, deck)]), self.whole(copies[0]) if copies else 1
            found = self.call("deal", *given, label)
        elif inner.name == "pool" and len(inner.arguments) == 1 and self._is_hand(inner.arguments[0]):
            return self.hand(inner.arguments[0], label)
        elif inner.name == "pool":
            parts = [
                self.hand(one, label) if self._is_hand(one) else self.make.tuple([self.kept(one, NUMBER)])
                for one in inner.arguments
            ]
            found = self.call(running.gathered, *parts)
        else:
            found = self.call(tuple, self.call(sorted, self._dice_of(inner, label)))
        return self._weighed(found)

    def _is_hand(self, term: Term) -> bool:
        return self.sort(term) == HAND or isinstance(unlabelled(term), Pool | Group | Fresh)

    def _dice_of(self, term: Term, label: str) -> ast.expr:
        if not (isinstance(term, Function) and term.name in ("highest", "lowest")):
            return self.hand(term, label)
        ranked = self.call(sorted, self.hand(term.arguments[0], label), reverse=term.name == "highest")
        size = self._at_least(0, term.arguments[1]) if term.arguments[1:] else self.make.constant(1)
        return self._first(ranked, size)

    def _first(self, items: ast.expr, size: ast.expr) -> ast.expr:
        return self.make.item(items, ast.Slice(None, size, None, **self.make.at))

    def _at_least(self, least: int, term: Term) -> ast.expr:
        is_sure = isinstance(term, Constant) and term.value >= least
        return self.whole(term) if is_sure else self.call(running.at_least, least, self.whole(term))

    def _asked(self, term: Function, label: str) -> ast.expr:
        make, hand = self.make, self.hand(term.arguments[0], label)
        match term.name:
            case "size":
                return self.call(len, hand)
            case "matches":
                sets = ast.Attribute(self.call(Counter, hand), "values", ast.Load(), **make.at)
                return self.call(max, make.call(sets), default=0)
            case "nth":
                place: ast.expr
                match term.arguments[1]:
                    case Constant(int(rank)) if rank >= 1:
                        place = ast.Slice(make.constant(rank - 1), make.constant(rank), None, **make.at)
                    case rank:
                        place = self.call(running.one_place, self._at_least(1, rank))
                return self.call(sum, make.item(self.call(sorted, hand, reverse=True), place))
        return self.call(max if term.name == "max" else min, hand, default=0)
