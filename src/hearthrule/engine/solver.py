"""Finds the best odds that the budget allows: exact, bounded, or failing both an estimate."""

from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from fractions import Fraction
from time import monotonic
from typing import Any

from hearthrule.budget import Budget, Limits, OverBudget
from hearthrule.dice.exact import FIRST_TAIL, Evaluator
from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.branches import Branches
from hearthrule.engine.explorer import Explorer
from hearthrule.engine.house import BY_THE_BOOK, House
from hearthrule.engine.lengths import LengthUsed
from hearthrule.engine.odds import Odds, Tally
from hearthrule.engine.roller import Roller
from hearthrule.engine.rules import Rule, blaming
from hearthrule.engine.verbs import T
from hearthrule.engine.walker import OpenEnded
from hearthrule.engine.watchdog import watched
from hearthrule.errors import RuleError, quote

MAX_REMAINDER = Fraction(1, 10**12)
MAX_TRIALS = 100_000

_FEWEST_TRIALS = 30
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
        self._budget = Budget(limits or Limits())
        self._explorer = Explorer(self.house, self._budget, FIRST_TAIL, self._try_rolling)
        self._unproven: Callable[[], object] | None = None
        self._roller = Roller(Tray(), house, narrate=False)

    def odds(self, target: Rule | Expression, params: Mapping[str, Any]) -> Odds:
        if isinstance(target, Expression):
            return self.expression_odds(target.given(params))
        return self.rule_odds(target, target.bind((), params, self.house))

    def expression_odds(self, expression: Expression) -> Odds:
        self._budget.restart()
        tail = FIRST_TAIL
        try:
            while True:
                totals = Evaluator(expression, self._budget, tail).totals()
                if not (tighter := _tighter(tail, sum(totals.weights), totals.total)):
                    break
                tail = tighter
        except OverBudget as over:
            advice = f"{over} {_FOR_EXPRESSIONS}"
        else:
            values = map(bool, totals.values) if expression.is_test else totals.values
            mean = None if totals.uncut_mean is None else Fraction(totals.uncut_mean)
            return Odds(Tally(dict(zip(values, totals.weights, strict=True)), totals.total), mean=mean)
        return Odds(self._estimate(lambda roller: expression.roll(roller.tray), advice))

    def rule_odds(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        found = self._guarded(rule, lambda: self._solve(rule, values))
        if isinstance(found, Tally):
            return Odds(found)

        def listed() -> Tally:
            self._explorer.list_lengths()
            try:
                return self.rule_odds(rule, values).tally
            finally:
                self._explorer.defers_lengths = True

        return Odds(listed, early=found)

    def _guarded(self, rule: Rule, work: Callable[[], T]) -> T:
        with blaming(rule):
            if rule.is_shipped:
                return work()
            return watched(work, lambda: (self._budget.pulse, self._roller.draws))

    def _solve(self, rule: Rule, values: tuple[Any, ...]) -> Tally | Branches:
        """A tally, or the branches if their outcomes hold a loop's length that is yet to be listed."""

        def sample(roller: Roller) -> Any:
            return rule.run(roller, *(values if rule.is_shipped else deepcopy(values)))

        self._budget.restart()
        self._unproven = lambda: [self._trial(sample, Tray(seed)) for seed in range(5)]
        try:
            branches = self._explore(rule, values)
        except OverBudget as over:
            advice = f"{over} {_FOR_RULES}"
        else:
            try:
                return Tally.of(branches)
            except LengthUsed:
                return branches
        self._explorer = Explorer(self.house, self._budget, FIRST_TAIL, self._try_rolling)
        return self._estimate(sample, advice)

    def _explore(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        explorer = self._explorer
        while True:
            try:
                branches = explorer.outcomes(rule, values)
            except LengthUsed:
                explorer.list_lengths()
            except (OpenEnded, RecursionError):
                self._try_rolling()
                if explorer.cutting:
                    raise OverBudget("The rule calls itself too deeply for exact odds.") from None
                explorer = self._apart(explorer, explorer.tail, cutting=True)
            else:
                if not (tail := _tighter(explorer.tail, sum(branches.weights), branches.total)):
                    return branches
                explorer = self._apart(explorer, tail, explorer.cutting)

    def _apart(self, earlier: Explorer, tail: Fraction, cutting: bool) -> Explorer:
        """An explorer for one rule's needs, whose cuts must not reach the odds asked for later."""
        explorer = Explorer(self.house, self._budget, tail, self._try_rolling)
        explorer.cutting, explorer.defers_lengths = cutting, earlier.defers_lengths
        return explorer

    def _try_rolling(self) -> None:
        """A few real rolls find out a rule that never ends, long before the budget would."""
        rolls, self._unproven = self._unproven, None
        if rolls:
            rolls()

    def _trial(self, sample: Callable[[Roller], Any], tray: Tray) -> Any:
        tray.faces.clear()
        self._budget.pulse += 1
        self._roller = Roller(tray, self.house, narrate=False)
        return sample(self._roller)

    def _estimate(self, sample: Callable[[Roller], Any], advice: str) -> Tally:
        """Roll for a fifth of the time limit. The seed is fixed, so equal trials give equal odds."""
        limits, tray = self._budget.limits, Tray(seed=0)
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
            if limits.progress and now > shown + 0.1:
                limits.progress(f"Estimating, {trials:,} trials so far")
                shown = now
        return Tally(counts, trials, advice)


def _tighter(tail: Fraction, listed: int, total: int) -> Fraction | None:
    """A smaller tail to try, if too much chance was left out."""
    if (total - listed) * MAX_REMAINDER.denominator <= total:
        return None
    return tail / (100 * ((total - listed) * MAX_REMAINDER.denominator // total + 1))
