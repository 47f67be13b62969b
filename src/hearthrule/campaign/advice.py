"""What is likely to be done next."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hearthrule.campaign.actions.fighting import morale_tests
from hearthrule.campaign.actions.meeting import earned_xp, is_over
from hearthrule.campaign.figures import ready_to_rise
from hearthrule.campaign.play import Play
from hearthrule.campaign.state import Creature
from hearthrule.errors import plural


class Suggestion(NamedTuple):
    action: str
    words: str
    params: dict[str, Any] = {}  # noqa: RUF012 (never changed)


def suggestions(play: Play) -> list[Suggestion]:
    """The likeliest comes first."""
    party, encounter = [one for one in play.party if not one.dead], play.world.encounter
    if not party:
        return [Suggestion("end", "End the encounter")] * bool(encounter)
    if encounter is None:
        rising = ready_to_rise(play, party)
        onward = [
            Suggestion("travel", "Travel 1 turn"),
            Suggestion("meet", "Meet foes"),
            Suggestion("travel", "Travel 1 hour", {"turns": 6}),
        ]
        rest = [Suggestion("rest", "Rest the night")]
        levels = [Suggestion("level-up", f"{name} gains a level", {"who": name}) for name in rising]
        return levels + (onward + rest if all(one.hp for one in party) else rest + onward)
    if encounter.costs:
        return [Suggestion("pay", f"Pick {plural(encounter.costs, 'cost')}")]
    if is_over(play):
        earned = earned_xp(play)
        return [Suggestion("award", f"Award {earned:,} XP")] * bool(earned) + [Suggestion("end", "Move on")]
    if not any(one.can_act for one in party):
        return [Suggestion("end", "End the encounter")]
    turns = {
        "party": Suggestion("attack", "The party attacks"),
        "foes": Suggestion("foes-attack", "The foes attack"),
    }
    waiting: dict[str, Sequence[Creature]] = {"party": party, "foes": play.foes}
    steps = [
        turns[side]
        for side in encounter.to_act
        if any(one.can_act and one.name not in encounter.acted for one in waiting[side])
    ]
    is_shaken = morale_tests(play) > encounter.morale_checks and encounter.morale_passes < 2
    first = steps[:1] or [Suggestion("initiative", f"Initiative for round {encounter.round + 1}")]
    parley = [Suggestion("reaction", "Reaction")] * (encounter.round == 0)
    return [Suggestion("morale", "Check morale")] * is_shaken + first + [Suggestion("flee", "Flee"), *parley]
