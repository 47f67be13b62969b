"""Processes that work out odds, so that slow ones never hold up play and can always be stopped."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

from hearthrule.budget import Limits
from hearthrule.campaign.campaign import Campaign
from hearthrule.errors import InputError
from hearthrule.views.render import chart_svg
from hearthrule.web.draft_questions import DraftQuestion
from hearthrule.web.library import Library
from hearthrule.web.questions import Question, answer

SECONDS = 30.0
"""For a whole question. Any one set of odds has a sixth of this before it is estimated."""
MOST_WAITING = 4
_MOST_WORKERS = 2
_GRACE = 3.0


class Answerer(Protocol):
    """Where slow odds are worked out."""

    def ask(self, question: Question | DraftQuestion, asker: str = "") -> Any:
        """A later question from the same `asker` stops this one."""

    def close(self) -> None: ...


class _Stop(BaseException):
    pass


class _Worker:
    def __init__(self, path: Path, rule_files: Sequence[str]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, path, rule_files), daemon=True)
        self.process.start()
        theirs.close()

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    """A second worker starts only while the first is busy, since each holds a chart engine."""

    def __init__(self, path: Path, rule_files: Sequence[str]) -> None:
        self._settings = path, rule_files
        self._changed = threading.Condition()
        self._all: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._latest: dict[str, object] = {}
        # Each waiting question holds one of the server's threads, and play needs the rest.
        self._room = threading.BoundedSemaphore(MOST_WAITING)

    def warm(self) -> None:
        self._give_back(self._take(monotonic() + SECONDS, "", None))

    def ask(self, question: Question | DraftQuestion, asker: str = "") -> Any:
        ticket = object()
        if asker:
            self._latest[asker] = ticket
        if not self._room.acquire(timeout=0.3):
            raise InputError("Several slow questions are being worked out. Try again in a moment.")
        deadline = monotonic() + SECONDS
        try:
            worker = self._take(deadline, asker, ticket)
            try:
                succeeded, result = self._exchange(worker, question, deadline, asker, ticket)
            except (EOFError, OSError) as error:
                worker.process.join(0.5)  # One that is ending keeps its own exit code.
                self._discard(worker)
                is_late = isinstance(error, TimeoutError)
                raise self._stopped(asker, ticket) if is_late else _crashed(worker) from None
            self._give_back(worker)
        finally:
            self._room.release()
            if self._latest.get(asker) is ticket:
                self._latest.pop(asker, None)
        if not succeeded:
            raise result
        return result

    def close(self) -> None:
        for worker in list(self._all):
            self._discard(worker)

    def _is_stale(self, asker: str, ticket: object) -> bool:
        return bool(asker) and self._latest.get(asker) is not ticket

    def _stopped(self, asker: str, ticket: object) -> InputError:
        if self._is_stale(asker, ticket):
            return InputError("That was stopped for a later question from this device. Reload to ask again.")
        return _too_slow()

    def _exchange(
        self, worker: _Worker, question: Question | DraftQuestion, deadline: float, asker: str, ticket: object
    ) -> Any:
        worker.pipe.send((question, SECONDS / 6))
        told_to_stop = False
        while not worker.pipe.poll(0.02):
            if not told_to_stop and (monotonic() > deadline or self._is_stale(asker, ticket)):
                worker.pipe.send(None)
                told_to_stop, deadline = True, monotonic() + _GRACE
            elif monotonic() > deadline:
                raise TimeoutError
        return worker.pipe.recv() or (False, self._stopped(asker, ticket))

    def _take(self, deadline: float, asker: str, ticket: object) -> _Worker:
        patience = monotonic() + 0.5
        with self._changed:
            if self._idle and not self._idle[-1].process.is_alive():
                self._discard(self._idle.pop())
            while not self._idle:
                if not self._all or (len(self._all) < _MOST_WORKERS and monotonic() > patience):
                    self._all.append(_Worker(*self._settings))
                    return self._all[-1]
                if monotonic() > deadline or self._is_stale(asker, ticket):
                    raise self._stopped(asker, ticket)
                self._changed.wait(0.05)
            return self._idle.pop()

    def _give_back(self, worker: _Worker) -> None:
        with self._changed:
            if self._idle:
                self._discard(worker)
            else:
                self._idle.append(worker)
            self._changed.notify()

    def _discard(self, worker: _Worker) -> None:
        with self._changed:
            if worker in self._all:
                self._all.remove(worker)
                worker.close()


def reply(
    question: Question | DraftQuestion,
    campaign: Campaign,
    library: Library,
    seconds: float,
    progress: Callable[[str, float | None], None],
) -> Any:
    limits = Limits(seconds, 250, progress)
    if isinstance(question, DraftQuestion):
        return question.answer(campaign, limits)
    return answer(question, campaign, library, limits)


def _too_slow() -> InputError:
    return InputError(
        f"That was stopped: the page allows {SECONDS:g} seconds. Ask for less, or use the command line."
    )


def _crashed(worker: _Worker) -> InputError:
    return InputError(
        f"The work on these odds ended suddenly (exit code {worker.process.exitcode}), perhaps for lack of "
        "memory or through a fault in a rule. Your campaign is as it was."
    )


def _serve(pipe: Any, path: Path, rule_files: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)

    def stop_if_told(_activity: str, _share: float | None) -> None:
        if pipe.poll():
            raise _Stop

    library, campaign = Library(rule_files), Campaign(path)
    chart_svg({"data": {"values": [{}]}, "mark": {"type": "text", "text": "The first chart is slow."}})
    try:
        while True:
            if (message := pipe.recv()) is None:
                continue
            question, seconds = message
            try:
                pipe.send((True, reply(question, campaign, library, seconds, stop_if_told)))
            except _Stop:
                pipe.send(None)
            except InputError as error:
                pipe.send((False, error.reworded(str(error))))
            except Exception:
                pipe.send((False, RuntimeError(traceback.format_exc())))
    except (EOFError, OSError):
        return
