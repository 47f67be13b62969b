"""Parts `[die if die > 3 else dice.roll("d6") for die in hand]` into what is kept and what is rolled.

Hands that keep the same dice then merge before anything is rolled.
"""

import ast
from typing import Any

from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import Outline, names_in
from hearthrule.engine.program.questions import HELD, Questions


def part_rerolls(outline: Outline) -> bool:
    """Says whether the function was changed, which outdates its outline."""
    questions = Questions(outline, deciding=False)
    found = [
        (statement, *parts, questions.ignores_order(statement.value))
        for statement in outline.statements
        if statement in outline.drawing and (parts := _parts(outline, statement))
    ]
    for number, (statement, test, kept, rolled, is_unordered) in enumerate(found):
        block = outline.block_of(statement)
        place = block.index(statement)
        write = _unordered if is_unordered else _ordered
        block[place:place] = write(statement, test, kept, rolled, str(number))
    return bool(found)


def _parts(outline: Outline, statement: ast.stmt) -> tuple[ast.expr, ast.expr, ast.expr] | None:
    """The test that keeps a die, what is then kept, and the roll."""
    match statement:
        case ast.Assign(
            [ast.Name()],
            ast.ListComp(ast.IfExp(test, kept, rolled), [ast.comprehension(ast.Name(die), ast.Name(), [])]),
        ) if isinstance(outline.parents[statement], ast.FunctionDef | ast.If | ast.For | ast.While):
            if kept in outline.drawing:
                test, kept, rolled = Nodes(test).negation(test), rolled, kept
            is_simple = outline.verb(rolled) in ("roll", "check") and not rolled.keywords  # type: ignore[attr-defined]
            if not is_simple or any(type(given) is not ast.Constant for given in rolled.args):  # type: ignore[attr-defined]
                return None
            inside = [node for part in (test, kept) for node in ast.walk(part)]
            if die in names_in(rolled) or any(
                node in outline.drawing or type(node) is ast.NamedExpr for node in inside
            ):
                return None
            return test, kept, rolled
    return None


def _unordered(statement: Any, test: ast.expr, kept: ast.expr, rolled: ast.expr, tag: str) -> list[ast.stmt]:
    make, loop = Nodes(statement), statement.value.generators[0]
    hand, held, count = (name + tag for name in (".hand", HELD, ".count"))
    sizes = (make.call(make.name("len"), make.name(name)) for name in (hand, held))
    again = make.gathered(rolled, make.stored(".none"), make.call(make.name("range"), make.name(count)))
    statement.value = ast.BinOp(make.name(held), ast.Add(), again, **make.at)
    return [
        make.assign(hand, make.call(make.name("list"), loop.iter)),
        make.assign(held, make.gathered(kept, loop.target, make.name(hand), test)),
        make.assign(count, ast.BinOp(next(sizes), ast.Sub(), next(sizes), **make.at)),
    ]


def _ordered(statement: Any, test: ast.expr, kept: ast.expr, rolled: ast.expr, tag: str) -> list[ast.stmt]:
    make, loop, cases = Nodes(statement), statement.value.generators[0], f".cases{tag}"
    each = make.either(make.name(".case"), make.item(make.name(".case"), make.constant(0)), rolled)
    statement.value = make.gathered(each, make.stored(".case"), make.name(cases))
    case = make.either(test, make.tuple([kept]), make.tuple([]))
    return [make.assign(cases, make.gathered(case, loop.target, loop.iter))]
