from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from workbooks import ods, xlsx

from hearthrule import InputError
from hearthrule.readers.sheets import Sheet, read_sheets

ROWS = [["d2", "Café"], ["1", "rain, then fog"], ["2", "sun; wind"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        'd2,Café\r\n1,"rain, then fog"\r\n2,sun; wind\r\n',
        'd2;Café\n1;rain, then fog\n2;"sun; wind"',
        "d2\t Café\n1\train, then fog\n2\tsun; wind\n",
        'd2, Café\n1, "rain, then fog"\n2, sun; wind',
    ],
)
def test_separators_and_encodings(text, encoding):
    assert [sheet[:2] for sheet in read_sheets(text.encode(encoding), "sky.csv")] == [("sky", ROWS)]


def test_rows_keep_their_place():
    expected = [["", ""], ["Title", ""], ["", ""], ["12", "1.5"]]
    assert read_sheets(b"\nTitle\n\n12,1.5\n", "a.csv")[0].rows == expected
    assert read_sheets(xlsx(A=[[], ["Title"], [], [12.0, 1.5]], B=[]), "a.xlsx") == [Sheet("A", expected)]


def test_ods_numbers_and_dates():
    assert read_sheets(ods([[3, " x ", date(2024, 1, 2)]]), "a.ods")[0].rows == [["3", "x", "2024-01-02"]]


def test_typed_speech_keeps_its_quotes():
    assert read_sheets(b'1,"Halt!" he cries\n2,b', "a.csv")[0].rows == [["1", '"Halt!" he cries'], ["2", "b"]]


def padded():
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 50_000_001)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b'1,a\n2,"b\n3,c\n', "line 2: a quotation mark"),
        (lambda: b"\x89PNG\0\0\0", "not text"),
        (lambda: xlsx(A=ROWS)[:300], "damaged"),
        (lambda: b"1,a\n" * 40_000, "20,000 rows"),
        (lambda: b"a" * 25_000_001, "25 MB"),
        (lambda: xlsx(A=[["a" * 30_000] * 10] * 200), "unpacks to more"),
        (lambda: ods([["a" * 30_000]], "", 'table:number-columns-repeated="2000"'), "unpacks to more"),
        (padded, "unpacks to more"),
        (lambda: xlsx(A={0: ["a"], 1_000_000: [None] * 16_000 + ["z"]}), "cells"),
        (lambda: ods([["a"]], 'table:number-rows-repeated="1000000"'), "20,000 rows"),
        (lambda: ods([["a"]] * 200, "", 'table:number-columns-repeated="16000"'), "cells"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(InputError, match=message):
        read_sheets(make(), "a.xlsx")
