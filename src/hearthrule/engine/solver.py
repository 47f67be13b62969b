"""Finds the best odds that the budget allows: exact, bounded, or failing both an estimate."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from operator import itemgetter
from random import Random
from time import monotonic
from typing import Any

from hearthrule.budget import OverBudget
from hearthrule.dice.expression import Expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.odds import ChoicesMade, Odds
from hearthrule.engine.outcome.tally import Tally
from hearthrule.engine.roll.roller import Decisions, Roller
from hearthrule.engine.rule.guard import Fault, Watchdog
from hearthrule.engine.rule.rules import Rule, blame
from hearthrule.engine.rule.verbs import T
from hearthrule.engine.solve.exact import Exact
from hearthrule.errors import RuleError, quote

MAX_TRIALS = 100_000

_FEWEST_TRIALS = 30


class Solver(Exact):
    _unrolled: tuple[Rule, tuple[Any, ...]] | None = None
    _roller: Roller | None = None

    def expression_odds(self, expression: Expression) -> Odds:
        try:
            return super().expression_odds(expression)
        except OverBudget as over:
            advice = f"{over} Fewer or smaller dice would be quicker."
        return self._estimate(lambda roller: expression.roll(roller.tray), advice)

    def rule_odds(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        if rule.own_odds:
            found: Odds = rule.own_odds(values, self.house, self.budget.limits)
            return found
        try:
            return self._exact(rule, values)
        except OverBudget as over:
            advice = f"{over} Smaller numbers would be quicker."
        if rule.aim:
            raise _no_estimate(advice)
        self.budget.held = 0
        return self._rolling(rule, partial(self._estimate, partial(_sample, rule, values), advice))

    def vet(self, rule: Rule) -> None:
        """Raise any error that the rule's usual values can lead to, or else `OverBudget` if that takes too long."""
        self._exact(rule, rule.bind((), {}, self.house))

    def _exact(self, rule: Rule, values: tuple[Any, ...]) -> Odds:
        self._unrolled = rule, values
        if rule.may_run_on and not rule.aim:
            self._rolling(rule, partial(self._trial, partial(_sample, rule, values), Tray(0)))
        elif rule.may_run_on:
            self._rolling(rule, partial(self._play_out, rule, values))
        return super().rule_odds(rule, values)

    def _play_out(self, rule: Rule, values: tuple[Any, ...]) -> None:
        """Poor play may go on for ever, so a rule with an aim is at fault only if each of three plays does."""
        sample, plays = partial(_sample, rule, values), (Random(0).choice, itemgetter(0), itemgetter(-1))
        for play in plays:
            try:
                self._trial(sample, Tray(0), partial(_decided, play))
                return
            except Fault:
                if play is plays[-1]:
                    raise

    def _doubt(self) -> None:
        """A few real rolls find out a rule that never ends, long before the budget would."""
        unrolled, self._unrolled = self._unrolled, None
        for seed in range(5) if unrolled and not unrolled[0].aim else ():
            assert unrolled
            try:
                self._rolling(unrolled[0], partial(self._trial, partial(_sample, *unrolled), Tray(seed)))
            except RuleError as error:
                raise Fault(error) from None

    def _rolling(self, rule: Rule, work: Callable[[], T]) -> T:
        guard = Watchdog(lambda: self._roller and (self._roller, self._roller.draws))
        try:
            if not rule.is_vetted:
                guard.start()
            return work()
        except Fault as fault:
            blame(rule, fault.error)
        except (Exception, SystemExit) as error:
            blame(rule, error)
        finally:
            guard.stop()

    def _trial(self, sample: Callable[[Roller], Any], tray: Tray, decisions: Decisions = ()) -> Any:
        tray.faces.clear()
        self._roller = Roller(tray, self.house, decisions, narrate=False)
        return sample(self._roller)

    def _estimate(self, sample: Callable[[Roller], Any], advice: str) -> Odds:
        """Roll for a fifth of the time limit. The seed is fixed, so equal trials give equal odds."""
        limits, tray = self.budget.limits, Tray(seed=0)
        counts: Counter[Any] = Counter()
        remarks: dict[str, None] = {}
        shown = start = monotonic()
        trials = 0
        while trials < MAX_TRIALS:
            outcome = self._trial(sample, tray)
            assert self._roller
            if self._roller.aimed:
                raise _no_estimate(advice)
            if self._roller.decided:
                remarks[
                    f"With no aim to play for, these odds take the first option: {self._roller.decided[0]}."
                ] = None
            try:
                counts[outcome, type(outcome)] += 1
            except TypeError:
                raise RuleError(f"Odds need an outcome that cannot change, not {quote(outcome)}.") from None
            trials += 1
            now = monotonic()
            if trials >= _FEWEST_TRIALS and now > start + min(max(limits.seconds / 5, 0.5), 60):
                break
            if now > shown + 0.1:
                self.budget.report(f"Estimating, {trials:,} trials so far")
                shown = now
        found = Branches([outcome for outcome, _ in counts], list(counts.values()), trials)
        return Odds(
            Tally.of(found, advice), play=ChoicesMade(" ".join(list(remarks)[:5])) if remarks else None
        )


def _decided(play: Callable[[list[str]], str], question: str, options: list[str]) -> str:
    return play(options)


def _no_estimate(advice: str) -> RuleError:
    return RuleError(f"The best play for an aim cannot be estimated. {advice}")


def _sample(rule: Rule, values: tuple[Any, ...], roller: Roller) -> Any:
    return roller.run(rule, values if rule.is_vetted else deepcopy(values))
