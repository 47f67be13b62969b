"""Odds as a table with a bar chart, for a terminal."""

import textwrap
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from hearthrule.engine.outcome.odds import Odds, check_listable
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import bound, decimal, fraction, percent
from hearthrule.engine.outcome.tally import Tally
from hearthrule.errors import shorten
from hearthrule.views.bins import Bin, bins, by_field, is_scale
from hearthrule.views.choices_text import choice_tables
from hearthrule.views.plain import aligned

_MOST_ROWS = 40
_LONGEST_FRACTION = 10**10
_LONGEST_MEAN = 10_000
"""A mean's fraction is given only while it is easier to read than its decimal."""
LEFT_OUT = "the rarest outcomes are left out, at most one chance in a trillion in all"
_PERCENTILES = (5, 25, 50, 75, 95)
_EIGHTHS = " \u258f\u258e\u258d\u258c\u258b\u258a\u2589"


def trust(odds: Odds) -> str:
    """Sentences on what kind of odds these are, and on how any choices were made."""
    kind = "Exact odds."
    if odds.kind == "estimated":
        kind = f"Estimated from {odds.trials:,} trials. {odds.advice}"
    elif odds.kind == "bounded":
        kind = "Bounded odds: the rolling has no fixed end"
        kind += f", so {LEFT_OUT}." if odds.remainder else "."
    if not odds.play:
        return kind
    unproved = "" if odds.play.is_proved else " Play that goes on past what is listed was not weighed."
    return f"{kind} {odds.play.words}{unproved}"


def odds_text(
    odds: Odds,
    field: str = "",
    width: int = 80,
    every_row: bool = False,
    blocks: bool = True,
    written: Sequence[Any] = (),
) -> str:
    """`field` names odds that are of one field. A record's fields are each shown in turn."""
    parts = by_field(odds, field)
    words = trust(odds) + (" To allow more, use --max-seconds or --max-memory." if odds.trials else "")
    sections = [textwrap.fill(words, width, break_on_hyphens=False)]
    choices = choice_tables(odds.choices, every_row)
    if len(odds) == 1 and odds.kind == "exact":
        return "\n\n".join([f"{sections[0]} There is one outcome.", spoken(odds.mode), *choices])
    for name, part in parts.items():
        if len(part) == 1 and not odds.trials:
            sections.append(f"{name.replace('_', ' ').capitalize()}: {spoken(part.mode)}")
            continue
        if every_row:
            check_listable(part)
        rows = bins(part, None if every_row else _MOST_ROWS, written)
        lines = _chart(part, rows, name.replace("_", " ").capitalize(), width, blocks)
        if is_scale(part):
            lines += ["", *summary(part)]
        if len(rows) < len(part):
            lines.append(f"{len(part):,} outcomes are grouped here. --every-row lists each.")
        if part.kind == "exact" and not _has_short_fractions(rows):
            lines.append("The fractions are too long for this table. --json has them.")
        sections.append("\n".join(lines))
    return "\n\n".join(sections + choices)


def _has_short_fractions(rows: Sequence[Bin]) -> bool:
    return all(row.chance.denominator < _LONGEST_FRACTION for row in rows)


def _chart(odds: Odds, rows: Sequence[Bin], heading: str, width: int, blocks: bool) -> list[str]:
    kind, scale = odds.kind, is_scale(odds)
    columns = [
        [heading, *(shorten(row.label, max(24, width - 40)) for row in rows)],
        ["Chance", *(percent(row.chance, kind) for row in rows)],
    ]
    if kind == "exact" and _has_short_fractions(rows):
        columns.append(["Fraction", *(fraction(row.chance) for row in rows)])
    if odds.trials:
        counts = {place: int(row.chance * odds.trials) for place, row in enumerate(rows)}
        intervals = map(Odds(Tally(counts, odds.trials, odds.advice)).interval, counts)
        columns.append(["95% interval", *(f"{low:.2%} to {high:.2%}" for low, high in intervals)])
    if scale:
        up_to = list(accumulate((row.chance for row in rows), initial=Fraction(0)))
        columns.append(["At least", *(percent(1 - chance, kind) for chance in up_to[:-1])])
        columns.append(["At most", *(percent(chance, kind) for chance in up_to[1:])])
    head, *lines = aligned(columns, left=() if scale else (0,))
    room, top = min(40, width - len(head) - 2), max(row.chance for row in rows)
    if room < 4:
        return [head, *lines]
    bars = [_bar(row.chance / top * room, blocks) for row in rows]
    return [head, *(f"{line}  {bar}".rstrip() for line, bar in zip(lines, bars, strict=True))]


def _bar(length: Fraction, blocks: bool) -> str:
    whole, part = divmod(round(length * 8), 8)
    return "\u2588" * whole + _EIGHTHS[part] if blocks else "#" * round(length)


def summary(odds: Odds) -> list[str]:
    mean = odds.mean
    percentiles = "   ".join(f"{share}%: {spoken(odds.percentile(share))}" for share in _PERCENTILES)
    if odds.mean_kind == "estimated":
        low, high = map(decimal, odds.mean_interval)
        words = f"about {decimal(mean)} (95% interval {low} to {high})"
    elif not isinstance(mean, Fraction):
        words = f"{bound(odds.mean_interval)}, since what is unlisted could move it"
        listed = (
            f"Those listed have a mean of {decimal(mean)} and a standard deviation of {decimal(odds.spread)}"
        )
        return [f"Mean {words}. {listed}", f"Percentiles   {percentiles}"]
    else:
        short = 1 < mean.denominator < _LONGEST_MEAN and abs(mean) < 10**15
        words = decimal(mean) + (f" (exactly {fraction(mean)})" if short else "")
    return [f"Mean {words}, standard deviation {decimal(odds.spread)}", f"Percentiles   {percentiles}"]
