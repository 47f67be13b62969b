"""A random table as a rule."""

import math
from functools import cache, lru_cache
from typing import Annotated

from hearthrule.engine.roll.result_dice import roll_dice_in
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.coverage import refuse_flaws
from hearthrule.engine.rule.parameters import About
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, plural

MAX_AT_ONCE = 100
_MAX_JOINED_TEXT = 50_000_000

Modifier = Annotated[int, About("Added to the roll. A total past either end takes the row at that end")]


def table_rule(table: Table[str]) -> Rule:
    """The outcome is the row's text. A table with a flaw is refused when it is used."""

    @cache
    def sound() -> Table[str]:
        refuse_no_dice(table)
        refuse_flaws(table)
        return _one_row_to_a_number(table) if table.together else table

    @lru_cache(maxsize=16)
    def sound_with(modifier: int) -> Table[str]:
        rows = sound()
        if modifier:
            try:
                refuse_flaws(_stretched(rows), modifier)
            except InputError as error:
                raise InputError(
                    f"{error} A modifier of {modifier:+} can bring the roll there.", parameter="modifier"
                ) from None
        return rows

    def on_table(dice: Dice, modifier: Modifier = 0) -> str:
        rows = sound_with(modifier)
        band = dice.band(rows.dice, rows.cuts, rows.name, {"modifier": modifier} if modifier else None)
        if not rows.covering[band]:
            band, end = (band - 1, "last") if band else (1, "first")
            dice.note(f"That is past the end of the table, so its {end} row applies.")
        result = rows.in_band(band)
        # None of this can change the outcome, so the odds need not follow it.
        if isinstance(dice, Roller):
            roll_dice_in(result, dice)
            for note in table.notes:
                dice.note(f"Note: {note}")
        return result

    summary = f"A random table of {plural(len(table.rows), 'row')}, rolled with {table.dice or 'no dice'}."
    on_table.__doc__ = "\n\n".join([summary, *(f"Reading: {note}" for note in table.notes)])
    described = Rule(on_table)
    described.name, described.notes = table.name, table.notes
    described.outcomes, described.table = table.rows, table
    return described


def refuse_no_dice(table: Table[str]) -> None:
    if not table.dice:
        raise InputError(
            f"The table {table.name} names no dice, and its rows do not settle them. "
            "Write the dice, such as d20 or 2d6, above its numbers."
        )


def _stretched(table: Table[str]) -> Table[str]:
    least = table.entries[0][0].low
    most = max(span.high for span, _ in table.entries)
    entries = [
        (Span(-math.inf if low == least else low, math.inf if high == most else high), row)
        for (low, high), row in table.entries
    ]
    return Table(table.name, entries, table.dice)


def _one_row_to_a_number(table: Table[str]) -> Table[str]:
    """Each stretch where several rows apply becomes one row that holds them all."""
    entries = []
    waiting = list(reversed(table.entries))
    applying: list[tuple[Span, str]] = []
    length = 0
    for band in range(len(table.covering)):
        span = table.band_span(band)
        applying = [entry for entry in applying if entry[0].high >= span.low]
        while waiting and waiting[-1][0].low <= span.low:
            applying.append(waiting.pop())
        length += sum(len(row) for _, row in applying)
        if len(applying) > MAX_AT_ONCE or length > _MAX_JOINED_TEXT:
            raise InputError(
                f"At {span}, the table {table.name} is past the limit for overlapping rows: "
                f"{MAX_AT_ONCE} results at once, and {_MAX_JOINED_TEXT // 10**6} MB of text in all."
            )
        if applying:
            entries.append((span, "; ".join(row for _, row in applying)))
    return Table(table.name, entries, table.dice)
