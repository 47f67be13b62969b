"""Reads an expression by AnyDice's own grammar, and spells the same roll in our notation."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from hearthrule.dice.syntax import MAX_DEPTH, MAX_LENGTH

_TOKEN = re.compile(
    r"\s*([0-9]{1,9}|[A-CE-Z_]+(?=d)|[a-ce-z](?=d[0-9])|[dD](?![a-z_]{2})|[A-Za-z_]+|\.\.|[<>!]=|&&|\|\||\S)"
)
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_MOST_LISTED = 100
_IN_WORDS = "Write a rule in words for it."


class NotAnyDice(Exception):
    pass


class NoSpelling(Exception):
    """It is AnyDice's, and our notation cannot say it. The message says what to do."""


class _Level(IntEnum):
    LOGIC = 0
    TEST = 1
    SUM = 2
    PRODUCT = 3
    DICE = 4
    ATOM = 5


class _Term(NamedTuple):
    text: str
    level: _Level
    is_rolled: bool = False
    pool: "tuple[_Term, str | _Term] | None" = None
    """How many dice it adds up, and their spelling, such as `d6`. A die that has none is a whole term."""
    listed: tuple[int, ...] | None = None
    test: tuple[str, str] | None = None
    """The die and the rest of `d10 >= 8`."""

    def at(self, level: _Level) -> str:
        if self.listed is not None:
            raise NoSpelling(
                "A list cannot be looked in. Test for a range, as in >= 5, or join tests with or."
            )
        return self.text if self.level >= level else f"({self.text})"

    @property
    def operand(self) -> str:
        """Beside a `d` or a keep."""
        return self.text if self.text.isdecimal() else f"({self.at(_Level.LOGIC)})"

    @property
    def die(self) -> str:
        """Its spelling, if it is one die."""
        size, die = self.pool or (self, "")
        return die if size.text == "1" and isinstance(die, str) else ""


_ONE = _Term("1", _Level.ATOM)


def _joined(template: str, level: _Level, *parts: tuple[_Term, _Level]) -> _Term:
    text = template.format(*(part.at(needed) for part, needed in parts))
    return _Term(text, level, any(part.is_rolled for part, _ in parts))


def _call(function: str, *arguments: _Term) -> _Term:
    slots = ", ".join(["{}"] * len(arguments))
    return _joined(f"{function}({slots})", _Level.ATOM, *((one, _Level.LOGIC) for one in arguments))


def _dice(size: _Term, die: str) -> _Term:
    """AnyDice takes a rolled number of dice for one die, which is their total."""
    text = die if size.text == "1" else size.operand + die
    return _Term(text, _Level.DICE, True, None if size.is_rolled else (size, die))


def _copies(size: _Term, die: _Term) -> list[str]:
    if not size.text.isdecimal() or not 0 < int(size.text) * len(die.text) < MAX_LENGTH:
        raise NoSpelling(f"AnyDice would roll {die.text} so many times, and our dice cannot. {_IN_WORDS}")
    return [die.at(_Level.PRODUCT)] * int(size.text)


def _rolled(size: _Term, sides: _Term) -> _Term:
    if sides.listed is not None:
        return _dice(size, f"d{{{','.join(map(str, sides.listed))}}}")
    if not sides.is_rolled:
        return _dice(size, f"d{sides.operand}")
    if sides.die:
        return _dice(size, sides.die)
    if size.text == "1":
        return sides._replace(pool=(size, sides))
    if sides.test:
        text, level = f"count({_dice(size, sides.test[0]).text} {sides.test[1]})", _Level.ATOM
    else:
        text, level = " + ".join(_copies(size, sides)), _Level.SUM
    return _Term(text, level, True, None if size.is_rolled else (size, sides))


def _pool(dice: _Term) -> tuple[_Term, str | _Term]:
    if not dice.pool:
        raise NoSpelling(
            f"AnyDice takes {dice.at(_Level.LOGIC)} for one number, and cannot pick among its dice."
        )
    return dice.pool


def _kept(dice: _Term, keep: str) -> _Term:
    size, die = _pool(dice)
    hand = size.operand + die if isinstance(die, str) else f"{{{', '.join(_copies(size, die))}}}"
    return _Term(hand + keep, _Level.DICE, True)


def _numbers(term: _Term) -> list[int]:
    if term.listed is None and not term.text.isdecimal():
        raise NoSpelling(f"Our dice need a plain number in place of {term.text}. {_IN_WORDS}")
    return sorted([int(term.text)] if term.listed is None else term.listed)


def _is_run(numbers: list[int]) -> bool:
    return bool(numbers) and numbers == list(range(numbers[0], numbers[-1] + 1))


def _at_places(places: list[int], dice: _Term) -> _Term:
    """They count from the highest die."""
    if _is_run(places) and places[0] == 1:
        return _kept(dice, f"kh{len(places)}")
    [size] = _numbers(_pool(dice)[0])
    if not _is_run(places) or places[0] < 1 or places[-1] > size:
        raise NoSpelling(f"Our dice keep only neighbouring places that the roll has. {_IN_WORDS}")
    return _kept(
        dice, f"kl{len(places)}" if places[-1] == size else f"dh{places[0] - 1}dl{size - places[-1]}"
    )


def _middle(count: _Term, dice: _Term) -> _Term:
    half, odd = divmod(_numbers(_pool(dice)[0])[0] - _numbers(count)[0], 2)
    if odd or half < 1:
        raise NoSpelling("Say how many to drop from each end, as in 4d6dh1dl2.")
    return _kept(dice, f"dh{half}dl{half}")


def _counted(wanted: _Term, dice: _Term) -> _Term:
    size, die = _pool(dice)
    if not isinstance(die, str):
        raise NoSpelling(f"Our dice cannot count among rolls of {die.text}. {_IN_WORDS}")
    if wanted.listed is None and not wanted.is_rolled:
        return _Term(f"count({dice.text} = {wanted.at(_Level.SUM)})", _Level.ATOM, True)
    faces, sides = _numbers(wanted), int(die[1:]) if die[1:].isdecimal() else None
    if len(faces) == 1:
        test = f"= {faces[0]}"
    elif sides and _is_run(faces) and faces[-1] >= sides:
        test = f">= {faces[0]}"
    elif sides and _is_run(faces) and faces[0] <= 1:
        test = f"<= {faces[-1]}"
    elif sides and sides <= 20:
        scores = tuple(faces.count(face) for face in range(1, sides + 1))
        return _rolled(size, _ONE._replace(listed=scores))._replace(pool=None)
    else:
        raise NoSpelling(f"Our dice count one face, or those from one end. {_IN_WORDS}")
    return _Term(f"count({dice.text} {test})", _Level.ATOM, True)


def _exploded(dice: _Term) -> _Term:
    if not dice.die[1:].isdecimal():
        raise NoSpelling(f"AnyDice explodes the total of that, and our dice explode one by one. {_IN_WORDS}")
    return _dice(_ONE, f"{dice.die}!!")


def _end(keep: str, count: _Term, dice: _Term) -> _Term:
    return _kept(dice, keep + count.operand)


_FUNCTIONS: dict[str, Callable[..., _Term]] = {
    "highest ? of ?": partial(_end, "kh"),
    "lowest ? of ?": partial(_end, "kl"),
    "middle ? of ?": _middle,
    "highest of ? and ?": partial(_call, "max"),
    "lowest of ? and ?": partial(_call, "min"),
    "count ? in ?": _counted,
    "explode ?": _exploded,
    "absolute ?": partial(_call, "abs"),
}
_WORDS = {word for shape in _FUNCTIONS for word in shape.split()} | {"maximum", "sort", "reverse", "contains"}


class AnyDiceParser:
    def __init__(self, text: str, at: int = 0) -> None:
        self._text, self.at, self._depth = text, at, 0

    def whole(self) -> str:
        term = self._logic()
        if self._next:
            raise NotAnyDice
        return term.at(_Level.LOGIC)

    def term(self) -> str:
        """One that can stand beside any of our operators."""
        return self._placed().at(_Level.DICE)

    @property
    def _next(self) -> str:
        found = _TOKEN.match(self._text, self.at)
        return found[1] if found else ""

    def _take(self, *marks: str) -> str:
        found = _TOKEN.match(self._text, self.at)
        if not found or (marks and found[1] not in marks):
            return ""
        self.at = found.end()
        return found[1]

    def _logic(self) -> _Term:
        """`&` binds no tighter than `|`."""
        left = self._test()
        while mark := self._take("&", "&&", "|", "||"):
            template = "{} and {}" if "&" in mark else "{} or {}"
            left = _joined(template, _Level.LOGIC, (left, _Level.TEST), (self._test(), _Level.TEST))
        return left

    def _test(self) -> _Term:
        left = self._sum()
        while mark := self._take(*_COMPARISONS):
            right = self._sum()
            is_countable = left.die and not right.is_rolled
            test = (left.die, f"{mark} {right.at(_Level.SUM)}") if is_countable else None
            left = _joined(f"{{}} {mark} {{}}", _Level.TEST, (left, _Level.SUM), (right, _Level.SUM))
            left = left._replace(test=test)
        return left

    def _sum(self) -> _Term:
        left = self._product()
        while mark := self._take("+", "-"):
            left = _joined(
                f"{{}} {mark} {{}}", _Level.SUM, (left, _Level.SUM), (self._product(), _Level.PRODUCT)
            )
        return left

    def _product(self) -> _Term:
        left = self._placed()
        while mark := self._take("*", "/", "^"):
            if mark == "^":
                raise NoSpelling("Our dice have no powers. For a square, write same(d6) * same(d6).")
            left = _joined(
                f"{{}} {mark} {{}}", _Level.PRODUCT, (left, _Level.PRODUCT), (self._placed(), _Level.DICE)
            )
            if mark == "/":
                left = _call("trunc", left)
        return left

    def _placed(self) -> _Term:
        left = self._roll()
        while self._take("@"):
            left = _at_places(_numbers(left), self._roll())
        return left

    def _roll(self) -> _Term:
        if mark := self._take("-", "!"):
            inner = self._deeper(self._roll)
            return _joined("-{}" if mark == "-" else "(not {})", _Level.DICE, (inner, _Level.DICE))
        left = _ONE if self._next in ("d", "D") else self._primary()
        while self._take("d", "D"):
            left = _rolled(left, self._primary())
        return left

    def _primary(self) -> _Term:
        token = self._take()
        if token.isascii() and (token.isdecimal() or (token.isidentifier() and token.lower() not in _WORDS)):
            return _Term(token, _Level.ATOM)
        if token not in ("(", "{", "["):
            raise NotAnyDice
        inside = self._deeper({"(": self._logic, "{": self._sequence, "[": self._function}[token])
        if not self._take({"(": ")", "{": "}", "[": "]"}[token]):
            raise NotAnyDice
        return inside

    def _deeper(self, read: Callable[[], _Term]) -> _Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise NotAnyDice
        term = read()
        self._depth -= 1
        if len(term.text) > MAX_LENGTH:
            raise NoSpelling(f"In our dice that is past the limit of {MAX_LENGTH:,} characters. {_IN_WORDS}")
        return term

    def _sequence(self) -> _Term:
        numbers: list[int] = []
        while not numbers or self._take(","):
            first = self._number()
            run = range(first, (self._number() if self._take("..") else first) + 1)
            times = self._number() if self._take(":") else 1
            if not 0 < len(run) * times <= _MOST_LISTED - len(numbers):
                raise NotAnyDice
            numbers += list(run) * times
        return _ONE._replace(text="a list", listed=tuple(numbers))

    def _number(self) -> int:
        sign, digits = self._take("-"), self._take()
        if not (digits.isascii() and digits.isdecimal()):
            raise NotAnyDice
        return int(sign + digits)

    def _function(self) -> _Term:
        shape, arguments = [], []
        while self._next not in ("]", ""):
            if self._next.lower() in _WORDS:
                shape.append(self._take().lower())
            else:
                shape.append("?")
                arguments.append(self._logic())
        if (function := _FUNCTIONS.get(" ".join(shape))) is None:
            if {*shape} <= {"?"}:
                raise NotAnyDice
            raise NoSpelling(f"Our dice have nothing like that function of AnyDice's. {_IN_WORDS}")
        return function(*arguments)
