"""A group's own settings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary


class Own(NamedTuple):
    """A group's own rules, as play reaches them."""

    events: Mapping[str, Sequence[Callable[[Any, str, str, int], int]]] = {}
    """For each event, what is to be run: given the field, who, the other party and an amount, it gives the amount."""
    instead: Mapping[str, Any] = {}
    """What stands in for a shipped rule, by that rule's name."""
    instead_at_table: Mapping[str, Any] = {}
    """Those of them that see more than their parameters."""
    counters: Mapping[tuple[bool, str], int] = {}
    """The first value of each, by whether it is the whole party's, and its name."""


_NONE = Own()


class House:
    """Defaults for rules' parameters, and tables that replace the shipped ones, each by name."""

    def __init__(
        self,
        defaults: Mapping[str, Mapping[str, Any]] | None = None,
        tables: Mapping[str, Any] | None = None,
        own: Own = _NONE,
    ) -> None:
        self.defaults = defaults or {}
        self.tables = tables or {}
        self.own = own
        self.defaults_of: WeakKeyDictionary[Any, list[Any]] = WeakKeyDictionary()
        """Each rule's defaults under these settings, kept by the rule once it has checked them."""


BY_THE_BOOK = House()
