"""Changes to the records between play: the bestiary, tables, rules and settings."""

from collections.abc import Sequence

from msgspec.structs import replace

from hearthrule.campaign.bestiary import starters
from hearthrule.campaign.own_rules import remove_rule
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import refuse_taken, saved_rows
from hearthrule.campaign.state import SavedTable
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
    play.ledger.put(kind, found.name, None)
    return f"Removed {found.name}."


def add_monsters(play: Play, findings: Findings, replacing: bool) -> str:
    """A different monster under a known name is kept beside it, with a number, unless it is to replace it."""
    saved = 0
    known = len(play.ledger.all("monster"))
    for monster in findings.monsters:
        name, number = monster.name, 1
        while (
            (old := play.ledger.get("monster", name) or starters().get(key_of(name)))
            and not replacing
            and old != replace(monster, name=old.name)
        ):
            number += 1
            name = f"{monster.name} ({number})"
        if old != replace(monster, name=old.name if old else name):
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
    play.ledger.put("monster", name, None)
    play.ledger.put("monster", monster.name, monster)
    if len(play.ledger.all("monster")) > MAX_MONSTERS:
        raise InputError(f"That is past the limit of {MAX_MONSTERS:,} monsters.")
    if old and any(foe.kind == old.name for foe in play.foes):
        play.say("Those already in the field keep the figures that they were met with.")
    return f"Saved {monster.name}."


def add_tables(play: Play, tables: Sequence[Table[str] | UnreadTable], replacing: bool) -> str:
    read = [one for one in tables if isinstance(one, Table)]
    unread = [f"Not read: {one.name}: {one.cause}" for one in tables if isinstance(one, UnreadTable)]
    if not read:
        raise InputError("\n".join(["No table could be read.", *unread]))
    if len({key_of(table.name) for table in read}) < len(read):
        raise InputError("Two of the tables have the same name. Give each its own.")
    for table in read:
        refuse_taken(play.ledger, "table", table.name, replacing or has_table(play, table))
        if play.ledger.get("table", table.name) and not has_table(play, table):
            play.say(f"Replaced {table.name}.")
        play.account += [f"{table.name}: {note}" for note in table.notes]
        _keep_table(play, table)
    play.account += unread
    names = listing(f"{one.name} ({one.dice or 'no dice'}, {plural(len(one.rows), 'row')})" for one in read)
    summary = f"Saved {plural(len(read), 'table')}: {shorten(names, 300)}."
    return f"{summary} {len(unread):,} could not be read." if unread else summary


def edit_table(play: Play, name: str, table: Table[str]) -> str:
    """`name` is the one that it had, if any."""
    if name == table.name and has_table(play, table):
        return f"{table.name} is unchanged."
    refuse_taken(play.ledger, "table", table.name, key_of(name) == key_of(table.name))
    play.ledger.put("table", name, None)
    _keep_table(play, table)
    return f"Saved {table.name}."


def has_table(play: Play, table: Table[str]) -> bool:
    """Whether just this table is saved already."""
    return bool(play.ledger.get("table", table.name) == _as_saved(table))


def _as_saved(table: Table[str]) -> SavedTable:
    rows = saved_rows(table.entries)
    return SavedTable(name=table.name, dice=table.dice, rows=rows, together=table.together, notes=table.notes)


def _keep_table(play: Play, table: Table[str]) -> None:
    play.ledger.put("table", table.name, _as_saved(table))
    if problems := list(map(str, flaws(table))) + ([] if table.dice else ["it names no dice"]):
        play.say(f"{table.name} cannot be rolled until it is mended: {'; '.join(problems[:5])}.")
