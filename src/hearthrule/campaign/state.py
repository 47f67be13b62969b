"""What a campaign holds. These records are the stored format: a change needs a migration in `store`."""

from typing import Any

from msgspec import Struct

from hearthrule.fight.records import Character, Foe, World
from hearthrule.readers.monsters.stats import Monster


class SavedTable(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    dice: str
    rows: list[tuple[int | None, int | None, str]]
    """The lowest and highest totals, `None` for an open end, and the result."""
    together: bool = False
    notes: tuple[str, ...] = ()
    aliases: tuple[str, ...] | None = None
    """Other names that links may use. `None` was saved before links were followed, and may lack their tables."""


class SavedRule(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str
    text: str
    """One rule in words, which has that name."""
    place: int = 0
    """Its order among the saved rules."""
    is_on: bool = True
    """One that is off is no action, waits for no event and stands in for nothing. Others may call it."""


KINDS: dict[str, Any] = {
    "character": Character,
    "foe": Foe,
    "monster": Monster,
    "world": World,
    "house": dict[str, Any],
    "table": SavedTable,
    "rule": SavedRule,
}
