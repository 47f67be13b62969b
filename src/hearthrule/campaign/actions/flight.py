"""Running away, by any of the chase rules."""

from typing import Annotated, Literal

from hearthrule.campaign.actions.fields import Bonus, Pick
from hearthrule.campaign.actions.offering import action
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, did_you_mean, listing, plural, quote
from hearthrule.fight.combat_stats import hit_dice_of
from hearthrule.fight.ending import close_encounter
from hearthrule.fight.events import counts_turns, pass_turns
from hearthrule.fight.field import setting
from hearthrule.fight.flight import (
    ESCAPES,
    dexterity_check,
    end_flight,
    evasion_pace,
    flight_roll,
    must_drop_goods,
    outruns,
    pace_of,
    runners,
    wins_chase,
)
from hearthrule.fight.records import ROUNDS_IN, Character, Foe, key_of
from hearthrule.fight.sheet import worn
from hearthrule.rulebook import chases, running
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.divisions import in_proportion
from hearthrule.rulebook.shipped_tables import NameFrom

_SLOW_TURNS = 18


@action("Run", 1)
def flee(play: Play, bonus: Bonus = 0) -> str:
    """Run, on 2d6. The modifiers come from the party, the foes and the weather."""
    flight = flight_roll(play, bonus)
    end_flight(play, flight.escaped, free_round=flight.result == "surprised")
    play.encounter.costs = min(flight.costs, len(running.FLEE_COSTS(play.dice).rows))
    return f"{flight} Dropped goods may yet stop the pursuit." if must_drop_goods(play) else str(flight)


@action(None)
def pay(
    play: Play,
    costs: Annotated[
        tuple[Annotated[str, NameFrom(running.FLEE_COSTS)], ...], About("Each a different one", 1, 20)
    ],
) -> str:
    """Pick the costs of an escape. Going slowly takes three hours, and dropping the packs loses shields and rations."""
    encounter, world, table = play.encounter, play.world, running.FLEE_COSTS(play.dice)
    picked = {table[name] for name in costs}
    if len(picked) != len(costs) or len(costs) != encounter.costs:
        raise InputError(
            f"Pick {plural(encounter.costs, 'different cost')}, from {listing(table.names)}."
            if encounter.costs
            else "No costs are due.",
            parameter="costs",
        )
    encounter.costs = 0
    names = {cost.name for cost in picked}
    world.lost |= "lost" in names
    world.separated |= "separated" in names
    for one in play.living if "dropped" in names else ():
        one.ac, one.shield, one.rations = one.ac - one.shield, 0, 0
    news = _go_slowly(play) if "slow" in names else []
    return " ".join([f"The price of escape: {listing(table[name].text for name in costs)}.", *news])


def _go_slowly(play: Play) -> list[str]:
    """The foes are left behind first, if the group's rules may bring others."""
    news = close_encounter(play) if counts_turns(play) else []
    turns = pass_turns(play, _SLOW_TURNS * ROUNDS_IN["turn"], play.pass_time) // ROUNDS_IN["turn"]
    return (
        [f"A meeting cuts that short after {plural(turns, 'turn')}.", *news] if turns < _SLOW_TURNS else news
    )


@action("Run", 2)
def chase(
    play: Play,
    skills: Annotated[
        tuple[Annotated[str, Pick("skills", "a skill on the sheet, or a modifier")], ...],
        "One, or one for each stage. If left out, Dexterity. With reuse off, a lone one serves once, and then +0",
    ] = (),
    foe_skills: Annotated[tuple[Skill, ...], About("One, or one for each stage", 0, 99)] = (),
    stages: Annotated[int, About("An odd number", 1, 99, follows="staged-chase")] = 1,
    who: Annotated[
        str | None, Pick("party", "a character's name"), "Who rolls. If left out, the slowest"
    ] = None,
    bonus: Bonus = 0,
) -> str:
    """Run, by opposed d20 checks: the slowest of the party against the fastest foe."""
    party, foes = runners(play)
    speed, one = pace_of(play, party, play.character(who) if who else None)
    _announce_speeds(play, one, speed, foes)
    own = tuple(_skill_of(one, typed) for typed in skills) or (dexterity_check(play, one),)
    own = chases.staged_skills("skills", own, stages, setting(play.house, chases.staged_chase, "reuse"))
    helped = tuple(Skill(skill.bonus + bonus, skill.name) for skill in own)
    return f"{one.name} sets the pace. {settle(play, wins_chase(play, speed, helped, foe_skills, stages))}"


@action("Run", 3)
def outrun(
    play: Play,
    cover: Annotated[bool, "Whether there is somewhere to hide"] = True,
) -> str:
    """Run over open ground, where speed or stamina decides."""
    party, foes = runners(play)
    speed, one = pace_of(play, party)
    _announce_speeds(play, one, speed, foes)
    return settle(play, outruns(play, cover))


@action("Run", 4)
def evade(
    play: Play,
    groups: Annotated[
        tuple[running.Party, ...], About("To split up: the groups' sizes, taken in the party's order", 0, 100)
    ] = (),
) -> str:
    """Slip away in the wild, by the evasion table. Pursuers divide in proportion."""
    party, foes = runners(play)
    speed = evasion_pace(play)
    if groups and sum(groups) != len(party):
        raise InputError(f"The groups must add up to the party's {len(party)}.", parameter="groups")
    sizes = groups or (len(party),)
    caught, waiting = [], list(party)
    for size, band in zip(sizes, in_proportion(sizes, len(foes)), strict=True):
        names, waiting = [one.name for one in waiting[:size]], waiting[size:]
        owner = f"{names[0]}'s group" if groups else ""
        shown = "escaped", "escapes" if groups else ESCAPES
        if running.is_caught(play, owner, shown, size, band, play.world.forest, speed):
            caught += names
    play.world.separated |= len(sizes) > 1
    verdict = settle(play, not caught)
    return f"Caught: {listing(caught)}. The rest get away." if 0 < len(caught) < len(party) else verdict


@action("Run", 5)
def drop(
    play: Play,
    what: Annotated[
        Literal["food", "gold", "oil", "nothing"], "With nothing, only those in plate are caught"
    ],
) -> str:
    """Get away with no dice, by leaving something behind. Food and gold cost the pursuers' Hit Dice squared."""
    party, foes = runners(play)
    paid = ""
    if what in ("food", "gold"):
        price = play.by(running.distract, hit_dice=[hit_dice_of(foe) for foe in foes])
        field, due = ("rations", price.rations) if what == "food" else ("gold", price.gold)
        held = sum(getattr(one, field) for one in party)
        play.announce(f"It takes {due:,} {field}, and the party has {held:,}.")
        if held < due:
            raise InputError(f"It would take {due:,} {field}, and the party has {held:,}.")
        take_from(party, field, due)
        paid = f"The party drops {due:,} {field}. "
    plate = any(worn(play.house, one.armour)[0].name == "plate" for one in party)
    return paid + settle(
        play, play.by(running.quick_escape, "", "", ("escaped", ESCAPES), dropped=what, plate=plate).escaped
    )


def take_from(party: list[Character], figure: str, amount: int) -> None:
    """Each gives in proportion to what they have."""
    if amount > 0:
        held = tuple(getattr(one, figure) for one in party)
        for one, share in zip(party, in_proportion(held, amount), strict=True):
            setattr(one, figure, getattr(one, figure) - share)


def _announce_speeds(play: Play, one: Character, speed: int, foes: list[Foe]) -> None:
    play.announce(
        f"{one.name} runs at {speed} ft, and the fastest foe at {max(foe.pace for foe in foes)} ft."
    )


def _skill_of(one: Character, typed: str) -> Skill:
    known = {key_of(skill.name): skill for skill in map(Skill.from_input, one.skills)}
    if key_of(typed) in known:
        return known[key_of(typed)]
    try:
        return Skill.from_input(typed)
    except ValueError:
        hint = did_you_mean(typed, (skill.name for skill in known.values()))
        raise InputError(
            f"{one.name} has no skill {quote(typed)}.{hint} Or give a modifier, such as Jump +2.", value=typed
        ) from None


def settle(play: Play, escaped: bool) -> str:
    end_flight(play, escaped)
    return "The party gets away." if escaped else "The party is caught, and must turn and fight."
