"""Turns a run of statements into the Python function that is one step's action."""

import ast
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType
from typing import Any

from hearthrule.engine.program.nodes import RUN, Nodes
from hearthrule.engine.program.outline import COMPREHENSIONS, children
from hearthrule.engine.program.source import remember_inner
from hearthrule.engine.program.steps import JOINED, RESULT, UNSET, ProgramStep
from hearthrule.engine.program.usage import Jump, Usages

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class Emitter:
    """Gathers every step of a function, and compiles them all at once."""

    def __init__(
        self, usages: Usages, helpers: Mapping[str, ast.FunctionDef], joined: frozenset[str], bags: set[str]
    ) -> None:
        self._usages = usages
        self._helpers = helpers
        self._joined = joined
        self._bags = bags
        self.unsure: frozenset[str] = frozenset()
        """The variables that may have no value."""
        self._pending: list[tuple[ProgramStep, ast.FunctionDef]] = []

    def add(self, step: ProgramStep, statements: Sequence[Any], jumps: list[Jump]) -> None:
        """`jumps` has the key of each of the step's exits."""
        make, usage = Nodes(statements[0]), self._usages.of_all(statements)
        self._step, self._jumps = step, jumps
        body: list[ast.stmt] = []
        names = set(step.reads)
        if JOINED in names:
            together = sorted(step.names & self._joined)
            body.append(make.assign(make.unpacked(map(make.stored, together)), make.name(JOINED)))
            names.update(together)
        for name in sorted(names & self.unsure):
            body.append(
                make.when(make.comparison(make.name(name), ast.Is(), make.constant(UNSET)), make.forget(name))
            )
        # Each of the function's variables must be the step's own, even one that only a helper sets.
        for name in sorted(usage.touches - names):
            body.append(ast.AnnAssign(make.stored(name), make.constant(None), None, 1, **make.at))
        body += [helper for name, helper in self._helpers.items() if name in usage.helpers]
        body += self._block(statements, inside_loop=False)
        if "next" in jumps:
            body.append(self._exit("next", make))
        self._pending.append((step, make.define(f".step{len(self._pending)}", [RUN, *step.reads], body)))

    def compile(self, function: FunctionType) -> None:
        definitions = {definition.name: (step, definition) for step, definition in self._pending}
        module = ast.Module([definition for _, definition in self._pending], [])
        for code in compile(module, function.__code__.co_filename, "exec", dont_inherit=True).co_consts:
            if isinstance(code, CodeType):
                step, definition = definitions[code.co_name]
                step.action = FunctionType(code, function.__globals__)
                remember_inner(code, definition)

    def _block(self, statements: Sequence[Any], inside_loop: bool) -> list[Any]:
        return [self._statement(statement, inside_loop) for statement in statements]

    def _statement(self, node: Any, inside_loop: bool) -> Any:
        kind = type(node)
        if kind is ast.Return or (kind in (ast.Break, ast.Continue) and not inside_loop):
            return self._exit(self._usages.jump(node), Nodes(node), getattr(node, "value", None))
        if kind is ast.FunctionDef:
            return node
        is_loop = kind is ast.For or kind is ast.While
        for field in _BLOCKS:
            if block := getattr(node, field, None):
                setattr(node, field, self._block(block, inside_loop or (is_loop and field == "body")))
        if is_loop:
            make = Nodes(node)
            node.body.insert(0, make.do(make.support("tick")))
        return node

    def _exit(self, jump: Jump, make: Nodes, result: ast.expr | None = None) -> ast.Return:
        place = self._jumps.index(jump)
        target, gives = self._step.exits[place]
        values: list[ast.expr] = [make.constant(place)]
        for slot in gives:
            if slot == RESULT:
                values.append(result or make.constant(None))
            elif slot == JOINED:
                values.append(
                    make.tuple(self._value(name, make) for name in sorted(target.names & self._joined))
                )
            else:
                values.append(self._value(slot, make))
        return make.give(make.tuple(values))

    def _value(self, name: str, make: Nodes) -> ast.expr:
        value: ast.expr = make.name(name)
        if name in self.unsure:
            value = make.support("value_of", make.function_of(".none", value))
        is_bag = name in self._bags and name not in self._joined
        return make.support("bag", value) if is_bag else value


def mind_long_ranges(node: ast.AST) -> None:
    """A comprehension has no place for a tick, so a `range` that it runs over gets one."""
    for child in children(node):
        if isinstance(child, ast.FunctionDef | ast.Lambda):
            continue
        mind_long_ranges(child)
        for loop in child.generators if isinstance(child, COMPREHENSIONS) else ():
            if type(loop.iter) is ast.Call:
                loop.iter = Nodes(loop.iter).support("ticking", loop.iter)
