"""How often a roll comes to each line of a rule."""

from collections.abc import Mapping
from copy import copy
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple

from hearthrule.engine.outcome.odds import OddsKind
from hearthrule.engine.rule.verbs import Dice
from hearthrule.engine.solver import Solver
from hearthrule.words.formulas import Way
from hearthrule.words.rules import WordRule
from hearthrule.words.translating import translated


class Reach(NamedTuple):
    chances: dict[int, Fraction]
    """For each line, the chance that it is run at least once. With a colon, that is for what the colon leads to,
    except on an `if`, `otherwise if`, `on` or loop whose block is on the lines below."""
    kind: OddsKind
    play: str
    """How any choices were made."""


class _Traced(WordRule):
    """Gives the lines that it ran, in place of its result."""

    def __init__(self, rule: WordRule) -> None:
        vars(self).update(vars(rule.verified()))
        self.function, self.bits = translated(rule.script, rule.settled, Way.TRACE)
        if rule.aim:
            self.aim = copy(rule.aim)
            self.aim.is_traced = True

    def applied(self, dice: Dice, values: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        return self.applying(self.function, dice, values)


def reach(rule: WordRule, params: Mapping[str, Any], solver: Solver) -> Reach:
    """Ask for the rule's own odds first: they find what never ends."""
    traced = _Traced(rule)
    traced.may_run_on = False
    found = solver.odds(traced, params)
    masks = found.map(itemgetter(0))
    chances = {number: masks.chance(bit.__and__) for number, bit in traced.bits.items()}
    return Reach(chances, found.kind, found.play.words if found.play else "")
