"""Works out first the little that some statements ask about a variable, so that they need not read it."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import COMPREHENSIONS, Outline, children, names_in, replace
from hearthrule.engine.program.usage import Usages


class Hoister:
    """Of a round that rolls `min(3, attackers)` dice and takes away losses, only three kinds need be solved."""

    def __init__(self, outline: Outline, usages: Usages, variables: set[str]) -> None:
        self._outline = outline
        self._usages = usages
        self._variables = variables

    def hoist(
        self, statements: Sequence[ast.stmt], changing: set[str], alive: frozenset[str]
    ) -> list[ast.stmt]:
        """Takes tests, `min` and `max` of variables that are `changing` out of the statements, to go before."""
        usage = self._usages.of_all(statements)
        self._found: list[tuple[ast.AST, ast.expr]] = []
        self._read: set[str] = set()
        self._changed: set[str] = set(self._variables - alive) | usage.sets
        self._seen: list[ast.AST] = []
        for statement in statements:
            self._look(statement, statement)
        freed = (changing & usage.reads) - self._read
        before: list[ast.stmt] = []
        for holder, found in self._found:
            if names_in(found) & freed:
                make, name = Nodes(found), f".asked{len(self._variables)}"
                self._variables.add(name)
                values = map(make.name, sorted(names_in(found) & self._variables))
                before.append(
                    make.assign(name, make.support("early", make.function_of(".none", found), *values))
                )
                replace(holder, found, make.name(name))
        if before:
            self._usages.forget(self._seen)
        return before

    def _look(self, node: Any, holder: ast.AST) -> None:
        self._seen.append(node)
        is_summary = type(node) is ast.Compare or self._outline.is_builtin(node, "min", "max")
        if is_summary and all(self._is_plain(part) for part in _operands(node)):
            self._found.append((holder, node))
        elif isinstance(node, (ast.Name, ast.Lambda, ast.FunctionDef, *COMPREHENSIONS)):
            self._read |= self._usages.of(node).reads
        elif node not in self._usages.far:
            if isinstance(node, ast.For | ast.While):
                self._changed |= self._usages.of(node).adds
            for child in children(node):
                self._look(child, node)
            if isinstance(node, ast.stmt):
                self._changed |= self._usages.of(node).adds

    def _is_plain(self, node: Any) -> bool:
        if type(node) is ast.BinOp and isinstance(node.op, ast.Add | ast.Sub):
            return self._is_plain(node.left) and self._is_plain(node.right)
        if type(node) is ast.Name:
            return node.id in self._variables and node.id not in self._changed
        return type(node) is ast.Constant


def _operands(node: Any) -> Iterator[ast.AST]:
    yield from (node.left, *node.comparators) if type(node) is ast.Compare else (*node.args, *node.keywords)
