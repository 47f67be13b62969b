"""All that a rule in words can call on as it runs, besides its dice."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn, Protocol

from hearthrule.dice.arithmetic import OPERATORS, simplest
from hearthrule.dice.syntax import MAX_DICE
from hearthrule.engine.outcome.outcomes import field_value, fields_of, spoken
from hearthrule.engine.outcome.tail import Tail
from hearthrule.engine.rule.guard import never_ends
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span
from hearthrule.engine.rule.verbs import MAX_DRAWS
from hearthrule.errors import InputError, quote
from hearthrule.words.syntax import MAX_CALLS, MAX_DIGITS, MAX_TEXT, On

Hand = tuple[int, ...]

_TOO_LARGE = 10**MAX_DIGITS
_DICE_A_STEP = 20
_LETTERS_A_STEP = 100
_slug = lru_cache(maxsize=1024)(slug)


class Meter(Protocol):
    """Counts a roll's steps and calls. It is the roller, or at the table the stage."""

    calls: int

    def spend(self, steps: int) -> None: ...

    def call(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any], /) -> Any: ...


def fit(number: Any) -> Any:
    if type(number) is int:
        if -_TOO_LARGE < number < _TOO_LARGE:
            return number
    elif type(number) is not Fraction or max(abs(number.numerator), number.denominator) < _TOO_LARGE:
        return number
    raise InputError(f"A number has grown past the limit of {MAX_DIGITS} digits.")


def product(marks: Sequence[str], value: Any, *others: Any) -> Any:
    for mark, other in zip(marks, others, strict=True):
        value = fit(OPERATORS[mark](value, other))
    return value


def as_number(value: Any) -> Any:
    if type(value) in (int, Tail, Fraction):
        return value
    if type(value) in (bool, float):
        return simplest(Fraction(value))
    raise InputError(f"A number is needed here, and this came to {quote(spoken(value))}.")


def rounded_down(value: Any) -> Any:
    """For a value of any sort."""
    return math.floor(value) if type(value) in (Fraction, float) else value


def are_same(one: Any, other: Any) -> bool:
    """Letter case and hyphens do not tell texts apart."""
    return bool(one == other) or (
        str in (type(one), type(other)) and _slug(spoken(one)) == _slug(spoken(other))
    )


def joined(*parts: Any) -> str:
    if len(text := "".join(map(spoken, parts))) > MAX_TEXT:
        raise InputError(f"A text has grown past the limit of {MAX_TEXT:,} characters.")
    return text


def high_to_low(hand: Hand) -> Hand:
    return hand[::-1]


def gathered(*hands: Sequence[int]) -> Hand:
    if sum(map(len, hands)) > MAX_DICE:
        raise InputError(f"A hand has grown past the limit of {MAX_DICE:,} dice.")
    return tuple(sorted(die for hand in hands for die in hand))


def count_in(hand: Hand, comparison: str, bar: Any) -> int:
    return len([die for die in hand if OPERATORS[comparison](die, bar)])


def at_least(least: int, number: int) -> int:
    """For a place in a hand, or a number of its dice."""
    if number < least:
        raise InputError(f"This must be {least} or more, and it came to {number}.")
    return number


def one_place(place: int) -> slice:
    return slice(place - 1, place)


def in_order(record: Any, names: list[str]) -> Any:
    """What makes a record from its fields, in the order that one result gives them."""
    if tuple(names) == record.__struct_fields__:
        return record
    return lambda *values: record(**dict(zip(names, values, strict=True)))


def recast(record: Any, outcome: Any) -> Any:
    """Another rule's outcome as one of this rule's."""
    if type(outcome) is record:
        return outcome
    if not set(record.__struct_fields__) >= set(fields_of(outcome)) > set():
        raise InputError("Every result of a rule has the same fields, and this one has others.")
    return record(*(field_value(outcome, name) for name in record.__struct_fields__))


def endless() -> NoReturn:
    raise never_ends(f"it was still going at the limit of {MAX_DRAWS:,} steps")


def weighed(meter: Meter, hand: Hand | str) -> Hand | str:
    """Work on a large hand, or a long text, counts as many steps."""
    meter.spend(len(hand) // (_LETTERS_A_STEP if type(hand) is str else _DICE_A_STEP))
    return hand


def outcome_of(meter: Meter, rule: Rule, settings: dict[str, Any]) -> Any:
    if meter.calls >= MAX_CALLS:
        raise InputError(f"Rules have called one another past the limit of {MAX_CALLS} deep.")
    meter.calls += 1
    try:
        return meter.call(rule, (), settings)
    finally:
        meter.calls -= 1


class Rows:
    """Gives the place of the row that a value falls in."""

    def __init__(self, on: On) -> None:
        keys = [(key, place) for place, row in enumerate(on.rows) for key in row.keys]
        self._texts = {slug(key): place for key, place in keys if isinstance(key, str)}
        self._spans = sorted((key, place) for key, place in keys if not isinstance(key, str))
        self._lows = [span.low for span, _ in self._spans]
        self._otherwise = None if on.rows[-1].keys else len(on.rows) - 1

    def __call__(self, value: Any) -> int:
        place = self._otherwise
        if type(value) not in (int, bool, Tail):
            place = self._texts.get(_slug(spoken(value)), place)
        elif (after := bisect_right(self._lows, value)) and value <= self._spans[after - 1][0].high:
            place = self._spans[after - 1][1]
        if place is None:
            shown = quote(value) if type(value) is str else spoken(value)
            if type(value) is int and self._spans:
                low = self._spans[after - 1][0].high + 1 if after else -math.inf
                shown = str(Span(low, [*self._lows, math.inf][after] - 1))
            raise InputError(f"No row covers {shown}. Add a row for that, or end with otherwise: nothing")
        return place
