"""Reads an expression in a rule: the dice notation, and the few things that a rule has beyond it."""

import re

from hearthrule.dice.parser import FUNCTIONS, Parser
from hearthrule.dice.scanner import WORD, Scanner
from hearthrule.dice.syntax import EXPLOSIONS, KEEPS, Call, Count, Group, Name, Pool, Span, unlabelled
from hearthrule.dice.terms import DIE_LETTER
from hearthrule.words.syntax import Called, Choose, Counted, Fresh, Function, Member, Term, Text, YesNo

DOUBLE_QUOTES = '"\u201c\u201d\u201e\u201f\u00ab\u00bb\uff02'
SINGLE_QUOTES = "'\u2018\u2019\u201a"
FIELD_NAME = re.compile(rf"\s*({WORD.pattern})\s*:")
JOINING_WORDS = ("and", "or", "not", "to", "from", "times", "by", "for", "with", "of", "in", "has", "then")
EXAMPLES = {
    "pool": "pool(5d6)",
    "deal": "deal(5, d13, 4)",
    "size": "size(hand)",
    "max": "max(hand)",
    "min": "min(hand)",
    "nth": "nth(hand, 2)",
    "matches": "matches(hand)",
    "highest": "highest(hand, 2)",
    "lowest": "lowest(hand, 2)",
    "modifier": "modifier(who.strength)",
    "table": 'table("Weather")',
}

_DOT = re.compile(rf"\.({WORD.pattern})")
_NEXT_WORD = re.compile(rf"\s+({WORD.pattern})")
_BEFORE_DICE = re.compile(r"\s+(?=[0-9(]|[dw][0-9%({])")
_SETTING = re.compile(rf"\s*({WORD.pattern})\s*([:=])")
_HAS = re.compile(r"\s+has\b")
_EMPTY = re.compile(r"\(\s*\)")
_APOSTROPHE = re.compile(r"(?<=\w).(?=\w)")


class LineScanner(Scanner):
    """Notes where the terms that are read from it stand."""

    def __init__(self, text: str, spans: dict[int, tuple[Term, Span]]) -> None:
        super().__init__(text)
        self.spans = spans


def read_term(scanner: Scanner, among_fields: bool = False) -> Term:
    """From the scanner's place, as far as it makes sense."""
    start, parser = scanner.at, _Terms(scanner, {}, among_fields)
    term = parser.expression()
    if parser.edges:
        scanner.at = start
        term = _Terms(scanner, parser.edges, among_fields).expression()
    return term


def name_in(found: re.Match[str], group: int = 0) -> Name:
    return Name(found[group].lower(), found.span(group))


def is_quote(mark: str) -> bool:
    return bool(mark) and mark in DOUBLE_QUOTES + SINGLE_QUOTES


def read_text(scanner: Scanner) -> Text:
    """A quote or a brace stands for itself when it is doubled."""
    start = scanner.at
    closers = DOUBLE_QUOTES if scanner.next in DOUBLE_QUOTES else SINGLE_QUOTES
    parts: list[Term] = [""]
    scanner.at += 1
    while mark := scanner.text[scanner.at : scanner.at + 1]:
        is_doubled = mark in closers + "{}" and scanner.text.startswith(mark * 2, scanner.at)
        is_apostrophe = closers == SINGLE_QUOTES and scanner.sees(_APOSTROPHE)
        scanner.at += 1 + is_doubled
        if is_doubled or is_apostrophe or mark not in closers + "{":
            parts[-1] += mark
        elif mark == "{":
            parts += [read_term(scanner), ""]
            scanner.close("}")
        else:
            return Text(tuple(part for part in parts if part != ""), (start, scanner.at))
    words = scanner.text.rstrip()
    closed = words[:-1] + '":' if words.endswith(":") else words + '"'
    raise scanner.error("This text has no closing quote.", start, (closed.strip(), ""))


class _Terms(Parser):
    def __init__(self, scanner: Scanner, edges: dict[int, str], among_fields: bool) -> None:
        super().__init__(scanner, edges)
        self._among_fields = among_fields
        self._spans = scanner.spans if isinstance(scanner, LineScanner) else {}

    def _noted(self, start: int, term: Term) -> Term:
        passed = self.scanner.text[start : self.scanner.at]
        self._spans[id(term)] = term, (self.scanner.at - len(passed.lstrip()), start + len(passed.rstrip()))
        return term

    def logic(self, word: str) -> Term:
        return self._noted(self.scanner.at, super().logic(word))

    def _test(self) -> Term:
        return self._noted(self.scanner.at, super()._test())

    def sum(self) -> Term:
        return self._noted(self.scanner.at, super().sum())

    def _signed(self) -> Term:
        return self._noted(self.scanner.at, super()._signed())

    def _product(self) -> Term:
        return self._noted(self.scanner.at, super()._product())

    def term(self) -> Term:
        scanner = self.scanner
        scanner.skip_space()
        start = scanner.at
        term: Term = read_text(scanner) if is_quote(scanner.next) else super().term()
        if found := scanner.take(_DOT):
            if isinstance(term, Fresh):
                term = Fresh(
                    Member(term.name, name_in(found, 1), (term.name.span[0], scanner.at)), (start, scanner.at)
                )
            else:
                term = Member(term, name_in(found, 1), (start, scanner.at))
        if scanner.take(_HAS):
            self.descend()
            term = Function("has", (term, self.term()), (start, scanner.at))
            self.depth -= 1
        return term

    def word(self, word: re.Match[str]) -> Term:
        scanner, name = self.scanner, name_in(word)
        if name.key in ("yes", "no"):
            return YesNo(name.key == "yes", name.span)
        if name.key == "choose":
            return self._choose(word.start())
        if name.key == "roll":
            if scanner.take(_BEFORE_DICE):
                self.descend()
                dice = self.term()
                self.depth -= 1
                return dice
            if (found := scanner.sees(_NEXT_WORD)) and found[1] not in (*JOINING_WORDS, "is"):
                scanner.at = found.end()
                return Fresh(name_in(found, 1), (word.start(), scanner.at))
        if name.key in ("and", "or", "not", "in"):
            raise scanner.error("A number, dice or a name is needed here.", word.start())
        if scanner.take_mark("("):
            scanner.at -= 1
            return self._bracketed_after(name)
        if (dice := scanner.sees(DIE_LETTER)) and dice[0][0].isspace():
            offer = scanner.replaced(word.start(), dice.end(), f"({scanner.text[slice(*name.span)]})d")
            raise scanner.error("A name that counts dice goes in brackets.", word.start(), (offer, ""))
        return name

    def _bracketed_after(self, name: Name) -> Term:
        scanner, start = self.scanner, name.span[0]
        if name.key not in EXAMPLES:
            return self.call(name.key, start) if name.key in FUNCTIONS else self._called(name)
        items = [] if scanner.take(_EMPTY) else self.items(")")
        if name.key in ("min", "max") and len(items) > 1:
            return Call(name.key, tuple(items))
        if name.key == "pool" and items and all(map(_is_mixable, items)):
            self.last_dice = self.terms.group(items, start, mixed=True)
            return self.last_dice
        return Function(name.key, tuple(items), (start, scanner.at))

    def count(self, at: int) -> Term:
        dice, comparison, bar = self.counted()
        if not comparison:
            problem = "count takes a hand, a comparison and a number, as in count(hand >= 5)."
            raise self.scanner.error(f"{problem} size(hand) counts all of its dice.", at)
        if isinstance(unlabelled(dice), Pool | Group):
            return Count(dice, comparison, bar)
        return Counted(dice, comparison, bar, (at, self.scanner.at))

    def _called(self, name: Name) -> Called:
        scanner = self.scanner
        settings: list[tuple[Name, Term]] = []
        if not scanner.take(_EMPTY):
            self.descend()
            scanner.at += 1
            while not settings or scanner.take_mark(","):
                found = scanner.take(_SETTING)
                if found and found[2] == "=":
                    offer = scanner.replaced(found.end(1), found.end(), ":")
                    raise scanner.error("A colon goes after a setting's name.", found.start(2), (offer, ""))
                # A value with no name is refused later, once it is known what was called.
                setting = name_in(found, 1) if found else Name("", (scanner.at, scanner.at))
                settings.append((setting, self.logic("or")))
            scanner.close(")")
            self.depth -= 1
        return Called(name, tuple(settings), (name.span[0], scanner.at))

    def _choose(self, start: int) -> Choose:
        scanner = self.scanner
        is_bare = self._among_fields and not self.depth
        self.descend()
        options = [self.sum()]
        while (before := scanner.at) and scanner.take_mark(","):
            if is_bare and scanner.sees(FIELD_NAME):
                scanner.at = before
                break
            options.append(self.sum())
        self.depth -= 1
        first = options[0]
        if len(options) == 1 and isinstance(first, Group) and not (first.mixed or first.modifiers):
            options = list(first.items)
        if len(options) == 1 and not isinstance(first, Name):
            raise scanner.error('choose takes two or more options with commas: choose "stay", "go".', start)
        return Choose(tuple(options), (start, scanner.at))


def _is_mixable(item: Term) -> bool:
    pool = unlabelled(item)
    apart = {*KEEPS, *EXPLOSIONS} - {"!!", "!!p"}
    return isinstance(pool, Pool) and not any(modifier.kind in apart for modifier in pool.modifiers)
