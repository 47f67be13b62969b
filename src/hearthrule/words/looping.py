"""Turns a rule's loops into the engine's, with the counts of steps that stop an endless one."""

import ast
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from hearthrule.dice.syntax import Chain, Name, Pool
from hearthrule.dice.terms import literal_numbers
from hearthrule.engine.program.steps import WRITTEN
from hearthrule.engine.rule.verbs import MAX_DRAWS
from hearthrule.words import running, telling
from hearthrule.words.checking import Checked
from hearthrule.words.formulas import Way
from hearthrule.words.sorts import FOES, PARTY
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import (
    Add,
    Block,
    Choose,
    ForEach,
    If,
    Keep,
    Line,
    Repeat,
    Script,
    Term,
    While,
    statements_in,
    terms_of,
    within,
)
from hearthrule.words.table_formulas import TableFormulas

_PARTS_A_STEP = 20
_PARTS_A_DIVISION = 8


class Loops(TableFormulas):
    def __init__(self, script: Script, checked: Checked, way: Way) -> None:
        super().__init__(checked, way, script.line)
        self._script = script
        self._numbers = self._loops = 0
        self._is_spinning = False
        """Whether this is inside a loop that rolls nothing, where only a count of turns can stop it."""

    @abstractmethod
    def _block(
        self, block: Block, header: Line | None = None, loop: Line | None = None, extra: int = 0
    ) -> list[ast.stmt]: ...

    def _temporary(self, purpose: str) -> str:
        self._numbers += 1
        return f".{purpose} {self._numbers}"

    def _told(self, function: Any, *arguments: Any) -> ast.stmt:
        return self.make.do(self.call(function, self.make.name("dice"), *arguments))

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
        asked = extra_steps([loop.test]) if isinstance(loop, While) else 0
        made.body += self._block(loop.body, loop=line, extra=asked)
        self._loops -= 1
        self._is_spinning = was_spinning
        after = [self._told(telling.told_end, self.make.name(depth))] if is_headed else []
        if is_owned:
            after.append(self.make.do(self.on_stage("turn_of", "")))
        return [*before, ended(made), *after]


def extra_steps(terms: Sequence[Term]) -> int:
    """Long expressions, options, and dice that must be read afresh count for more, so that no roll is slow."""
    parts = [part for term in terms for part in within(term)]
    marks = [mark for part in parts if isinstance(part, Chain) for mark, _, _ in part.rest]
    shaped = sum(map(is_shaped, parts))
    options = sum(len(part.options) for part in parts if isinstance(part, Choose))
    return 4 * shaped + options + (len(parts) + _PARTS_A_DIVISION * marks.count("/")) // _PARTS_A_STEP


def is_shaped(term: Term) -> bool:
    """Whether it is dice whose number or sides the rule works out."""
    return isinstance(term, Pool) and not literal_numbers(term)


def uses_dice(block: Block) -> bool:
    return any(draws(term) for statement in statements_in(block) for term in terms_of(statement))


def ended(node: Any) -> Any:
    """A statement ends where the last inside it does."""
    last = (getattr(node, "orelse", None) or node.body)[-1]
    node.end_lineno, node.end_col_offset = last.end_lineno, last.end_col_offset
    return node
