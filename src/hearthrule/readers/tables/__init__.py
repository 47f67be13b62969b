"""Reads random tables from people's files. Each format has a module, and they share `grid` and `drafts`."""

import re
from pathlib import PurePath

from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError, inside
from hearthrule.readers.files import as_text, within_limit
from hearthrule.readers.sheets import is_workbook, read_sheets
from hearthrule.readers.tables.drafts import MAX_ROWS, TableDraft, UnreadTable, finished
from hearthrule.readers.tables.foundry import foundry_drafts
from hearthrule.readers.tables.linking import pin_links
from hearthrule.readers.tables.lists import is_list, list_drafts
from hearthrule.readers.tables.markdown import is_markdown, markdown_drafts
from hearthrule.readers.tables.spreadsheet import sheet_drafts

_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+["}]')
_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)[\w -]*+$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*+---\n(?:[\w -]++:.*+\n(?:[ \t-].*+(?<!^---)\n|\n)*+)++---$", re.MULTILINE)


def find_tables(data: bytes, filename: str, untitled: str = "") -> list[Table[str] | UnreadTable]:
    """Every random table in the file, read or not. `dice` is empty where nothing settles them."""
    stem = "" if untitled else PurePath(filename).stem
    drafts = _drafts(within_limit(data, filename), filename, stem)
    if not drafts:
        raise InputError(
            f"{filename} holds no random table. A table has its dice at the top, such as d6, "
            "and then on each row a number or a range, such as 1-2, and a result."
        )
    with inside(filename):
        found = finished(drafts, untitled or stem or "Table")
    pin_links([one for one in found if isinstance(one, Table)], stem)
    return found


def _drafts(data: bytes, filename: str, stem: str) -> list[TableDraft]:
    if not is_workbook(data):
        text, ending = _unwrapped(as_text(data)), PurePath(filename).suffix.lower()
        with inside(filename):
            if ending == ".json" or _JSON.match(text):
                return foundry_drafts(text)
            if is_markdown(text):
                return markdown_drafts(text, stem)
            if is_list(text):
                return list_drafts(text)
        data = text.encode(errors="replace")
    sheets = read_sheets(data, filename, MAX_ROWS)
    with inside(filename):
        return sheet_drafts(sheets, named=is_workbook(data))


def _unwrapped(text: str) -> str:
    """Without a note's front matter, or the code fence that a chat puts round a table."""
    # Beside a Markdown table, what is fenced is only a sample.
    if not is_markdown("".join(_FENCE.split(text)[::2])):
        text = _FENCE.sub("", text)
    front = _FRONT_MATTER.match(text)
    return "\n" * front[0].count("\n") + text[front.end() :] if front else text
