"""Finds where a line's statement stands, so that a fix can change it and leave the rest."""

import re

from hearthrule.words.syntax import Line
from hearthrule.words.terms import DOUBLE_QUOTES

_HAS_FIELDS = re.compile(r"\s*(?:result|return|outcome|output|give|given|say)\b", re.IGNORECASE)
_MARKS = re.compile(rf"[{DOUBLE_QUOTES}][^{DOUBLE_QUOTES}]*[{DOUBLE_QUOTES}]?|[(\[{{}}\]):#]")


def parted(text: str) -> tuple[str, str, str]:
    """What opens the line up to its last block's colon, the statement, and any comment. They add up to the text."""
    start, end, depth = 0, len(text), 0
    for found in _MARKS.finditer(text):
        if found[0] == "#":
            end = found.start()
            break
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] == ":" and not depth and not _HAS_FIELDS.match(text, start):
            start = found.end()
    statement = text[start:end].strip()
    start = text.index(statement, start)
    return text[:start], statement, text[start + len(statement) :]


def with_statement(line: Line, statement: str) -> tuple[str, str]:
    """An offer of the line with another statement."""
    opening, _, comment = parted(line.text)
    return (opening + statement + comment).strip(), ""


def with_line_above(line: Line, declaration: str, meaning: str = "") -> list[tuple[str, str]]:
    """An offer of it, unless that would put it in a block or part an otherwise from its if."""
    is_inside = re.match(r"\s|(?:otherwise|else)\b", line.text, re.IGNORECASE)
    return [] if is_inside else [(f"{declaration}\n{line.text}", meaning)]
