"""Finds Old-School Essentials blocks: a heading, then a table with a statistic in each row."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from hearthrule.readers.armour_class import Scale
from hearthrule.readers.monsters.entries import Entry, refused
from hearthrule.readers.monsters.old_school import LABELS, read_statistics
from hearthrule.readers.monsters.tidying import as_name

_LONGEST_FIRST = "|".join(sorted(LABELS, key=len, reverse=True))
# A table copied from a web page has lost its bars.
_ROW = re.compile(rf"(?:\| ?)?({_LONGEST_FIRST})(?::? ?\| ?|:? )(.*)", re.IGNORECASE)
_HIT_DICE_ROW = re.compile(r"(?:\| ?)?(?:hit dice\b|hd:? ?\|)", re.IGNORECASE)
_ARMOUR_ROW = re.compile(r"\| ?(?:armou?r class|ac) ?\| ?-?[0-9]{1,2} ?\[", re.IGNORECASE)
_MOST_SHARED = 5_000


def has_blocks(lines: Sequence[str]) -> bool:
    return any(_HIT_DICE_ROW.match(line) or _ARMOUR_ROW.match(line) for line in lines)


def find_blocks(lines: Sequence[str], scale: Scale | None) -> Iterator[Entry]:
    shared = ""
    for heading, body in _sections(lines):
        tables, prose = _tables(body)
        if not tables:
            # What a page says under its title holds for every block on it.
            if not heading.startswith("##"):
                text = "\n".join(prose)
                shared = text if len(text) <= _MOST_SHARED else text[:_MOST_SHARED] + "..."
            continue
        if not heading.startswith("##"):
            shared = ""
        name = as_name(heading)
        if name:
            yield Entry(name, partial(read_statistics, name, tables[0], [*prose, shared], scale))
        for _ in tables[bool(name) :]:
            yield refused(
                f"The block after {name}" if name else "The first block",
                "It has no name. Put a heading, such as ## Ghoul, above it.",
            )


def _sections(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    heading = ""
    body: list[str] = []
    for line in filter(None, lines):
        is_first = not heading and not body and not _ROW.match(line) and not line.startswith("|")
        if is_first or (line.startswith("#") and not _ROW.match(line)):
            yield heading, body
            heading, body = line, []
        else:
            body.append(line)
    yield heading, body


def _tables(body: Sequence[str]) -> tuple[list[list[tuple[str, str]]], list[str]]:
    tables: list[list[tuple[str, str]]] = []
    prose = []
    seen: set[str] = set()
    in_table = False
    for line in body:
        row = _ROW.match(line)
        label = LABELS.get(row[1].lower(), "") if row else ""
        if row and label in ("AC", "HD") and (not in_table or label in seen):
            tables.append([])
            seen, in_table = set(), True
        if row and label and in_table and label not in seen:
            seen.add(label)
            tables[-1].append((label, row[2].strip("| ")))
        else:
            in_table &= line.startswith("|")
            prose.append(line.strip("| ").replace(" | ", ": "))
    return tables, prose
