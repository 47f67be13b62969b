"""The start and the end of an encounter."""

from typing import Annotated

from hearthrule.campaign.actions.fields import Bonus, Pick
from hearthrule.campaign.actions.offering import action
from hearthrule.campaign.bestiary import find_kinds
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import concerning
from hearthrule.fight import meeting
from hearthrule.fight.combat_stats import modifier
from hearthrule.fight.ending import clear_away, close_encounter, costs_due, end_fight
from hearthrule.fight.field import setting
from hearthrule.fight.records import Alertness, Character, Encounter, Kinds, Side
from hearthrule.readers.monsters.stats import Monster
from hearthrule.rulebook import basic, surprises
from hearthrule.rulebook.chases import Skill

Monsters = Annotated[str, Pick("monsters", "monsters from the bestiary, such as 4 goblin + 1d3 wolf")]
Tracker = Annotated[bool, "An elf or a ranger is among the foes"]


@action("On the way", 2)
def meet(
    play: Play,
    monsters: Monsters,
    state: Annotated[Alertness, "How watchful the foes are"] = "relaxed",
    tracker: Tracker = False,
    bonus: Bonus = 0,
) -> str:
    """Meet foes in the open. Perception decides surprise and distance."""
    news = close_encounter(play)
    with concerning("monsters"):
        met = meeting.meet(play, _kinds(play, monsters), state, tracker, bonus)
    return " ".join([*news, f"{meeting.headcount(play.foes)}.", str(met)])


@action("On the way", 3)
def ambush(
    play: Play,
    monsters: Monsters,
    hidden: Annotated[Side, "Who lies in wait"] = "foes",
    preparation: Annotated[int, About("For blinds, camouflage or magic", -100, 100)] = 0,
    distance: Annotated[int, About("Feet at which it is sprung, if it is not spotted", 0, 100_000)] = 30,
    state: Annotated[Alertness, "How watchful the foes are, if they walk into it"] = "relaxed",
    tracker: Tracker = False,
) -> str:
    """One side lies in wait. The worst at hiding rolls Stealth for all."""
    news, kinds = close_encounter(play), mustered(play, monsters)
    if hidden == "foes":
        walking, stealth = meeting.lookouts(play), min(one.stealth for one in kinds)
    else:
        walking = meeting.groups(kinds, state)
        stealth = min(_stealth(play, one) for one in play.living)
    found = play.by(
        surprises.ambush,
        "",
        "",
        ("spotted", "it is spotted"),
        party=walking,
        stealth=stealth,
        preparation=preparation,
        terrain=play.world.terrain,
    )
    encounter = play.world.encounter = Encounter(distance=found.distance or distance, tracker=tracker)
    if found.spotted:
        sleepers = [one.name for one in walking if one.state == "asleep"]
        encounter.late = sleepers
        return " ".join(
            [
                *news,
                f"{meeting.headcount(play.foes)}.",
                f"The ambush is spotted at {encounter.distance} ft. Roll initiative.",
            ]
        )
    encounter.to_act = [hidden]
    free = "The foes get" if hidden == "foes" else "The party gets"
    return " ".join(
        [
            *news,
            f"{meeting.headcount(play.foes)}. The ambush is sprung at {distance} ft. {free} one free round.",
        ]
    )


@action("Fight", 7)
def join(play: Play, monsters: Monsters) -> str:
    """More foes arrive. They act from the next round."""
    with concerning("monsters"):
        return meeting.join(play, _kinds(play, monsters))


@action("On the way", 4)
def reaction(play: Play, bonus: Bonus = 0) -> str:
    """See how the foes take to the party."""
    return str(play.by(basic.reaction, modifier=bonus + setting(play.house, basic.reaction, "modifier")))


@action("Fight", 8)
def end(play: Play) -> str:
    """End the encounter as it stands. Any XP waits to be awarded."""
    if play.encounter.costs and not all(one.dead for one in play.party):
        raise costs_due(play.encounter)
    encounter = play.encounter
    end_fight(play)
    return " ".join(
        ["The encounter is over.", *(clear_away(play) if play.world.encounter is encounter else ())]
    )


def _stealth(play: Play, one: Character) -> int:
    skills = [
        skill.bonus
        for skill in map(Skill.from_input, one.skills)
        if skill.name.lower() in ("stealth", "hide")
    ]
    return max(skills, default=modifier(play.house, one.dexterity))


def _kinds(play: Play, text: str) -> Kinds:
    return list(find_kinds(play.ledger, text)) if play.living else []


@concerning("monsters")
def mustered(play: Play, text: str) -> dict[Monster, int]:
    return meeting.muster(play, _kinds(play, text))
