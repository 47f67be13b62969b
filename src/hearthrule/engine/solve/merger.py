"""Solves a called rule or a loop apart from its caller, so that its paths merge and are walked once."""

from collections.abc import Callable
from copy import deepcopy
from fractions import Fraction
from functools import wraps
from typing import Any

from hearthrule.budget import Budget
from hearthrule.dice.exact import Store
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import (
    Dice,
)
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.chain import Chain
from hearthrule.engine.solve.freezing import ATOMS, UnfreezableError, freeze, is_immutable
from hearthrule.engine.solve.lengths import LengthUsed
from hearthrule.engine.solve.raising import FAULTS, Raised, caught
from hearthrule.engine.solve.step_checks import refuse_changes, shared_variables, try_step
from hearthrule.engine.solve.walker import Walker

# Each called rule that is being solved takes several of Python's thousand frames.
_MAX_NESTING = 90
IN_PLACE = object()
_RUN_IN_PLACE = Branches.certain(IN_PLACE)


class _ArgumentChanged(BaseException):
    pass


class Merger(Walker, Dice):
    """Its caches last only as long as it does, so a rule that reads a global never sees a stale result."""

    def __init__(
        self, house: House, budget: Budget, tail: Fraction, on_suspicion: Callable[[], None]
    ) -> None:
        super().__init__(budget, tail)
        self.house = house
        self.defers_lengths = True
        self._on_suspicion = on_suspicion
        self._chains: dict[Any, Chain] = {}
        self._solved: Store[Branches] = Store()
        self._solving: set[Any] = set()
        self._verified: set[Rule] = set()
        self._running: list[Rule] = []
        self._fault: Exception | None = None
        """An error that only some faces would meet. No rule may catch it, as if all of them had."""

    def list_lengths(self) -> None:
        """From now on, give a loop's length as real numbers."""
        self.defers_lengths = False
        self._solved.clear()

    def outcomes(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        """Walk a rule that was asked for directly. Each path gets its own copy of what could change."""
        run = rule.run
        self._fault = None
        if rule.is_shipped or is_immutable(values):
            branches = self._walk_rule(rule, run, values)
        else:
            branches = self._walk_rule(rule, wraps(run)(lambda dice: run(dice, *deepcopy(values))), ())
        if self._fault:
            # The caches may hold what was worked out after the catch.
            self._solved.clear()
            self._chains.clear()
            raise self._fault
        return branches

    def _called(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches:
        """A called rule's outcomes, or word that its draws must be taken as the caller's own."""
        given = (*arguments, *keywords.values())
        kinds = tuple(map(type, given))
        try:
            key = rule, *keywords, kinds, given if ATOMS.issuperset(kinds) else freeze(given)
        except UnfreezableError:
            return _RUN_IN_PLACE
        if (solved := self._solved.get(key)) is not None:
            return solved
        if key in self._solving or len(self._solving) >= _MAX_NESTING:
            return _RUN_IN_PLACE
        self._solving.add(key)
        try:
            solved = self._solve_call(rule, rule.bind(arguments, keywords, self.house))
        except FAULTS as error:
            self._fault = error
            raise
        except Exception:
            # The caller may catch it, and must then do so only on the paths that raise it.
            solved = _RUN_IN_PLACE
        finally:
            self._solving.discard(key)
        self._solved.put(key, solved)
        return solved

    def _solve_call(self, rule: Rule, values: tuple[Any, ...]) -> Branches:
        run = rule.run
        if rule.is_shipped or is_immutable(values):
            return self._walk_rule(rule, run, values)

        @wraps(run)
        def on_a_copy(dice: Dice) -> Any:
            copies = deepcopy(values)
            outcome = run(dice, *copies)
            if freeze(copies) != before:
                raise _ArgumentChanged
            return outcome

        try:
            before = freeze(values)
            return self._walk_rule(rule, on_a_copy, ())
        except (_ArgumentChanged, UnfreezableError):
            # The caller can see the change, so the rule must really run on the caller's own value.
            return _RUN_IN_PLACE

    def _before_running(self, rule: Rule) -> None:
        # `type(n)` is the one look at a `Length` that it cannot notice.
        if rule.asks_types and self.defers_lengths:
            raise LengthUsed

    def _walk_rule(self, rule: Rule, run: Callable[..., Any], values: tuple[Any, ...]) -> Branches:
        self._before_running(rule)
        verify = not rule.is_shipped and rule not in self._verified
        self._running.append(rule)
        try:
            branches = self.walk(run, (self, *values), verify)
        finally:
            self._running.pop()
        if verify:
            self._verified.add(rule)
        return branches

    def _loop(
        self, step: Callable[..., Any], start: Any, until: Callable[..., bool], counted: bool
    ) -> Branches:
        try:
            return self._endings(step, start, until, counted)
        except FAULTS as error:
            self._fault = error
            raise
        except Exception:
            start = caught(start) if callable(start) else start
        try:
            return self._endings(
                caught(step), start, lambda state: type(state) is Raised or until(state), counted
            )
        except Exception as error:
            self._fault = error
            raise

    def _endings(
        self, step: Callable[..., Any], start: Any, until: Callable[..., bool], counted: bool
    ) -> Branches:
        rule = self._running[-1]
        chain = Chain(self, step, until, self._on_suspicion, verify=not rule.is_shipped)
        starts = self.walk(start, (self,)) if callable(start) else Branches.certain(start)
        try:
            identity = freeze((step, until))
            key = "loop", identity, counted, freeze(starts)
        except UnfreezableError:
            identity = key = None
        if key in self._solved:
            return self._solved[key]
        # A chain leaves the cache while it is in use, so that one broken off is never met again.
        chain = self._chains.pop(identity, chain)
        chain.adopt(step, until)
        size = chain.size
        before = {} if rule.is_shipped else shared_variables(step, rule)
        if not rule.is_shipped and not size:
            try_step(self, step, starts, until, rule, before)
        endings = (
            chain.lengths(starts) if counted and not self.defers_lengths else chain.endings(starts, counted)
        )
        if before:
            refuse_changes(step, rule, before)
        if key is not None:
            self._chains[identity] = chain
            self._solved.put(key, endings)
            self._solved.held += chain.size - size
        return endings
