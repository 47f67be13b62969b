"""Finds chance and clocks in a rule's code, even on branches that are seldom taken."""

import os
import sys
from collections.abc import Iterator
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from hearthrule.engine.rule.reading import closed_over, reading
from hearthrule.errors import RuleError

_CHANCE = ("random", "_random", "secrets", "uuid", "numpy.random")
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "localtime", "gmtime")


def refuse_outside_chance(function: FunctionType, name: str) -> None:
    for spelling, value in _reach(function):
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


def _reach(function: FunctionType) -> Iterator[tuple[str, Any]]:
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


def _mentions(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Each outside name that the code loads, followed through modules and classes."""
    read = reading(function.__code__)
    yield from ((repr(type(value)), value) for value in function.__defaults__ or ())
    if read.has_bare_except:
        yield "a bare except", BaseException
    for (spelling, *attributes), _, origin, _ in read.mentions:
        value: Any
        if origin == "import":
            value = sys.modules.get(spelling) or ModuleType(spelling)
        else:
            scope = closed_over(function) if origin == "shared" else function.__globals__
            value = scope.get(spelling, BaseException if spelling == "BaseException" else None)
        yield spelling, value
        for attribute in attributes:
            if isinstance(value, ModuleType | type):
                spelling, value = f"{spelling}.{attribute}", getattr(value, attribute, None)
                yield spelling, value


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
