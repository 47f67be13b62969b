"""Makes cache keys of arguments by what they hold now, so that no later change can go unseen."""

from collections import deque
from enum import Enum
from fractions import Fraction
from operator import is_
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType
from typing import Any

from hearthrule.engine.rule.outcomes import fields_of
from hearthrule.engine.rule.purity import closed_over
from hearthrule.engine.rule.table import Catalog, Table
from hearthrule.engine.rule.verbs import Dice

ATOMS = frozenset({int, bool, str, float, bytes, range, NoneType, Fraction})
_UNCHANGING = (type, ModuleType, Enum, Dice, Table, Catalog)


class UnfreezableError(Exception):
    """What the value holds cannot be seen, so nothing that depends on it may be cached."""


def freeze(value: Any, within: tuple[int, ...] = ()) -> Any:
    """A hashable picture of the value. If nothing in the value can change, the value itself."""
    kind = type(value)
    if kind in ATOMS or isinstance(value, _UNCHANGING):
        return value
    if id(value) in within:
        return "itself", within.index(id(value))
    within += (id(value),)
    if kind is FunctionType:
        if "rule" in value.__dict__ or not (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
            return value if "rule" in value.__dict__ or "<" not in value.__qualname__ else value.__code__
        return value.__code__, freeze((closed_over(value), value.__defaults__, value.__kwdefaults__), within)
    if kind is BuiltinFunctionType and isinstance(value.__self__, ModuleType):
        return value
    parts = _parts(value)
    frozen = [part if type(part) in ATOMS else freeze(part, within) for part in parts]
    return value if _is_sealed(value) and all(map(is_, frozen, parts)) else (kind, *frozen)


def is_immutable(value: Any) -> bool:
    try:
        return freeze(value) is value
    except UnfreezableError:
        return False


def _parts(value: Any) -> list[Any]:
    if isinstance(value, tuple | list | deque | set | frozenset):
        return list(value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    if fields := fields_of(value):
        return [getattr(value, name) for name in fields]
    if type(value).__base__ is object and hasattr(value, "__dict__") and not callable(value):
        return [*vars(value), *vars(value).values()]
    raise UnfreezableError


def _is_sealed(value: Any) -> bool:
    settings = getattr(value, "__struct_config__", None) or getattr(value, "__dataclass_params__", None)
    return isinstance(value, tuple | frozenset) or bool(settings and settings.frozen)
