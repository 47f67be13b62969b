"""Reads one rule's lines into a script."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from hearthrule.dice.leftovers import leftover
from hearthrule.dice.scanner import WORD, Scanner
from hearthrule.dice.syntax import Name, Span
from hearthrule.dice.terms import DIE_LETTER
from hearthrule.engine.rule.table import Span as Range
from hearthrule.errors import InputError, NotationError
from hearthrule.readers.ranges import read_span
from hearthrule.words import deeds
from hearthrule.words.declarations import READERS, Declaration
from hearthrule.words.misreadings import refuse_misreadings
from hearthrule.words.plain_speech import DOWNWARDS, UPWARDS
from hearthrule.words.settings import read_literals, refuse_as_name
from hearthrule.words.sources import Source, indent_of, is_blank, refuse_unfit
from hearthrule.words.syntax import (
    MAX_LEVELS,
    Add,
    AimFor,
    Alteration,
    Block,
    Branch,
    Counter,
    ForEach,
    Given,
    If,
    Instead,
    Keep,
    Line,
    Member,
    Nothing,
    On,
    Repeat,
    Result,
    Row,
    Say,
    Script,
    Statement,
    Stop,
    Term,
    When,
    While,
)
from hearthrule.words.terms import FIELD_NAME, LineScanner, is_quote, name_in, read_term

T = TypeVar("T")

_KEEP = re.compile(rf"\s*(?!result\b)({WORD.pattern})\s*=(?!=)")
_FIGURE = re.compile(rf"\s*({WORD.pattern})\.({WORD.pattern})")
_SETS = re.compile(r"\s*=(?!=)")
_FIRST_WORD = re.compile(rf"\s*({WORD.pattern})")
_DECLARES = re.compile(r"\s*(given|aim|when|instead|counter)\b(?!\s*=)", re.IGNORECASE)
_OTHERWISE = re.compile(r"\s*(?:otherwise|else)\b(?:,?\s*(if)\b)?", re.IGNORECASE)
_AIM = re.compile(r"\s+for\s+((?:the\s+)?(?:(most|least)\b\s*)?)")
_EACH = re.compile(rf"\s+each\s+({WORD.pattern})\s+in\b")
_TIMES = re.compile(r"\s*times?\b")
_TO = {"add": re.compile(r"\s*to\b"), "take": re.compile(r"\s*from\b")}
_RANGES = re.compile(r"[^:#]*(?=:)")
_WORD_BEFORE = re.compile(r"(?<![\w.])(?!d[\d%f])[^\W\d]\w*\s+$")
_FACE = re.compile(
    r"\s+(?:an?\s+(?:roll of |natural )?[0-9]"
    r"|[0-9]+(?:-[0-9]+|\+)?(?:,|\s+(?!x\b|x?[dw][0-9%({f]|plus|minus|times)[a-z]|\s*:\s*[^\s#]))"
)
_ROW_HEAD = re.compile(r"[0-9][^:#]*:")
NO_OPENER = (
    "I cannot tell what this does. A step begins with NAME =, or with given, if, on, repeat, while, for each, add, "
    "take, say or result. A line that ties the rule to play begins with when or instead of."
)
NO_DEED = (
    "I cannot tell what this does. Write it as hurt who by d6, heal who by d6, kill who, "
    'give who "shaken", NAME = ..., or nothing. Words for the table go after say, and an outcome after result, in quotes.'
)
_USES_OF_A_ROLL = (
    "Test a roll with if d6 = 6:, look it up with on d6: and rows below, or keep it with total = d6."
)


def declared_in(text: str) -> Declaration | None:
    """What one line declares, if it does so with no mistake."""
    scanner = Scanner(text)
    with suppress(InputError):
        if _DECLARES.match(text) and (word := scanner.take(_FIRST_WORD)) and word[1] in READERS:
            return READERS[word[1]](scanner, Line(0, text, ""))
    return None


def parse(source: Source) -> Script:
    refuse_unfit(source)
    script = _Reader(source).script()
    refuse_misreadings(script, {})
    return script


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        below = [line for line in source.lines if line.number > source.heading.number]
        self._waiting = [line for line in reversed(below) if not is_blank(line)]
        self._line = source.heading
        self._scanner = Scanner("")
        self._spans: dict[int, tuple[Term, Span]] = {}
        self._level = 0
        self._givens: list[Given] = []
        self._aim: AimFor | None = None
        self._tie: When | Instead | None = None
        self._counters: list[Counter] = []

    def script(self) -> Script:
        source, body = self._source, []
        try:
            margin = None
            while self._waiting:
                if _DECLARES.match(self._waiting[-1].text) and (margin is None or self._is_at(margin)):
                    self._declaration()
                else:
                    margin = indent_of(self._waiting[-1].text) if margin is None else margin
                    body.append(self._next_statement(margin))
        except NotationError as error:
            unread = self._line.error(error.problem, error.at, *error.offers)
            unread.is_of_spelling = True
            raise unread from None
        except RecursionError:
            raise self._line.error("This line has too many brackets inside one another.") from None
        when, instead = (self._tie, None) if isinstance(self._tie, When) else (None, self._tie)
        givens, counters = tuple(self._givens), tuple(self._counters)
        return Script(
            source.name,
            source.heading,
            givens,
            self._aim,
            tuple(body),
            source.lines,
            when,
            instead,
            counters,
            self._spans,
        )

    def _is_at(self, margin: int) -> bool:
        return bool(self._waiting) and indent_of(self._waiting[-1].text) == margin

    def _begin_line(self, margin: int | None) -> Scanner:
        line = self._line = self._waiting.pop()
        if margin is not None and indent_of(line.text) != margin:
            raise line.unfinished(
                "This line does not line up with those above it. Only the lines under a colon are indented."
            )
        self._scanner = LineScanner(line.text, self._spans)
        return self._scanner

    def _is_at_end(self) -> bool:
        self._scanner.skip_space()
        return self._scanner.next in ("", "#")

    def _end_line(self) -> None:
        scanner = self._scanner
        if self._is_at_end():
            return
        if scanner.sees(_OTHERWISE):
            raise scanner.error("otherwise begins a line of its own, under its if.", scanner.at)
        if scanner.next.isalnum() and (word := _WORD_BEFORE.search(scanner.folded, 0, scanner.at)):
            # In `roll beats 12` no operator is missing, and either word may be the stray one.
            pair = scanner.text[word.start() : scanner.at] + re.split(r"\W", scanner.text[scanner.at :])[0]
            raise scanner.error(f"I do not understand {pair!r} here.", scanner.at)
        error = leftover(scanner, [], None)
        # A stray word in a rule is seldom a label or a misspelt `adv`.
        is_word = scanner.sees(WORD) and not scanner.sees(DIE_LETTER)
        raise scanner.error(error.problem, error.at, *() if is_word else error.offers)

    def _keep(self, declared: Declaration) -> None:
        if isinstance(declared, Given):
            if any(other.parameter.name == declared.parameter.name for other in self._givens):
                raise self._line.error(f"There is already a setting called {declared.parameter.name}.")
            self._givens.append(declared)
        elif isinstance(declared, Counter):
            self._counters.append(declared)
        else:
            self._tie = declared

    def _declaration(self) -> None:
        scanner = self._begin_line(None)
        word = scanner.take(_FIRST_WORD)
        if word and word[1] in READERS:
            if word[1] in ("when", "instead") and self._tie:
                raise self._line.error(
                    f"A rule has one when or instead of, and line {self._tie.line.number} gives it."
                )
            self._keep(READERS[word[1]](scanner, self._line))
        else:
            if not (found := scanner.take(_AIM)):
                raise scanner.error(
                    "An aim is written aim for most gold, or aim for result >= 20.", scanner.at
                )
            if self._aim:
                raise self._line.error(f"A rule has one aim, and line {self._aim.line.number} gives it.")
            measure = read_term(scanner)
            words = scanner.text[found.start(1) : scanner.at].strip()
            self._aim = AimFor(self._line, -1 if found[2] == "least" else 1, measure, words)
        self._end_line()

    def _next_statement(self, margin: int) -> Statement:
        self._begin_line(margin)
        statement = self._statement(margin)
        if not isinstance(statement, If):
            return statement
        branches = list(statement.branches)
        while (
            branches[-1].test is not None and self._is_at(margin) and _OTHERWISE.match(self._waiting[-1].text)
        ):
            found = self._begin_line(margin).take(_OTHERWISE)
            test = read_term(self._scanner) if found and found[1] else None
            branches.append(Branch(self._line, test, self._block(margin)))
        return If(statement.line, tuple(branches))

    def _statement(self, margin: int) -> Statement:
        scanner, line = self._scanner, self._line
        scanner.skip_space()
        start = scanner.at
        if found := scanner.take(_KEEP):
            return self._ended(Keep(line, self._new_name(found), read_term(scanner)))
        if found := scanner.take(_FIGURE):
            self._expect(_SETS, "A figure is changed like this: who.shield = 0.")
            return self._ended(Alteration(line, _figure(found), 0, read_term(scanner)))
        match (word := scanner.take(_FIRST_WORD)) and word[1]:
            case str(verb) if verb in deeds.EXAMPLES:
                return self._ended(deeds.read_deed(verb, scanner, line))
            case "if":
                return If(line, (Branch(line, read_term(scanner), self._block(margin)),))
            case "on" if scanner.sees(_FACE):
                raise scanner.error(
                    f"on is followed by the dice, and not by what they show. {_USES_OF_A_ROLL}", start
                )
            case "roll":
                raise scanner.error(f"No step begins with roll. {_USES_OF_A_ROLL}", start)
            case None if scanner.sees(_ROW_HEAD) and self._level == 0:
                raise scanner.error(f"This looks like a row, and is under no on. {_USES_OF_A_ROLL}", start)
            case "on":
                return On(line, read_term(scanner), self._rows(margin))
            case "while":
                return While(line, read_term(scanner), self._block(margin))
            case "repeat":
                times = read_term(scanner)
                self._expect(_TIMES, "That loop is written repeat 3 times.")
                return Repeat(line, times, self._block(margin))
            case "for":
                name = self._new_name(self._expect(_EACH, "That loop is written for each die in hand."))
                return ForEach(line, name, read_term(scanner), self._block(margin))
            case "add" | "take" as verb:
                amount, example = (
                    read_term(scanner),
                    "add 1 to total" if verb == "add" else "take 1 from total",
                )
                self._expect(_TO[verb], f"Say what is to change, as in {example}.")
                if found := scanner.take(_FIGURE):
                    return self._ended(Alteration(line, _figure(found), 1 if verb == "add" else -1, amount))
                name = name_in(self._expect(_FIRST_WORD, f"A name is needed here, as in {example}."), 1)
                return self._ended(Add(line, name, 1 if verb == "add" else -1, amount))
            case "say":
                return self._ended(Say(line, read_term(scanner)))
            case "result":
                return self._ended(self._result())
            case "stop":
                return self._ended(Stop(line))
            case "nothing":
                return self._ended(Nothing(line))
            case "otherwise" | "else":
                raise line.unfinished("otherwise must come just after an if, and line up with it.", start)
            case "given" | "aim" | "when" | "instead" | "counter" as verb:
                raise line.error(
                    f"A line that begins with {verb} goes at the top of the rule, not indented.", start
                )
        raise scanner.error(NO_OPENER, start)

    def _ended(self, statement: T) -> T:
        self._end_line()
        return statement

    def _expect(self, pattern: re.Pattern[str], problem: str) -> re.Match[str]:
        if not (found := self._scanner.take(pattern)):
            self._scanner.skip_space()
            raise self._scanner.error(problem, self._scanner.at)
        return found

    def _new_name(self, found: re.Match[str]) -> Name:
        refuse_as_name(self._scanner, name := name_in(found, 1))
        return name

    def _result(self) -> Result:
        scanner = self._scanner
        if self._is_at_end():
            raise scanner.error('Say what the outcome is, as in result "hit" or result total.', scanner.at)
        if not scanner.sees(FIELD_NAME):
            return Result(self._line, read_term(scanner))
        fields: list[tuple[Name, Term]] = []
        while not fields or scanner.take_mark(","):
            name = name_in(self._expect(FIELD_NAME, "Each field has a name and a colon, as in rounds: 3."), 1)
            if name.key != "result":
                refuse_as_name(scanner, name)
            if any(other.key == name.key for other, _ in fields):
                raise self._line.error(f"This result has {name.key} twice.", name.span[0])
            fields.append((name, read_term(scanner, among_fields=True)))
        return Result(self._line, None, tuple(fields))

    def _block(self, margin: int) -> Block:
        """From the colon: the rest of the line, or the lines indented under it."""
        self._open()
        block = (
            (self._statement(margin),)
            if not self._is_at_end()
            else self._indented(margin, self._next_statement)
        )
        self._level -= 1
        return block

    def _open(self) -> None:
        if not self._scanner.take_mark(":"):
            self._end_line()
            raise self._scanner.error("This line needs a colon at its end.", self._scanner.at)
        self._level += 1
        if self._level > MAX_LEVELS:
            raise self._line.error(f"That is past the limit of {MAX_LEVELS} levels of blocks.")

    def _indented(self, margin: int, read: Callable[[int], T]) -> tuple[T, ...]:
        if not self._waiting or (inner := indent_of(self._waiting[-1].text)) <= margin:
            raise self._line.unfinished(
                "Nothing follows this colon. Go on along the line, or indent the lines below it.",
                len(self._line.text.partition("#")[0].rstrip()) - 1,
            )
        found = []
        while self._waiting and indent_of(self._waiting[-1].text) > margin:
            found.append(read(inner))
        return tuple(found)

    def _rows(self, margin: int) -> tuple[Row, ...]:
        self._open()
        if not self._is_at_end():
            raise self._scanner.error("The rows go on lines of their own, indented below.", self._scanner.at)
        self._level -= 1
        return self._indented(margin, self._row)

    def _row(self, margin: int) -> Row:
        scanner = self._begin_line(margin)
        scanner.skip_space()
        start, keys = scanner.at, list[Range | str]()
        if is_quote(scanner.next):
            keys += read_literals(scanner)
        elif not ((found := scanner.take(_OTHERWISE)) and not found[1]):
            scanner.at = start
            typed = scanner.take(_RANGES)
            spans = _spans(scanner.text[start : scanner.at]) if typed else None
            if not spans:
                words = scanner.text[start : scanner.at].strip()
                offers = (
                    [(scanner.replaced(start, scanner.at, f'"{words}"'), "for text")]
                    if words[:1].isalpha() and not re.search("[0-9]", words)
                    else []
                )
                problem = 'A row begins with a range such as 6 or less, 7-9 or 10+, or with "text" or otherwise, and a colon.'
                raise scanner.error(problem, start, *offers)
            keys += spans
        return Row(self._line, tuple(keys), self._block(margin))


def _figure(found: re.Match[str]) -> Member:
    return Member(name_in(found, 1), name_in(found, 2), (found.start(1), found.end()))


def _spans(text: str) -> list[Range] | None:
    """One range, or several with commas between."""
    words = {"yes": "1", "no": "0"}.get(text.strip().lower(), text)
    words = re.sub(rf"\b(?:or|and) (?:{UPWARDS})\b", "or more", words)
    words = re.sub(rf"\b(?:or|and) (?:{DOWNWARDS})\b", "or less", words)
    parts = [words] if read_span(words) else re.split(r",(?: or\b)?|\bor\b(?=\s*[-+0-9])", words)
    spans = list(filter(None, map(read_span, parts)))
    return spans if len(spans) == len(parts) else None
