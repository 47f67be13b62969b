"""One pass over a function's tree: where each name is read and set, and which parts use the dice."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hearthrule.engine.program.steps import Unmergeable
from hearthrule.engine.rule.trust import is_ours

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Position = tuple[int, int]

_NOT_DRAWS = ("note", "heading", "role", "odds", "house")
_LEAVES = (ast.Constant, ast.expr_context, ast.operator, ast.cmpop, ast.boolop, ast.unaryop)
_UNLIFTED = {
    ast.Global: "global",
    ast.With: "with",
    ast.ClassDef: "class",
    ast.Yield: "yield",
    ast.YieldFrom: "yield",
    ast.AsyncFunctionDef: "async",
    ast.TryStar: "except*",
}


def children(node: ast.AST) -> Iterator[Any]:
    """As `ast.iter_child_nodes`, at half the cost, and without what can hold no name."""
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            for item in value:
                if isinstance(item, ast.AST) and not isinstance(item, _LEAVES):
                    yield item
        elif isinstance(value, ast.AST) and not isinstance(value, _LEAVES):
            yield value


def bound_by(node: Any) -> str | None:
    """The name that a node other than a `Name` sets."""
    if isinstance(node, ast.alias):
        return (node.asname or node.name).partition(".")[0]
    if isinstance(node, ast.FunctionDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    return node.rest if isinstance(node, ast.MatchMapping) else None


def start(node: Any) -> Position:
    return node.lineno, node.col_offset


def end(node: Any) -> Position:
    return node.end_lineno, node.end_col_offset


def names_in(*nodes: ast.AST) -> set[str]:
    found = set()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if type(node) is ast.Name:
            found.add(node.id)
        else:
            pending += children(node)
    return found


def replace(holder: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field in holder._fields:
        value = getattr(holder, field, None)
        if value is old:
            setattr(holder, field, new)
        elif type(value) is list and old in value:
            value[value.index(old)] = new


class Outline:
    """Names are listed whatever their scope, which can only make a conclusion more careful."""

    def __init__(self, function: ast.FunctionDef, given: set[str], dice: frozenset[str], scope: Any) -> None:
        """`given` are its parameters and shared variables, `dice` those that hold the dice."""
        self.function = function
        self.given = given
        self.parents: dict[ast.AST, Any] = {}
        self.loads: dict[str, list[ast.Name]] = defaultdict(list)
        self.stores: dict[str, list[Any]] = defaultdict(list)
        self.shared: set[str] = set()
        """Names that an inner function sets through `nonlocal`."""
        self.statements: list[Any] = []
        """Those of the function itself, in order."""
        self.enclosed: set[ast.AST] = set()
        """The loads inside an inner function or a lambda, which may happen at any time."""
        self.draws: set[ast.AST] = set()
        """The calls that are handed the dice, or are its verbs."""
        self.drawing: set[ast.AST] = set()
        """Those calls, and all that holds one."""
        self.dealing: set[ast.AST] = set()
        """All that holds a call for a hand, which has many ways to fall."""
        self.globals = scope
        for statement in function.body:
            self._visit(statement, function, False)
        self.dice = {name for name in dice if name not in self.stores}
        for name in dice:
            self._follow_dice(name, set())

    def is_builtin(self, node: ast.AST, *names: str) -> bool:
        """Whether the node is a call of one of these built-in functions."""
        if not (type(node) is ast.Call and type(node.func) is ast.Name and node.func.id in names):
            return False
        return self.is_outside(node.func.id) and node.func.id not in self.globals

    def is_outside(self, name: str) -> bool:
        return not (name in self.given or self.stores.get(name))

    def verb(self, node: ast.AST) -> str:
        """The method of the dice that the node calls, if it does."""
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), method)) if owner in self.dice:
                return method
        return ""

    def above(self, node: ast.AST) -> Iterator[Any]:
        while node := self.parents.get(node):  # type: ignore[assignment]  # `None` ends the loop
            yield node

    def block_of(self, statement: ast.AST) -> list[Any]:
        parent = self.parents[statement]
        blocks: Iterator[list[Any]] = (
            getattr(parent, field, []) for field in ("body", "orelse", "finalbody")
        )
        return next(block for block in blocks if statement in block)

    def follows(self, node: ast.AST, statement: ast.AST) -> bool:
        """Whether the node can be reached only by way of the statement, in the same pass of its block."""
        return end(statement) <= start(node) < end(self.block_of(statement)[-1])

    def _visit(self, node: Any, parent: ast.AST, enclosed: bool) -> None:
        self.parents[node] = parent
        kind = type(node)
        if kind is ast.Name:
            (self.loads if type(node.ctx) is ast.Load else self.stores)[node.id].append(node)
            if enclosed:
                self.enclosed.add(node)
            return
        if kind is ast.Nonlocal and enclosed:
            self.shared.update(node.names)
        elif (kind in _UNLIFTED or kind is ast.Nonlocal) and not enclosed:
            raise Unmergeable(f"it uses {_UNLIFTED.get(kind, 'nonlocal')}", node.lineno)
        elif name := bound_by(node):
            self.stores[name].append(node)
        if not enclosed and isinstance(node, ast.stmt):
            self.statements.append(node)
        enclosed = enclosed or kind is ast.FunctionDef or kind is ast.Lambda
        for child in children(node):
            self._visit(child, node, enclosed)

    def _follow_dice(self, name: str, followed: set[str]) -> None:
        """Mark where a name that holds the dice, or a function that uses them, is called on or handed over."""
        followed.add(name)
        for load in self.loads.get(name, ()):
            use = self.parents[load]
            if type(use) is ast.Attribute and use.attr in _NOT_DRAWS:
                continue
            if isinstance(use, ast.Attribute | ast.keyword | ast.Starred):
                use = self.parents[use]
            if type(use) is ast.Call and not self._looks_up(use):
                self.draws.add(use)
                if getattr(use.func, "attr", "") in ("pool", "deal"):
                    self.dealing.update(self.above(use))
            elif type(use) is not ast.Assign:
                continue
            for holder in (use, *self.above(use)):
                self.drawing.add(holder)
                carriers = {holder.name} if type(holder) is ast.FunctionDef else set()
                if type(holder) is ast.Assign and (holder is use or type(holder.value) is ast.Lambda):
                    carriers = names_in(*holder.targets)
                for carrier in carriers - followed if holder is not self.function else ():
                    self._follow_dice(carrier, followed)

    def _looks_up(self, call: ast.Call) -> bool:
        """A shipped table is handed the dice only to find the group's own version."""
        if type(call.func) is not ast.Name or not self.is_outside(call.func.id):
            return False
        return is_ours(type(self.globals.get(call.func.id)))
