"""A random table as a Markdown file, or as a file that Foundry VTT imports."""

import html
import json
import math
import re
from typing import Any

from hearthrule.engine.rule.coverage import gaps_and_overlaps, table_totals
from hearthrule.engine.rule.table import TOGETHER, Span, Table
from hearthrule.engine.tables.links import refuse_no_dice
from hearthrule.errors import InputError
from hearthrule.views.plain import printable

# Obsidian gives meanings to $, ==, %% and ^ as well.
_MARKDOWN = re.compile(r"[\\`*_\[\]|~#$^]|=(?==)|%(?=%)")
_FOUNDRY_DICE = re.compile(r"(?:d(?:[0-9]+|f)(?:k[hl]?[0-9]*|d[hl][0-9]*)?|[-+*%() 0-9])+")


def table_as_markdown(table: Table[str]) -> str:
    lines = [f"## {_markdown(table.name)}", ""]
    if table.together and _overlaps(table):
        lines += [TOGETHER, ""]
    lines += [f"| {_markdown(table.dice) or 'Roll'} | Result |", "|---|---|"]
    lines += [f"| {span} | {_markdown(text)} |" for span, text in table.entries]
    return "\n".join([*lines, ""])


def table_as_foundry(table: Table[str]) -> str:
    refuse_no_dice(table)
    formula = re.sub(r"d\(([0-9]+)\)", r"d\1", table.dice.lower().replace("d%", "d100"))
    if not _FOUNDRY_DICE.fullmatch(formula) or re.search(r"d[ (]", formula):
        raise InputError(
            f"Foundry would not read {table.dice} as it is read here. "
            f"Give the table {table.name} plain dice, such as 2d6+1, and change them in Foundry."
        )
    totals = table_totals(table).values
    data = {
        "name": printable(table.name),
        "description": "",
        "formula": formula,
        "replacement": True,
        "displayRoll": True,
        "results": [_result(span, text, int(totals[0]), int(totals[-1])) for span, text in table.entries],
        # Foundry draws every overlapping row, but a slip must still be a slip when it is read back.
        "flags": {"hearthrule": {"together": False}} if not table.together and _overlaps(table) else {},
    }
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _overlaps(table: Table[str]) -> bool:
    return any(flaw.rows for flaw in gaps_and_overlaps(Table(table.name, table.entries)))


def _result(span: Span, text: str, least: int, most: int) -> dict[str, Any]:
    low = int(min(least, span.high) if math.isinf(span.low) else span.low)
    high = int(max(most, span.low) if math.isinf(span.high) else span.high)
    # Foundry finds links and rolls within a run of text, so a bracket in a span of its own starts none.
    marked = html.escape(printable(text), quote=False).replace("[", "<span>[</span>")
    return {
        "text": marked,
        # Version 13 renamed the text.
        "description": marked,
        "range": [low, high],
        "weight": high - low + 1,
        "drawn": False,
        "flags": {} if span == (low, high) else {"hearthrule": {"open": str(span), "range": [low, high]}},
    }


def _markdown(text: str) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", html.escape(printable(text), quote=False))
    return escaped.replace("\n", "<br>")
