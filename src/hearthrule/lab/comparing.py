"""`compare`: targets, or variants of one, side by side."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.odds import Odds, check_listable
from hearthrule.engine.outcome.outcomes import order, spoken
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solve.exact import MAX_REMAINDER
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, did_you_mean, listing
from hearthrule.lab.axes import Axis, read_axes
from hearthrule.lab.measures import Reading
from hearthrule.lab.sweeping import sweep
from hearthrule.targets import HouseRules, Target, find_house, find_target

MAX_VARIANTS = 8


class Variant(NamedTuple):
    """A target with settings of its own."""

    target: Target
    params: Mapping[str, Any] = {}
    house: HouseRules = None
    name: str = ""


class Line(NamedTuple):
    """One outcome, or one cell of a sweep, with a reading for each variant."""

    at: tuple[Any, ...]
    readings: tuple[Reading, ...]

    @property
    def gap(self) -> Fraction | float:
        values = [reading.value for reading in self.readings]
        return max(values) - min(values)

    @property
    def is_same(self) -> bool:
        """Estimates can never show that two things are the same."""
        kinds = {reading.kind for reading in self.readings}
        return "estimated" not in kinds and self.gap <= (MAX_REMAINDER if "bounded" in kinds else 0)


class Comparison(NamedTuple):
    names: list[str]
    keys: list[str]
    """What each line's `at` holds: the swept names, or the field whose outcomes are listed."""
    lines: list[Line]
    label: str
    is_chance: bool
    params: Mapping[str, Any]
    odds: Sequence[Odds] = ()
    """Each variant's odds, when outcomes are compared."""
    axes: Sequence[Axis] = ()
    subject: str = ""

    @property
    def widest(self) -> list[Line]:
        """Where the variants differ most. It is empty if they never differ."""
        most = max(line.gap for line in self.lines)
        return [line for line in self.lines if line.gap == most and not line.is_same]

    @property
    def same(self) -> list[Line]:
        return [line for line in self.lines if line.is_same]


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

    A target may be a pair of a target and its own parameters. `vary` makes a variant of each
    target for each value of one parameter. Other parameters go to every target that has them.
    """
    for name in vary or ():
        if slug(name) in map(slug, params):
            raise InputError(f"{name} is varied, so it cannot be given again.")
    variants = _variants(targets, vary or {}, find_house(house))
    names = [variant.name for variant in variants]
    found = [find_target(variant.target) for variant in variants]
    subject = " vs ".join(dict.fromkeys(target.name for target in found))
    for name in [*params, *(over or ())]:
        if not any(_has(target, name) for target in found):
            known = [known for target in found for known in _names(target)]
            raise InputError(
                f"None of these has a parameter {name}.{did_you_mean(name, dict.fromkeys(known))}"
            )
    settings = [
        {
            name: value
            for name, value in params.items()
            if _has(target, name) and slug(name) not in map(slug, variant.params)
        }
        | dict(variant.params)
        for target, variant in zip(found, variants, strict=True)
    ]
    if over:
        if of:
            raise InputError("A sweep is compared by a measure. Give that in place of a field.")
        sweeps = [
            sweep(target, measure, over=over, house=variant.house, limits=limits, **own)
            for target, variant, own in zip(found, variants, settings, strict=True)
        ]
        axes, first = sweeps[0].axes, sweeps[0].measures[0]
        if any(
            len(other) != len(sweeps[0]) or other.measures[0].is_chance != first.is_chance for other in sweeps
        ):
            raise InputError(
                "These cannot be compared: they do not give the same kind of measure in the same cells."
            )
        lines = [
            Line(
                tuple(rows[0][axis.name] for axis in axes),
                tuple(Reading(row["value"], row["odds_kind"], row.get("interval")) for row in rows),
            )
            for rows in zip(*sweeps, strict=True)
        ]
        return Comparison(
            names,
            [axis.name for axis in axes],
            lines,
            first.label,
            first.is_chance,
            params,
            axes=axes,
            subject=subject,
        )
    if measure:
        raise InputError(
            "A measure is compared over some values, such as bonus=0..10. To compare outcomes, name a field."
        )
    whole = [
        Solver(limits, find_house(variant.house)).odds(target, own)
        for target, variant, own in zip(found, variants, settings, strict=True)
    ]
    field, parts = _comparable(whole, of)
    for part in parts:
        check_listable(part)
    # Words stay in the order that the rule gives them, which is usually worst to best.
    outcomes = list(dict.fromkeys(outcome for part in parts for outcome in part.tally.weights))
    if not all(isinstance(outcome, str) for outcome in outcomes):
        outcomes.sort(key=order)
    lines = [Line((outcome,), tuple(_chance(part, outcome) for part in parts)) for outcome in outcomes]
    return Comparison(names, [field], lines, "Chance", True, params, odds=parts, subject=subject)


def _variants(targets: Sequence[Any], vary: Mapping[str, Any], house: HouseRules) -> list[Variant]:
    variants = [Variant(*target) if isinstance(target, tuple) else Variant(target) for target in targets]
    if len(vary) > 1:
        raise InputError("Vary one parameter at a time.")
    if vary:
        axes = [
            read_axes(find_target(variant.target), vary, variant.params, find_house(house))[0]
            for variant in variants
        ]
        variants = [
            variant._replace(params={**variant.params, axis.name: value})
            for variant, axis in zip(variants, axes, strict=True)
            for value in axis.values
        ]
    if not 2 <= len(variants) <= MAX_VARIANTS:
        raise InputError(
            f"A comparison takes from 2 to {MAX_VARIANTS} targets or variants, not {len(variants)}."
        )
    titles = [find_target(variant.target).name for variant in variants]
    named: list[Variant] = []
    for title, variant in zip(titles, variants, strict=True):
        words = [
            f"{name.replace('_', ' ').replace('-', ' ')}: {spoken(value)}"
            for name, value in variant.params.items()
        ]
        words += ["house rules"] * (variant.house is not None)
        name = variant.name or ", ".join([title] * (len(set(titles)) > 1) + words) or f"usual {title}"
        repeats = (
            sum(other.name.startswith(name) for other in named)
            if name in (other.name for other in named)
            else 0
        )
        named.append(
            variant._replace(
                name=f"{name} ({repeats + 1})" if repeats else name, house=variant.house or house
            )
        )
    return named


def _names(target: Rule | Expression) -> list[str]:
    return target.names if isinstance(target, Expression) else [item.name for item in target.parameters]


def _has(target: Rule | Expression, name: str) -> bool:
    return slug(name) in map(slug, _names(target))


def _comparable(whole: Sequence[Odds], field: str | None) -> tuple[str, list[Odds]]:
    """One field of each. Without a name it is the first that the records share, or each one's only field."""
    records = [odds.fields for odds in whole if odds.fields]
    if field and not records:
        raise InputError(f"These outcomes are plain values, with no field {field}.")
    if not field and any(len(fields) > 1 for fields in records):
        shared = [name for name in records[0] if all(name in fields for fields in records)]
        if not shared:
            raise InputError(f"These share no field. They have {listing(map(listing, records), 'against')}.")
        field = shared[0]
    parts = [odds.of(field or odds.fields[0]) if odds.fields else odds for odds in whole]
    return field or (records[0][0] if records else "result"), parts


def _chance(odds: Odds, outcome: Any) -> Reading:
    if odds.kind == "exact":
        return Reading(odds[outcome], "exact")
    return Reading(float(odds[outcome]), odds.kind, odds.interval(outcome) if odds.trials else None)
