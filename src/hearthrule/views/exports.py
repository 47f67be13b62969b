"""Writes reports as text, Markdown, CSV, xlsx, HTML, JSON or a picture."""

import csv
import html
import io
import re
import textwrap
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import PurePath
from typing import Any

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import InputError, listing
from hearthrule.views.data import to_json
from hearthrule.views.grid import Grid, Report, ShownFigure
from hearthrule.views.markdown import escaped, markdown_table
from hearthrule.views.plain import aligned, printable
from hearthrule.views.render import converted, titled_svg

_LONGEST_CELL = 32_767
_PLAIN = "Exact odds."
"""The caption of an answer that assumes nothing."""


def ending_of(file: str, known: Sequence[str] = ()) -> str:
    """The format that a file's name asks for. Ask before doing the work, so that a slip costs nothing."""
    known = known or list(_WRITERS)
    ending = PurePath(file).suffix.lower().lstrip(".")
    if ending not in known:
        raise InputError(
            f"The file's ending picks its format, so {file} must end in {listing((f'.{one}' for one in known), 'or')}."
        )
    return ending


def export(reports: Sequence[Report], ending: str) -> bytes:
    return _WRITERS[ending](reports)


def as_text(reports: Sequence[Report], width: int = 100) -> str:
    blocks = []
    for title, answer, caption, grid, *_ in reports:
        columns = list(zip(*grid.as_text(), strict=True))
        lines = aligned(columns, left=sorted(set(range(len(columns))) - set(grid.numeric_columns())))
        words = [textwrap.fill(text, width, break_on_hyphens=False) for text in (title, answer, caption)]
        blocks += ["\n".join(filter(None, words[:2])), "\n".join(line.rstrip() for line in lines), words[2]]
    return "\n\n".join(blocks)


def as_markdown(report: Report, picture: str = "") -> str:
    table = markdown_table(report.grid.as_text(), report.grid.numeric_columns())
    parts = [
        f"## {escaped(report.title)}",
        escaped(report.answer),
        picture,
        table,
        escaped(report.caption),
    ]
    return "\n\n".join(filter(None, parts))


def as_json(reports: Sequence[Report]) -> str:
    """A study is a list of its findings, then its verdict. The reports of a record's fields all hold the same odds."""
    first = reports[0].data()
    return to_json(
        [*(one.data() for one in reports[1:]), first]
        if isinstance(first, dict) and "question" in first
        else first
    )


def _json(reports: Sequence[Report]) -> bytes:
    """A file is read far from the question, so it carries the caption: in its first row, if it is a list."""
    first = reports[0]
    data, stated = first.data(), {"assumptions": first.caption}
    if first.caption != _PLAIN and isinstance(data, list):
        data = [data[0] | stated, *data[1:]]
    elif first.caption != _PLAIN and "outcomes" in data:
        data = stated | data
    return (as_json([first._replace(data=lambda: data), *reports[1:]]) + "\n").encode()


def _html(reports: Sequence[Report]) -> bytes:
    parts = ['<meta charset="utf-8">']
    for title, answer, caption, grid, *_ in reports:
        head, *rows = grid.as_text()
        right = grid.numeric_columns()
        parts += [
            f"<h2>{html.escape(title)}</h2>",
            *([f"<p>{html.escape(answer)}</p>"] if answer else []),
            "<table>",
        ]
        for tag, row in [("th", head), *(("td", row) for row in rows)]:
            style = [
                "padding:2px 10px;text-align:" + ("right" if place in right else "left")
                for place in range(len(row))
            ]
            cells = (
                f'<{tag} style="{look}">{html.escape(cell)}</{tag}>'
                for look, cell in zip(style, row, strict=True)
            )
            parts.append(f"<tr>{''.join(cells)}</tr>")
        parts += ["</table>", f"<p><small>{html.escape(caption)}</small></p>"]
    return printable("\n".join(parts) + "\n").encode()


def _sheet_value(cell: Any) -> float | str:
    value = cell.reading.value if isinstance(cell, ShownFigure) else cell
    # A spreadsheet keeps 15 digits, so a longer whole number is safer as text.
    if isinstance(value, int | Fraction | float) and not isinstance(value, bool) and -1e15 < value < 1e15:
        return int(value) if value == int(value) else float(value)
    return printable(spoken(value))


def _delimited(delimiter: str, reports: Sequence[Report]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    for place, report in enumerate(reports):
        head, rows = report.records()
        if report.caption != _PLAIN and rows:
            head, rows = (
                [*head, "assumptions"],
                [[*rows[0], report.caption], *([*row, ""] for row in rows[1:])],
            )
        lead: list[list[str]] = ([[]] if place else []) + ([[report.title]] if len(reports) > 1 else [])
        for row in [*lead, head, *rows]:
            writer.writerow(
                _inert(value) if isinstance(value, str) else value for value in map(_sheet_value, row)
            )
    return out.getvalue().encode("utf-8-sig")


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, and turn 1/6 or 1-2 into a date."""
    return f"'{text}" if re.match(r"\s*[-=+@]|[0-9]+[-/][0-9]+$", text) else text


def _xlsx(reports: Sequence[Report]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        bold, share = book.add_format({"bold": True}), book.add_format({"num_format": "0.00%"})
        for number, report in enumerate(reports, 1):
            sheet = book.add_worksheet(f"Figures {number}" if len(reports) > 1 else "Figures")
            grid: Grid = report.records()
            sheet.set_column(0, len(grid.head) - 1, 16)
            sheet.freeze_panes(1, 0)
            for down, row in enumerate([grid.head, *grid.rows]):
                for across, cell in enumerate(row):
                    value = _sheet_value(cell)
                    if isinstance(value, str):
                        text = value if len(value) <= _LONGEST_CELL else "too long for a cell"
                        sheet.write_string(down, across, text, None if down else bold)
                    else:
                        sheet.write_number(
                            down,
                            across,
                            value,
                            share if isinstance(cell, ShownFigure) and cell.is_chance else None,
                        )
        about = book.add_worksheet("About")
        about.set_column(0, 0, 120)
        for down, text in enumerate(text for report in reports for text in report[:3] if text):
            about.write_string(down, 0, printable(str(text)))
    return out.getvalue()


def _picture(ending: str, reports: Sequence[Report]) -> bytes:
    return converted(titled_svg(reports), ending)


PICTURES = ("svg", "png", "pdf")
_WRITERS: dict[str, Callable[[Sequence[Report]], bytes]] = {
    **{ending: partial(_picture, ending) for ending in PICTURES},
    "md": lambda reports: ("\n\n".join(map(as_markdown, reports)) + "\n").encode(),
    "csv": partial(_delimited, ","),
    "tsv": partial(_delimited, "\t"),
    "xlsx": _xlsx,
    "html": _html,
    "json": _json,
    "txt": lambda reports: (printable(as_text(reports)) + "\n").encode(),
}
