"""A rule's odds by running it on every sequence of faces. Nothing here comes from Hearthrule.

A loop with no bound has no last sequence. Such a loop lists its variables in a `# state:` comment,
where a path stops, and the chances of going from state to state are then solved as equations.
"""

import copy
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

MAX_PATHS = 600


class TooLarge(BaseException):
    """The rule has too many paths, or may never end. No rule can catch this."""


class _Reached(BaseException):
    """The path came to a `# state:` comment."""


class Path(NamedTuple):
    faces: tuple[int, ...]
    outcome: Any
    error: Exception | None


class Answer(NamedTuple):
    chances: dict[str, Fraction]
    """By the outcome's picture."""
    outcomes: dict[str, Any]
    paths: list[Path]

    @property
    def error(self) -> Exception | None:
        return next((path.error for path in self.paths if path.error), None)


def picture(value: Any) -> str:
    """Text that is the same only for values that are alike in type and in value, all the way down."""
    if isinstance(value, tuple | frozenset):
        items = [picture(item) for item in value]
        return f"{type(value).__name__}({', '.join(items if isinstance(value, tuple) else sorted(items))})"
    return f"{type(value).__name__} {value!r}"


@cache
def _read(notation: str) -> tuple[int, int, slice, int]:
    found = re.fullmatch(r"(\d*)d(\d+)(?:k([hl])([1-9]))?([-+]\d+)?", notation)
    if not found:
        raise SystemExit(f"The enumerator cannot read {notation}.")
    count, sides, end, keep, plus = found.groups()
    kept = slice(-int(keep), None) if end == "h" else slice(int(keep) if keep else None)
    return int(count or 1), int(sides), kept, int(plus or 0)


class ScriptedDice:
    """Shows the faces of its script, and past the end of it shows 1 and adds that to the script."""

    def __init__(self, faces: list[int], sides: list[int], states_to_pass: int) -> None:
        self._faces, self._sides, self._states_to_pass = faces, sides, states_to_pass
        self._at = 0

    def _face(self, sides: int) -> int:
        if self._at == len(self._faces):
            self._faces.append(1)
            self._sides.append(sides)
            if self._at > 100:
                raise TooLarge
        self._at += 1
        return self._faces[self._at - 1]

    def reach(self, state: str) -> None:
        if not self._states_to_pass:
            raise _Reached(state)
        self._states_to_pass -= 1

    def pool(self, notation: str, label: str = "") -> tuple[int, ...]:
        count, sides, kept, _ = _read(notation)
        return tuple(sorted([self._face(sides) for _ in range(count)])[kept])

    def roll(self, notation: str, label: str = "", plus: dict[str, int] | None = None) -> int:
        count, sides, _, added = _read(notation)
        total = self._face(sides) if count == 1 else sum(self.pool(notation))
        return total + added + (sum(plus.values()) if plus else 0)

    def check(self, notation: str, target: int, label: str = "", plus: dict[str, int] | None = None) -> bool:
        return self.roll(notation, label, plus) >= target

    def band(self, notation: str, cuts: Iterable[int]) -> int:
        total = self.roll(notation)
        return len([cut for cut in cuts if total >= cut])

    def contest(self, first: str, second: str) -> int:
        return self.roll(first) - self.roll(second)

    def pick(self, options: Any) -> Any:
        if isinstance(options, dict):
            options = [option for option, weight in options.items() for _ in range(weight)]
        return options[self._face(len(options)) - 1]

    def deal(self, count: int, die: str, copies: int) -> tuple[int, ...]:
        deck = list(range(1, _read(die)[1] + 1)) * copies
        return tuple(sorted(deck.pop(self._face(len(deck)) - 1) for _ in range(count)))

    def repeat_and_count(self, step: Callable[..., Any], start: Any, until: Callable[[Any], Any]) -> Any:
        state, steps = start(self) if callable(start) else start, 0
        while not until(state):
            state, steps = step(self, state), steps + 1
        return state, steps

    def repeat(self, step: Callable[..., Any], start: Any, until: Callable[[Any], Any]) -> Any:
        return self.repeat_and_count(step, start, until)[0]

    def fold(self, step: Callable[..., Any], state: Any, items: Iterable[Any]) -> Any:
        for item in tuple(items):
            state = step(self, state, item)
        return state

    def note(self, text: str) -> None:
        pass


def _load(source: str) -> Callable[[ScriptedDice], Any]:
    """The module's `main`, run each time with the globals as they were at first."""
    source = source.replace("from hearthrule import rule", "rule = lambda function: function")
    source = re.sub(r"# state: (.*)", r"dice.reach(repr([\1]))", source)
    names: dict[str, Any] = {"__name__": "enumerated"}
    exec(source, names)  # noqa: S102 (the generator's own source)
    first = {name: copy.copy(value) for name, value in names.items() if name.isupper()}

    def run(dice: ScriptedDice) -> Any:
        for name, value in first.items():
            names[name] = copy.copy(value)
        return names["main"](dice)

    return run


def _scripts(prefix: tuple[int, ...]) -> Iterator[tuple[list[int], list[int]]]:
    """Counts through the faces after `prefix` like an odometer. Each run adds the wheels that it needs."""
    faces, sides = list(prefix), [1] * len(prefix)
    while True:
        yield faces, sides
        while len(faces) > len(prefix) and faces[-1] == sides[-1]:
            del faces[-1], sides[-1]
        if len(faces) == len(prefix):
            return
        faces[-1] += 1


def enumerated(source: str) -> Answer:
    """The odds of `main` in a module whose globals that can change are flat, and named in capitals."""
    run = _load(source)
    paths: list[Path] = []
    outcomes: dict[str, Any] = {}
    pictures: dict[str, str] = {}
    moves: dict[str, dict[str, Fraction]] = {}
    pending: list[tuple[str, tuple[int, ...], int]] = [("start", (), 0)]
    seen, runs = set(), 0
    for state, prefix, passed in pending:
        ends: Counter[tuple[str, int]] = Counter()
        covered = 0.0
        for tried, (faces, sides) in enumerate(_scripts(prefix), 1):
            try:
                outcome = run(ScriptedDice(faces, sides, passed))
            except _Reached as reached:
                end = f"state {reached}"
                if end not in seen:
                    seen.add(end)
                    pending.append((end, tuple(faces), passed + 1))
            except Exception as error:
                end = "error"
                paths.append(Path(tuple(faces), None, error))
            else:
                text = repr(outcome)
                end = pictures.get(text) or pictures.setdefault(text, picture(outcome))
                outcomes[end] = outcome
                paths.append(Path(tuple(faces), outcome, None))
            one_in, runs = math.prod(sides), runs + 1
            covered += 1 / one_in
            # Give up early if, at this rate, the paths would be far too many.
            if runs > MAX_PATHS or tried / covered > 2 * MAX_PATHS:
                raise TooLarge
            ends[end, one_in] += 1
        moves[state] = _added_up(ends)
    return Answer(_solved(moves), outcomes, paths)


def _added_up(ends: Counter[tuple[str, int]]) -> dict[str, Fraction]:
    total = math.lcm(*(one_in for _, one_in in ends))
    weights: dict[str, int] = defaultdict(int)
    for (end, one_in), count in ends.items():
        weights[end] += count * total // one_in
    return {end: Fraction(weight, total) for end, weight in weights.items()}


def _solved(moves: dict[str, dict[str, Fraction]]) -> dict[str, Fraction]:
    """Take out each state but the start, sending what went to it on to where it leads."""
    while len(moves) > 1:
        state, onward = moves.popitem()
        leaving = 1 - onward.pop(state, Fraction(0))
        if not leaving:
            raise TooLarge
        for row in moves.values():
            if state in row:
                share = row.pop(state) / leaving
                for end, chance in onward.items():
                    row[end] = row.get(end, 0) + share * chance
    return moves["start"]
