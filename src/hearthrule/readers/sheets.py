"""Reads a spreadsheet or delimited text as rows of trimmed text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time
from io import BytesIO, StringIO
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from hearthrule.errors import InputError, quote
from hearthrule.readers.files import as_text, within_limit

MAX_UNPACKED = 50_000_000
MAX_CELLS = 2_000_000

_SEPARATORS = "\t;,|"
_SAMPLE = 50_000
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]*(?<!/)>""")


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    """Row 1 is first, and empty rows keep their place. Rows are equally long. A date is `2024-01-31`."""


def read_sheets(data: bytes, filename: str, max_rows: int = 20_000) -> list[Sheet]:
    """Each sheet that holds anything. The bytes decide the format, as files are often misnamed."""
    within_limit(data, filename)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{filename} has a password or is in an old format. Save it as .xlsx or .csv.")
    if is_workbook(data):
        sheets = _workbook(data, filename, max_rows)
    else:
        sheets = [Sheet(PurePath(filename).stem, _delimited(as_text(data), filename, max_rows))]
    return [sheet for sheet in sheets if any(map(any, sheet.rows))]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def check_rows(count: int, filename: str, max_rows: int) -> None:
    """An early refusal. It leaves room for titles and headers, which only the caller can tell apart."""
    if count > max_rows * 3 // 2:
        raise InputError(f"{filename} is past the limit of {max_rows:,} rows. Split it into smaller files.")


def _check_cells(count: int, filename: str) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{filename} is past the limit of {MAX_CELLS:,} cells. "
            "Delete any stray cells far below or to the right of the rest."
        )


def _delimited(text: str, filename: str, max_rows: int) -> list[list[str]]:
    if "\0" in text:
        raise InputError(f"{filename} is not text or a spreadsheet. Save it as .xlsx, .ods or .csv.")
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        sample = text.lstrip()[:_SAMPLE]
        separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    if max(text.count("\n") * 5, text.count(separator)) > MAX_CELLS:
        check_rows(text.count("\n"), filename, max_rows)
        _check_cells(text.count(separator), filename)
    rows: list[list[str]] = []
    filled, width = 0, 1
    for record in _records(text, separator, filename):
        width = max(width, len(record))
        _check_cells(width * (len(rows) + 1), filename)
        rows.append([cell.strip() for cell in record])
        filled += any(rows[-1])
        check_rows(filled, filename, max_rows)
    return [row + [""] * (width - len(row)) for row in rows]


def _fit(sample: str, separator: str) -> tuple[int, int, int]:
    """A separator splits the most rows, splits them evenly, and has no space after it as prose does."""
    rows = [row for row in islice(csv.reader(StringIO(sample), delimiter=separator), 200) if len(row) > 1]
    even = max(Counter(map(len, rows)).values(), default=0)
    return len(rows) + even, even, -sum(row[1].startswith(" ") for row in rows)


def _records(text: str, separator: str, filename: str) -> Iterator[list[str]]:
    lines = StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    while True:
        start = lines.tell()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Typed speech, such as `"Halt!" cries a guard`, is not quoting.
            lines.seek(start)
            line = lines.readline()
            cells = line.split(separator)
            if len(line) > csv.field_size_limit() or any(cell.count('"') % 2 for cell in cells):
                number = text.count("\n", 0, start) + 1
                raise InputError(
                    f"{filename}, line {number}: a quotation mark is not closed, or a cell is far too long: "
                    f"{quote(line.strip())}."
                ) from None
            yield [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]


def _workbook(data: bytes, filename: str, max_rows: int) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    try:
        _check_size(data, filename, max_rows)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets, cells = [], 0
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            _check_cells(cells, filename)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets.append(Sheet(name.strip(), [list(map(_cell_text, row)) for row in rows]))
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # A damaged file fails in many ways, and a Rust panic is not an Exception.
        raise InputError(
            f"{filename} is damaged, has a password, or is not a spreadsheet. "
            "Save it again as .xlsx, .ods or .csv."
        ) from None
    check_rows(sum(any(row) for sheet in sheets for row in sheet.rows), filename, max_rows)
    return sheets


def _check_size(data: bytes, filename: str, max_rows: int) -> None:
    """Calamine lays out every cell up to the farthest, so a few bytes can ask for gigabytes."""
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise InputError(
                f"{filename} unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. "
                "Copy the sheets that you need to a new file."
            )
        for part in parts:
            if not part.filename.lower().endswith(".xml"):
                continue
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if part.filename == "content.xml":
                _OdsExtent(filename, max_rows).scan(xml)
            elif b"sheetData" in xml:
                _check_xlsx_extent(xml, filename, max_rows)


def _check_xlsx_extent(xml: bytes, filename: str, max_rows: int) -> None:
    rows: set[bytes] = set()
    columns: set[bytes] = set()
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        if cell[2] not in rows:
            rows.add(cell[2])
            check_rows(len(rows), filename, max_rows)
    width = 0
    for letter in max(columns, key=lambda letters: (len(letters), letters), default=b"").upper():
        width = width * 26 + letter - ord("A") + 1
    _check_cells(width * max(map(int, rows), default=0), filename)


class _OdsExtent:
    """An ods file counts repeated rows, cells and spaces rather than storing them."""

    def __init__(self, filename: str, max_rows: int) -> None:
        self._filename = filename
        self._max_rows = max_rows
        self._earlier = self._row = self._column = self._width = self._height = 0
        self._filled = self._repeats = self._spaces = 0

    def scan(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._earlier += self._width * self._height
            self._row = self._width = self._height = 0
        elif tag == "table:table-row":
            self._repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row += self._repeats
            self._column = 0
        elif tag == "text:s":
            self._spaces += abs(int(attributes.get("text:c", 1)))
            _check_cells(self._spaces, self._filename)
        elif tag.endswith("table-cell"):
            self._column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith("office:") for name in attributes):
                self._filled += self._repeats if self._height < self._row else 0
                self._width, self._height = max(self._width, self._column), self._row
                check_rows(self._filled, self._filename, self._max_rows)
                _check_cells(self._earlier + self._width * self._height, self._filename)


def _cell_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell + 0.0:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    # An error cell has its text, such as `#REF!`, as its value.
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))
