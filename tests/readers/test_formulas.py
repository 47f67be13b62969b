"""A formula with no stored value is not an empty cell."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from workbooks import ods, xlsx

from hearthrule.readers.formulas import NO_VALUE
from hearthrule.readers.roster import read_roster
from hearthrule.readers.sheets import read_sheets
from hearthrule.readers.tables import find_tables

STORED = b"><f>5+7</f><v>0</v>"


def rewritten(data, old, new):
    with ZipFile(BytesIO(data)) as source, ZipFile(out := BytesIO(), "w") as copy:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


@pytest.mark.parametrize(
    ("cell", "right"),
    [
        (b"><f>5+7</f><v />", NO_VALUE),
        (b' t="n"><f>5+7</f><v></v>', NO_VALUE),
        (b' t="str"><f>5+7</f>', NO_VALUE),
        (b'><f t="shared" si="0"/>', NO_VALUE),
        (b"><f>5+7</f><v>12</v>", "12"),
        (b' t="str"><f>""</f><v></v>', ""),
    ],
)
def test_xlsx(cell, right):
    data = rewritten(xlsx(A=[["a", "=5+7", "b"]]), STORED, cell)
    assert read_sheets(data, "a.xlsx")[0].rows == [["a", right, "b"]]


def test_ods():
    end = b"</table:table-row>"
    data = rewritten(ods([["a"]]), end, b'<table:table-cell table:formula="of:=5+7"/>' + end)
    assert read_sheets(data, "a.ods")[0].rows == [["a", NO_VALUE]]


def test_a_roster_names_the_cell():
    data = rewritten(xlsx(A=[["Name", "Gold"], ["Odo", "=5+7"]]), STORED, b"><f>5+7</f>")
    (fault,) = read_roster(data, "a.xlsx").faults
    assert str(fault).startswith("Odo, row 2, column Gold, has a formula with no stored value.")


def test_it_stops_only_its_own_table():
    book = xlsx(A=[["d2", "Coins"], [1, "=5+7"], [2, 3]], B=[["d2", "Sky"], [1, "Fog"], [2, "Hail"]])
    bad, good = find_tables(rewritten(book, STORED, b"><f>5+7</f>"), "a.xlsx")
    assert "row 2, a result is a formula with no stored value" in bad.cause
    assert good.rows == ("Fog", "Hail")
