"""Lifts a Python function into a program. Its expressions stay Python's own, and only its flow is ours."""

import ast
import builtins
import dis
from collections import Counter
from types import FunctionType
from typing import Any

from hearthrule.engine.program.countdowns import count_in_blows
from hearthrule.engine.program.emitting import Emitter, mind_long_ranges
from hearthrule.engine.program.lowering import Lowering
from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import COMPREHENSIONS, Outline, names_in
from hearthrule.engine.program.rerolls import part_rerolls
from hearthrule.engine.program.rewriting import Rewriter, join_idioms, list_sets
from hearthrule.engine.program.source import definition, nested
from hearthrule.engine.program.steps import Plan, Program
from hearthrule.engine.program.usage import Usages

_RELIED_ON = {"sorted", "list", "len", "range", "set"}
_SET_ADD = dis.opmap["SET_ADD"]
_MOST_KEPT = 500
_LIFTED: dict[Any, tuple[Program, Any]] = {}


def lift(function: FunctionType, dice: frozenset[str], packed: frozenset[str], plan: Plan) -> Program:
    """`dice` names the parameters and shared variables that are the dice, and `packed` the tuples that start with them."""
    code, scope = function.__code__, function.__globals__
    names = {name for one in (code, *nested(code)) for name in one.co_names if name in scope}
    assumed = frozenset(
        (name, scope[name] is Counter) for name in names if hasattr(builtins, name) or scope[name] is Counter
    )
    key = code, code.co_filename, id(scope), assumed, dice, packed, plan
    if key not in _LIFTED:
        if len(_LIFTED) > _MOST_KEPT:
            _LIFTED.clear()
        _LIFTED[key] = _lifted(function, dice | packed, packed, plan), scope
    return _LIFTED[key][0]


def _lifted(function: FunctionType, dice: frozenset[str], packed: frozenset[str], plan: Plan) -> Program:
    tree, code = definition(function), function.__code__
    make = Nodes(tree)
    if isinstance(tree, ast.Lambda):
        tree = make.define("", [], [make.give(tree.body)])
    if ast.get_docstring(tree, clean=False) is not None:
        del tree.body[0]
    tree.body.append(ast.copy_location(make.give(make.constant(None)), (tree.body or [tree])[-1]))
    given = {*parameter_names(function), *code.co_freevars}
    hides_builtins = _RELIED_ON & {*given, *code.co_varnames, *code.co_cellvars, *function.__globals__}
    if not hides_builtins:
        join_idioms(tree.body)
        if any(_SET_ADD in one.co_code[::2] for one in (code, *nested(code))):
            list_sets(tree)
    outline = Outline(tree, given, dice, function.__globals__)
    for recast, is_wanted in (part_rerolls, not hides_builtins), (count_in_blows, plan.in_blows):
        if is_wanted and not (plan.deciding or plan.cautious) and recast(outline):
            outline = Outline(tree, given, dice, function.__globals__)
    far = _returns_of_sums(outline)
    variables = given | {name for name, stores in outline.stores.items() if _is_own(outline, stores)}
    rewriter = Rewriter(outline, plan)
    rewriter.rewrite()
    if any(name in outline.loads for name in ("range", "count", "cycle", "repeat")):
        mind_long_ranges(tree)
    variables -= rewriter.helpers.keys()
    usages = Usages(variables, rewriter.helpers, outline.draws, far)
    emitter = Emitter(usages, rewriter.helpers, plan.joined, rewriter.bags)
    beyond: dict[Any, frozenset[str]] = {"next": frozenset(), "return": frozenset()}
    beyond |= {node: frozenset(usages.of(node.value).reads) for node in far}  # type: ignore[attr-defined]
    emitter.unsure = usages.alive(tree.body, beyond) - given | usages.deleted
    program = Lowering(outline, usages, emitter, variables, plan, outline.dice - packed).function(tree.body)
    emitter.compile(function)
    program.walked = program.walked or rewriter.walked
    return program


def parameter_names(function: FunctionType) -> tuple[str, ...]:
    code = function.__code__
    gathering = (code.co_flags >> 2 & 3).bit_count()
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + gathering]


def _is_own(outline: Outline, stores: list[Any]) -> bool:
    """Whether the function itself sets the name, and not just a scope inside it."""
    for store in stores:
        is_walrus = type(outline.parents[store]) is ast.NamedExpr
        inner = (ast.FunctionDef, ast.Lambda) if is_walrus else (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
        if next(node for node in outline.above(store) if isinstance(node, inner)) is outline.function:
            return True
    return False


def _returns_of_sums(outline: Outline) -> set[ast.AST]:
    """A loop that returns a total still only adds to it, if the return is made after the loop."""
    added = {
        node.target.id
        for node in outline.statements
        if type(node) is ast.AugAssign and type(node.target) is ast.Name
    }
    far: set[ast.AST] = set()
    for node in outline.statements:
        if type(node) is ast.Return and node.value and added & names_in(node.value):
            around = set(map(type, outline.above(node))) - {ast.If, ast.FunctionDef}
            if around and around <= {ast.For, ast.While}:
                far.add(node)
    return far
