"""A study's verdict, and the assumption that it most depends on."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from inspect import signature
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.errors import InputError
from hearthrule.lab.comparing import Comparison
from hearthrule.lab.measures import Reading
from hearthrule.studies.mends import Mend
from hearthrule.studies.workings import Workings


class Judgement(NamedTuple):
    """What one set of assumptions comes to."""

    advice: str
    choice: object
    """Equal for two judgements that would have the author do the same."""
    reason: str
    label: str
    figures: Mapping[str, Reading]
    assumed: str
    mend: Callable[[], Mend] | None = None
    """It may be slow, and is wanted only for the assumptions as given."""


class Doubt(NamedTuple):
    """An assumption in words, and a step to take each way from it, or the values to try."""

    words: str
    others: int | tuple[Any, ...]

    def around(self, value: Any) -> tuple[Any, ...]:
        return (value - self.others, value + self.others) if isinstance(self.others, int) else self.others


class Verdict(NamedTuple):
    advice: str
    reason: str
    hinge: str
    """The assumption that it most depends on."""
    caveat: str
    """That, in words."""
    mend: Mend | None
    """The house rules that carry out the advice, if any do."""
    changes: dict[str, Any]
    """Those of its settings that the group does not have yet."""
    is_replaced: bool
    """If so play could not follow the mend, and there are no changes."""
    evidence: Comparison
    """The figures as assumed, and then with one assumption changed at a time."""
    advices: list[str]
    """For each line of the evidence."""
    assumed: str

    @property
    def offer(self) -> str:
        """The changes in words. Only tables by level are mended, and levels that get one figure are told together."""
        parts = []
        for (name, value), group in groupby(
            self.changes.items(), lambda pair: (pair[0].partition(".")[0], pair[1])
        ):
            ends = [end for key, _ in group for end in key.partition(".")[2].split("-")]
            rows = (
                f" at levels {ends[0]} to {ends[-1]}"
                if ends[1:]
                else f" at level {ends[0]}"
                if ends[0]
                else ""
            )
            parts.append(f"{name.replace('_', ' ').replace('-', ' ')} to {spoken(value)}{rows}")
        return "; ".join(parts)


def weigh(
    workings: Workings,
    judge: Callable[..., Judgement],
    doubts: Mapping[str, Doubt],
    given: Sequence[tuple[Parameter, Any]],
) -> Verdict:
    """The hinge is the assumption that most often changes the advice, and of equals, moves the figures most."""
    wanted = signature(judge).parameters
    values = {parameter.name: value for parameter, value in given if parameter.name in wanted}
    own = judge(workings, **values)
    assumed = workings.with_saved(own.assumed)
    tried: dict[str, dict[str, Judgement]] = {}
    for parameter, value in given:
        for typed in doubts[parameter.name].around(value) if parameter.name in doubts else ():
            with suppress(InputError):  # It is past one of the study's limits.
                if (changed := parameter.read(typed)) != value:
                    one = judge(workings, **values | {parameter.name: changed})
                    tried.setdefault(parameter.name, {})[spoken(changed)] = one

    def sway(one: Judgement) -> tuple[bool, float]:
        moves = [abs(float(one.figures[name].value - was.value)) for name, was in own.figures.items()]
        return one.choice != own.choice, max(moves)

    hinge = max(tried, key=lambda name: [*map(fmean, zip(*map(sway, tried[name].values()), strict=True))])
    case, other = max(tried[hinge].items(), key=lambda pair: sway(pair[1]))
    caveat = (
        f"It depends most on {doubts[hinge].words}. If that were {case}, the verdict would be: {other.advice}"
        if other.choice != own.choice
        else f"It stood under every other assumption tried. Its figures depend most on {doubts[hinge].words}."
    )
    rows = {"as assumed": own} | {
        f"{doubts[name].words} is {case}": one for name, cases in tried.items() for case, one in cases.items()
    }
    mend = own.mend() if own.mend else None
    workings.forget()
    is_replaced = bool(mend and workings.is_replaced(mend))
    if is_replaced:
        caveat += " It is not offered for your table, where a rule of your own stands in for this one."
    return Verdict(
        own.advice,
        own.reason,
        hinge,
        caveat,
        mend,
        mend.changes(workings.house) if mend and not is_replaced else {},
        is_replaced,
        workings.tabulate_rows(own.label, "if", {case: one.figures for case, one in rows.items()}),
        [one.advice for one in rows.values()],
        assumed,
    )
