"""A random table as a rule."""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.coverage import refuse_flaws
from hearthrule.engine.rule.parameters import About
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.rule.verbs import Dice
from hearthrule.engine.tables.finishing import finish, land
from hearthrule.engine.tables.links import LinkedTable, TableSet
from hearthrule.errors import InputError, plural

Modifier = Annotated[int, About("Added to the roll. A total past either end takes the row at that end")]

_ODDS_OF = (
    "The odds are of the row where the roll ends. A row that only rolls again, or on another table, passes its "
    "chance on. Any other counts as it is written, whatever its own dice, chances and further rolls then give."
)


def table_rule(table: Table[str], among: TableSet | None = None) -> Rule:
    """The outcome is the row where the roll ends, as it is written. A table with a flaw is refused when it is used."""
    first = (among or TableSet([table], is_file=True))[table]

    @lru_cache(maxsize=16)
    def sound_with(modifier: int) -> list[LinkedTable]:
        rows = first.rows
        for fault in first.faults():
            raise InputError(fault)
        if modifier:
            try:
                refuse_flaws(_stretched(rows), modifier)
            except InputError as error:
                raise InputError(
                    f"{error} A modifier of {modifier:+} can bring the roll there.", parameter="modifier"
                ) from None
        return first.reach()

    def in_full(dice: Dice, modifier: Modifier = 0) -> tuple[str, str]:
        sound_with(modifier)
        return finish(dice, first, modifier)

    def on_table(dice: Dice, modifier: Modifier = 0) -> str:
        if isinstance(dice, Roller):
            return in_full(dice, modifier)[0]
        return _last_row(dice, sound_with(modifier), modifier)

    summary = f"A random table of {plural(len(table.rows), 'row')}, rolled with {table.dice or 'no dice'}."
    notes, outcomes = table.notes, table.rows
    with suppress(InputError):
        if any(not isinstance(piece, str) for pieces in first.asking.values() for piece in pieces):
            notes = (*notes, _ODDS_OF)
        if any(map(first.hands_on, first.asking)):
            outcomes = _last_rows(first)
    on_table.__doc__ = "\n\n".join([summary, *(f"Reading: {note}" for note in notes)])
    described = Rule(on_table)
    described.name, described.notes, described.outcomes = table.name, notes, outcomes
    described.table, described.with_verdict = table, Rule(in_full)
    return described


def _last_row(dice: Dice, tables: list[LinkedTable], modifier: int) -> str:
    """Nothing else can change the outcome, so the odds need follow only the rows that hand the roll on."""
    if tables[0].leads:
        state = dice.repeat(
            lambda dice, now: _rolled_on(dice, tables, now[0]),
            lambda dice: _rolled_on(dice, tables, 0, modifier),
            lambda now: now[1] >= 0,
        )
    else:
        state = _rolled_on(dice, tables, 0, modifier)
    return tables[state[0]].rows.in_band(state[1])


def _rolled_on(dice: Dice, tables: list[LinkedTable], at: int, modifier: int = 0) -> tuple[int, int]:
    """A table's place and the band where the roll ends, or the place of the next table and -1."""
    band = land(dice, tables[at], modifier).band
    onward = tables[at].hands_on(band)
    return (tables.index(onward), -1) if onward else (at, band)


def _last_rows(first: LinkedTable) -> tuple[str, ...]:
    tables, rows = [first], []
    for one in tables:
        for band in one.bands if one.rows else ():
            if not (onward := one.hands_on(band)):
                rows.append(one.rows.in_band(band))
            elif onward not in tables:
                tables.append(onward)
    return tuple(dict.fromkeys(rows))


def _stretched(table: Table[str]) -> Table[str]:
    least = table.entries[0][0].low
    most = max(span.high for span, _ in table.entries)
    entries = [
        (Span(-math.inf if low == least else low, math.inf if high == most else high), row)
        for (low, high), row in table.entries
    ]
    return Table(table.name, entries, table.dice)
