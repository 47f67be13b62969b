"""Finds the line of a rule's text at which a roll went wrong."""

import sys
from collections.abc import Iterator
from traceback import walk_tb

from hearthrule.errors import FaceError, InputError, LineError, NotationError, quote
from hearthrule.words.sources import Source
from hearthrule.words.syntax import Line
from hearthrule.words.translating import LINES


def placed(error: BaseException, source: Source) -> LineError | None:
    """The error at the last line of a rule in words that it passed through."""
    if isinstance(error, LineError | FaceError) or getattr(error, "parameter", "") == "decisions":
        return None
    lines = {line.number: line for line in source.lines}
    line = next(_lines_passed(error), None) or lines.get(getattr(error, "line", 0), source.heading)
    if isinstance(error, ZeroDivisionError):
        return line.error("This is a division by zero.")
    if isinstance(error, NotationError):
        return line.error(f"{error.problem} The dice came to {quote(error.text)}.")
    if isinstance(error, RecursionError | OverflowError):
        return line.error("This is too large, or goes too deep, to be worked out.")
    return line.error(str(error)) if isinstance(error, InputError) else None


def _lines_passed(error: BaseException) -> Iterator[Line]:
    """The innermost first. The engine may have carried the error out inside another, which is then being handled."""
    for carrier in (error, sys.exc_info()[1]):
        frames = list(walk_tb(carrier.__traceback__)) if carrier else []
        for frame, number in reversed(frames):
            if number in frame.f_globals.get(LINES, ()):
                yield frame.f_globals[LINES][number]
