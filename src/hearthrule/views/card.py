"""A printable one-page reference of chosen rules, with the group's settings and odds."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from hearthrule.budget import Limits
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import REQUIRED, setting_words
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Table
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, listing
from hearthrule.housefile import for_play
from hearthrule.lab.measures import Reading
from hearthrule.lab.picks import written_outcomes
from hearthrule.lab.sweeping import Sweep, sweep
from hearthrule.rulebook import shipped_rules
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.slots import idle_rules, picked
from hearthrule.views.assumptions import own_tables, saved_elsewhere
from hearthrule.views.best_play import play_tables
from hearthrule.views.charts import brief
from hearthrule.views.grid import Report, ShownFigure, heading
from hearthrule.views.plain import printable
from hearthrule.views.reference import describe, table_grid
from hearthrule.views.render import FONT
from hearthrule.views.reports import odds_reports, sweep_report
from hearthrule.views.titles import caption
from hearthrule.words.rules import WordRule
from hearthrule.words.sources import is_blank

PAPERS = {"a4": (595, 842), "letter": (612, 792)}

_FIRST_CARD = ("chase", "attack", "flee", "surprise")
_MARGIN, _GUTTER, _TOP = 34, 20, 74
_MOST_ROWS = 20
_SIZES = (11, 10, 9, 8.5, 8, 7.5, 7)
_MOST_PLAY_ROWS = 10
_MOST_LINES = 40
_INK, _ACCENT, _TINT = "#1d1d1d", "#8a3b12", "#f1ebe2"


class Piece(NamedTuple):
    """A heading, a paragraph in some style, or a table of figures."""

    style: str
    text: str = ""
    cells: Sequence[Sequence[str]] = ()


def played_rules(house: House) -> list[str]:
    """The shipped rules for a first card, less any that a rule of the group's own has replaced."""
    idle, names = idle_rules(house), []
    for name in _FIRST_CARD:
        if name not in house.own.instead:
            names.append(picked(house, idle[name]).rules[0] if name in idle else name)
    return names


def card_svg(
    rules: Sequence[Rule],
    house: House,
    title: str = "House rules",
    paper: str = "a4",
    limits: Limits | None = None,
) -> str:
    """The type shrinks until every rule fits in two columns. A rule is never split between them."""
    if not rules:
        raise InputError("A card needs at least one rule.")
    width, height = PAPERS[paper]
    column = (width - 2 * _MARGIN - _GUTTER) / 2
    sections = [list(_pieces(rule, for_play(house), limits)) for rule in rules]
    for size in _SIZES:
        blocks = [_Block(pieces, column, size) for pieces in sections]
        heights = [block.y for block in blocks]
        cut = min(range(len(blocks), 0, -1), key=lambda at: max(sum(heights[:at]), sum(heights[at:])))
        if max(sum(heights[:cut]), sum(heights[cut:])) <= height - _TOP - _MARGIN:
            break
    else:
        longest = rules[heights.index(max(heights))].name
        raise InputError(
            f"These rules do not fit on one page. Leave some for a second card: the longest is {longest}.",
            parameter="rules",
        )
    body = [
        f'<g transform="translate({_MARGIN + side * (column + _GUTTER)},{_TOP + sum(one.y for one in part[:at]):.1f})">'
        f"{''.join(block.marks)}</g>"
        for side, part in enumerate((blocks[:cut], blocks[cut:]))
        for at, block in enumerate(part)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{FONT}" fill="{_INK}"><rect width="{width}" height="{height}" fill="white"/>'
        f"{_title(title, width - 2 * _MARGIN)}{''.join(body)}"
        f"{_text(width - _MARGIN, height - 18, 'Made with Hearthrule', 7, anchor='end')}</svg>"
    )


def _pieces(rule: Rule, house: House, limits: Limits | None) -> Iterator[Piece]:
    about, is_ours = describe(rule), rule in shipped_rules().values()
    yield Piece("heading", heading(rule.name.replace("-", " ")))
    for words in (" ".join(about.text) or about.summary,) if is_ours else (about.summary, *about.text):
        if not isinstance(rule, WordRule) or rule.source.about:
            yield Piece("normal", words)
    if isinstance(rule, WordRule):
        lines = [
            line.text for line in rule.source.lines if line != rule.source.heading and not is_blank(line)
        ]
        yield (
            Piece("text", "\n".join(lines))
            if len(lines) <= _MOST_LINES
            else Piece("italic", "Its text is too long to print here.")
        )
    values, tables = rule.defaults(house), tables_used(rule)
    settings = [
        (item, value) for item, value in zip(rule.parameters, values, strict=True) if item in rule.house_rules
    ]
    changes = [
        f"{item.name.replace('_', ' ')} is {spoken(value)}"
        + (f", not {spoken(item.default)}" if item.default is not REQUIRED else "")
        for item, value in settings
        if value != item.default
    ] + [*saved_elsewhere(rule, house), *own_tables(rule, house)]
    if changes:
        yield Piece("bold", f"At this table, whatever it says above: {'; '.join(changes)}.")
    if needed := [item.name.replace("_", " ") for item, value in settings if value is REQUIRED]:
        yield Piece("italic", f"Its odds depend on {listing(needed)}. Save a usual value to print them here.")
    if rule.table:
        yield from _own_table(rule, rule.table, house, limits)
        return
    for shelved in tables:
        table = shelved.under(house)
        head, *rows = table_grid(table)
        if isinstance(table, Table) and table.dice:
            lasting = [(place, name) for place, name in enumerate(head) if name in ("lasts", "kills")]
            cells = [
                [row[0], row[1] + "".join(f" ({name})" for place, name in lasting if row[place])]
                for row in rows
            ]
            yield Piece("list", cells=[head[:2], *cells])
        elif shelved.name in about.card_tables and len(head) > 3:
            # A row with this much in it says itself, as its name, a colon and the rest.
            said = [[row.name, str(row).removeprefix(f"{row.name}: ")] for row in table.rows]
            yield Piece("list", cells=[[heading(shelved.name), ""], *said])
        elif shelved.name in about.card_tables:
            yield Piece(
                "normal",
                f"{heading(shelved.name.replace('-', ' '))}: {'; '.join(map(_entry, rows))}.",
            )
    play = []
    if about.chart:
        measure, over, params = about.chart
        if rule.own_odds:
            params = {name: value for name, value in about.example.items() if name not in over} | params
        shown = [_marked(sweep(rule, measure, over=over, house=house, limits=limits, **params), rule)]
    elif REQUIRED not in values and not is_ours and not _acts(rule):
        found = Solver(limits, house).odds(rule, {})
        play = play_tables(found.choices, _MOST_PLAY_ROWS)
        shown = odds_reports(
            found, rule.name, caption(rule, {}, house), written=written_outcomes(rule, house), most=_MOST_ROWS
        )
    else:
        shown = []
    for report in shown:
        cells = [
            report.grid.head,
            *(
                [brief(*cell) if isinstance(cell, ShownFigure) else spoken(cell) for cell in row]
                for row in report.grid.rows
            ),
        ]
        if len(cells[0]) == 2 and len(cells) <= 10 and max(len(row[0]) for row in cells[1:]) < 8:
            cells = [[cells[0][0], *(row[0] for row in cells[1:])], ["", *(row[1] for row in cells[1:])]]
        words = report.title.partition(": ")[2] or "odds"
        down, _, across = cells[0][0].partition(" \\ ")
        if across:
            words, cells[0][0] = f"{words.partition(', by ')[0]}. Down: {down}. Across: {across}", ""
        yield Piece("italic", f"{heading(words)}. {report.caption.removesuffix('Exact odds.')}")
        if len(cells[0]) == 2 and max(len(row[0]) for row in cells) > 30:
            yield Piece("list", cells=[row[::-1] for row in cells])
        else:
            yield Piece("figures", cells=cells)
    for title, rows, remark in play:
        if remark:
            yield Piece("italic", f"{title} is too long to print here. The workbench shows it.")
        else:
            yield from (Piece("italic", f"{title}."), Piece("figures", cells=rows))
    if about.source:
        yield Piece(
            "small", f"From {about.source}" if about.source.startswith('"') else f"Source: {about.source}"
        )


def _acts(rule: Rule) -> bool:
    """Its odds would be of one trial on the party as it stands, and out of date by the next blow."""
    return isinstance(rule, WordRule) and bool(
        rule.script.when or any(one.checked.use.changes for one in rule.reached) or not rule.gives_result
    )


def _marked(swept: Sweep, rule: Rule) -> Report:
    """Where the table runs over a house rule that the group has changed, it says which figures are theirs."""
    remarks = []
    for place, axis in enumerate(swept.axes):
        saved = rule.setting(axis.name, swept.house)
        if saved != rule.parameters[rule.place_of(axis.name)].default:
            marks = [("*" if value == saved else "") for value in axis.values]
            shown = [spoken(one) + mark for one, mark in zip(axis.shown, marks, strict=True)]
            swept.axes[place] = axis._replace(shown=shown)
            remarks.append(
                f"Play starts from {setting_words(axis.name, saved)}{', marked *' if any(marks) else ''}: "
                "any other here takes its place."
            )
    report = sweep_report(swept)
    return report._replace(caption=" ".join([*remarks, report.caption]))


def _own_table(rule: Rule, table: Table[str], house: House, limits: Limits | None) -> Iterator[Piece]:
    """Each row, with its chance unless rows overlap, repeat or hand the roll on."""
    rows = [[str(span), text] for span, text in table.entries]
    if not table.together and rule.outcomes == table.rows and len(set(table.rows)) == len(rows):
        found = Solver(limits, house).odds(rule, {})
        rows = [[span, f"{text} ({brief(Reading(found[text], found.kind), True)})"] for span, text in rows]
    yield Piece("list", cells=[[table.dice, "result"], *rows])


def _title(text: str, width: float) -> str:
    """It shrinks to fit, and then takes a second line."""
    size = max(12.0, min(20.0, width / max(1.0, _span(text, 1, "bold"))))
    lines = _lines(text, size, "bold", width + 0.01)
    if len(lines) > 2:
        raise InputError("That title does not fit on two lines. Shorten it.", parameter="title")
    return "".join(
        _text(_MARGIN, 54 - 15 * up, line, size, "bold") for up, line in enumerate(reversed(lines))
    )


def _lines(text: str, size: float, style: str, width: float) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and _span(f"{lines[-1]} {word}", size, style) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def _entry(row: Sequence[str]) -> str:
    return f"{row[0]} ({', '.join(filter(None, row[1:3]))})"


class _Block:
    """One rule set in type, with its top left corner at the origin."""

    def __init__(self, pieces: Sequence[Piece], width: float, size: float) -> None:
        self.marks: list[str] = []
        self.y = 0.0
        self._width, self._size = width, size
        for style, text, cells in pieces:
            if style == "heading":
                for line in _lines(text, size * 1.3, "bold", width):
                    self.y += size * 1.3
                    self.marks.append(_text(0, self.y, line, size * 1.3, "bold", _ACCENT))
                self.y += size * 0.4
                self.marks.append(f'<rect y="{self.y:.1f}" width="{width}" height="0.8" fill="{_ACCENT}"/>')
            elif style == "text":
                for line in text.expandtabs(4).splitlines():
                    self._paragraph(
                        line, size * 0.9, "normal", size * (1 + min(16, len(line) - len(line.lstrip())) / 2)
                    )
            elif style == "list":
                self._list(cells)
            elif style == "figures":
                self._figures(cells)
            else:
                self._paragraph(text, size * (0.8 if style == "small" else 1), style, 0)
            self.y += size * 0.45
        self.y += size * 0.8

    def _paragraph(self, text: str, size: float, style: str, indent: float) -> None:
        for line in _lines(text, size, style, self._width - indent):
            self.y += size * 1.25
            self.marks.append(_text(indent, self.y, line, size, style))

    def _list(self, rows: Sequence[Sequence[str]]) -> None:
        indent = max(_span(row[0], self._size, "bold") for row in rows) + self._size
        for place, (first, rest) in enumerate(rows):
            self.marks.append(_text(0, self.y + self._size * 1.25, first, self._size, "bold"))
            self._paragraph(
                rest if place else heading(rest), self._size, "normal" if place else "bold", indent
            )

    def _figures(self, rows: Sequence[Sequence[str]]) -> None:
        spans = [max(_span(cell, 1, "bold") for cell in column) + 0.6 for column in zip(*rows, strict=True)]
        size, unit = min(self._size, self._width / sum(spans)), self._width / sum(spans)
        for down, row in enumerate(rows):
            if down % 2 == 0:
                self.marks.append(
                    f'<rect y="{self.y:.1f}" width="{self._width}" height="{size * 1.5:.1f}" fill="{_TINT}"/>'
                )
            for across, cell in enumerate(row):
                x = sum(spans[: across + 1]) * unit - 2 if across else 2
                style = "normal" if down and across else "bold"
                self.marks.append(
                    _text(x, self.y + size * 1.1, cell, size, style, anchor="end" if across else "start")
                )
            self.y += size * 1.5


def _span(text: str, size: float, style: str) -> float:
    """A little more than the width in Liberation Sans, whose letters are as wide as Arial's."""
    widths = (
        0.29
        if c in " iljtfI.,:;'!/\\"
        else 0.35
        if c in "r-()"
        else 0.9
        if c in "mwMW%" or ord(c) > 0x2000
        else 0.72
        if c.isupper()
        else 0.56
        for c in text
    )
    return sum(widths) * size * (1.08 if style == "bold" else 1)


def _text(
    x: float, y: float, text: str, size: float, style: str = "normal", fill: str = _INK, anchor: str = "start"
) -> str:
    look = {"bold": ' font-weight="bold"', "italic": ' font-style="italic"'}.get(style, "")
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size:.1f}" fill="{fill}"{look}>{escape(printable(text))}</text>'
