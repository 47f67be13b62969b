"""Where faces come from: a random generator, the user's list, or a question for each die."""

import os
import re
from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple, TypeAlias

from hearthrule.dice.die import Die
from hearthrule.dice.syntax import Number, Span
from hearthrule.errors import FaceError, InputError, listing, plural, quote, shorten

MAX_FACES = 200_000

Face: TypeAlias = int | str | None
"""A face as entered. `None` or an empty text leaves the die to be rolled."""
BLANKS = ("", "_", "?")

_shared = Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.seed)


class Thrown(NamedTuple):
    """One physical die and what became of it."""

    die: str
    face: int
    value: int
    """The face after a floor, a cap or a penetrating die's penalty."""
    fate: str = "kept"
    """`kept`, `dropped` or `rerolled`."""
    exploded: bool = False
    entered: bool = False


class Term(NamedTuple):
    """The dice that one part of an expression threw."""

    notation: str
    label: str
    dice: tuple[Thrown, ...]
    span: Span


class Request(NamedTuple):
    """One die that is wanted from a player."""

    die: Die
    label: str
    number: int
    of: int

    def __str__(self) -> str:
        which = f" {self.number} of {self.of}" if self.of > 1 else ""
        return f"{self.label + ': ' if self.label else ''}{self.die.name}{which}"

    def read(self, face: Face) -> int | None:
        """The face as a number, `None` if it was left blank, or an error that names the die."""
        faces = self.die.faces
        if isinstance(face, str):
            text = re.sub("[\u2010-\u2015\u2212]", "-", face.strip())
            if text in BLANKS:
                return None
            if text == "00" and faces == range(1, 101):
                return 100
            if (number := as_number(text)) is not None:
                face = number
        if face is None or (type(face) is int and face in faces):
            return face
        distinct = faces if isinstance(faces, range) else sorted(set(faces))
        shown = f"{faces[0]} to {faces[-1]}" if isinstance(faces, range) else listing(distinct)
        use = f" for {self.label}" if self.label else ""
        raise FaceError(
            f"The {self.die.name}{use} has no face {quote(face)}. Its faces are {shorten(shown)}."
        )


def as_number(face: Face) -> int | None:
    text = str(face).strip()
    return int(text) if re.fullmatch("[-+]?[0-9]{1,18}", text) else None


def listed_faces(given: Iterable[Face] | str) -> list[Face]:
    if isinstance(given, str):
        return list(re.split(r"\s*[,;]\s*|\s+", given.strip())) if given.strip() else []
    if not isinstance(given, Iterable):
        raise FaceError(f"Faces are a list, such as [12, 16], not {quote(given)}.")
    return list(given)


class Tray:
    """Rolls every die itself, and remembers the faces."""

    __slots__ = ("faces", "label", "random", "role", "shared", "terms")

    waiting = False
    """Whether a person is being asked for a face."""

    def __init__(self, seed: int | None = None) -> None:
        # `random()` alone is promised to give the same numbers for a seed in every Python version.
        self.random = (_shared if seed is None else Random(seed)).random
        self.faces: list[int] = []
        self.label = self.role = ""
        """The label of the expression now being rolled, and what it is to its owner, such as `damage`."""
        self.shared: dict[int, Number] = {}
        """What each `same(...)` of that expression came to."""
        self.terms: list[Term] | None = None
        """Collects each die's fate while an account is wanted."""

    def throw(self, die: Die, count: int, label: str) -> list[int]:
        faces, random = die.faces, self.random
        sides = len(faces)
        if count == 1:
            thrown = [faces[int(random() * sides)]]
        else:
            thrown = [faces[int(random() * sides)] for _ in range(count)]
        self.faces += thrown
        return thrown

    def expect_cards(self, deck: Die, count: int) -> None:
        """The next throws are one hand, though each is of a smaller deck."""

    def check_length(self) -> None:
        if len(self.faces) > MAX_FACES:
            raise InputError(f"This roll had not ended at the limit of {MAX_FACES:,} dice thrown.")

    def was_entered(self, position: int) -> bool:
        """Whether the face at this place in `faces` came from a player's own die."""
        return False

    def finish(self) -> None:
        """Complain of anything entered and never used."""


class EnteredTray(Tray):
    """Takes the faces given, then asks for more if it can, and rolls what is left blank."""

    def __init__(
        self,
        given: Iterable[Face] | str,
        ask: Callable[[Request], Face] | None = None,
        seed: int | None = None,
        strict: bool = False,
    ) -> None:
        super().__init__(seed)
        self._given = listed_faces(given)
        self._ask = ask
        self._strict = strict
        self._entered: set[int] = set()
        self._last: Request | None = None

    def throw(self, die: Die, count: int, label: str) -> list[int]:
        label = ", ".join(filter(None, (self.label, label)))
        start = len(self.faces)
        for position in range(start, start + count):
            self._last = request = Request(die, label, position - start + 1, count)
            if position < len(self._given):
                face = request.read(self._given[position])
            else:
                self.waiting = True
                face = request.read(self._ask(request)) if self._ask else None
                self.waiting = False
            if face is not None:
                self._entered.add(position)
                self.faces.append(face)
            elif self._strict:
                raise FaceError(f"There is no face for die {position + 1} ({request}).")
            else:
                super().throw(die, 1, label)
        return self.faces[start:]

    def was_entered(self, position: int) -> bool:
        return position in self._entered

    def finish(self) -> None:
        spare = [face for face in self._given[len(self.faces) :] if face not in (None, "")]
        if spare:
            used = f"The last die was {self._last}" if self._last else "This roll uses no dice"
            raise FaceError(
                f"{plural(len(spare), 'face')} too many. {used}, "
                f"so no die is left for {shorten(listing(map(quote, spare[:30])))}."
            )
