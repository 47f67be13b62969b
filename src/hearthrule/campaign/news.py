"""What an action's summary says after its first words: things in order, ending on what is true afterwards."""

from collections import Counter
from typing import NamedTuple

from hearthrule.fight.records import Creature

_MOST_TOLD = 30
"""Of the sentences that are in the account too."""


class Health(NamedTuple):
    """How someone stood when a sentence told of it."""

    who: Creature
    hp: int
    is_dead: bool
    taken: int = 0

    @classmethod
    def of(cls, who: Creature, taken: int = 0) -> "Health":
        return cls(who, who.hp, who.dead, taken)

    @property
    def is_stale(self) -> bool:
        return (self.hp, self.is_dead) != (self.who.hp, self.who.dead)


class Item(NamedTuple):
    text: str
    health: Health | None = None
    figure: tuple[str, str] | None = None
    """Whose figure it gives, and which. Only the last word on each is kept."""
    is_in_account: bool = True


def summed_up(news: list[Item]) -> list[str]:
    """Hit points that changed after the last word on them give way to a closing sentence."""
    last = {id(one.health.who): one.health for one in news if one.health}
    stale = {key: health.who for key, health in last.items() if health.is_stale}
    taken = dict.fromkeys(stale, 0)
    kept: dict[object, Item] = {}
    blows: Counter[int] = Counter()
    for one in news:
        key: object = one.figure or one.text
        if one.health and one.health.taken:
            blows[id(one.health.who)] += 1
        elif one.health and one.health.hp:
            # Of two figures with no blow told between them, the first would seem to contradict the second.
            key = id(one.health.who), blows[id(one.health.who)]
        if one.health and one.health.hp and id(one.health.who) in stale:
            taken[id(one.health.who)] += one.health.taken
        elif one.text:
            kept.pop(key, None)
            kept[key] = one
    left_out = set([one.text for one in kept.values() if one.is_in_account][:-_MOST_TOLD])
    told = [one.text for one in kept.values() if one.text not in left_out]
    return told + [_closing(who, taken[key]) for key, who in stale.items()]


def _closing(who: Creature, taken: int) -> str:
    now = f"now has {who.hp} of {who.max_hp} hit points" if who.hp else "is now down"
    now = "is now dead" if who.dead else now
    return f"{who.name} takes {taken} along the way, and {now}." if taken else f"{who.name} {now}."
