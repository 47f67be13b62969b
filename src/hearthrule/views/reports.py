"""Turns odds, sweeps, solutions and comparisons into reports."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, product
from math import inf
from typing import Any

from hearthrule.engine.outcome.odds import Odds, check_listable
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.outcome.rounding import decimal, fraction, points
from hearthrule.engine.solve.exact import MAX_REMAINDER
from hearthrule.errors import listing, plural
from hearthrule.lab.comparing import ComparedRow, Comparison
from hearthrule.lab.measures import Reading, mean_of
from hearthrule.lab.solving import Solution
from hearthrule.lab.sweeping import Row, Sweep
from hearthrule.views import charts
from hearthrule.views.assumptions import assumptions, of_sides, sentence
from hearthrule.views.bins import bins, by_field, is_scale, with_gaps
from hearthrule.views.charts import Dimension, Point
from hearthrule.views.data import odds_data
from hearthrule.views.grid import Grid, Report, ShownFigure, Spec, heading
from hearthrule.views.odds_text import LEFT_OUT, summary, trust
from hearthrule.views.titles import notes_on

_MOST_BARS = 40
_MOST_COLUMNS = 21


def odds_reports(
    odds: Odds,
    title: str,
    caption: str = "",
    field: str = "",
    written: Sequence[Any] = (),
    most: int = _MOST_BARS,
) -> list[Report]:
    """One for each field that can vary. Its table has at `most` so many rows."""
    parts = by_field(odds, field)
    varying = {name: part for name, part in parts.items() if len(part) > 1} or parts
    caption = f"{caption} {trust(odds)}".strip()
    return [
        _odds_report(
            part,
            name,
            title if len(parts) == 1 else f"{title}: {name if name.istitle() else heading(name).lower()}",
            caption,
            written,
            most,
        )._replace(data=lambda: odds_data(odds))
        for name, part in varying.items()
    ]


def _odds_report(
    odds: Odds, name: str, title: str, caption: str, written: Sequence[Any], most: int
) -> Report:
    scale = is_scale(odds) and len(odds) > 1
    kind, rows = odds.kind, bins(odds, most, written)
    at_least = [1 - below for below in accumulate((row.chance for row in rows), initial=Fraction(0))]

    def figure(chance: Fraction) -> ShownFigure:
        return ShownFigure(Reading(chance, kind), True)

    def records() -> Grid:
        check_listable(odds)
        listed = [
            [outcome, figure(chance), kind] + ([fraction(chance)] if kind == "exact" else [])
            for outcome, chance in odds.items()
        ]
        return Grid([name, "chance", "odds_kind"] + (["fraction"] if kind == "exact" else []), listed)

    def chart() -> Spec:
        bars = rows if len(rows) <= _MOST_BARS else bins(odds, _MOST_BARS, written)
        if scale:
            bars = with_gaps(bars, _MOST_BARS)
            above = (
                float(1 - below) for below in accumulate((bar.chance for bar in bars), initial=Fraction(0))
            )
            return charts.histogram(name, [(bar.label, float(bar.chance), next(above)) for bar in bars])
        plotted = [Point([bar.label], Reading(bar.chance, kind)) for bar in bars]
        return charts.plot([Dimension(name, [bar.label for bar in bars])], plotted, "Chance", True)

    head = [heading(name), "Chance"] + (["At least", "At most"] if scale else [])
    cells = [
        [row.label, figure(row.chance)]
        + ([figure(at_least[place]), figure(1 - at_least[place + 1])] if scale else [])
        for place, row in enumerate(rows)
    ]
    return Report(
        title,
        f"{summary(odds)[0]}." if scale else "",
        caption,
        Grid(head, cells),
        records,
        chart,
        lambda: None,
    )


def sweep_report(swept: Sweep, goal: float | None = None) -> Report:
    measures, names = swept.measures, [axis.name for axis in swept.axes]
    dimensions = [Dimension(axis.name, axis.shown) for axis in swept.axes]
    figures = [
        ShownFigure(_reading(row), measures[place % len(measures)].is_chance)
        for place, row in enumerate(swept)
    ]

    def chart() -> Spec:
        panels = []
        shared = len(names) == 1 and 1 < len(measures) <= 8 and all(measure.is_chance for measure in measures)
        for group in [measures] if shared else [[measure] for measure in measures]:
            plotted = [
                Point([*(row[name] for name in names), measure.label], _reading(row))
                for measure in group
                for row in swept[measures.index(measure) :: len(measures)]
            ]
            series = Dimension("", [measure.label for measure in group], is_series=True)
            label = "Chance" if shared else group[0].label
            panels.append(charts.plot([*dimensions, series], plotted, label, group[0].is_chance, goal))
        return charts.stacked(panels)

    last = swept.axes[-1]
    if len(measures) == 1 and len(names) > 1 and len(last.shown) <= _MOST_COLUMNS:
        grid = _folded(swept.axes[:-1], list(map(spoken, last.shown)), figures)
        grid.head[len(names) - 2] += f" \\ {heading(last.name)}"
    else:
        grid = _folded(swept.axes, [measure.label for measure in measures], figures)
    what = measures[0].label if len(measures) == 1 else "Measures"
    title = f"{swept.target.name}: {_in_prose(what)}, by {listing(_in_prose(name) for name in names)}"
    assumed = sentence(assumptions(swept.target, swept.params, swept.house, names))
    caption = _caption(f"{notes_on(swept.target)} {assumed}", (one.reading for one in figures))
    answer = ""
    if is_level(swept):
        answer = f"With these settings, changing {listing(map(_in_prose, names))} makes no difference."
        answer += "".join(f" {axis.figure.when}" for axis in swept.axes if axis.figure)
    return Report(title, answer, caption, grid, lambda: _records(swept, figures), chart, lambda: swept)


def is_level(swept: Sweep) -> bool:
    first = swept[0]["value"]
    return len(swept) > len(swept.measures) == 1 and all(
        row["value"] == first and row["odds_kind"] != "estimated" for row in swept
    )


def solution_report(solution: Solution, shown: int = 10) -> Report:
    measure, names = solution.measures[0], [axis.name for axis in solution.axes]
    figures = [ShownFigure(_reading(row), measure.is_chance) for row in solution]
    gap = abs(solution[0]["value"] - solution.goal)
    ties = sum(abs(row["value"] - solution.goal) == gap for row in solution) - 1
    goal = f"{decimal(solution.goal * 100, 4)}%" if measure.is_chance else decimal(solution.goal, 4)
    nearest = f"{_where(names, [solution[0][name] for name in names])} ({figures[0]})"
    if not solution.reaches:
        side = "more" if solution.span[0] > solution.goal else "less"
        answer = f"Every value in this range gives {side} than {goal}. The nearest is {nearest}."
    elif gap:
        answer = f"Nearest to {goal} is {nearest}."
    else:
        settings = listing(f"{_in_prose(name)} to {spoken(solution[0][name])}" for name in names)
        answer = f"The goal of {goal} is met by setting {settings} ({figures[0]})."
    if ties:
        answer += f" {plural(ties, 'other is', 'others are')} as near."
    if solution.was_searched and not solution.reaches:
        answer += " Try changing another setting."
    rows = [
        [*(row[name] for name in names), figure]
        for row, figure in zip(solution[:shown], figures, strict=False)
    ]
    swept = sweep_report(solution.sweep, float(solution.goal))
    remarks = [swept.caption]
    if solution.was_searched:
        first, *_, last = solution.axes[0].shown * 2
        remarks.append(f"Every whole value that the rule allows from {first} to {last} was tried.")
    if len(solution) > shown:
        remarks.append(f"In a table, only the {shown} nearest are listed.")
    return swept._replace(
        answer=f"{swept.answer} The answer stays at {figures[0]}." if swept.answer else answer,
        caption=" ".join(remarks),
        grid=Grid([*map(heading, names), measure.label], rows),
        records=lambda: _records(solution, figures),
        data=lambda: solution,
    )


def comparison_report(found: Comparison) -> Report:
    keys = found.keys

    def figures(line: ComparedRow) -> list[ShownFigure]:
        return [ShownFigure(reading, found.is_chance) for reading in line.readings]

    def gap(line: ComparedRow) -> str:
        rough = "\u2248" if any(reading.kind == "estimated" for reading in line.readings) else ""
        if line.is_same:
            return "\u2248same" if line.gap else "same"
        return rough + (points(line.gap) if found.is_chance else decimal(line.gap))

    def by_name(readings: Iterable[Reading]) -> str:
        return "; ".join(
            f"{name}: {ShownFigure(one, False)}" for name, one in zip(found.names, readings, strict=True)
        )

    def records() -> Grid:
        rows = [
            [*line.at, name, figure, figure.reading.kind]
            for line in found.lines
            for name, figure in zip(found.names, figures(line), strict=True)
        ]
        return Grid([*keys, "variant", "value", "odds_kind"], rows)

    def data() -> list[Row]:
        return [
            dict(zip(keys, line.at, strict=True))
            | {
                "values": {
                    name: {"value": one.value, "odds_kind": one.kind}
                    for name, one in zip(found.names, line.readings, strict=True)
                }
            }
            | {"gap": line.gap, "same": line.is_same}
            for line in found.lines
        ]

    rows = [[*line.at, *figures(line), gap(line)] for line in found.lines]
    widest, same = found.widest, found.same
    # A spreadsheet has the caption, and no title.
    reading = "" if found.axes or found.odds else f"Each figure is the {_in_prose(found.label)}."
    nearly = f", to within {float(MAX_REMAINDER):g}," if any(line.gap for line in same) else ""
    answer = f"They are the same{nearly} everywhere." if nearly else "They do not differ at all."
    if widest:
        answer = f"They differ most at {_places(found, widest)}, by {gap(widest[0])}. "
        answer += (
            f"They are the same{nearly} at {_places(found, same)}." if same else "They are nowhere the same."
        )
    elif any(one.kind == "estimated" for line in found.lines for one in line.readings):
        answer = "The estimates show no difference, but cannot prove that there is none."
    if found.odds and all(map(is_scale, found.odds)):
        answer += f" Means: {by_name(map(mean_of, found.odds))}."
        if all(odds.mean_kind != "bounded" for odds in found.odds):
            answer += (
                f" Standard deviations: {by_name(Reading(odds.spread, odds.kind) for odds in found.odds)}."
            )
    return Report(
        f"{found.subject}: {_in_prose(found.label)}, by {listing(map(_in_prose, keys))}",
        answer,
        _caption(
            f"{reading} {of_sides(found.sides, keys if found.axes else ())}",
            (reading for line in found.lines for reading in line.readings),
        ),
        Grid([*map(heading, keys), *found.names, "Gap"], rows),
        records,
        lambda: _comparison_chart(found),
        data,
    )


def _comparison_chart(found: Comparison) -> Spec:
    series = Dimension("", found.names, is_series=True)
    lines = found.lines
    if not found.axes and all(type(line.at[0]) in (int, Fraction, float) for line in lines):
        # A long tail that nobody could see would squeeze the rest into a corner.
        top = max(one.value for line in lines for one in line.readings)
        seen = [at for at, line in enumerate(lines) if any(one.value * 2000 > top for one in line.readings)]
        lines = lines if len(lines) <= _MOST_BARS else lines[seen[0] : seen[-1] + 1]
        lines = lines[:: 1 + len(lines) // 1000]
    dimensions = [Dimension(axis.name, axis.shown) for axis in found.axes] or [
        Dimension(found.keys[0], [line.at[0] for line in lines])
    ]
    plotted = [
        Point([*line.at, name], reading)
        for line in lines
        for name, reading in zip(found.names, line.readings, strict=True)
    ]
    return charts.plot([*dimensions, series], plotted, found.label, found.is_chance)


def _reading(row: Row) -> Reading:
    return Reading(row["value"], row["odds_kind"], row.get("interval"))


def _folded(axes: Sequence[Any], columns: list[str], figures: list[ShownFigure]) -> Grid:
    width = len(columns)
    rows = [
        [*at, *figures[place * width : (place + 1) * width]]
        for place, at in enumerate(product(*(axis.shown for axis in axes)))
    ]
    return Grid([*(heading(axis.name) for axis in axes), *columns], rows)


def _records(rows: Sequence[Row], figures: Sequence[ShownFigure]) -> Grid:
    keys = [key for key in rows[0] if key != "interval"]
    ends = ["low", "high"] if any("interval" in row for row in rows) else []
    cells = [
        [figure if key == "value" else row[key] for key in keys]
        + [end if abs(end) < inf else "" for end in row.get("interval", (inf, inf))][: len(ends)]
        for row, figure in zip(rows, figures, strict=True)
    ]
    return Grid(keys + ends, cells)


def _caption(assumed: str, readings: Iterable[Reading]) -> str:
    readings = list(readings)
    kinds = {reading.kind for reading in readings}
    trusted = "Exact odds."
    if "estimated" in kinds:
        trusted = "Figures marked \u2248 are estimates, because exact odds would take too long."
    elif "bounded" in kinds:
        trusted = f"Bounded odds: {LEFT_OUT}."
    if any(reading.kind == "bounded" and reading.interval for reading in readings):
        trusted += " What is left out could move a mean, so that is given as a bound."
    return f"{assumed.strip()} {trusted}".strip()


def _in_prose(name: str) -> str:
    words = heading(name)
    return words if words[:2].isupper() else words[:1].lower() + words[1:]


def _where(names: Sequence[str], values: Sequence[Any]) -> str:
    return ", ".join(
        f"{_in_prose(name)} = {spoken(value)}" for name, value in zip(names, values, strict=True)
    )


def _places(found: Comparison, lines: list[ComparedRow]) -> str:
    """Neighbouring lines of one numeric key are run together."""
    if len(found.keys) > 1:
        others = f" and {plural(len(lines) - 1, 'other place')}" if len(lines) > 1 else ""
        return _where(found.keys, lines[0].at) + others
    places = {line.at: place for place, line in enumerate(found.lines)}
    runs: list[list[Any]] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if before and type(line.at[0]) is int and places[line.at] == places[before.at] + 1:
            runs[-1].append(line.at[0])
        else:
            runs.append([line.at[0]])
    words = [spoken(run[0]) + (f" to {run[-1]}" if len(run) > 1 else "") for run in runs[:6]]
    if len(runs) > 6:
        words.append(f"{len(runs) - 6} more")
    words = [f'"{one.removesuffix(".")}"' if one.endswith(".") else one for one in words]
    return f"{_in_prose(found.keys[0])} {listing(words)}"
