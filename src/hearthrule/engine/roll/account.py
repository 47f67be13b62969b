"""What happened in a roll, as data."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import Term, Thrown, Tray
from hearthrule.engine.rule.verbs import Plus, added


class Bonus(NamedTuple):
    """A modifier by name."""

    name: str
    value: Any


class Step(NamedTuple):
    """One line of an account: a roll, or words about what came of it."""

    kind: str
    """`roll`, `check`, `contest`, `best`, `choice`, `note`, `say` or `heading`."""
    label: str = ""
    verdict: str = ""
    expression: str = ""
    terms: tuple[Term, ...] = ()
    names: tuple[Bonus, ...] = ()
    """The values of the names inside the expression."""
    modifiers: tuple[Bonus, ...] = ()
    """What was added after the expression."""
    total: int | None = None
    target: int | None = None
    depth: int = 0

    @property
    def dice(self) -> tuple[Thrown, ...]:
        return tuple(die for term in self.terms for die in term.dice)


def totals_by_label(steps: Iterable[Step]) -> dict[str, int]:
    return {step.label: step.total or 0 for step in steps if step.dice}


def rolled_step(expression: Expression, tray: Tray, label: str, plus: Plus, total: int) -> Step:
    """The step for an expression just rolled on a tray that was collecting its terms."""
    return Step(
        "roll",
        label,
        expression=expression.text,
        terms=tuple(tray.terms or ()),
        names=tuple(Bonus(*pair) for pair in expression.values.items()),
        modifiers=tuple(Bonus(*pair) for pair in (plus or {}).items()),
        total=total + added(plus) if plus else total,
    )
