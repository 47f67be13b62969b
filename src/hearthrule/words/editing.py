"""Changes to a whole text of rules: a fault mended, usual values set, and the rules that it calls put in."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hearthrule.errors import LineError
from hearthrule.words.parser import parse
from hearthrule.words.respelling import ROW
from hearthrule.words.rules import Book, WordRule
from hearthrule.words.sources import indent_of, is_blank, lines_of, margin_of, sources_in
from hearthrule.words.syntax import MAX_SIZE, Line, Unfinished

_INDENT = "  "
_MOST_FIXES = 3


class Fix(NamedTuple):
    spelling: str
    """What the line becomes, if that is what changes."""
    meaning: str
    text: str
    """The whole text, mended."""


def fixes(text: str, error: LineError) -> list[Fix]:
    lines, at = lines_of(text), error.line - 1
    found = []
    for spelling, meaning in error.offers[:_MOST_FIXES]:
        mended = [margin_of(error.text) + line for line in spelling.splitlines()]
        meaning = meaning if spelling else "Take the line out"
        found.append(Fix(spelling, meaning, "\n".join([*lines[:at], *mended, *lines[at + 1 :]])))
    if isinstance(error, Unfinished) and error.lacking:
        return [_finished(lines, at, error.lacking)]
    if found or len(text) > MAX_SIZE or _first_unread(text) != error.line:
        return found
    return _rows_indented(lines, at) or _realigned(lines, at)


def _finished(lines: list[str], at: int, lacking: str) -> Fix:
    """A last row goes among the rows of this line, and a last step after all that belongs to it."""
    is_row, margin, end = bool(ROW.match(lacking)), indent_of(lines[at]), at + 1
    for place, line in enumerate(lines[end:], end):
        if not is_blank(Line(place, line)):
            goes_on = not is_row and re.match(r"\s*(?:otherwise|else)\b", line, re.IGNORECASE)
            if indent_of(line) <= margin and not goes_on:
                break
            end = place + 1
    like = next(line for line in lines[at + is_row :] if not is_blank(Line(at, line)))
    return Fix(
        "",
        f"Add a last {'row' if is_row else 'line'}, {lacking}",
        "\n".join([*lines[:end], margin_of(like) + lacking, *lines[end:]]),
    )


def _rows_indented(lines: list[str], at: int) -> list[Fix]:
    """All the rows that line up with their `on`, and their own blocks with them."""
    if not re.match(r"\s*on\b[^#]*:\s*(?:#|$)", lines[at], re.IGNORECASE):
        return []
    margin, end = indent_of(lines[at]), at + 1
    for place, line in enumerate(lines[end:], end):
        if line.lstrip()[:1] in ("", "#"):
            continue
        if not (indent_of(line) == margin and ROW.match(line)) and not (
            end > at + 1 and indent_of(line) > margin
        ):
            break
        end = place + 1
    rows = [
        margin_of(line) + _INDENT + line.lstrip() if line.strip() else line for line in lines[at + 1 : end]
    ]
    return [Fix("", "Indent the rows", "\n".join([*lines[: at + 1], *rows, *lines[end:]]))] if rows else []


def _realigned(lines: list[str], at: int) -> list[Fix]:
    """Each indent that gets the reading past this line. After a colon, that may be the next line's."""
    own, words = margin_of(lines[at]), lines[at].lstrip()
    margins = dict.fromkeys(margin_of(line) for line in reversed(lines[:at]) if line.strip())
    tries = [
        (at, margin + words, f"Move it {'left' if len(margin) < len(own) else 'right'}")
        for margin in list(margins)[:4]
        if margin != own
    ]
    below = next((place for place in range(at + 1, len(lines)) if lines[place].strip()), None)
    if below and words.partition("#")[0].rstrip().endswith(":"):
        tries.append((below, own + _INDENT + lines[below].lstrip(), f"Indent line {below + 1}"))
    found: dict[str, Fix] = {}
    for place, line, meaning in tries:
        text = "\n".join([*lines[:place], line, *lines[place + 1 :]])
        if _first_unread(text) > place + 1:
            found.setdefault(meaning, Fix("", meaning, text))
    return list(found.values())


def _first_unread(text: str) -> float:
    try:
        for source in sources_in(text):
            parse(source)
    except LineError as error:
        return error.line
    return math.inf


def with_usual(text: str, rule: WordRule, values: Mapping[str, Any]) -> str:
    """The text that the rule was read from, with these as that rule's usual values."""
    lines = lines_of(text)
    own = rule.source.lines
    first = next(line.number for line in own if line.text)
    lines[first - 1 : own[-1].number] = rule.with_usual(values).rstrip("\n").split("\n")
    return "\n".join(lines)


def standing_alone(text: str, book: Book) -> str:
    """The text of this book, and after it each rule in words from elsewhere that it needs."""
    reached = list(book.rules.values())
    for rule in reached:
        counters = rule.checked.use.counters.values()
        keepers = [
            one for one in book.worded if any(counter.line in one.source.lines for counter in counters)
        ]
        reached += [one for one in dict.fromkeys((*rule.reached, *keepers)) if one not in reached]
    names = {rule.name for rule in book.rules.values()}
    borrowed = [rule.source.text for rule in reached if rule.name not in names]
    return "\n".join([text.rstrip() + "\n", *borrowed])
