"""The words that could come next in a rule that is being typed. The text need not make sense yet.

To offer a new kind of line, add its shape to `SHAPES`. A new kind of gap goes in `GAPS`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.fight.records import ROUNDS_IN, Character, Foe
from hearthrule.words.declarations import EVENTS
from hearthrule.words.figures import FIGURES, HINDRANCES, SCENE
from hearthrule.words.meanings import settings_of
from hearthrule.words.rules import Book, call_name
from hearthrule.words.sources import sources_in
from hearthrule.words.standins import STAND_INS, handed_to
from hearthrule.words.syntax import HANDED
from hearthrule.words.terms import DOUBLE_QUOTES, EXAMPLES

_MOST = 80
_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(r'"[^"]*"?|\w+|[<>!]=|\S')
_STRAIGHT = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"'))
_HEADING = re.compile(r"\s*rule\b(?!\s*=)", re.IGNORECASE)
_KEPT = re.compile(
    rf"(?:^|:)\s*(?:given\s+)?({_NAME})\s*=(?!=)\s*([^#]*)|\bfor each\s+({_NAME})", re.IGNORECASE
)
_PERSON = re.compile(
    rf"\bgiven\s+({_NAME})\s*=\s*an?\s+(character|foe|creature)\b|\bfor each\s+({_NAME})\s+in\s+(party|foes)\b",
    re.IGNORECASE,
)
_COUNTER = re.compile(rf"\s*counter\s+({_NAME})\s*=.*\bfor\s+(the|each)\b", re.IGNORECASE)
_SIDES = {"character": "party", "foe": "foes", "creature": "anyone", "party": "party", "foes": "foes"}
_DICE = ("d20", "d6", "2d6", "d4", "d8", "d10", "d12", "d100")
_TESTS = (">=", "<=", "=", ">", "<", "!=")
_SUMS = ("+", "-", "*", "/")
_JOINS = ("and", "or")
_LEADS_ON = {*_TESTS, *_SUMS, *_JOINS, "(", ",", ":", "{", "%", "not", "choose", "roll"}
_QUOTE = '"'
_CLOSE_UP = (":", ",", ")", ".")


class Word(NamedTuple):
    text: str
    is_tight: bool = False
    """Whether it touches what is before it."""


class Prompt(NamedTuple):
    label: str
    erase: str
    """The end of what is before the caret, which `insert` takes the place of."""
    insert: str


class Spot:
    """The place where typing goes on, and what the rule has by then."""

    def __init__(self, above: Sequence[str], line: str, book: Book) -> None:
        start = max((at for at, text in enumerate(above) if _HEADING.match(text)), default=None)
        self.has_heading = start is not None
        self.above = [text for text in above[start:] if text.strip()[:1] not in ("", "#")]
        self.line = line
        self.book = book

    @cached_property
    def parents(self) -> list[str]:
        """The lines whose blocks it is in, the innermost first."""
        found, margin = [], _indent(self.line)
        for text in reversed(self.above[1:]):
            if _indent(text) < margin:
                found.append(text)
                margin = _indent(text)
        return found

    @cached_property
    def names(self) -> dict[str, str]:
        """Each with what it was last set to. The latest is first."""
        kept = (found for text in self.above for found in _KEPT.finditer(text))
        named = {**dict.fromkeys(self.handed, ""), **{found[1] or found[3]: found[2] or "" for found in kept}}
        return dict(reversed(named.items()))

    @cached_property
    def handed(self) -> Mapping[str, str]:
        """What play gives the rule, with the side of any that is a creature."""
        for words in (" ".join(text.lower().partition("#")[0].split()).rstrip(":") for text in self.above):
            if words.startswith("when "):
                return HANDED.get(words.removeprefix("when "), {})
            if words.startswith("instead of ") and (
                part := STAND_INS.get(slug(words.removeprefix("instead of ")))
            ):
                return handed_to(slug(words.removeprefix("instead of ")), part)
        return {}

    @cached_property
    def people(self) -> dict[str, str]:
        """The names that hold a creature, each with its side."""
        found = (one for text in self.above for one in _PERSON.finditer(text))
        people = {one[1] or one[3]: _SIDES[(one[2] or one[4]).lower()] for one in found}
        return {name: side for name, side in self.handed.items() if side} | people

    @cached_property
    def counters(self) -> list[tuple[str, bool]]:
        """Each with whether it is the party's."""
        own = filter(None, map(_COUNTER.match, self.above))
        saved = ((one.name, one.is_the_partys) for one in self.book.counters)
        return list(dict.fromkeys([*((one[1], one[2].lower() == "the") for one in own), *saved]))

    @property
    def is_at_table(self) -> bool:
        return bool(self.people or self.counters)

    def figures(self, name: str) -> list[str]:
        if name != "party" and name not in self.people:
            return []
        side = self.people.get(name)
        counters = [
            one for one, is_the_partys in self.counters if is_the_partys == (not side) and side != "foes"
        ]
        return [*counters, *(FIGURES[Foe if side == "foes" else Character] if side else SCENE)]

    @cached_property
    def dice_settings(self) -> set[str]:
        pattern = re.compile(rf'\s*given\s+({_NAME})\s*=[^"#]*?(?<![a-z])d[0-9%f]', re.IGNORECASE)
        return {found[1] for found in map(pattern.match, self.above) if found}

    @property
    def values(self) -> list[str]:
        """The names that hold a value, and not dice."""
        return [name for name in self.names if name not in self.dice_settings]

    @property
    def texts(self) -> list[str]:
        lines = (text.partition("#")[0] for text in reversed(self.above) if not re.search(r"\bsay\b", text))
        return [found for text in lines for found in re.findall(r'"[^"]*"', text) if 2 < len(found) < 28][:8]

    @property
    def open_if(self) -> str | None:
        """The nearest `if` that an `otherwise` could follow."""
        margin = _indent(self.line) + 1
        for text in reversed(self.above[1:]):
            if _indent(text) < margin:
                if re.match(r"\s*(?:(?:otherwise|else),?\s+)?if\b", text, re.IGNORECASE):
                    return text
                margin = _indent(text)
        return None

    def is_under(self, *words: str) -> bool:
        return any(text.split()[0].lower() in words for text in self.parents)

    def rule(self, name: str) -> Rule | None:
        return self.book.callable_rules.get(name.lower())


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
_ROW = Shape("RANGE :")

Offer = Word | str


def _values(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    opened = _open_brackets(typed)
    called = spot.rule(typed[opened[-1] - 1]) if opened and opened[-1] else None
    if called and typed[-1] in ("(", ","):
        yield from (f"{item.name}:" for item in settings_of(called) if item.name not in typed[opened[-1] :])
    elif typed and typed[-1] == "roll":
        yield from sorted(spot.dice_settings)
    elif typed and typed[-1] == ".":
        yield from (Word(name, is_tight=True) for name in _fields(spot, typed[:-1]))
    elif not typed or typed[-1] in _LEADS_ON:
        if typed and (typed[-1] == "choose" or (typed[-1] == "," and "choose" in typed)):
            yield _QUOTE
        yield from (f"roll {name}" if name in spot.dice_settings else name for name in spot.names)
        yield from spot.texts if typed and typed[-1] in ("=", "!=") else ()
        yield from ("party", "foes") if spot.is_at_table or spot.line.lower().split()[-1:] == ["in"] else ()
        yield from (*_DICE, _QUOTE, "yes", "no", "(", "not", "choose", "count(")
        yield from (f"{name}(" for name in (*EXAMPLES, "if", "abs"))
        yield from (f"{name}(" for name in spot.book.callable_rules)
    else:
        yield from (Word(f".{name}", is_tight=True) for name in _fields(spot, typed))
        yield from ["has"] if typed[-1] in spot.people else ()
        yield from (")", ",") if opened else (",",) if "choose" in typed else ()
        yield from (*_SUMS[:2], *_TESTS, *_JOINS, *_SUMS[2:])


def _tests(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    if _is_whole(typed) and not {*typed} & {*_TESTS} and not spot.figures(typed[-1]):
        yield from _TESTS
    yield from _values(spot, typed)


def _outcomes(spot: Spot, typed: Sequence[str]) -> Iterator[Offer]:
    fields = [name for name in _result_fields(spot) if name not in typed]
    if not typed or (typed[-1] == "," and not _open_brackets(typed)):
        yield from (f"{name}:" for name in fields)
    if not typed:
        yield from (_QUOTE, *spot.texts)
    elif ":" in typed and _is_whole(typed):
        yield ","
    yield from _values(spot, typed)


def _measures(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    return _tests(spot, typed) if typed else [*_result_fields(spot), "result"]


def _ranges(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed:
        return [*"123456789", "10", "otherwise", _QUOTE, *spot.texts]
    if len(typed) == 1 and typed[0].isdigit():
        return ["or less:", "or more:", Word("-", is_tight=True)]
    return []


def _bounds(_: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    return [] if "to" in typed else ["to"] if typed and typed[-1].isdigit() else ["0 to", "1 to", _QUOTE]


def _changeable(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed:
        return [*spot.values, *["party"] * bool(spot.counters)]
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
    return [f"{unit}s" for unit in ROUNDS_IN] if _is_whole(typed) else ["1", "2", *_values(spot, typed)]


def _effects(spot: Spot, typed: Sequence[str]) -> Iterable[Offer]:
    if not typed or typed[-1] == ",":
        return [*(f"{name}:" for name in HINDRANCES), "helpless: yes"]
    return [","] if _is_whole(typed) else ["-1", "-2", "1", *_values(spot, typed)]


GAPS: Mapping[str, Callable[[Spot, Sequence[str]], Iterable[Offer]]] = {
    "VALUE": _values,
    "TEST": _tests,
    "OUTCOME": _outcomes,
    "MEASURE": _measures,
    "RANGE": _ranges,
    "BOUNDS": _bounds,
    "NAME": _changeable,
    "WHO": lambda spot, _: [*spot.people, *["party"] * (spot.line.strip()[-1:] in ("", ":"))],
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
    "USUAL": lambda _, typed: (
        [] if typed else ["0", "1", "yes", "no", *_DICE, _QUOTE, "a character", "a foe"]
    ),
    "TEXT": lambda _, typed: [] if typed else [_QUOTE],
    "TITLE": lambda *_: [],
}
"""What to offer in each kind of gap, given the words that are in it so far."""
_ONE_WORD = ("NEW", "WHO", "FIGURE")


def prompts(before: str, after: str, others: Mapping[str, Rule]) -> list[Prompt]:
    """For the caret between these two parts of a text, the likeliest first. `others` are the saved rules."""
    *above, line = before.translate(_STRAIGHT).split("\n")
    typed, book = before[len(before) - len(line) :], _book(before + after, others)
    tokens = _TOKEN.findall(line)
    if "#" in tokens:
        return []
    if tokens and tokens[-1].count('"') == 1:
        return _in_quotes(Spot(above, line, book), after)
    begun = re.search(r"(?<![\w])[^\W\d]\w*$|(?<![\w])\d+d\d*$", line[-200:])
    stem = line[: -len(begun[0])] if begun else line
    found = []
    if begun:
        spot = Spot(above, stem, book)
        words = [word for word in _words(spot) if word.text.lower().startswith(begun[0].lower())]
        found = [_prompt(spot, word, typed) for word in words if word.text.lower() != begun[0].lower()]
    spot = Spot(above, line, book)
    if not found or len(found) < len(words):
        found = [*(_prompt(spot, word, typed) for word in _words(spot)), *found]
    return list({prompt.label: prompt for prompt in found}.values())[:_MOST]


def _book(text: str, others: Mapping[str, Rule]) -> Book:
    with suppress(InputError):
        return Book(sources_in(text), others)
    return Book((), others)


def _words(spot: Spot) -> list[Word]:
    tokens = [token.lower() for token in _TOKEN.findall(spot.line)]
    if not spot.has_heading:
        return [] if tokens else [Word("rule")]
    is_row = spot.parents and spot.parents[0].split()[0].lower() == "on"
    offers = _following(spot, (_ROW,) if is_row else SHAPES, tokens[:400])
    return [offer if isinstance(offer, Word) else Word(offer) for offer in offers]


def _following(spot: Spot, shapes: Sequence[Shape], tokens: Sequence[str]) -> Iterator[Offer]:
    named = [shape for shape in shapes if tokens and shape.words.split()[0] == tokens[0]]
    if tokens[1:2] == ["="]:
        named = []
    for shape in named or shapes:
        if tokens or shape.suits(spot):
            yield from _along(spot, shape.words.split(), tokens)


def _along(spot: Spot, parts: Sequence[str], tokens: Sequence[str]) -> Iterator[Offer]:
    """What comes after the tokens, if they begin a line of this shape."""
    if not parts:
        return
    part, *rest = parts
    if part not in GAPS:
        if not tokens:
            yield " ".join(takewhile(lambda word: word not in GAPS, parts)).replace(" :", ":")
        elif tokens[0] == part == ":":
            yield from _following(spot, SHAPES, tokens[1:])
        elif tokens[0] == part:
            yield from _along(spot, rest, tokens[1:])
        return
    if part in _ONE_WORD and tokens:
        yield from _along(spot, rest, tokens[1:]) if tokens[0].isidentifier() else ()
        return
    for at, token in enumerate(tokens):
        if rest and token == rest[0] and not _open_brackets(tokens[:at]):
            yield from _along(spot, rest, tokens[at:])
            return
    offers = list(GAPS[part](spot, tokens))
    if _is_whole(tokens):
        # A test with no comparison yet is seldom finished.
        yield from takewhile(lambda offer: offer in _TESTS, offers)
        yield from _along(spot, rest, ())
    yield from offers


def _in_quotes(spot: Spot, after: str) -> list[Prompt]:
    found = (
        [] if after.translate(_STRAIGHT).partition("\n")[0].count('"') % 2 else [Prompt(_QUOTE, "", _QUOTE)]
    )
    if re.search(r"\bsay\b", spot.line, re.IGNORECASE):
        opening = "{" if spot.line.endswith("{") else ""
        found += [Prompt(f"{{{name}}}", opening, f"{{{name}}}") for name in spot.values]
    return found[:_MOST]


def _prompt(spot: Spot, word: Word, typed: str) -> Prompt:
    """`typed` is the line up to the caret, and the spot's line is that without any word to be finished."""
    kept, text = spot.line, word.text
    if not kept.strip():
        is_otherwise = text.startswith("otherwise") and not (
            spot.parents and spot.parents[0].split()[0] == "on"
        )
        model = spot.open_if if is_otherwise else None
        line = (kept if model is None else model[: -len(model.lstrip())]) + text
    elif word.is_tight or text.startswith(_CLOSE_UP) or kept.endswith(("(", ".")):
        line = kept.rstrip() + text
    else:
        line = f"{kept.rstrip()} {text}"
    if not (text == _QUOTE or word.is_tight or text.endswith("(") or text.isdigit()):
        line += " "
    same = len(
        list(takewhile(lambda pair: pair[0] == pair[1], zip(typed.translate(_STRAIGHT), line, strict=False)))
    )
    return Prompt(text, typed[same:], line[same:])


def _indent(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def _open_brackets(tokens: Sequence[str]) -> list[int]:
    opened = []
    for at, token in enumerate(tokens):
        if token == "(":
            opened.append(at)
        elif token == ")" and opened:
            opened.pop()
    return opened


def _is_whole(tokens: Sequence[str]) -> bool:
    return bool(tokens) and tokens[-1] not in (*_LEADS_ON, ".") and not _open_brackets(tokens)


def _result_fields(spot: Spot) -> list[str]:
    results = (re.sub(r'"[^"]*"|\([^()]*\)', "", text).partition("result ")[2] for text in spot.above)
    return list(dict.fromkeys(name for text in results for name in re.findall(rf"({_NAME})\s*:", text)))


def _fields(spot: Spot, tokens: Sequence[str]) -> Iterable[str]:
    """Those of the call that the tokens end with, or of the name that holds one."""
    if not tokens:
        return ()
    if figures := spot.figures(tokens[-1]):
        return figures
    if tokens[-1] == ")":
        opened = _open_brackets(tokens[:-1])
        name = tokens[opened[-1] - 1] if opened and opened[-1] else ""
    else:
        found = re.fullmatch(rf"({_NAME})\(.*\)\s*", spot.names.get(tokens[-1], ""))
        name = found[1] if found else ""
    with suppress(InputError):
        return spot.book.result_of(rule).fields if (rule := spot.rule(call_name(name))) else ()
    return ()
