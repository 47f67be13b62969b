"""Stops a user's rule that loops without touching its dice, which nothing inside the engine can see."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from hearthrule.engine.rule.verbs import never_ends

T = TypeVar("T")

PATIENCE = 3.0
"""Seconds without a sign of progress."""
_NAP = 0.1


class _Stuck(BaseException):
    pass


class _Watch:
    def __init__(self, pulse: Callable[[], object]) -> None:
        self.pulse = pulse
        self.thread = ctypes.c_ulong(threading.get_ident())
        self.last: object = None
        self.idle = 0.0
        self.paused = 0


class _Watchdog:
    """One thread for all watches, which lives only while there are some."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watches: set[_Watch] = set()
        self._thread: threading.Thread | None = None

    def add(self, watch: _Watch) -> None:
        with self._lock:
            self._watches.add(watch)
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._patrol, name="hearthrule watchdog", daemon=True)
                self._thread.start()

    def remove(self, watch: _Watch) -> None:
        with self._lock:
            self._watches.discard(watch)
            if watch.idle >= PATIENCE:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watch.thread, None)

    def own_watches(self) -> list[_Watch]:
        with self._lock:
            return [watch for watch in self._watches if watch.thread.value == threading.get_ident()]

    def _patrol(self) -> None:
        while True:
            time.sleep(_NAP)
            with self._lock:
                if not self._watches:
                    self._thread = None
                    return
                for watch in self._watches:
                    # Naps are counted, not clock time: one long call into flint is a single nap.
                    beat = watch.pulse()
                    watch.idle = watch.idle + _NAP if beat == watch.last and not watch.paused else 0.0
                    watch.last = beat
                    if watch.idle >= PATIENCE:
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(watch.thread, ctypes.py_object(_Stuck))


_WATCHDOG = _Watchdog()


@contextmanager
def unwatched() -> Iterator[None]:
    """Time that a rule spends waiting on a person or on the engine is not its own."""
    watches = _WATCHDOG.own_watches()
    for watch in watches:
        watch.paused += 1
    try:
        yield
    finally:
        for watch in watches:
            watch.paused -= 1


def watched(work: Callable[[], T], pulse: Callable[[], object]) -> T:
    """Do the work, and break it off if `pulse` stops changing."""
    watch = _Watch(pulse)
    try:
        try:
            _WATCHDOG.add(watch)
            return work()
        finally:
            _WATCHDOG.remove(watch)
    except _Stuck:
        raise never_ends(f"it ran for {PATIENCE:g} seconds without using its dice") from None
