"""Adds characters to the party, and changes them."""

from collections.abc import Mapping

from hearthrule.campaign.play import Play
from hearthrule.campaign.sheets import told, written
from hearthrule.errors import InputError, ManyErrors, Remedy, listing, plural, shorten
from hearthrule.fight.records import MAX_CREATURES, Character, key_of
from hearthrule.fight.sheet import unused_figures
from hearthrule.readers.character_sheet import FIELDS, LABELS, Roster, SheetDraft
from hearthrule.readers.roster_cells import draft_of


def import_roster(play: Play, roster: Roster, replacing: bool) -> str:
    """All of it or none. Of a character who is there already, only what the roster gives is replaced."""
    keys = [_key(draft) for draft in roster.drafts]
    known = {key_of(one.name): one for one in play.party}
    _check_room(play, len(set(keys) - known.keys()))
    play.account += roster.remarks
    faults, seen = list(roster.faults), set()
    for key, draft in zip(keys, roster.drafts, strict=True):
        with draft.checking("name"):
            if key and key in seen:
                raise InputError("An earlier row has that name too. Give each character a name of their own.")
        seen.add(key)
        if old := known.get(key):
            del draft.values["name"]
            # In a roster, hit points alone may well be the new maximum.
            if (draft.values.get("hp") or 0) > old.max_hp:
                draft.values.setdefault("max_hp", None)
        _save(play, draft, old, keeps_asides=True)
        faults += draft.faults
    there = [known[key].name for key in dict.fromkeys(keys) if key in known]
    if there and not replacing:
        remedy = Remedy("To change what the roster gives and keep the rest", "replace")
        faults.append(InputError(f"The party already has {shorten(listing(there), 200)}.", remedy=remedy))
    if faults:
        raise ManyErrors(
            f"Nothing was imported. The roster has {plural(len(faults), 'thing')} to settle:", faults
        )
    added = [one.name for one in play.party if key_of(one.name) not in known]
    return " ".join(
        f"{verb} {shorten(listing(names), 300)}."
        for verb, names in (("Added", added), ("Updated", there))
        if names
    )


def add_character(play: Play, typed: Mapping[str, object]) -> str:
    _check_room(play, 1)
    draft = draft_of(typed)
    return f"Added {_or_faults(_save(play, draft, None, keeps_asides=True), draft).name}."


def edit_character(play: Play, name: str, changes: Mapping[str, object]) -> str:
    old = play.character(name)
    draft = draft_of(changes, old.spells)
    one = _or_faults(_save(play, draft, old, keeps_asides=False), draft)
    unused = unused_figures(play.house) - draft.values.keys()
    changed = [
        LABELS[field]
        for field in FIELDS
        if getattr(one, field) != getattr(old, field) and field not in unused
    ]
    return f"Changed {one.name}'s {listing(changed)}." if changed else f"{one.name} is unchanged."


def _save(play: Play, draft: SheetDraft, old: Character | None, keeps_asides: bool) -> Character | None:
    with draft.checking("name"):
        key = _key(draft)
        is_refused = any(fault.parameter == "name" for fault in draft.faults)
        if key and not is_refused and key != (old and key_of(old.name)):
            if taken := play.ledger.get("character", key):
                raise InputError(f"The party already has {taken.name}.")
            if taken := play.ledger.get("foe", key):
                raise InputError(f"A foe is called {taken.name} just now.")
    if not (one := written(play, draft, old)):
        return None
    if keeps_asides:
        fresh = [line for line in draft.asides if f"\n{line}\n" not in f"\n{one.notes}\n"]
        one.notes = "\n".join(filter(None, [one.notes, *fresh]))
    play.account += told(play, draft, old, one)
    if old:
        play.ledger.put("character", old.name, None)
        if encounter := play.world.encounter:
            for names in (encounter.acted, encounter.late, encounter.owed):
                names[:] = [one.name if each == old.name else each for each in names]
    else:
        one.place = max((each.place for each in play.ledger.all("character")), default=0) + 1
    play.ledger.put("character", one.name, one)
    return one


def _or_faults(one: Character | None, draft: SheetDraft) -> Character:
    if one:
        return one
    raise draft.faults[0] if len(draft.faults) == 1 else ManyErrors("Nothing was saved:", draft.faults)


def _key(draft: SheetDraft) -> str:
    return key_of(draft.values.get("name") or "")


def _check_room(play: Play, more: int) -> None:
    if len(play.party) + len(play.foes) + more > MAX_CREATURES:
        raise InputError(f"That is past the limit of {MAX_CREATURES} creatures.")
