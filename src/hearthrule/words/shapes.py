"""The shape of each kind of line, and what may be offered in each of its gaps.

To offer a new kind of line, add it to `SHAPES`. A new kind of gap goes in `GAPS`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from hearthrule.errors import InputError
from hearthrule.fight.records import ROUNDS_IN
from hearthrule.words.declarations import EVENTS
from hearthrule.words.figures import HINDRANCES
from hearthrule.words.meanings import settings_of
from hearthrule.words.rules import call_name
from hearthrule.words.spot import NAME, Spot
from hearthrule.words.standins import STAND_INS
from hearthrule.words.terms import EXAMPLES

_DICE = ("d20", "d6", "2d6", "d4", "d8", "d10", "d12", "d100")
TESTS = (">=", "<=", "=", ">", "<", "!=")
_SUMS = ("+", "-", "*", "/")
_JOINS = ("and", "or")
_LEADS_ON = {*TESTS, *_SUMS, *_JOINS, "(", ",", ":", "{", "%", "not", "choose", "roll"}
QUOTE = '"'


class Word(NamedTuple):
    text: str
    is_tight: bool = False
    """Whether it touches what is before it."""


class Shape(NamedTuple):
    words: str
    """Plain words and marks, and gaps in capitals. After a last colon, another line may follow on."""
    suits: Callable[[Spot], object] = lambda _: True
    """Whether to offer its first word here."""


def _is_at_the_top(spot: Spot) -> bool:
    return not spot.parents and not spot.line.strip()


def _may_be_otherwise(spot: Spot) -> bool:
    return bool(spot.open_if) and not spot.line.strip()


def _lacks_an_aim(spot: Spot) -> bool:
    return _is_at_the_top(spot) and not any(text.lower().startswith("aim ") for text in spot.above)


def _is_untied(spot: Spot) -> bool:
    return (
        _is_at_the_top(spot)
        and not spot.handed
        and not re.search(r"^\s*(when|instead)\b", "\n".join(spot.above), re.I | re.M)
    )


SHAPES = (
    Shape("if TEST :"),
    Shape("otherwise :", _may_be_otherwise),
    Shape("otherwise if TEST :", _may_be_otherwise),
    Shape("result OUTCOME"),
    Shape("given NEW = USUAL", _is_at_the_top),
    Shape("given NEW = USUAL from BOUNDS", _is_at_the_top),
    Shape("WHO . FIGURE = VALUE", lambda spot: spot.is_at_table),
    Shape("NEW = VALUE"),
    Shape("add VALUE to NAME"),
    Shape("take VALUE from NAME"),
    Shape("stop", lambda spot: spot.is_under("repeat", "while", "for")),
    Shape("nothing", lambda spot: spot.is_under("on")),
    Shape("on VALUE :", lambda spot: not spot.line.strip()),
    Shape("say TEXT"),
    Shape("repeat VALUE times :"),
    Shape("while TEST :"),
    Shape("for each NEW in VALUE :"),
    Shape("aim for most MEASURE", _lacks_an_aim),
    Shape("aim for least MEASURE", _lacks_an_aim),
    Shape("aim for MEASURE", _lacks_an_aim),
    Shape("hurt WHO by VALUE", lambda spot: spot.people),
    Shape("heal WHO by VALUE", lambda spot: spot.people),
    Shape("kill WHO", lambda spot: spot.people),
    Shape("give WHO TEXT for TIME with EFFECTS", lambda spot: spot.people),
    Shape("give WHO TEXT with EFFECTS", lambda spot: spot.people),
    Shape("cure WHO of TEXT", lambda spot: spot.people),
    Shape("when EVENT", _is_untied),
    Shape("instead of SHIPPED", _is_untied),
    Shape("counter NEW = USUAL for HOLDER", _is_at_the_top),
    Shape("pass TIME"),
    Shape("meet TEXT"),
    Shape("rule TITLE", _is_at_the_top),
)
ROW = Shape("RANGE :")
Offer = Word | str


def _values(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    opened = open_brackets(typed)
    called = spot.rule(typed[opened[-1] - 1]) if opened and opened[-1] else None
    if called and typed[-1] in ("(", ","):
        yield from (f"{item.name}:" for item in settings_of(called) if item.name not in typed[opened[-1] :])
    elif typed and typed[-1] == "roll":
        yield from sorted(spot.dice_settings)
    elif typed and typed[-1] == ".":
        yield from (Word(name, is_tight=True) for name in _fields(spot, typed[:-1]))
    elif not typed or typed[-1] in _LEADS_ON:
        if typed and (typed[-1] == "choose" or (typed[-1] == "," and "choose" in typed)):
            yield QUOTE
        yield from (f"roll {name}" if name in spot.dice_settings else name for name in spot.names)
        yield from spot.texts if typed and typed[-1] in ("=", "!=") else ()
        yield from ("party", "foes") if spot.is_at_table or spot.line.lower().split()[-1:] == ["in"] else ()
        yield from (*_DICE, QUOTE, "yes", "no", "(", "not", "choose", "count(")
        yield from (f"{name}(" for name in (*EXAMPLES, "if", "abs"))
        yield from (f"{name}(" for name in spot.book.callable_rules)
    else:
        yield from (Word(f".{name}", is_tight=True) for name in _fields(spot, typed))
        if typed[-1] in spot.people:
            yield ("has")
        yield from (")", ",") if opened else (",",) if "choose" in typed else ()
        yield from (*_SUMS[:2], *TESTS, *_JOINS, *_SUMS[2:])


def _tests(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    if is_whole(typed) and not {*typed} & {*TESTS} and not spot.figures(typed[-1]):
        yield from TESTS
    yield from _values(spot, typed)


def _outcomes(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    fields = [name for name in _result_fields(spot) if name not in typed]
    if not typed or (typed[-1] == "," and not open_brackets(typed)):
        yield from (f"{name}:" for name in fields)
    if not typed:
        yield from (QUOTE, *spot.texts)
    elif ":" in typed and is_whole(typed):
        yield ","
    yield from _values(spot, typed)


def _measures(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    return _tests(spot, typed) if typed else [*_result_fields(spot), "result"]


def _ranges(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed:
        return [*"123456789", "10", "otherwise", QUOTE, *spot.texts]
    if len(typed) == 1 and typed[0].isdigit():
        return ["or less:", "or more:", Word("-", is_tight=True)]
    return []


def _bounds(_: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    return [] if "to" in typed else ["to"] if typed and typed[-1].isdigit() else ["0 to", "1 to", QUOTE]


def _changeable(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed:
        return [*spot.values, *(["party"] if spot.counters else [])]
    names = spot.figures(typed[0]) if typed[1:] in ([], ["."]) else []
    return [Word(name if typed[1:] else f".{name}", is_tight=True) for name in names]


def _among(phrases: Iterable[str]) -> Callable[[Spot, Sequence[str]], Iterable[Offer]]:
    """For a gap that takes one of these, whole."""

    def rest(_: Spot, typed: Sequence[str]) -> Iterable[Offer]:
        begun = "".join(f"{word} " for word in typed)
        return [phrase.removeprefix(begun) for phrase in phrases if phrase.startswith(begun)]

    return rest


def _times(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if typed and typed[-1].removesuffix("s") in ROUNDS_IN:
        return []
    return [f"{unit}s" for unit in ROUNDS_IN] if is_whole(typed) else ["1", "2", *_values(spot, typed)]


def _effects(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed or typed[-1] == ",":
        return [*(f"{name}:" for name in HINDRANCES), "helpless: yes"]
    return [","] if is_whole(typed) else ["-1", "-2", "1", *_values(spot, typed)]


GAPS: Mapping[str, Callable[[Spot, Sequence[str]], Iterable[Offer]]] = {
    "VALUE": _values,
    "TEST": _tests,
    "OUTCOME": _outcomes,
    "MEASURE": _measures,
    "RANGE": _ranges,
    "BOUNDS": _bounds,
    "NAME": _changeable,
    "WHO": lambda spot, _: [*spot.people, *(["party"] if spot.line.strip()[-1:] in ("", ":") else [])],
    "FIGURE": lambda spot, _: [
        Word(name, True) for name in spot.figures(spot.line.strip(". ").split()[-1].lower())
    ],
    "EVENT": _among(EVENTS),
    "SHIPPED": _among(STAND_INS),
    "HOLDER": _among(("the party", "each character")),
    "TIME": _times,
    "EFFECTS": _effects,
    "NEW": lambda spot, _: [
        f"{name} ="
        for name in spot.values[:3]
        if name not in spot.people and spot.line.strip()[-1:] in ("", ":")
    ],
    "USUAL": lambda _, typed: [] if typed else ["0", "1", "yes", "no", *_DICE, QUOTE, "a character", "a foe"],
    "TEXT": lambda _, typed: [] if typed else [QUOTE],
    "TITLE": lambda *_: [],
}
"""What to offer in each kind of gap, given the words that are in it so far."""


def open_brackets(tokens: Sequence[str]) -> list[int]:
    opened = []
    for at, token in enumerate(tokens):
        if token == "(":
            opened.append(at)
        elif token == ")" and opened:
            opened.pop()
    return opened


def is_whole(tokens: Sequence[str]) -> bool:
    return bool(tokens) and tokens[-1] not in (*_LEADS_ON, ".") and not open_brackets(tokens)


def _result_fields(spot: Spot) -> list[str]:
    results = (re.sub(r'"[^"]*"|\([^()]*\)', "", text).partition("result ")[2] for text in spot.above)
    return list(dict.fromkeys(name for text in results for name in re.findall(rf"({NAME})\s*:", text)))


def _fields(spot: Spot, tokens: Sequence[str]) -> Iterable[str]:
    """Those of the call that the tokens end with, or of the name that holds one."""
    if not tokens:
        return ()
    if figures := spot.figures(tokens[-1]):
        return figures
    if tokens[-1] == ")":
        opened = open_brackets(tokens[:-1])
        name = tokens[opened[-1] - 1] if opened and opened[-1] else ""
    else:
        found = re.fullmatch(rf"({NAME})\(.*\)\s*", spot.names.get(tokens[-1], ""))
        name = found[1] if found else ""
    with suppress(InputError):
        return spot.book.result_of(rule).fields if (rule := spot.rule(call_name(name))) else ()
    return ()
