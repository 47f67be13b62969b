"""Searches for the fewest fixes after which a line can be read."""

from collections import deque
from collections.abc import Callable

from hearthrule.errors import LineError
from hearthrule.words.misreadings import Misreading
from hearthrule.words.plain_speech import Speech
from hearthrule.words.slips import likely_fixes
from hearthrule.words.sources import Source

_MOST_SLIPS = 4
_MOST_TRIES = 60
_MOST_READ_AGAIN = 30_000
"""Characters. Each fix is tried on the whole rule."""


def mended(source: Source, place: int, speech: Speech, read: Callable[[Source], object]) -> LineError | None:
    """Those fixes as one error."""
    line = source.lines[place]
    margin, tried = line.text[: -len(line.text.lstrip())], set[str]()
    waiting = deque([fix] for fix in likely_fixes(line, source, speech))
    while waiting and len(tried) < min(_MOST_TRIES, _MOST_READ_AGAIN // len(source.text)):
        fixes = waiting.popleft()
        offers = fixes[-1].offers
        if offers[0][0] in tried:
            continue
        tried.add(offers[0][0])
        better = line._replace(text=margin + offers[0][0])
        try:
            read(source._replace(lines=(*source.lines[:place], better, *source.lines[place + 1 :])))
        except LineError as later:
            if later.line == line.number and later.is_of_spelling:
                more = likely_fixes(better, source, speech) if len(fixes) < _MOST_SLIPS else []
                waiting += ([*fixes, fix] for fix in more)
                continue
            if later.line == line.number and isinstance(later, Misreading):
                offers = later.offers
        problem = " ".join(dict.fromkeys(fix.problem for fix in fixes))
        return line.error(problem, min(fix.at for fix in fixes), *offers)
    return None
