"""Plays an action again on the dice that it had, whoever they now belong to."""

from collections.abc import Callable, Sequence
from random import getrandbits

from msgspec.structs import replace

from hearthrule.campaign.hand import Hand, whole
from hearthrule.campaign.journal import Cast, Entry, owner_of

_MOST_TRIES = 50


def played_again(kept: Sequence[Cast], play: Callable[[Hand], Entry], seed: int | None = None) -> Entry:
    """Only a play shows who needs dice, so it is tried until no more can be handed on."""
    seed = getrandbits(64) if seed is None else seed
    for _ in range(_MOST_TRIES):
        hand = Hand(kept=kept, seed=seed)
        entry = play(hand)
        if not (
            handed := _to_new_owners(kept, hand, entry.spare) or _to_another_die(kept, hand, entry.spare)
        ):
            break
        kept = handed
    return entry


def _to_new_owners(kept: Sequence[Cast], hand: Hand, left: Sequence[Cast]) -> list[Cast]:
    """Whoever takes another's place takes all their dice."""
    present, owners = {cast.who for cast in hand.casts}, {cast.owner for cast in kept}
    gone = [cast for cast in left if cast.owner and cast.die and cast.who not in present]
    heirs: dict[str, str] = {}
    for new, _ in hand.rolled:
        if new.owner not in owners and new.who not in heirs.values():
            # Dice from format 1 have no role.
            like = (old for old in gone if old.role == new.role or (not old.role and old.die == new.die))
            if old := next((old for old in like if old.who not in heirs), None):
                heirs[old.who] = new.who if old.role == new.role else new.owner
    return [
        replace(cast, owner=owner_of(heirs[cast.who], cast.role)) if cast.who in heirs else cast
        for cast in (kept if heirs else ())
    ]


def _to_another_die(kept: Sequence[Cast], hand: Hand, left: Sequence[Cast]) -> list[Cast]:
    """A typed face that is left over goes to a die that would be rolled: its owner's, or with none, anyone's."""
    for new, die in hand.rolled:
        for old in left:
            is_theirs = not old.owner or (old.owner == new.owner and old.die not in ("", new.die))
            if old.entered and is_theirs:
                if not old.owner:
                    # They go together, since one number alone would be read as the total of several dice.
                    wanted = sum(other.owner == new.owner for other, _ in hand.rolled)
                    going = [id(cast) for cast in left if not cast.owner][:wanted]
                    return [
                        replace(cast, owner=new.owner, role=new.role) if id(cast) in going else cast
                        for cast in kept
                    ]
                place = [id(cast) for cast in kept].index(id(old))
                moved = Cast(
                    new.owner, new.die if old.die and old.face in die.faces else "", old.face, True, new.role
                )
                if old.summed:
                    moved = whole(kept[place : place + old.summed])
                return [*kept[:place], *kept[place + (old.summed or 1) :], moved]
    return []
