"""The words that could come next in a rule that is being typed. The text need not make sense yet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.words.rules import Book
from hearthrule.words.shapes import (
    GAPS,
    QUOTE,
    ROW,
    SHAPES,
    TESTS,
    Offer,
    Shape,
    Word,
    is_whole,
    open_brackets,
)
from hearthrule.words.sources import sources_in
from hearthrule.words.spot import Spot
from hearthrule.words.terms import DOUBLE_QUOTES

_MOST = 80
_TOKEN = re.compile(r'"[^"]*"?|\w+|[<>!]=|\S')
_STRAIGHT = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"'))
_CLOSE_UP = (":", ",", ")", ".")


class Prompt(NamedTuple):
    label: str
    erase: str
    """The end of what is before the caret, which `insert` takes the place of."""
    insert: str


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
    offers = _following(spot, (ROW,) if is_row else SHAPES, tokens[:400])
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
        if rest and token == rest[0] and not open_brackets(tokens[:at]):
            yield from _along(spot, rest, tokens[at:])
            return
    offers = list(GAPS[part](spot, tokens))
    if is_whole(tokens):
        # A test with no comparison yet is seldom finished.
        yield from takewhile(lambda offer: offer in TESTS, offers)
        yield from _along(spot, rest, ())
    yield from offers


def _in_quotes(spot: Spot, after: str) -> list[Prompt]:
    found = [] if after.translate(_STRAIGHT).partition("\n")[0].count('"') % 2 else [Prompt(QUOTE, "", QUOTE)]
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
    if not (text == QUOTE or word.is_tight or text.endswith("(") or text.isdigit()):
        line += " "
    same = len(
        list(takewhile(lambda pair: pair[0] == pair[1], zip(typed.translate(_STRAIGHT), line, strict=False)))
    )
    return Prompt(text, typed[same:], line[same:])
