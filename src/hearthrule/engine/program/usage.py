"""What each statement reads, sets and draws, and so which variables are alive before it."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hearthrule.engine.program.nodes import RUN
from hearthrule.engine.program.outline import COMPREHENSIONS, bound_by, children, names_in
from hearthrule.engine.program.steps import Unmergeable

LOOPS = 1_000
"""The number of draws of a statement that draws in a loop."""

Jump = Any
"""Where a statement can go: `next`, `break`, `continue`, `return`, or a node that has a step of its own."""
Alive = Mapping[Jump, frozenset[str]]


class Usage:
    __slots__ = ("adds", "draws", "helpers", "jumps", "reads", "sets")

    def __init__(self, parts: "Iterable[Usage]" = ()) -> None:
        self.reads: set[str] = set()
        self.sets: set[str] = set()
        self.adds: set[str] = set()
        """Changed by `+=` or `-=`."""
        self.helpers: set[str] = set()
        self.jumps: set[Jump] = set()
        self.draws = 0
        """The most that one path makes."""
        for part in parts:
            self.take(part)

    def take(self, part: "Usage") -> None:
        self.reads |= part.reads
        self.sets |= part.sets
        self.adds |= part.adds
        self.helpers |= part.helpers
        self.jumps |= part.jumps
        self.draws += part.draws

    @property
    def touches(self) -> set[str]:
        return self.reads | self.sets | self.adds

    @property
    def only_adds(self) -> set[str]:
        return self.adds - self.reads - self.sets


class Usages:
    def __init__(
        self,
        variables: set[str],
        helpers: Mapping[str, ast.FunctionDef],
        draws: set[ast.AST],
        far: set[ast.AST],
    ) -> None:
        """`far` are the jumps that go to a step of their own."""
        self._variables = variables
        self._helpers = helpers
        self._draws = draws
        self.far = far
        self._known: dict[ast.AST, Usage] = {}
        self.deleted: set[str] = set()
        """Variables that can lose their value."""

    def of(self, node: Any) -> Usage:
        if node not in self._known:
            self._known[node] = usage = Usage()
            self._statement(node, usage)
        return self._known[node]

    def of_all(self, nodes: Sequence[ast.AST]) -> Usage:
        return self.of(nodes[0]) if len(nodes) == 1 else Usage(map(self.of, nodes))

    def forget(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self._known.pop(node, None)

    def jump(self, node: ast.AST) -> Jump:
        return node if node in self.far else type(node).__name__.lower()

    def alive(self, block: Sequence[Any], beyond: Alive) -> frozenset[str]:
        """The variables that can be read before they are set, from the start of a block."""
        alive = beyond["next"]
        for statement in reversed(block):
            alive = self._alive(statement, {**beyond, "next": alive})
        return alive

    def at_head(self, loop: Any, beyond: Alive) -> frozenset[str]:
        """The same where a loop decides whether to take another turn."""
        leaving = frozenset() if is_endless(loop) else self.alive(loop.orelse, beyond)
        turn = self.alive(
            loop.body, {**beyond, "next": leaving, "continue": leaving, "break": beyond["next"]}
        )
        if type(loop) is ast.For:
            turn = turn - _stored(loop.target) | self.of(loop.target).reads
            return leaving | turn
        return (leaving | turn) - _walrus_sets(loop.test) | self.of(loop.test).reads

    def _alive(self, node: Any, beyond: Alive) -> frozenset[str]:
        kind, usage = type(node), self.of(node)
        if kind is ast.If:
            either = self.alive(node.body, beyond) | self.alive(node.orelse, beyond)
            return either - _walrus_sets(node.test) | self.of(node.test).reads
        if kind is ast.While:
            return self.at_head(node, beyond)
        if kind is ast.For:
            return self.at_head(node, beyond) | self.of(node.iter).reads
        after = frozenset() if kind in (ast.Return, ast.Break, ast.Continue, ast.Raise) else beyond["next"]
        if kind is ast.Assign:
            after -= _stored(*node.targets)
        elif kind is ast.AnnAssign and node.value:
            after -= _stored(node.target)
        return after.union(usage.reads, usage.adds, *(beyond[jump] for jump in usage.jumps))

    def _statement(self, node: Any, usage: Usage) -> None:
        kind = type(node)
        if kind is ast.If:
            yes, no = self.of_all(node.body), self.of_all(node.orelse)
            for part in (self.of(node.test), yes, no):
                usage.take(part)
            usage.draws -= min(yes.draws, no.draws)
        elif kind is ast.While or kind is ast.For:
            usage.take(self.of_all([node.test if kind is ast.While else node.target, *node.body]))
            usage.jumps -= {"break", "continue"}
            usage.draws = usage.draws and LOOPS
            usage.take(self.of_all([node.iter, *node.orelse] if kind is ast.For else node.orelse))
        elif kind is ast.AugAssign and type(node.target) is ast.Name:
            (usage.adds if isinstance(node.op, ast.Add | ast.Sub) else usage.sets).add(node.target.id)
            if node.target.id not in usage.adds:
                usage.reads.add(node.target.id)
            self._expression(node.value, usage, frozenset())
        elif kind is ast.Return or kind is ast.Break or kind is ast.Continue:
            usage.jumps.add(self.jump(node))
            if kind is ast.Return and node.value and node not in self.far:
                self._expression(node.value, usage, frozenset())
        elif kind in (ast.Try, ast.Match, ast.ExceptHandler, ast.match_case):
            for child in children(node):
                usage.take(self.of(child))
            if name := bound_by(node):
                usage.sets.add(name)
                self.deleted.add(name)
            if kind is ast.Try and node.finalbody and usage.jumps - {"return"}:
                raise Unmergeable("it leaves a loop from inside try and finally", node.lineno)
        else:
            if kind is ast.Assign and (added := _added_to(node)):
                usage.adds.add(added)
                node = node.value.right
            self._expression(node, usage, frozenset())

    def _expression(self, node: Any, usage: Usage, hidden: frozenset[str]) -> None:
        """`hidden` are the names of an inner scope."""
        kind = type(node)
        if kind is ast.Name:
            name = node.id
            if name in hidden or name == RUN:
                return
            if name in self._helpers:
                usage.take(self._of_helper(name))
            elif type(node.ctx) is not ast.Load:
                usage.sets.add(name)
                if type(node.ctx) is ast.Del:
                    usage.reads.add(name)
                    self.deleted.add(name)
            elif name in self._variables:
                usage.reads.add(name)
            return
        usage.draws += node in self._draws
        if kind is ast.FunctionDef or kind is ast.Lambda:
            usage.take(self._closure(node, hidden))
        elif kind in COMPREHENSIONS:
            inner = hidden.union(*(_stored(loop.target) for loop in node.generators))
            self._expression(node.generators[0].iter, usage, hidden)
            before = usage.draws
            for part in (*children(node), *children(node.generators[0])):
                if part is not node.generators[0] and part is not node.generators[0].iter:
                    self._expression(part, usage, inner)
            usage.draws += LOOPS if usage.draws > before else 0
        else:
            for child in children(node):
                self._expression(child, usage, hidden)
        if kind is not ast.Call and (name := bound_by(node)) and name not in hidden:
            usage.sets.add(name)

    def _of_helper(self, name: str) -> Usage:
        helper = self._helpers[name]
        if helper not in self._known:
            self._known[helper] = usage = Usage()
            usage.helpers.add(name)
            usage.take(self._closure(helper, frozenset()))
        return self._known[helper]

    def _closure(self, function: Any, hidden: frozenset[str]) -> Usage:
        """A function reads all of ours that it names. What it sets through `nonlocal`, it may set."""
        body = function.body if type(function.body) is list else [function.body]
        own = {parameter.arg for parameter in ast.walk(function.args) if type(parameter) is ast.arg}
        shared: set[str] = set()
        for statement in body:
            match statement:
                case ast.Assign([*targets]):
                    own |= _stored(*targets)
                case ast.For(target):
                    own |= _stored(target)
            if isinstance(statement, ast.stmt):
                shared.update(*(part.names for part in ast.walk(statement) if type(part) is ast.Nonlocal))
        outer = [function.args, *getattr(function, "decorator_list", ()), getattr(function, "returns", None)]
        usage = Usage()
        for name in (names_in(*body) - own | shared | names_in(*filter(None, outer))) - hidden:
            if name in self._helpers:
                usage.take(self._of_helper(name))
            elif name in self._variables:
                usage.reads.add(name)
        usage.sets |= shared & self._variables
        return usage


def is_endless(loop: ast.AST) -> bool:
    return type(loop) is ast.While and type(loop.test) is ast.Constant and bool(loop.test.value)


def _stored(*targets: Any) -> frozenset[str]:
    """The variables that an assignment to these targets is sure to set."""
    names: set[str] = set()
    for target in targets:
        if type(target) is ast.Name:
            names.add(target.id)
        elif isinstance(target, ast.Tuple | ast.List | ast.Starred):
            names |= _stored(*children(target))
    return frozenset(names)


def _walrus_sets(test: Any) -> frozenset[str]:
    """The name that a test sets before it can be decided, as in `(die := ...) > 3`."""
    while isinstance(test, ast.Compare | ast.BoolOp):
        test = test.left if type(test) is ast.Compare else test.values[0]  # type: ignore[union-attr]
    return _stored(test.target) if type(test) is ast.NamedExpr else frozenset()


def _added_to(node: ast.Assign) -> str:
    """The name in `total = total + ...`."""
    match node:
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(same), ast.Add() | ast.Sub())) if name == same:
            return name
    return ""
