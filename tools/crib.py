"""The editor's crib, made from the tables of the manual."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

_PAGES = {"rules-in-words.md": "", "rules-at-the-table.md": "At the table: "}
_OF_THE_LANGUAGE = ("Line", "Spelling", "Line or spelling", "Event", "Instead of")


def crib(docs: Path) -> str:
    """A template, with a section that opens for each table."""
    parts = ["{# Made from the manual by `make docs`. #}{% raw %}"]
    for page, lead in _PAGES.items():
        for section in (docs / page).read_text("utf-8").split("\n## ")[1:]:
            title, _, body = section.partition("\n")
            rows = [line[1:-1].split("|") for line in body.splitlines() if line.startswith("| ")]
            if not rows or rows[0][0].strip() not in _OF_THE_LANGUAGE:
                continue
            paragraphs = [
                one for one in map(str.strip, body.split("\n\n")) if one and not one.startswith(("|", "```"))
            ]
            parts.append(f"<details><summary>{lead}{escape(title.lower() if lead else title)}</summary>")
            parts += [f"<p>{_inline(one)}</p>" for one in paragraphs]
            parts += ["<dl>", *(_entry(rows[0], row) for row in rows[1:]), "</dl></details>"]
    return "\n".join([*parts, "{% endraw %}\n"])


def _entry(heads: list[str], row: list[str]) -> str:
    cells = [
        (head.strip(), cell.strip()) for head, cell in zip(heads[1:], row[1:], strict=False) if cell.strip()
    ]
    said = [f"{head}: {cell}" if len(heads) > 2 else cell for head, cell in cells]
    spellings = _inline(row[0]).replace("</code>, <code>", "</code><br><code>")
    return f"<dt>{spellings}</dt><dd>{'<br>'.join(map(_inline, said))}</dd>"


def _inline(text: str) -> str:
    """The page has none of the manual's other pages to link to."""
    return str(MarkdownIt().renderInline(re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", " ".join(text.split()))))
