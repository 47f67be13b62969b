"""How a reader writes a link to a table, and the last step that gives it that table's own name."""

import re
from collections.abc import Sequence

from hearthrule.engine.rule.table import Table
from hearthrule.engine.tables.links import TableSet

_LINK = re.compile(r"(\b[Oo]n (?:the )?)?\(roll on ([^()]{1,300}(?:\([^()]{0,100}\)[^()]{0,100})?)\)")


def link_to(name: str) -> str:
    return f"(roll on {name})"


def pin_links(tables: Sequence[Table[str]], stem: str) -> None:
    """A block's name means nothing outside its file, where a link must give the file's name too."""
    among = TableSet(tables)
    for table in tables:
        table.entries = tuple((span, _pinned(row, table, among)) for span, row in table.entries)
        table.rows = tuple(row for _, row in table.entries)
    for table in tables if stem else ():
        whole = [stem] if len(tables) == 1 else []
        table.aliases = (*table.aliases, *(f"{stem}#{alias}" for alias in table.aliases), *whole)


def _pinned(row: str, table: Table[str], among: TableSet) -> str:
    def pinned(link: re.Match[str]) -> str:
        name, *riders = re.split(r"(?=, \S+ times$|, taking )", link[2], maxsplit=1)
        found = [] if "#" in name else among.named(name, table)
        name = "".join([found[0].name if len(found) == 1 else name, *riders])
        return link[1] + name if link[1] else link_to(name)

    return _LINK.sub(pinned, row) if "(roll on " in row else row
