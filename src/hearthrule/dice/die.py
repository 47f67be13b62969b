"""A pool once its numbers are known: how many dice, how each behaves, and which are kept."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from hearthrule.dice.arithmetic import OPERATORS
from hearthrule.dice.syntax import (
    EXPLOSIONS,
    KEEPS,
    MAX_DICE,
    MAX_SIDES,
    REROLLS,
    Group,
    Number,
    Pool,
)
from hearthrule.errors import NotationError, quote

Conditions = tuple[tuple[str, int], ...]
Keep = tuple[tuple[str, int], ...]

MAX_EXPLOSION_DEPTH = 1_000


def meets(face: int, conditions: Conditions) -> bool:
    return any(OPERATORS[comparison](face, number) for comparison, number in conditions)


class Die(NamedTuple):
    """One die. A face is rerolled first, then may explode, and is floored or capped last."""

    name: str
    faces: Sequence[int]
    reroll: Conditions = ()
    reroll_once: bool = False
    explode: Conditions = ()
    compound: bool = False
    penalty: int = 0
    """Taken off each extra die of a penetrating explosion."""
    depth: int | None = None
    """The most extra dice that one die can bring; `None` is no limit."""
    floor: int | None = None
    cap: int | None = None
    is_summed: bool = False
    """Whether nothing is ever asked of a handful of these but its sum."""

    @property
    def is_plain(self) -> bool:
        return not (self.reroll or self.explode) and self.floor is None and self.cap is None

    def clamp(self, value: int) -> int:
        if self.floor is not None and value < self.floor:
            return self.floor
        return self.cap if self.cap is not None and value > self.cap else value


class Handful(NamedTuple):
    size: int
    die: Die
    keep: Keep


def kept_window(size: int, keep: Keep) -> tuple[int, int]:
    """The slice that is kept of `size` values sorted from low to high."""
    start, stop = 0, size
    for kind, number in keep:
        if kind == "kh":
            start = max(start, stop - number)
        elif kind == "kl":
            stop = min(stop, start + number)
        elif kind == "dl":
            start = min(stop, start + number)
        else:
            stop = max(start, stop - number)
    return start, stop


def resolve_keep(text: str, node: Pool | Group, numbers: Sequence[Number]) -> Keep:
    """Keeps come last among a node's modifiers, so their numbers end `numbers`."""
    keeps = [modifier for modifier in node.modifiers if modifier.kind in KEEPS]
    resolved = []
    for modifier, number in zip(keeps, numbers[len(numbers) - len(keeps) :], strict=True):
        if number < 0:
            raise NotationError(text, modifier.span[0], "Cannot keep or drop fewer than no dice.")
        resolved.append((modifier.kind, math.floor(number)))
    return tuple(resolved)


def resolve(text: str, pool: Pool, numbers: Sequence[Number]) -> Handful:
    """Make sense of a pool, given the values of `arguments_of(pool)`. Fractions round down."""
    given = map(math.floor, numbers)
    size = next(given)
    check_size(text, pool.span[0], size)
    die = Die(pool.die_name, pool.faces) if pool.sides is None else _numbered(text, pool, next(given))
    if not pool.modifiers:
        return Handful(size, die, ())
    for kind, comparison, argument, _ in pool.modifiers:
        number = _top_face(die) if argument is None else next(given)
        if kind in REROLLS:
            die = die._replace(reroll=(*die.reroll, (comparison, number)), reroll_once=kind == "ro")
        elif kind in EXPLOSIONS:
            die = die._replace(
                explode=(*die.explode, (comparison, number)),
                compound=kind.startswith("!!"),
                penalty=int(kind.endswith("p")),
                depth=1 if kind == "xo" else None,
            )
        elif kind == "depth":
            die = die._replace(depth=number)
        elif kind == "min":
            die = die._replace(floor=number)
        elif kind == "max":
            die = die._replace(cap=number)
    if problem := _impossibility(die):
        raise NotationError(text, pool.modifiers[0].span[0], problem)
    return Handful(size, die, resolve_keep(text, pool, numbers))


def check_size(text: str, at: int, size: int) -> None:
    if size < 0:
        raise NotationError(text, at, f"The number of dice can come to {quote(size)}, below 0.")
    if size > MAX_DICE:
        raise NotationError(text, at, f"That is past the limit of {MAX_DICE:,} dice in an expression.")


def _numbered(text: str, pool: Pool, sides: int) -> Die:
    if sides < 1:
        raise NotationError(
            text,
            pool.span[0],
            f"There is no such die: it has {quote(sides)} sides. What follows the d is the number of sides.",
        )
    if sides > MAX_SIDES:
        raise NotationError(text, pool.span[0], f"That is past the limit of {MAX_SIDES:,} sides.")
    return Die(f"d{sides}", range(1, sides + 1))


def _top_face(die: Die) -> int:
    return die.faces[-1]


def _impossibility(die: Die) -> str | None:
    if die.floor is not None and die.cap is not None and die.floor > die.cap:
        return f"A die cannot be at least {die.floor} and at most {die.cap}."
    if die.depth is not None and not 0 <= die.depth <= MAX_EXPLOSION_DEPTH:
        return f"An explosion's depth must be from 0 to the limit of {MAX_EXPLOSION_DEPTH:,}."
    rerolled = () if die.reroll_once else die.reroll
    exploding = die.explode if die.depth is None else ()
    if all(meets(face, rerolled) for face in _telling_faces(die)):
        return "This never ends: every face is rerolled."
    if all(meets(face, rerolled + exploding) for face in _telling_faces(die)):
        return "This never ends: every face that stands explodes."
    return None


def _telling_faces(die: Die) -> Sequence[int]:
    """Enough faces to show every way that the conditions can come out."""
    if not isinstance(die.faces, range):
        return die.faces
    near = [number + step for _, number in die.reroll + die.explode for step in (-1, 0, 1)]
    return [die.faces[0], *(face for face in near if face in die.faces)]
