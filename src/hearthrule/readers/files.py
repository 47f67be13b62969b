"""Gets bytes and text out of a user's file."""

import re
from collections.abc import Iterator
from pathlib import Path

from hearthrule.errors import InputError

MAX_BYTES = 25_000_000
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return within_limit(file.read(limit + 1), str(path), limit)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def within_limit(data: bytes, name: str, limit: int = MAX_BYTES) -> bytes:
    if len(data) > limit:
        raise InputError(f"{name} is past the limit of {limit // 10**6:,} MB for a file.")
    return data


def as_text(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Its import takes as long as all the rest of a roll.
        from bs4 import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str, margin: str = "") -> Iterator[tuple[int, str]]:
    """Each line that holds anything, without the spaces and `margin` marks before it."""
    number, at = 1, 0
    for found in re.finditer(rf"[^\s{margin}].*", text):
        number += text.count("\n", at, found.start())
        at = found.start()
        yield number, found[0].rstrip()
