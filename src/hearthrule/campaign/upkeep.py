"""Changes to the records between play: the bestiary, tables, rules and settings."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from hearthrule.campaign.bestiary import starters
from hearthrule.campaign.needs import kept_for_rules, tables_naming
from hearthrule.campaign.own_rules import remove_rule
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import refuse_taken, saved_rows, saved_tables
from hearthrule.campaign.state import SavedTable
from hearthrule.campaign.table_names import drop_dice_from_names
from hearthrule.engine.rule.coverage import flaws
from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError, listing, plural, shorten
from hearthrule.fight.records import key_of
from hearthrule.readers.monsters.stats import LONGEST_NAME, MAX_MONSTERS, Findings, Monster
from hearthrule.readers.tables.drafts import UnreadTable


def remove(play: Play, kind: str, name: str) -> str:
    if kind == "rule":
        return remove_rule(play, name)
    found = play.ledger.get(kind, name)
    if found is None:
        is_starter = kind == "monster" and key_of(name) in starters()
        raise InputError(
            f"{name} is one of the starter monsters, which stay."
            if is_starter
            else f"There is no {kind} called {name}."
        )
    was = _link_faults(play) if kind == "table" else {}
    unmet = _left_unmet(play, found.name) if kind == "monster" else ""
    with kept_for_rules(play.ledger, with_links=kind == "table"):
        play.ledger.put(kind, found.name, None)
    return f"Removed {found.name}.{_broken(play, was) if kind == 'table' else unmet}"


def _left_unmet(play: Play, monster: str) -> str:
    """A sentence on the tables that name a monster which is about to go. A starter comes back instead."""
    tables = [] if key_of(monster) in starters() else tables_naming(play.ledger, monster)
    if not tables:
        return ""
    verb = "names" if len(tables) == 1 else "name"
    return f" {shorten(listing(tables), 200)} still {verb} {monster}, which can no longer be met."


def add_monsters(play: Play, findings: Findings, replacing: bool) -> str:
    """A different monster under a known name is kept beside it, with a number, unless it is to replace it."""
    saved = 0
    known = len(play.ledger.all("monster"))
    for monster in findings.monsters:
        name, number = monster.name, 1
        while (
            (old := play.ledger.get("monster", name) or starters().get(key_of(name)))
            and not replacing
            and not _is_same(old, monster)
        ):
            number += 1
            name = f"{monster.name} ({number})"
        if not (old and _is_same(old, monster)):
            saved, known = saved + 1, known + (play.ledger.get("monster", name) is None)
            play.ledger.put("monster", name, replace(monster, name=name))
            play.account += [f"{name}: {note}" for note in monster.unused]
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
        remedy = next((one.remedy for one in findings.unread if one.remedy), None)
        raise InputError("\n".join(["No monster could be read.", *unread]), remedy=remedy)
    play.account += unread
    summary = [f"Saved {plural(saved, 'monster')}."]
    if same := len(findings.monsters) - saved:
        summary.append(f"{same:,} {'was' if same == 1 else 'were'} there already.")
    if unread:
        summary.append(f"{len(unread):,} could not be read.")
    return " ".join(summary)


def _is_same(one: Monster, other: Monster) -> bool:
    """Whatever each is called, and whatever its import said of figures that were not used."""
    first, second = (
        replace(each, name="", notes=[note for note in each.notes.splitlines() if note not in each.unused])
        for each in (one, other)
    )
    return first == second


def edit_monster(play: Play, name: str, monster: Monster) -> str:
    """`name` is the one that it had, if any. A changed starter is saved over ours, which stays beneath."""
    old = play.ledger.get("monster", name) or starters().get(key_of(name))
    if monster == old:
        return f"{monster.name} is unchanged."
    if not key_of(monster.name).strip("-") or len(monster.name) > LONGEST_NAME:
        raise InputError(f"It needs a name, of at most {LONGEST_NAME} characters.", parameter="name")
    if key_of(monster.name) != key_of(name) and (
        play.ledger.get("monster", monster.name) or key_of(monster.name) in starters()
    ):
        raise InputError(f"The bestiary already has {monster.name}. Choose another name.", parameter="name")
    unmet = _left_unmet(play, old.name) if old and key_of(monster.name) != key_of(name) else ""
    with kept_for_rules(play.ledger):
        play.ledger.put("monster", name, None)
        play.ledger.put("monster", monster.name, monster)
    if len(play.ledger.all("monster")) > MAX_MONSTERS:
        raise InputError(f"That is past the limit of {MAX_MONSTERS:,} monsters.")
    if old and any(foe.kind == old.name for foe in play.foes):
        play.say("Those already in the field keep the figures that they were met with.")
    return f"Saved {monster.name}.{unmet}"


def add_tables(play: Play, tables: Sequence[Table[str] | UnreadTable], replacing: bool) -> str:
    read = [one for one in tables if isinstance(one, Table)]
    unread = [f"Not read: {one.name}: {one.cause}" for one in tables if isinstance(one, UnreadTable)]
    if not read:
        raise InputError("\n".join(["No table could be read.", *unread]))
    drop_dice_from_names(play.ledger, read)
    if len({key_of(table.name) for table in read}) < len(read):
        raise InputError("Two of the tables have the same name. Give each its own.")
    was = _link_faults(play)
    for table in read:
        refuse_taken(play.ledger, "table", table.name, replacing or has_table(play, table))
        if play.ledger.get("table", table.name) and not has_table(play, table):
            play.say(f"Replaced {table.name}.")
        play.account += [f"{table.name}: {note}" for note in table.notes]
        _keep_table(play, table)
    _tell_left_alone(play, read)
    play.account += unread
    names = listing(f"{one.name} ({one.dice or 'no dice'}, {plural(len(one.rows), 'row')})" for one in read)
    summary = f"Saved {plural(len(read), 'table')}: {shorten(names, 300)}.{_broken(play, was)}"
    return f"{summary} {len(unread):,} could not be read." if unread else summary


def edit_table(play: Play, name: str, table: Table[str]) -> str:
    """`name` is the one that it had, if any."""
    old = play.ledger.get("table", name)
    if name == table.name and has_table(play, table) and table.aliases == (old.aliases or ()):
        return f"{table.name} is unchanged."
    refuse_taken(play.ledger, "table", table.name, key_of(name) == key_of(table.name))
    was = _link_faults(play)
    if old and key_of(name) != key_of(table.name):
        # Links to it go on working.
        table.aliases += (old.name,)
    with kept_for_rules(play.ledger):
        play.ledger.put("table", name, None)
        _keep_table(play, table)
    _tell_left_alone(play, [table])
    return f"Saved {table.name}.{_broken(play, was)}"


def has_table(play: Play, table: Table[str]) -> bool:
    """Whether just this table is saved already."""
    old = play.ledger.get("table", table.name)
    return bool(old and old == replace(_as_saved(table), aliases=old.aliases))


def _as_saved(table: Table[str]) -> SavedTable:
    rows, aliases = (
        saved_rows(table.entries),
        dict.fromkeys(one for one in table.aliases if one != table.name),
    )
    return SavedTable(
        name=table.name,
        dice=table.dice,
        rows=rows,
        together=table.together,
        notes=table.notes,
        aliases=tuple(aliases),
    )


def _keep_table(play: Play, table: Table[str]) -> None:
    play.ledger.put("table", table.name, _as_saved(table))
    if problems := list(map(str, flaws(table))) + ([] if table.dice else ["it names no dice"]):
        play.say(f"{table.name} cannot be rolled until it is mended: {'; '.join(problems[:5])}.")


def _link_faults(play: Play) -> dict[str, str]:
    """By table, the first thing that stops its links being followed. Its own flaws are told elsewhere."""
    faults = {}
    for one in saved_tables(play.ledger):
        with suppress(InputError):
            if one.asking and one.rows and (fault := next(one.faults(), "")):
                faults[one.name] = fault
    return faults


def _broken(play: Play, was: dict[str, str]) -> str:
    """Sentences on the tables whose links a change has left unable to be followed."""
    fresh = {name: fault for name, fault in _link_faults(play).items() if name not in was}
    if not fresh:
        return ""
    first, *rest = dict.fromkeys(fresh.values())
    play.account += rest
    return f" {shorten(listing(fresh), 200)} cannot be rolled yet. {first}"


def _tell_left_alone(play: Play, tables: Sequence[Table[str]]) -> None:
    names = {table.name for table in tables}
    for one in saved_tables(play.ledger):
        with suppress(InputError):
            if one.name in names and one.rows and not any(one.faults()):
                play.account += one.all_left_alone()
