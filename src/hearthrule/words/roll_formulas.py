"""Turns the dice of an expression into calls of `roll` and `check`."""

import ast
from collections.abc import Iterator, Sequence

from hearthrule.dice.syntax import (
    Chain,
    Constant,
)
from hearthrule.words import telling
from hearthrule.words.formulas import TESTS, Formulas, Signed, Way
from hearthrule.words.sorts import DICE, FLAG, HAND, NUMBER
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import (
    Fresh,
    Term,
)


class RollFormulas(Formulas):
    def _rolled(self, term: Term, label: str) -> ast.expr:
        """But for the account, what the rule adds to the dice is left out of them, so that they are solved once."""
        make, is_test = self.make, self.sort(term) == FLAG
        mark = term.rest[0][0] if is_test and isinstance(term, Chain) else ""
        signed = (
            [*self._signed(term.first, 1), *self._signed(term.rest[0][1], -1)]
            if mark
            else list(self._signed(term, 1))
        )
        are_whole = all(self.sort(part) in (NUMBER, FLAG, HAND) for _, part in signed)
        can_part = are_whole and bool(mark or not is_test)
        if can_part and self.way is not Way.TELL:
            return self._parted(term, signed, mark, label)
        total = self._roll([(1, term)], label)
        total = self.call(bool, total) if is_test else total
        if not (can_part and len(signed) > 1 and self.speller.can_spell(term)):
            return total
        # Once the account has stopped, a total that keeps changing must not be read as notation each time.
        self.way = Way.ROLL
        untold = self._parted(term, signed, mark, label)
        self.way = Way.TELL
        return make.either(make.member("dice", "narrate"), total, untold)

    def _parted(self, term: Term, signed: Signed, mark: str, label: str) -> ast.expr:
        make = self.make
        dice = [(sign, part) for sign, part in signed if draws(part)]
        others = [(sign, part) for sign, part in signed if not draws(part)]
        if not mark and all(isinstance(part, Constant) for _, part in others):
            return self._roll([(1, term)], label)
        if not mark:
            return self._sum(others, self._roll(dice, label))
        bar = self._sum([(-sign, part) for sign, part in reversed(others)])
        if mark in ("=", "!="):
            return make.comparison(self._roll(dice, label), TESTS[mark](), bar)
        if mark in (">", "<="):
            bar = ast.BinOp(bar, ast.Add(), make.constant(1), **make.at)
        reaches = self.call("check", self._notation(dice), bar)
        return reaches if mark[0] == ">" else make.negation(reaches)

    def _signed(self, term: Term, sign: int) -> Iterator[tuple[int, Term]]:
        if (
            isinstance(term, Chain)
            and term.rest[0][0] in ("+", "-")
            and self.sort(term) == NUMBER
            and draws(term)
        ):
            yield from self._signed(term.first, sign)
            for mark, part, _ in term.rest:
                yield from self._signed(part, sign if mark == "+" else -sign)
        else:
            yield sign, term

    def _roll(self, signed: Signed, label: str) -> ast.expr:
        if self.way is not Way.TELL:
            return self.call("roll", self._notation(signed), label)
        template, gaps = self.speller.template(signed)
        label = label or (self.typed(gaps[0]) if isinstance(signed[0][1], Fresh) else "")
        return self.call(
            telling.told_roll, self.make.name("dice"), self.outside(template), label, *self._filling(gaps)
        )

    def _notation(self, signed: Signed) -> ast.expr:
        template, gaps = self.speller.template(signed)
        if len(signed) == 1 and signed[0][0] > 0 and isinstance(signed[0][1], Fresh):
            return self.value(gaps[0])
        return self.call(template, *self._filling(gaps)) if gaps else self.make.constant(template())

    def _filling(self, gaps: Sequence[Term]) -> list[ast.expr]:
        return [self.value(gap) if self.sort(gap) == DICE else self.number(gap) for gap in gaps]
