"""Finds all that a function asks of a hand of dice, so that hands which answer alike can be dealt as one."""

import ast
from collections import Counter
from typing import Any, NamedTuple

from hearthrule.engine.program.nodes import Nodes
from hearthrule.engine.program.outline import Outline, children, end, names_in, start

RISING, FALLING, AS_ROLLED = 1, -1, 0
HELD = ".held"
"""Starts the name of the list of dice that a reroll keeps."""

_LISTS = (ast.ListComp, ast.GeneratorExp)
_ADDING = ("score", "classes")
"""Questions whose answer for a hand is the sum of those for its parts."""
_SAFE_OPERATORS = (ast.Add, ast.Sub, ast.Mult)


class HandQuestion(NamedTuple):
    kind: str
    """`score`: a sum over the dice. `classes`: how many give each value of `detail`.
    `ranks`, `total`: the dice at some ranks, or their sum. `widest`: the
    largest set. `sets`: the sizes of all. `faces`: which dice there are. `order`: that, and in what order."""
    detail: ast.expr | None = None
    """A function of a face for `score` and `classes`, of the list of ranks for `ranks` and `total`."""
    names: frozenset[str] = frozenset()
    """The variables that `detail` reads, ahead of the place where the function itself does."""
    use: ast.AST | None = None
    is_safe: bool = True
    """Whether the dice may be in any order even if `detail` cannot be worked out ahead."""


FACES, ORDER = [HandQuestion("faces")], [HandQuestion("order")]


class Questions:
    def __init__(self, outline: Outline, deciding: bool) -> None:
        self._outline = outline
        self._deciding = deciding
        self._open: set[str] = set()

    def about(self, hand: ast.AST, order: int) -> list[HandQuestion] | None:
        """What is asked of the value of this expression. It is `None` if the order of rolling matters."""
        outline = self._outline
        statement = next(node for node in outline.above(hand) if isinstance(node, ast.stmt))
        asked = self._asked(hand, order)
        last = max((end(one.use) for one in asked if one.use), default=(0, 0))
        reach = next((end(later) for later in outline.block_of(statement) if end(later) >= last), last)
        settled = []
        for question in asked:
            changes = [store for name in question.names for store in outline.stores.get(name, ())]
            if question.names & outline.shared or any(
                start(statement) <= start(at) < reach for at in changes
            ):
                settled += FACES if question.is_safe else ORDER
            else:
                settled.append(question)
        kinds = {question.kind for question in settled}
        if "order" in kinds and order == AS_ROLLED:
            return None
        # A table of best choices shows whole hands, and not one that stands for others.
        return FACES if self._deciding or kinds & {"faces", "order"} else settled

    def is_bag(self, name: str) -> bool:
        """Whether a variable only ever holds a list of its own, whose order makes no difference."""
        outline = self._outline
        for store in outline.stores[name]:
            match outline.parents[store]:
                case ast.Assign([ast.Name()], ast.List() | ast.ListComp()) | ast.AugAssign(op=ast.Add()):
                    continue
                case ast.Assign([ast.Name()], value) if outline.is_builtin(value, "list", "sorted"):
                    continue
                case ast.Assign([ast.Name()], ast.BinOp(ast.Name(held))) if held.startswith(HELD):
                    continue
            return False
        return name not in outline.given and is_blind(self._of_variable(name, None, AS_ROLLED))

    def ignores_order(self, node: ast.AST) -> bool:
        return is_blind(self._asked(node, AS_ROLLED))

    def _asked(self, node: Any, order: int) -> list[HandQuestion]:
        outline = self._outline
        use, make = outline.parents[node], Nodes(node)
        match use:
            case ast.Assign([ast.Name(name)]):
                return self._of_variable(name, use, order)
            case ast.Call(_, [first]) if first is node:
                return self._of_call(use, order)
            case ast.Attribute(_, "count") if len(getattr(call := outline.parents[use], "args", ())) == 1:
                return self._widest(call, node) or self._equal(call.args[0], call)
            case ast.Attribute(_, "append" | "extend" | "remove") if type(outline.parents[use]) is ast.Call:
                return FACES
            case ast.Compare(face, [ast.In() | ast.NotIn()], [hand]) if hand is node:
                return self._equal(face, use)
            case ast.Subscript(hand, index, ast.Load()) if hand is node and order:
                if not self._is_harmless(index):
                    return FACES
                ranks: ast.expr = make.name(".ranks")
                if order == FALLING:
                    ranks = make.item(ranks, ast.Slice(None, None, make.constant(-1), **make.at))
                is_summed = outline.is_builtin(outline.parents[use], "sum")
                detail = make.function_of(".ranks", make.item(ranks, index))
                return [
                    HandQuestion("total" if is_summed else "ranks", detail, frozenset(names_in(index)), use)
                ]
            case ast.keyword("without") if outline.verb(outline.parents[use]) == "deal":
                return FACES
            case ast.comprehension(iter=items) if items is node:
                return self._of_comprehension(outline.parents[use])
            case ast.For(iter=items) if items is node:
                return self._of_loop(use)
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test) if (
                test is node
            ):
                return []
            case ast.BinOp(op=ast.Add()) | ast.Starred() | ast.List():
                holder = use if type(use) is not ast.Starred else outline.parents[use]
                is_flat = type(use) is ast.BinOp or (type(use) is ast.Starred and type(holder) is ast.List)
                asked = self._asked(holder, AS_ROLLED) if is_flat else ORDER
                if not is_blind(asked):
                    return ORDER
                return asked if all(one.kind in _ADDING and not one.names for one in asked) else FACES
        return ORDER

    def _of_variable(self, name: str, assignment: ast.AST | None, order: int) -> list[HandQuestion]:
        outline = self._outline
        loads = outline.loads[name]
        if name in outline.given or any(load in outline.enclosed for load in loads):
            return ORDER
        if name in self._open:
            return FACES
        is_fixed = assignment and len(outline.stores[name]) == 1
        is_fixed = assignment and is_fixed and all(outline.follows(load, assignment) for load in loads)
        self._open.add(name)
        asked = [question for load in loads for question in self._asked(load, order)]
        self._open.discard(name)
        if is_fixed:
            return asked
        if not is_blind(asked):
            return ORDER
        is_replaced = all(type(outline.parents[store]) is ast.Assign for store in outline.stores[name])
        return asked if is_replaced and not any(question.names for question in asked) else FACES

    def _of_call(self, call: Any, order: int) -> list[HandQuestion]:
        outline, make = self._outline, Nodes(call)
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        if outline.is_builtin(call, "len"):
            return []
        if outline.is_builtin(call, "max", "min") and options.keys() <= {"default"}:
            ends = ast.Slice(make.constant(-1), None, None, **make.at)
            if call.func.id == "min":
                ends = ast.Slice(None, make.constant(1), None, **make.at)
            return [HandQuestion("ranks", make.function_of(".ranks", make.item(make.name(".ranks"), ends)))]
        if outline.is_builtin(call, "sorted") and options.keys() <= {"reverse"}:
            falls = options.get("reverse", make.constant(False))
            asked = (
                self._asked(call, FALLING if falls.value else RISING)
                if type(falls) is ast.Constant
                else ORDER
            )
            return asked if is_blind(asked) else FACES
        if options:
            return ORDER
        if outline.is_builtin(call, "sum"):
            return [HandQuestion("score", make.function_of(".face", make.name(".face")))]
        if outline.is_builtin(call, "any", "all"):
            return [HandQuestion("score", make.function_of(".face", make.negation(make.name(".face"))))]
        if outline.is_builtin(call, "list", "tuple"):
            return self._asked(call, order)
        if outline.is_builtin(call, "set"):
            if outline.is_builtin(outline.parents[call], "len"):
                return [HandQuestion("sets")]
            return self._widest_over(call) or (FACES if self.ignores_order(call) else ORDER)
        match call.func:
            case ast.Name(name) if outline.is_outside(name) and outline.globals.get(name) is Counter:
                return self._of_counter(call)
        return ORDER

    def _of_counter(self, counter: ast.AST) -> list[HandQuestion]:
        outline = self._outline
        use = outline.parents[counter]
        match use:
            case ast.Assign([ast.Name(name)]) if len(outline.stores[name]) == 1 and name not in outline.given:
                loads = outline.loads[name]
                if all(outline.follows(load, use) and load not in outline.enclosed for load in loads):
                    return [question for load in loads for question in self._of_counter(load)]
            case ast.Subscript(value, face, ast.Load()) if value is counter:
                return self._equal(face, use)
            case ast.Attribute(_, "values") if type(call := outline.parents[use]) is ast.Call:
                if outline.is_builtin(outer := outline.parents[call], "max") and len(outer.args) == 1:
                    is_plain = all(keyword.arg == "default" for keyword in outer.keywords)
                    return [HandQuestion("widest")] if is_plain else ORDER
                return [HandQuestion("sets")] if self.ignores_order(call) else ORDER
        return [HandQuestion("sets")] if outline.is_builtin(use, "len") else ORDER

    def _widest(self, count: ast.AST, hand: ast.AST) -> list[HandQuestion]:
        """`max(hand.count(face) for face in ...)`, over the hand itself or a range that has all its faces."""
        outline = self._outline
        listed = outline.parents[count]
        most = outline.parents[listed]
        if not (isinstance(listed, _LISTS) and outline.is_builtin(most, "max") and not most.keywords):
            return []
        match listed.elt, listed.generators, most.args, hand:
            case ast.Call(_, [ast.Name(one)]), [ast.comprehension(ast.Name(face), among, [])], [_], ast.Name(
                name
            ):
                faces: Any = among.args[0] if outline.is_builtin(among, "set") and among.args else among  # type: ignore[attr-defined]
                if listed.elt is count and one == face != name:
                    if type(faces) is ast.Name and faces.id == name:
                        return [HandQuestion("widest")]
                    if outline.is_builtin(among, "range") and self._is_harmless(among):
                        detail = Nodes(among).function_of(".face", among)
                        return [HandQuestion("widest", detail, frozenset(names_in(among)), most)]
        return []

    def _widest_over(self, faces: ast.AST) -> list[HandQuestion]:
        """The other mention of the hand in that same expression."""
        match self._outline.parents[self._outline.parents[faces]]:
            case ast.ListComp(ast.Call(ast.Attribute(hand, "count")) as count) | ast.GeneratorExp(
                ast.Call(ast.Attribute(hand, "count")) as count
            ) if names_in(hand) <= names_in(faces):
                return self._widest(count, hand)
        return []

    def _equal(self, face: ast.expr, use: ast.AST) -> list[HandQuestion]:
        if not self._is_harmless(face):
            return FACES
        make = Nodes(use)
        test = make.comparison(make.name(".face"), ast.Eq(), face)
        return [HandQuestion("score", make.function_of(".face", test), frozenset(names_in(face)), use)]

    def _of_comprehension(self, listed: Any) -> list[HandQuestion]:
        outline, make = self._outline, Nodes(listed)
        if not isinstance(listed, _LISTS) or len(listed.generators) > 1:
            return ORDER
        target, items, tests = (getattr(listed.generators[0], part) for part in ("target", "iter", "ifs"))
        if widest := self._widest_over(items):
            return widest
        if type(target) is not ast.Name:
            return ORDER
        consumer, parts = outline.parents[listed], [listed.elt, *tests]
        is_safe = all(self._is_safe(part, target.id) for part in parts)
        is_whole = type(listed.elt) in (ast.Compare, ast.Constant) or names_in(listed.elt) <= {target.id}
        score: ast.expr | None = None
        if outline.is_builtin(consumer, "sum", "len", "any", "all") and len(consumer.args) == 1:
            truth = make.either(listed.elt, make.constant(1), make.constant(0))
            counted = make.item(make.tuple([listed.elt, make.constant(1)]), make.constant(1))
            scores = {"sum": listed.elt, "len": counted, "any": truth, "all": make.negation(listed.elt)}
            score, is_safe = scores[consumer.func.id], is_safe and (is_whole or consumer.func.id != "sum")
        if score and not consumer.keywords and all(map(self._is_harmless, parts)):
            for test in reversed(tests):
                score = make.either(test, score, make.constant(0))
            names = frozenset(names_in(*parts) - {target.id})
            return [HandQuestion("score", make.function_of(target.id, score), names, consumer, is_safe)]
        is_made_of_dice = is_whole or all(
            type(part) is not ast.Name for part in _values_of(listed.elt, target.id)
        )
        is_used_at_once = type(listed) is ast.ListComp or type(consumer) is ast.Call
        is_at_once = is_used_at_once and not outline.is_builtin(consumer, "enumerate", "zip", "map", "iter")
        if not (is_safe and is_made_of_dice and is_at_once and self.ignores_order(listed)):
            return ORDER
        if not all(map(self._is_harmless, parts)):
            return FACES
        value: ast.expr = make.tuple([listed.elt])
        for test in reversed(tests):
            value = make.either(test, value, make.tuple([]))
        names = frozenset(names_in(*parts) - {target.id})
        return [HandQuestion("classes", make.function_of(target.id, value), names, listed)]

    def _of_loop(self, loop: Any) -> list[HandQuestion]:
        """A loop that only adds to whole numbers asks for one score for each of its additions."""
        outline, make = self._outline, Nodes(loop)
        if type(loop.target) is not ast.Name:
            return ORDER
        face, scores, counters = loop.target.id, [], set()
        pending: list[tuple[Any, list[ast.expr]]] = [(statement, []) for statement in loop.body]
        while pending:
            statement, tests = pending.pop()
            match statement:
                case ast.If(test, yes, no):
                    scores.append((make.either(test, make.constant(0), make.constant(0)), tests))
                    pending += [(inner, [*tests, test]) for inner in yes]
                    pending += [(inner, [*tests, make.negation(test)]) for inner in no]
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), value):
                    counters.add(name)
                    scores.append((value, tests))  # type: ignore[arg-type]
                case _:
                    return ORDER
        asked = []
        for score, tests in scores:
            for test in reversed(tests):
                score = make.either(test, score, make.constant(0))
            names = frozenset(names_in(score) - {face})
            if names & counters or not self._is_harmless(score):
                return ORDER
            asked.append(HandQuestion("score", make.function_of(face, score), names, loop, is_safe=False))
        is_whole = all(self._is_whole_count(name, loop) for name in counters)
        return asked if is_whole and all(self._is_bound(load) for load in outline.loads[face]) else ORDER

    def _is_whole_count(self, name: str, loop: ast.AST) -> bool:
        outline = self._outline
        return name not in outline.given and all(
            loop in outline.above(store)
            or type(getattr(getattr(outline.parents[store], "value", None), "value", None)) is int
            for store in outline.stores[name]
        )

    def _is_bound(self, load: ast.Name) -> bool:
        """Whether a name is read only inside a loop or comprehension that sets it."""
        for node in self._outline.above(load):
            loops = [node] if type(node) is ast.For else getattr(node, "generators", ())
            if any(load.id in names_in(loop.target) - names_in(loop.iter) for loop in loops):
                return type(node) is not ast.For or start(load) < end(node.body[-1])
        return False

    def _is_harmless(self, node: ast.AST) -> bool:
        """Whether it can be worked out ahead, and more than once."""
        if node in self._outline.drawing or isinstance(node, ast.NamedExpr | ast.Lambda | ast.Starred):
            return False
        return all(map(self._is_harmless, children(node)))

    def _is_safe(self, node: Any, face: str) -> bool:
        """Whether it can neither fail for just some faces, nor change anything."""
        match node:
            case ast.Name():
                return True
            case ast.Constant(value):
                return type(value) is not float
            case ast.BinOp(op=operator) if not isinstance(operator, _SAFE_OPERATORS):
                is_division = isinstance(operator, ast.FloorDiv | ast.Mod) and face not in names_in(
                    node.right
                )
                return is_division and self._is_safe(node.left, face)
            case ast.Call(ast.Attribute(ast.Name(), "count"), [one], []):
                return self._is_safe(one, face)
            case ast.Call(_, arguments, []):
                is_known = self._outline.verb(node) in ("roll", "check") and not self._deciding
                is_known = is_known or self._outline.is_builtin(node, "min", "max", "abs")
                return is_known and all(self._is_safe(argument, face) for argument in arguments)
            case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Compare() | ast.IfExp() | ast.Tuple():
                return all(self._is_safe(child, face) for child in children(node))
        return False


def is_blind(asked: list[HandQuestion]) -> bool:
    return all(question.kind != "order" and question.is_safe for question in asked)


def _values_of(node: Any, face: str) -> list[Any]:
    """The parts, other than the face, that an expression's value is made of."""
    if type(node) is ast.IfExp:
        return _values_of(node.body, face) + _values_of(node.orelse, face)
    if type(node) is ast.BinOp:
        return _values_of(node.left, face) + _values_of(node.right, face)
    return [] if type(node) is ast.Name and node.id == face else [node]
