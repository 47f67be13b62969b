"""What a campaign holds. These records are the stored format: a change needs a migration in `store`."""

from typing import Any

from msgspec import Struct, field

from hearthrule.fight.records import Character, Foe, World
from hearthrule.readers.monsters.stats import Monster


class SavedTable(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    dice: str
    rows: list[tuple[int | None, int | None, str]]
    """The lowest and highest totals, `None` for an open end, and the result."""
    together: bool = False
    notes: tuple[str, ...] = ()


class Homemade(SavedTable, kw_only=True):
    """A rule made on the page: dice with names, and perhaps a table of outcomes."""

    defaults: dict[str, str] = field(default_factory=dict)
    about: str = ""


KINDS: dict[str, Any] = {
    "character": Character,
    "foe": Foe,
    "monster": Monster,
    "world": World,
    "house": dict[str, Any],
    "table": SavedTable,
    "rule": Homemade,
}
