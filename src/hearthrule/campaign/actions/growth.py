"""Treasure, experience and levels."""

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from typing import Annotated, Any

from hearthrule.campaign.actions.fields import Member, refuse_dead
from hearthrule.campaign.actions.offering import action
from hearthrule.campaign.play import Play
from hearthrule.dice.expression import expression
from hearthrule.engine.rule.kinds import DiceText, Unfit, Whole
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, listing
from hearthrule.fight.ending import close_encounter, earned_xp, is_over
from hearthrule.fight.records import Character
from hearthrule.fight.sheet import slots_after
from hearthrule.rulebook.basic import hit_points
from hearthrule.rulebook.characters import CLASSES, HIRELING_XP, award_xp

_MOST = 10**9


class _Coins(DiceText):
    """As a book prints it, such as `2d6 x 1,000 gp`."""

    def __init__(self) -> None:
        super().__init__()
        self.wanted = f"a whole number up to {_MOST:,}, or dice such as 2d6x100"

    def read(self, value: Any) -> str:
        if isinstance(value, str):
            value = re.sub(r"(?i) ?(?:gp|gold)$", "", value.strip())
        with suppress(Unfit):
            return str(Whole(0, _MOST).read(value))
        notation = super().read(re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", str(value)))
        if not expression(notation).has_dice:
            raise Unfit
        return notation


@action("Other", 1)
def award(
    play: Play,
    xp: Annotated[
        int | None, About("For the whole party. If left out, what the beaten foes are worth", 0, _MOST)
    ] = None,
    gold: Annotated[str, _Coins(), "Such as 400 or 2d6x100. Each piece is also worth 1 XP"] = "0",
    who: Annotated[tuple[Member, ...], "If left out, everyone alive"] = (),
) -> str:
    """Share out experience and gold. Each share is adjusted by the prime requisite. It closes a finished encounter.

    A hireling of level 0 takes half a share of both.
    """
    party = list({one.name: one for one in map(play.character, who)}.values()) or play.living
    finished = play.world.encounter is not None and is_over(play)
    is_rolled, pieces = not gold.isdecimal(), _gold(play, gold)
    total = pieces + (xp if xp is not None else earned_xp(play) if finished else play.world.unawarded)
    if not (total or finished or is_rolled):
        raise InputError("There is nothing to award. Give some xp or gold.")
    if finished:
        close_encounter(play)
    if finished or xp is None:
        play.world.unawarded = 0
    gains, shares = [], [2 if one.level else 1 for one in party]
    for one, share, coins in zip(party, shares, _divided(pieces, shares), strict=True):
        refuse_dead(one)
        scores = {name: getattr(one, name) for name in ("strength", "intelligence", "wisdom", "dexterity")}
        # A rule of the group's own is handed the share itself.
        early = sum(shares) if "award-xp" in play.house.own.instead else 1
        gained = play.by(
            award_xp,
            one.name,
            xp=total * share // early,
            shares=sum(shares) // early,
            prime=None,
            character_class=one.character_class,
            **scores,
        ).xp
        one.xp += max(0, gained)
        one.gold += coins
        gains.append(f"{one.name} {gained:,}")
    rising = ready_to_rise(play, party)
    shared = f" {pieces:,} gold is shared." if pieces or is_rolled else ""
    if 2 in shares and (hirelings := [one.name for one in party if not one.level]):
        shared += f" Half a share for {listing(hirelings)}."
    ready = f" Ready for a new level: {listing(rising)}." if rising else ""
    return f"XP: {listing(gains)}.{shared}{ready}"


def _gold(play: Play, given: str) -> int:
    gold = int(given) if given.isdecimal() else play.total(given, "", "gold")
    if gold > _MOST:
        raise InputError(f"{gold:,} gold is past the limit of {_MOST:,}.", parameter="gold")
    return gold


def _divided(gold: int, shares: list[int]) -> list[int]:
    """The odd coins go to the full shares first, in the party's order."""
    coins = [gold * share // sum(shares) for share in shares]
    for place in sorted(range(len(shares)), key=lambda place: -shares[place])[: gold - sum(coins)]:
        coins[place] += 1
    return coins


def next_level_at(play: Play, one: Character) -> int | None:
    steps = (HIRELING_XP, *CLASSES(play.dice)[one.character_class].xp)
    return steps[one.level] if one.level < len(steps) else None


def ready_to_rise(play: Play, party: Iterable[Character]) -> list[str]:
    """Those who have the experience for a new level."""
    return [one.name for one in party if one.xp >= (next_level_at(play, one) or one.xp + 1)]


@action("Other", 2)
def level_up(play: Play, who: Member) -> str:
    """Gain a level that has been earned: hit points, a Hit Die, and any new slots.

    From level 0 the class's Hit Die replaces the hireling's hit points, if it is better.
    """
    one = play.character(who)
    refuse_dead(one)
    needed = next_level_at(play, one)
    if needed is None or one.xp < needed:
        raise InputError(
            f"{one.name} has {one.xp:,} XP, and needs {needed:,}."
            if needed
            else f"{one.name} is at the top level."
        )
    old = copy(one)
    gained = play.by(
        hit_points,
        one.name,
        character_class=one.character_class,
        level=one.level + 1,
        from_level=one.level,
        constitution=one.constitution,
    ).hp
    gained = max(0, gained if one.level else gained - one.max_hp)
    one.level, one.pool, one.max_hp, one.hp = (
        one.level + 1,
        one.pool + 1,
        one.max_hp + gained,
        one.hp + gained,
    )
    one.slots = slots_after(play.house, old, one)
    return f"{one.name} reaches level {one.level}, and has {one.hp} of {one.max_hp} hit points."
