"""A random table for a terminal: its rows with their chances, and what a check found."""

import textwrap
from fractions import Fraction
from typing import Literal

from hearthrule.engine.outcome.rounding import percent
from hearthrule.engine.rule.coverage import flaws, gaps_and_overlaps, out_of_reach, table_totals
from hearthrule.engine.rule.table import Table
from hearthrule.engine.tables.links import TableSet, refuse_no_dice
from hearthrule.errors import InputError, listing, plural, shorten
from hearthrule.views.plain import aligned


def table_title(table: Table[str]) -> str:
    return f"{table.name} ({table.dice or 'no dice'}, {plural(len(table.rows), 'row')})"


def problems(table: Table[str], among: TableSet | None = None) -> list[str]:
    """Each thing that stops the table being rolled. Its links are checked if its fellows are given."""
    try:
        refuse_no_dice(table)
        found = [f"{'Overlap' if flaw.rows else 'Gap'}: {flaw}." for flaw in flaws(table)]
        return found or (list(among[table].faults()) if among else [])
    except InputError as error:
        return [str(error)]


def remarks(table: Table[str], among: TableSet | None = None) -> list[str]:
    """What does not stop the table being rolled, but its owner should know."""
    found = [f"Note: {note}" for note in table.notes]
    if not _has_chances(table):
        return found
    if among and not problems(table, among):
        found += [f"Note: {sentence}" for sentence in among[table].all_left_alone()]
    if table.together:
        overlaps = [flaw for flaw in gaps_and_overlaps(table) if flaw.rows]
        found += [f"Overlap: {flaw}, and gives all their results at once." for flaw in overlaps]
    if beyond := out_of_reach(table):
        found.append(f"Note: {table.dice} reaches {shorten(listing(beyond), 200)} only with a modifier.")
    return found


def rows_text(table: Table[str], width: int) -> str:
    columns = [["Roll", *(str(span) for span, _ in table.entries)]]
    if _has_chances(table):
        totals = table_totals(table)
        kind: Literal["exact", "bounded"] = "exact" if totals.is_complete else "bounded"
        weights = [
            totals.running[past] - totals.running[first]
            for first, past in (totals.places(*span) for span, _ in table.entries)
        ]
        columns.append(["Chance", *(percent(Fraction(weight, totals.total), kind) for weight in weights)])
    lines = []
    for start, text in zip(aligned(columns), ["Result", *table.rows], strict=True):
        first, *rest = textwrap.wrap(text, max(20, width - len(start) - 2)) or [""]
        lines += [f"{start}  {first}", *(f"{' ' * len(start)}  {line}" for line in rest)]
    return "\n".join(lines)


def _has_chances(table: Table[str]) -> bool:
    try:
        return bool(table.dice and table_totals(table))
    except InputError:
        return False
