"""Running from a fight."""

from collections.abc import Sequence

from hearthrule.errors import InputError
from hearthrule.fight.field import Field, setting
from hearthrule.fight.figures import chase_speed
from hearthrule.fight.records import Character, Foe
from hearthrule.rulebook import running

ESCAPES = "the party escapes"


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


def end_flight(field: Field, escaped: bool, free_round: bool = False) -> None:
    """Trying takes the party's turn. Foes who catch it keep theirs."""
    encounter = field.encounter
    encounter.escaped = escaped
    encounter.to_act = ["foes"] if free_round or ("foes" in encounter.to_act and not escaped) else []
    if free_round or not encounter.to_act:
        encounter.acted, encounter.owed = [], []
