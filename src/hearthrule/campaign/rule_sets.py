"""Taking a group's whole set of rules out of a campaign, and bringing one in with nothing lost."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from msgspec.structs import replace

from hearthrule.campaign.choosing import choice_words, own_choice
from hearthrule.campaign.house_rules import as_a_file, by_section, set_house
from hearthrule.campaign.own_rules import keep_rules, switch_rule
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import (
    as_table,
    refuse_taken,
    saved_book,
    saved_rules,
    saved_tables,
    table_called,
)
from hearthrule.campaign.set_file import RuleSet, section_text, settings_in
from hearthrule.campaign.state import SavedRule, SavedTable
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import InputError, LineError, listing, plural, shorten
from hearthrule.fight.records import key_of
from hearthrule.housefile import unplayed_words
from hearthrule.rulebook.slots import SECTION, SLOTS, options_meant
from hearthrule.words.sources import sources_in


def set_of(play: Play) -> RuleSet:
    return RuleSet(play.ledger.get("house") or {}, saved_rules(play.ledger), tables_named(play))


def tables_named(play: Play) -> list[SavedTable]:
    """Those whose name a rule holds in quotes, since it may hand that name on, and all that they lead to."""
    book, names = saved_book(play.ledger), set()
    for saved in saved_rules(play.ledger):
        names |= set(re.split('["\u201c\u201d]', saved.text))
        with suppress(LineError):
            names |= {name for rule in book.find(saved.name).reached for name in rule.checked.use.tables}
    called = {table.name for name in names if name.strip() and (table := table_called(play.ledger, name))}
    named = [one for one in saved_tables(play.ledger) if one.name in called]
    reached = {each.name for one in named for each in one.reach()}
    return [play.ledger.get("table", name) for name in sorted(reached, key=key_of)]


def load_set(play: Play, found: RuleSet) -> str:
    """Its slots and settings take the place of the campaign's. Its rules and tables join those that are there."""
    ledger, before, data = play.ledger, play.house, play.ledger.get("house") or {}
    incoming = {key_of(one.name) for one in found.rules} | {key_of(one.name) for one in found.tables}
    staying = [one.name for one in saved_rules(ledger) if key_of(one.name) not in incoming]
    named = [section for key, section in found.house.items() if slug(key) == SECTION]
    for name in options_meant(named[0]) if named else ():
        if (rule := own_choice(before, SLOTS[name])) in staying:
            play.say(switch_rule(play, rule, False))
    for table in found.tables:
        _bring_table(play, table, incoming)
    kept = [old for rule in found.rules for old in _giving_way(play, rule, incoming)]
    # The file's rules are checked under the file's settings, and the party under both.
    ledger.put("house", "", dict(found.house) or None)
    keep_rules(play, [*kept, *found.rules])
    summary = set_house(play, found.house, before)
    if on := [name for name in staying if ledger.get("rule", name).is_on and found.rules]:
        play.say(f"Your own {shorten(listing(on), 300)} {'stays' if len(on) == 1 else 'stay'} on.")
    play.account[:0] = [
        *(
            f"{slot.title}: {now}, in place of {was}."
            for slot in SLOTS.values()
            if (was := choice_words(before, slot)) != (now := choice_words(play.house, slot))
        ),
        *_settings_changed(settings_in(data), settings_in(found.house)),
    ]
    if not (named or incoming):
        return summary
    parts = [plural(len(found.rules), "rule") + " in words"] if found.rules else []
    if found.tables:
        parts.append(plural(len(found.tables), "random table"))
    with_those = f", with {listing(parts)}" if parts else ""
    return f"Loaded a set of house rules{with_those}. {unplayed_words(play.saved_house)}".strip()


def forget(play: Play, heading: str, name: str = "") -> str:
    """Put one saved setting back as it is written, or with no `name`, a table."""
    sections = by_section(play.ledger.get("house") or {})
    was = settings_in(play.ledger.get("house") or {})
    if heading not in was or (name not in was[heading] and (name or not heading.startswith("tables."))):
        raise InputError("No such setting is saved.")
    sections[heading] = {key: value for key, value in sections[heading].items() if name and key != name}
    set_house(play, data := as_a_file(sections))
    first, *rest = _settings_changed(was, settings_in(data))
    play.account += rest
    return first


def _settings_changed(was: Mapping[str, dict[str, Any]], now: Mapping[str, dict[str, Any]]) -> Iterator[str]:
    """Each names what it takes away, so that the journal holds it for good."""
    for heading in {**was, **now}:
        old, new = was.get(heading, {}), now.get(heading, {})
        if heading.startswith("tables."):
            if old != new:
                what = "is the file's" if new else "goes back to the usual one"
                yield f"The table {heading.partition('.')[2]} {what}."
                if old:
                    yield (f"Yours was:\n{section_text(heading, old)}")
            continue
        old, new = ({slug(key): spoken(value) for key, value in one.items()} for one in (old, new))
        for key in {**old, **new}:
            if old.get(key) != new.get(key):
                words = f"{heading.removeprefix('mine.')}: {key}".replace("-", " ").capitalize()
                yield f"{words} is {new.get(key, 'as usual')}" + (
                    f", in place of {old[key]}." if key in old else "."
                )


def _bring_table(play: Play, table: SavedTable, incoming: set[str]) -> None:
    refuse_taken(play.ledger, "table", table.name, replace=True)
    old = play.ledger.get("table", table.name)
    if old and _content(old) == _content(table):
        return
    if old:
        name = _spare_name(play, old.name, incoming)
        play.ledger.put("table", name, replace(old, name=name, aliases=old.aliases and ()))
    play.say(
        f"The table {table.name} "
        + (f"takes the place of yours, which is kept as {name}." if old else "is new.")
    )
    if problems := list(map(str, flaws(as_table(table)))) + ([] if table.dice else ["it names no dice"]):
        play.say(f"{table.name} cannot be rolled until it is mended: {'; '.join(problems[:5])}.")
    play.ledger.put("table", table.name, table)


def _content(table: SavedTable) -> object:
    return table.dice, as_table(table).entries, table.together, table.aliases or ()


def _giving_way(play: Play, rule: SavedRule, incoming: set[str]) -> list[SavedRule]:
    """The campaign's own rule of that name, if it differs, under another name and switched off."""
    old, state = play.ledger.get("rule", rule.name), "on" if rule.is_on else "off"
    if not old:
        play.say(f"The rule {rule.name} is new, and {state}.")
    elif old.text == rule.text:
        if old.is_on != rule.is_on:
            play.account.append(f"The rule {rule.name} is switched {state}.")
    else:
        name, [source] = _spare_name(play, old.name, incoming), sources_in(old.text)
        play.say(f"The rule {rule.name} takes the place of yours, which is kept as {name}, switched off.")
        heading = f'rule "{name}"' if "#" in name else f"rule {name}"
        if source.remark:
            heading += f" # {source.remark}"
        text = "".join(f"{heading if line is source.heading else line.text}\n" for line in source.lines)
        return [SavedRule(name=name, text=text, is_on=False)]
    return []


def _spare_name(play: Play, name: str, incoming: set[str]) -> str:
    names = (f"{name[:80].strip()} old{f' {number}' if number > 1 else ''}" for number in count(1))
    spare = next(
        one
        for one in names
        if not (key_of(one) in incoming or play.ledger.get("rule", one) or play.ledger.get("table", one))
    )
    incoming.add(key_of(spare))
    return spare
