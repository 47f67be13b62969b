"""Refuses a sheet that is too large, before the work of reading it."""

import re
from collections import Counter
from io import BytesIO
from xml.parsers import expat
from zipfile import ZipFile

from hearthrule.errors import InputError

MAX_UNPACKED = 50_000_000
MAX_CELLS = 2_000_000
SAVE_AGAIN = "Save it again as .xlsx, .ods or .csv."

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]*(?<!/)>""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*+>\s*+<(?:\w+:)?v>([0-9]{1,9})<""")


def check_rows(count: int, filename: str, max_rows: int) -> None:
    """An early refusal. It leaves room for titles and headers, which only the caller can tell apart."""
    if count > max_rows * 3 // 2:
        raise InputError(f"{filename} is past the limit of {max_rows:,} rows. Split it into smaller files.")


def check_cells(count: int, filename: str) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"{filename} is past the limit of {MAX_CELLS:,} cells. "
            "Delete any stray cells far below or to the right of the rest."
        )


def check_workbook(data: bytes, filename: str, max_rows: int) -> None:
    """Calamine lays out every cell up to the farthest, so a few bytes can ask for gigabytes."""
    with ZipFile(BytesIO(data)) as archive:
        parts = archive.infolist()
        _check_unpacked(sum(part.file_size for part in parts), filename)
        _check_kind(archive, filename)
        lengths: dict[int, int] = {}
        uses: Counter[bytes] = Counter()
        for part in parts:
            if not part.filename.lower().endswith(".xml"):
                continue
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if part.filename == "content.xml":
                _OdsExtent(filename, max_rows).scan(xml)
            elif part.filename.lower().endswith("sharedstrings.xml"):
                lengths = dict(enumerate(map(len, _SHARED_STRING.split(xml)[1:])))
            elif b"sheetData" in xml:
                _check_xlsx_extent(xml, filename, max_rows)
                uses.update(_SHARED_CELL.findall(xml))
    # A text is stored once, but copied for each cell that holds it.
    _check_unpacked(sum(lengths.get(int(place), 0) * count for place, count in uses.items()), filename)


def _check_kind(archive: ZipFile, filename: str) -> None:
    def start_of(name: str) -> bytes:
        if name not in archive.namelist():
            return b""
        with archive.open(name) as part:
            return part.read(100_000)

    is_locked = any(part.flag_bits & 1 for part in archive.infolist())
    if is_locked or b"encryption-data" in start_of("META-INF/manifest.xml"):
        raise InputError(f"{filename} has a password. Save a copy without one.")
    if not (b"spreadsheet" in start_of("mimetype") or "workbook." in "".join(archive.namelist()).lower()):
        raise InputError(f"{filename} is a zip, Word, Numbers or other file, not a spreadsheet. {SAVE_AGAIN}")


def _check_unpacked(size: int, filename: str) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            f"{filename} unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. "
            "Copy the sheets that you need to a new file."
        )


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
    check_cells(width * max(map(int, rows), default=0), filename)


class _OdsExtent:
    """An ods file counts repeated rows, cells and spaces rather than storing them."""

    def __init__(self, filename: str, max_rows: int) -> None:
        self._filename = filename
        self._max_rows = max_rows
        self._earlier = self._row = self._column = self._width = self._height = 0
        self._filled = self._repeats = self._copies = self._letters = 0

    def scan(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_letters(len(text))
        parser.Parse(xml, True)

    def _add_letters(self, count: int) -> None:
        self._letters += count * self._copies
        _check_unpacked(self._letters, self._filename)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._earlier += self._width * self._height
            self._row = self._width = self._height = 0
        elif tag == "table:table-row":
            self._repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row += self._repeats
            self._column = 0
        elif tag == "text:s":
            self._add_letters(abs(int(attributes.get("text:c", 1))))
        elif tag.endswith("table-cell"):
            across = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self._column += across
            self._copies = 1
            if any(name.startswith("office:") for name in attributes):
                self._copies = max(1, across * self._repeats)
                self._add_letters(len(attributes.get("office:string-value", "")))
                self._filled += self._repeats if self._height < self._row else 0
                self._width, self._height = max(self._width, self._column), self._row
                check_rows(self._filled, self._filename, self._max_rows)
                check_cells(self._earlier + self._width * self._height, self._filename)
