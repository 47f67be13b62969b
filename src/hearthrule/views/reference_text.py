"""The rulebook for a terminal."""

import textwrap
from collections.abc import Iterable
from typing import Any

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import listing
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.shipped_tables import Shelved
from hearthrule.views.plain import aligned
from hearthrule.views.reference import (
    describe,
    option_name,
    outcome_fields,
    parameter_help,
    table_grid,
    worked_example,
)

READINGS = "Our readings"
OURS = "Our own additions"


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> str:
    return textwrap.fill(text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def index_text(entries: Iterable[tuple[str, str, str]], width: int) -> str:
    """Names with their summaries, under their headings."""
    listed = list(entries)
    indent = max(len(name) for _, name, _ in listed) + 4
    sections: dict[str, list[str]] = {}
    for heading, name, summary in listed:
        sections.setdefault(heading, []).append(
            wrapped(summary, width, f"  {name}".ljust(indent), " " * indent)
        )
    return "\n\n".join("\n".join([heading, *lines]) for heading, lines in sections.items())


def rule_text(rule: Rule, house: House, width: int) -> str:
    about = describe(rule)
    paragraphs = [f"{rule.name}: {about.summary}" if about.summary else rule.name, *about.text]
    parts = [
        wrapped(text, width) for text in paragraphs + ([f"Source: {about.source}"] if about.source else [])
    ]
    for heading, items in ((READINGS, about.readings), (OURS, about.ours)):
        if items:
            parts.append(
                "\n".join([f"{heading}:", *(wrapped(item, width, "  - ", "    ") for item in items)])
            )
    lines = ["Parameters:"]
    for item, value in zip(rule.parameters, rule.defaults(house), strict=True):
        own = "" if value is item.default else f" Your house rules set {spoken(value)}."
        lines += [f"  {option_name(item.name)}", wrapped(parameter_help(item) + own, width, " " * 6, " " * 6)]
    if rule.parameters:
        parts.append("\n".join(lines))
    if fields := outcome_fields(rule):
        parts.append(wrapped(f"Outcome: {listing(fields)}.", width))
    if tables := tables_used(rule):
        parts.append(
            wrapped(
                f"Tables: {listing(table.name for table in tables)}. hearthrule tables NAME shows one.", width
            )
        )
    command, account = worked_example(rule)
    if command:
        parts.append("Example:\n" + textwrap.indent(f"$ {command}\n{account}", "  "))
    return "\n\n".join(parts)


def table_text(shelved: Shelved[Any], house: House, width: int) -> str:
    origin = "Your house rules" if shelved.name in house.tables else shelved.data["origin"]
    head, *rows = table_grid(shelved.under(house))
    lines = [line.rstrip() for line in aligned(list(zip(head, *rows, strict=True)), left=range(len(head)))]
    if max(map(len, lines)) > width:
        described = (
            "; ".join(f"{name}: {cell}" for name, cell in zip(head[1:], row[1:], strict=True) if cell)
            for row in rows
        )
        lines = index_text(
            ((head[0], row[0], text) for row, text in zip(rows, described, strict=True)), width
        ).splitlines()
    return "\n".join(
        [wrapped(f"{shelved.name}: {shelved.data['about']}", width), f"Source: {origin}.", "", *lines]
    )
