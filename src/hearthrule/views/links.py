"""A text of rules, packed to go in a link's fragment, which a browser sends to no host."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from hearthrule.errors import InputError
from hearthrule.words.syntax import MAX_SIZE

_MARK = "#rule="
_NEVER_IN_TEXT = b"\xff"
_MOST_BYTES = 4 * MAX_SIZE


class Linked(NamedTuple):
    text: str
    tried: Mapping[str, str] = {}
    """Values for the settings of the rule that is shown."""
    shown: str = ""


def fragment(linked: Linked) -> str:
    data = linked.text.encode()
    if linked.tried or linked.shown:
        data += _NEVER_IN_TEXT + msgspec.json.encode([linked.tried, linked.shown])
    return _MARK + urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")


def linked_in(link: str) -> Linked:
    """zlib's own checksum finds a link that was cut short or changed."""
    packed, reader = "".join(link.partition(_MARK)[2].split()), zlib.decompressobj()
    try:
        data = reader.decompress(urlsafe_b64decode(packed + "=="), _MOST_BYTES + 1)
        words, _, more = data.partition(_NEVER_IN_TEXT)
        if len(data) > _MOST_BYTES or len(text := words.decode()) > MAX_SIZE:
            raise InputError(f"That link's rule is past the limit of {MAX_SIZE:,} characters.")
        if reader.eof:
            return Linked(text, *(msgspec.json.decode(more, type=tuple[dict[str, str], str]) if more else ()))
    except InputError:
        raise
    except (ValueError, zlib.error, msgspec.DecodeError):
        pass
    raise InputError("That link holds no rule, or only part of one. Copy the whole of it, and try again.")
