"""The slow things that the page asks for. They are answered in another process."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import cycle
from typing import Any, NamedTuple

from hearthrule.api import odds, roll
from hearthrule.budget import Limits
from hearthrule.campaign.campaign import Campaign
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.forecast.difference import Difference
from hearthrule.forecast.verdict import Forecast, forecast
from hearthrule.lab.comparing import Comparison, Variant, compare, name_in
from hearthrule.lab.measures import Measure
from hearthrule.lab.picks import seen_measures, written_outcomes
from hearthrule.lab.solving import Solution, solve
from hearthrule.lab.sweeping import sweep
from hearthrule.lab.trying import workable
from hearthrule.rulebook.table_figures import find_figure
from hearthrule.studies import study
from hearthrule.studies.verdicts import Verdict
from hearthrule.views import reports
from hearthrule.views.best_play import play_tables
from hearthrule.views.bins import is_scale
from hearthrule.views.card import card_svg
from hearthrule.views.charts import narrowed
from hearthrule.views.exports import export
from hearthrule.views.grid import Report
from hearthrule.views.render import chart_svg, converted
from hearthrule.views.studies import study_reports
from hearthrule.views.titles import caption
from hearthrule.web.library import Library

_MOST_ROWS = 300
_MOST_OUTCOMES = 120
"""Past this many, the figures under a chart are of ranges."""
_ONE_TABLE = ("csv", "tsv", "json")
_MOST_CHARTS = 2
"""An outcome's later fields are shown as tables, so that the charts keep up with the settings."""
_FORECAST, _ROUGH_FORECAST = (1_000, 1.5), (400, 0.1)
"""The fights to play and the seconds to take, so that it is there before the next tap."""
_CHANGE, _ROUGH_CHANGE = (2_000, 1.5), (400, 0.2)
"""The same, for each of the six figures that show what a change of rules does."""


class Question(NamedTuple):
    mode: str
    """`odds`, `roll`, `sweep`, `solve`, `goal`, `compare`, `measures`, `middle`, `study`, `card`, `forecast` or `change`."""
    targets: Sequence[str]
    params: dict[str, Any]
    over: Mapping[str, Any] = {}
    vary: Mapping[str, Any] = {}
    figures: Mapping[str, Any] = {}
    """Tables' figures to try in place of the group's."""
    others: Mapping[str, Any] = {}
    """The later targets' own settings, where they cannot share the first's."""
    measures: Sequence[str] = ("",)
    """One for each target."""
    goal: str = ""
    narrow: bool = False
    ending: str = ""
    """Asks for a file in this format."""


class Panel(NamedTuple):
    title: str
    answer: str = ""
    caption: str = ""
    svg: str = ""
    cells: Sequence[Sequence[str]] = ()
    numeric: Sequence[int] = ()
    lines: Sequence[str] = ()
    remark: str = ""
    best: dict[str, str] = {}  # noqa: RUF012
    """The values that solve found."""
    verdict: Verdict | None = None


def answer(
    question: Question, campaign: Campaign, library: Library, limits: Limits
) -> list[Panel] | bytes | Forecast | list[Difference] | dict[str, bool] | str:
    mode, params = question.mode, question.params
    if mode == "change":
        entry = campaign.store.entry(params["number"])
        trials, seconds = _ROUGH_CHANGE if params["is_rough"] else _CHANGE
        return (
            campaign.change_in_chances(entry, limits._replace(seconds=seconds), usual=trials) if entry else []
        )
    if mode == "forecast":
        trials, seconds = _ROUGH_FORECAST if params["is_rough"] else _FORECAST
        situation = campaign.situation(question.targets[0])._replace(watch=params["watch"])
        return forecast(situation, limits=limits._replace(seconds=seconds), usual=trials)
    if mode == "study":
        return _study(question, campaign, limits)
    with campaign.look() as play:
        house = play.saved_house
        targets = [library.find(play.ledger, text) for text in question.targets]
    for name, value in question.figures.items():
        assert isinstance(targets[0], Rule)
        house = find_figure(targets[0], name, house).tried(house, value)
    shared: dict[str, Any] = {"house": house, "limits": limits}
    best = {}
    if mode == "card":
        rules = [target for target in targets if isinstance(target, Rule)]
        return converted(card_svg(rules, house, params["title"], params["paper"], limits), question.ending)
    if mode == "measures":
        return seen_measures(odds(targets[0], **shared, **params))
    if mode == "middle":
        median = Measure(f"median({question.measures[0]})").read(odds(targets[0], **shared, **params))
        return str(round(median.value))
    if mode == "roll":
        *lines, verdict = str(roll(targets[0], house=house, **params)).splitlines() or [""]
        return [
            Panel(
                f"A trial roll of {targets[0].name}",
                verdict,
                f"{caption(targets[0], params, house)} It is not kept in the journal.".strip(),
                lines=lines,
            )
        ]
    if mode == "compare":
        compared = _compared(question, targets, house, limits)
        shown = [reports.comparison_report(compared)]
        if compared.odds and all(map(is_scale, compared.odds)) and question.ending not in _ONE_TABLE:
            shown += map(reports.comparison_report, (compared.at_least, compared.at_most))
    elif mode == "sweep":
        over = workable(targets[0], question.over, params, house)
        shown = [reports.sweep_report(sweep(targets[0], question.measures[0], over=over, **shared, **params))]
    elif mode in ("solve", "goal"):
        over = workable(targets[0], question.over, params, house)
        solution = solve(targets[0], question.measures[0], over=over, goal=question.goal, **shared, **params)
        if mode == "goal":
            return _goal_in_reach(solution, question.goal)
        if solution.reaches and not reports.is_level(solution):
            best = {axis.name: _typed(solution[0][axis.name]) for axis in solution.axes}
        shown = [reports.solution_report(solution)]
    else:
        found = odds(targets[0], **shared, **params)
        if not question.ending:
            return odds_panels(targets[0], found, params, house, question.narrow)
        shown = shown_odds(targets[0], found, params, house)
    if question.ending:
        return export(shown, question.ending)
    return [
        _panel(one, question.narrow, place < _MOST_CHARTS)._replace(best=best)
        for place, one in enumerate(shown)
    ]


def shown_odds(
    target: Rule | Expression, found: Odds, params: Mapping[str, Any], house: House, **shown: Any
) -> list[Report]:
    words, written = caption(target, params, house), written_outcomes(target, house)
    return reports.odds_reports(found, f"Odds of {target.name}", words, written=written, **shown)


def odds_panels(
    target: Rule | Expression, found: Odds, params: Mapping[str, Any], house: House, narrow: bool
) -> list[Panel]:
    play = [Panel(title, cells=cells, remark=remark) for title, cells, remark in play_tables(found.choices)]
    if len(found) == 1 and found.kind == "exact":
        *lines, last = spoken(found.mode).splitlines() or [""]
        words = f"{caption(target, params, house)} No roll can change this."
        return [
            Panel(target.name, "" if lines else last, words, lines=[*lines, last] if lines else []),
            *play,
        ]
    shown = shown_odds(target, found, params, house, most=_MOST_OUTCOMES)
    return [*(_panel(one, narrow, place < _MOST_CHARTS) for place, one in enumerate(shown)), *play]


def _compared(
    question: Question, targets: Sequence[Rule | Expression], house: House, limits: Limits
) -> Comparison:
    asked = {**question.vary, **question.over}
    for target in targets:
        params = {ours: value for name, value in question.params.items() if (ours := name_in(target, name))}
        names = {ours: name for name in asked if (ours := name_in(target, name))}
        if target is not targets[0]:
            params |= _own(target, question.others)
            names = {ours: name for ours, name in names.items() if ours not in question.others}
        kept = workable(target, {ours: asked[name] for ours, name in names.items()}, params, house)
        asked |= {names[ours]: values for ours, values in kept.items()}
    for name in question.vary:
        if isinstance(asked[name], list) and len(asked[name]) == 1:
            only = f"only {name.replace('_', ' ')} {spoken(asked[name][0])}"
            raise InputError(
                f"The other settings allow {only}, so there is nothing to compare.", parameter=name
            )
    variants = [
        Variant(target, _own(target, question.others) if place else {}, measure=measure)
        for place, (target, measure) in enumerate(zip(targets, cycle(question.measures)))
    ]
    vary, over = ({name: asked[name] for name in names} for names in (question.vary, question.over))
    return compare(*variants, vary=vary, over=over, house=house, limits=limits, **question.params)


def _own(target: Rule | Expression, params: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if name_in(target, name)}


def _goal_in_reach(solution: Solution, asked: str) -> str:
    """The one asked for, or else a round one midway. There is none if the setting makes no difference."""
    if solution.span[0] == solution.span[1]:
        return ""
    if solution.reaches:
        return asked
    scale, unit = (100, "%") if solution.measures[0].is_chance else (1, "")
    low, high = (float(end * scale) for end in solution.span)
    middles = (f"{(low + high) / 2:.{places}f}" for places in range(5))
    return next((middle + unit for middle in middles if low <= float(middle) <= high), "")


def _typed(value: Any) -> str:
    return str(value) if isinstance(value, Fraction | float) else spoken(value)


def _study(question: Question, campaign: Campaign, limits: Limits) -> list[Panel] | bytes:
    with campaign.look() as play:
        house, party = play.house, [one for one in play.party if not one.dead]
    found = study(question.targets[0], house=house, limits=limits, characters=party, **question.params)
    verdict, *findings = shown = study_reports(found)
    if question.ending:
        return export(shown, question.ending)
    first = _panel(verdict, question.narrow, drawn=False)._replace(verdict=found.verdict)
    return [first, *(_panel(one, question.narrow, drawn=True) for one in findings)]


def _panel(report: Report, narrow: bool, drawn: bool) -> Panel:
    grid, svg = report.grid, ""
    remark = (
        f"The table shows {_MOST_ROWS} of {len(grid.rows):,} rows. Download it for the rest."
        if len(grid.rows) > _MOST_ROWS
        else ""
    )
    try:
        spec = report.chart() if drawn else None
    except InputError as error:
        spec, remark = None, f"{error} {remark}"
    if spec:
        # The page's policy allows no style attribute, and its own sheet colours the chart for either theme.
        svg = chart_svg(narrowed(spec) if narrow else spec, background="transparent", narrow=narrow)
        svg = re.sub(r'(<\w+ [^<>]*?) style="[^"<>]*"', r"\1", svg)
    cells = grid._replace(rows=grid.rows[:_MOST_ROWS]).as_text()
    return Panel(
        report.title, report.answer, report.caption, svg, cells, grid.numeric_columns(), remark=remark
    )
