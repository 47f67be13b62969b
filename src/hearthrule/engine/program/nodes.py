"""Makes pieces of syntax tree. A name that starts with a dot is the engine's, and can clash with no other."""

import ast
from collections.abc import Iterable
from typing import Any

RUN = ".run"
"""The first parameter of every step: the reader, whose methods are those of `Support`."""

_LOAD, _STORE = ast.Load(), ast.Store()


class Nodes:
    """Each piece is placed where an existing one stands, so that an error in it names that line."""

    def __init__(self, beside: Any) -> None:
        line, column = beside.lineno, beside.col_offset
        self.at: dict[str, Any] = dict(lineno=line, col_offset=column, end_lineno=line, end_col_offset=column)  # noqa: C408

    def name(self, name: str) -> ast.Name:
        return ast.Name(name, _LOAD, **self.at)

    def constant(self, value: Any) -> ast.Constant:
        return ast.Constant(value, **self.at)

    def tuple(self, items: Iterable[ast.expr]) -> ast.Tuple:
        return ast.Tuple(list(items), _LOAD, **self.at)

    def listed(self, items: Iterable[ast.expr] = ()) -> ast.List:
        return ast.List(list(items), _LOAD, **self.at)

    def call(self, function: ast.expr, *arguments: ast.expr) -> ast.Call:
        return ast.Call(function, list(arguments), [], **self.at)

    def member(self, owner: str, name: str) -> ast.Attribute:
        return ast.Attribute(self.name(owner), name, _LOAD, **self.at)

    def support(self, method: str, *arguments: ast.expr) -> ast.Call:
        return self.call(self.member(RUN, method), *arguments)

    def item(self, sequence: ast.expr, index: ast.expr) -> ast.Subscript:
        return ast.Subscript(sequence, index, _LOAD, **self.at)

    def either(self, test: ast.expr, yes: ast.expr, no: ast.expr) -> ast.IfExp:
        return ast.IfExp(test, yes, no, **self.at)

    def negation(self, test: ast.expr) -> ast.UnaryOp:
        return ast.UnaryOp(ast.Not(), test, **self.at)

    def comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.Compare:
        return ast.Compare(left, [operator], [right], **self.at)

    def function_of(self, parameter: str, body: ast.expr) -> ast.Lambda:
        return ast.Lambda(self._parameters([parameter]), body, **self.at)

    def gathered(self, item: ast.expr, target: ast.expr, items: ast.expr, *tests: ast.expr) -> ast.ListComp:
        return ast.ListComp(item, [ast.comprehension(target, items, list(tests), 0)], **self.at)

    def stored(self, name: str) -> ast.Name:
        return ast.Name(name, _STORE, **self.at)

    def unpacked(self, targets: Iterable[ast.expr]) -> ast.Tuple:
        return ast.Tuple(list(targets), _STORE, **self.at)

    def assign(self, target: str | ast.expr, value: ast.expr) -> ast.Assign:
        return ast.Assign([self.stored(target) if isinstance(target, str) else target], value, **self.at)

    def add(self, name: str, value: ast.expr) -> ast.AugAssign:
        return ast.AugAssign(self.stored(name), ast.Add(), value, **self.at)

    def do(self, value: ast.expr) -> ast.Expr:
        return ast.Expr(value, **self.at)

    def forget(self, name: str) -> ast.Delete:
        return ast.Delete([ast.Name(name, ast.Del(), **self.at)], **self.at)

    def when(self, test: ast.expr, *body: ast.stmt) -> ast.If:
        return ast.If(test, list(body), [], **self.at)

    def each(self, target: ast.expr, items: ast.expr, *body: ast.stmt) -> ast.For:
        return ast.For(target, items, list(body), [], **self.at)

    def give(self, value: ast.expr) -> ast.Return:
        return ast.Return(value, **self.at)

    def define(self, name: str, parameters: Iterable[str], body: list[ast.stmt]) -> ast.FunctionDef:
        fields: dict[str, Any] = {"decorator_list": [], **self.at}
        if "type_params" in ast.FunctionDef._fields:
            fields["type_params"] = []
        return ast.FunctionDef(name, self._parameters(parameters), body, **fields)

    def _parameters(self, names: Iterable[str]) -> ast.arguments:
        return ast.arguments([], [ast.arg(name, **self.at) for name in names], None, [], [], None, [])
