"""Rolls a bare expression, which needs none of the machinery of rules."""

from collections.abc import Sequence
from functools import partial

from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import EnteredTray, Tray
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.account import Step, rolled_step
from hearthrule.engine.roll.result import Roll


def roll_expression(expression: Expression, tray: Tray) -> Roll:
    """The account is written only if it is read, by replaying the faces."""
    outcome = expression.roll(tray)
    tray.finish()
    return Roll(outcome, tray.faces, partial(_account, expression, tray))


class _Replay(EnteredTray):
    def __init__(self, original: Tray, faces: list[int]) -> None:
        super().__init__(faces, strict=True)
        self._original = original

    def was_entered(self, position: int) -> bool:
        return self._original.was_entered(position)


def _account(expression: Expression, original: Tray, faces: list[int]) -> Sequence[Step]:
    return roll_and_tell(expression, _Replay(original, faces)).steps


def roll_and_tell(expression: Expression, tray: Tray) -> Roll:
    """For a tray that has other dice on it too."""
    tray.label, tray.terms = "", []
    total = expression.roll(tray)
    step = rolled_step(expression, tray, "", None, total)
    return Roll(total, tray.faces, (step._replace(verdict=spoken(total)) if expression.is_test else step,))
