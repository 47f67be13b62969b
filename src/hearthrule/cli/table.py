"""`hearthrule table`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from hearthrule.cli.destination import Destination
from hearthrule.cli.options import overwrite_option
from hearthrule.cli.terminal import say, width
from hearthrule.engine.rule.table import Table
from hearthrule.engine.tables.links import TableSet
from hearthrule.errors import InputError, plural
from hearthrule.readers.tables.choice import load_among, load_linked, load_tables
from hearthrule.readers.tables.drafts import UnreadTable
from hearthrule.views.table_files import table_as_foundry, table_as_markdown
from hearthrule.views.table_report import problems, remarks, rows_text, table_title


@click.group("table", short_help="Check, show or convert a file of your own random tables.")
def command() -> None:
    """FILE is CSV, TSV, xlsx, ods, Markdown, plain text or Foundry JSON. FILE#Name or FILE#2 is one table.

    To roll on a table: hearthrule roll FILE
    """


@command.command()
@click.argument("file")
def check(file: str) -> None:
    """Name each gap, overlap, missing table and circle in FILE."""
    faulty = []
    for title, table, among in _titled(file):
        if isinstance(table, UnreadTable):
            faulty.append(_listed(f"{title}:", [table.cause]))
        elif found := problems(table, among):
            faulty.append(_listed(f"{title}:", found + remarks(table)))
        else:
            say(_listed(f"{title}: ready to roll.", remarks(table, among)))
    if faulty:
        raise InputError("\n".join([f"{plural(len(faulty), 'table')} in {file} cannot be rolled.", *faulty]))


@command.command()
@click.argument("file")
def show(file: str) -> None:
    """Show FILE as it is read, with the chance of each row."""
    shown = []
    for title, table, among in _titled(file):
        if isinstance(table, UnreadTable):
            shown.append(f"{title}\n{table.cause}")
        else:
            shown.append(
                "\n".join([title, rows_text(table, width()), *problems(table, among), *remarks(table, among)])
            )
    say("\n\n".join(shown))


@command.command()
@click.argument("file")
@click.option("--out", required=True, metavar="FILE", help="Ends in .md, or in .json for Foundry.")
@overwrite_option
def convert(file: str, out: str, replace: bool) -> None:
    """Write FILE as Markdown or for Foundry."""
    ending = Path(out).suffix.lower()
    if ending == ".json":
        tables = [load_linked(file)[0]]
        text = table_as_foundry(tables[0])
    elif ending in (".md", ".markdown"):
        tables = load_tables(file)
        text = "\n".join(map(table_as_markdown, tables))
    else:
        raise InputError(f"The name {out} must end in .md for Markdown, or in .json for Foundry.")
    Destination(out, replace).write([text.encode()])
    say(f"Wrote {plural(len(tables), 'table')} to {out}.")
    for table in tables:
        if found := problems(table) + remarks(table):
            say(_listed(f"{table_title(table)}:", found), err=True)


def _titled(file: str) -> Iterator[tuple[str, Table[str] | UnreadTable, TableSet]]:
    tables, among = load_among(file)
    if len(tables) == 1 and isinstance(tables[0], UnreadTable):
        raise InputError(f"{file}: {tables[0].cause}")
    for number, table in enumerate(tables, 1):
        title = table_title(table) if isinstance(table, Table) else f"{table.name} (not read)"
        yield (f"#{number} " if len(tables) > 1 else "") + title, table, among


def _listed(heading: str, lines: Iterable[str]) -> str:
    return "\n  ".join([heading, *lines])
