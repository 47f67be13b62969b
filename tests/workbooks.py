"""Builds spreadsheets in memory."""

from datetime import date
from io import BytesIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter


def xlsx(**sheets):
    out = BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def ods(rows, row_attributes="", cell_attributes=""):
    def cell(value):
        if isinstance(value, date):
            kind = f'"date" office:date-value="{value}"'
        else:
            kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell {cell_attributes} office:value-type={kind}>{text}</table:table-cell>"

    body = "".join(
        f"<table:table-row {row_attributes}>{''.join(map(cell, row))}</table:table-row>" for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    out = BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()
