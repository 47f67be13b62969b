"""Chooses values to try for a setting, when none are given."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from hearthrule.api import odds, roll
from hearthrule.budget import Limits
from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import DiceText, Flag, FreeText, OneOf, Real, Whole, plain_signs
from hearthrule.engine.rule.parameters import Parameter, fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, LineError
from hearthrule.lab.axes import read_axes
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.rulebook.table_figures import is_figure

_DICE = ("1d3", "1d4", "1d6", "1d8", "1d10", "1d12")
_HALVES = (0, Fraction(1, 2), 1, Fraction(3, 2), 2)
_SHORT_RANGE = 40
_BRIEFLY = Limits(seconds=0.05)


class Dial(NamedTuple):
    """A setting that turns by whole numbers. In `Pim +2, Brand +0` it is the first number that turns."""

    parameter: Parameter
    now: int
    before: str = ""
    after: str = ""
    is_signed: bool = False

    def at(self, number: int) -> int | str:
        if not (self.before or self.after):
            return number
        return f"{self.before}{number:{'+' if self.is_signed else ''}}{self.after}"

    def allowed(self, numbers: Sequence[int]) -> list[int]:
        kind = self.parameter.kind.alternatives[0]
        least = 0 if isinstance(kind, FreeText) and self.now >= 0 else None
        return [
            one for one in numbers if (least is None or one >= least) and fits(self.parameter, self.at(one))
        ]

    def within(self, reach: int) -> list[int]:
        """The numbers that near the present one, or all of a short range."""
        kind = self.parameter.kind.alternatives[0]
        if isinstance(kind, Whole) and kind.high - kind.low <= _SHORT_RANGE:
            return self.allowed(range(kind.low, kind.high + 1))
        return self.allowed(range(self.now - reach, self.now + reach + 1))


def dial_for(parameter: Parameter, typed: str) -> Dial | None:
    """`typed` is the setting's present value, or empty if it has none."""
    kind, text = parameter.kind.alternatives[0], plain_signs(typed)
    if isinstance(kind, Flag | OneOf | NameFrom | Real) or _holds_dice(parameter, text):
        return None
    if isinstance(kind, Whole):
        text = text.replace(",", "")
    if found := re.search(r"[-+]?[0-9]{1,9}(?![0-9])", text):
        before, after = text[: found.start()], text[found.end() :]
        return Dial(parameter, int(found[0]), before, after, found[0][0] in "+-")
    if text or kind.is_list or type(kind) is FreeText:
        return None
    return Dial(parameter, min(max(0, kind.low), kind.high) if isinstance(kind, Whole) else 0)


def values_to_try(parameter: Parameter, typed: str, house: House, few: bool = False) -> list[Any]:
    """All of its choices, or values near the present one. `few` are as many as can be compared."""
    kind = parameter.kind.alternatives[0]
    if dial := dial_for(parameter, typed):
        step = 5 if parameter.name.endswith("speed") else 2 if few else 1
        near = sorted(
            range(dial.now - 10 * step, dial.now + 11 * step, step), key=lambda one: abs(one - dial.now)
        )
        return [dial.at(number) for number in sorted(dial.allowed(near)[: 3 if few else 11])]
    values: list[Any]
    if isinstance(kind, Flag):
        values = [False, True]
    elif isinstance(kind, OneOf):
        values = list(kind.options)
    elif isinstance(kind, NameFrom):
        values = list(kind.table.under(house).names)
    elif isinstance(kind, Real):
        now = Real(Fraction).read(typed) if typed and fits(parameter, typed) else 0
        values = [str((now or 1) * share) for share in _HALVES]
    elif _holds_dice(parameter, typed):
        values = list(_DICE) if typed in _DICE or f"1{typed}" in _DICE else [typed, *_DICE]
    else:
        values = [typed] if typed else []
    start = max(0, min(values.index(typed) - 1, len(values) - 4)) if typed in values else 0
    return values[start : start + 4] if few else values


def workable(
    target: Rule | Expression, over: Mapping[str, Any], params: Mapping[str, Any], house: House
) -> dict[str, Any]:
    """The same, less any value in a list that the rule refuses, such as an even number of stages.

    Values that were typed as text are left alone. So is a list of which none works, for the sweep to say why.
    """
    lists = {
        name: values for name, values in over.items() if isinstance(values, list) and not is_figure(name)
    }
    if not lists:
        return dict(over)
    if typed := {name: values for name, values in over.items() if name not in lists and not is_figure(name)}:
        params = {**params, **{axis.name: axis.values[0] for axis in read_axes(target, typed, params, house)}}

    def works(values: Sequence[Any], by_odds: bool = False) -> bool:
        attempt = partial(odds, limits=_BRIEFLY) if by_odds else partial(roll, seed=0)
        try:
            attempt(target, house=house, **{**params, **dict(zip(lists, values, strict=True))})
        except InputError as error:
            # An aim cannot be estimated, so its odds may fail just for lack of time.
            return by_odds and bool(getattr(target, "aim", None)) and not isinstance(error, LineError)
        return True

    first, *rest = lists.values()
    others = list(product(*rest))
    passed = {(at, other): works((value, *other)) for at, value in enumerate(first) for other in others}
    kept = [at for at in range(len(first)) if any(passed[at, other] for other in others)]
    common = [other for other in others if all(passed[at, other] for at in kept)]
    if not (kept and common):
        return dict(over)
    columns = [
        [first[at] for at in kept],
        *(list(dict.fromkeys(column)) for column in zip(*common, strict=True)),
    ]
    if isinstance(target, Rule) and not target.is_shipped:
        # It may fail on just a few rolls, as when a bonus takes them past its last row. Only odds find those,
        # and they cost too much to ask of every value, so each list is cut back from its ends.
        middle = [column[len(column) // 2] for column in columns]
        for at, column in enumerate(columns):
            for end in (0, -1):
                while column[1:] and not works([*middle[:at], column[end], *middle[at + 1 :]], by_odds=True):
                    del column[end]
    return {**over, **dict(zip(lists, columns, strict=True))}


def _holds_dice(parameter: Parameter, typed: str) -> bool:
    takes_dice = any(isinstance(kind, DiceText) for kind in parameter.kind.alternatives)
    return takes_dice and not re.fullmatch(r"([-+]?[0-9]{1,9})?", plain_signs(typed))
