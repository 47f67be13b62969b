"""Stops a user's code that loops without touching its dice, by counting its lines as they run."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from hearthrule.engine.rule.trust import is_ours
from hearthrule.errors import RuleError

MAX_IDLE_LINES = 10_000_000
_LOOK_EVERY = 10_000


def never_ends(detail: str) -> RuleError:
    return RuleError(f"This rule seems never to end: {detail}. Check that each loop has a way out.")


class Fault(BaseException):
    """Carries an error past the rule's own `except`: one that says that the rule cannot be run or solved."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Watchdog:
    """`pulse` gives something new whenever the dice have been used. `look` may stop the work by raising."""

    def __init__(self, pulse: Callable[[], object], look: Callable[[], None] | None = None) -> None:
        self._pulse = pulse
        self._look = look
        self._last: object = None
        self._idle = 0
        self._left = _LOOK_EVERY
        self._is_on = False

    def start(self) -> None:
        """A debugger's own tracing is left alone."""
        if sys.gettrace() is None:
            self._is_on = True
            sys.settrace(self._enter)

    def stop(self) -> None:
        if self._is_on:
            self._is_on = False
            sys.settrace(None)

    def tick(self, lines: int = 1) -> None:
        self._left -= lines
        if self._left > 0:
            return
        self._left, beat = _LOOK_EVERY, self._pulse()
        self._idle = self._idle + _LOOK_EVERY if beat == self._last else 0
        if self._look:
            self._look()
        self._last = self._pulse()
        if self._idle >= MAX_IDLE_LINES:
            raise Fault(never_ends(f"it ran {MAX_IDLE_LINES:,} lines without using its dice"))

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        return None if is_ours(frame.f_globals) else self._line

    def _line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._left -= 1
        if self._left <= 0:
            self.tick()
        return self._line
