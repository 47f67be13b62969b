"""A text of rules, packed to go in a link's fragment, which a browser sends to no host."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from hearthrule.errors import InputError
from hearthrule.words.syntax import MAX_SIZE

_MARK = "#rule="
_MOST_BYTES = 4 * MAX_SIZE


def fragment(text: str) -> str:
    return _MARK + urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def text_in(link: str) -> str:
    """zlib's own checksum finds a link that was cut short or changed."""
    packed, reader = "".join(link.partition(_MARK)[2].split()), zlib.decompressobj()
    try:
        data = reader.decompress(urlsafe_b64decode(packed + "=="), _MOST_BYTES + 1)
        if len(data) > _MOST_BYTES or len(text := data.decode()) > MAX_SIZE:
            raise InputError(f"That link's rule is past the limit of {MAX_SIZE:,} characters.")
        if reader.eof:
            return text
    except InputError:
        raise
    except (ValueError, zlib.error):
        pass
    raise InputError("That link holds no rule, or only part of one. Copy the whole of it, and try again.")
