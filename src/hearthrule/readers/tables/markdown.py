"""Random tables in Markdown, Obsidian's included.

The rows are split here rather than by markdown-it, which drops cells past the header's last without
a word and would parse a whole file before its rows could be counted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import InputError
from hearthrule.readers.files import numbered_lines
from hearthrule.readers.sheet_limits import MAX_CELLS, check_rows
from hearthrule.readers.tables.dice import dice_in, only_dice
from hearthrule.readers.tables.drafts import MAX_ROWS, TableDraft
from hearthrule.readers.tables.grid import Rows, each_grid, says_together
from hearthrule.readers.tables.lists import is_numbered, line_drafts
from hearthrule.readers.tables.note_links import NoteLinks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_CELL = 20_000
_MOST_LISTS = 20
_RULE = re.compile(r"^[> \t]*+(?=[^\n|]*+\|)\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$", re.MULTILINE)
_BARRED = re.compile(r"^[> \t]*+\|.*\|", re.MULTILINE)
_HIDDEN = re.compile(r"^ *+(?:<!--(?s:.*?)(?:-->|\Z)|%%(?s:.*?)(?:%%|\Z))", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +(.*)|\[![\w-]+\][-+]? +(.*)")
_CAPTION = re.compile(r"(\*\*|__)[^*]{1,200}\1:?|\*?Table ?[-:] .{1,200}")
_BLOCK_ID = re.compile(r"\^([\w-]+)")
_ROLLER_DICE = re.compile(r"(?<!\\)`dice[-+a-z]{0,4}: *([^`|]{1,100})[^`]{0,100}`")
_TAG = re.compile(
    r"(?<!\\)</?(?:(br|p|div|li|ul|ol)|b|i|u|em|strong|span|a|small|font)(?:\s[^<>]{0,300})?/?>",
    re.IGNORECASE,
)
_TIMES = re.compile(r"(?<=[0-9%)])\*(?=[0-9]|d[0-9])")
_MARKED = re.compile(r"[\\`*_\[<&]")
_NOT_A_CHARACTER = "\ufdd0"


@dataclass
class _Found:
    heading: str
    caption: str
    together: bool
    rows: list[tuple[int, str]] = field(default_factory=list)
    block_id: str = ""
    is_barred: bool = True
    """If not, its rows are the lines between tables and headings, which may hold a list."""

    @property
    def title(self) -> str:
        return re.sub(r"^Table ?[-:] +", "", _plain(self.caption)).rstrip(":") or _plain(self.heading)

    @property
    def anchors(self) -> list[str]:
        """What a link to it may end in."""
        return [name for name in (self.block_id, _plain(self.heading)) if name]

    @property
    def may_be_rolled(self) -> bool:
        """A stat block has a heading too, and a link to that is only words."""
        firsts = (line.lstrip("| *") for _, line in self.rows[:4])
        return sum(first[:1].isdecimal() for first in firsts) > (not self.is_barred)


def is_markdown(text: str) -> bool:
    return "|" in text and bool(_BARRED.search(text) or _RULE.search(text))


def markdown_drafts(text: str, stem: str) -> list[TableDraft]:
    tables = _tables(text)
    anchors = frozenset(slug(name) for table in tables if table.may_be_rolled for name in table.anchors)

    def links(table: _Found) -> NoteLinks:
        return NoteLinks(stem, anchors, table.anchors)

    grids = iter(each_grid([("", _rows(table, links(table))) for table in tables if table.is_barred], "line"))
    found = [
        (table, draft)
        for table in tables
        for draft in (next(grids) if table.is_barred else _listed(table, links(table)))
    ]
    for table, draft in found:
        draft.names += [_plain(table.heading), table.block_id]
        draft.together |= table.together
    # Notes number their steps too, so beside other tables a list needs its dice.
    drafts = [draft for table, draft in found if table.is_barred or draft.dice]
    notes = [
        f"Left out of this file: a numbered list after line {table.rows[0][0] - 1}, which names no dice. "
        "If it is a table, put its dice in its heading."
        for table, draft in found
        if not (table.is_barred or draft.dice)
    ]
    for draft in drafts:
        draft.notes += notes[:_MOST_LISTS]
    return drafts or [draft for _, draft in found]


def _rows(table: _Found, links: NoteLinks) -> Rows:
    """The name comes first, as a title row, where it is also searched for dice."""
    title = table.rows[0][0] - 1, [table.title]
    return [title, *((number, _cells(line, number, links)) for number, line in table.rows)]


def _listed(passage: _Found, links: NoteLinks) -> list[TableDraft]:
    """Of the prose above a list, only a last line that names dice belongs to it."""
    starts = (
        at
        for at, (_, line) in enumerate(passage.rows)
        if is_numbered(line.replace("*", "")) or only_dice(line)
    )
    start = next(starts, len(passage.rows))
    if len(passage.rows) - start < 2:
        return []
    start -= bool(start and dice_in(passage.rows[start - 1][1])[0])
    check_rows(len(passage.rows) - start, "It", MAX_ROWS)
    lines = [
        (number, text)
        for number, line in passage.rows[start:]
        if (text := "|".join(_cells(line, number, links)))
    ]
    drafts = (
        line_drafts([(lines[0][0] - 1, f"# {passage.title}"), *lines] if passage.title else lines)
        if lines
        else []
    )
    return [draft for draft in drafts if draft.problem or len(draft.entries) > 1]


def _tables(text: str) -> list[_Found]:
    text = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    if text.count("|") > MAX_CELLS:
        raise InputError(f"It is past the limit of {MAX_CELLS:,} cells, or {MAX_ROWS:,} rows. Split it up.")
    tables: list[_Found] = []
    heading = caption = ""
    together = in_table = in_prose = False
    above, count = (0, ""), 0
    for number, line in _lines(text):
        touching = number == above[0] + 1
        is_rule = "|" in line and bool(_RULE.fullmatch(line))
        # An empty line between barred rows is a slip, unless a header follows it.
        goes_on = in_table and "|" in line and (touching or line.startswith("|"))
        if is_rule and touching and "|" in above[1]:
            if in_table and len(tables[-1].rows) > 1:
                tables[-1].rows.pop()
                in_table = False
            if in_prose:
                tables[-1].rows.pop()
            if not in_table:
                tables.append(_Found(heading, caption, together, [above]))
            in_table, in_prose, caption, together = True, False, "", False
        elif goes_on or line.startswith("|"):
            if not goes_on:
                tables.append(_Found(heading, caption, together))
            tables[-1].rows.append((number, line))
            in_table, in_prose, caption, together = True, False, "", False
            check_rows(count := count + 1, "It", MAX_ROWS)
        else:
            was_prose, in_prose = in_prose, False
            if (in_table or was_prose) and (block_id := _BLOCK_ID.fullmatch(line)):
                tables[-1].block_id = block_id[1]
            elif found := _HEADING.fullmatch(line):
                heading, caption = re.sub(r" #+$", "", found[1] or found[2] or ""), ""
            elif touching and not in_table and re.fullmatch("={3,}|-{3,}", line):
                heading, caption = above[1], ""
                if was_prose and not is_numbered(heading):
                    tables[-1].rows.pop()
            elif says_together(line):
                together = True
            elif _CAPTION.fullmatch(line):
                caption = line
            else:
                if not was_prose:
                    tables.append(_Found(heading, caption, together, is_barred=False))
                tables[-1].rows.append((number, line))
                in_prose = True
            in_table = False
        above = number, line
    return tables


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line outside a code block, without any marks of quotation."""
    fence = ""
    for number, line in numbered_lines(text, margin=">"):
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif line.startswith(("```", "~~~")) and line.count(line[:3]) == 1:
            fence = line[:3]
        else:
            yield number, line


def _cells(line: str, number: int, links: NoteLinks) -> list[str]:
    line = _ROLLER_DICE.sub(r"\1", links.as_words(line))
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
    if max(map(len, cells)) > _LONGEST_CELL:
        raise InputError(f"At line {number}, a cell is past the limit of {_LONGEST_CELL:,} characters.")
    return [_plain(cell.replace("\\|", "|")) for cell in cells]


def _plain(marked: str) -> str:
    if not _MARKED.search(marked):
        return marked.strip()
    marked = _TAG.sub(lambda tag: " " if tag[1] else "", marked[:_LONGEST_CELL])
    # Markdown would take the stars in "2d6*10 gp and 1d4*5 gems" for emphasis.
    tokens = _parser().parseInline(_TIMES.sub(_NOT_A_CHARACTER, marked.strip()))[0].children or []
    return "".join(token.content for token in tokens).replace(_NOT_A_CHARACTER, "*").strip()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})
