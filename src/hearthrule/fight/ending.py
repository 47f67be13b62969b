"""The end of an encounter."""

from hearthrule.errors import InputError, plural
from hearthrule.fight.events import happen
from hearthrule.fight.field import Field
from hearthrule.fight.records import Encounter
from hearthrule.fight.rounds import are_beaten, next_step

STILL_ON = "The encounter is still on. Finish it, flee, or end it first."


def is_over(field: Field) -> bool:
    return next_step(field) in ("escaped", "won")


def is_still_on(field: Field) -> bool:
    """Whether there is an encounter that only the game master may end."""
    if not (encounter := field.world.encounter):
        return False
    return not (encounter.has_ended or is_over(field)) or next_step(field) == "lost"


def notice_the_end(field: Field) -> None:
    """After any step that may have ended the fight, or begun it again."""
    if encounter := field.world.encounter:
        if next_step(field) in ("escaped", "won", "lost"):
            end_fight(field)
        else:
            encounter.has_ended = False


def end_fight(field: Field) -> None:
    encounter = field.encounter
    if not encounter.has_ended:
        encounter.has_ended = True
        happen(field, "a fight ends")


def close_encounter(field: Field) -> list[str]:
    """Clear away an encounter that is over. One that is not must be ended on purpose."""
    encounter = field.world.encounter
    if encounter is None:
        return []
    if encounter.costs:
        raise costs_due(encounter)
    if is_still_on(field):
        raise InputError(STILL_ON)
    return clear_away(field)


def earned_xp(field: Field) -> int:
    """What the beaten foes are worth, with those of fights that the party has moved on from."""
    return field.world.unawarded + sum(one.xp for one in field.foes if are_beaten([one], field.world.clock))


def clear_away(field: Field) -> list[str]:
    earned = field.world.unawarded = earned_xp(field)
    field.dismiss_foes()
    field.world.encounter = None
    return [f"{earned:,} XP is waiting to be awarded."] if earned else []


def costs_due(encounter: Encounter) -> InputError:
    return InputError(f"The players have yet to pick {plural(encounter.costs, 'cost')} of their escape.")
