"""Rolls a table to the end: its row, the tables that the row leads to, its chances and its dice."""

import re
from typing import NamedTuple

from hearthrule.engine.rule.verbs import Dice
from hearthrule.engine.tables.links import LinkedTable
from hearthrule.engine.tables.result_dice import with_numbers
from hearthrule.engine.tables.rows import Chance, Link, Pieces
from hearthrule.errors import InputError, shorten

MAX_ROLLS = 2_000
MAX_DEPTH = 40

NOTHING = "Nothing"
_OPENING = re.compile(r"^[ ,;.]*+(?:(?:and|plus|with) )?")
_AFTER_A_NOUN = re.compile(
    r"[^\W\d] (?<!\ba )(?<!\ban )(?<!\bof )(?<!\bin )(?<!\band )(?<!\bthe )(?<!\bwith )$"
)


class TablePlace(NamedTuple):
    table: LinkedTable
    band: int

    @property
    def row(self) -> str:
        return self.table.rows.in_band(self.band)


def land(dice: Dice, table: LinkedTable, modifier: int = 0) -> TablePlace:
    rows = table.rows
    band = dice.band(rows.dice, rows.cuts, rows.name, {"modifier": modifier} if modifier else None)
    if not rows.covering[band]:
        band, end = (band - 1, "last") if band else (1, "first")
        dice.note(f"That is past the end of the table, so its {end} row applies.")
    return TablePlace(table, band)


def finish(dice: Dice, table: LinkedTable, modifier: int) -> tuple[str, str]:
    """The row where the roll ends, and its finished text."""
    rolling = _Rolling(dice, table.name)
    place, text = rolling.on(table, frozenset(), 0, modifier)
    for note in dict.fromkeys(note for one in rolling.visited for note in one.table.notes):
        dice.note(f"Note: {note}")
    return place.row, text


class _Rolling:
    def __init__(self, dice: Dice, name: str) -> None:
        self.dice = dice
        self.name = name
        self.visited: list[LinkedTable] = []

    def on(
        self, table: LinkedTable, ignored: frozenset[TablePlace], depth: int, modifier: int = 0
    ) -> tuple[TablePlace, str]:
        """What is `ignored` stays so in all the rolls that follow from this one."""
        while True:
            self.visited.append(table)
            if len(self.visited) > MAX_ROLLS or depth > MAX_DEPTH:
                raise InputError(
                    f"The table {self.name} was still rolling at the limit of {MAX_ROLLS:,} rolls, or "
                    f'{MAX_DEPTH} within one another. Give it more rows that end the roll, or add "ignoring '
                    'this result" to those that roll again.'
                )
            place, modifier = land(self.dice, table, modifier), 0
            if place in ignored:
                self.dice.note(f"Ignored, and rolled again: {shorten(place.row)}")
            elif onward := table.hands_on(place.band):
                self.dice.note(shorten(place.row, 200))
                table = onward
            else:
                break
        pieces = table.asking.get(place.band, (place.row,))
        if any(isinstance(piece, Link) and piece in table.leads for piece in pieces):
            self.dice.note(shorten(place.row, 200))
        text = self._text(pieces, place, ignored, depth)
        for sentence in table.left_alone(place.band):
            self.dice.note(sentence)
        return place, text or NOTHING

    def _text(self, pieces: Pieces, place: TablePlace, ignored: frozenset[TablePlace], depth: int) -> str:
        text = ""
        for at, piece in enumerate(pieces):
            if isinstance(piece, Chance):
                more = self._chance(piece, text, place, ignored, depth)
            elif isinstance(piece, Link) and piece in place.table.leads:
                more = self._followed(piece, place, ignored, depth)
                # "A chest (roll on Loot)" keeps its brackets, and "Half (roll on A) and half (roll on B)" does not.
                is_aside = at == 1 and piece.written[0] == "(" and pieces[2:] in ((), (".",))
                more = f"({more})" if is_aside and _AFTER_A_NOUN.search(text) else more
            else:
                more = with_numbers(piece, self.dice) if isinstance(piece, str) else piece.written
            text += _OPENING.sub("", more) if at and not text else more
        return text

    def _chance(
        self, chance: Chance, before: str, place: TablePlace, ignored: frozenset[TablePlace], depth: int
    ) -> str:
        misses = self.dice.band(f"d{chance.faces}", [chance.wins + 1], shorten(chance.written))
        self.dice.note(
            f"That is over {chance.wins}, so no." if misses else f"That is {chance.wins} or under, so yes."
        )
        text = self._text(chance.otherwise if misses else chance.then, place, ignored, depth)
        if not text:
            return NOTHING.lower() if before.endswith(": ") else ""
        if chance.lead == ". ":
            text = text[0].upper() + text[1:]
        return f"{chance.lead}{text}{chance.close}"

    def _followed(self, link: Link, place: TablePlace, ignored: frozenset[TablePlace], depth: int) -> str:
        to, bands = place.table.leads[link]
        ignored |= {TablePlace(to, band) for band in bands} | ({place} if link.ignores_own else set())
        texts = []
        for _ in range(int(link.times) if link.times.isdecimal() else self.dice.roll(link.times, "Times")):
            ended, text = self.on(to, ignored, depth + 1)
            ignored |= {ended} if link.is_distinct else set()
            texts.append(text)
        return "; ".join(text.removesuffix(".") for text in texts)
