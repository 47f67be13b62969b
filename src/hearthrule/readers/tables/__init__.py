"""Reads random tables from people's files. Each format has a module, and they share `grid` and `drafts`."""

import re
from pathlib import PurePath

from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError, inside
from hearthrule.readers.files import as_text, within_limit
from hearthrule.readers.sheets import is_workbook, read_sheets
from hearthrule.readers.tables.drafts import MAX_ROWS, Draft, finished
from hearthrule.readers.tables.foundry import foundry_drafts
from hearthrule.readers.tables.lists import is_list, list_drafts
from hearthrule.readers.tables.markdown import is_markdown, markdown_drafts
from hearthrule.readers.tables.spreadsheet import sheet_drafts

_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+["}]')


def read_tables(data: bytes, filename: str) -> list[Table[str]]:
    """Every random table in the file, sound or not. `dice` is empty where nothing settles them."""
    drafts = _drafts(within_limit(data, filename), filename)
    if not drafts:
        raise InputError(
            f"{filename} holds no random table. A table has its dice at the top, such as d6, "
            "and then on each row a number or a range, such as 1-2, and a result."
        )
    with inside(filename):
        return finished(drafts, PurePath(filename).stem or "Table")


def _drafts(data: bytes, filename: str) -> list[Draft]:
    if not is_workbook(data):
        text, ending = as_text(data), PurePath(filename).suffix.lower()
        with inside(filename):
            if ending == ".json" or _JSON.match(text):
                return foundry_drafts(text)
            if is_markdown(text):
                return markdown_drafts(text)
            if is_list(text):
                return list_drafts(text)
    sheets = read_sheets(data, filename, MAX_ROWS)
    with inside(filename):
        return sheet_drafts(sheets, named=is_workbook(data))
