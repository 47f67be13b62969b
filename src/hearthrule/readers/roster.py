"""Reads a party from a spreadsheet with a row for each character, whole or not at all."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from hearthrule.errors import InputError, inside, listing, plural, quote, shorten
from hearthrule.readers.armour_class import (
    WHICH_SCALE,
    WORST_DESCENDING,
    ArmourClass,
    Scale,
    read_armour_class,
)
from hearthrule.readers.character_sheet import CharacterSheet, Roster
from hearthrule.readers.records import read_record, record_parameters
from hearthrule.readers.roster_cells import Values, is_blank, read_cell
from hearthrule.readers.roster_columns import field_of, scale_of
from hearthrule.readers.sheets import Sheet, read_sheets

MAX_CHARACTERS = 10_000
_HEADER_WITHIN = 50
_LONGEST_NAME = 100
# No armour and the worst Dexterity.
_WORST_ASCENDING = 7
_LEAST_A_TURN = 90


class _Column(NamedTuple):
    at: int
    header: str
    field: str | None

    @property
    def title(self) -> str:
        return shorten(self.header) or f"number {self.at + 1}"


class _Row(NamedTuple):
    number: int
    cells: Sequence[str]

    def place(self, column: _Column) -> AbstractContextManager[None]:
        return inside(f"Row {self.number}, column {column.title}, has {quote(self.cells[column.at])}")


def read_roster(data: bytes, filename: str, ac_scale: Scale | None = None) -> Roster:
    """`ac_scale` applies to an armour class that is a single number, unless its header names a scale."""
    sheets = read_sheets(data, filename, MAX_CHARACTERS)
    with inside(filename):
        sheet, header = _find_header(sheets)
        remarks = [
            f"Only the sheet {quote(sheet.name)} was read, not {quote(other.name)}."
            for other in sheets
            if other is not sheet
        ]
        columns = _columns(sheet.rows[header])
        rows = _character_rows(sheet, header, columns, remarks)
        _check_names(rows, columns)
        armour_classes = _armour_classes(rows, columns, ac_scale)
        party = tuple(_character(row, columns, armour_classes.get(row.number)) for row in rows)
    remarks += [
        f"Column {column.title} was not understood, so its cells are kept in the notes."
        for column in columns
        if not column.field and any(row.cells[column.at] for row in rows)
    ]
    if swift := [one.name for one in party if (one.speed or 0) >= _LEAST_A_TURN]:
        remarks.append(
            f"Speed is read as feet a round, which makes {shorten(listing(swift), 200)} very fast. "
            "For feet a turn, write both, as in 120' (40')."
        )
    return Roster(party, tuple(remarks))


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


def _columns(headers: Sequence[str]) -> list[_Column]:
    columns = [_Column(at, " ".join(header.split()), field_of(header)) for at, header in enumerate(headers)]
    seen: dict[str, _Column] = {}
    for column in columns:
        if column.field not in (None, "notes") and seen.setdefault(column.field, column) is not column:
            raise InputError(
                f"The columns {seen[column.field].title} and {column.title} mean the same thing. "
                "Remove or rename one."
            )
    return columns


def _name_column(columns: Sequence[_Column]) -> _Column:
    return next(column for column in columns if column.field == "name")


def _character_rows(sheet: Sheet, header: int, columns: Sequence[_Column], remarks: list[str]) -> list[_Row]:
    rows = []
    name_at = _name_column(columns).at
    has_figures = sum(bool(column.field) for column in columns) > 1
    for number, cells in enumerate(sheet.rows, 1):
        filled = [cell for cell in cells if cell.strip("-:` ")]
        is_above = number <= header
        if not filled or cells == sheet.rows[header] or (is_above and len(filled) == 1):
            continue
        is_total = cells[name_at].casefold().rstrip(":") in ("total", "totals", "party total", "sum")
        is_prose = len(filled) == 1 and (len(filled[0].split()) > 4 or ":" in filled[0])
        if is_above or is_total or (is_prose and has_figures) or filled[0].startswith("# "):
            remarks.append(f"Row {number} is not a character, and was left out: {quote(', '.join(filled))}.")
            continue
        if len(filled) == 1 and cells[name_at] and has_figures:
            remarks.append(f"Row {number} has only a name, {quote(filled[0])}, so the rest are defaults.")
        _check_overflow(_Row(number, cells), columns)
        rows.append(_Row(number, cells))
    if not rows:
        raise InputError("It has headers but no characters. Add a row for each.")
    if len(rows) > MAX_CHARACTERS:
        raise InputError(f"It is past the limit of {plural(MAX_CHARACTERS, 'row')}.")
    return rows


def _check_overflow(row: _Row, columns: Sequence[_Column]) -> None:
    """An unquoted `1,150` in a CSV file pushes every later cell into the wrong column."""
    for column in reversed(columns):
        if column.header:
            return
        if row.cells[column.at]:
            with row.place(column):
                raise InputError(
                    "That column has no header. Give it one, or if a comma has split a cell of this row "
                    'in two, put that cell in quotation marks: "1,150".'
                )


def _check_names(rows: Sequence[_Row], columns: Sequence[_Column]) -> None:
    column = _name_column(columns)
    seen: dict[str, int] = {}
    for row in rows:
        name = " ".join(row.cells[column.at].split())
        if not name:
            raise InputError(
                f"Row {row.number}, column {column.title}, is empty. Each character needs a name."
            )
        with row.place(column):
            if len(name) > _LONGEST_NAME:
                raise InputError(f"A name has at most {_LONGEST_NAME} characters.")
            if (first := seen.setdefault(name.casefold(), row.number)) != row.number:
                raise InputError(f"Row {first} has that name too. Give each character a name of their own.")


def _armour_classes(rows: Sequence[_Row], columns: Sequence[_Column], scale: Scale | None) -> dict[int, int]:
    """Ascending armour class by row number. The column as a whole shows whether its scale is in doubt."""
    column = next((column for column in columns if column.field == "ac"), None)
    if column is None:
        return {}
    scale = scale_of(column.header) or scale
    typed = [(row, _armour_class(row, column)) for row in rows if not is_blank(row.cells[column.at])]
    bare = [(ac.number, row) for row, ac in typed if ac.is_bare]
    if bare and scale is None:
        lowest, row = min(bare, key=lambda pair: pair[0])
        all_fit_descending = all(number <= WORST_DESCENDING for number, _ in bare)
        if lowest < _WORST_ASCENDING or (lowest < 10 and all_fit_descending):
            with row.place(column):
                raise InputError(f"Armour class this low may be descending. {WHICH_SCALE}")
    ascending = {}
    for row, ac in typed:
        with row.place(column):
            ascending[row.number] = ac.ascending(scale)
    return ascending


def _armour_class(row: _Row, column: _Column) -> ArmourClass:
    with row.place(column):
        text = " ".join(row.cells[column.at].split())
        ac = read_armour_class(text.removesuffix(".0").removesuffix(".00").removesuffix(",00"))
        if ac.rest:
            raise InputError("Armour class is written as 12 or as 7 [12], with nothing after it.")
        return ac


def _character(row: _Row, columns: Sequence[_Column], ac: int | None) -> CharacterSheet:
    parameters = {parameter.name: parameter for parameter in record_parameters(CharacterSheet).values()}
    values: Values = {}
    notes = []
    for column in columns:
        cell = row.cells[column.at]
        if not cell:
            continue
        if column.field in (None, "notes"):
            notes.append(f"{column.header}: {cell}" if column.header and not column.field else cell)
            continue
        with row.place(column):
            said: Values = {"ac": ac} if column.field == "ac" else read_cell(column.field, cell)
            for field, value in said.items():
                read = parameters[field].read(value)
                if values.setdefault(field, read) != read:
                    raise InputError(f"Another column gives {field} as {values[field]}. Correct one of them.")
            hp, most = values.get("hp"), values.get("max_hp")
            if isinstance(hp, int) and isinstance(most, int) and hp > most:
                raise InputError(f"Hit points of {hp} are above the maximum of {most}. Write them like 9/12.")
    return read_record(CharacterSheet, values | {"notes": "\n".join(notes)})
