"""Draws charts, offline, as SVG, PNG or PDF."""

import textwrap
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, Protocol

from hearthrule.views.charts import stacked
from hearthrule.views.grid import Report, Spec
from hearthrule.views.plain import printable

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"


class Painter(Protocol):
    def chart(self, spec: Spec) -> str:
        """A Vega-Lite specification as SVG."""

    def picture(self, svg: str, ending: str) -> bytes:
        """An SVG as `png` or `pdf`."""


class _VlConvert:
    def chart(self, spec: Spec) -> str:
        import vl_convert

        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])

    def picture(self, svg: str, ending: str) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(svg, scale=2) if ending == "png" else vl_convert.svg_to_pdf(svg)


painter: ContextVar[Painter] = ContextVar("painter", default=_VlConvert())  # noqa: B039 (it holds nothing)
"""A browser has no vl-convert, and sets its own."""


def chart_svg(spec: Spec, background: str = "white", narrow: bool = False) -> str:
    # Measuring text is most of the cost of a chart, and a label with a limit is measured thrice.
    ink, faint = "#222222", "#dddddd"
    words = {
        "labelColor": ink,
        "titleColor": ink,
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": 600,
    }
    config = {
        "font": FONT,
        "view": {"stroke": None},
        "axis": {
            **words,
            "gridColor": faint,
            "domainColor": faint,
            "tickColor": faint,
            "titlePadding": 8,
            "labelLimit": 0,
        },
        "legend": {
            **words,
            "orient": "top",
            "columns": 2 if narrow else 3,
            "labelLimit": 0,
            "symbolSize": 90,
        },
        "header": words,
        "title": {
            "anchor": "start",
            "color": ink,
            "fontSize": 16,
            "subtitleColor": ink,
            "subtitleFontSize": 12,
            "offset": 14,
        },
        "text": {"color": ink, "fontSize": 12},
        "rule": {"color": ink},
        "aria": False,
    }
    whole = {**spec, "config": config, "background": background, "padding": 2 if narrow else 14}
    return painter.get().chart(_drawable(whole))


def _drawable(part: Any) -> Any:
    """The library measures text as XML, and aborts the process at a character that XML forbids."""
    if isinstance(part, dict):
        return {key: _drawable(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return list(map(_drawable, part))
    return printable(part) if isinstance(part, str) else part


def titled_svg(reports: Sequence[Report]) -> str:
    """Each chart under its title, answer and caption, so that it can be read on its own."""

    def lines(text: str, width: int) -> list[str]:
        return textwrap.wrap(printable(text), width, max_lines=20)

    panels = []
    for report in reports:
        title = {
            "text": lines(report.title, 70),
            "subtitle": lines(report.answer, 105) + lines(report.caption, 105),
        }
        panels.append({"title": title, "vconcat": [report.chart()]})
    return chart_svg(stacked(panels))


def converted(svg: str, ending: str) -> bytes:
    return svg.encode() if ending == "svg" else painter.get().picture(svg, ending)
