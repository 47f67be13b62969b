"""Results as plain data, and as JSON."""

import json
import math
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hearthrule.engine.outcome.outcomes import fields_of, order, spoken
from hearthrule.engine.roll.account import Step
from hearthrule.engine.roll.result import Roll

if TYPE_CHECKING:
    from hearthrule.engine.outcome.odds import Odds

_MOST_INDENTED = 1_000_000
_AS_THEY_ARE = frozenset({int, str, bool, type(None)})


def to_json(data: object) -> str:
    """Indenting takes many times the memory, so a text too long for a person to read goes without."""
    ready = plain(data)
    text = json.dumps(ready, allow_nan=False)
    return text if len(text) > _MOST_INDENTED else json.dumps(ready, indent=2)


def plain(value: Any) -> Any:
    """Records become objects, tuples lists and fractions numbers. What JSON lacks becomes text."""
    if type(value) in _AS_THEY_ARE:
        return value
    if type(value) is float and math.isfinite(value):
        return value
    if type(value) is dict:
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return spoken(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 or abs(value) > 10**300 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if fields := fields_of(value):
        return {name: plain(getattr(value, name)) for name in fields}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list | set | frozenset):
        return [
            plain(item) for item in (value if isinstance(value, tuple | list) else sorted(value, key=order))
        ]
    return str(value)


def roll_data(roll: Roll) -> dict[str, Any]:
    return {
        "outcome": roll.outcome,
        "verdict": roll.verdict,
        "faces": roll.faces,
        "decisions": roll.decisions,
        "steps": [_step_data(step) for step in roll.steps],
    }


def _step_data(step: Step) -> dict[str, Any]:
    data = step._asdict()
    data["dice"] = [
        {"label": term.label or step.label, **die._asdict()}
        for term in data.pop("terms")
        for die in term.dice
    ]
    return data


def odds_data(odds: "Odds") -> dict[str, Any]:
    from hearthrule.engine.outcome.odds import check_listable
    from hearthrule.engine.outcome.rounding import fraction

    check_listable(odds, as_table=False)
    data: dict[str, Any] = {"kind": odds.kind, "remainder": odds.remainder}
    if odds.trials:
        data |= {"trials": odds.trials, "advice": odds.advice}
    numbers = odds.of(odds.fields[0]) if len(odds.fields) == 1 else odds
    if numbers.is_numeric:
        mean = numbers.mean
        data |= {"mean": mean, "mean_kind": numbers.mean_kind, "spread": numbers.spread}
        if isinstance(mean, Fraction):
            data["mean_fraction"] = fraction(mean)
        else:
            data["mean_interval"] = numbers.mean_interval
    if odds.play:
        data |= {"play": odds.play.words, "choices": odds.choices}
    data["outcomes"] = [
        {"outcome": outcome, "probability": float(chance), "fraction": fraction(chance)}
        | ({"interval": odds.interval(outcome)} if odds.trials else {})
        for outcome, chance in odds.items()
    ]
    return data
