"""Finds what a loop wears down, such as hit points, and counts it in blows instead.

If like rolls are taken from a number, and all that is asked is whether it has run out, then only the number
of blows that it will take matters. That is drawn before the loop, so a duel has few states at any size.
"""

import ast
from collections.abc import Iterator
from typing import Any

from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import Outline, end, names_in, start

BLOWS = ".blows of "
"""Starts the name of the function that gives one blow."""

_LEAPS = (ast.Return, ast.Break, ast.Continue, ast.FunctionDef, ast.Lambda, ast.Nonlocal, ast.Delete)
_PAST = {ast.Gt: 1, ast.LtE: 1, ast.GtE: 0, ast.Lt: 0}
"""`x > n` and `x <= n` both turn on `x >= n + 1`."""


def count_in_blows(outline: Outline) -> bool:
    """Says whether the function was changed, which outdates its outline."""
    found = [
        countdown
        for loop in outline.statements
        if type(loop) is ast.While and all(type(node) is ast.If for node in list(outline.above(loop))[:-1])
        for countdown in _countdowns(outline, loop)
    ]
    moved: set[ast.AST] = set()
    for loop, name, block, run, edges in found:
        inside = {node for statement in run for node in ast.walk(statement) if isinstance(node, ast.stmt)}
        if moved.isdisjoint(inside):
            moved |= inside
            _rewrite(outline.block_of(loop), loop, name, block, run, edges, _operator(outline, name))
    return bool(found)


def _countdowns(outline: Outline, loop: ast.While) -> Iterator[tuple[Any, ...]]:
    for name, stores in outline.stores.items():
        sites = [outline.parents[store] for store in stores if start(store) >= start(loop)]
        if not sites or not all(type(site) is ast.AugAssign and end(site) <= end(loop) for site in sites):
            continue
        if {type(site.op) for site in sites} not in ({ast.Add}, {ast.Sub}) or not _is_own(outline, name):
            continue
        edges = _edges(outline, name, loop)
        if edges and (run := _run(outline, name, loop, sites)):
            yield loop, name, outline.block_of(run[0]), run, edges


def _is_own(outline: Outline, name: str) -> bool:
    uses = (*outline.loads[name], *outline.stores.get(name, ()))
    return name not in outline.shared and not any(use in outline.enclosed for use in uses)


def _edges(outline: Outline, name: str, loop: ast.While) -> list[tuple[Any, int]]:
    """What the number is compared with from the loop on, if nothing else is done with it."""
    edges: list[tuple[Any, int]] = []
    for load in outline.loads[name]:
        if start(load) < start(loop):
            continue
        match use := outline.parents[load]:
            case ast.Compare(left, [operator], [right]) if type(operator) in _PAST:
                edge, past = (
                    (right, _PAST[type(operator)]) if left is load else (left, 1 - _PAST[type(operator)])
                )
                if type(edge) is ast.Name:
                    changes = (start(store) >= start(loop) for store in outline.stores.get(edge.id, ()))
                    if any(changes) or edge.id in outline.shared:
                        return []
                elif type(edge) is not ast.Constant:
                    return []
                edges.append((edge, past))
            case ast.FormattedValue() if outline.verb(outline.parents[outline.parents[use]]) == "note":
                continue
            case _:
                return []
    return edges


def _run(outline: Outline, name: str, loop: ast.While, sites: list[ast.stmt]) -> list[ast.stmt]:
    """The fewest statements in a row that make every change to it, from nothing that the loop changes."""
    for holder in (sites[0], *outline.above(sites[0])):
        if holder is loop or not isinstance(outline.parents[holder], ast.If | ast.For | ast.While):
            return []
        block = outline.block_of(holder)
        last = next((place for place, one in enumerate(block) if end(one) >= end(sites[-1])), None)
        for first in range(block.index(holder), -1, -1) if last is not None else ():
            run = block[first : last + 1]  # type: ignore[operator]  # it is not `None` here
            if any(isinstance(node, _LEAPS) for statement in run for node in ast.walk(statement)):
                return []
            if _stands_alone(outline, name, loop, run):
                return run if any(statement in outline.drawing for statement in run) else []
    return []


def _stands_alone(outline: Outline, name: str, loop: ast.While, run: list[ast.stmt]) -> bool:
    def is_inside(node: ast.AST) -> bool:
        return start(run[0]) <= start(node) < end(run[-1])

    if any(map(is_inside, outline.loads[name])):
        return False
    for other in names_in(*run) - {name}:
        stores = outline.stores.get(other, ())
        if any(map(is_inside, stores)):
            outside = (load for load in (*outline.loads[other], *stores) if not is_inside(load))
            if not (_is_own(outline, other) and all(_is_set_afresh(outline, use, run) for use in outside)):
                return False
        elif other in outline.shared or any(start(loop) <= start(store) < end(loop) for store in stores):
            return False
    return True


def _is_set_afresh(outline: Outline, use: ast.Name, run: list[ast.stmt]) -> bool:
    """Whether this use of a name cannot see what the run left in it."""
    if type(use.ctx) is ast.Store and type(outline.parents[use]) is not ast.AugAssign:
        return True
    for store in outline.stores[use.id]:
        setting = outline.parents[store]
        if type(setting) is ast.Assign and outline.follows(use, setting):
            reach = next(end(one) for one in outline.block_of(setting) if end(one) > start(use))
            if end(run[-1]) <= start(setting) or reach <= start(run[0]):
                return True
    return False


def _operator(outline: Outline, name: str) -> ast.operator:
    last: ast.AugAssign = outline.parents[max(outline.stores[name], key=start)]
    return last.op


def _rewrite(
    outer: list[ast.stmt],
    loop: ast.While,
    name: str,
    block: list[ast.stmt],
    run: list[ast.stmt],
    edges: list[tuple[Any, int]],
    operator: ast.operator,
) -> None:
    make, there, blow = Nodes(loop), Nodes(run[0]), f"{BLOWS}{name}"
    lands = there.support("lands", there.name(blow))
    site = ast.copy_location(ast.AugAssign(there.stored(name), operator, lands), run[0])
    site.end_lineno, site.end_col_offset = end(run[-1])
    first = block.index(run[0])
    block[first : first + len(run)] = [site]
    body = [make.assign(name, make.constant(0)), *run, ast.copy_location(make.give(there.name(name)), site)]
    tested = make.tuple(
        make.tuple([make.name(edge.id) if type(edge) is ast.Name else edge, make.constant(past)])
        for edge, past in edges
    )
    sign = make.constant(1 if type(operator) is ast.Add else -1)
    counted = make.support(
        "in_blows", make.name(blow), sign, make.function_of(".none", make.tuple([make.name(name), tested]))
    )
    place = outer.index(loop)
    outer[place:place] = [make.define(blow, [], body), make.assign(name, counted)]
