"""Treasure, experience and levels."""

from copy import copy
from typing import Annotated

from hearthrule.campaign.actions.fields import Member, refuse_dead
from hearthrule.campaign.figures import next_level_at, ready_to_rise
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, listing
from hearthrule.fight.ending import close_encounter, earned_xp, is_over
from hearthrule.fight.sheet import slots_after
from hearthrule.rulebook.basic import hit_points
from hearthrule.rulebook.characters import award_xp


def award(
    play: Play,
    xp: Annotated[
        int | None, About("For the whole party. If left out, what the beaten foes are worth", 0, 10**9)
    ] = None,
    gold: Annotated[int, About("Treasure to share. Each piece is also worth 1 XP", 0, 10**9)] = 0,
    who: Annotated[tuple[Member, ...], "If left out, everyone alive"] = (),
) -> str:
    """Share out experience and gold. Each share is adjusted by the prime requisite. It closes a finished encounter."""
    party = list({one.name: one for one in map(play.character, who)}.values()) or play.living
    finished = play.world.encounter is not None and is_over(play)
    total = gold + (xp if xp is not None else earned_xp(play) if finished else play.world.unawarded)
    if not (total or finished):
        raise InputError("There is nothing to award. Give some xp or gold.")
    if finished:
        close_encounter(play)
    if finished or xp is None:
        play.world.unawarded = 0
    gains = []
    for place, one in enumerate(party):
        refuse_dead(one)
        scores = {name: getattr(one, name) for name in ("strength", "intelligence", "wisdom", "dexterity")}
        gained = play.by(
            award_xp,
            one.name,
            xp=total // len(party),
            prime=None,
            character_class=one.character_class,
            **scores,
        ).xp
        one.xp += max(0, gained)
        one.gold += gold // len(party) + (place < gold % len(party))
        gains.append(f"{one.name} {gained:,}")
    rising = ready_to_rise(play, party)
    shared = f" {gold:,} gold is shared." * bool(gold)
    return f"XP: {listing(gains)}.{shared}" + f" Ready for a new level: {listing(rising)}." * bool(rising)


def level_up(play: Play, who: Member) -> str:
    """Gain a level that has been earned: hit points, a Hit Die, and any new slots."""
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
    gained = max(0, gained)
    one.level, one.pool, one.max_hp, one.hp = (
        one.level + 1,
        one.pool + 1,
        one.max_hp + gained,
        one.hp + gained,
    )
    one.slots = slots_after(play.house, old, one)
    return f"{one.name} reaches level {one.level}, and has {one.hp} of {one.max_hp} hit points."


ACTIONS = (award, level_up)
