"""Picking the rule for each slot, and switching on a rule from the gallery."""

from collections.abc import Mapping
from contextlib import suppress

from hearthrule.campaign.house_rules import as_a_file, by_section, set_house
from hearthrule.campaign.own_rules import save_rules, switch_rule
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import saved_book, saved_rules
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import InputError, LineError, listing, quote
from hearthrule.fight.records import key_of
from hearthrule.rulebook.slots import EVERY, SLOTS, Slot, find_slot, options_meant, picked, put_choice
from hearthrule.words.gallery import AT_THE_TABLE, gallery

OWN = "own:"
"""Before a saved rule's name, where it could be taken for one of a slot's options."""


def own_choice(house: House, slot: Slot) -> str:
    """The name of the group's rule that stands in, if one does."""
    stand_in = house.own.instead.get(slot.rule)
    return str(stand_in.rule.name) if stand_in else ""


def choice_words(house: House, slot: Slot) -> str:
    return own_choice(house, slot) or picked(house, slot).title


def own_options(play: Play) -> dict[str, list[str]]:
    """For each slot, the saved rules that could fill it, whether they are on or not."""
    book, found = saved_book(play.ledger), {slot.rule: list[str]() for slot in SLOTS.values()}
    for saved in saved_rules(play.ledger):
        with suppress(LineError):
            if (instead := book.find(saved.name).script.instead) and instead.rule in found:
                found[instead.rule].append(saved.name)
    return {slot.name: found[slot.rule] for slot in SLOTS.values()}


def is_plain_basic(house: House) -> bool:
    """Going by the slots alone."""
    return all(picked(house, slot).is_basics and not own_choice(house, slot) for slot in SLOTS.values())


def choose(play: Play, typed: Mapping[str, str]) -> str:
    """Each is an option's key or a saved rule's name, by slot or under `all`. A rule that gives way is kept, but off."""
    before, offered = play.house, own_options(play)
    shipped, own = {}, {}
    for name, key in typed.items():
        if found := slug(name) != EVERY and _own_meant(find_slot(name), key, offered):
            own[find_slot(name).name] = found
        else:
            shipped[name] = key
    options = {name: option for name, option in options_meant(shipped).items() if name not in own}
    sections = by_section(play.ledger.get("house") or {})
    for name, option in options.items():
        if rule := own_choice(before, SLOTS[name]):
            play.say(switch_rule(play, rule, False))
        if option != picked(before, SLOTS[name]):
            put_choice(sections, SLOTS[name], option)
    if any(option != picked(before, SLOTS[name]) for name, option in options.items()):
        set_house(play, as_a_file(sections))
    for rule in own.values():
        switch_rule(play, rule, True)
    changed = [
        slot for slot in SLOTS.values() if choice_words(before, slot) != choice_words(play.house, slot)
    ]
    if not changed:
        raise InputError("Those are the rules that you play by already.")
    lines = [f"{slot.title}: {choice_words(play.house, slot)}." for slot in changed]
    if len(lines) <= 3:
        return " ".join(lines)
    if is_plain_basic(play.house):
        return "Every slot now has Basic's rule."
    return f"New rules for {listing(slot.title.lower() for slot in changed)}."


def _own_meant(slot: Slot, key: str, offered: Mapping[str, list[str]]) -> str:
    names = {key_of(name): name for name in offered[slot.name]}
    if not key.startswith(OWN):
        with suppress(InputError):
            slot.option(key)
            return ""
    if slug(key) == "own" and len(names) == 1:
        return offered[slot.name][0]
    if found := names.get(key_of(key.removeprefix(OWN))):
        return found
    choices = listing([*(one.key for one in slot.options), *map(quote, names.values())], "or")
    raise InputError(
        f"{slot.name} is {choices}, not {quote(key.removeprefix(OWN))}. "
        f'A rule of your own for it says "instead of {slot.rule}".'
    )


def switch_or_take(play: Play, name: str, is_on: bool) -> str:
    """A saved rule, or else one of the gallery's that act at the table."""
    for entry in gallery()[AT_THE_TABLE] if is_on and not play.ledger.get("rule", name) else ():
        if key_of(entry.name) == key_of(name):
            return save_rules(play, entry.text)
    return switch_rule(play, name, is_on)
