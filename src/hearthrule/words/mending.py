"""Finds the fixes for a faulty line. Each is tried first, and is offered only if the line then reads and checks."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import zip_longest
from typing import NamedTuple

from hearthrule.errors import LineError
from hearthrule.words.parser import NO_DEED, NO_OPENER, declared_in
from hearthrule.words.plain_speech import Speech
from hearthrule.words.respelling import respellings
from hearthrule.words.sources import Source, margin_of
from hearthrule.words.steps import parted
from hearthrule.words.syntax import Line, Unfinished

_MOST_SLIPS = 6
_FEWEST_TRIES, _MOST_TRIES = 4, 120
_MOST_READ_AGAIN = 60_000
"""Characters. Each fix is tried on the whole rule."""

Verify = Callable[[Source, bool], object]
"""Raises a rule's first fault. It is told whether the rule is whole, or was cut short."""
Lines = tuple[str, ...]
"""What stands in the faulty line's place."""


class _Advice(NamedTuple):
    problem: str
    at: int
    offers: list[tuple[Lines, str]]


def mend(error: LineError, source: Source, verify: Verify) -> None:
    """Leaves the error with just the offers that work, and words that go with them."""
    advice = _Mender(source, error.line, verify).advice((error.text,), error)
    margin = len(margin_of(error.text))
    offers = {"\n".join(line[margin:] for line in lines): meaning for lines, meaning in advice.offers}
    error.problem, error.at, error.offers = advice.problem, advice.at, tuple(offers.items())
    error.args = error.origin, error.line, error.text, error.at, error.problem, error.offers


def _unread(error: LineError) -> str:
    return error.text[error.at :].strip()


def _is_further(later: LineError, error: LineError, lines: Lines) -> bool:
    return later.at >= error.at or (later.text != error.text and later.text in lines[1:])


def _unguessed(offers: list[tuple[Lines, str]]) -> list[tuple[Lines, str]]:
    """In a line that had to be respelt, to take a stray word for a new name would be a guess upon a guess."""
    return [one for one in offers if not one[1].startswith("for a new")]


def _in_place(lines: Lines, old: str, spelling: str) -> Lines:
    at = lines.index(old)
    return (*lines[:at], *(margin_of(old) + line for line in spelling.split("\n")), *lines[at + 1 :])


class _Mender:
    def __init__(self, source: Source, number: int, verify: Verify) -> None:
        self._source, self._verify = source, verify
        place = number - source.lines[0].number
        self._above, self._line, self._below = (
            source.lines[:place],
            source.lines[place],
            source.lines[place + 1 :],
        )
        self._declared = [declared_in(line.text) for line in source.lines]
        self._tries = max(_FEWEST_TRIES, min(_MOST_TRIES, _MOST_READ_AGAIN // len(source.text)))

    def advice(self, lines: Lines, error: LineError) -> _Advice:
        offers = []
        for spelling, meaning in error.offers:
            if self._tries <= 0 or (error.is_of_spelling and meaning == "for example"):
                continue
            later = self._fault(better := _in_place(lines, error.text, spelling))
            if not later:
                offers.append((better, meaning))
            elif _is_further(later, error, better) and later.problem != error.problem:
                # The line has a second fault, so one offer mends both.
                rest = self.advice(better, later).offers
                rest = _unguessed(rest) if error.is_of_spelling else rest
                offers += [(both, meaning or more) for both, more in rest[:1]]
        if offers or not error.is_of_spelling:
            return _Advice(error.problem, error.at, offers)
        return self._respelled(lines, error)

    def _respelled(self, lines: Lines, first: LineError) -> _Advice:
        """Tries slips one upon another, always going on from where the reading got furthest."""
        waiting: list[tuple[bool, int, int, Lines, LineError, tuple[str, ...]]] = [
            (False, 0, 0, lines, first, ())
        ]
        seen, furthest = {lines}, first
        speech = Speech([*self._declared, *map(declared_in, lines)], self._source.text)
        while waiting:
            *_, lines, error, problems = heappop(waiting)
            line = self._line._replace(text=error.text)
            for spelling, problem in respellings(line, self._source, speech):
                if (better := _in_place(lines, error.text, spelling)) in seen or self._tries <= 0:
                    continue
                seen.add(better)
                said, later = (*problems, problem), self._fault(better)
                is_stuck = later and later.is_of_spelling and not later.offers
                if not is_stuck and (found := self._read_at_last(first, better, said, later)):
                    return found
                if later and later.is_of_spelling:
                    rest = _unread(later)
                    if rest and len(rest) < len(_unread(furthest)) and first.text.endswith(rest):
                        furthest = later
                    if len(said) < _MOST_SLIPS:
                        is_stalled = (later.at, later.problem) == (error.at, error.problem)
                        heappush(waiting, (is_stalled, len(rest), len(seen), better, later, said))
        # What no slip explains is what the writer must change.
        problem = NO_DEED if furthest.problem == NO_OPENER and speech.acts else furthest.problem
        return _Advice(
            problem, first.at if furthest is first else len(first.text) - len(_unread(furthest)), []
        )

    def _read_at_last(
        self, first: LineError, lines: Lines, said: tuple[str, ...], later: LineError | None
    ) -> _Advice | None:
        offers = [(lines, "")]
        if later:
            more = self.advice(lines, later)
            offers = _unguessed(more.offers)
            said = (*said, more.problem)
            if later.is_of_spelling and not offers:
                return None
        differing = (at for at, (old, new) in enumerate(zip_longest(first.text, lines[0])) if old != new)
        return _Advice(" ".join(dict.fromkeys(said)), next(differing, first.at), offers)

    def _fault(self, lines: Lines) -> LineError | None:
        """That of these lines themselves, once they are in the rule."""
        self._tries -= 1
        new = [self._line._replace(text=text) for text in lines]
        error = self._error([*new, *self._below], is_whole=True)
        is_masked = error and (error.line > self._line.number or isinstance(error, Unfinished))
        if is_masked and not lines[-1].lstrip().lower().startswith("aim"):
            # Nothing is checked until every line reads, so the rule is cut short here.
            opening, statement, _ = parted(lines[-1])
            filler = "otherwise: nothing" if opening.lower().split()[:1] == ["on"] else "nothing"
            if not statement:
                new.append(Line(self._line.number + 1, f"{margin_of(lines[-1])} {filler}"))
            error = self._error(
                [*new, *(line for line in self._below if declared_in(line.text))], is_whole=False
            )
        is_theirs = error and error.line == self._line.number and error.text in lines
        return error if is_theirs and not isinstance(error, Unfinished) else None

    def _error(self, lines: list[Line], is_whole: bool) -> LineError | None:
        try:
            self._verify(self._source._replace(lines=(*self._above, *lines)), is_whole)
        except LineError as error:
            return error
        return None
