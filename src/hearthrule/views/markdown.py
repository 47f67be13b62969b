"""Markdown in which users' text stays text."""

import re
from collections.abc import Collection, Sequence

from hearthrule.views.plain import printable


def escaped(text: str) -> str:
    flat = " ".join(printable(text).split())
    return re.sub(r"([\\`*\[\]|~$#]|<(?![0-9=\s])|&(?=[\w#])|(?<!\w)_|_(?!\w))", r"\\\1", flat)


def markdown_table(grid: Sequence[Sequence[str]], right: Collection[int] = ()) -> str:
    """The first row is the heading. The columns in `right` are set flush right."""
    head, *rows = (f"| {' | '.join(map(escaped, row))} |" for row in grid)
    rule = "|".join("---:" if place in right else "---" for place in range(len(grid[0])))
    return "\n".join([head, f"|{rule}|", *rows])
