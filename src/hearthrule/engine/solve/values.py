"""Holds values so that two are one only if no code could tell them apart: 1 is not True, nor 1.0."""

from collections.abc import Callable, Sequence
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from hearthrule.budget import Budget, Limits
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.program.steps import JOINED, Replan, Unmergeable
from hearthrule.engine.rule.verbs import Dice
from hearthrule.engine.solve.anatomy import ATOMS, SCALARS, anatomy, is_constant

BORROWED, TAIL, UNSEEN = 1, 2, 4
"""Marks on a value that is, or holds: something from outside the call; a `Tail`; what cannot be seen into."""

_AGAIN = object()
_FLAT = ATOMS | {bool}


class Held:
    """The one stand-in for all values that are alike. It compares by identity, which is quick."""

    __slots__ = ("copy", "marks", "shape", "value")

    def __init__(self, value: Any, marks: int = 0, shape: Any = None) -> None:
        self.value = value
        self.marks = marks
        self.shape = shape
        """If the value can change: its type and parts, from which each path builds a copy of its own."""
        if shape:
            self.copy = _copier(shape)


class Raised(Held):
    """An error, as one of the ways that a call can end."""

    __slots__ = ("traceback",)

    def __init__(self, error: Exception) -> None:
        super().__init__(error)
        self.traceback = error.__traceback__

    def again(self) -> Exception:
        error: Exception = self.value.with_traceback(self.traceback)
        return error


class Shared(BaseException):
    """Two of the values to be held, at these places, share something that can change."""

    def __init__(self, places: tuple[int, int]) -> None:
        self.places = places

    def named(self, slots: Sequence[str]) -> Replan:
        return Replan(frozenset(slots[place] for place in self.places) - {JOINED})


class Values:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._alike: dict[Any, Held] = {}
        self._parts_of: dict[type, Callable[[Any], Any]] = {}
        self._flat: dict[Any, Held] = {}
        """A short cut to records and tuples of the plainest values."""
        self.by_identity: dict[int, Held] = {}
        """Values that cannot change, and for the length of a call, what it has borrowed."""
        self.keeps_tails = False
        """Whether the code that is running is sure not to notice a `Tail`."""
        self._marks = 0
        self._seen: dict[int, tuple[int, Any]] = {}

    def hold(self, value: Any) -> Any:
        """A whole number, text or `None` as it is, and anything else as a `Held`."""
        if type(value) in ATOMS:
            return value
        if known := self.by_identity.get(id(value)):
            return known
        if ((kind := type(value)) is tuple or kind is list) and ATOMS.issuperset(map(type, value)):
            if not (known := self._alike.get(shape := (kind, *value))):
                known = self._add(shape, Held(value, 0, shape if kind is list else None))
            if kind is list:
                self._seen = {id(value): (0, value)}
            return known
        if parts_of := self._parts_of.get(kind):
            parts = parts_of(value)
            kinds = tuple(map(type, parts))
            if _FLAT.issuperset(kinds):
                if not (known := self._flat.get(key := (kind, kinds, parts))):
                    known = self._flat[key] = self._looked_into(value)
                return known
        return self._looked_into(value)

    def _looked_into(self, value: Any) -> Any:
        self._marks, self._seen = 0, {}
        try:
            found = self._picture(value)
        except RecursionError:
            raise Unmergeable("a value holds itself") from None
        if type(found) is not tuple:
            return found
        return self._alike.get(found) or self._add(found, Held(value, self._marks, found))

    def already_held(self, values: Sequence[Any]) -> tuple[Any, ...] | None:
        """What `hold_all` would give, if none of them need be looked into."""
        held = []
        for value in values:
            if type(value) not in ATOMS and (value := self.by_identity.get(id(value))) is None:
                return None
            held.append(value)
        return tuple(held)

    def hold_all(self, values: Sequence[Any]) -> tuple[Any, ...]:
        held: list[Any] = []
        owners: dict[int, int] = {}
        kept = []
        for value in values:
            if type(value) not in ATOMS:
                value = self.by_identity.get(id(value)) or self.hold(value)
                if value.shape:
                    kept.append(self._seen)
                    for identity in self._seen:
                        if owners.setdefault(identity, len(held)) != len(held):
                            raise Shared((owners[identity], len(held)))
            held.append(value)
        return tuple(held)

    def is_fixed(self, value: Any) -> bool:
        try:
            held = self.hold(value)
        except Unmergeable:
            return False
        return type(held) in ATOMS or not held.shape

    def outcome(self, value: Any) -> Any:
        """What is only to be listed need not be seen into."""
        try:
            return self.hold(value)
        except Unmergeable:
            try:
                return self._alike.setdefault((type(value), value, UNSEEN), Held(value, UNSEEN))
            except TypeError:
                return self._alike.setdefault(UNSEEN, Held(value, UNSEEN))

    def error(self, alike: Held, error: Exception) -> Held:
        return self._alike.setdefault(alike, Raised(error))

    def tail(self, mean: Any) -> Held:
        held: Held = self.hold(Tail(mean))
        return held

    def _picture(self, value: Any) -> Any:
        """A value that can change gives a tuple of its type and its parts' pictures."""
        kind: Any = type(value)
        if kind in ATOMS:
            return value
        held = self.by_identity.get(id(value))
        if held is None:
            body = None if kind in SCALARS or kind is Tail else anatomy(kind)
            if body is None:
                held = self._whole(value, kind)
            elif id(value) in self._seen:
                return _AGAIN, self._seen[id(value)][0]
            else:
                parts = body.parts(value)
                outer, self._marks = self._marks, 0
                is_flat = ATOMS.issuperset(map(type, parts))
                shape = (kind, *parts) if is_flat else (kind, *map(self._picture, parts))
                marks = self._marks
                self._marks = outer | marks
                if kind is set and list(set(parts)) != list(parts):
                    raise Unmergeable("the order of a set's items depends on how it was filled")
                if body.can_change or (not is_flat and tuple in map(type, shape)):
                    self._seen[id(value)] = len(self._seen), value
                    return shape
                held = self._alike.get(shape) or self._add(shape, Held(value, marks))
                if type(parts) is tuple:
                    self._parts_of[kind] = body.parts
        self._marks |= held.marks
        return held

    def _whole(self, value: Any, kind: type) -> Held:
        key: Any
        if kind is Tail:
            key = kind, value.mean
        elif kind in SCALARS and value == value:
            key = kind, SCALARS[kind](value)
        elif kind is FunctionType and not (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
            key = value.__code__, id(value.__globals__), _AGAIN
        elif kind is MethodType and isinstance(value.__self__, Dice):
            key = value
        elif is_constant(value) or (kind is FunctionType and "rule" in value.__dict__):
            key = _AGAIN, _AGAIN, id(value)
        else:
            name = "function" if kind in (FunctionType, MethodType, BuiltinFunctionType) else kind.__name__
            raise Unmergeable(f"it keeps a {name} from one roll to the next")
        return self._alike.get(key) or self._add(key, Held(value, (TAIL if kind is Tail else 0)))

    def _add(self, key: Any, held: Held) -> Held:
        self._alike[key] = held
        self._budget.held += 330 + 16 * len(key) if type(key) is tuple else 330
        if not (held.shape or held.marks & BORROWED):
            self.by_identity[id(held.value)] = held
        return held


def released(held: Any) -> Any:
    """The value that a path may use, and change."""
    if type(held) in ATOMS or not isinstance(held, Held):
        return held
    return held.copy() if held.shape else held.value


def _copier(shape: Any) -> Callable[[], Any]:
    if shape[0] is list and tuple not in map(type, shape):
        return [part if type(part) in ATOMS else part.value for part in shape[1:]].copy
    return lambda: _built(shape, [])


def _built(shape: Any, made: list[Any]) -> Any:
    kind = shape[0]
    if kind is _AGAIN:
        return made[shape[1]]
    parts = [
        part if type(part) in ATOMS else _built(part, made) if type(part) is tuple else part.value
        for part in shape[1:]
    ]
    made.append(parts if kind is list else anatomy(kind).build(kind, parts))  # type: ignore[union-attr]
    return made[-1]


def are_unlike(one: Any, other: Any) -> bool:
    """Whether two values can be seen to differ."""
    values = Values(Budget(Limits()))
    try:
        return bool(values.hold(one) != values.hold(other))
    except Unmergeable:
        return False
