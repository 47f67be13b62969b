"""The tree that a rule's text parses into, and the limits on its size."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from hearthrule.dice import syntax as notation
from hearthrule.dice.syntax import Name, Span
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.table import Span as Range
from hearthrule.errors import LineError

MAX_LINES = 500
MAX_LEVELS = 20
MAX_CALLS = 50
MAX_DIGITS = 30
MAX_TEXT = 2_000
MAX_RULES = 200
MAX_SIZE = 100_000
"""Characters in all the rules of one text."""
MAX_NAME = 100

HANDED = {
    "a character is hit": {"who": "party", "attacker": "foes", "damage": ""},
    "a foe is hit": {"who": "foes", "attacker": "party", "damage": ""},
    "a character drops": {"who": "party", "excess": ""},
    "a spell is cast": {"who": "party", "spell": ""},
}
"""What each event gives a rule, with the side of any that is a creature."""

Term: TypeAlias = Any
"""A node of the dice notation, or one of those below. Each may hold the other."""


Spans: TypeAlias = Mapping[int, tuple[Term, Span]]
"""Where each operand stands in its line, with any brackets round it, by its identity."""


class Unfinished(LineError):
    """The line is sound in itself. What is at fault is its place, or what the rest of the rule lacks."""

    lacking = ""
    """A line that would finish its block or the rule, by saying that nothing else happens."""


class Line(NamedTuple):
    number: int
    text: str
    origin: str = ""
    """The file or the saved rule that it is in."""

    def error(self, problem: str, at: int | None = None, *offers: tuple[str, str]) -> LineError:
        """Each offer is a whole line to stand in this one's place, and what it would mean."""
        at = len(self.text) - len(self.text.lstrip()) if at is None else at
        return LineError(self.origin, self.number, self.text, at, problem, offers)

    def unfinished(self, problem: str, at: int | None = None, lacking: str = "") -> Unfinished:
        error = Unfinished(*self.error(problem, at).args)
        error.lacking = lacking
        return error

    def replaced(self, span: Span, spelling: str, meaning: str = "") -> tuple[str, str]:
        return (self.text[: span[0]] + spelling + self.text[span[1] :]).strip(), meaning


class Text(NamedTuple):
    parts: tuple["str | Term", ...]
    """Words, and the expressions in braces between them."""
    span: Span

    @property
    def literal(self) -> str | None:
        return "".join(self.parts) if all(type(part) is str for part in self.parts) else None


class YesNo(NamedTuple):
    value: bool
    span: Span


class Fresh(NamedTuple):
    """`roll NAME`, or `roll who.damage`."""

    name: Term
    span: Span


class Function(NamedTuple):
    """A function that the notation lacks, such as `nth`."""

    name: str
    arguments: tuple[Term, ...]
    span: Span


class Counted(NamedTuple):
    """`count(hand >= 5)`."""

    hand: Term
    comparison: str
    bar: Term
    span: Span


class Called(NamedTuple):
    """Another rule's outcome."""

    name: Name
    settings: tuple[tuple[Name, Term], ...]
    span: Span


class Member(NamedTuple):
    owner: Term
    name: Name
    span: Span


class Choose(NamedTuple):
    options: tuple[Term, ...]
    span: Span


Block: TypeAlias = "tuple[Statement, ...]"


class Keep(NamedTuple):
    line: Line
    name: Name
    value: Term


class Add(NamedTuple):
    line: Line
    name: Name
    sign: int
    amount: Term


class Branch(NamedTuple):
    line: Line
    test: Term
    """`None` for `otherwise`."""
    body: Block


class If(NamedTuple):
    line: Line
    branches: tuple[Branch, ...]


class Row(NamedTuple):
    line: Line
    keys: tuple[Range | str, ...]
    """`otherwise` has none."""
    body: Block


class On(NamedTuple):
    line: Line
    value: Term
    rows: tuple[Row, ...]


class Repeat(NamedTuple):
    line: Line
    times: Term
    body: Block


class While(NamedTuple):
    line: Line
    test: Term
    body: Block


class ForEach(NamedTuple):
    line: Line
    name: Name
    items: Term
    body: Block


class Nothing(NamedTuple):
    line: Line


class Stop(NamedTuple):
    line: Line


class Say(NamedTuple):
    line: Line
    text: Term


class Result(NamedTuple):
    line: Line
    value: Term
    """`None` if it has fields."""
    fields: tuple[tuple[Name, Term], ...] = ()


class Alteration(NamedTuple):
    """Sets a figure or a counter, or with a `sign`, adds to it or takes from it."""

    line: Line
    target: Member
    sign: int
    value: Term


class Deed(NamedTuple):
    """`hurt`, `give`, `meet` and the like, with the parts that it has."""

    line: Line
    verb: str
    who: Term = None
    text: Term = None
    amount: Term = None
    time: tuple[Term, int] | None = None
    """A number of units, and the rounds in each."""
    effects: tuple[tuple[Name, Term], ...] = ()


Statement: TypeAlias = (
    Keep | Add | If | On | Repeat | While | ForEach | Nothing | Stop | Say | Result | Alteration | Deed
)


class When(NamedTuple):
    line: Line
    event: str


class Instead(NamedTuple):
    line: Line
    rule: str


class Counter(NamedTuple):
    line: Line
    name: str
    start: int
    is_the_partys: bool


class Given(NamedTuple):
    line: Line
    parameter: Parameter
    span: Span
    """Where its usual value stands."""


class AimFor(NamedTuple):
    line: Line
    sign: int
    measure: Term
    text: str


class Script(NamedTuple):
    """One rule as it was written."""

    name: str
    line: Line
    givens: tuple[Given, ...]
    aim: AimFor | None
    body: Block
    lines: tuple[Line, ...]
    when: When | None = None
    instead: Instead | None = None
    counters: tuple[Counter, ...] = ()
    spans: Spans = MappingProxyType({})

    @property
    def handed(self) -> tuple[str, ...]:
        """The names that its event gives a value to."""
        return tuple(HANDED.get(self.when.event, ())) if self.when else ()


def parts_of(term: Term) -> Sequence[Term]:
    match term:
        case Text(parts):
            return [part for part in parts if type(part) is not str]
        case Function(_, parts) | Choose(parts):
            return parts
        case Counted(hand, _, bar):
            return [hand, bar]
        case Called(_, settings):
            return [value for _, value in settings]
        case Member(owner):
            return [owner]
    return notation.parts_of(term)


def within(term: Term) -> Iterator[Term]:
    """The term and all that it holds, from left to right."""
    pending = [term]
    while pending:
        yield (term := pending.pop())
        pending += reversed(parts_of(term))


def place_of(term: Term) -> int | None:
    """Where the first part that knows its place begins."""
    return next((part.span[0] for part in within(term) if hasattr(part, "span")), None)


def terms_of(statement: Statement) -> list[Term]:
    """Those of the statement itself, and not of its blocks."""
    match statement:
        case If(_, branches):
            return [branch.test for branch in branches if branch.test is not None]
        case Result(_, value, fields):
            return [term for _, term in fields] or [value]
        case Alteration(_, target, _, value):
            return [target, value]
        case Deed(_, _, who, text, amount, time, effects):
            parts = who, text, amount, time[0] if time else None, *(value for _, value in effects)
            return [part for part in parts if part is not None]
        case Keep(value=term) | Add(amount=term) | On(value=term) | Say(text=term):
            return [term]
        case Repeat(times=term) | While(test=term) | ForEach(items=term):
            return [term]
    return []


def blocks_of(statement: Statement) -> list[Block]:
    match statement:
        case If(_, arms) | On(_, _, arms):
            return [arm.body for arm in arms]
        case Repeat(body=body) | While(body=body) | ForEach(body=body):
            return [body]
    return []


def statements_in(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner)
