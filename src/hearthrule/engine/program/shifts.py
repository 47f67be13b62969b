"""Proves that a rule is the same when two of its numbers move together, as a bonus and an armour class do.

Each whole number has a slope: how far it moves when they move by 1. What has a slope may only be added to,
or compared with something of the same slope.
"""

import ast
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from hearthrule.engine.program.lifting import parameter_names
from hearthrule.engine.program.outline import bound_by, children
from hearthrule.engine.program.source import definition
from hearthrule.engine.program.steps import Unmergeable

Slope = int | None
"""`None` is for what does not move, and may not be a whole number."""

DICE: Any = ""
"""In place of a slope, for the dice."""

_VERBS = {
    "roll": ("expression", "label", "plus", "names"),
    "check": ("expression", "target", "label", "plus", "names"),
    "note": ("label",),
    "heading": ("label",),
}
_ORDERING = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_DEEPEST = 5


class _MovesError(Exception):
    """The result may move too."""


def is_unmoved(function: FunctionType, slopes: Mapping[str, Slope]) -> bool:
    """`slopes` are those of its parameters."""
    try:
        _Slopes(function, slopes, 0)
    except (_MovesError, Unmergeable):
        return False
    return True


class _Slopes:
    def __init__(self, function: FunctionType, slopes: Mapping[str, Slope], depth: int) -> None:
        code, tree = function.__code__, definition(function)
        self._slopes = dict(slopes)
        self._locals = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._globals = function.__globals__
        self._depth = depth
        known = None
        while known != self._slopes:
            known = dict(self._slopes)
            self._still(*(tree.body if isinstance(tree.body, list) else [tree.body]))

    def _still(self, *nodes: Any) -> None:
        if any(self._of(node) for node in nodes):
            raise _MovesError

    def _set(self, name: str, slope: Slope) -> None:
        self._locals.add(name)
        self._slopes[name] = _shared(self._slopes.get(name, slope), slope)

    def _of(self, node: Any) -> Slope:
        match node:
            case ast.Constant(value):
                return 0 if type(value) is int else None
            case ast.Name(name, ast.Load()):
                return self._slopes.get(name)
            case ast.Name(name) | ast.arg(name):
                self._set(name, None)
            case ast.Assign([ast.Name(name)], value):
                self._set(name, self._of(value))
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as operator, value):
                self._set(name, _sum(self._slopes.get(name), self._of(value), operator))
            case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
                return _sum(self._of(left), self._of(right), operator)
            case ast.UnaryOp(ast.USub(), operand):
                return _sum(0, self._of(operand), ast.Sub())
            case ast.Compare(left, operators, others) if all(isinstance(one, _ORDERING) for one in operators):
                _shared(*map(self._of, (left, *others)))
            case ast.IfExp(test, yes, no):
                self._still(test)
                return _shared(self._of(yes), self._of(no))
            case ast.Call(ast.Attribute(ast.Name(owner), verb)) if (
                self._slopes.get(owner) is DICE and verb in _VERBS
            ):
                return self._of_verb(node, verb)
            case ast.Call(ast.Name(name), arguments, []) if name not in self._locals:
                return self._of_call(name, list(map(self._of, arguments)), arguments)
            case ast.Global() | ast.Nonlocal():
                raise _MovesError
            case _:
                if name := bound_by(node) or "":
                    self._set(name, None)
                self._still(*children(node))
        return None

    def _of_verb(self, call: ast.Call, verb: str) -> Slope:
        if any(type(one) is ast.Starred for one in call.args) or any(not one.arg for one in call.keywords):
            raise _MovesError
        given = dict(zip(_VERBS[verb], call.args, strict=False)) | {
            one.arg: one.value for one in call.keywords
        }
        total: Slope = 0
        for name, value in given.items():
            if name == "plus" and isinstance(value, ast.Dict):
                keys = [getattr(key, "value", None) for key in value.keys if type(key) is ast.Constant]
                if len(set(keys)) < len(value.keys):
                    raise _MovesError
                for part in value.values:
                    total = _sum(total, self._of(part), ast.Add())
            elif name == "label" and isinstance(value, ast.JoinedStr):
                # The words move, but no odds depend on them.
                for part in value.values:
                    self._of(
                        part.value if isinstance(part, ast.FormattedValue) and not part.format_spec else part
                    )
            elif name != "target":
                self._still(value)
        if verb == "roll":
            return total
        _shared(total, self._of(given["target"]) if "target" in given else 0)
        return None

    def _of_call(self, name: str, slopes: list[Slope], arguments: list[ast.expr]) -> Slope:
        function = self._globals.get(name)
        if function is None and name in ("min", "max") and len(slopes) > 1:
            return _shared(*slopes)
        if not any(slopes):
            return 0 if function is None and name in ("int", "len") else None
        is_helper = type(function) is FunctionType and "rule" not in function.__dict__
        if not is_helper or self._depth > _DEEPEST or any(type(one) is ast.Starred for one in arguments):
            raise _MovesError
        assert isinstance(function, FunctionType)
        if len(slopes) > function.__code__.co_argcount:
            raise _MovesError
        names = parameter_names(function)
        _Slopes(function, dict.fromkeys(names) | dict(zip(names, slopes, strict=False)), self._depth + 1)
        return None


def _shared(*slopes: Slope) -> Slope:
    if len(set(slopes)) == 1:
        return slopes[0]
    if any(slopes):
        raise _MovesError
    return None


def _sum(left: Slope, right: Slope, operator: ast.operator) -> Slope:
    if type(left) is int and type(right) is int:
        return left + right if type(operator) is ast.Add else left - right
    return _shared(left, right, None)
