"""Marks the formulas that a workbook stores no value for, which would pass for empty cells."""

import re
from io import BytesIO
from zipfile import ZipFile

NO_VALUE = "a formula with no stored value"
"""The text that such a cell is read as."""
RECALCULATE = "Open the file in a spreadsheet program and save it again, or type the value in."

# A formula that gave empty text has `t="str"` and an empty value.
_XLSX = re.compile(
    rb"<(?P<ns>(?:\w+:)?)c(?P<attributes>\s[^<>]*+)?>\s*+<(?P=ns)f\b[^<>]*+>(?:[^<>]*+</(?P=ns)f>)?\s*+"
    rb"(?P<value><(?P=ns)v\s*+/>|<(?P=ns)v>\s*+</(?P=ns)v>)?\s*+</(?P=ns)c>"
)
_TYPE = re.compile(rb"""\st=["'](\w*)["']""")
_ODS = re.compile(
    rb"<table:table-cell(?=[^<>]*\stable:formula=)(?![^<>]*\soffice:)(?=[^<>]*+(?:(?<=/)>|></))"
)
_ODS_MARKED = b'<table:table-cell office:value-type="string" office:string-value="%b"' % NO_VALUE.encode()


def with_formulas_marked(data: bytes) -> bytes | None:
    """A copy in which each has `NO_VALUE` as its text, or `None` if there are none."""
    with ZipFile(BytesIO(data)) as archive:
        parts = {}
        for part in archive.infolist():
            with archive.open(part) as file:
                parts[part.filename] = file.read(part.file_size)
    marked = parts | {
        name: _ODS.sub(_ODS_MARKED, xml) if name == "content.xml" else _XLSX.sub(_marked, xml)
        for name, xml in parts.items()
        if name.lower().endswith(".xml") and re.search(rb"[<:]f(?:ormula)?\b", xml)
    }
    if marked == parts:
        return None
    with ZipFile(copy := BytesIO(), "w") as archive:
        for name, content in marked.items():
            archive.writestr(name, content)
    return copy.getvalue()


def _marked(cell: re.Match[bytes]) -> bytes:
    ns, attributes = cell["ns"], cell["attributes"] or b""
    if cell["value"] and _TYPE.findall(attributes) == [b"str"]:
        return cell[0]
    return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (
        ns,
        _TYPE.sub(b"", attributes),
        ns,
        NO_VALUE.encode(),
        ns,
        ns,
    )
