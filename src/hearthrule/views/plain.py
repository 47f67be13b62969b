"""Plain text that is safe to show."""

import io
import re
import sys
from collections.abc import Sequence

# XML, and so a chart or a workbook, cannot hold the last two either.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str, encoding: str | None = None) -> str:
    """Users' text stays text: no control character of theirs reaches a terminal or a file."""
    encoding = encoding or "utf-8"
    return _CONTROL.sub(" ", text).encode(encoding, "replace").decode(encoding)


def use_utf8_if_redirected() -> None:
    """Windows gives a file or a pipe the old code page, which lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def aligned(columns: Sequence[Sequence[str]], left: Sequence[int] = ()) -> list[str]:
    """Lines of columns, each set flush right unless its place is in `left`."""
    widths = [max(map(len, column)) for column in columns]
    return [
        "  ".join(
            cell.ljust(width) if place in left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in zip(*columns, strict=True)
    ]
