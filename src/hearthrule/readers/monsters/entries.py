"""A stat block that has been found but not yet read, so that blocks can be counted first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from hearthrule.errors import InputError
from hearthrule.readers.monsters.stats import Monster


class Entry(NamedTuple):
    name: str
    read: Callable[[], Sequence[Monster]]
    """Gives a monster for each size that the block lists, or raises the cause as an `InputError`."""


def refused(name: str, cause: str) -> Entry:
    def read() -> NoReturn:
        raise InputError(cause)

    return Entry(name, read)
