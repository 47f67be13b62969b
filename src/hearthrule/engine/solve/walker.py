"""Runs a function along every path that its draws can take.

Python cannot fork a running function, so each path is a fresh run. The run is handed the recorded
answer to each draw on the trail, and a draw past the trail's end adds a fork. After each run the
last fork moves on to its next answer, like an odometer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd
from typing import Any

from hearthrule.budget import Budget
from hearthrule.engine.rule.verbs import MAX_DRAWS, never_ends, not_a_function
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.lengths import LengthUsed
from hearthrule.errors import RuleError, quote

# A path this long, and rarer than the tail, is taken as the sign of a loop with no bound.
_OPEN_DEPTH = 200
_WITNESSES = 8


class OpenEnded(BaseException):
    """The paths seem to have no end, so the walk must start again and cut the rare ones."""


class _Cut(BaseException):
    pass


class Fork:
    """One draw on the trail. The path's weight so far is `unit * weight`."""

    __slots__ = ("detail", "request", "rest", "unit", "value", "weight")

    request: Any
    detail: Any
    rest: Iterator[tuple[Any, int]]
    unit: int
    value: Any
    weight: int


class _Unhashed:
    """Keeps apart an outcome that holds a `Length`, which cannot be merged with its equals."""

    def __init__(self, outcome: Any) -> None:
        self.outcome = outcome


class _Walk:
    __slots__ = ("function", "is_closed", "results", "total", "trail")

    def __init__(self, function: Callable[..., Any], is_closed: bool = False) -> None:
        self.function = function
        self.trail: list[Fork] = []
        self.results: dict[Any, int] = defaultdict(int)
        self.total = 1
        self.is_closed = is_closed
        """Whether a new draw is an error, as it is when a finished path is replayed."""


class Walker:
    def __init__(self, budget: Budget, tail: Fraction) -> None:
        self.budget = budget
        self.tail = tail
        self.cutting = False
        """Whether paths rarer than `tail` are cut."""
        self._walk = _Walk(print, is_closed=True)
        self._replay: Iterator[Fork] = iter(())

    def walk(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], verify: bool = False
    ) -> Branches:
        """The weight of each outcome. To `verify` is to replay some paths afterwards and compare."""
        outer = self._walk, self._replay
        self._walk = walk = _Walk(function)
        trail, results, check = walk.trail, walk.results, self.budget.check
        witnesses: list[tuple[list[Fork], Any]] = []
        unhashed = False
        countdown = 0 if verify else 16
        try:
            while True:
                self._replay = iter(trail)
                try:
                    outcome = function(*arguments)
                except _Cut:
                    pass
                else:
                    weight = (fork := trail[-1]).unit * fork.weight if trail else 1
                    try:
                        results[outcome] += weight
                    except LengthUsed:
                        results[_Unhashed(outcome)] = weight
                        unhashed = True
                    except TypeError:
                        raise _unhashable(function, outcome) from None
                    if countdown:
                        countdown -= 1
                    else:
                        check()
                        if verify and len(witnesses) < _WITNESSES:
                            witnesses.append((list(map(_copy, trail)), outcome))
                        else:
                            countdown = 16
                while trail:
                    fork = trail[-1]
                    for fork.value, fork.weight in fork.rest:  # noqa: B020 (the quickest `next`)
                        break
                    else:
                        trail.pop()
                        continue
                    break
                else:
                    break
            for path, outcome in witnesses[:1] * 2 + witnesses[:0:-1]:
                self._confirm(function, arguments, path, outcome)
        finally:
            self._walk, self._replay = outer
        values = (
            [key.outcome if type(key) is _Unhashed else key for key in results] if unhashed else list(results)
        )
        return Branches.lowest_terms(values, list(results.values()), walk.total)

    def without_dice(self, function: Callable[[Any], Any], argument: Any) -> Any:
        """Call a function that is not allowed to draw."""
        outer = self._walk, self._replay
        self._walk, self._replay = _NO_DICE, iter(())
        try:
            return function(argument)
        finally:
            self._walk, self._replay = outer

    def _fork(self, request: Any, branches: Branches, detail: Any = None) -> Fork:
        walk = self._walk
        if walk.is_closed:
            raise self._strayed()
        trail = walk.trail
        mass = trail[-1].unit * trail[-1].weight if trail else 1
        if self.cutting or len(trail) >= _OPEN_DEPTH:
            self._check_depth(mass)
        values, weights, total = branches
        if not weights:
            raise _Cut
        if mass % total:
            # One denominator serves the whole walk, and grows only when a draw does not divide it.
            growth = total // gcd(mass, total)
            mass *= growth
            walk.total *= growth
            for earlier in trail:
                earlier.unit *= growth
            results = walk.results
            for outcome in results:
                results[outcome] *= growth
        fork = Fork()
        fork.request = request
        fork.detail = detail
        fork.unit = mass // total
        fork.rest = rest = zip(values, weights)  # noqa: B905 (a keyword doubles the cost of this line)
        fork.value, fork.weight = next(rest)
        trail.append(fork)
        return fork

    def _check_depth(self, mass: int) -> None:
        self.budget.check()
        if mass * self.tail.denominator < self._walk.total * self.tail.numerator:
            raise _Cut if self.cutting else OpenEnded
        if len(self._walk.trail) > MAX_DRAWS:
            raise never_ends(f"it was still going at the limit of {MAX_DRAWS:,} steps")

    def _strayed(self) -> RuleError:
        """The error for a run that asked something other than its trail recorded."""
        if self._walk is _NO_DICE:
            return RuleError(
                "until must not use the dice. Roll in the step, and put the result in the state."
            )
        return not_a_function(_name(self._walk.function))

    def _confirm(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], path: list[Fork], outcome: Any
    ) -> None:
        self._walk, self._replay = _Walk(function, is_closed=True), iter(path)
        again = function(*arguments)
        compares_by_value = any("__eq__" in vars(base) for base in type(again).__mro__[:-1])
        if not compares_by_value and again is not outcome:
            raise _unhashable(function, outcome)
        try:
            same = again is outcome or again == outcome
        except LengthUsed:
            same = True
        if not same or next(self._replay, None):
            raise self._strayed()


_NO_DICE = _Walk(print, is_closed=True)


def _copy(fork: Fork) -> Fork:
    twin = Fork()
    twin.request, twin.detail, twin.value = fork.request, fork.detail, fork.value
    return twin


def _name(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", "The step").strip("_").replace("_", "-")


def _unhashable(function: Callable[..., Any], outcome: Any) -> RuleError:
    return RuleError(
        f"{_name(function)} returned {quote(outcome)}, but odds need a value that cannot change: "
        "a number, text, a tuple or a frozen record."
    )
