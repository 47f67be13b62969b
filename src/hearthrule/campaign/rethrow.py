"""Plays an action again on the dice that it had, whoever they now belong to."""

from collections.abc import Callable, Mapping, Sequence
from random import getrandbits

from msgspec.structs import replace

from hearthrule.campaign.action_tray import ActionTray, Faces, whole
from hearthrule.campaign.journal import Entry, ThrownDie, owner_of

_MOST_TRIES = 50


def played_again(
    kept: Sequence[ThrownDie],
    play: Callable[[ActionTray], Entry],
    seed: int | None,
    mended: Mapping[str, Faces | int],
) -> Entry:
    """Only a play shows who needs dice, so it is tried until no more can be handed on."""
    seed = getrandbits(64) if seed is None else seed
    mended = {
        owner: faces if isinstance(faces, int | str) else list(faces) for owner, faces in mended.items()
    }
    for _ in range(_MOST_TRIES):
        tray = ActionTray(dice=mended, kept=kept, seed=seed)
        entry = play(tray)
        if not (
            handed := _to_new_owners(kept, tray, entry.spare) or _to_another_die(kept, tray, entry.spare)
        ):
            break
        kept = handed
    return entry


def _to_new_owners(kept: Sequence[ThrownDie], tray: ActionTray, left: Sequence[ThrownDie]) -> list[ThrownDie]:
    """Whoever takes another's place takes all their dice."""
    present, owners = {throw.who for throw in tray.thrown}, {throw.owner for throw in kept}
    gone = [throw for throw in left if throw.owner and throw.die and throw.who not in present]
    heirs: dict[str, str] = {}
    for new, _ in tray.rolled:
        if new.owner not in owners and new.who not in heirs.values():
            # Dice from format 1 have no role.
            like = (old for old in gone if old.role == new.role or (not old.role and old.die == new.die))
            if old := next((old for old in like if old.who not in heirs), None):
                heirs[old.who] = new.who if old.role == new.role else new.owner
    return [_handed_on(throw, heirs) for throw in kept] if heirs else []


def _handed_on(throw: ThrownDie, heirs: Mapping[str, str]) -> ThrownDie:
    """A face with no owner was typed for one of those who are gone."""
    if not throw.owner:
        return replace(throw, typed_for=throw.typed_for or next(iter(heirs)))
    if throw.who not in heirs:
        return throw
    return replace(
        throw, owner=owner_of(heirs[throw.who], throw.role), typed_for=throw.typed_for or throw.who
    )


def _to_another_die(
    kept: Sequence[ThrownDie], tray: ActionTray, left: Sequence[ThrownDie]
) -> list[ThrownDie]:
    """A typed face that is left over goes to a die that would be rolled: its owner's, or with none, anyone's."""
    for new, die in tray.rolled:
        for old in left:
            is_theirs = not old.owner or (old.owner == new.owner and old.die not in ("", new.die))
            if old.entered and is_theirs:
                if not old.owner:
                    # They go together, since one number alone would be read as the total of several dice.
                    wanted = sum(other.owner == new.owner for other, _ in tray.rolled)
                    going = [id(throw) for throw in left if not throw.owner][:wanted]
                    return [
                        replace(throw, owner=new.owner, role=new.role) if id(throw) in going else throw
                        for throw in kept
                    ]
                place = [id(throw) for throw in kept].index(id(old))
                fits = old.die and old.face in die.faces
                moved = replace(old, owner=new.owner, die=new.die if fits else "", role=new.role)
                if old.summed:
                    moved = whole(kept[place : place + old.summed])
                return [*kept[:place], *kept[place + (old.summed or 1) :], moved]
    return []
