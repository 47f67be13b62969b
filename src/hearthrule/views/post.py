"""A rule as a post for a blog or a forum: its text, its odds and its best play. Users' text stays text."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from typing import NamedTuple

from hearthrule.views.best_play import PlayTable
from hearthrule.views.grid import Report
from hearthrule.views.markdown import escaped, markdown_table
from hearthrule.views.plain import aligned, printable

Cells = Sequence[Sequence[str]]


class Markup(NamedTuple):
    name: str
    title: Callable[[str], str]
    heading: Callable[[str], str]
    paragraph: Callable[[str], str]
    code: Callable[[str], str]
    table: Callable[[Cells, Collection[int]], str]
    """Given the rows, the first of them a heading, and the columns of figures."""


def post(markup: Markup, name: str, text: str, reports: Sequence[Report], play: Sequence[PlayTable]) -> str:
    def blocks() -> Iterator[str]:
        yield markup.title(name)
        yield markup.code(text.rstrip())
        for report in reports:
            yield markup.heading(report.title)
            yield markup.table(report.grid.as_text(), report.grid.numeric_columns())
            if report.answer:
                yield markup.paragraph(report.answer)
        yield markup.paragraph(reports[0].caption)
        for table in play:
            yield markup.heading(table.title)
            if table.cells:
                yield markup.table(table.cells, ())
            if table.remark:
                yield markup.paragraph(table.remark)
        yield markup.paragraph(
            "Made with Hearthrule. Paste the rule into its editor to roll it or change it."
        )

    return printable("\n\n".join(blocks())) + "\n"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _html_table(cells: Cells, figures: Collection[int]) -> str:
    def row(texts: Sequence[str], tag: str) -> str:
        sides = ("right" if place in figures else "left" for place in range(len(texts)))
        made = (
            f'<{tag} align="{side}">{escape(text)}</{tag}>' for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(made)}</tr>"

    return "\n".join(["<table>", row(cells[0], "th"), *(row(texts, "td") for texts in cells[1:]), "</table>"])


def _tagless(text: str) -> str:
    """BBCode has no escape. A space of no width breaks a tag, and the reader of rules drops it again."""
    return text.replace("[", "[\u200b")


def _bb_code(text: str) -> str:
    return f"[code]{_tagless(text)}[/code]"


def _bb_table(cells: Cells, figures: Collection[int]) -> str:
    """Many forums have no tag for a table."""
    left = [place for place in range(len(cells[0])) if place not in figures]
    return _bb_code("\n".join(line.rstrip() for line in aligned(list(zip(*cells, strict=True)), left)))


MARKUPS = {
    "markdown": Markup(
        "Markdown",
        lambda text: f"## {escaped(text)}",
        lambda text: f"### {escaped(text)}",
        escaped,
        _fenced,
        markdown_table,
    ),
    "html": Markup(
        "HTML",
        lambda text: f"<h2>{escape(text)}</h2>",
        lambda text: f"<h3>{escape(text)}</h3>",
        lambda text: f"<p>{escape(text)}</p>",
        lambda text: f"<pre><code>{escape(text)}</code></pre>",
        _html_table,
    ),
    "bbcode": Markup(
        "BBCode",
        lambda text: f"[b][u]{_tagless(text)}[/u][/b]",
        lambda text: f"[b]{_tagless(text)}[/b]",
        _tagless,
        _bb_code,
        _bb_table,
    ),
}
