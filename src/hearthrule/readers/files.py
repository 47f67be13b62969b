"""Gets bytes and text out of a user's file."""

from pathlib import Path

from hearthrule.errors import InputError

MAX_BYTES = 25_000_000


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
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup if data else ""
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")
