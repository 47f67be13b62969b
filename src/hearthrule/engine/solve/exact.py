"""Finds odds that are exact, or that leave out at most a stated remainder. It raises `OverBudget` if it cannot."""

import gc
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from hearthrule.budget import Budget, Limits, OverBudget
from hearthrule.dice.exact import FIRST_TAIL
from hearthrule.dice.expression import Expression, expression
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import ChoicesMade, Odds
from hearthrule.engine.outcome.tally import Tally
from hearthrule.engine.program.steps import WRITTEN
from hearthrule.engine.rule.guard import Fault
from hearthrule.engine.rule.house import BY_THE_BOOK, House
from hearthrule.engine.rule.rules import Rule, as_rule, blame
from hearthrule.engine.solve.explorer import Explorer
from hearthrule.engine.solve.values import TAIL, Held
from hearthrule.engine.solve.walker import OpenEnded
from hearthrule.errors import RuleError, listing, quote

MAX_REMAINDER = Fraction(1, 10**12)

_MOST_HELD = 60_000_000
"""Bytes of shared work that are kept from one cell of a sweep to the next."""


class Exact:
    """Shares its work between all the odds that it is asked for. Each has the whole budget."""

    def __init__(self, limits: Limits | None = None, house: House = BY_THE_BOOK) -> None:
        self.house = house
        self.budget = Budget(limits or Limits())
        self._explorer = self._new_explorer()
        self._adviser: Exact | None = None
        self.was_proved = False
        """Whether the last rule was proved to depend on nothing but its dice and what it names."""

    def odds(self, target: Rule | Expression, params: Mapping[str, Any]) -> Odds:
        if isinstance(target, Expression):
            return self.expression_odds(target.given(params))
        return self.rule_odds(target, target.bind((), params, self.house))

    def advise(self, target: str | Callable[..., Any], params: Mapping[str, Any]) -> Odds:
        """What `dice.odds` gives."""
        try:
            return self.odds(expression(target) if isinstance(target, str) else as_rule(target), params)
        except OverBudget as over:
            raise RuleError(f"A rule asked for odds that could only be estimated. {over}") from None

    def expression_odds(self, expression: Expression) -> Odds:
        self._begin()
        evaluator = self._explorer.evaluator(expression)
        while True:
            totals = evaluator.totals()
            values = map(bool, totals.values) if expression.is_test else totals.values
            mean = None if totals.uncut_mean is None else Fraction(totals.uncut_mean)
            found = Odds(Tally(dict(zip(values, totals.weights, strict=True)), totals.total), mean=mean)
            if found.kind == "exact" or not (
                tighter := _tighter(evaluator.tail, sum(totals.weights), totals.total)
            ):
                return found
            evaluator = self._new_explorer(tighter).evaluator(expression)

    def rule_odds(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        """A rule that needs cuts gets an explorer of its own, so that they reach no later odds."""
        self._begin()
        explorer, self.was_proved = self._explorer, False
        while True:
            tail, cutting = explorer.tail, explorer.cutting
            try:
                try:
                    found = _as_odds(rule, explorer.of_rule(rule, values), explorer)
                except (OpenEnded, RecursionError):
                    self._doubt()
                    if cutting:
                        raise OverBudget("The rule calls itself too deeply for exact odds.") from None
                    cutting = True
                else:
                    tally, self.was_proved = found.tally, not explorer.machine.obstacle
                    if found.kind == "exact" or not (
                        tighter := _tighter(tail, sum(tally.weights.values()), tally.total)
                    ):
                        return found
                    tail = tighter
            except OverBudget as over:
                self._explorer = self._new_explorer()
                raise OverBudget(f"{over}{_cause(explorer)}") from None
            except Fault as fault:
                if type(fault.error) is RuleError and explorer.remarks and not rule.aim:
                    fault.error.args = (" ".join([str(fault.error), *explorer.remarks]),)
                blame(rule, fault.error)
            except (Exception, SystemExit) as error:
                blame(rule, error)
            explorer = self._new_explorer(tail)
            explorer.cutting = cutting

    def _doubt(self) -> None:
        """Called when a rule looks as if it may never end."""

    def _begin(self) -> None:
        self.budget.restart()
        if self.budget.held > _MOST_HELD:
            self._explorer, self.budget.held = self._new_explorer(), 0
            gc.collect()  # An explorer's parts refer to each other.

    def _new_explorer(self, tail: Fraction = FIRST_TAIL) -> Explorer:
        return Explorer(self.house, self.budget, tail, self._doubt, self._advise)

    def _advise(self, target: str | Callable[..., Any], params: Mapping[str, Any]) -> Odds:
        self._adviser = self._adviser or Exact(house=self.house)
        return self._adviser.advise(target, params)


def _as_odds(rule: Rule, found: Branches, explorer: Explorer) -> Odds:
    values, weights, unlisted = [], [], []
    for held, weight in zip(found.values, found.weights):  # noqa: B905 (a hot loop)
        if type(held) is Held and held.marks & TAIL:
            unlisted.append((held.value, weight))
            continue
        if isinstance(held, Held):
            if (held.shape or held.marks) and not _is_fit(held.value):
                raise RuleError(
                    f"{rule.name} returned {quote(held.value)}, but odds need a value that cannot change: "
                    "a number, text, a tuple or a frozen record."
                )
            held = held.value
        values.append(held)
        weights.append(weight)
    play = (
        ChoicesMade(" ".join(explorer.remarks), explorer.choices, explorer.is_proved_best)
        if explorer.remarks
        else None
    )
    return Odds(Tally.of(Branches(values, weights, found.total)), unlisted, play=play)


def _is_fit(outcome: Any) -> bool:
    try:
        hash(outcome)
    except TypeError:
        return False
    kind: Any = type(outcome)
    parts: list[Any] = list(outcome) if isinstance(outcome, tuple) else []
    return (
        kind.__eq__ is not object.__eq__ or not hasattr(outcome, "__dict__") or callable(outcome)
    ) and all(_is_fit(part) for part in parts if part.__class__.__hash__ is object.__hash__)


def _cause(explorer: Explorer) -> str:
    """Sentences on what made the work so long."""
    if obstacle := explorer.machine.obstacle:
        where = f"line {obstacle.line} of {PurePath(obstacle.file).name}"
        return f" Its paths had to be followed one by one because of {where}: {obstacle.reason}."
    step, states = explorer.machine.phases.crowded or (None, 0)
    names = (
        sorted(name.removeprefix(WRITTEN) for name in step.names if name[0] != "." and name != "dice")
        if step
        else []
    )
    if not (step and names and states > 1_000):
        return ""
    return f" At line {step.line} it must keep {states:,} or more situations apart, by {listing(names)}."


def _tighter(tail: Fraction, listed: int, total: int) -> Fraction | None:
    """A smaller tail to try, if too much chance was left out."""
    if (total - listed) * MAX_REMAINDER.denominator <= total:
        return None
    return tail / (100 * ((total - listed) * MAX_REMAINDER.denominator // total + 1))
