"""Reads the cell that holds a row's numbers, even after a spreadsheet has made it a date."""

import re
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from hearthrule.engine.rule.table import Span
from hearthrule.readers.ranges import read_span

_LONGEST = 60
_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("jan ene", "feb fév fev", "mar mär mrz", "apr avr abr", "may mai", "jun juin"),
            *("jul juil", "aug aoû ago", "sep", "oct okt", "nov", "dec dez déc dic"),
        ),
        1,
    )
    for name in names.split()
}
_TIME = r"(?:[ t]0?0:00(?::00)?|,? 12:00(?::00)? am)?"
_YEAR_FIRST = re.compile(rf"([0-9]{{4}})[-/.]([0-9]{{1,2}})[-/.]([0-9]{{1,2}}){_TIME}")
_YEAR_LAST = re.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2([0-9]{{4}}|[0-9]{{2}}){_TIME}")
_MONTH = r"(?P<month>[^\W\d]{3,9})\.?"
_NUMBER = r"(?P<number>[0-9]{1,2})\.?"
_YEAR = r"(?:,?[-/ ](?P<year>[0-9]{4}|[0-9]{2}))?"
_NAMED = [re.compile(f"{_NUMBER}[-/ ]{_MONTH}{_YEAR}"), re.compile(f"{_MONTH}[-/ ]{_NUMBER}{_YEAR}")]
_DAY_ZERO = date(1899, 12, 30)
DAY_COUNTS = range(40_000, 60_000)
"""What a recent date becomes when its cell is formatted as a number again."""


class Numbers(NamedTuple):
    spans: tuple[Span, ...]
    was_date: bool = False


@lru_cache(maxsize=32_768)
def read_numbers(cell: str, zero_is: int | None = None) -> Numbers | None:
    if not cell or len(cell) > _LONGEST:
        return None
    # An apostrophe or `="1-2"` is how people stop a spreadsheet making a date.
    text = re.sub(r'^(?:\'|="(?=.*"$))|["):]$|(?<=[0-9])\.$', "", cell.strip().lower())
    text = re.sub(r"(?<=[0-9]),(?=000\b)", "", text)
    if span := read_span(text, zero_is) or read_span(text.replace("--", "-"), zero_is):
        return Numbers((span,))
    if span := _from_date(text):
        return Numbers((span,), was_date=True)
    parts = [read_span(part, zero_is) for part in re.split(",| or ", text)]
    spans = [span for span in parts if span]
    if len(spans) == len(parts) and all(one.high < other.low for one, other in pairwise(spans)):
        return Numbers(tuple(spans))
    return None


def are_numbers(cell: str) -> bool:
    """Before the dice are known, `9-0` must pass too."""
    return bool(read_numbers(cell) or (cell.endswith("0") and read_numbers(cell, 100)))


def from_day_count(count: int) -> Numbers | None:
    return read_numbers((_DAY_ZERO + timedelta(count)).isoformat())


def _from_date(text: str) -> Span | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return _range_of(int(found[2]), int(found[3]), found[1])
    if found := _YEAR_LAST.fullmatch(text):
        return _range_of(int(found[1]), int(found[3]), found[4])
    found = _NAMED[0].fullmatch(text) or _NAMED[1].fullmatch(text)
    if found and (month := _MONTHS.get(found["month"][:4]) or _MONTHS.get(found["month"][:3])):
        return _range_of(month, int(found["number"]) or 100, found["year"] or "")
    return None


def _range_of(one: int, other: int, year: str) -> Span | None:
    """A range rises, so it does not matter which of the two is the month."""
    low, high = sorted((one, other))
    if not 1 <= low <= 12:
        return None
    # No month has a day 50, so `3-50` became the first of March 1950.
    if low == 1 and high <= 12 and year and not 0 < int(year) % 100 < 30:
        return Span(high, int(year) % 100 or 100)
    return Span(low, high)
