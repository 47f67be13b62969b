"""Running from a fight."""

from collections.abc import Sequence
from typing import Literal

from hearthrule.errors import InputError
from hearthrule.fight.combat_stats import chase_speed, modifier
from hearthrule.fight.field import Field, setting
from hearthrule.fight.records import Character, Foe
from hearthrule.rulebook import chases, running
from hearthrule.rulebook.basic import basic_flee
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.slots import basic_rolls

Way = Literal["flee", "chase", "outrun", "evade"]
"""The rules that settle a flight, by the names of their actions."""

ESCAPES = "the party escapes"
_PREY_WINS = ("winner=prey", ESCAPES)


def runners(field: Field) -> tuple[list[Character], list[Foe]]:
    foes = [one for one in field.foes if one.can_act]
    if field.encounter.escaped or not foes:
        raise InputError("Nobody is after the party now.")
    return [one for one in field.party if not one.dead], foes


def pace_of(
    field: Field, party: Sequence[Character], runner: Character | None = None
) -> tuple[int, Character]:
    """That of the slowest, or of the `runner`. Those who cannot run are carried, which halves the pace of all."""
    able = [one for one in party if one.can_act]
    if not able or (runner and not runner.can_act):
        raise InputError(f"{runner.name} cannot run." if runner else "Nobody in the party can run.")
    speeds = [chase_speed(field.house, one) for one in ([runner] if runner else able)]
    return min(speeds) // (1 if len(able) == len(party) else 2), runner or able[speeds.index(min(speeds))]


def flight_roll(field: Field, bonus: int = 0) -> running.Flight:
    """It changes nothing."""
    party, foes = runners(field)
    world = field.world
    if "running-away" in basic_rolls(field.house):
        escaped = _evades(field, party, foes) if world.terrain == "wilderness" else outpaces(field)
        return running.Flight("clean" if escaped else "fight")
    return field.by(
        running.flee,
        "",
        "",
        ("escaped", ESCAPES),
        party=len(party),
        pursuers=len(foes),
        faster=pace_of(field, party)[0] > max([one.pace for one in foes]),
        thief=any([one.character_class == "thief" and one.can_act for one in party]),  # noqa: C419 (quicker)
        wounded=any([2 * one.hp <= one.max_hp for one in party]),  # noqa: C419
        tracker=field.encounter.tracker,
        rain=world.rain,
        dark=world.dark,
        snow=world.snow,
        bonus=bonus + setting(field.house, running.flee, "bonus"),
    )


def dexterity_check(field: Field, one: Character) -> Skill:
    return Skill(modifier(field.house, one.dexterity), "Dexterity")


def wins_chase(
    field: Field, speed: int, skills: tuple[Skill, ...], foe_skills: tuple[Skill, ...] = (), stages: int = 1
) -> bool:
    found = field.by(
        chases.staged_chase,
        "",
        "",
        _PREY_WINS,
        predator_speed=max(foe.pace for foe in runners(field)[1]),
        prey_speed=speed,
        predator_skills=foe_skills or 0,
        prey_skills=skills,
        stages=stages,
    )
    return found.winner == "prey"


def outruns(field: Field, cover: bool) -> bool:
    party, foes = runners(field)
    speed, one = pace_of(field, party)
    found = field.by(
        chases.open_chase,
        "",
        "",
        _PREY_WINS,
        predator_speed=max(foe.pace for foe in foes),
        prey_speed=speed,
        cover=cover,
        prey_con=min(other.constitution for other in party),
        prey_dex=one.dexterity,
    )
    return found.winner == "prey"


def evasion_pace(field: Field) -> str:
    party, foes = runners(field)
    ours, theirs = pace_of(field, party)[0], min(foe.pace for foe in foes)
    if ours == theirs or max(ours, theirs) < 2 * min(ours, theirs):
        return "even"
    return "party-twice" if ours > theirs else "pursuers-twice"


def flight_by(field: Field, way: Way) -> running.Flight:
    """The party keeps together. A chase is one Dexterity check, and open ground has cover. It changes nothing."""
    if way == "flee":
        return flight_roll(field)
    party, foes = runners(field)
    if way == "chase":
        speed, one = pace_of(field, party)
        escaped = wins_chase(field, speed, (dexterity_check(field, one),))
    elif way == "outrun":
        escaped = outruns(field, cover=True)
    else:
        pace = evasion_pace(field)
        escaped = not running.is_caught(field, "", None, len(party), len(foes), field.world.forest, pace)
    return running.Flight("clean" if escaped else "fight")


def outpaces(field: Field, dropped: bool = False) -> bool:
    party, foes = runners(field)
    ours, theirs = pace_of(field, party)[0], max(one.pace for one in foes)
    shown = "escaped", ESCAPES
    return field.by(
        basic_flee, "", "", shown, party_speed=ours, pursuer_speed=theirs, dropped=dropped
    ).escaped


def must_drop_goods(field: Field) -> bool:
    """Whether Basic's flight would surely fail, while dropped goods might stop the pursuit."""
    house, pursuers = field.house, [one.pace for one in field.foes if one.can_act]
    party = [one for one in field.party if not one.dead]
    return (
        "running-away" in basic_rolls(house)
        and field.world.terrain != "wilderness"
        and setting(house, basic_flee, "stop_in_6") > 0
        and any(one.can_act for one in party)
        and pace_of(field, party)[0] <= max(pursuers, default=-1)
    )


def _evades(field: Field, party: Sequence[Character], foes: Sequence[Foe]) -> bool:
    """Surprise settles it with no roll, as long as the free round lasts."""
    encounter, speed = field.encounter, evasion_pace(field)
    if not encounter.round and encounter.to_act:
        is_away = encounter.to_act == ["party"]
        field.say("Surprised foes cannot follow." if is_away else "A surprised party cannot evade.")
        return is_away
    shown = "escaped", ESCAPES
    return not running.is_caught(field, "", shown, len(party), len(foes), field.world.forest, speed)


def end_flight(field: Field, escaped: bool, free_round: bool = False) -> None:
    """Trying takes the party's turn. Foes who catch it keep theirs."""
    encounter = field.encounter
    encounter.escaped = escaped
    encounter.to_act = ["foes"] if free_round or ("foes" in encounter.to_act and not escaped) else []
    if free_round or not encounter.to_act:
        encounter.acted, encounter.owed = [], []
