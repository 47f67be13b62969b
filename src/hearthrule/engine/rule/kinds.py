"""The kinds of parameter. Each reads its values as programs pass them and as people type them."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from operator import is_
from typing import Any

from hearthrule.dice.expression import expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import InputError, listing, nearest, shorten

_LARGEST = 10**18
_YES = ("yes", "y", "true", "on", "1")
_NO = ("no", "n", "false", "off", "0")
# Commas part a list's items, but not those inside brackets: `max(1, 1d4)`.
_ITEM = re.compile(r"(?:\([^()]*\)|\{[^{}]*\}|[^,;])+")


class Unfit(ValueError):
    """A value is not of the kind. The argument, if any, is a hint that follows the error."""


def plain_signs(text: str) -> str:
    return re.sub("[\u2010-\u2015\u2212]", "-", text).strip()


def slug(text: str) -> str:
    """One spelling for `Hand Axe`, `hand_axe` and `hand-axe`."""
    return re.sub(r"[\s_-]+", "-", plain_signs(text).casefold())


class Kind:
    """Takes any value as it is, except that typed numbers become numbers."""

    placeholder = "VALUE"
    wanted = "any value"
    is_list = False

    @property
    def alternatives(self) -> "list[Kind]":
        return [self]

    def read(self, value: Any) -> Any:
        if isinstance(value, str) and re.fullmatch("[-+]?[0-9]{1,18}", plain_signs(value)):
            return int(plain_signs(value))
        return value


class Whole(Kind):
    placeholder = "N"

    def __init__(self, low: int | None = None, high: int | None = None) -> None:
        self.low = -_LARGEST if low is None else low
        self.high = _LARGEST if high is None else high
        self.wanted = "a whole number"
        if low is not None and high is not None:
            self.wanted += f" from {low:,} to {high:,}"
        elif low is not None or high is not None:
            self.wanted += f" of {high:,} or less" if low is None else f" of {low:,} or more"

    def read(self, value: Any) -> int:
        if type(value) is not int:
            if isinstance(value, str):
                typed = re.fullmatch(
                    r"([-+]?) ?([0-9]{1,18}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5})", plain_signs(value)
                )
                if not typed:
                    raise Unfit
                value = int(typed[1] + typed[2].replace(",", ""))
            elif isinstance(value, bool) or not (hasattr(value, "__index__") or _is_whole(value)):
                raise Unfit
            value = int(value)
        if not self.low <= value <= self.high:
            raise Unfit
        return int(value)


def _is_whole(value: object) -> bool:
    return isinstance(value, float | Fraction) and -_LARGEST <= value <= _LARGEST and value == int(value)


class Real(Kind):
    placeholder = "NUMBER"
    wanted = "a number"

    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def read(self, value: Any) -> Any:
        if isinstance(value, str):
            text = plain_signs(value).replace("\u00bd", "1/2")
            if not re.fullmatch(r"[-+]?([0-9]{0,18}\.?[0-9]{1,18}|[0-9]{1,18}/[1-9][0-9]{0,17})", text):
                raise Unfit
            return self._make(Fraction(text))
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float | Fraction)
            or not -math.inf < value < math.inf
        ):
            raise Unfit
        return Fraction(str(value)) if self._make is Fraction and isinstance(value, float) else value


class Flag(Kind):
    placeholder = "yes|no"
    wanted = "yes or no"

    def read(self, value: Any) -> bool:
        if type(value) is bool:
            return value
        word = str(value).strip().lower()
        if word not in _YES + _NO:
            raise Unfit
        return word in _YES


class OneOf(Kind):
    def __init__(self, options: Iterable[Any]) -> None:
        self.options = {slug(spoken(option)): option for option in options}
        self.placeholder = "|".join(self.options)
        self.wanted = "one of " + shorten(listing(self.options, "or"), 400)

    def read(self, value: Any) -> Any:
        if type(value) is str and value in self.options:
            return self.options[value]
        word = slug(spoken(value))
        if word not in self.options:
            close = nearest(word, self.options)
            raise Unfit(f"Did you mean {close}?" if close else "")
        return self.options[word]


class FreeText(Kind):
    placeholder = "TEXT"
    wanted = "text"

    def read(self, value: Any) -> str:
        if type(value) is int:
            return str(value)
        if not isinstance(value, str):
            raise Unfit
        return value


class DiceText(FreeText):
    """Dice notation or a flat number, which may use the names given."""

    placeholder = "DICE"

    def __init__(self, *names: str) -> None:
        self._names = dict.fromkeys(names, 0)
        self.wanted = "a number or dice" + (f", which may use {listing(names)}" if names else "")

    def read(self, value: Any) -> str:
        text = super().read(value)
        try:
            expression(text).given(self._names, spare=True)
        except InputError as error:
            raise Unfit(str(error)) from None
        return text


class Parsed(Kind):
    """A class that reads itself: it has `from_input(value)`, and says what is `WANTED`."""

    def __init__(self, record: Any) -> None:
        self.record = record
        self.placeholder = record.__name__.upper()
        self.wanted = record.WANTED

    def read(self, value: Any) -> Any:
        return value if isinstance(value, self.record) else self.record.from_input(value)


class Many(Kind):
    is_list = True

    def __init__(self, item: Kind, make: Callable[[Any], Any], fewest: int = 0, most: int | None = None):
        self.item = item
        self._make = make
        self._fewest = fewest
        self._most = math.inf if most is None else most
        self.placeholder = f"{item.placeholder},..."
        amount = f"{fewest} to {most:,} items" if most is not None else "items"
        self.wanted = f"a list of {amount}, each {item.wanted}"

    def read(self, value: Any) -> Any:
        given = value
        if isinstance(value, str):
            # `+16/+11/+6` is how a character sheet lists attacks.
            value = value.replace("/", ",") if isinstance(self.item, Whole) else value
            value = [item.strip() for item in _ITEM.findall(value) if item.strip()]
        elif isinstance(value, Mapping) or not isinstance(value, Iterable) or hasattr(value, "_fields"):
            value = [value]
        items = list(value)
        if not self._fewest <= len(items) <= self._most:
            raise Unfit(f"That list has {len(items):,}.")
        read = self._make(map(self.item.read, items))
        # A called rule may change its caller's list, as a plain function can.
        is_same = self._make is list and type(given) is list and all(map(is_, read, given))
        return given if is_same else read


class LooseMany(Many):
    """A list or tuple whose type says too little to check a program's value. Typed text is still split."""

    def read(self, value: Any) -> Any:
        return super().read(value) if isinstance(value, str) else value


class Either(Kind):
    """The first of several kinds that fits, or nothing at all if the parameter is optional."""

    def __init__(self, kinds: list[Kind], optional: bool) -> None:
        self._kinds = kinds
        self.is_optional = optional
        self.options = getattr(kinds[0], "options", ())
        self.is_list = any(kind.is_list for kind in kinds)
        self.placeholder = "|".join(kind.placeholder for kind in kinds)
        self.wanted = ", or ".join(kind.wanted for kind in kinds)

    @property
    def alternatives(self) -> list[Kind]:
        return self._kinds

    def read(self, value: Any) -> Any:
        if self.is_optional and (value is None or value in ("", "none")):
            return None
        for kind in self._kinds[:-1]:
            try:
                return kind.read(value)
            except Unfit:
                continue
        return self._kinds[-1].read(value)


NUMBER_OR_DICE = Either([Whole(), DiceText()], optional=False)
"""What a name in an expression may stand for."""
