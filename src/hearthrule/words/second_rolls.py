"""Refuses `if d20 = 20` followed by `otherwise if d20 = 1`, which reads as one roll and would make two."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from hearthrule.dice.syntax import COMPARISONS, Chain, Constant, Pool, shape_of
from hearthrule.errors import LineError
from hearthrule.words.syntax import Block, Branch, If, Script, Term, blocks_of


def refuse_second_rolls(script: Script) -> None:
    for one, other in _neighbours(script.body):
        dice, again = _tested_dice(one.test), _tested_dice(other.test)
        if (
            dice
            and again
            and shape_of(dice) == shape_of(again)
            and shape_of(one.test) != shape_of(other.test)
        ):
            line, typed = other.line, other.line.text[slice(*again.span)]
            problem = (
                f"This would roll {typed} a second time. For one roll, put die = {typed} above line {one.line.number},"
                " and test die in both places. For two rolls, give each a name in that way."
            )
            raise LineError(line.origin, line.number, line.text, again.span[0], problem)


def _neighbours(block: Block) -> Iterator[tuple[Branch, Branch]]:
    """Tests that come one after the other, with or without `otherwise`."""
    for _, run in groupby(block, type):
        yield from pairwise(branch for one in run if isinstance(one, If) for branch in one.branches)
    for statement in block:
        for inner in blocks_of(statement):
            yield from _neighbours(inner)


def _tested_dice(test: Term) -> Pool | None:
    """Plain dice that are compared with a plain number."""
    match test:
        case Chain(Pool(Constant()) as dice, [(mark, Constant(), _)]) if mark in COMPARISONS:
            return None if dice.modifiers else dice
    return None
