"""Where a fight happens: the two sides, the world, and whoever rolls for them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Protocol

from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Dice, Referee, Shown, T
from hearthrule.errors import InputError
from hearthrule.fight.records import Character, Encounter, Foe, Kinds, World


class Saved:
    """The monsters and the tables that a group's own rules can name. Away from a campaign there are none."""

    def kinds(self, text: str) -> Kinds:
        raise InputError("Monsters come from a campaign's bestiary. Save this rule in one to try it.")

    def foes_in(self, text: str) -> str:
        return ""

    def row(self, table: str, dice: Dice) -> str:
        raise InputError(f"The table {table} must come from a campaign. Save this rule in one to try it.")


NOTHING_SAVED = Saved()


class Field(Referee, Protocol):
    """Every rule is reached through `by`, so that is the one place to put another in its stead."""

    stage: Any
    """What the group's own rules act through, once one has run here."""

    @property
    def is_heard(self) -> bool:
        """Whether what is said here is kept."""

    @property
    def saved(self) -> Saved: ...

    @property
    def party(self) -> Sequence[Character]: ...

    @property
    def foes(self) -> Sequence[Foe]: ...

    @property
    def world(self) -> World: ...

    @property
    def encounter(self) -> Encounter: ...

    @property
    def house(self) -> House: ...

    def each_by(self, rule: Callable[..., T], shown: Shown, /, **params: Any) -> tuple[T, Mapping[str, int]]:
        """As `by`, for a rule in which several roll, with the total of each."""

    def begin(self, encounter: Encounter) -> None: ...

    def enlist(self, foe: Foe) -> None: ...

    def dismiss_foes(self) -> None: ...

    def say(self, text: str) -> None:
        """Add to the account."""

    def report(self, text: str) -> None:
        """Add to the account, and to the summary."""

    def report_change(self, text: str) -> None:
        """Of a figure or a counter. It is in the summary only if the rule that made it is the action."""

    def dice_for(self, title: str, who: str, role: str) -> Dice:
        """For one run of a rule of the group's own."""

    def keep_up(self, dice: Dice, who: str | None = None) -> None:
        """Tell of those dice so far. With `who`, the next are that creature's, or if it is empty, the rule's again."""


@lru_cache(maxsize=1024)
def setting(house: House, rule: Callable[..., Any], name: str) -> Any:
    """A parameter's value at this group's table."""
    return as_rule(rule).setting(name, house)
