"""The best play, as tables for a terminal."""

from collections.abc import Sequence

from hearthrule.engine.outcome.odds import Choice
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import decimal
from hearthrule.errors import shorten
from hearthrule.views.best_play import PlayTable, by_place, place_title, play_tables
from hearthrule.views.grid import heading
from hearthrule.views.plain import aligned

_MOST_OPTIONS = 6


def choice_tables(choices: Sequence[Choice], every_row: bool) -> list[str]:
    """A table for each place where the rule asks."""
    if every_row:
        places = by_place(choices)
        return [_in_full(cases, place_title(cases[0], len(places) > 1)) for cases in places]
    tables = list(map(_in_short, play_tables(choices)))
    if tables:
        tables[-1] += "\n--every-row lists each situation, and what each option is worth in it."
    return tables


def _in_short(table: PlayTable) -> str:
    columns = list(zip(*table.cells, strict=True))
    lines = [line.rstrip() for line in aligned(columns, left=range(len(columns)))]
    return "\n".join([table.title, *lines, table.remark]).rstrip()


def _in_full(cases: Sequence[Choice], title: str) -> str:
    names = list(cases[0].situation)
    options = list(dict.fromkeys(option for choice in cases for option in choice.worths))
    columns = [
        [heading(name), *(shorten(spoken(one.situation[name]), 30) for one in cases)] for name in names
    ]
    columns.append(["Best", *(choice.best for choice in cases)])
    for option in options if len(options) <= _MOST_OPTIONS else []:
        worths = (choice.worths.get(option) for choice in cases)
        columns.append(
            [f"If {option}", *("" if one is None else decimal(one, 4, trim=False) for one in worths)]
        )
    return "\n".join([title, *aligned(columns, left=(len(names),))])
