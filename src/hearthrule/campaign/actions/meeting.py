"""The start and the end of an encounter."""

import re
from collections.abc import Sequence
from typing import Annotated

from hearthrule.campaign.actions.fields import Bonus, Pick
from hearthrule.campaign.bestiary import find_kinds
from hearthrule.campaign.effects import hit_dice_of
from hearthrule.campaign.figures import modifier
from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.campaign.state import MAX_CREATURES, Alertness, Character, Encounter, Foe, Side
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, concerning, listing, plural
from hearthrule.readers.monsters.stats import Monster
from hearthrule.rulebook import basic, surprises
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.surprises import Watcher

Monsters = Annotated[str, Pick("monsters", "monsters from the bestiary, such as 4 goblin + 1d3 wolf")]
Tracker = Annotated[bool, "An elf or a ranger is among the foes"]


def meet(
    play: Play,
    monsters: Monsters,
    state: Annotated[Alertness, "How watchful the foes are"] = "relaxed",
    tracker: Tracker = False,
    bonus: Bonus = 0,
) -> str:
    """Meet foes in the open. Perception decides surprise and distance."""
    news, kinds = close_encounter(play), _muster(play, monsters)
    party, foes = _lookouts(play, bonus), [Watcher(one.perception, state, one.name) for one in kinds]
    met = play.roll(
        surprises.surprise,
        "",
        ("surprised=party", "the party is surprised"),
        party=party,
        foes=foes,
        terrain=play.world.terrain,
    )
    encounter = play.world.encounter = Encounter(distance=met.distance, tracker=tracker)
    if met.surprised != "nobody":
        encounter.to_act = ["foes" if met.surprised == "party" else "party"]
    # Those whom the rule counts as surprised are the sleepers, and then the lowest totals.
    totals = {step.label: step.total or 0 for step in play.steps if step.dice}
    for side, watchers, count in (("party", party, met.party_surprised), ("foes", foes, met.foes_surprised)):
        slowest = {
            one.name for one in sorted(watchers, key=lambda one: totals.get(one.name, -(10**9)))[:count]
        }
        if met.surprised != side:
            names = slowest if side == "party" else {one.name for one in play.foes if one.kind in slowest}
            (encounter.acted if encounter.to_act else encounter.late).extend(sorted(names))
    return " ".join([*news, f"{_headcount(play)}.", str(met)])


def ambush(
    play: Play,
    monsters: Monsters,
    hidden: Annotated[Side, "Who lies in wait"] = "foes",
    preparation: Annotated[int, About("For blinds, camouflage or magic", -100, 100, follows="ambush")] = 0,
    distance: Annotated[int, About("Feet at which it is sprung, if it is not spotted", 0, 100_000)] = 30,
    state: Annotated[Alertness, "How watchful the foes are, if they walk into it"] = "relaxed",
    tracker: Tracker = False,
) -> str:
    """One side lies in wait. The worst at hiding rolls Stealth for all."""
    news, kinds = close_encounter(play), _muster(play, monsters)
    if hidden == "foes":
        walking, stealth = _lookouts(play, 0), min(one.stealth for one in kinds)
    else:
        walking = [Watcher(one.perception, state, one.name) for one in kinds]
        stealth = min(_stealth(play, one) for one in play.living)
    found = play.roll(
        surprises.ambush,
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
                f"{_headcount(play)}.",
                f"The ambush is spotted at {encounter.distance} ft. Roll initiative.",
            ]
        )
    encounter.to_act = [hidden]
    free = "The foes get" if hidden == "foes" else "The party gets"
    return " ".join(
        [*news, f"{_headcount(play)}. The ambush is sprung at {distance} ft. {free} one free round."]
    )


def reaction(play: Play, bonus: Bonus = 0) -> str:
    """See how the foes take to the party."""
    return str(play.roll(basic.reaction, modifier=bonus + play.setting(basic.reaction, "modifier")))


def end(play: Play) -> str:
    """End the encounter as it stands, with no award."""
    if play.encounter.costs and not all(one.dead for one in play.party):
        raise _costs_due(play.encounter)
    _clear(play)
    return "The encounter is over."


def close_encounter(play: Play) -> list[str]:
    """Clear away an encounter that is over. One that is not must be ended on purpose."""
    encounter = play.world.encounter
    if encounter is None:
        return []
    if encounter.costs:
        raise _costs_due(encounter)
    if not is_over(play):
        raise InputError("The encounter is still on. Finish it, flee, or end it first.")
    earned = earned_xp(play)
    _clear(play)
    return [f"The last fight's {earned:,} XP has not been awarded."] * bool(earned)


def is_over(play: Play) -> bool:
    return play.encounter.escaped or not any(one.can_act for one in play.foes)


def earned_xp(play: Play) -> int:
    return sum(one.xp for one in play.foes if not one.can_act)


def _clear(play: Play) -> None:
    for one in play.foes:
        play.ledger.put("foe", one.name, None)
    play.world.encounter = None


def _costs_due(encounter: Encounter) -> InputError:
    return InputError(f"The players have yet to pick {plural(encounter.costs, 'cost')} of their escape.")


def _lookouts(play: Play, bonus: int) -> list[Watcher]:
    """A meeting wakes the sleepers, once it has caught them."""
    watchers = []
    for one in play.living:
        watchers.append(
            Watcher(
                one.perception + one.hindrance("perception") + bonus,
                one.alertness if one.can_act else "asleep",
                one.name,
            )
        )
        one.alertness = "relaxed" if one.alertness == "asleep" else one.alertness
    return watchers


def _stealth(play: Play, one: Character) -> int:
    skills = [
        skill.bonus
        for skill in map(Skill.from_input, one.skills)
        if skill.name.lower() in ("stealth", "hide")
    ]
    return max(skills, default=modifier(play, one.dexterity))


@concerning("monsters")
def _muster(play: Play, text: str) -> Sequence[Monster]:
    """Roll the foes' numbers and hit points, and put them in the field."""
    counts: dict[Monster, int] = {}
    for number, monster in find_kinds(play.ledger, text):
        count = (
            play.total(number, f"number of {monster.name}", least=0 if number.isdecimal() else 1)
            if number
            else 1
        )
        if not count:
            raise InputError(f"There must be at least one {monster.name}.")
        counts[monster] = counts.get(monster, 0) + count
    if sum(counts.values()) + len(play.living) > MAX_CREATURES:
        raise InputError(f"That is past the limit of {MAX_CREATURES} creatures in an encounter.")
    taken, place = {key_of(one.name) for one in play.party}, 0
    for monster, count in counts.items():
        # A comma would part the name in two wherever several foes can be named.
        stem = " ".join(re.sub("[,;]", " ", monster.name).split())
        numbers = (
            number for number in range(1, 2 * MAX_CREATURES + 2) if key_of(f"{stem} {number}") not in taken
        )
        for _ in range(count):
            name = stem if count == 1 and key_of(stem) not in taken else f"{stem} {next(numbers)}"
            taken.add(key_of(name))
            hp, place = play.total(monster.hp, f"{name} hit points", least=1), place + 1
            shared = {
                field: getattr(monster, field)
                for field in ("ac", "speed", "perception", "hit_dice", "attacks", "morale")
            }
            foe = Foe(
                name=name, place=place, hp=hp, max_hp=hp, kind=monster.name, xp=monster.xp or 0, **shared
            )
            if monster.xp is None:
                dice = hit_dice_of(foe).dice
                foe.xp = round(5 * dice * (dice + 1))
            play.ledger.put("foe", name, foe)
    return list(counts)


def _headcount(play: Play) -> str:
    kinds = [one.kind for one in play.foes]
    return listing(
        f"{kinds.count(kind)} \u00d7 {kind}" if kinds.count(kind) > 1 else kind
        for kind in dict.fromkeys(kinds)
    )


ACTIONS = (meet, ambush, reaction, end)
