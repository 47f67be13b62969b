"""Changes to the records between play: the bestiary, tables, rules and settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from hearthrule.campaign.bestiary import starters
from hearthrule.campaign.figures import check
from hearthrule.campaign.homemade import refuse_taken, saved_rows
from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.campaign.state import Homemade, SavedTable
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError, inside, listing, plural, shorten
from hearthrule.housefile import house_from
from hearthrule.readers.monsters import MAX_MONSTERS
from hearthrule.readers.monsters.stats import Findings
from hearthrule.rulebook.running import FLEE_COSTS
from hearthrule.rulebook.surprises import TERRAINS


def remove(play: Play, kind: str, name: str) -> str:
    found = play.ledger.get(kind, name)
    if found is None:
        is_starter = kind == "monster" and key_of(name) in starters()
        raise InputError(
            f"{name} is one of the starter monsters, which stay."
            if is_starter
            else f"There is no {kind} called {name}."
        )
    play.ledger.put(kind, found.name, None)
    return f"Removed {found.name}."


def add_monsters(play: Play, findings: Findings, replacing: bool) -> str:
    """A different monster under a known name is kept beside it, with a number, unless it is to replace it."""
    saved = 0
    known = len(play.ledger.all("monster"))
    for monster in findings.monsters:
        name, number = monster.name, 1
        while (
            (old := play.ledger.get("monster", name))
            and not replacing
            and old != replace(monster, name=old.name)
        ):
            number += 1
            name = f"{monster.name} ({number})"
        if old != replace(monster, name=old.name if old else name):
            saved, known = saved + 1, known + (old is None)
            play.ledger.put("monster", name, replace(monster, name=name))
            if old or number > 1:
                play.say(
                    f"Replaced {name}."
                    if old
                    else f"Saved as {name}, since there is a different {monster.name}."
                )
    if known > MAX_MONSTERS:
        raise InputError(f"That is past the limit of {MAX_MONSTERS:,} monsters.")
    unread = [f"Not read: {one.name}: {one.cause}" for one in findings.unread]
    if not findings.monsters:
        raise InputError("\n".join(["No monster could be read.", *unread]))
    play.account += unread
    same = len(findings.monsters) - saved
    return (
        f"Saved {plural(saved, 'monster')}."
        + f" {same:,} were there already." * bool(same)
        + f" {len(unread):,} could not be read." * bool(unread)
    )


def add_tables(play: Play, tables: Iterable[Table[str]], replacing: bool) -> str:
    names = []
    for table in tables:
        refuse_taken(play.ledger, "table", table.name, replacing)
        rows = saved_rows(table.entries)
        play.ledger.put(
            "table",
            table.name,
            SavedTable(
                name=table.name, dice=table.dice, rows=rows, together=table.together, notes=table.notes
            ),
        )
        problems = list(map(str, flaws(table))) + ["it names no dice"] * (not table.dice)
        play.account += [f"{table.name}: {note}" for note in table.notes]
        play.account += [
            f"{table.name} cannot be rolled until it is mended: {'; '.join(problems[:5])}."
        ] * bool(problems)
        names.append(table.name)
    return f"Saved {plural(len(names), 'table')}: {shorten(listing(names), 300)}."


def add_rule(play: Play, made: Homemade, replacing: bool) -> str:
    refuse_taken(play.ledger, "rule", made.name, replacing)
    play.ledger.put("rule", made.name, made)
    return f"Saved the rule {made.name}."


def set_house(play: Play, data: Mapping[str, Any]) -> str:
    house = house_from(data)
    play.ledger.put("house", "", dict(data) or None)
    play.house = house
    play.__dict__.pop("dice", None)
    with inside("These house rules do not fit the campaign"):
        TERRAINS(play.dice)[play.world.terrain]
        if any("," in name or ";" in name for name in FLEE_COSTS(play.dice).names):
            raise InputError(
                "A cost's name can have no comma or semicolon, since costs are picked as a list."
            )
        for one in play.party:
            with inside(one.name):
                check(play, one)
    changed = [name for name, settings in house.defaults.items() if settings] + [
        f"the {name} table" for name in house.tables
    ]
    return f"House rules now cover {listing(changed)}." if changed else "Back to the rules as written."


def set_defaults(play: Play, rule: str, settings: Mapping[str, Any], is_shipped: bool) -> str:
    """Make these the group's settings for one rule, in place of any that it had."""
    if made := play.ledger.get("rule", rule):
        made.defaults |= {name: str(value) for name, value in settings.items()}
        return f"Saved the usual values of {made.name}."
    data = dict(play.ledger.get("house") or {})
    for heading in [key for key in data if slug(key) in ("rules", "mine")]:
        data[heading] = {key: value for key, value in data[heading].items() if slug(key) != slug(rule)}
    data = {key: value for key, value in data.items() if slug(key) != slug(rule) and value}
    if settings:
        data |= (
            {rule: dict(settings)} if is_shipped else {"mine": {**data.get("mine", {}), rule: dict(settings)}}
        )
    set_house(play, data)
    words = listing(f"{name.replace('_', ' ')} {value}" for name, value in settings.items())
    return (
        f"At this table, {rule} now has {words}." if settings else f"{rule} is back to the rule as written."
    )
