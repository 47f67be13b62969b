"""Parses an expression's operators, functions and names into a tree."""

import re
from collections.abc import Hashable
from fractions import Fraction

from hearthrule.dice.arithmetic import simplest
from hearthrule.dice.leftovers import leftover
from hearthrule.dice.scanner import NUMBER, WORD, Scanner
from hearthrule.dice.syntax import (
    MAX_DEPTH,
    MAX_LENGTH,
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Name,
    Node,
    Pool,
    Same,
    Sharing,
    Tree,
    shape_of,
    unlabelled,
)
from hearthrule.dice.terms import DIE_LETTER, TermReader
from hearthrule.errors import NotationError, did_you_mean

_LABEL = re.compile(r"\s*\[([^\[\]]*)\]")
_SIGN = re.compile(r"\s*([-+])")
_TIMES = re.compile(r"\s*(//|[*/%]|x(?![^\W\d])|x(?=[dw][0-9%]))")
_EDGE = re.compile(r"\s*(adv(?:antage)?|dis(?:advantage)?)\b")
_KEYWORD = {word: re.compile(rf"\s*{word}\b") for word in ("or", "and", "not")}
_KEEP = re.compile(r"k[hl0-9]|[dp][hl]")
FUNCTIONS = {
    "floor": "floor(1d6/2)",
    "ceil": "ceil(1d6/2)",
    "round": "round(1d6/2)",
    "trunc": "trunc((1d6-4)/2)",
    "abs": "abs(1d6-1d6)",
    "min": "min(1d6, 1d8)",
    "max": "max(1d6-1, 1)",
    "if": "if(d20 >= 11, 1d8, 0)",
    "count": "count(10d10 >= 8)",
    "pool": "pool(4d6, 3d8)kh3",
    "same": "same(d6) * same(d6)",
    "fresh": "fresh(hit) + fresh(hit)",
}
_OF_HANDS = ("deal", "highest", "lowest", "matches", "nth", "size")
_ALSO_NAMES = ("trunc", "same", "fresh")
"""Saved rules may have parameters with these names, so only a bracket makes them functions."""


def parse(text: str) -> Tree:
    if len(text) > MAX_LENGTH:
        raise NotationError(text, MAX_LENGTH, f"That is past the limit of {MAX_LENGTH:,} characters.")
    if not text.strip():
        raise NotationError(text, 0, "The expression is empty.", (("1d20+5", ""), ("4d6kh3", "")))
    parser = Parser(Scanner(text), {})
    tree = parser.whole()
    # `adv` comes after the d20 that it changes, so a second reading applies it.
    return Parser(Scanner(text), parser.edges).whole() if parser.edges else tree


class Parser:
    """Rules in words extend it, with terms of their own."""

    def __init__(self, scanner: Scanner, edges: dict[int, str]) -> None:
        self.scanner = scanner
        self.terms = TermReader(self.scanner, self._bracketed, edges)
        self.depth = 0
        self.last_dice: Pool | Group | None = None
        self._shared: dict[Hashable, Same] = {}
        self.edges: dict[int, str] = {}
        self.names: list[Name] = []

    def whole(self) -> Tree:
        root = self.expression()
        self.scanner.skip_space()
        if self.scanner.next:
            raise leftover(self.scanner, self.names, self.last_dice)
        return Tree(root, self.names, self.terms.sizes)

    def expression(self) -> Node:
        root = self.logic("or")
        return Sharing(tuple(self._shared.values()), root) if self._shared else root

    def logic(self, word: str) -> Node:
        items: list[Node] = []
        while not items or self.scanner.take(_KEYWORD[word]):
            items.append(self.logic("and") if word == "or" else self._test())
        return Call(word, tuple(items)) if len(items) > 1 else items[0]

    def _test(self) -> Node:
        scanner = self.scanner
        if scanner.take(_KEYWORD["not"]):
            self.descend()
            negated = Call("not", (self._test(),))
            self.depth -= 1
            return negated
        left = self.sum()
        comparison, at = self._comparison(counting=False)
        if comparison is None:
            return left
        right = self.sum()
        again, again_at = self._comparison(counting=False)
        if again:
            problem = "Two comparisons in a row are unclear. Join two tests with and."
            raise scanner.error(problem, again_at)
        return Chain(left, ((comparison, right, at),))

    def _comparison(self, counting: bool) -> tuple[str | None, int]:
        scanner = self.scanner
        before = scanner.at
        scanner.skip_space()
        at = scanner.at
        comparison = scanner.take_comparison()
        dice = self.last_dice
        if comparison is None:
            scanner.at = before
        elif dice and dice.span[1] == at:
            self._check_touching(dice, comparison, at, counting)
        return comparison, at

    def _check_touching(self, dice: Pool | Group, comparison: str, at: int, counting: bool) -> None:
        scanner = self.scanner
        end = scanner.at
        strict = comparison in ("<", ">")
        several = not counting and _gives_several(dice)
        if not (strict or several):
            return
        before, after = scanner.text[:at], scanner.text[end:].lstrip()
        offers = [
            (f"{before} {comparison} {after}", "to leave that number out" if strict else "to test the total")
        ]
        if strict:
            offers.append((f"{before} {comparison}= {after}", "to include that number"))
        if several:
            self.sum()
            bar = scanner.text[end : scanner.at].strip()
            counts = {comparison: "to count the dice that pass"}
            if strict:
                counts[comparison + "="] = "to count them with that number included, as Roll20 does"
            for mark, meaning in counts.items():
                counted = f"count({scanner.text[dice.span[0] : at]} {mark} {bar})"
                offers.append((scanner.replaced(dice.span[0], scanner.at, counted), meaning))
        raise scanner.error(
            f"Against dice, Roll20 reads {comparison} as {comparison}=. Other tools do not."
            if strict
            else "This tests the total in some dice tools, and each die in others.",
            at,
            *offers,
        )

    def sum(self) -> Node:
        first = self._product()
        rest = []
        while sign := self.scanner.take(_SIGN):
            rest.append((sign[1], self._product(), sign.start(1)))
        return Chain(first, tuple(rest)) if rest else first

    def _product(self) -> Node:
        first = self._signed()
        rest = []
        while mark := self.scanner.take(_TIMES):
            rest.append((mark[1].replace("x", "*"), self._signed(), mark.start(1)))
        return Chain(first, tuple(rest)) if rest else first

    def _signed(self) -> Node:
        scanner = self.scanner
        negative = False
        while sign := scanner.take(_SIGN):
            negative ^= sign[1] == "-"
        node = self.term()
        self._edge()
        if label := scanner.take(_LABEL):
            node = Labelled(node, scanner.text[slice(*label.span(1))].strip())
            self._edge()
        if not negative:
            return node
        return Constant(-node.value) if isinstance(node, Constant) else Call("neg", (node,))

    def _edge(self) -> None:
        scanner = self.scanner
        if found := scanner.take(_EDGE):
            keep = "kh" if found[1].startswith("adv") else "kl"
            if len(self.terms.lone_d20s) != 1:
                problem = f"{found[1]} needs exactly one plain d20 before it."
                raise scanner.error(problem, found.start(1), (f"2d20{keep}1+5", "spelled out"))
            self.edges[self.terms.lone_d20s.pop()] = keep

    def term(self) -> Node:
        scanner = self.scanner
        scanner.skip_space()
        start = scanner.at
        node: Node
        if number := scanner.take(NUMBER):
            node = Constant(simplest(Fraction(number[0])) if "." in number[0] else int(number[0]))
            if "." in number[0] and scanner.sees(DIE_LETTER):
                raise scanner.error("The number of dice must be whole.", start)
        elif scanner.sees(DIE_LETTER):
            node = Constant(1)
        elif scanner.next in ("(", "{"):
            closing = ")" if scanner.next == "(" else "}"
            items = self.items(closing)
            if len(items) > 1 or closing == "}" or scanner.sees(_KEEP):
                self.last_dice = self.terms.group(items, start)
                return self.last_dice
            node = items[0]
        elif word := scanner.take(WORD):
            return self.word(word)
        else:
            raise self._no_term()
        if scanner.take(DIE_LETTER):
            node = self.last_dice = self.terms.pool(node, start)
        return node

    def _bracketed(self) -> Node:
        at = self.scanner.at
        items = self.items(")")
        if len(items) > 1:
            raise self.scanner.error(
                "These brackets hold one number. Custom faces go in braces: d{1,3,5}.", at
            )
        return items[0]

    def items(self, closing: str) -> list[Node]:
        """Read from an opening bracket to its closing one."""
        self.descend()
        self.scanner.at += 1
        items = [self.logic("or")]
        while self.scanner.take_mark(","):
            items.append(self.logic("or"))
        self.scanner.close(closing)
        self.depth -= 1
        return items

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.scanner.error(f"That is past the limit of {MAX_DEPTH} levels deep.", self.scanner.at)

    def word(self, word: re.Match[str]) -> Node:
        scanner = self.scanner
        if scanner.take_mark("("):
            scanner.at -= 1
            return self.call(word[0], word.start())
        if word[0] in FUNCTIONS and word[0] not in _ALSO_NAMES:
            raise scanner.error(f"{word[0]} is a function.", word.end(), (FUNCTIONS[word[0]], "for example"))
        if word[0] in (*_KEYWORD, "adv", "dis") or not word[0].isidentifier():
            raise scanner.error("A number, dice or a name is needed here.", word.start())
        self.names.append(Name(word[0].lower(), word.span()))
        return self.names[-1]

    def call(self, function: str, at: int) -> Node:
        scanner = self.scanner
        if function not in FUNCTIONS:
            hint = " A rule in words has it." if function in _OF_HANDS else did_you_mean(function, FUNCTIONS)
            raise scanner.error(f"There is no function {function}.{hint}", at)
        if function == "count":
            return self.count(at)
        items = self.items(")")
        if function == "pool":
            self.last_dice = self.terms.group(items, at, mixed=True)
            return self.last_dice
        wanted = {"if": 3, "min": max(2, len(items)), "max": max(2, len(items))}.get(function, 1)
        if len(items) != wanted:
            amount = {1: "one value", 2: "two or more values", 3: "a test and two values"}[wanted]
            raise scanner.error(f"{function} takes {amount}.", at, (FUNCTIONS[function], "for example"))
        if function in ("same", "fresh"):
            return self._settled(function, items[0], at)
        return Call(function, tuple(items))

    def _settled(self, function: str, inner: Node, at: int) -> Node:
        if self.names and inner is self.names[-1]:
            self.names[-1] = inner = self.names[-1]._replace(is_settled=True)
        if function == "fresh":
            return inner
        # A later `adv` could change only one copy of a shared d20.
        self.terms.lone_d20s = [start for start in self.terms.lone_d20s if start < at]
        return self._shared.setdefault(shape_of(inner), Same(len(self._shared), inner))

    def count(self, at: int) -> Node:
        dice, comparison, threshold = self.counted()
        if not comparison or not isinstance(unlabelled(dice), Pool | Group):
            raise self.scanner.error(
                "count takes some dice, a comparison and a number.",
                at,
                (FUNCTIONS["count"], "for dice of one kind"),
                ("count(pool(3d6, 2d8) >= 5)", "for mixed dice"),
            )
        return Count(dice, comparison, threshold)

    def counted(self) -> tuple[Node, str | None, Node]:
        """What stands in the brackets of `count`."""
        self.descend()
        self.scanner.at += 1
        dice = threshold = self.sum()
        comparison, _ = self._comparison(counting=True)
        if comparison:
            threshold = self.sum()
            self.scanner.close(")")
        self.depth -= 1
        return dice, comparison, threshold

    def _no_term(self) -> NotationError:
        scanner = self.scanner
        if scanner.next:
            return scanner.error("A number, dice or a name is needed here.", scanner.at)
        return scanner.error(
            "The expression stops too soon.", scanner.at, (scanner.text.rstrip() + "1", "for example")
        )


def _gives_several(dice: Pool | Group) -> bool:
    if any(m.kind in ("kh", "kl") and m.argument == Constant(1) for m in dice.modifiers):
        return False
    if isinstance(dice, Group):
        return dice.mixed or len(dice.items) > 1
    return dice.size != Constant(1) or any(m.kind in ("!", "!p", "xo") for m in dice.modifiers)
