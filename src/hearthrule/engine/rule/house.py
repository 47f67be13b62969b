"""A group's own settings."""

from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary


class House:
    """Defaults for rules' parameters, and tables that replace the shipped ones, each by name."""

    def __init__(
        self, defaults: Mapping[str, Mapping[str, Any]] | None = None, tables: Mapping[str, Any] | None = None
    ) -> None:
        self.defaults = defaults or {}
        self.tables = tables or {}
        self.defaults_of: WeakKeyDictionary[Any, list[Any]] = WeakKeyDictionary()
        """Each rule's defaults under these settings, kept by the rule once it has checked them."""


BY_THE_BOOK = House()
