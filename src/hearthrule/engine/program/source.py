"""Finds a function's syntax tree, and proves that it is the code that really runs."""

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from hearthrule.engine.program.steps import Unmergeable
from hearthrule.engine.rule.trust import is_ours

Definition = ast.FunctionDef | ast.Lambda
Node = TypeVar("Node", bound=ast.AST)

_INNER: "WeakKeyDictionary[CodeType, ast.AST]" = WeakKeyDictionary()
_POSTPONED = 0x1000000
"""The flag of `from __future__ import annotations`."""


def definition(function: FunctionType) -> Definition:
    """A tree of the caller's own. Source that compiles to other code, as an edited file does, is not used."""
    code = function.__code__
    if is_ours(function) and "tree" in function.__dict__:
        built: Definition = function.__dict__["tree"]()  # A rule in words has no source.
        return built
    if code in _INNER and (found := _find(code, _INNER[code])):
        return _copied(found)
    flags = code.co_flags & _POSTPONED
    for text in _texts(function):
        if code.co_qualname == code.co_name != "<lambda>":
            tree, codes = _read(_own_lines(function, text), flags)
            if code in codes and isinstance(last := tree.body[-1], ast.FunctionDef):
                return last
        tree, codes = _read_whole(text, flags)
        if code in codes and (found := _find(code, tree)):
            return _copied(found)
    raise Unmergeable("its source cannot be read, or has changed since it was loaded")


def remember_inner(code: CodeType, tree: ast.AST) -> None:
    """The functions inside `code` were compiled from this tree, and from no file."""
    for inner in nested(code):
        _INNER[inner] = tree


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)


def _copied(node: Node) -> Node:
    """As `deepcopy`, at a fifth of the cost."""
    made = ast.AST.__new__(type(node))
    for name, part in vars(node).items():
        if type(part) is list:
            setattr(made, name, [_copied(one) if isinstance(one, ast.AST) else one for one in part])
        else:
            setattr(made, name, _copied(part) if isinstance(part, ast.AST) else part)
    return made


def _texts(function: FunctionType) -> Iterator[str]:
    file = function.__code__.co_filename
    yield "".join(linecache.getlines(file, function.__globals__))
    linecache.checkcache(file)
    yield "".join(linecache.getlines(file, function.__globals__))
    if file == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]


def _own_lines(function: FunctionType, text: str) -> str:
    """The function alone, on its own lines. This reads ten times as fast as a whole file."""
    code = function.__code__
    codes = [code, *nested(code)]
    last = max(end for one in codes for _, end, _, _ in one.co_positions() if end)
    # A call on a name that was imported compiles differently.
    modules = {
        name for one in codes for name in one.co_names if type(function.__globals__.get(name)) is ModuleType
    }
    first = code.co_firstlineno - 1
    above = f"import {','.join(modules)}" if modules and first else ""
    return above + "\n" * first + "\n".join(text.split("\n", last)[first:last])


def _read(text: str, flags: int) -> tuple[ast.Module, list[CodeType]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return (tree := ast.parse(text)), list(
                nested(compile(tree, "", "exec", flags, dont_inherit=True))
            )
    except (SyntaxError, ValueError):
        return ast.Module([], []), []


_read_whole = lru_cache(maxsize=8)(_read)


def _find(code: CodeType, tree: ast.AST) -> Definition | None:
    found: list[Definition] = []
    pending = [(tree, 0)]
    while pending:
        node, lambdas = pending.pop()
        if isinstance(node, ast.Lambda):
            lambdas += 1
            if lambdas == code.co_qualname.count("<lambda>") and _holds(node, code):
                found.append(node)
        elif isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first: Any = [*node.decorator_list, node][0]
            if first.lineno == code.co_firstlineno:
                found.append(node)
        pending += [(child, lambdas) for child in ast.iter_child_nodes(node)]
    return found[0] if len(found) == 1 else None


def _holds(node: ast.Lambda, code: CodeType) -> bool:
    """A line may have several lambdas, so their columns tell them apart."""
    if code.co_name != "<lambda>" or node.lineno != code.co_firstlineno:
        return False
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return all(
        start <= (line, left or 0) < end for line, _, left, right in code.co_positions() if line and right
    )
