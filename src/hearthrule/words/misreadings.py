"""Refuses everyday phrasing that the notation would read as something else, such as `d6 = 1 or 2`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

from hearthrule.dice.anydice import respelled
from hearthrule.dice.scanner import WORD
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
    Span,
    list_compared_with,
    unlabelled,
)
from hearthrule.errors import LineError
from hearthrule.words.misreadings_between import refuse_second_roll
from hearthrule.words.sorts import HAND, NUMBER, Sort
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import (
    Counted,
    Fresh,
    If,
    Keep,
    Line,
    Member,
    Script,
    Term,
    Text,
    While,
    parts_of,
    statements_in,
    terms_of,
)

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])")
_OPENS_A_STEP = re.compile(r"(?!\s*(?:otherwise|else|while|aim)\b)(?:\s*result\b.*|[^:]*)", re.IGNORECASE)
"""What may stand before dice that can as well be rolled on a line above."""
_IF_MEANT = "if it is {} that you mean"

Offer = tuple[str, str]


class Misreading(LineError):
    literally = ""
    """The line, spelt so that it does what the notation makes of it."""


def refuse_misreadings(script: Script, sorts: Mapping[int, Sort]) -> None:
    """Without the `sorts` of its terms, a number that is named is not told from a test."""
    for line, root, is_tested in _expressions(script):
        reader = _Phrasing(script, line, root, sorts)
        pending = [(root, None, is_tested)]
        while pending:
            term, parent, is_tested = pending.pop()
            reader.check(term, parent, is_tested)
            for place, part in reversed(list(enumerate(parts_of(term)))):
                is_asked = isinstance(term, Call) and (
                    term.function in ("and", "or", "not") or (term.function, place) == ("if", 0)
                )
                pending.append((part, term, is_asked))


def _expressions(script: Script) -> Iterator[tuple[Line, Term, bool]]:
    """Each with whether it is a test."""
    if script.aim:
        yield script.aim.line, script.aim.measure, False
    for statement in statements_in(script.body):
        if isinstance(statement, If):
            yield from ((line, test, True) for line, test, _ in statement.branches if test is not None)
        else:
            yield from ((statement.line, term, isinstance(statement, While)) for term in terms_of(statement))


def _is_fixed(term: Term) -> bool:
    """Whether it is a number or a text that is written out."""
    term = unlabelled(term)
    if isinstance(term, Chain):
        return not _is_comparison(term) and all(map(_is_fixed, parts_of(term)))
    return isinstance(term, Constant | Text)


def _is_comparison(term: Term) -> bool:
    return isinstance(term, Chain) and term.rest[0][0] in COMPARISONS


def _is_joined(term: Term) -> bool:
    return isinstance(term, Call) and term.function in ("and", "or")


def _sides(term: Term) -> int | None:
    """Of one plain die."""
    is_plain = isinstance(term, Pool) and term.size == Constant(1) and not term.modifiers
    return int(term.sides.value) if is_plain and isinstance(term.sides, Constant) else None


def _is_a_total(term: Term) -> bool:
    """Whether it is plain dice, or a sum that adds some."""
    if isinstance(term := unlabelled(term), Chain):
        return all(mark == "+" for mark, *_ in term.rest) and any(map(_is_a_total, parts_of(term)))
    return isinstance(term, Pool) and not term.modifiers


class _Phrasing:
    def __init__(self, script: Script, line: Line, root: Term, sorts: Mapping[int, Sort]) -> None:
        self._script, self._line, self._root, self._sorts = script, line, root, sorts

    def check(self, term: Term, parent: Term, is_tested: bool) -> None:
        if listed := list_compared_with(Count(*term[:3]) if isinstance(term, Counted) else term):
            raise self._looked_in(term, listed)
        if _is_joined(term):
            self._check_joined(term, is_tested)
        elif _is_comparison(term):
            self._check_comparison(term)
        elif isinstance(term, Labelled):
            self._check_label(term)
        elif isinstance(term, Constant):
            self._check_commas(term)
        if (ends := self._range(term)) and (self._is_tight(term) or self._is_counted(term, parent)):
            raise self._range_as_value(term, parent, is_tested, *ends)
        if is_tested and (_is_fixed(term) or _is_a_total(term)) and not isinstance(term, Text):
            raise self._no_test(term)

    def _span(self, term: Term) -> Span:
        return self._script.spans[id(term)][1]

    def _typed(self, term: Term) -> str:
        return self._line.text[slice(*self._span(term))]

    def _refusal(self, term: Term, problem: str, literally: str, *offers: Offer) -> Misreading:
        line, span = self._line, self._span(term)
        error = Misreading(line.origin, line.number, line.text, span[0], problem, offers)
        error.literally = line.text[: span[0]] + literally + line.text[span[1] :]
        return error

    def _is_number(self, term: Term) -> bool:
        is_named = isinstance(term, Name | Member) and self._sorts.get(id(term)) in (NUMBER, HAND)
        return is_named or isinstance(term, Pool | Fresh)

    def _range(self, term: Term) -> tuple[int, int] | None:
        match term:
            case Chain(Constant(int(low)), [("-", Constant(int(high)), at)]) if low < high:
                before, after = self._line.text[:at].rstrip(), self._line.text[at + 1 :].lstrip()
                return (low, high) if before[-1].isdigit() and after[0].isdigit() else None
        return None

    def _is_tight(self, term: Chain) -> bool:
        at = term.rest[0][2]
        return self._line.text[at - 1].isdigit() and self._line.text[at + 1].isdigit()

    @staticmethod
    def _is_counted(term: Term, parent: Term) -> bool:
        return isinstance(parent, Counted | Count) and parts_of(parent)[1] is term

    def _check_joined(self, joined: Term, is_tested: bool) -> None:
        """A value with no comparison of its own was meant to share its neighbour's."""
        parts: Sequence[Term] = joined.arguments
        if all(map(_is_fixed, parts)):
            options = ", ".join(map(self._typed, parts))
            choice = f"choose {options}" if joined is self._root else f"(choose {options})"
            offers = [self._line.replaced(self._span(joined), choice, "for a player's decision")]
            if is_tested:
                offers = []
                for name in self._rolls_above() if joined is self._root else ():
                    faces = " or ".join(f"{name} = {self._typed(part)}" for part in parts)
                    offers.append(self._line.replaced(self._span(joined), faces, _IF_MEANT.format(name)))
            raise self._bare(parts[0], joined.function, *(offers if joined.function == "or" else []))
        words, parts = zip(*self._in_a_row(joined, joined.function), strict=True)
        for place, part in enumerate(parts):
            if not (more := self._values_from(parts, place)):
                continue
            is_whole, word = len(more) + 1 == len(parts), words[place]
            if place and _is_comparison(test := self._unnegated(parts[place - 1])):
                subject, (mark, bar, _) = test.first, test.rest[0]
                if _is_fixed(part) or word == "or" or not _is_fixed(bar):
                    span = self._span(test)[0], self._span(more[-1])[1]
                    offers = self._shared(
                        subject, mark, [bar, *more], word, span, is_whole and test is parts[0]
                    )
                    raise self._bare(part, word, *offers)
            after = place + len(more)
            if after < len(parts) and _is_comparison(test := parts[after]):
                (mark, bar, _), span = test.rest[0], (self._span(part)[0], self._span(test)[1])
                spelt = f" {words[after]} ".join(
                    f"{self._typed(one)} {mark} {{}}" for one in (*more, test.first)
                )
                offers = self._rolled_once(bar, spelt if is_whole else f"({spelt})", span)
                raise self._bare(part, words[after], *offers)

    def _in_a_row(self, joined: Term, before: str) -> Iterator[tuple[str, Term]]:
        """As they are said, each after its word, with no thought of `and` binding more tightly."""
        for place, part in enumerate(joined.arguments):
            word = joined.function if place else before
            if _is_joined(part) and self._span(part)[0] == self._span(part.arguments[0])[0]:
                yield from self._in_a_row(part, word)
            else:
                yield word, part

    @staticmethod
    def _unnegated(term: Term) -> Term:
        return term.arguments[0] if isinstance(term, Call) and term.function == "not" else term

    def _values_from(self, parts: Sequence[Term], start: int) -> Sequence[Term]:
        stop = start
        while stop < len(parts) and (_is_fixed(parts[stop]) or self._is_number(parts[stop])):
            stop += 1
        return parts[start:stop]

    def _bare(self, part: Term, word: str, *offers: Offer) -> Misreading:
        typed = self._typed(part)
        if not (_is_fixed(part) or _sides(part)):
            offers += (
                self._line.replaced(self._span(part), f"{typed} != 0", f"if any {typed} but 0 will do"),
            )
        problem = f"Each side of {word} must be a whole test, and {typed} alone is not one."
        return self._refusal(part, problem, f"{typed} != 0", *offers)

    def _check_comparison(self, test: Term) -> None:
        (mark, bar, _), span = test.rest[0], self._span(test)
        for subject, other in (test.first, bar), (bar, test.first):
            is_whole, is_either_way = test is self._root, other is bar or mark in ("=", "!=")
            if _is_joined(other) and all(_is_fixed(one) or self._is_number(one) for one in other.arguments):
                offers = self._shared(subject, mark, other.arguments, other.function, span, is_whole)
                raise self._bare(other.arguments[0], other.function, *(offers if is_either_way else []))
            if ends := self._range(other):
                offers = self._shared(subject, mark, [other], "or", span, is_whole)
                problem = f"Outside the rows of on, {self._typed(other)} is no range: it comes to {ends[0] - ends[1]}."
                raise self._refusal(other, problem, f"({ends[0]} - ({ends[1]}))", *offers)

    def _looked_in(self, test: Term, listed: Group) -> Misreading:
        offers = []
        if isinstance(test, Chain) and (mark := test.rest[0][0]) in ("=", "!="):
            offers = self._shared(test.first, mark, listed.items, "or", self._span(test), test is self._root)
        problem = "A list is added up, and cannot be looked in."
        return self._refusal(listed, problem, f"0 + {self._typed(listed)}", *offers)

    def _shared(
        self, subject: Term, mark: str, values: Sequence[Term], word: str, span: Span, is_whole: bool
    ) -> list[Offer]:
        """One subject's test against each of several values or ranges."""
        ranges = [self._range(value) for value in values]
        if any(ranges) and mark not in ("=", "!="):
            return []
        word = {"=": "or", "!=": "and"}.get(mark, word)
        tests = []
        for value, ends in zip(values, ranges, strict=True):
            if ends:
                both = "{{}} >= {} and {{}} <= {}" if mark == "=" else "{{}} < {} or {{}} > {}"
                tests.append((f"({both})" if values[1:] else both).format(*ends))
            else:
                tests.append(f"{{}} {mark} {self._typed(value)}")
        spelt = f" {word} ".join(tests)
        if mark in ("=", "!=") and (short := self._at_an_end(subject, mark == "=", values)):
            spelt, is_whole = f"{{}} {short}", is_whole or self._line.text[span[0]] != "("
        return self._rolled_once(subject, spelt if is_whole else f"({spelt})", span)

    def _at_an_end(self, die: Term, is_among: bool, values: Sequence[Term]) -> str:
        """A run of a die's lowest or highest faces takes just one comparison."""
        runs = sorted(
            self._range(one) or (one.value, one.value)
            for one in values
            if self._range(one) or (isinstance(one, Constant) and type(one.value) is int)
        )
        is_run = all(one[1] + 1 == other[0] for one, other in pairwise(runs))
        if not (_sides(die) and is_run and len(runs) == len(values)):
            return ""
        if runs[0][0] == 1:
            return f"{'<=' if is_among else '>'} {runs[-1][1]}"
        return f"{'>=' if is_among else '<'} {runs[0][0]}" if runs[-1][1] == _sides(die) else ""

    def _rolled_once(self, subject: Term, spelt: str, span: Span, is_hand: bool = False) -> list[Offer]:
        """`spelt` has `{}` wherever the subject goes."""
        line, typed = self._line, self._typed(subject)
        self._refuse_second_roll(subject)
        if not draws(subject) or spelt.count("{}") == 1:
            return [line.replaced(span, spelt.replace("{}", typed))]
        if not _OPENS_A_STEP.fullmatch(line.text, 0, span[0]):
            offer = line.replaced(span, spelt.replace("{}", f"same({typed})"), "which rolls just once")
            return [] if is_hand else [offer]
        taken = {word.lower() for one in self._script.lines for word in WORD.findall(one.text)}
        name = next(
            one for number in count(1) if (one := f"rolled{number if number > 1 else ''}") not in taken
        )
        mended, _ = line.replaced(span, spelt.replace("{}", name))
        return [(f"{name} = {f'pool({typed})' if is_hand else typed}\n{mended}", "which rolls just once")]

    def _refuse_second_roll(self, dice: Term) -> None:
        """A fix that kept these dice would hide that the test before has rolled them already."""
        tests = [(line, root) for line, root, is_tested in _expressions(self._script) if is_tested]
        place = next((place for place, (_, root) in enumerate(tests) if root is self._root), 0)
        if place and isinstance(dice, Pool):
            refuse_second_roll(self._script, *tests[place - 1], self._line, dice)

    def _range_as_value(self, term: Term, parent: Term, is_tested: bool, low: int, high: int) -> Misreading:
        line, typed, offers = self._line, self._typed(term), []
        if self._is_counted(term, parent):
            if parent.comparison == "=":
                hand, both = parts_of(parent)[0], f"(count({{}} >= {low}) - count({{}} > {high}))"
                offers = self._rolled_once(hand, both, self._span(parent), is_hand=True)
        elif is_tested:
            both = "{0} >= {1} and {0} <= {2}" if term is self._root else "({0} >= {1} and {0} <= {2})"
            offers = [
                line.replaced(self._span(term), both.format(name, low, high), _IF_MEANT.format(name))
                for name in self._rolls_above()
            ]
        elif low > 0 and not high % low:
            offers.append(line.replaced(self._span(term), f"{low}d{high // low}", "to roll it"))
        else:
            dice = f"d{high - low + 1} {'+' if low > 0 else '-'} {abs(low - 1)}"
            offers.append(
                line.replaced(self._span(term), dice if term is self._root else f"({dice})", "to roll it")
            )
        problem = f"Outside the rows of on, {typed} is no range: it comes to {low - high}."
        return self._refusal(term, problem, f"({low} - ({high}))", *offers)

    def _no_test(self, term: Term) -> Misreading:
        typed, offers = self._typed(term), []
        match term:
            case Chain(Constant(int(hits)), [("/", Constant(int(sides)), _)]) if 0 < hits < sides:
                offers = [(f"d{sides} <= {hits}", "for that chance")]
            case Constant(value) if 0 < value < 1:
                offers = [(f"d{value.denominator} <= {value.numerator}", "for that chance")]
            case Constant(1) if self._line.text.lower().split()[0] == "while":
                offers = [("yes", "")]
            case Constant():
                offers = [(f"{name} = {typed}", _IF_MEANT.format(name)) for name in self._rolls_above()]
            case Pool() if _sides(term):
                offers = [(f"{typed} = 1", "for example")]
        passes = "come out the same way every time" if _is_fixed(term) else "pass on any total but 0"
        problem = f"{typed} is not a test, and would {passes}. Compare it with something."
        span = self._span(term)
        return self._refusal(
            term, problem, f"{typed} != 0", *(self._line.replaced(span, *one) for one in offers)
        )

    def _rolls_above(self) -> list[str]:
        kept = (one for one in statements_in(self._script.body) if isinstance(one, Keep) and draws(one.value))
        return [one.name.key for one in kept if one.line.number < self._line.number][-1:]

    def _check_label(self, term: Labelled) -> None:
        if not isinstance(term.inner, Pool):
            return
        typed, dice = self._typed(term), self._line.text[slice(*term.inner.span)]
        if "[" not in dice and (ours := respelled(typed)).count("[") < typed.count("["):
            problem = "What is in square brackets is only a label, and changes no die."
            literally = typed.replace(dice, f"({dice})", 1)
            raise self._refusal(term, problem, literally, self._line.replaced(self._span(term), ours))

    def _check_commas(self, number: Constant) -> None:
        if id(number) not in self._script.spans:
            return
        start, end = self._span(number)
        found = _THOUSANDS.match(self._line.text, end - len(self._typed(number).lstrip("+- ")))
        if found and found.end() > end > start:
            offers = (
                self._line.replaced(found.span(), found[0].replace(",", ""), "for one number"),
                self._line.replaced(found.span(), found[0].replace(",", ", "), "for a list"),
            )
            problem = "A comma parts one value from the next, so a number has none."
            raise self._refusal(number, problem, f"({self._typed(number)})", *offers)
