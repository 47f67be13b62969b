"""Finds the sort of each part of an expression, and refuses what can have no meaning."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Protocol

from hearthrule.dice.parser import FUNCTIONS
from hearthrule.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Name,
    Pool,
    Same,
    Sharing,
    unlabelled,
)
from hearthrule.dice.terms import literal_numbers
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter, fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, LineError, did_you_mean, listing, nearest
from hearthrule.words import sorts
from hearthrule.words.settings import quoted
from hearthrule.words.sorts import ANY, DICE, FLAG, FRACTION, HAND, NUMBER, TEXT, Sort
from hearthrule.words.syntax import (
    MAX_DIGITS,
    Called,
    Choose,
    Counted,
    Counter,
    Fresh,
    Function,
    Line,
    Member,
    Term,
    Text,
    YesNo,
    parts_of,
    place_of,
)
from hearthrule.words.terms import EXAMPLES
from hearthrule.words.unknown_names import unknown_name

_ROUNDING = ("floor", "ceil", "round", "trunc")
_AMOUNTS = {"deal": (2, 3), "nth": (2,), "highest": (1, 2), "lowest": (1, 2)}
_MEANT = {"true": "yes", "false": "no", "sum": "", "total": "", "len": "size", "length": "size"}


class Others(Protocol):
    """The rules that a rule may call, by the names that it calls them."""

    @property
    def callable_rules(self) -> Mapping[str, Rule]: ...

    @property
    def counters(self) -> Sequence[Counter]: ...

    def result_of(self, rule: Rule) -> Sort: ...


class Meanings:
    def __init__(self, others: Others, line: Line) -> None:
        self._others = others
        self.rule_name = ""
        self.line = line
        self.names: dict[str, Sort] = {}
        self.ready: frozenset[str] | None = frozenset()
        """The names that are sure to have a value here. It is `None` where no roll can come."""
        self.set_at: dict[str, list[int]] = {}
        """The lines that give each name a value."""
        self.sorts: dict[int, Sort] = {}
        self.callees: dict[str, Rule] = {}
        self.calls: list[tuple[Rule, frozenset[str]]] = []
        self.doubts: list[LineError] = []
        """Errors that stand only if nothing later in the rule widens a name's sort."""

    def error(self, term: Term, problem: str, *offers: tuple[str, str]) -> LineError:
        return self.line.error(problem, place_of(term), *offers)

    def typed(self, term: Term) -> str:
        return self.line.text[slice(*term.span)] if hasattr(term, "span") else "This"

    def sort(self, term: Term) -> Sort:
        found = self.sorts[id(term)] = self._sort(term)
        return found

    def value(self, term: Term) -> Sort:
        """Of something that can be kept, compared or said."""
        if (sort := self.sort(term)) == DICE:
            offer = self.line.replaced(term.span, f"roll {self.typed(term)}", "for a fresh roll")
            raise self.error(term, f"{self.typed(term)} holds dice, which must be rolled.", offer)
        if sort == sorts.NOTHING:
            raise self.error(term, f"{self.typed(term)} gives no result, so there is nothing here to use.")
        return sort

    def plain(self, term: Term) -> Sort:
        """Of a value with no fields."""
        if (sort := self.value(term)) in (sorts.PARTY, sorts.FOES):
            raise self.error(
                term,
                f"That is a whole side. size({self.typed(term)}) counts it, and for each takes it in turn.",
            )
        if sort.fields:
            offers = [
                self.line.replaced(term.span, f"{self.typed(term)}.{name}")
                for name in sort.fields
                if hasattr(term, "span")
            ]
            raise self.error(
                term, f"That outcome has fields. Pick one: {listing(sort.fields, 'or')}.", *offers[:3]
            )
        return sort

    def number(self, term: Term) -> Sort:
        """`NUMBER` or `FRACTION`."""
        if not (sort := self.plain(term)).is_numeric:
            raise self.error(
                term, f"{self.typed(term)} is {sort.words}, and a number or a test is needed here."
            )
        return FRACTION if sort == FRACTION or sort.is_any else NUMBER

    def hand(self, term: Term) -> None:
        sort = self.value(term)
        if sort == HAND or isinstance(unlabelled(term), Pool | Group | Fresh):
            return
        problem = (
            f"{self.typed(term)} is {sort.words}, and a hand is needed here. pool(5d6) keeps each die apart."
        )
        if isinstance(term, Name) and len(lines := self.set_at.get(term.key, [])) > 1:
            problem += f" It must be a hand at each of lines {listing(lines)}."
        raise self.error(term, problem)

    def doubt_text(self, term: Text, words: str, among: Sort) -> None:
        """Text that can never match, and is nearly one that can, is a slip."""
        if (
            among.is_text
            and slug(words) not in map(slug, among.options)
            and (close := nearest(words, among.options, 0.75))
        ):
            problem = f"That is never {quoted(words)}. Did you mean {quoted(close)}?"
            self.doubts.append(self.error(term, problem, self.line.replaced(term.span, quoted(close))))

    def _sort(self, term: Term) -> Sort:
        match term:
            case Constant(value):
                if max(abs(value.numerator), value.denominator) >= 10**MAX_DIGITS:
                    raise self.error(term, f"That is past the limit of {MAX_DIGITS} digits in a number.")
                return NUMBER if type(value) is int else FRACTION
            case YesNo():
                return FLAG
            case Name():
                return self._name(term)
            case Text():
                for part in parts_of(term):
                    self.sort(part) if isinstance(part, Name | Member) else self.value(part)
                return TEXT if term.literal is None else TEXT._replace(options=(term.literal,))
            case Labelled(inner) | Same(_, inner) | Sharing(_, inner):
                return self.value(inner)
            case Chain(first, [(mark, other, _)]) if mark in COMPARISONS:
                return self._test(first, mark, other)
            case Chain(_, rest):
                is_whole = {self.number(part) for part in parts_of(term)} == {NUMBER}
                return NUMBER if is_whole and all(mark != "/" for mark, _, _ in rest) else FRACTION
            case Call():
                return self._call(term)
            case Pool() | Group() | Count():
                found = {self.number(part) for part in parts_of(term)}
                if isinstance(term, Group):
                    return HAND if term.mixed else FRACTION if FRACTION in found else NUMBER
                return NUMBER
            case Fresh(name):
                if self.sort(name) != DICE:
                    offer = self.line.replaced(term.span, self.typed(name), "for the value that it has")
                    raise self.error(term, f"{self.typed(name)} is not a setting that holds dice.", offer)
                return NUMBER
            case Counted(hand, _, bar):
                self.hand(hand)
                self.number(bar)
                return NUMBER
            case Function():
                return self._function(term)
            case Choose([_]):
                raise self.error(term, 'choose takes two or more options with commas: choose "stay", "go".')
            case Choose(options):
                return self._either(
                    term, [sorts.whole(self.plain(option)) for option in options], are_options=True
                )
            case Called():
                return self._called(term)
        return self._field(term)

    def _name(self, name: Name) -> Sort:
        key, typed = name.key, self.typed(name)
        if key in self.names and (self.ready is None or key in self.ready):
            return self.names[key]
        if key in self.set_at:
            raise self.error(
                name,
                f"{typed} may have no value yet: a roll can come here without passing line {self.set_at[key][0]}. "
                f"Give it one at the top, such as {typed} = 0.",
            )
        if (dice := re.fullmatch(r"(.+?)(d[0-9].*)", typed, re.IGNORECASE)) and dice[1].lower() in self.names:
            offer = self.line.replaced(name.span, f"({dice[1]}){dice[2]}")
            raise self.error(name, "A name that counts dice goes in brackets.", offer)
        close = _MEANT.get(key) or nearest(key, [*self.names, *self.set_at], 0.7)
        if key == "it":
            above = {at: one for one, lines in self.set_at.items() for at in lines if at < self.line.number}
            close = above[max(above)] if above else None
        is_another_rule = key in (rules := self._others.callable_rules) and rules[key].name != self.rule_name
        raise unknown_name(self.line, name, close, is_another_rule, self.handed_over(key))

    def handed_over(self, key: str) -> str | None:
        """A usual value as it is written, if play would fill in a setting of this name. It may be empty."""
        return None

    def _test(self, first: Term, mark: str, other: Term) -> Sort:
        one, two = self.plain(first), self.plain(other)
        if not (one.is_text or two.is_text):
            return FLAG
        text = first if one.is_text else other
        if mark not in ("=", "!="):
            raise self.error(text, "Text can be tested only with = and !=.")
        for sort in (one, two):
            if not (sort.is_text or sort.is_any):
                raise self.error(text, f"This compares text with {sort.words}, and they are never the same.")
        for term, among in (first, two), (other, one):
            if isinstance(term, Text) and term.literal is not None:
                self.doubt_text(term, term.literal, among)
        return FLAG

    def _call(self, term: Call) -> Sort:
        if term.function == "if":
            self.number(term.arguments[0])
            return self._either(term, list(map(self.value, term.arguments[1:])))
        found = set(map(self.number, term.arguments))
        if term.function in ("and", "or", "not"):
            return FLAG
        return NUMBER if term.function in _ROUNDING or found == {NUMBER} else FRACTION

    def _either(self, term: Term, found: list[Sort], are_options: bool = False) -> Sort:
        sort: Sort | None = found[0]
        for other in found[1:]:
            sort = sort and sorts.joined(sort, other)
        if sort is None:
            raise self.error(term, "These outcomes have different fields.")
        known = [slug(option) for one in found for option in one.options if len(one.options) == 1]
        if are_options and len(set(known)) < len(known):
            raise self.error(term, "Two of these options are the same.")
        return sort

    def _function(self, term: Function) -> Sort:
        name, arguments, _ = term
        if name == "pool":
            for item in arguments:
                self.number(item)
            return HAND
        if len(arguments) not in _AMOUNTS.get(name, (1,)):
            raise self.error(term, f"{name} is written like this: {EXAMPLES[name]}.")
        first, *others = arguments
        if name == "deal":
            deck = others.pop(0)
            is_plain = isinstance(deck, Pool) and deck.size == Constant(1) and not deck.modifiers
            if not is_plain:
                raise self.error(term, f"A deck is one plain die, as in {EXAMPLES[name]}.")
            for part in (first, *([] if literal_numbers(deck) else parts_of(deck))):
                self.number(part)
        else:
            self.hand(first)
        for other in others:
            self.number(other)
        return HAND if name in ("deal", "highest", "lowest") else NUMBER

    def _called(self, term: Called) -> Sort:
        key, rules = term.name.key, self._others.callable_rules
        if key not in rules:
            raise self._no_rule(term)
        rule = self.callees[key] = rules[key]
        given: set[str] = set()
        for name, value in term.settings:
            parameter = self._parameter(rule, name)
            if parameter.name in given:
                raise self.error(name, f"{parameter.name} is given twice.")
            given.add(parameter.name)
            if hasattr(parameter.kind, "among") and not self.value(value).is_creature:
                raise self.error(name, f"{parameter.name} must be a character or a foe, such as who.")
            if not (takes_dice(parameter) and self.sort(value) == DICE):
                self.plain(value)
            fixed = value.literal if isinstance(value, Text) else getattr(value, "value", None)
            try:
                if fixed is not None and type(fixed) is not bool:
                    parameter.read(str(fixed) if type(fixed) is Fraction else fixed)
            except InputError as error:
                raise self.error(name, str(error)) from None
        if missing := [
            one.name for one in settings_of(rule) if one.default is REQUIRED and one.name not in given
        ]:
            raise self.error(term, f"{rule.name} needs {listing(missing)}, as in {key}({missing[0]}: ...).")
        self.calls.append((rule, frozenset(given)))
        return self._others.result_of(rule)

    def _no_rule(self, term: Called) -> LineError:
        key, typed = term.name.key, self.typed(term.name)
        if key in self.names:
            offer = self.line.replaced(term.name.span, f"{typed} * ", "to multiply")
            return self.error(term, f"{typed} is a value, so brackets cannot follow it.", offer)
        if _MEANT.get(key) == "":
            offer = self.line.replaced(term.name.span, "")
            return self.error(
                term, f"There is no need of {typed}: used as a number, a hand is its total.", offer
            )
        if key in ("middle", "median", "mid") and len(term.settings) == 1:
            return self._no_middle(term)
        close = _MEANT.get(key) or nearest(key, [*self._others.callable_rules, *FUNCTIONS, *EXAMPLES])
        offers = [self.line.replaced(term.name.span, close)] if close else []
        return self.error(
            term,
            f"There is no rule or function called {typed}.{f' Did you mean {close}?' if close else ''}",
            *offers,
        )

    def _no_middle(self, term: Called) -> LineError:
        hand, typed = term.settings[0][1], self.typed(term).partition("(")[2][:-1].strip()
        offers = []
        if isinstance(hand, Name):
            offers.append(self.line.replaced(term.span, f"nth({typed}, (size({typed}) + 1) // 2)"))
        elif isinstance(hand, Pool) and isinstance(hand.size, Constant):
            offers.append(self.line.replaced(term.span, f"nth({typed}, {(hand.size.value + 1) // 2})"))
        return self.error(term, "nth picks a die by its place: the middle of three is nth(hand, 2).", *offers)

    def _parameter(self, rule: Rule, name: Name) -> Parameter:
        known = {one.name.lower(): one for one in settings_of(rule)}
        if name.key in known:
            return known[name.key]
        if not known:
            raise self.error(name, f"{rule.name} has no settings, so its brackets stay empty.")
        close = nearest(name.key, known) if name.key else f"{next(iter(known))}: "
        offers = [self.line.replaced(name.span, close)] if close else []
        problem = (
            f"{rule.name} has no setting {name.key}." if name.key else "Name the setting that this is for."
        )
        raise self.error(name, problem + did_you_mean(name.key, known), *offers)

    def _field(self, term: Member) -> Sort:
        owner, key = self.value(term.owner), term.name.key
        if owner.is_any:
            return ANY
        if key in owner.fields:
            return owner.fields[key]
        if not owner.fields:
            offer = self.line.replaced((term.name.span[0] - 1, term.span[1]), "")
            raise self.error(term.name, f"That is {owner.words}, which has no fields.", offer)
        offers = [self.line.replaced(term.name.span, close)] if (close := nearest(key, owner.fields)) else []
        raise self.error(term.name, f"There is no field {key}.{did_you_mean(key, owner.fields)}", *offers)


def settings_of(rule: Rule) -> Sequence[Parameter]:
    """What a caller gives it. A rule at the table has more parameters than these when it is tried alone."""
    found: Sequence[Parameter] = rule.taken if hasattr(rule, "taken") else rule.parameters
    return found


def takes_dice(parameter: Parameter) -> bool:
    """Such a setting is handed dice to roll for itself, and not their total."""
    return fits(parameter, "1d8")


def takes_fractions(parameter: Parameter) -> bool:
    """Any other is handed a number rounded down."""
    return fits(parameter, Fraction(1, 2))
