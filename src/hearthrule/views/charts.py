"""Chooses and describes a chart for some figures.

Users' text goes only into data and titles, never into a field name or an expression. Series differ in
dash and marker as well as colour, and the colours are safe for colour-blind readers.
"""

import math
import textwrap
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import InputError, shorten
from hearthrule.lab.measures import Reading
from hearthrule.views.grid import ShownFigure, Spec, heading
from hearthrule.views.plain import printable

MAX_MARKS = 20_000
WIDTH = 560
_LABEL_WIDTH = 18

# Okabe and Ito's palette, without its faint yellow.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777", "#8E6C3A"]
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [12, 4], [4, 4], [1, 3], [6, 2, 2, 2]]
_SHAPES = [
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "triangle-down",
    "cross",
    "triangle-left",
    "triangle-right",
]


class Dimension(NamedTuple):
    name: str
    values: Sequence[Any]
    is_series: bool = False
    """Whether its values are things to set against each other, such as variants."""

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(value, Real) and not isinstance(value, bool) for value in self.values)

    def labels(self, wrapped: bool = False) -> dict[Any, str]:
        """Short, and still all different."""
        short = [shorten(printable(spoken(value)), 44) for value in self.values]
        if len(set(short)) < len(short):
            short = [f"{place}. {text}" for place, text in enumerate(short, 1)]
        if wrapped:
            short = [textwrap.fill(text, _LABEL_WIDTH) or text for text in short]
        return dict(zip(self.values, short, strict=True))


class Point(NamedTuple):
    at: Sequence[Any]
    reading: Reading


def plot(
    dimensions: Sequence[Dimension],
    points: Sequence[Point],
    label: str,
    is_chance: bool,
    goal: float | None = None,
) -> Spec:
    """Lines along numbers, bars for choices, and a heat map where both of two dimensions are long."""
    if len(points) > MAX_MARKS:
        raise InputError(
            f"That is past the limit of {MAX_MARKS:,} figures in a chart. Sweep in larger steps, or export a table."
        )
    places = [place for place, one in enumerate(dimensions) if len(one.values) > 1] or [0]
    places.sort(
        key=lambda at: (
            dimensions[at].is_series,
            not dimensions[at].is_numeric,
            len(dimensions[at].values) <= 4,
        )
    )
    rest = sorted(places[1:], key=lambda at: not dimensions[at].is_series)
    if len(rest) > 2 or (len(rest) == 2 and len(dimensions[rest[1]].values) > 12):
        raise InputError(
            "A chart shows up to three things that vary, the third with at most 12 values. Export a table instead."
        )
    roles = dict(zip(("x", "series", "panel"), [places[0], *rest], strict=False))
    x, series = dimensions[places[0]], dimensions[rest[0]] if rest else None
    is_heat = bool(
        series
        and not series.is_series
        and len(series.values) > (4 if series.is_numeric and x.is_numeric else 8)
    )
    is_numeric = x.is_numeric
    is_line = is_numeric and len(x.values) > 2
    has_bars = not (is_line or is_heat)
    labels = {role: dimensions[place].labels(has_bars and role == "x") for role, place in roles.items()}
    values = []
    for at, reading in points:
        record: dict[str, Any] = {role: labels[role][at[place]] for role, place in roles.items()}
        record |= {
            "y": float(reading.value),
            "text": brief(reading, is_chance) if is_heat else str(ShownFigure(reading, is_chance)),
        }
        if is_numeric:
            record["number"] = float(at[places[0]])
        if reading.interval and reading.kind == "estimated":
            record["low"], record["high"] = reading.interval
        values.append(record)
    y = {
        "field": "y",
        "type": "quantitative",
        "title": label,
        "axis": {"format": "~%" if is_chance else ",.6~f", "tickCount": 6},
    }
    lowest, highest = min(record["y"] for record in values), max(record["y"] for record in values)
    if is_line and highest > lowest > 0.7 * highest:
        y["scale"] = {"zero": False}
    if is_heat and series:
        spec = _heat_map(x, series, y, values)
    else:
        spec = _lines(x, series, y, goal) if is_line else _bars(x, series, y, goal)
    if "panel" in roles:
        panel = dimensions[roles["panel"]]
        facet = {"field": "panel", "title": heading(panel.name), "sort": list(labels["panel"].values())}
        spec = {"facet": facet, "columns": 1, "spec": spec, "resolve": {"axis": {"x": "independent"}}}
    return {"data": {"values": values}, **spec}


def histogram(name: str, rows: Sequence[tuple[str, float, float]]) -> Spec:
    """The chance of each number or range, and under it the chance of at least that."""
    labels = [label for label, _, _ in rows]
    values = [{"x": label, "y": chance, "at_least": at_least} for label, chance, at_least in rows]
    is_long = max(map(len, labels[1:-1] or labels)) * len(labels) > 75
    axis: Spec = {"labelAngle": -50 if is_long else 0, "labelOverlap": "parity", "labelSeparation": 4}
    axis["values"] = labels[:: math.ceil(len(labels) / (10 if is_long else 20))]
    x = {"field": "x", "type": "ordinal", "sort": labels, "title": heading(name), "axis": axis}

    def panel(mark: Spec, field: str, title: str, height: int) -> Spec:
        y = {"field": field, "type": "quantitative", "title": title, "axis": {"format": "~%", "tickCount": 5}}
        return {"width": WIDTH, "height": height, "mark": mark, "encoding": {"x": x, "y": y}}

    bars = panel({"type": "bar", "color": COLOURS[0]}, "y", "Chance", 190)
    curve = panel(
        {"type": "line", "color": COLOURS[1], "point": {"color": COLOURS[1]}},
        "at_least",
        "Chance of this or more",
        140,
    )
    return {"data": {"values": values}, "vconcat": [bars, curve]}


def stacked(specs: Sequence[Spec]) -> Spec:
    scales = dict.fromkeys(("color", "shape", "strokeDash"), "independent")
    return (
        specs[0] if len(specs) == 1 else {"vconcat": list(specs), "spacing": 28, "resolve": {"scale": scales}}
    )


def narrowed(spec: Any) -> Any:
    """The same chart for a phone: half as wide, so that its type need not shrink."""
    if isinstance(spec, list):
        return list(map(narrowed, spec))
    if not isinstance(spec, dict):
        return spec
    sizes = {"width": 0.48, "height": 0.75, "gradientLength": 0.8, "fontSize": 0.73}
    made = {
        key: value if key == "data" else value * sizes[key] if key in sizes else narrowed(value)
        for key, value in spec.items()
    }
    if spec.get("layer", [{}])[0].get("mark") == "bar":
        made["width"], made["height"] = 170, spec["height"]
    return made


def brief(reading: Reading, is_chance: bool) -> str:
    value = float(reading.value)
    if not is_chance:
        text = f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"
    else:
        text = "<1%" if 0 < value < 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"
    return ("\u2248" if reading.kind == "estimated" else "") + text


def _by_series(series: Dimension, channel: str, choices: Sequence[Any]) -> Spec:
    """More series than colours come in pairs, which share a colour."""
    names = list(series.labels().values())
    paired = len(names) > len(COLOURS)
    picks = [
        choices[(at if not paired else at // 2 if channel == "color" else at % 2) % len(choices)]
        for at in range(len(names))
    ]
    return {
        "field": "series",
        "type": "nominal",
        "title": heading(series.name) or None,
        "scale": {"domain": names, "range": picks},
    }


def _goal_layers(goal: float | None, channel: str) -> list[Spec]:
    if goal is None:
        return []
    place = {
        "data": {"values": [{"goal": goal}]},
        "encoding": {channel: {"field": "goal", "type": "quantitative"}},
    }
    words = {"x": 4, "dy": -7, "align": "left"} if channel == "y" else {"y": -6}
    return [
        {**place, "mark": {"type": "rule", "strokeDash": [4, 4]}},
        {**place, "mark": {"type": "text", "text": "goal", **words}},
    ]


def _lines(x: Dimension, series: Dimension | None, y: Spec, goal: float | None) -> Spec:
    axis: Spec = {"format": ",.6~f", "grid": False}
    axis |= (
        {"values": list(map(float, x.values))}
        if len(x.values) <= 26
        else {"tickMinStep": int(all(value % 1 == 0 for value in x.values))}
    )
    along = {
        "field": "number",
        "type": "quantitative",
        "title": heading(x.name),
        "axis": axis,
        "scale": {"zero": False, "nice": False, "padding": 10},
    }
    shared = {
        "x": along,
        "y": y,
        "color": _by_series(series, "color", COLOURS) if series else {"value": COLOURS[0]},
    }
    dashes = {"strokeDash": _by_series(series, "strokeDash", _DASHES)} if series else {}
    shapes = {"shape": _by_series(series, "shape", _SHAPES)} if series else {}
    layers = [
        {"mark": {"type": "line", "strokeWidth": 2}, "encoding": shared | dashes},
        {"mark": "rule", "encoding": {**shared, "y": {**y, "field": "low"}, "y2": {"field": "high"}}},
    ]
    if len(x.values) <= 40:
        layers.append(
            {"mark": {"type": "point", "filled": True, "size": 45, "opacity": 1}, "encoding": shared | shapes}
        )
    return {"width": WIDTH, "height": 300, "layer": layers + _goal_layers(goal, "y")}


def _bars(x: Dimension, series: Dimension | None, y: Spec, goal: float | None) -> Spec:
    labels = list(x.labels(wrapped=True).values())
    # The title stands above the labels, where none of them can run under it.
    axis: Spec = {
        "labelExpr": "split(datum.label, '\\n')",
        "titleAngle": 0,
        "titleAlign": "right",
        "titleX": -7,
        "titleY": -6,
    }
    deepest = max(label.count("\n") for label in labels)
    axis["labelOffset"] = {"expr": "-6.5 * (length(split(datum.label, '\\n')) - 1)"}
    shared = {
        "y": {"field": "x", "type": "nominal", "title": heading(x.name), "sort": labels, "axis": axis},
        "x": y,
    }
    colour = _by_series(series, "color", COLOURS) if series else {"value": COLOURS[0]}
    text = {"text": {"field": "text"}}
    if series:
        shared["yOffset"] = {"field": "series", "sort": list(series.labels().values())}
    layers = [
        {"mark": "bar", "encoding": {**shared, "color": colour}},
        {"mark": {"type": "text", "align": "left", "dx": 4}, "encoding": shared | text},
    ]
    row = max(20 * len(series.values) if series else 28, 18 + 14 * deepest)
    return {
        "width": WIDTH - 120,
        "height": min(3000, max(60, len(labels) * row)),
        "layer": layers + _goal_layers(goal, "x"),
    }


def _heat_map(x: Dimension, rows: Dimension, y: Spec, values: Sequence[Spec]) -> Spec:
    def side(dimension: Dimension, field: str, order: int) -> Spec:
        labels = list(dimension.labels().values())[::order]
        axis = {
            "labelAngle": 0,
            "values": labels[:: math.ceil(len(labels) / 22)],
            "labelOverlap": True,
            "domain": False,
            "ticks": False,
        }
        return {
            "field": field,
            "type": "ordinal",
            "title": heading(dimension.name),
            "scale": {"domain": labels},
            "axis": axis,
        }

    shared = {"x": side(x, "x", 1), "y": side(rows, "series", -1 if rows.is_numeric else 1)}
    legend = {"format": y["axis"]["format"], "gradientLength": 260, "titleLimit": WIDTH}
    colour = {
        "field": "y",
        "type": "quantitative",
        "title": y["title"],
        "scale": {"scheme": "cividis"},
        "legend": legend,
    }
    layers = [{"mark": "rect", "encoding": {**shared, "color": colour}}]
    if len(x.values) <= 16 and len(rows.values) <= 30:
        low, high = min(record["y"] for record in values), max(record["y"] for record in values)
        for record in values:
            record["ink"] = "white" if record["y"] < (low + high) / 2 else "black"
        ink = {"text": {"field": "text"}, "fill": {"field": "ink", "scale": None}}
        layers.append({"mark": {"type": "text", "fontSize": 11}, "encoding": {**shared, **ink}})
    return {"width": WIDTH, "height": max(160, min(480, 28 * len(rows.values))), "layer": layers}
