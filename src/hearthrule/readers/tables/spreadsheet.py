"""Random tables in CSV, TSV, xlsx and ods."""

import re
from collections.abc import Iterator, Sequence

from hearthrule.readers.sheets import Sheet
from hearthrule.readers.tables.drafts import TableDraft
from hearthrule.readers.tables.grid import each_grid
from hearthrule.readers.tables.numbers import are_numbers

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille?|feuil|hoja|blad|foglio|planilha) ?[0-9]*", re.IGNORECASE)


def sheet_drafts(sheets: Sequence[Sheet], named: bool) -> list[TableDraft]:
    """A workbook's sheets are `named` by their author. Delimited text has only its file's name."""
    grids = [
        (f"sheet {sheet.name}" if named else "", list(enumerate(_rejoined(sheet), 1))) for sheet in sheets
    ]
    drafts = []
    for sheet, found in zip(sheets, each_grid(grids, "row"), strict=True):
        for draft in found:
            draft.may_continue = draft is not found[0]
            if named and not _UNNAMED.fullmatch(sheet.name):
                draft.names.insert(0 if len(sheets) > 1 else len(draft.names), sheet.name)
        drafts += found
    return drafts


def _rejoined(sheet: Sheet) -> Iterator[list[str]]:
    """The rows, with an unquoted `1,000` whole again where it made one longer than its header."""
    splits: dict[int, set[int]] = {}
    for at, column in sheet.thousands:
        splits.setdefault(at, set()).add(column)
    width = 2
    for at, row in enumerate(sheet.rows):
        filled = [column for column, cell in enumerate(row) if cell] if splits else []
        if len(filled) > 1 and not any(are_numbers(row[column]) for column in filled):
            width = filled[-1] + 1
        # The comma after a row's own number is always a separator.
        own = {
            column
            for column in splits.get(at, ())
            if column > filled[0] + 1 or not are_numbers(row[filled[0]])
        }
        if not own or len(own) > filled[-1] + 1 - width:
            yield row
            continue
        cells: list[list[str]] = []
        for column, cell in enumerate(row):
            if column in own:
                cells[-1].append(cell)
            else:
                cells.append([cell])
        yield [",".join(parts) for parts in cells]
