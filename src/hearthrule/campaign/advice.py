"""What is likely to be done next."""

from typing import Any, NamedTuple

from hearthrule.campaign.actions.growth import ready_to_rise
from hearthrule.campaign.play import Play
from hearthrule.errors import listing, plural
from hearthrule.fight.ending import earned_xp
from hearthrule.fight.flight import must_drop_goods
from hearthrule.fight.records import UNKNOWN_NUMBER
from hearthrule.fight.rounds import next_step


class Suggestion(NamedTuple):
    action: str
    words: str
    params: dict[str, Any] = {}  # noqa: RUF012 (never changed)

    @property
    def is_open(self) -> bool:
        """Whether a number of monsters has yet to be settled."""
        return UNKNOWN_NUMBER in self.params.get("monsters", "")


def suggestions(play: Play) -> list[Suggestion]:
    """The likeliest comes first."""
    return [*sightings(play), *_usual_steps(play)]


def sightings(play: Play) -> list[Suggestion]:
    """The monsters that a table has just named, until they are met or time passes."""
    (clock, foes), encounter = play.world.sighted or (None, ""), play.world.encounter
    if clock != play.world.clock or all(one.dead for one in play.party) or (encounter and encounter.costs):
        return []
    kinds = (one.partition(" ") for one in foes.split(" + "))
    named = listing(
        f"{name} (how many?)" if number == UNKNOWN_NUMBER else f"{number} \u00d7 {name}"
        for number, _, name in kinds
    )
    action, words = (
        ("meet", f"Meet {named}")
        if not encounter or next_step(play) in ("won", "escaped")
        else ("join", f"Bring in {named}")
    )
    return [Suggestion(action, words, {"monsters": foes})]


def _usual_steps(play: Play) -> list[Suggestion]:
    party, encounter = [one for one in play.party if not one.dead], play.world.encounter
    if not party:
        return [Suggestion("end", "End the encounter")] if encounter else []
    earned = earned_xp(play)
    award = [Suggestion("award", f"Award {earned:,} XP")] if earned else []
    if encounter is None:
        rising = ready_to_rise(play, party)
        onward = [
            Suggestion("travel", "Travel 1 turn"),
            Suggestion("meet", "Meet foes"),
            Suggestion("travel", "Travel 1 hour", {"turns": 6}),
        ]
        rest = [Suggestion("rest", "Rest the night")]
        levels = [Suggestion("level-up", f"{name} gains a level", {"who": name}) for name in rising]
        return levels + (onward + rest if all(one.hp for one in party) else rest + onward) + award
    if encounter.costs:
        return [Suggestion("pay", f"Pick {plural(encounter.costs, 'cost')}")]
    step = next_step(play)
    if step in ("won", "escaped"):
        return [*award, Suggestion("end", "Move on")]
    if step == "lost":
        return [Suggestion("end", "End the encounter")]
    steps = {
        "morale": Suggestion("morale", "Check morale"),
        "party": Suggestion("attack", "The party attacks"),
        "foes": Suggestion("foes-attack", "The foes attack"),
        "initiative": Suggestion("initiative", f"Initiative for round {encounter.round + 1}"),
    }
    running = [Suggestion("flee", "Flee")]
    if must_drop_goods(play):
        running.append(Suggestion("drop", "Drop goods and run"))
    if step == "morale":
        return [steps[step], steps[next_step(play, with_morale=False)], *running]
    return [
        steps[step],
        *running,
        *([Suggestion("reaction", "Reaction")] if encounter.round == 0 else []),
    ]
