"""`hearthrule tables`."""

import click

from hearthrule.cli import terminal
from hearthrule.cli.options import house_option
from hearthrule.rulebook import find_table, shipped_tables
from hearthrule.targets import find_house
from hearthrule.views.reference_text import index_text, table_text


@click.command("tables", short_help="List the rules' tables, or show one.")
@click.argument("name", metavar="[NAME]", required=False)
@house_option
def command(name: str | None, house: str | None) -> None:
    """List the tables that the rules use, or show the one called NAME."""
    settings = find_house(house)
    if name is None:
        entries = [("Tables", table.name, table.data["about"]) for table in shipped_tables().values()]
        terminal.say(index_text(entries, terminal.width()))
    else:
        terminal.say(table_text(find_table(name), settings, terminal.width()))
