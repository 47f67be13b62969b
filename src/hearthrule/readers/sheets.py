"""Reads a spreadsheet or delimited text as rows of trimmed text."""

import csv
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from io import BytesIO, StringIO
from itertools import islice, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from hearthrule.errors import InputError, quote, shorten
from hearthrule.readers.files import as_text, within_limit
from hearthrule.readers.formulas import with_formulas_marked
from hearthrule.readers.sheet_limits import MAX_CELLS, SAVE_AGAIN, check_cells, check_rows, check_workbook

_SEPARATORS = "\t;,|"
_THOUSANDS = re.compile(r"(?<![0-9])(?=([0-9]{1,3},[0-9]{3})(?![0-9]))")
_SAMPLE = 50_000
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    """Row 1 is first, and empty rows keep their place. Rows are equally long. A date is `2024-01-31`."""
    lengths: Sequence[int] = ()
    """How many cells each row was typed with, if commas part them."""
    thousands: Sequence[tuple[int, int]] = ()
    """The row and column, from 0, of each cell typed hard against the last like the `000` of `1,000`."""


def read_sheets(data: bytes, filename: str, max_rows: int = 20_000) -> list[Sheet]:
    """Each sheet that holds anything. The bytes decide the format, as files are often misnamed."""
    within_limit(data, filename)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{filename} has a password or is in an old format. Save it as .xlsx or .csv.")
    if is_workbook(data):
        sheets = _workbook(data, filename, max_rows)
    else:
        sheets = [_delimited(as_text(data), filename, max_rows)]
    return [sheet for sheet in sheets if any(map(any, sheet.rows))]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def _delimited(text: str, filename: str, max_rows: int) -> Sheet:
    if "\0" in text:
        raise InputError(f"{filename} is not text or a spreadsheet. Save it as .xlsx, .ods or .csv.")
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        sample = text.lstrip()[:_SAMPLE]
        separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    if max(text.count("\n") * 5, text.count(separator)) > MAX_CELLS:
        check_rows(text.count("\n"), filename, max_rows)
        check_cells(text.count(separator), filename)
    rows: list[list[str]] = []
    filled, width = 0, 1
    thousands = []
    for record, typed in _records(text, separator, filename):
        width = max(width, len(record))
        check_cells(width * (len(rows) + 1), filename)
        rows.append([cell.strip() for cell in record])
        if separator == "," and (numbers := set(_THOUSANDS.findall(typed))):
            thousands += [
                (len(rows) - 1, column)
                for column, (before, cell) in enumerate(pairwise(record), 1)
                if numbers.intersection(_THOUSANDS.findall(f"{before[-4:]},{cell[:4]}")[-1:])
                and before[-1:].isdigit()
                and cell[:3].isdigit()
            ]
        filled += any(rows[-1])
        check_rows(filled, filename, max_rows)
    lengths = list(map(len, rows)) if separator == "," else []
    return Sheet(
        PurePath(filename).stem, [row + [""] * (width - len(row)) for row in rows], lengths, thousands
    )


def _fit(sample: str, separator: str) -> tuple[int, int, int]:
    """A separator splits the most rows, splits them evenly, and has no space after it as prose does."""
    rows = [row for row in islice(csv.reader(StringIO(sample), delimiter=separator), 200) if len(row) > 1]
    even = max(Counter(map(len, rows)).values(), default=0)
    return len(rows) + even, even, -sum(row[1].startswith(" ") for row in rows)


def _records(text: str, separator: str, filename: str) -> Iterator[tuple[list[str], str]]:
    """The cells of each row, and the row as it was typed."""
    lines = StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
    while True:
        start = lines.tell()
        try:
            yield next(reader), text[start : lines.tell()]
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
            yield [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells], line


def _workbook(data: bytes, filename: str, max_rows: int) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    try:
        check_workbook(data, filename, max_rows)
        if marked := with_formulas_marked(data):
            check_workbook(data := marked, filename, max_rows)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets, cells = [], 0
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            check_cells(cells, filename)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets.append(Sheet(name.strip(), [list(map(_cell_text, row)) for row in rows]))
    except InputError:
        raise
    except (BadZipFile, EOFError, zlib.error, ExpatError) as error:
        raise InputError(f"{filename} is damaged ({error}). {SAVE_AGAIN}") from None
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A Rust panic is not an Exception.
        cause = shorten(str(error), 200) or type(error).__name__
        raise InputError(f"{filename} could not be read ({cause}). {SAVE_AGAIN}") from None
    check_rows(sum(any(row) for sheet in sheets for row in sheet.rows), filename, max_rows)
    return sheets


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
