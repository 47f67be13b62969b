"""Spells the dice in an expression as notation again, with a gap for each value that the rule works out."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from hearthrule.dice.expression import expression
from hearthrule.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Modifier,
    Name,
    Pool,
    Same,
    Sharing,
    Span,
)
from hearthrule.dice.terms import literal_numbers
from hearthrule.words.sorts import FLAG, NUMBER, Sort
from hearthrule.words.syntax import Called, Choose, Fresh, Function, Term, YesNo, parts_of, within

_NOTATION = (Labelled, Chain, Call, Pool, Group, Count, Same, Sharing)
_LEVELS = {"or": 0, "and": 1, "not": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "neg": 6}
_PRODUCT, _TIGHTEST = 5, 7


Style = Literal["number", "argument", "dice", "test"]
"""An argument shapes some dice, as their number or their sides do. A test is one that needs no dice."""


class Gap(NamedTuple):
    style: Style
    name: str
    """What the account calls it."""


class Template:
    def __init__(self, pieces: Sequence[str | Gap]) -> None:
        self.pieces = pieces

    def __call__(self, *values: Any) -> str:
        return _notation(self, *values)

    def filled(self, values: Sequence[Any]) -> tuple[str, list[tuple[Span, Gap]]]:
        """The notation, and where each value stands in it."""
        text, places, left = "", [], iter(values)
        for place, piece in enumerate(self.pieces):
            if isinstance(piece, str):
                text += piece
                continue
            value = next(left)
            if piece.style == "dice":
                spelt = _pasted(value, is_alone=len(self.pieces) == 1)
            elif type(value) is not int or (piece.style == "argument" and (value < 0 or value in (66, 666))):
                spelt = f"({value})"
            elif value < 0 and text.endswith((" + ", " - ")) and not self._is_factor(place):
                text, spelt = text[:-2] + ("- " if text[-2] == "+" else "+ "), str(-value)
            else:
                spelt = str(value)
            places.append(((len(text), len(text) + len(spelt)), piece))
            text += spelt
        return text, places

    def _is_factor(self, place: int) -> bool:
        return any(
            isinstance(one, str) and one.startswith((" *", " /", " %"))
            for one in self.pieces[place + 1 : place + 2]
        )


@lru_cache(maxsize=1024, typed=True)
def _notation(template: Template, *values: Any) -> str:
    return template.filled(values)[0]


@lru_cache(maxsize=256)
def _pasted(dice: str, is_alone: bool) -> str:
    """A setting's dice, fit to stand among others."""
    if is_alone:
        return dice
    root = expression(dice).root
    if isinstance(root, Pool) and not re.search("adv|dis", dice, re.IGNORECASE):
        return dice.strip()
    spelt = Speller({}, dice).whole(root)
    return f"floor({spelt})" if "/" in spelt else f"({spelt})"


def draws(term: Term) -> bool:
    """Whether it uses dice, cards or a decision."""
    return any(
        isinstance(part, Pool | Group | Fresh | Called | Choose)
        or (isinstance(part, Function) and part.name in ("deal", "table"))
        for part in within(term)
    )


class Speller:
    def __init__(self, sorts: Mapping[int, Sort], text: str) -> None:
        """`text` is that of the line."""
        self._sorts = sorts
        self._text = text
        self._pieces: list[str | Gap] = []
        self._gaps: list[Term] = []
        self._is_closed = False
        self._asked: set[int] = set()
        self._spellable: dict[int, bool] = {}
        self._apart: list[Term] = []
        """Parts that are rolled on their own, since a later part is, and dice fall from left to right."""

    def can_spell(self, term: Term) -> bool:
        """Whether the term can be one roll, with its gaps worked out first."""
        if id(term) not in self._spellable:
            self._spellable[id(term)] = self._can_spell(term)
        return self._spellable[id(term)]

    def _can_spell(self, term: Term) -> bool:
        if not self._sorts.get(id(term), NUMBER).is_numeric:
            return False
        if isinstance(term, Fresh) or not draws(term):
            return True
        if not isinstance(term, _NOTATION):
            return False
        parts = parts_of(term)
        is_lazy = isinstance(term, Call) and term.function in ("if", "and", "or")
        return all(map(self.can_spell, parts)) and not (is_lazy and any(map(self._may_fail, parts[1:])))

    def _may_fail(self, term: Term) -> bool:
        """Whether a gap in it might fail, if it were worked out on a branch that is not taken."""
        if isinstance(term, Fresh):
            return False
        if isinstance(term, Pool) and not literal_numbers(term):
            return True
        if draws(term):
            return any(map(self._may_fail, parts_of(term)))
        return any(
            self._sorts.get(id(part), NUMBER).is_any
            or not isinstance(part, Name | Constant | YesNo | Call | Chain | Labelled)
            or (isinstance(part, Chain) and any(mark in ("/", "//", "%") for mark, _, _ in part.rest))
            for part in within(term)
        )

    def template(self, signed: Sequence[tuple[int, Term]]) -> tuple[Template, list[Term]]:
        """The sum of these terms, and the term for each gap."""
        self._pieces, self._gaps, self._apart = [], [], []
        for place, (sign, term) in enumerate(signed):
            self._put((" + ", " - ")[sign < 0] if place else "-" if sign < 0 else "")
            self._spell(
                term, 0 if len(signed) == 1 and sign > 0 else _PRODUCT if place or sign > 0 else _TIGHTEST
            )
        return Template([piece for piece in self._pieces if piece != ""]), self._gaps

    def whole(self, term: Term) -> str:
        """Of notation with no names."""
        self._is_closed = True
        return self.template([(1, term)])[0]()

    def _put(self, text: str) -> None:
        if self._pieces and isinstance(self._pieces[-1], str):
            self._pieces[-1] += text
        else:
            self._pieces.append(text)

    def _gap(self, term: Term, style: Style) -> None:
        is_named = hasattr(term, "span") and not isinstance(term, YesNo | Choose | Pool | Group)
        name = self._text[slice(*term.span)] if is_named else ""
        self._pieces.append(Gap(style, name))
        self._gaps.append(term)

    def _is_gap(self, term: Term) -> bool:
        if any(term is part for part in self._apart):
            return True
        if self._is_closed or isinstance(term, Constant | Pool | Group | Count | Fresh):
            return False
        if isinstance(term, Labelled):
            return self._is_gap(term.inner) and not isinstance(term.inner, Name)
        return not (draws(term) and self.can_spell(term))

    def _spell(self, term: Term, least: int) -> None:
        """In brackets if it binds more loosely than `least`. A sum is spelt out, so that the account has its names."""
        is_sum = isinstance(term, Chain) and all(mark in "+-" for mark, _, _ in term.rest) and not draws(term)
        if not is_sum and self._is_gap(term):
            return self._gap(term, "test" if id(term) in self._asked else "number")
        if isinstance(term, Pool | Group) and not (getattr(term, "mixed", False) or self.can_spell(term)):
            self._apart += filter(draws, parts_of(term))
        mark = term.rest[0][0] if isinstance(term, Chain) else term.function if isinstance(term, Call) else ""
        level = _LEVELS.get(mark, _PRODUCT if isinstance(term, Chain) else _TIGHTEST)
        if mark in ("and", "or", "not", "if"):
            asked = term.arguments[:1] if mark == "if" else term.arguments
            self._asked |= {id(one) for one in asked if self._sorts.get(id(one)) == FLAG}
        self._put("(" if level < least else "")
        match term:
            case Constant(value):
                self._put(
                    str(value) if type(value) is int and (value >= 0 or least < _TIGHTEST) else f"({value})"
                )
            case Fresh(name):
                self._gap(name, "dice")
            case Labelled(inner, label):
                self._put("(" if isinstance(inner, Labelled | Fresh) else "")
                self._spell(inner, _TIGHTEST)
                self._put(f"{')' if isinstance(inner, Labelled | Fresh) else ''}[{label}]")
            case Sharing(_, body):
                self._spell(body, least)
            case Same(_, inner):
                self._listed("same(", [inner], ")")
            case Chain(first, rest):
                self._spell(first, level + 1)
                for operator, operand, _ in rest:
                    self._put(f" {operator} ")
                    self._spell(operand, level + 1)
            case Call("neg" | "not", [only]):
                self._put("-" if mark == "neg" else "not ")
                self._spell(only, level + 1)
            case Call("and" | "or", arguments):
                self._listed("", arguments, "", f" {mark} ", level + 1)
            case Call(function, arguments):
                self._listed(f"{function}(", arguments, ")")
            case Count(dice, comparison, bar):
                self._listed("count(", [dice, bar], ")", f" {comparison} ", _LEVELS["+"])
            case Group([only], True, []):
                self._spell(only, _TIGHTEST)
            case Group(items, mixed, modifiers):
                self._listed("pool(" if mixed else "{", items, ")" if mixed else "}")
                self._modifiers(modifiers)
            case Pool():
                self._pool(term)
        return self._put(")" if level < least else "")

    def _listed(
        self, opening: str, terms: Sequence[Term], closing: str, between: str = ", ", least: int = 0
    ) -> None:
        for place, term in enumerate(terms):
            self._put(between if place else opening)
            self._spell(term, least)
        self._put(closing)

    def _pool(self, pool: Pool) -> None:
        is_edged = any(modifier.span[0] == modifier.span[1] for modifier in pool.modifiers)
        if literal_numbers(pool) and not is_edged:
            return self._put(self._text[slice(*pool.span)])
        if pool.size != Constant(1):
            self._argument(pool.size)
        self._put(pool.die_name or "d")
        if pool.sides is not None:
            self._argument(pool.sides)
        return self._modifiers(pool.modifiers)

    def _modifiers(self, modifiers: Sequence[Modifier]) -> None:
        for kind, comparison, argument, _ in modifiers:
            self._put(kind if comparison == "=" else kind + comparison)
            if argument is not None:
                self._argument(argument)

    def _argument(self, term: Term) -> None:
        if isinstance(term, Constant):
            self._put(Template([Gap("argument", "")])(term.value))
        elif self._is_gap(term):
            self._gap(term, "argument")
        else:
            self._listed("(", [term], ")")
