"""`@action`: makes a function an action, and says where the page offers it."""

from collections.abc import Callable
from math import inf
from typing import Literal, NamedTuple, TypeVar

from hearthrule.campaign.play import Play
from hearthrule.engine.rule.house import House
from hearthrule.fight.records import Character, Creature

F = TypeVar("F", bound=Callable[..., str])

Group = Literal["Fight", "Run", "On the way", "Harm", "Other"]


def everyone(play: Play, one: Creature) -> bool:
    return True


def characters_only(play: Play, one: Creature) -> bool:
    return isinstance(one, Character)


class Offering(NamedTuple):
    group: Group | None
    place: float
    card: Callable[[Play, Creature], bool] | None
    when: Callable[[House], bool] | None


def action(
    group: Group | None,
    place: float = inf,
    *,
    card: Callable[[Play, Creature], bool] | None = None,
    when: Callable[[House], bool] | None = None,
) -> Callable[[F], F]:
    """Its button has this `place` in a `group` of all the actions. With no group, only a suggestion leads to it.

    `card` says who has a button for it too, which fills in `who`. `when` says which tables have it at all.
    """

    def marked(function: F) -> F:
        vars(function)["offering"] = Offering(group, place, card, when)
        return function

    return marked
