"""The short list of values that the engine can see right through: how to take each apart, and rebuild it."""

import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from types import BuiltinFunctionType, EllipsisType, MethodDescriptorType, ModuleType, NoneType
from typing import Any, NamedTuple

from hearthrule.engine.rule.trust import is_ours, is_pure
from hearthrule.engine.rule.verbs import Totals

ATOMS = frozenset({int, str, NoneType})
"""No value of these types equals one of another, so each can stand for itself."""

SCALARS: dict[type, Callable[[Any], Any]] = {
    bool: int,
    float: float.hex,
    Fraction: Fraction.as_integer_ratio,
    bytes: bytes,
    range: lambda numbers: (numbers.start, numbers.stop, numbers.step),
}
"""Each with what tells two of them apart."""

_HEAP_TYPE = 1 << 9
_CONSTANTS = (type, Enum, ModuleType, EllipsisType, re.Pattern, MethodDescriptorType)
_ITERATORS = (enumerate, zip, reversed, *map(type, map(iter, ([], (), "", "\u00e9", range(0), reversed([])))))


class Anatomy(NamedTuple):
    parts: Callable[[Any], Sequence[Any]]
    build: Callable[[Any, list[Any]], Any]
    """Given the type and the parts."""
    can_change: bool


def _pairs(mapping: Any) -> list[Any]:
    return list(chain.from_iterable(mapping.items()))


def _paired(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _made_of(kind: Any, parts: list[Any]) -> Any:
    return kind(parts)


def _iterator_parts(iterator: Any) -> list[Any]:
    maker, arguments, *state = iterator.__reduce__()
    return [maker, len(arguments), *arguments, *state]


def _iterator(_: Any, parts: list[Any]) -> Any:
    maker, count, *rest = parts
    iterator = maker(*rest[:count])
    for state in rest[count:]:
        # A list may have shrunk behind the iterator's place, which `__setstate__` would move back to its end.
        items = rest[0] if type(rest[0]) is list else []
        size = len(items)
        items += [None] * (state + 1 - size) if items is rest[0] else []
        iterator.__setstate__(state)
        del items[size:]
    return iterator


def _attributes(value: Any) -> list[Any]:
    state: Any = object.__getstate__(value)
    loose, slots = state if type(state) is tuple else (state, None)
    return _pairs({**(loose or {}), **(slots or {})})


def _instance(kind: Any, parts: list[Any]) -> Any:
    value = object.__new__(kind)
    for name, part in _paired(parts).items():
        object.__setattr__(value, name, part)
    return value


def _struct(kind: Any, parts: list[Any]) -> Any:
    """Its own `__post_init__` must not run twice, so a record that has one is not on the list."""
    return kind(**dict(zip(kind.__struct_fields__, parts, strict=True)))


_MAPPING = Anatomy(_pairs, lambda kind, parts: kind(_paired(parts)), True)
_BUILT_IN: dict[type, Anatomy] = {
    tuple: Anatomy(tuple, _made_of, False),
    frozenset: Anatomy(tuple, _made_of, False),
    list: Anatomy(tuple, _made_of, True),
    set: Anatomy(tuple, _made_of, True),
    dict: _MAPPING,
    Counter: _MAPPING,
    OrderedDict: _MAPPING,
    defaultdict: Anatomy(
        lambda value: [value.default_factory, *_pairs(value)],
        lambda kind, parts: kind(parts[0], _paired(parts[1:])),
        True,
    ),
    deque: Anatomy(lambda value: [value.maxlen, *value], lambda kind, parts: kind(parts[1:], parts[0]), True),
    **dict.fromkeys(_ITERATORS, Anatomy(_iterator_parts, _iterator, True)),
}


@lru_cache(maxsize=1024)
def anatomy(kind: Any) -> Anatomy | None:
    if kind in _BUILT_IN:
        return _BUILT_IN[kind]
    if issubclass(kind, tuple):
        if kind.__dictoffset__:
            return None
        return Anatomy(lambda value: tuple.__getitem__(value, slice(None)), tuple.__new__, False)
    if settings := getattr(kind, "__struct_config__", None):
        from msgspec.structs import astuple

        is_rebuilt_alike = is_pure(kind) or not hasattr(kind, "__post_init__")
        return (
            Anatomy(astuple, _struct, not settings.frozen) if is_rebuilt_alike and not settings.dict else None
        )
    if issubclass(kind, _CONSTANTS) or is_ours(kind):
        return None
    if all(base.__flags__ & _HEAP_TYPE and _has_only_slots(base) for base in kind.__mro__[:-1]):
        settings = vars(kind).get("__dataclass_params__")
        return Anatomy(
            _attributes, _instance, not (settings and settings.frozen) or kind.__eq__ is object.__eq__
        )
    return None


def _has_only_slots(base: type) -> bool:
    """A class written in Python, which holds nothing but its attributes."""
    return not isinstance(vars(base).get("__new__"), BuiltinFunctionType)


def is_constant(value: Any) -> bool:
    """Whether it is one of a kind, and can be known by its identity."""
    if type(value) is BuiltinFunctionType:
        return value.__self__ is None or isinstance(value.__self__, ModuleType)
    if isinstance(value, _CONSTANTS):
        return True
    return is_pure(type(value)) and not isinstance(value, Totals)
