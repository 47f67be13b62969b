"""The best option in each situation, as tables for a terminal."""

from collections.abc import Sequence
from itertools import groupby

from hearthrule.engine.outcome.figures import decimal
from hearthrule.engine.outcome.odds import Choice
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import shorten
from hearthrule.views.grid import heading
from hearthrule.views.plain import aligned

_MOST_OPTIONS = 6


def choice_tables(choices: Sequence[Choice], most_rows: int | None) -> list[str]:
    """A table for each place where the rule asks, with what each option is worth to the aim."""
    tables = []
    for (label, names), group in groupby(choices, lambda choice: (choice.label, tuple(choice.situation))):
        cases = list(group)
        shown = cases[:most_rows]
        options = list(dict.fromkeys(option for choice in shown for option in choice.worths))
        options = options if len(options) <= _MOST_OPTIONS else []
        columns = [
            [heading(name), *(shorten(spoken(one.situation[name]), 30) for one in shown)] for name in names
        ]
        columns.append(["Best", *(choice.best for choice in shown)])
        for option in options:
            worths = (choice.worths.get(option) for choice in shown)
            columns.append(
                [f"If {option}", *("" if one is None else decimal(one, 4, trim=False) for one in worths)]
            )
        lines = [f"Best play{f' at {label!r}' if label else ''}", *aligned(columns, left=(len(names),))]
        if len(shown) < len(cases):
            lines.append(f"These are {len(shown)} of {len(cases):,} situations. --every-row lists each.")
        tables.append("\n".join(lines))
    return tables
