"""Rewrites a function's expressions so that the engine sees its calls, its hands and its comprehensions."""

import ast
from functools import partial
from typing import Any

from hearthrule.engine.program.nodes import RUN, Nodes
from hearthrule.engine.program.outline import COMPREHENSIONS, Outline, children, names_in, replace
from hearthrule.engine.program.questions import AS_ROLLED, RISING, HandQuestion, Questions
from hearthrule.engine.program.steps import Plan, Unmergeable

_EAGER = ("list", "tuple", "sorted", "set", "frozenset", "dict", "max", "min", "sum")
"""Functions that read a generator to its end before they do anything else."""
_LABEL_PLACES = {
    "roll": 1,
    "pool": 1,
    "pick": 1,
    "table": 1,
    "check": 2,
    "band": 2,
    "contest": 2,
    "note": 0,
    "heading": 0,
}
_WORDING = (ast.JoinedStr, ast.Name, ast.Constant, ast.IfExp, ast.Compare, ast.BoolOp, ast.UnaryOp)


def join_idioms(block: list[Any]) -> None:
    """A list filled by a loop becomes a comprehension, and one sorted as soon as it is made, `sorted`."""
    place = 0
    while place < len(block):
        match block[place : place + 2]:
            case [
                ast.Assign([ast.Name(name)], ast.List([])) as first,
                ast.For(
                    ast.Name("_") as target,
                    items,
                    [ast.Expr(ast.Call(ast.Attribute(ast.Name(filled), "append"), [item], []))],
                    [],
                ) as second,
            ] if name == filled and not {name, "_"} & names_in(item, items) and not _sets_a_name(second):
                made: Any = ast.ListComp(item, [ast.comprehension(target, items, [], 0)])
            case [
                ast.Assign([ast.Name(name)], ast.ListComp() | ast.Call(ast.Name("list")) as listed) as first,
                ast.Expr(ast.Call(ast.Attribute(ast.Name(filled), "sort"), [], options)) as second,
            ] if name == filled and not names_in(*options):
                made = ast.Call(Nodes(first).name("sorted"), [listed], options)
            case _:
                for field in ("body", "orelse"):
                    if isinstance(block[place], ast.If | ast.For | ast.While):
                        join_idioms(getattr(block[place], field))
                place += 1
                continue
        first.value = ast.copy_location(made, first)
        first.end_lineno, first.end_col_offset = second.end_lineno, second.end_col_offset
        made.end_lineno, made.end_col_offset = second.end_lineno, second.end_col_offset
        del block[place + 1]


def list_sets(node: ast.AST) -> None:
    """`{... for ...}` becomes `set([... for ...])`, of which more can be asked."""
    for child in list(children(node)):
        list_sets(child)
        if type(child) is ast.SetComp:
            listed = ast.copy_location(ast.ListComp(child.elt, child.generators), child)
            replace(
                node, child, ast.copy_location(Nodes(child).call(Nodes(child).name("set"), listed), child)
            )


def _sets_a_name(node: ast.AST) -> bool:
    return any(type(part) is ast.NamedExpr for part in ast.walk(node))


class Rewriter:
    def __init__(self, outline: Outline, plan: Plan) -> None:
        self._outline = outline
        self._plan = plan
        self._questions = Questions(outline, plan.deciding)
        self.helpers: dict[str, ast.FunctionDef] = {}
        """Inner functions. Each step that uses one defines it afresh, so that it sees the step's variables."""
        self.walked: Unmergeable | None = None
        self.bags: set[str] = set(getattr(outline.function, "bags", ()))
        self._changes: list[tuple[Any, Any, Any]] = []

    def rewrite(self) -> None:
        outline = self._outline
        for statement in outline.statements:
            if type(statement) is ast.FunctionDef and self._is_helper(statement):
                self.helpers[statement.name] = statement
        lists = (
            store.id
            for stores in outline.stores.values()
            for store in stores[:1]
            if _holds_list(outline, store)
        )
        self.bags.update(filter(self._questions.is_bag, list(lists)))
        self._look(outline.function)
        self._drop_words()
        # Nothing is changed until all is decided, since the questions follow the tree as it was.
        for old, new, holder in self._changes:
            replace(holder, old, new() if callable(new) else new)
        for helper in self.helpers.values():
            if helper in outline.parents:
                replace(outline.parents[helper], helper, ast.Pass(**Nodes(helper).at))

    def _is_helper(self, function: ast.FunctionDef) -> bool:
        outline, given = self._outline, function.args
        defaults = [value for value in given.defaults + given.kw_defaults if value]
        if function.decorator_list or any(type(value) is not ast.Constant for value in defaults):
            return False
        if len(outline.stores[function.name]) > 1 or function.name in outline.given:
            return False
        loads = outline.loads[function.name]
        if not all(outline.follows(load, function) or function in outline.above(load) for load in loads):
            return False
        function.returns = None
        for parameter in (*given.posonlyargs, *given.args, *given.kwonlyargs):
            parameter.annotation = None
        return True

    def _drop_words(self) -> None:
        """A label or a note cannot move the odds, so it must not keep the values that it shows alive."""
        outline = self._outline
        for name in outline.dice:
            for load in outline.loads[name]:
                call = outline.parents[outline.parents[load]]
                place = _LABEL_PLACES.get(outline.verb(call))
                if place is None or load in outline.enclosed:
                    continue
                words = call.args[place : place + 1]
                if not (words and _is_text(words[0])):
                    continue
                call.args[place] = Nodes(call).constant("")
                if not place and len(call.args) == 1 and type(said := outline.parents[call]) is ast.Expr:
                    replace(outline.parents[said], said, ast.Pass(**Nodes(said).at))

    def _look(self, node: Any) -> None:
        """Note the changes below a node, the innermost first."""
        outline = self._outline
        for child in children(node):
            if child not in outline.drawing:
                continue
            if isinstance(child, ast.FunctionDef | ast.Lambda):
                continue
            if isinstance(child, COMPREHENSIONS):
                self._look_at_comprehension(child)
                continue
            self._look(child)
            self._route(child, node)

    def _route(self, call: Any, holder: ast.AST) -> None:
        outline = self._outline
        if call not in outline.draws:
            return
        make, verb = Nodes(call), outline.verb(call)
        if verb in ("pool", "deal"):
            asked = self._as_nodes(self._questions.about(call, RISING) or [], make)
            call.args[:0], call.func = [asked, call.func], make.member(".run", "hand")
        elif not verb and not (type(call.func) is ast.Attribute and RUN in names_in(call.func)):
            call.args[:0], call.func = [call.func], make.member(".run", "call")

    def _look_at_comprehension(self, listed: Any) -> None:
        outline = self._outline
        first, consumer = listed.generators[0], outline.parents[listed]
        inner = [part for part in children(listed) if part is not first] + first.ifs
        if isinstance(first.iter, COMPREHENSIONS) and first.iter in outline.drawing:
            self._look_at_comprehension(first.iter)
        elif first.iter in outline.drawing:
            self._look(first.iter)
            self._route(first.iter, first)
        if not any(part in outline.drawing for part in inner):
            return
        way = ""
        if outline.is_builtin(consumer, *_EAGER, "any", "all") and consumer.args == [listed]:
            way = consumer.func.id
        if way in ("any", "all") and type(listed) is not ast.GeneratorExp:
            way = ""
        is_lazy = type(listed) is ast.GeneratorExp and not way and not self._is_read_at_once(listed)
        if is_lazy or _sets_a_name(listed) or (way and any(name.arg == "key" for name in consumer.keywords)):
            if type(listed) is ast.GeneratorExp or _sets_a_name(listed):
                self.walked = Unmergeable(
                    "its dice are rolled only as something else asks for them", listed.lineno
                )
                return
            way = ""
        is_list = isinstance(listed, ast.ListComp | ast.GeneratorExp)
        if not is_list or (way == "sum" and (self._plan.cautious or consumer.keywords)):
            way = ""
        is_single = len(listed.generators) == 1 and type(first.target) is ast.Name
        is_single = is_single and not (self._plan.deciding or self._plan.cautious)
        is_alike = is_list and is_single and first.target.id not in names_in(*inner)
        if is_alike and way == "sum":
            self._changes.append((consumer, lambda: self._total(listed), outline.parents[consumer]))
        elif is_alike and not first.ifs and way not in ("any", "all") and (asked := self._asked(listed)):
            self._changes.append((listed, lambda: self._several(listed, asked), consumer))
        elif way in ("sum", "any", "all"):
            self._changes.append((consumer, lambda: self._loop(listed, way), outline.parents[consumer]))
        else:
            is_bag = is_list and self._questions.ignores_order(listed)
            keep = way if way in ("max", "min") else "bag" if is_bag else "list"
            is_mapped = is_list and keep == "list" and is_single and not first.ifs
            write = self._mapped if is_mapped else partial(self._loop, way=keep)
            self._changes.append((listed, partial(write, listed), consumer))

    def _is_read_at_once(self, generator: ast.AST) -> bool:
        match self._outline.parents[generator]:
            case ast.Starred() | ast.Assign([ast.Tuple() | ast.List()]):
                return type(self._outline.parents[generator]) is ast.Starred
            case ast.Call(ast.Name(name), [_], []) if self._outline.is_outside(name):
                return getattr(self._outline.globals.get(name), "__module__", "") == "collections"
        return False

    def _asked(self, listed: ast.AST) -> ast.expr | None:
        asked = self._questions.about(listed, AS_ROLLED)
        return None if asked is None else self._as_nodes(asked, Nodes(listed))

    def _as_nodes(self, asked: list[HandQuestion], make: Nodes) -> ast.expr:
        return make.tuple(
            make.tuple([make.constant(one.kind), one.detail or make.constant(None)]) for one in asked
        )

    def _define(self, listed: Any, parameters: list[str], body: list[ast.stmt]) -> ast.Name:
        make, name = Nodes(listed), f".each{listed.lineno}.{listed.col_offset}"
        self.helpers[name] = make.define(name, parameters, body)
        return make.name(name)

    def _counted(self, call: ast.Call) -> ast.Call:
        self._outline.draws.add(call)
        return call

    def _total(self, listed: Any) -> ast.expr:
        make, first, item = Nodes(listed), listed.generators[0], listed.elt
        for test in reversed(first.ifs):
            item = make.either(test, item, make.constant(0))
        return self._counted(make.support("total", self._define(listed, [], [make.give(item)]), first.iter))

    def _several(self, listed: Any, asked: ast.expr) -> ast.expr:
        make = Nodes(listed)
        one = self._define(listed, [], [make.give(listed.elt)])
        return self._counted(make.support("several", one, listed.generators[0].iter, asked))

    def _mapped(self, listed: Any) -> ast.expr:
        """If the order matters, no two lists can merge, but the paths to each item can."""
        first = listed.generators[0]
        one = self._define(listed, [first.target.id], [Nodes(listed).give(listed.elt)])
        return self._counted(Nodes(listed).support("mapped", one, first.iter))

    def _loop(self, listed: Any, way: str) -> ast.expr:
        """The comprehension as a function with a loop, which is then lifted as any other."""
        make = Nodes(listed)
        kept = make.name(".kept")
        turn: list[ast.stmt]
        if type(listed) is ast.DictComp:
            item: ast.expr = make.tuple([listed.key, listed.value])
        else:
            item = listed.elt
        if way in ("any", "all"):
            before: Any = make.constant(way == "all")
            turn = [
                make.when(
                    item if way == "any" else make.negation(item), make.give(make.constant(way == "any"))
                )
            ]
        elif way == "sum":
            before, turn = make.constant(0), [make.add(".kept", item)]
        else:
            before, turn = make.listed(), [make.do(make.call(make.member(".kept", "append"), item))]
            if way in ("max", "min"):
                turn.append(make.assign(".kept", make.listed([make.call(make.name(way), kept)])))
        for place, loop in reversed(list(enumerate(listed.generators))):
            for test in reversed(loop.ifs):
                turn = [make.when(test, *turn)]
            turn = [make.each(loop.target, loop.iter if place else make.name(".items"), *turn)]
        name = self._define(listed, [".items"], [make.assign(".kept", before), *turn, make.give(kept)])
        self.helpers[name.id].bags = {".kept"} if way == "bag" else set()  # type: ignore[attr-defined]
        call = self._counted(
            make.support(
                "call" if way in ("any", "all") or self._plan.cautious else "over",
                name,
                listed.generators[0].iter,
            )
        )
        if way == "sum":
            return make.support("whole", call)
        if isinstance(listed, ast.SetComp | ast.DictComp):
            return make.support("as_set" if type(listed) is ast.SetComp else "as_dict", call)
        return call


def _holds_list(outline: Outline, store: ast.AST) -> bool:
    return type(store) is ast.Name and type(getattr(outline.parents[store], "value", None)) in (
        ast.List,
        ast.ListComp,
        ast.Call,
    )


def _is_text(node: Any) -> bool:
    return (
        type(node.value) is str
        if type(node) is ast.Constant
        else type(node) is ast.JoinedStr and _is_wording(node)
    )


def _is_wording(node: ast.AST) -> bool:
    """Whether the text is sure to be made without an error or a change."""
    match node:
        case ast.FormattedValue(value, _, None) | ast.BinOp(
            value, ast.Add() | ast.Sub(), ast.Constant(int())
        ):
            return _is_wording(value)
    return isinstance(node, _WORDING) and all(map(_is_wording, children(node)))
