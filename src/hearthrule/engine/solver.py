"""Finds the best odds that the budget allows: exact, bounded, or failing both an estimate."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from fractions import Fraction
from functools import partial
from time import monotonic
from typing import Any

from hearthrule.budget import Budget, Limits, OverBudget
from hearthrule.dice.exact import FIRST_TAIL
from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.odds import Odds, Tally
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import BY_THE_BOOK, House
from hearthrule.engine.rule.rules import Rule, blame
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.explorer import Explorer
from hearthrule.engine.solve.lengths import LengthUsed
from hearthrule.engine.solve.walker import OpenEnded
from hearthrule.engine.watchdog import watched
from hearthrule.errors import RuleError, quote

MAX_REMAINDER = Fraction(1, 10**12)
MAX_TRIALS = 100_000

_FEWEST_TRIALS = 30
_MOST_HELD = 60_000_000
"""Bytes of shared work that are kept from one cell of a sweep to the next."""
_RAISE = "Allow more with --max-seconds and --max-memory (in Python, limits=Limits(...))"
_FOR_EXPRESSIONS = f"{_RAISE}, or use fewer or smaller dice."
_FOR_RULES = (
    f"{_RAISE}, or give the rule fewer paths: check or band in place of roll, "
    "repeat or fold in place of a loop, and a called rule for a part that recurs."
)


class Solver:
    """Shares its work between all the odds that it is asked for. Each has the whole budget."""

    def __init__(self, limits: Limits | None = None, house: House = BY_THE_BOOK) -> None:
        self.house = house
        self.budget = Budget(limits or Limits())
        self._explorer = self._new_explorer()
        self._unproven: tuple[Rule, tuple[Any, ...]] | None = None
        self._roller: Roller | None = None

    def odds(self, target: Rule | Expression, params: Mapping[str, Any]) -> Odds:
        if isinstance(target, Expression):
            return self.expression_odds(target.given(params))
        return self.rule_odds(target, target.bind((), params, self.house))

    def expression_odds(self, expression: Expression) -> Odds:
        self._begin()
        evaluator = self._explorer.evaluator(expression)
        try:
            while True:
                totals = evaluator.totals()
                if not (tighter := _tighter(evaluator.tail, sum(totals.weights), totals.total)):
                    break
                evaluator = self._new_explorer(tighter).evaluator(expression)
        except OverBudget as over:
            advice = f"{over} {_FOR_EXPRESSIONS}"
        else:
            values = map(bool, totals.values) if expression.is_test else totals.values
            mean = None if totals.uncut_mean is None else Fraction(totals.uncut_mean)
            return Odds(Tally(dict(zip(values, totals.weights, strict=True)), totals.total), mean=mean)
        return Odds(self._estimate(lambda roller: expression.roll(roller.tray), advice))

    def rule_odds(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        try:
            if rule.is_shipped:
                return self._solve(rule, values)
            return watched(lambda: self._solve(rule, values), self._pulse)
        except (Exception, SystemExit) as error:
            blame(rule, error)

    def _pulse(self) -> object:
        return self.budget.pulse, self._roller and self._roller.draws

    def _begin(self) -> None:
        self.budget.restart()
        if self._explorer.held > _MOST_HELD:
            self._explorer = self._new_explorer()

    def _solve(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        self._begin()
        self._unproven = rule, values
        try:
            branches = self._explore(rule, values)
        except OverBudget as over:
            advice = f"{over} {_FOR_RULES}"
        else:
            try:
                return Odds(Tally(dict(zip(branches.values, branches.weights)), branches.total))  # noqa: B905
            except LengthUsed:
                # The lengths are listed later, when the caller may have changed an argument.
                kept = values if rule.is_shipped else deepcopy(values)
                return Odds(partial(self._listed, rule, kept), early=branches)
        self._explorer = self._new_explorer()
        return Odds(self._estimate(partial(_sample, rule, values), advice))

    def _listed(self, rule: Rule, values: tuple[Any, ...]) -> Tally:
        self._explorer.list_lengths()
        try:
            return self.rule_odds(rule, values).tally
        finally:
            self._explorer.defers_lengths = True

    def _explore(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        """A rule that needs cuts gets an explorer of its own, so that they reach no later odds."""
        explorer = self._explorer
        while True:
            tail, cutting = explorer.tail, explorer.cutting
            try:
                branches = explorer.outcomes(rule, values)
            except LengthUsed:
                explorer.list_lengths()
                continue
            except (OpenEnded, RecursionError):
                self._try_rolling()
                if cutting:
                    raise OverBudget("The rule calls itself too deeply for exact odds.") from None
                cutting = True
            else:
                listed = sum(branches.weights)
                if listed == branches.total or not (tighter := _tighter(tail, listed, branches.total)):
                    return branches
                tail = tighter
            defers_lengths = explorer.defers_lengths
            explorer = self._new_explorer(tail)
            explorer.cutting, explorer.defers_lengths = cutting, defers_lengths

    def _new_explorer(self, tail: Fraction = FIRST_TAIL) -> Explorer:
        return Explorer(self.house, self.budget, tail, self._try_rolling)

    def _try_rolling(self) -> None:
        """A few real rolls find out a rule that never ends, long before the budget would."""
        unproven, self._unproven = self._unproven, None
        if unproven:
            for seed in range(5):
                self._trial(partial(_sample, *unproven), Tray(seed))

    def _trial(self, sample: Callable[[Roller], Any], tray: Tray) -> Any:
        tray.faces.clear()
        self.budget.pulse += 1
        self._roller = Roller(tray, self.house, narrate=False)
        return sample(self._roller)

    def _estimate(self, sample: Callable[[Roller], Any], advice: str) -> Tally:
        """Roll for a fifth of the time limit. The seed is fixed, so equal trials give equal odds."""
        limits, tray = self.budget.limits, Tray(seed=0)
        counts: Counter[Any] = Counter()
        shown = start = monotonic()
        trials = 0
        while trials < MAX_TRIALS:
            outcome = self._trial(sample, tray)
            try:
                counts[outcome] += 1
            except TypeError:
                raise RuleError(f"Odds need an outcome that cannot change, not {quote(outcome)}.") from None
            trials += 1
            now = monotonic()
            if trials >= _FEWEST_TRIALS and now > start + min(max(limits.seconds / 5, 0.5), 60):
                break
            if now > shown + 0.1:
                self.budget.report(f"Estimating, {trials:,} trials so far")
                shown = now
        return Tally(counts, trials, advice)


def _sample(rule: Rule, values: tuple[Any, ...], roller: Roller) -> Any:
    return rule.run(roller, *(values if rule.is_shipped else deepcopy(values)))


def _tighter(tail: Fraction, listed: int, total: int) -> Fraction | None:
    """A smaller tail to try, if too much chance was left out."""
    if (total - listed) * MAX_REMAINDER.denominator <= total:
        return None
    return tail / (100 * ((total - listed) * MAX_REMAINDER.denominator // total + 1))
