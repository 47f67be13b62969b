"""`hearthrule house`."""

import click

from hearthrule.campaign.set_file import read_set
from hearthrule.cli.destination import Destination
from hearthrule.cli.options import overwrite_option
from hearthrule.cli.terminal import say
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import inside, plural
from hearthrule.housefile import house_from, unplayed_words
from hearthrule.readers.files import as_text, read_bytes
from hearthrule.views.starter import starter_file
from hearthrule.words.rules import Book
from hearthrule.words.sources import sources_in


@click.group("house", short_help="Start or check a file of your group's settings.")
def command() -> None:
    """A house-rules file sets any rule's defaults and replaces any table. Use it with --house FILE."""


@command.command()
@click.argument("file", default="house.toml")
@overwrite_option
def new(file: str, replace: bool) -> None:
    """Write a starter FILE, with every setting explained and commented out."""
    Destination(file, replace).write([starter_file().encode()])
    say(f"Wrote {file}. Edit it, then add --house {file} to any command.")


@command.command()
@click.argument("file", default="house.toml")
def check(file: str) -> None:
    """Check FILE, and list what it changes."""
    text = as_text(read_bytes(file))
    with inside(file):
        found = read_set(text)
        book = Book(source for one in found.rules for source in sources_in(one.text, one.name))
        for one in found.rules:
            if one.is_on:
                book.find(one.name).verified()
    house = house_from(found.house)
    changes = [
        f"{rule}: {key} = {spoken(value)}"
        for rule, own in house.defaults.items()
        for key, value in own.items()
    ]
    changes += [f"table {name}: {plural(len(table.rows), 'row')}" for name, table in house.tables.items()]
    changes += [f"rule {one.name}: {'on' if one.is_on else 'off'}" for one in found.rules]
    changes += [f"random table {one.name}: {plural(len(one.rows), 'row')}" for one in found.tables]
    say("\n".join(changes) or "It is valid, and changes nothing.")
    if words := unplayed_words(house):
        say(words)
