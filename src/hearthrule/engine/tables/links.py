"""The tables that can name one another, and what stops a roll from following their links."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from hearthrule.engine.rule.coverage import refuse_flaws, table_totals
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.tables.rows import Chance, Link, Pieces, each_piece, may_ask, read_row, seems_to_ask
from hearthrule.errors import InputError, listing, nearest, quote, shorten

MAX_AT_ONCE = 100
MAX_LINKED = 500

_MAX_JOINED_TEXT = 50_000_000
_MOST_TOLD = 5
_BARE = re.compile(r"^(?:the )?(?:table:? (?=\D))?| (?:sub-?)?table$", re.IGNORECASE)


class Lead(NamedTuple):
    """Where a link goes."""

    to: "LinkedTable"
    ignored: frozenset[int]
    """The bands of that table which are rolled again."""


class TableSet:
    """A campaign's tables, or those of one file."""

    def __init__(self, tables: Iterable[Table[str]], is_file: bool = False) -> None:
        self.is_file = is_file
        self._linked = {id(table): LinkedTable(table, self) for table in tables}

    def __iter__(self) -> Iterator["LinkedTable"]:
        return iter(self._linked.values())

    def __len__(self) -> int:
        return len(self._linked)

    def __getitem__(self, table: Table[str]) -> "LinkedTable":
        return self._linked[id(table)]

    def named(self, name: str, asker: Table[str]) -> list["LinkedTable"]:
        """Those with the best claim. `Note#block` may be a block of a text that came with no file's name."""
        names, aliases = self._index
        for key in (slug(name.replace("^", "")), _bare(name)):
            if found := names.get(key) or aliases.get(key):
                return list(found)
        note, _, block = name.replace("^", "#").rpartition("#")
        return [
            one
            for one in (aliases.get(slug(block), ()) if note else ())
            if one.table is not asker and not any("#" in alias for alias in one.table.aliases)
        ]

    @cached_property
    def _index(self) -> list[dict[str, dict["LinkedTable", None]]]:
        index: list[dict[str, dict[LinkedTable, None]]] = [defaultdict(dict), defaultdict(dict)]
        for one in self:
            for known, names in zip(index, ([one.name], one.table.aliases), strict=True):
                for name in names:
                    known[slug(name)][one] = None
        for one in self:
            for name in (one.name, *one.table.aliases):
                index[1][_bare(name)][one] = None
        return index


class LinkedTable:
    """A table among its fellows. A row is known by its band."""

    def __init__(self, table: Table[str], among: TableSet) -> None:
        self.table = table
        self.name = table.name
        self._among = among

    @cached_property
    def rows(self) -> Table[str]:
        """With one row to a number, or else the error that stops the table being rolled."""
        refuse_no_dice(self.table)
        refuse_flaws(self.table)
        return self._joined

    @cached_property
    def asking(self) -> dict[int, Pieces]:
        """The rows that ask for more than their dice, or seem to."""
        if not any(map(may_ask, self.table.rows)):
            return {}
        rows = self._joined
        read = {band: read_row(rows.rows[places[0]]) for band, places in enumerate(rows.covering) if places}
        return {
            band: pieces
            for band, pieces in read.items()
            if any(not isinstance(piece, str) or seems_to_ask(piece) for piece in pieces)
        }

    @cached_property
    def leads(self) -> dict[Link, Lead]:
        """Of each link that can be followed."""
        return {link: lead for _, link in self._links() if (lead := self._lead(link))}

    def hands_on(self, band: int) -> "LinkedTable | None":
        """The table that a row does nothing but send the roll to."""
        link, *rest = [piece for piece in self.asking.get(band, ()) if piece != "."] or [""]
        if rest or not isinstance(link, Link) or link.times != "1" or link not in self.leads:
            return None
        to, ignored = self.leads[link]
        is_plain = ignored <= {band} if to is self else not (ignored or link.ignores_own)
        return to if is_plain else None

    def reach(self) -> list["LinkedTable"]:
        """This table, and then all that it can lead to."""
        found, seen = [self], {self}
        for one in found:
            fresh = dict.fromkeys(lead.to for lead in one.leads.values() if lead.to not in seen)
            found += fresh
            seen.update(fresh)
            if len(found) > MAX_LINKED:
                raise InputError(
                    f"The table {self.name} leads to more than the limit of {MAX_LINKED} tables."
                )
        return found

    def faults(self) -> Iterator[str]:
        """What stops its links being followed, here or further on."""
        reached = self.reach()
        for one in reached:
            yield from one._missing
        for one in reached[1:]:
            try:
                one.rows  # noqa: B018 (it raises the table's flaws)
            except InputError as error:
                yield f"{self.name} leads to {one.name}, which cannot be rolled. {error}"
                return
        if self.leads and (endless := _endless(reached)):
            yield _circle(endless)

    def left_alone(self, band: int) -> Iterator[str]:
        """A sentence for each thing that the row seems to ask for, and that is not done."""
        for piece in each_piece(self.asking.get(band, ())):
            if isinstance(piece, Link) and piece not in self.leads:
                if piece.name and piece.is_sure and not self._among.named(piece.name, self.table):
                    yield f"{quote(piece.written)} is not followed, since that table is not here."
                elif seems_to_ask(piece.written):
                    yield f"{quote(piece.written)} is not understood, so it is left for you."
            elif isinstance(piece, str) and seems_to_ask(piece):
                yield f"{quote(piece.strip(' ,;.'))} is not understood, so it is left for you."

    def all_left_alone(self) -> list[str]:
        found = [
            f"{self._row_of(band)}: {sentence}" for band in self.asking for sentence in self.left_alone(band)
        ]
        return (
            found
            if len(found) <= _MOST_TOLD
            else [
                *found[:_MOST_TOLD],
                f"There are {len(found) - _MOST_TOLD:,} more such rows in {self.name}.",
            ]
        )

    def _row_of(self, band: int) -> str:
        return f"Row {self._joined.band_span(band)} of {self.name}"

    @cached_property
    def bands(self) -> list[int]:
        """Those that the dice can land on."""
        totals, rows = table_totals(self.table), self._joined
        return [band for band in range(len(rows.covering)) if range(*totals.places(*rows.band_span(band)))]

    @cached_property
    def _joined(self) -> Table[str]:
        return _one_row_to_a_number(self.table) if self.table.together else self.table

    @cached_property
    def _missing(self) -> list[str]:
        faults: dict[str, str] = {}
        for band, link in self._links():
            if len(faults) == _MOST_TOLD:
                break
            if link.name in faults or not (link.name and link.is_sure):
                continue
            said = f"{self._row_of(band)} says {quote(link.written)}"
            if len(found := self._among.named(link.name, self.table)) > 1:
                choice = shorten(listing((one.name for one in found), "or"), 200)
                faults[link.name] = f"{said}, which could be {choice}. Write the one that is meant."
            elif not found and not self._is_elsewhere(link):
                name = _BARE.sub("", link.name)
                close = nearest(name, (one.name for one in self._among if one is not self))
                advice = (
                    f"Did you mean {close}?"
                    if close
                    else f'Add it, or write "see {shorten(name)}" to look it up yourself.'
                )
                faults[link.name] = f"{said}, but there is no table {quote(name)}. {advice}"
        return list(faults.values())

    def _is_elsewhere(self, link: Link) -> bool:
        """A file cannot be blamed for lacking a table that it plainly does not claim to hold."""
        among = self._among
        return self.table.may_lack_links or (among.is_file and ("#" in link.name or len(among) == 1))

    def _links(self) -> Iterator[tuple[int, Link]]:
        for band, pieces in self.asking.items():
            yield from ((band, piece) for piece in each_piece(pieces) if isinstance(piece, Link))

    def _lead(self, link: Link) -> Lead | None:
        found = self._among.named(link.name, self.table) if link.name else [self]
        if len(found) != 1 or (found == [self] and not seems_to_ask(link.written)):
            return None
        rows = found[0]._joined
        if link.dice and _spelt(link.dice) != _spelt(rows.dice):
            return None
        ignored: set[int] = set()
        for low, high in link.ignoring:
            bands = range(bisect_right(rows.cuts, low), bisect_right(rows.cuts, high) + 1)
            touched = {band: rows.band_span(band) for band in bands if rows.covering[band]}
            if not touched or any(span.low < low or high < span.high for span in touched.values()):
                return None
            ignored |= touched.keys()
        return Lead(found[0], frozenset(ignored))


def refuse_no_dice(table: Table[str]) -> None:
    if not table.dice:
        raise InputError(
            f"The table {table.name} names no dice, and its rows do not settle them. "
            "Write the dice, such as d20 or 2d6, above its numbers."
        )


def _spelt(dice: str) -> str:
    return re.sub("^1d", "d", dice.lower().replace("%", "100"))


def _bare(name: str) -> str:
    return slug(
        _BARE.sub("", name.strip()).strip("\"'\u201c\u201d\u2018\u2019").replace("^", "#").replace("##", "#")
    )


def _endless(tables: list[LinkedTable]) -> list[LinkedTable]:
    """Those where no roll can ever be finished."""
    ending: dict[LinkedTable, set[int]] = {one: set(one.bands) - one.asking.keys() for one in tables}

    def can_end(one: LinkedTable, pieces: Pieces) -> bool:
        for piece in pieces:
            if isinstance(piece, Chance):
                ways = [piece.then, piece.otherwise] if piece.wins < piece.faces else [piece.then]
                if not any(can_end(one, way) for way in ways):
                    return False
            elif (
                isinstance(piece, Link) and (lead := one.leads.get(piece)) and ending[lead.to] <= lead.ignored
            ):
                return False
        return True

    waiting = [(one, band) for one in reversed(tables) for band in one.bands if band in one.asking]
    while True:
        for one, band in waiting:
            if can_end(one, one.asking[band]):
                ending[one].add(band)
        left = [(one, band) for one, band in waiting if band not in ending[one]]
        if len(left) == len(waiting):
            return [one for one in tables if not ending[one]] or [one for one, _ in left[:1]]
        waiting = left


def _circle(endless: list[LinkedTable]) -> str:
    path = endless[:1]
    while path[-1] not in path[:-1]:
        path.append(next((lead.to for lead in path[-1].leads.values() if lead.to in endless), path[-1]))
    first, *rest = path[path.index(path[-1]) :]
    way = "itself" if len(rest) == 1 else shorten(", which leads to ".join(one.name for one in rest), 400)
    return f"{first.name} leads to {way}, in a circle with no way out. Give it a row that ends the roll."


def _one_row_to_a_number(table: Table[str]) -> Table[str]:
    """Each stretch where several rows apply becomes one row that holds them all."""
    entries = []
    waiting = list(reversed(table.entries))
    applying: list[tuple[Span, str]] = []
    length = 0
    for band in range(len(table.covering)):
        span = table.band_span(band)
        applying = [entry for entry in applying if entry[0].high >= span.low]
        while waiting and waiting[-1][0].low <= span.low:
            applying.append(waiting.pop())
        length += sum(len(row) for _, row in applying)
        if len(applying) > MAX_AT_ONCE or length > _MAX_JOINED_TEXT:
            raise InputError(
                f"At {span}, the table {table.name} is past the limit for overlapping rows: "
                f"{MAX_AT_ONCE} results at once, and {_MAX_JOINED_TEXT // 10**6} MB of text in all."
            )
        if applying:
            entries.append((span, "; ".join(row for _, row in applying)))
    return Table(table.name, entries, table.dice)
