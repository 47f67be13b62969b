"""Reads a party from a spreadsheet with a row for each character, and gathers all that is wrong with it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hearthrule.engine.rule.kinds import plain_signs
from hearthrule.errors import InputError, Remedy, inside, listing, plural, quote, shorten
from hearthrule.readers.armour_class import WORST_DESCENDING, Scale, read_armour_class
from hearthrule.readers.character_sheet import SCORES, Roster, SheetDraft
from hearthrule.readers.formulas import NO_VALUE, RECALCULATE
from hearthrule.readers.roster_cells import FEET, read_cell
from hearthrule.readers.roster_columns import field_of, fields_of, scale_of
from hearthrule.readers.sheets import Sheet, read_sheets

MAX_CHARACTERS = 10_000
_HEADER_WITHIN = 50
_BLANK = ("", "-", "--", "?", "n/a", "na", "tbd")
# No armour and the worst Dexterity.
_WORST_ASCENDING = 7
_BEST_MODIFIER = 5
_LEAST_A_TURN = 90
_PASSIVE = re.compile(r"[1-3][0-9](?:[.,]0+)?")
_SPLIT = re.compile(r"^([1-9][0-9]{0,2})\n([0-9]{3})$", re.MULTILINE)
_LONE_SPEED = rf"([0-9]{{1,5}})(?:[.,]0+)? ?{FEET}?"


class _Cell(NamedTuple):
    draft: SheetDraft
    text: str


def read_roster(data: bytes, filename: str, ac_scale: Scale | None = None) -> Roster:
    """`ac_scale` applies to an armour class that is a single number, unless its header names a scale."""
    sheets = read_sheets(data, filename, MAX_CHARACTERS)
    with inside(filename):
        sheet, top = _find_header(sheets)
        remarks = [
            f"Only the sheet {quote(sheet.name)} was read, not {quote(other.name)}."
            for other in sheets
            if other is not sheet
        ]
        headers = [" ".join(header.split()) for header in sheet.rows[top]]
        fields = fields_of(headers)
        rows = _character_rows(sheet, top, fields, remarks)
    drafts, faults = [SheetDraft() for _ in rows], []
    for draft, (number, row) in zip(drafts, rows.items(), strict=True):
        who = shorten(" ".join(row[fields.index("name")].split()))
        draft.places["row"] = f"{who}, row {number}" if who else f"Row {number}"
        # A split number that pushes only an empty cell past the last header leaves no other trace.
        is_long = sheet.lengths and sheet.lengths[number - 1] > sheet.lengths[top]
        if is_long and not any(row[sheet.lengths[top] :]) and (split := _SPLIT.search("\n".join(row))):
            advice = f"If {split[1]},{split[2]} is one number, put it in quotation marks. If not, remove the last comma."
            faults.append(InputError(f"{draft.places['row']}, has more cells than the headers. {advice}"))
    for at, (header, field) in enumerate(zip(headers, fields, strict=True)):
        if field not in (None, "notes") and fields.index(field) < at:
            twins = f"The columns {headers[fields.index(field)]} and {header}"
            faults.append(InputError(f"{twins} mean the same thing. Remove or rename one."))
            continue
        title, cells = shorten(header) or f"number {at + 1}", []
        for draft, row in zip(drafts, rows.values(), strict=True):
            if field == "name" or plain_signs(row[at]).lower() not in _BLANK:
                draft.places[field or ""] = f"{draft.places['row']}, column {title}, has {quote(row[at])}"
                if field and row[at] == NO_VALUE:
                    faults.append(
                        InputError(f"{draft.places['row']}, column {title}, has {NO_VALUE}. {RECALCULATE}")
                    )
                else:
                    cells.append(_Cell(draft, row[at]))
        if not field and cells:
            remarks.append(f"Column {title} was not understood, so its cells are kept in the notes.")
        if field == "ac":
            faults += _armour_classes(cells, scale_of(header) or ac_scale, remarks)
        elif field == "speed":
            _speeds(cells, header.lower(), remarks)
        else:
            _plain_column(cells, field, header, is_overflow=not any(headers[at:]))
    scores = [row[at] for row in rows.values() for at, field in enumerate(fields) if field in SCORES]
    return Roster(drafts, remarks, faults + _doubt_scores(scores, remarks))


def _find_header(sheets: Sequence[Sheet]) -> tuple[Sheet, int]:
    """The row that names the most fields, a name among them."""
    found = [
        (len(fields), sheet, at)
        for sheet in sheets
        for at, row in enumerate(sheet.rows[:_HEADER_WITHIN])
        if "name" in (fields := {field_of(cell) for cell in row if cell} - {None})
    ]
    if not found:
        raise InputError(
            "No row of headers with a Name column was found. A roster has a row such as "
            "Name, Class, Level, HP, AC, and then a row for each character."
        )
    return max(found, key=lambda candidate: candidate[0])[1:]


def _character_rows(
    sheet: Sheet, top: int, fields: Sequence[str | None], remarks: list[str]
) -> dict[int, list[str]]:
    rows = {}
    name_at, has_figures = fields.index("name"), sum(map(bool, fields)) > 1
    for number, cells in enumerate(sheet.rows, 1):
        filled = [cell for cell in cells if cell.strip("-:` ")]
        is_above = number <= top
        if not filled or cells == sheet.rows[top] or (is_above and len(filled) == 1):
            continue
        is_total = cells[name_at].casefold().rstrip(":") in ("total", "totals", "party total", "sum")
        is_prose = len(filled) == 1 and (len(filled[0].split()) > 4 or ":" in filled[0])
        if is_above or is_total or (is_prose and has_figures) or filled[0].startswith("# "):
            remarks.append(f"Row {number} is not a character, and was left out: {quote(', '.join(filled))}.")
        else:
            rows[number] = cells
    if not rows:
        raise InputError("It has headers but no characters. Add a row for each.")
    if len(rows) > MAX_CHARACTERS:
        raise InputError(f"It is past the limit of {plural(MAX_CHARACTERS, 'row')}.")
    if not has_figures and sum(bool(field_of(cells[name_at])) for cells in rows.values()) > 1:
        raise InputError("It has a column for each character. Give each a row, under a row of headers.")
    return rows


def _plain_column(cells: Sequence[_Cell], field: str | None, header: str, is_overflow: bool) -> None:
    for draft, text in cells:
        with draft.checking(field or ""):
            # An unquoted `1,150` in a CSV file pushes every later cell into the wrong column.
            if is_overflow:
                raise InputError(
                    "That column has no header. Give it one, or if a comma has split a cell of this row "
                    'in two, put that cell in quotation marks: "1,150".'
                )
            if field == "perception" and "bonus" not in header.lower() and _PASSIVE.fullmatch(text):
                raise InputError(
                    "Is that a passive score? Give the bonus, which is 10 less, or head the column Perception bonus."
                )
            if field and not (field == "notes" and field in draft.values):
                read_cell(draft, field, text)
            else:
                draft.asides.append(f"{header}: {text}" if header else text)


def _armour_classes(cells: Sequence[_Cell], scale: Scale | None, remarks: list[str]) -> list[InputError]:
    """The column as a whole shows whether its scale is in doubt."""
    bare: dict[int, str] = {}
    for draft, text in cells:
        with draft.checking("ac"):
            ac = read_armour_class(re.sub("[.,]0+$", "", " ".join(text.split())))
            if ac.rest:
                raise InputError("Armour class is written as 12 or as 7 [12], with nothing after it.")
            bare |= {ac.number: draft.places["ac"]} if ac.is_bare else {}
            draft.put("ac", ac.ascending(scale) if scale else max(0, ac.number))
    if not bare or scale == "ascending":
        return []
    could_descend = max(bare) <= WORST_DESCENDING
    if not scale and min(bare) < (10 if could_descend else _WORST_ASCENDING):
        doubt = f"{bare[min(bare)]}: Armour class this low may be descending, where lower is better."
        return [InputError(doubt, remedy=Remedy("To say which", "ac_scale", ("ascending", "descending")))]
    if scale:
        remarks.append("AC is read as descending, and kept as ascending: 7 becomes 12.")
    elif min(bare) <= WORST_DESCENDING:
        remarks.append(f"AC is read as ascending, so {min(bare)} is poor armour or none.")
    return []


def _speeds(cells: Sequence[_Cell], header: str, remarks: list[str]) -> None:
    """A lone number takes its unit from the header, or else from the fastest in its column."""
    lone = {text: int(found[1]) for _, text in cells if (found := re.fullmatch(_LONE_SPEED, text.lower()))}
    stated = next((unit for unit in ("round", "turn") if unit in header), "")
    unit = stated or ("turn" if max(lone.values(), default=0) >= _LEAST_A_TURN else "round")
    for draft, text in cells:
        with draft.checking("speed"):
            if not stated and lone.get(text, 0) % (15 if unit == "turn" else 5):
                feet = lone[text]
                raise InputError(
                    f'Is that {feet} ft a round, {feet} ft a turn or {feet}"? Write it as one of those.'
                )
            read_cell(draft, "speed", f"{lone[text]} ft a {unit}" if text in lone else text)
    if lone and not stated:
        remarks.append(
            f"Speed is read as feet a {unit}: {shorten(listing(lone), 200)}. "
            "To leave no doubt, write feet a turn and a round, as in 60' (20')."
        )


def _doubt_scores(scores: Sequence[str], remarks: list[str]) -> list[InputError]:
    """A spreadsheet drops the sign from +3."""
    given = [text for text in scores if text.lower() not in _BLANK]
    if any("(" in text for text in given):
        remarks.append("A modifier beside a score is not read, since it follows from the score.")
    if given and all(text.isascii() and text.isdecimal() and float(text) <= _BEST_MODIFIER for text in given):
        advice = "Give the scores themselves. If one really is that low, write it with its modifier: 4 (-2)."
        return [InputError(f"No ability score is above {_BEST_MODIFIER}. Are they modifiers? {advice}")]
    return []
