"""Reads compiled code for the names that it reaches, and the few things in it that bear on its odds."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

_NUMBERS = ("LOAD_CONST", "LOAD_SMALL_INT")
_HARMLESS_DUNDERS = ("__init__", "__post_init__", "__name__", "__len__", "__contains__", "__getitem__")
_LOOPING = frozenset(number for name, number in dis.opmap.items() if "BACKWARD" in name or name == "FOR_ITER")
_GROWING = frozenset({"append", "extend", "insert", "itertools", "cycle", "iter"})


class Mention(NamedTuple):
    """An outside name, with the attributes that are read from it at once."""

    path: tuple[str, ...]
    line: int
    origin: str
    """`global`, `shared` for a variable of the function around, or `import`."""
    is_compared: bool = False
    """Whether it stands on the right of `is`."""


class CodeReading(NamedTuple):
    mentions: tuple[Mention, ...]
    obstacle: tuple[str, int] | None
    """What the code does that may outlive a roll, or tell equal values apart, and at which line."""
    has_bare_except: bool
    inspects: bool
    """Whether it catches errors or matches patterns, and so might notice a stand-in for a number."""
    sets_attributes: bool
    may_hang: bool


@lru_cache(maxsize=1024)
def reading(code: CodeType) -> CodeReading:
    """Of the code and the functions inside it."""
    mentions: list[Mention] = []
    obstacles: list[tuple[str, int]] = []
    seen: set[str] = set()
    bare = has_while = has_range = False
    for one, shared in _codes(code, set(code.co_freevars)):
        items = [item for item in dis.get_instructions(one) if item.opname != "EXTENDED_ARG"]
        turns = {item.offset + back for item in items if item.opname == "FOR_ITER" for back in (0, -2)}
        chained = False
        for place, item in enumerate(items):
            kind, name = item.opname, item.argval
            seen.add(kind)
            line = (item.positions and item.positions.lineno) or code.co_firstlineno
            was_chained, chained = chained and not item.is_jump_target, False
            if kind in ("LOAD_GLOBAL", "LOAD_NAME", "IMPORT_NAME") or (
                kind == "LOAD_DEREF" and name in shared
            ):
                origin = {"LOAD_DEREF": "shared", "IMPORT_NAME": "import"}.get(kind, "global")
                mentions.append(Mention((name,), line, origin))
                chained = True
                has_range = has_range or (name == "range" and not _is_short(items[place + 1 :]))
            elif kind in ("LOAD_ATTR", "LOAD_METHOD"):
                if name.startswith("__") and name not in _HARMLESS_DUNDERS:
                    obstacles.append((f"it looks inside a value with {name}", line))
                if was_chained:
                    mentions[-1] = mentions[-1]._replace(path=(*mentions[-1].path, name))
                    chained = True
            elif kind in ("STORE_GLOBAL", "DELETE_GLOBAL") or (
                kind in ("STORE_DEREF", "DELETE_DEREF") and name in shared
            ):
                obstacles.append((f"it sets {name}, which is outside it", line))
            elif kind == "IS_OP":
                before = items[place - 1]
                is_constant = before.opname == "LOAD_CONST" and type(before.argval) in (bool, type(None))
                if was_chained:
                    mentions[-1] = mentions[-1]._replace(is_compared=True)
                elif item.is_jump_target or not (is_constant or before.opname == "LOAD_COMMON_CONSTANT"):
                    obstacles.append((IDENTITY, line))
            elif kind == "LOAD_BUILD_CLASS":
                obstacles.append(("it defines a class", line))
            elif "BACKWARD" in kind:
                has_while = has_while or name not in turns
            elif kind == "POP_TOP":
                bare = bare or items[place - 1].opname == "PUSH_EXC_INFO"
        seen.update(_GROWING.intersection(one.co_names))
    return CodeReading(
        tuple(mentions),
        obstacles[0] if obstacles else None,
        bare,
        any(kind == "PUSH_EXC_INFO" or kind.startswith("MATCH_") for kind in seen),
        bool(seen & {"STORE_ATTR", "DELETE_ATTR"}),
        has_while or ("FOR_ITER" in seen and (has_range or bool(seen & _GROWING))),
    )


@lru_cache(maxsize=1024)
def has_loops(code: CodeType) -> bool:
    """Far quicker than a whole reading, which a shipped rule does not need."""
    return any(not _LOOPING.isdisjoint(one.co_code[::2]) for one, _ in _codes(code, set()))


IDENTITY = "it tells equal values apart with is"


def _codes(code: CodeType, shared: set[str]) -> Iterator[tuple[CodeType, set[str]]]:
    yield code, shared
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant, shared.intersection(constant.co_freevars))


def _is_short(following: list[dis.Instruction]) -> bool:
    """Whether the arguments of a `range` are small numbers, or a length."""
    for item in following:
        if "CALL" in item.opname or item.argval == "len":
            return True
        if item.opname not in _NUMBERS or type(item.argval) is not int or abs(item.argval) > 10_000:
            break
    return False


def closed_over(function: FunctionType) -> dict[str, Any]:
    """The variables that a function shares with the one around it, as far as they are set."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            continue
    return values
