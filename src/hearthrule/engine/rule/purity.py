"""Finds chance and clocks in a rule's code, even on branches that are seldom taken."""

import dis
import os
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from random import Random
from types import CodeType, FunctionType, ModuleType
from typing import Any

from hearthrule.errors import RuleError

_CHANCE = ("random", "_random", "secrets", "uuid", "numpy.random")
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "localtime", "gmtime")
_LOADS = ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME")


def refuse_outside_chance(function: Callable[..., Any], name: str) -> None:
    for spelling, value in reach(function):
        if value is BaseException:
            raise RuleError(
                f"{name} uses {spelling}, which would also catch the signals that steer its odds. "
                "Name the error, or write except Exception."
            )
        if _is_outside(value):
            raise RuleError(
                f"{name} draws on {spelling}. A rule's only source of chance is its dice, "
                'so that it can be replayed and solved. Use dice.roll("d6") or dice.pick(...).'
            )


def reach(function: Callable[..., Any]) -> Iterator[tuple[str, Any]]:
    """All that the function names, itself or through the plain functions of its own package."""
    home = (function.__module__ or "").partition(".")[0]
    pending, seen = [function], {function}
    while pending:
        for spelling, value in _mentions(pending.pop()):
            yield spelling, value
            is_own = isinstance(value, FunctionType) and (value.__module__ or "").partition(".")[0] == home
            if is_own and value not in seen and "rule" not in value.__dict__:
                seen.add(value)
                pending.append(value)


def _mentions(function: Any) -> Iterator[tuple[str, Any]]:
    """Each outside name that the code loads, followed through modules and classes."""
    scope = {"BaseException": BaseException, "type": type, **function.__globals__}
    scope.update(closed_over(function))
    yield from ((repr(type(value)), value) for value in function.__defaults__ or ())
    codes = [function.__code__]
    value: Any
    while codes:
        code = codes.pop()
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        spelling, value = "", None
        # Code opens with an instruction of the interpreter's own, so none that matters is skipped.
        for earlier, instruction in pairwise(dis.get_instructions(code)):
            name = instruction.argval
            if instruction.opname == "POP_TOP" and earlier.opname == "PUSH_EXC_INFO":
                spelling, value = "a bare except", BaseException
            elif instruction.opname in _LOADS:
                spelling, value = name, scope.get(name)
            elif instruction.opname == "IMPORT_NAME":
                spelling, value = name, sys.modules.get(name) or ModuleType(name)
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType | type):
                spelling, value = f"{spelling}.{name}", getattr(value, name, None)
            else:
                value = None
                continue
            yield spelling, value


def closed_over(function: Any) -> dict[str, Any]:
    """The variables that a function shares with the one around it, as far as they are set."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            continue
    return values


@lru_cache(maxsize=256)
def reassigned(code: CodeType) -> frozenset[str]:
    """The variables of the function around it that the code sets, through `nonlocal`."""
    names = {item.argval for item in dis.get_instructions(code) if item.opname == "STORE_DEREF"}
    inner = [reassigned(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return frozenset(names.union(*inner) & set(code.co_freevars))


def _is_outside(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ in _CHANCE
    owner = getattr(value, "__self__", None) if callable(value) else None
    if isinstance(value, Random) or isinstance(owner, Random) or value is os.urandom:
        return True
    if not callable(value):
        return type(value).__module__.startswith("numpy.random")
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
    if getattr(owner, "__module__", "") == "datetime":
        return name in ("now", "utcnow", "today")
    if module == "hearthrule.api":
        return name == "roll"
    return (
        module in _CHANCE
        or module.startswith("numpy.random")
        or (module == "time" and name.removesuffix("_ns") in _CLOCKS)
    )
