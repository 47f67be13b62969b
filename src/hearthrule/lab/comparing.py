"""`compare`: targets, or variants of one, side by side."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from numbers import Real
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.odds import Odds, check_listable
from hearthrule.engine.outcome.outcomes import order, spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solve.exact import MAX_REMAINDER
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, did_you_mean, listing
from hearthrule.lab.axes import Axis, read_axes
from hearthrule.lab.measures import Measure, Reading
from hearthrule.lab.picks import declared_fields, written_outcomes
from hearthrule.lab.sweeping import measure_of, sweep
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.table_figures import figure_words, is_figure
from hearthrule.targets import HouseRules, Target, find_house, find_target

MAX_VARIANTS = 8

_SORTS = ("yes or no", "a number", "words")


class Variant(NamedTuple):
    """A target with settings of its own."""

    target: Target
    params: Mapping[str, Any] = {}
    house: HouseRules = None
    name: str = ""
    measure: str = ""
    """In place of the comparison's, for a target that calls the same thing by another name."""


class Side(NamedTuple):
    """A variant, with all that it was worked out under."""

    name: str
    target: Rule | Expression
    params: Mapping[str, Any]
    house: House
    named: Collection[str]
    """The settings that are its own, which its name gives."""
    measure: str

    def among(self, names: Iterable[str]) -> dict[str, str]:
        """Those that reach it, each under its own name for it."""
        own = set(map(slug, self.named))
        found = {name_in(self.target, name): name for name in names}
        return {ours: name for ours, name in found.items() if ours and slug(ours) not in own}


class _Readings(NamedTuple):
    at: tuple[Any, ...]
    readings: tuple[Reading, ...]


class ComparedRow(_Readings):
    """One outcome, or one cell of a sweep, with a reading for each variant."""

    @cached_property
    def gap(self) -> Fraction | float:
        values = [reading.value for reading in self.readings]
        return max(values) - min(values)

    @property
    def differs(self) -> bool:
        """By more than bounded odds leave out."""
        return self.gap > (MAX_REMAINDER if any(one.kind == "bounded" for one in self.readings) else 0)

    @property
    def is_same(self) -> bool:
        """Estimates can never show that, and nor can figures that are hardly larger than what was left out."""
        if self.differs or any(one.kind == "estimated" for one in self.readings):
            return False
        return any(self.gap * 1_000 <= max(one.value, -one.value) for one in self.readings)


class Comparison(NamedTuple):
    names: list[str]
    keys: list[str]
    """What each line's `at` holds: the swept names, or the field whose outcomes are listed."""
    lines: list[ComparedRow]
    label: str
    is_chance: bool
    params: Mapping[str, Any]
    odds: Sequence[Odds] = ()
    """Each variant's odds, when outcomes are compared."""
    axes: Sequence[Axis] = ()
    subject: str = ""
    sides: Sequence[Side] = ()

    @property
    def widest(self) -> list[ComparedRow]:
        """Where the variants differ most. It is empty if they never differ."""
        most = max(line.gap for line in self.lines)
        return [line for line in self.lines if line.gap == most and line.differs]

    @property
    def same(self) -> list[ComparedRow]:
        return [line for line in self.lines if line.is_same]

    @property
    def at_least(self) -> "Comparison":
        """The same numbers compared by the chance of each or more."""
        return self._accumulated(-1, "more")

    @property
    def at_most(self) -> "Comparison":
        return self._accumulated(1, "less")

    def _accumulated(self, way: int, word: str) -> "Comparison":
        if not (self.odds and all(odds.is_numeric for odds in self.odds)):
            raise InputError(f"Only outcomes that are numbers have a chance of so much or {word}.")
        lines: list[ComparedRow] = []
        for line in self.lines[::way]:
            above = [one.value for one in lines[-1].readings] if lines else [0] * len(self.odds)
            readings = (
                Reading(one.value + more, one.kind) for one, more in zip(line.readings, above, strict=True)
            )
            lines.append(ComparedRow(line.at, tuple(readings)))
        return self._replace(lines=lines[::way], label=f"Chance of this or {word}", odds=())


def compare(
    *targets: "Target | Variant | tuple[Target, Mapping[str, Any]]",
    of: str | None = None,
    vary: Mapping[str, Any] | None = None,
    measure: str = "",
    over: Mapping[str, Any] | None = None,
    house: HouseRules = None,
    limits: Limits | None = None,
    **params: Any,
) -> Comparison:
    """Compare each outcome's chance or, with `over`, a measure in each cell of a sweep.

    A target may be a pair of a target and its own parameters. `vary` makes a variant for each
    value of one parameter. It, `over` and the other parameters go to every target that has them.
    """
    for name in vary or ():
        if slug(name) in map(slug, params):
            raise InputError(f"{name} is varied, so it cannot be given again.")
    variants = [Variant(*target) if isinstance(target, tuple) else Variant(target) for target in targets]
    found = [find_target(variant.target) for variant in variants]
    for name in [*params, *(over or ()), *(vary or ())]:
        if found and not any(name_in(target, name) for target in found):
            known = [known for target in found for known in _names(target)]
            raise InputError(
                f"None of these has a parameter {name}.{did_you_mean(name, dict.fromkeys(known))}"
            )
    sides = _sides(variants, found, vary or {}, params, find_house(house), measure)
    names = [side.name for side in sides]
    subject = " vs ".join(dict.fromkeys(target.name for target in found))
    if over:
        if of:
            raise InputError("A sweep is compared by a measure. Give that in place of a field.")
        axes, lines, measures = _across(sides, over, limits)
        label = " or ".join(
            dict.fromkeys([measures[0].label, *(_lowered(one, measures[0]) for one in measures)])
        )
        keys = [axis.name for axis in axes]
        return Comparison(names, keys, lines, label, measures[0].is_chance, params, (), axes, subject, sides)
    if measure:
        raise InputError(
            "A measure is compared over some values, such as bonus=0..10. To compare outcomes, name a field."
        )
    field, parts = _comparable(
        sides, [Solver(limits, side.house).odds(side.target, side.params) for side in sides], of
    )
    for part in parts:
        check_listable(part)
    given = dict.fromkeys(outcome for part in parts for outcome in part.tally.weights)
    if all(isinstance(outcome, str) for outcome in given):
        written = [word for side in sides for word in written_outcomes(side.target, side.house)]
        outcomes = [word for word in dict.fromkeys([*written, *given]) if word in given]
    else:
        outcomes = sorted(given, key=order)
    lines = [ComparedRow((outcome,), tuple(_chance(part, outcome) for part in parts)) for outcome in outcomes]
    return Comparison(names, [field], lines, "Chance", True, params, parts, (), subject, sides)


def name_in(target: Rule | Expression, name: str) -> str:
    """What the target calls a setting, or nothing if it has none. One skill serves for a list of skills."""
    if isinstance(target, Rule) and is_figure(name):
        return name if slug(name.partition(".")[0]) in [table.name for table in tables_used(target)] else ""
    lists = (
        [] if isinstance(target, Expression) else [one.name for one in target.parameters if one.kind.is_list]
    )
    known = {slug(own).removesuffix("s"): own for own in lists} | {slug(own): own for own in _names(target)}
    return known.get(slug(name), "")


def _across(
    sides: Sequence[Side], over: Mapping[str, Any], limits: Limits | None
) -> tuple[list[Axis], list[ComparedRow], list[Measure]]:
    """A side that lacks a swept setting stays level along it."""
    axes: dict[str, Axis] = {}
    columns, measures = [], []
    for side in sides:
        own = side.among(over)
        if own:
            values = {ours: over[name] for ours, name in own.items()}
            swept = sweep(
                side.target, side.measure, over=values, house=side.house, limits=limits, **side.params
            )
            measure, readings = (
                swept.measures[0],
                [Reading(row["value"], row["odds_kind"], row.get("interval")) for row in swept],
            )
            for name, axis in zip(own.values(), swept.axes, strict=True):
                if len(axes.setdefault(name, axis).values) != len(axis.values):
                    raise InputError(
                        f"These have different choices of {name}. Give the values to compare.",
                        parameter="over",
                    )
            places = product(*(range(len(axis.values)) for axis in swept.axes))
        else:
            measure = measure_of(side.target, side.measure, side.house)
            readings = [measure.read(Solver(limits, side.house).odds(side.target, side.params))]
            measure.finish()
            places = product()
        measures.append(measure)
        columns.append((list(own.values()), dict(zip(places, readings, strict=True))))
    if missing := [name for name in over if name not in axes]:
        raise InputError(f"{missing[0]} is swept, so it cannot be given again.")
    if len({measure.is_chance for measure in measures}) > 1:
        raise InputError("A chance cannot be compared with a mean. Measure both alike.", parameter="measure")
    lines = []
    for cell in product(*(range(len(axes[name].values)) for name in over)):
        at = dict(zip(over, cell, strict=True))
        read = tuple(column[tuple(at[name] for name in own)] for own, column in columns)
        lines.append(ComparedRow(tuple(axes[name].shown[at[name]] for name in over), read))
    return [axes[name] for name in over], lines, measures


def _lowered(measure: Measure, first: Measure) -> str:
    label = measure.label
    return first.label if label in (first.label, "Chance") else label[0].lower() + label[1:]


def _sides(
    variants: Sequence[Variant],
    targets: Sequence[Rule | Expression],
    vary: Mapping[str, Any],
    shared: Mapping[str, Any],
    house: House,
    measure: str,
) -> list[Side]:
    if len(vary) > 1:
        raise InputError("Vary one parameter at a time.")
    has_several = len({target.name for target in targets}) > 1
    sides: list[Side] = []
    is_varied = False
    for variant, target in zip(variants, targets, strict=True):
        settings = house if variant.house is None else find_house(variant.house)
        plain = Side("", target, {}, settings, variant.params, variant.measure or measure)
        params = {ours: shared[name] for ours, name in plain.among(shared).items()} | dict(variant.params)
        versions = [(dict(variant.params), params, settings)]
        if varied := {ours: vary[name] for ours, name in plain.among(vary).items()}:
            [axis], is_varied = read_axes(target, varied, params, settings), True
            versions = [
                ({**variant.params, axis.name: value}, params, axis.figure.tried(settings, value))
                if axis.figure
                else ({**variant.params, axis.name: value}, {**params, axis.name: value}, settings)
                for value in axis.values[: MAX_VARIANTS + 1]
            ]
        for named, given, under in versions:
            words = [target.name] if has_several else []
            words += [f"{_words(name)}: {spoken(value)}" for name, value in named.items()]
            if variant.house is not None:
                words.append("house rules")
            name = variant.name or ", ".join(words) or f"usual {target.name}"
            if name in (other.name for other in sides):
                name += f" ({sum(other.name.startswith(name) for other in sides) + 1})"
            sides.append(plain._replace(name=name, params=given, house=under, named=named))
    if vary and sides and not is_varied:
        raise InputError(f"{next(iter(vary))} is varied, so it cannot be given again.")
    if not 2 <= len(sides) <= MAX_VARIANTS:
        count = len(sides) if len(sides) < 2 else "more"
        raise InputError(f"A comparison takes from 2 to {MAX_VARIANTS} targets or variants, not {count}.")
    return sides


def _words(name: str) -> str:
    return figure_words(name) if is_figure(name) else name.replace("_", " ").replace("-", " ")


def _names(target: Rule | Expression) -> list[str]:
    return target.names if isinstance(target, Expression) else [item.name for item in target.parameters]


def _comparable(sides: Sequence[Side], whole: Sequence[Odds], field: str | None) -> tuple[str, list[Odds]]:
    """One field of each, all of one sort. Without a name it is the first that they share, or else each one's first."""
    records = [
        list(dict.fromkeys([*odds.fields, *declared_fields(side.target)]))
        for side, odds in zip(sides, whole, strict=True)
        if odds.fields
    ]
    if field and not records:
        raise InputError(f"These outcomes are plain values, with no field {field}.")
    shared = [name for name in next(iter(records), ()) if all(name in fields for fields in records)]
    for name in [field] if field else [*shared, ""]:
        parts = [odds.of(name or odds.fields[0]) if odds.fields else odds for odds in whole]
        sorts = [_sorts(part) for part in parts]
        is_alike = bool(set.intersection(*(one or set(_SORTS) for one in sorts)))
        if is_alike and _share_words(sides, parts):
            return name or " or ".join(dict.fromkeys(fields[0] for fields in records)) or "result", parts
    if is_alike:
        names = listing(dict.fromkeys(side.target.name for side in sides))
        raise InputError(
            f"{names} tell their outcomes in different words, so a table of them would mislead. "
            + (
                _for_a_stand_in(sides)
                or "Pick a setting to compare them across, and what to measure of each."
            )
        )
    gives = dict.fromkeys(
        f"{side.target.name}'s {(field or next(iter(odds.fields), 'result')).replace('_', ' ')} "
        f"is {listing(sorted(sort), 'or')}"
        for side, odds, sort in zip(sides, whole, sorts, strict=True)
        if sort
    )
    raise InputError(
        f"These cannot be compared outcome by outcome: {listing(gives)}. Pick two that give the same sort "
        "of thing, or pick a setting to compare them across, and what to measure of each. "
        f"{_for_a_stand_in(sides)}".rstrip()
    )


def _share_words(sides: Sequence[Side], parts: Sequence[Odds]) -> bool:
    """Whether any two targets can give the same outcome. Numbers, and one target's variants, always compare."""
    words: dict[str, set[str]] = {}
    for side, part in zip(sides, parts, strict=True):
        if _sorts(part) != {"words"}:
            return True
        known = [*part.tally.weights, *written_outcomes(side.target, side.house)]
        words.setdefault(side.target.name, set()).update(slug(spoken(word)) for word in known)
    return len(words) == 1 or any(one & other for one, other in combinations(words.values(), 2))


def _for_a_stand_in(sides: Sequence[Side]) -> str:
    for side in sides:
        instead = hasattr(side.target, "script") and side.target.script.instead
        if instead and any(other.target.name == instead.rule for other in sides):
            return (
                f"To see what {side.target.name} does in place of {instead.rule}, switch it on or off among your "
                "house rules, which gives the party's chances before and after."
            )
    return ""


def _sorts(odds: Odds) -> set[str]:
    flag, number, words = _SORTS
    return {
        flag if isinstance(outcome, bool) else number if isinstance(outcome, Real) else words
        for outcome in odds.tally.weights
        if outcome is not None
    }


def _chance(odds: Odds, outcome: Any) -> Reading:
    if odds.kind == "exact":
        return Reading(odds[outcome], "exact")
    return Reading(float(odds[outcome]), odds.kind, odds.interval(outcome) if odds.trials else None)
