"""Proves that a call depends on nothing but its dice and on values that can be seen, and that stay put."""

import builtins
import sys
from abc import ABCMeta
from collections import deque
from collections.abc import Iterator
from dataclasses import MISSING
from enum import Enum, EnumType
from functools import partial
from itertools import chain, count
from operator import is_
from types import FunctionType, MethodType, ModuleType
from typing import Any

from hearthrule.engine.outcome.tail import Cut, Tail
from hearthrule.engine.program.steps import Unmergeable
from hearthrule.engine.rule.reading import IDENTITY, Mention, closed_over, reading
from hearthrule.engine.rule.trust import is_pure
from hearthrule.engine.solve.anatomy import ATOMS, SCALARS, anatomy, is_constant
from hearthrule.engine.solve.values import BORROWED, Held, Values

_SAFE_BUILTINS = frozenset(
    """abs all any bin bool callable chr dict divmod enumerate filter float format frozenset getattr hasattr
    int isinstance issubclass iter len list map max min next object ord pow print range repr reversed round
    set slice sorted str sum super tuple type zip""".split()  # noqa: SIM905 (a list of words)
)
_INSPECTING = (type, isinstance, getattr, hasattr, callable)
_SAFE_MODULES = frozenset(
    """math bisect _bisect heapq _heapq itertools statistics fractions operator _operator re string collections
    copy typing""".split()  # noqa: SIM905
)
_SAFE_MEMBERS = ("functools.partial", "_functools.reduce", "dataclasses.replace", "msgspec._core.replace")
_SAFE_BASES = ("builtins", "enum", "typing", "abc", "msgspec", "msgspec._core")
_GENERATED = ("collections", "dataclasses", "reprlib", "enum", "typing")
_NOT_THERE = object()
_SERIALS = count()


class Changed(BaseException):
    """The code changed something that it had borrowed."""

    def __init__(
        self,
        proof: "Proof",
    ) -> None:
        self.proof = proof


class Borrowed(Held):
    """A function, list or the like from outside a call. It is never copied, only watched."""

    __slots__ = ("key",)
    key: Any


class Proof:
    """All that one call can reach, which no proof around it has covered. `picture` raises `Unmergeable`."""

    def __init__(self, values: Values, outer: "Proof | None") -> None:
        self._values = values
        self.outer = outer
        self._classes: dict[Any, Any] = outer._classes if outer else {}
        self.borrowed: list[Any] = []
        self.watched: list[tuple[Any, tuple[Any, ...]]] = []
        self._namespaces: list[Any] = []
        self._serial = next(_SERIALS) if outer else 0
        self.functions: list[FunctionType] = []
        """The user's own."""
        self.is_pure = False
        self.inspects = False
        """Whether any of the code could notice a stand-in for a number, or catch an error."""
        self.tuples: list[tuple[Any, ...]] = []

    @property
    def size(self) -> int:
        """Rises with each thing of the user's own that is found."""
        return len(self.borrowed) + len(self._classes)

    def picture(self, value: Any) -> Any:
        """Equal for two values only if they are alike, down to every function and global that they reach."""
        kind: Any = type(value)
        if kind in ATOMS:
            return value
        if kind in SCALARS and value == value:
            return kind, SCALARS[kind](value)
        if kind is Tail:
            raise Cut
        if type(known := self._values.by_identity.get(id(value))) is Borrowed:
            return known.key
        if kind is FunctionType:
            return self._function(value)
        if kind is MethodType or kind is partial:
            self._borrow(value)
            inside = (value.__func__, value.__self__) if kind is MethodType else value.__reduce__()[2]
            return kind, self.picture(inside)
        if body := anatomy(kind):
            return self._compound(value, body)
        if isinstance(value, Enum):
            return self._class(kind), value.name
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            is_safe = value.__name__ in _SAFE_MODULES
        else:
            is_safe = is_constant(value) and (not callable(value) or _is_safe(value) or is_pure(kind))
        if not is_safe:
            raise Unmergeable(
                f"it uses {getattr(value, '__name__', 'a ' + kind.__name__)}, which cannot be seen into"
            )
        self.inspects |= any(value is one for one in _INSPECTING)
        return self._values.hold(value)

    def seal(self) -> None:
        """Once all has been seen: our own code needs no watching, and code that sets attributes needs more."""
        self.is_pure = not (self.functions or self._classes) and (not self.outer or self.outer.is_pure)
        if self.is_pure:
            self.watched = []
        if any(reading(function.__code__).sets_attributes for function in self.functions):
            self.watched += [(space, _contents(space)) for space in self._namespaces]

    def look(self) -> None:
        for container, before in self.watched:
            now = _contents(container)
            if len(now) != len(before) or not all(map(is_, now, before)):
                raise Changed(self)

    def restore(self) -> None:
        for container, before in self.watched:
            if isinstance(container, type):
                for name, member in zip(before[::2], before[1::2], strict=True):
                    if vars(container).get(name) is not member:
                        setattr(container, name, member)
                continue
            container.clear()
            if isinstance(container, dict):
                for key, item in zip(before[::2], before[1::2], strict=True):
                    container[key] = item
            else:
                (container.update if isinstance(container, set) else container.extend)(before)

    def give_back(self) -> None:
        known = self._values.by_identity
        for value, earlier in self.borrowed:
            del known[id(value)]
            if earlier:
                known[id(value)] = earlier

    def _borrow(self, value: Any) -> None:
        held = Borrowed(value, BORROWED)
        held.key = Borrowed, self._serial, len(self.borrowed)
        known = self._values.by_identity
        self.borrowed.append((value, known.get(id(value))))
        known[id(value)] = held

    def _compound(self, value: Any, body: Any) -> Any:
        kind: Any = type(value)
        identity = None
        if body.can_change:
            container = (
                value if isinstance(value, list | dict | set | deque) else getattr(value, "__dict__", None)
            )
            if container is None or hasattr(kind, "__slots__"):
                raise Unmergeable(f"it uses a {kind.__name__} that could change unseen")
            self._borrow(value)
            self.watched.append((container, _contents(container)))
        if kind.__eq__ is object.__eq__:
            identity = _Identity(value)
        if kind is tuple and not self.outer:
            self.tuples.append(value)
        parts = body.parts(value)
        pictures = parts if ATOMS.issuperset(map(type, parts)) else map(self.picture, parts)
        return kind if kind is tuple or kind is list else self._class(kind), identity, *pictures

    def _function(self, function: FunctionType) -> Any:
        if rule := function.__dict__.get("rule"):
            return rule, self.picture(rule.function)
        if _is_safe(function) or (is_pure(function) and not function.__closure__):
            return function
        self._borrow(function)
        code = function.__code__
        own = closed_over(function), function.__defaults__, function.__kwdefaults__, function.__dict__
        own_parts = tuple(chain(*(_contents(part) for part in own if part)))
        if is_pure(function):
            return code, self.picture(own_parts)
        self.functions.append(function)
        self._namespaces.append(function.__dict__)
        read = reading(code)
        self.inspects |= read.inspects
        if read.obstacle:
            raise Unmergeable(*read.obstacle, code.co_filename)
        mentioned = [self._mentioned(function, own[0], mention) for mention in read.mentions]
        return code, id(function.__globals__), self._at(code.co_firstlineno, function, own_parts), *mentioned

    def _mentioned(self, function: FunctionType, shared: dict[str, Any], mention: Mention) -> Any:
        (name, *attributes), line, origin, is_compared = mention
        value: Any
        if origin == "import":
            value = sys.modules.get(name) or ModuleType(name)
        elif origin == "shared":
            value = shared.get(name, _NOT_THERE)
        else:
            value = function.__globals__.get(name, getattr(builtins, name, _NOT_THERE))
        while attributes and isinstance(value, ModuleType) and origin != "import":
            self._namespaces.append(vars(value))
            value = getattr(value, attributes.pop(0), _NOT_THERE)
        if is_compared:
            other = (
                getattr(value, attributes[0], _NOT_THERE)
                if isinstance(value, EnumType) and attributes
                else value
            )
            if len(attributes) > (other is not value) or not isinstance(other, type | Enum | bool | None):
                raise Unmergeable(IDENTITY, line, function.__code__.co_filename)
        return () if value is _NOT_THERE or origin == "shared" else self._at(line, function, value)

    def _at(self, line: int, function: FunctionType, value: Any) -> Any:
        try:
            return self.picture(value)
        except Unmergeable as obstacle:
            if not obstacle.line:
                obstacle.line, obstacle.file = line, function.__code__.co_filename
            raise

    def _class(self, kind: Any) -> Any:
        self.inspects |= kind is type
        if kind in self._classes or _is_safe(kind) or is_pure(kind) or kind.__module__ in _SAFE_BASES[1:]:
            return kind
        if kind.__module__ == "builtins" or not (
            type(kind) in (type, ABCMeta) or _is_record_maker(type(kind))
        ):
            if kind.__module__ == "builtins" and anatomy(kind):
                return kind
            raise Unmergeable(f"it uses {kind.__name__}, which cannot be seen into")
        self._classes[kind] = True
        self._namespaces.append(kind)
        try:
            bases = [base if base.__module__ in _SAFE_BASES else self._class(base) for base in kind.__bases__]
            return kind, *bases, *map(self.picture, self._members(kind))
        except BaseException:
            del self._classes[kind]
            raise

    def _members(self, kind: Any) -> Iterator[Any]:
        """What its author wrote in a class."""
        for field in vars(kind).get("__dataclass_fields__", {}).values():
            yield from (made for made in (field.default, field.default_factory) if made is not MISSING)
        for default in getattr(kind, "__struct_defaults__", ()):
            if type(default).__name__ != "NoDefaultType":
                yield getattr(default, "factory", default)
        yield from getattr(kind, "_field_defaults", {}).values()
        member: Any
        for member in kind if isinstance(kind, EnumType) else ():
            self._namespaces.append(vars(member))
            yield from (part for name, part in vars(member).items() if name == "_value_" or name[0] != "_")
        for name, member in vars(kind).items():
            member = member.__func__ if isinstance(member, staticmethod | classmethod) else member
            if isinstance(member, property):
                yield from (member.fget, member.fset, member.fdel)
            elif type(member) is FunctionType:
                code = getattr(member, "__wrapped__", member).__code__
                is_made = (
                    code.co_filename == "<string>" and name.startswith("__") and _is_generated(kind, name)
                )
                if not is_made and member.__globals__.get("__name__") not in _GENERATED:
                    yield member
            elif not (name.startswith("__") or _is_machinery(kind, name, member)):
                yield member


class _Identity:
    """Equal only for the very same object, which it keeps alive."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return type(other) is _Identity and other.value is self.value


def _contents(container: Any) -> tuple[Any, ...]:
    if isinstance(container, type):
        container = dict(vars(container))
    return tuple(chain.from_iterable(container.items()) if isinstance(container, dict) else container)


def _is_safe(value: Any) -> bool:
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", "")
    if module == "builtins":
        return name in _SAFE_BUILTINS or (isinstance(value, type) and issubclass(value, Exception))
    if module is None:
        return _is_safe(value.__objclass__) if hasattr(value, "__objclass__") else False
    is_unseen = name in ("attrgetter", "methodcaller", "is_", "is_not", "get_type_hints")
    return (module in _SAFE_MODULES and not is_unseen) or f"{module}.{name}" in _SAFE_MEMBERS


def _is_record_maker(maker: type) -> bool:
    return maker.__module__ in _SAFE_BASES


def _is_generated(kind: type, name: str) -> bool:
    """Whether a method with no file of its own came from `dataclass` or `namedtuple`."""
    written = vars(kind)[name]
    code = getattr(
        getattr(written, "__func__", written), "__wrapped__", getattr(written, "__func__", written)
    ).__code__
    return bool(
        code.co_name == "<lambda>"
        if hasattr(kind, "_fields")
        else code.co_qualname.startswith("__create_fn__")
    )


def _is_machinery(kind: type, name: str, member: Any) -> bool:
    if type(member).__name__ in ("_tuplegetter", "member_descriptor", "_abc_data"):
        return True
    if isinstance(kind, EnumType):
        return name.startswith("_") or name in kind.__members__
    return name in ("_fields", "_field_defaults")
