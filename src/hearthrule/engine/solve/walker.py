"""Runs a function along every path that its draws can take.

Python cannot fork a running function, so each path is a fresh run. The run is handed the recorded
answer to each draw on the trail, and a draw past the trail's end adds a fork. After each run the
last fork moves on to its next answer, like an odometer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import gcd
from typing import Any

from hearthrule.budget import Budget
from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Cut
from hearthrule.engine.rule.guard import Fault, never_ends
from hearthrule.engine.rule.verbs import MAX_DRAWS, not_a_function

# A path this long, and rarer than the tail, is taken as the sign of a loop with no bound.
_OPEN_DEPTH = 200
_WITNESSES = 8
_LOOK_EVERY = 16

Answers = Sequence[tuple[Any, Any, Any]]
"""Part of a path: each draw's request, its detail and its answer."""


class OpenEnded(BaseException):
    """The paths seem to have no end, so the walk must start again and cut the rare ones."""


class TooMany(BaseException):
    """A walk has passed the number of paths that it was allowed."""


class Unexpected(BaseException):
    """A function drew where it was not to."""


class Fork:
    """One draw on the trail. The path's weight so far is `unit * weight`."""

    __slots__ = ("detail", "request", "rest", "unit", "value", "weight")

    request: Any
    detail: Any
    rest: Iterator[tuple[Any, int]]
    unit: int
    value: Any
    weight: int


class _Walk:
    __slots__ = ("most", "results", "total", "trail")

    def __init__(self, trail: list[Fork], most: int = 0) -> None:
        self.most = most
        self.trail = trail
        self.results: dict[Any, int] = defaultdict(int)
        self.total = 1


_CLOSED = _Walk([])
_NOTHING: Iterator[Any] = iter(())


class Walker:
    def __init__(self, budget: Budget, tail: Fraction) -> None:
        self.budget = budget
        self.tail = tail
        self.cutting = False
        """Whether paths rarer than `tail` are cut."""
        self.name = "The rule"
        self._walk = _CLOSED
        self._replay: Iterator[Fork] = _NOTHING

    def walk(
        self, run: Callable[[], Any], after: Answers = (), most: int = 0, verify: bool = False
    ) -> Branches:
        """The weight of each value that `run` gives, once its first draws have had the answers in `after`.

        To `verify` is to replay some paths afterwards and compare.
        """
        outer = self._walk, self._replay
        self._walk = walk = _Walk(_forks(after) if after else [], most)
        trail, results = walk.trail, walk.results
        witnesses: list[tuple[Answers, Any]] = []
        countdown, paths, noted = 0 if verify else _LOOK_EVERY, 0, 0
        try:
            while True:
                self._replay = iter(trail)
                try:
                    outcome = run()
                except Cut:
                    self.budget.check()
                else:
                    results[outcome] += (fork := trail[-1]).unit * fork.weight if trail else 1
                    if countdown:
                        countdown -= 1
                    elif verify and len(witnesses) < _WITNESSES:
                        witnesses.append((self.answers(), outcome))
                    else:
                        countdown, paths = _LOOK_EVERY, paths + _LOOK_EVERY
                        self.budget.hold((len(results) - noted) * (150 + walk.total.bit_length() // 8))
                        noted = len(results)
                        if paths > most > 0:
                            raise TooMany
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
                self._confirm(run, path, outcome)
        finally:
            self._walk, self._replay = outer
        return Branches.lowest_terms(list(results), list(results.values()), walk.total)

    def without_dice(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function that is not expected to draw. It raises `Unexpected` if it does."""
        outer = self._walk, self._replay
        self._walk, self._replay = _CLOSED, _NOTHING
        try:
            return function(*arguments)
        finally:
            self._walk, self._replay = outer

    def answers(self) -> Answers:
        """The path so far."""
        return tuple((fork.request, fork.detail, fork.value) for fork in self._walk.trail)

    def draw(self, request: object, work_out: Callable[[], Branches]) -> Any:
        """The general form of a verb."""
        fork = next(self._replay, None)
        if fork is None:
            fork = self._fork(request, work_out())
        elif fork.request != request:
            raise self._strayed()
        return fork.value

    def expect(self, paths: int) -> None:
        if paths > self._walk.most > 0:
            raise TooMany

    def _fork(self, request: Any, branches: Branches, detail: Any = None) -> Fork:
        walk = self._walk
        if walk is _CLOSED:
            raise Unexpected
        trail = walk.trail
        mass = trail[-1].unit * trail[-1].weight if trail else 1
        if self.cutting or len(trail) >= _OPEN_DEPTH:
            self._check_depth(mass)
        values, weights, total = branches
        if not weights:
            raise Cut
        if len(weights) > walk.most > 0:
            raise TooMany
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
            raise Cut if self.cutting else OpenEnded
        if len(self._walk.trail) > MAX_DRAWS:
            raise Fault(never_ends(f"it was still going at the limit of {MAX_DRAWS:,} steps"))

    def _strayed(self) -> Fault:
        """For a run that asked something other than its trail recorded."""
        return Fault(not_a_function(self.name))

    def _confirm(self, run: Callable[[], Any], path: Answers, outcome: Any) -> None:
        self._walk, self._replay = _CLOSED, iter(_forks(path))
        try:
            if run() == outcome and not next(self._replay, None):
                return
        except Unexpected:
            pass
        raise self._strayed()


def _forks(answers: Answers) -> list[Fork]:
    forks = []
    for answer in answers:
        fork = Fork()
        fork.request, fork.detail, fork.value = answer
        fork.unit = fork.weight = 1
        fork.rest = _NOTHING
        forks.append(fork)
    return forks
