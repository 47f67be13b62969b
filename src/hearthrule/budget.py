"""How much time and memory exact odds may take, and the meter that enforces it."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from hearthrule.errors import InputError

_LOOK_EVERY = 0.1
_BLOCK_BYTES = 64


class Limits(NamedTuple):
    """What exact odds may cost before an estimate is given instead."""

    seconds: float = 10.0
    megabytes: float = 1000.0
    progress: Callable[[str, float | None], None] | None = None
    """Called about ten times a second during long work, with what is going on and the share done."""


class OverBudget(BaseException):
    """Exact work must stop. Not an `Exception`, so that no rule's `except` swallows it."""


class Budget:
    """A running meter. Loops call `check`; a step that cannot be interrupted asks `afford`."""

    def __init__(self, limits: Limits) -> None:
        if not (limits.seconds > 0 and limits.megabytes > 0):
            raise InputError("The time and memory allowed for exact odds must be more than 0.")
        self.limits = limits
        self.stage: tuple[int, int] | None = None
        """In a sweep, how many cells are done and how many there are."""
        self.pulse = 0
        """Rises whenever work goes on, so that a rule stuck in a loop can be told from slow work."""
        self.held = 0
        """About how many bytes the work has said that it keeps."""
        self._blocks_at_start = 0
        self.restart()

    def restart(self) -> None:
        now = monotonic()
        self._deadline = now + self.limits.seconds
        self._next_look = min(now + _LOOK_EVERY, self._deadline)

    def check(self) -> None:
        self.pulse += 1
        now = monotonic()
        if now >= self._next_look:
            self._look(now)

    def hold(self, size: int) -> None:
        self.held += size
        self.check()

    def afford(self, seconds: float, size: float = 0) -> None:
        """Refuse, before it starts, a step predicted to take these seconds and bytes."""
        self.check()
        if seconds > 0.01 and monotonic() + seconds > self._deadline:
            raise self._out_of_time()
        if size > 1e6 and size + self._grown() > self.limits.megabytes * 1e6:
            raise self._out_of_memory()

    def report(self, activity: str = "Working out exact odds") -> None:
        if self.limits.progress and self.stage:
            done, count = self.stage
            self.limits.progress(f"{activity}, cell {done + 1:,} of {count:,}", done / count)
        elif self.limits.progress:
            self.limits.progress(activity, None)

    def _look(self, now: float) -> None:
        if now >= self._deadline:
            raise self._out_of_time()
        self._next_look = min(now + _LOOK_EVERY, self._deadline)
        if self._grown() > self.limits.megabytes * 1e6:
            raise self._out_of_memory()
        self.report()

    def _grown(self) -> int:
        """The system is not asked, since a browser has none. Python's own count of objects is a second opinion."""
        blocks = sys.getallocatedblocks()
        self._blocks_at_start = self._blocks_at_start or blocks
        return max(self.held, (blocks - self._blocks_at_start) * _BLOCK_BYTES)

    def _out_of_time(self) -> OverBudget:
        return OverBudget(f"Exact odds would take longer than the limit of {self.limits.seconds:g} s.")

    def _out_of_memory(self) -> OverBudget:
        return OverBudget(f"Exact odds would pass the limit of {self.limits.megabytes:,g} MB of memory.")
