"""Random tables in CSV, TSV, xlsx and ods."""

import re
from collections.abc import Sequence

from hearthrule.readers.sheets import Sheet
from hearthrule.readers.tables.drafts import Draft
from hearthrule.readers.tables.grid import each_grid

_UNNAMED = re.compile(r"(?:sheet|tabelle|feuille?|feuil|hoja|blad|foglio|planilha) ?[0-9]*", re.IGNORECASE)


def sheet_drafts(sheets: Sequence[Sheet], named: bool) -> list[Draft]:
    """A workbook's sheets are `named` by their author. Delimited text has only its file's name."""
    grids = [(f"sheet {sheet.name}" if named else "", list(enumerate(sheet.rows, 1))) for sheet in sheets]
    drafts = []
    for sheet, found in zip(sheets, each_grid(grids, "row"), strict=True):
        for draft in found:
            draft.may_continue = draft is not found[0]
            if named and not _UNNAMED.fullmatch(sheet.name):
                draft.names.insert(0 if len(sheets) > 1 else len(draft.names), sheet.name)
        drafts += found
    return drafts
