"""Where a fight happens: the two sides, the world, and whoever rolls for them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Protocol

from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Referee, Shown, T
from hearthrule.fight.records import Character, Encounter, Foe, World


class Field(Referee, Protocol):
    """Every rule is reached through `by`, so that is the one place to put another in its stead."""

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

    def say(self, text: str) -> None: ...


@lru_cache(maxsize=1024)
def setting(house: House, rule: Callable[..., Any], name: str) -> Any:
    """A parameter's value at this group's table."""
    return as_rule(rule).setting(name, house)
