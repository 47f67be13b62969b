"""A measure turns odds into one number: a chance, a mean, a median or a spread."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from numbers import Real
from typing import Any, Literal, NamedTuple, get_args, get_origin

from hearthrule.dice.arithmetic import OPERATORS
from hearthrule.engine.outcome.odds import Odds, OddsKind
from hearthrule.engine.outcome.outcomes import field_value, fields_of, spoken
from hearthrule.engine.rule.kinds import Flag, Unfit, slug
from hearthrule.engine.rule.kinds import Real as RealKind
from hearthrule.errors import InputError, did_you_mean, listing, quote

_SPELLINGS = {"==": "=", "\u2265": ">=", "\u2264": "<=", "\u2260": "!="}
_TEST = re.compile("(.*?)(>=|<=|!=|==|[=<>\u2264\u2265\u2260])(.*)", re.DOTALL)
_SUMMARY = re.compile(r"(mean|median|spread)(?:\((.*)\))?", re.IGNORECASE)
_WHOLE_OUTCOME = ("", "result", "total", "outcome")
_WORDS = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}


class Reading(NamedTuple):
    value: Fraction | float
    """A `Fraction` if it is exact."""
    kind: OddsKind
    interval: tuple[float, float] | None = None


def mean_of(odds: Odds) -> Reading:
    return Reading(odds.mean, odds.mean_kind, None if odds.mean_kind == "exact" else odds.mean_interval)


class Measure:
    """`hit`, `rounds`, `winner=predator`, `hits>=2`, `median(rounds)`. A plain outcome needs no field."""

    def __init__(self, text: str, returns: Any = None, outcomes: Iterable[Any] = ()) -> None:
        """`returns` is the record that the rule declares, against which a value can be checked at once.

        `outcomes` are words that it is known to give, even if no roll here comes to them.
        """
        if not isinstance(text, str):
            raise InputError(f'A measure is text, such as "hit" or "winner=predator", not {quote(text)}.')
        self.text = text.strip()
        self.field, self.comparison, self.wanted, self.summary = self.text, "", "", "mean"
        if summary := _SUMMARY.fullmatch(self.text):
            self.summary, self.field = summary[1].lower(), (summary[2] or "").strip()
        elif test := _TEST.fullmatch(self.text):
            self.field, self.wanted = test[1].strip(), test[3].strip()
            self.comparison = _SPELLINGS.get(test[2], test[2])
        self.is_chance = bool(self.comparison)
        self._words_seen: set[str] = set()
        self._words_known = {slug(spoken(outcome)) for outcome in outcomes}
        declared = getattr(returns, "__annotations__", {}).get(self.field.lower())
        self._is_checked = self.comparison in ("=", "!=") and get_origin(declared) is Literal
        if self._is_checked:
            self._refuse_unknown_word([slug(spoken(option)) for option in get_args(declared)])

    @property
    def label(self) -> str:
        """In words. Whether a bare field is a chance or a mean is known once it has been read."""
        field = self.field.replace("_", " ") or "result"
        if self.comparison in ("=", "!=") and self.wanted.endswith((".", "!", "?")):
            return f'Chance of {"" if self.comparison == "=" else "anything but "}"{self.wanted.removesuffix(".")}"'
        if self.comparison:
            return f"Chance that {field} {_WORDS[self.comparison]} {self.wanted}"
        if self.is_chance:
            return "Chance" if self.field.lower() in _WHOLE_OUTCOME else f'Chance of "{field}"'
        return f"{self.summary.capitalize()} {field}"

    def read(self, odds: Odds) -> Reading:
        try:
            return self._read(odds)
        except InputError as error:  # `concerning` would slow each cell of a sweep.
            error.parameter = "measure"
            raise

    def _read(self, odds: Odds) -> Reading:
        if len(odds) < 50 and odds.kind == "exact" and self.summary == "mean":
            weighted = sum([weight * self.score(outcome) for outcome, weight in odds.tally.weights.items()])
            return Reading(Fraction(weighted, odds.tally.total), "exact")
        field = self._field_among(odds.fields)
        part = odds.of(field) if odds.fields or field.isdecimal() else odds
        if self.comparison or not part.is_numeric or type(next(iter(part.tally.weights))) is bool:
            part = part.map(self._score_value)
        if self.summary != "mean":
            number = part.median if self.summary == "median" else part.spread
            return Reading(
                Fraction(number) if part.kind == "exact" and self.summary == "median" else float(number),
                part.kind,
            )
        if self.is_chance:
            return Reading(part.mean, part.mean_kind, part.interval(1) if part.trials else None)
        return mean_of(part)

    def finish(self) -> None:
        """A word that no outcome ever took is more likely a slip than a chance of 0."""
        if self._words_seen and not self._is_checked and slug(self.wanted) not in self._words_known:
            self._refuse_unknown_word(sorted(self._words_seen))

    def _refuse_unknown_word(self, known: list[str]) -> None:
        if slug(self.wanted) not in known:
            raise InputError(
                f"{self.field or 'The result'} is never {quote(self.wanted)}.{did_you_mean(self.wanted, known)}",
                parameter="measure",
            )

    def _field_among(self, fields: tuple[str, ...]) -> str:
        if self.field.lower() in _WHOLE_OUTCOME and self.field.lower() not in fields:
            if len(fields) > 1:
                raise InputError(f"Say what to measure: {listing(fields, 'or')}.")
            self.field = fields[0] if fields else self.field
        elif not fields and not self.field.isdecimal():
            raise InputError(
                f"There is no field {quote(self.field)}. Measure result, or a test such as result>=10."
            )
        return self.field

    def score(self, outcome: Any) -> Any:
        fields = fields_of(outcome)
        field = self._field_among(fields)
        return self._score_value(field_value(outcome, field) if fields or field.isdecimal() else outcome)

    def _score_value(self, value: Any) -> Any:
        if self.comparison:
            return int(self._passes(value))
        if not isinstance(value, Real) or (isinstance(value, float) and not math.isfinite(value)):
            example = f"{self.field or 'result'}{'>=30' if value is None else '=' + spoken(value)}"
            raise InputError(f"{self.field or 'The result'} is not always a number. Try a chance: {example}.")
        self.is_chance = isinstance(value, bool) and self.summary == "mean"
        return int(value) if isinstance(value, int) else Fraction(value)  # type: ignore[call-overload]  # a float or a Fraction

    def _passes(self, value: Any) -> bool:
        is_equality = self.comparison in ("=", "!=")
        if isinstance(value, Real) and not (is_equality and slug(self.wanted) == "none"):
            kind = Flag() if isinstance(value, bool) else RealKind(Fraction)
            try:
                return bool(OPERATORS[self.comparison](value, kind.read(self.wanted)))  # type: ignore[arg-type]
            except Unfit:
                raise InputError(
                    f"In the measure {self.text}, {quote(self.wanted)} must be {kind.wanted}."
                ) from None
        if not is_equality:
            if value is None:
                return False
            raise InputError(
                f"{self.field or 'The result'} is not a number, so it can be tested only with = or !=."
            )
        if value is not None and not isinstance(value, Real):
            self._words_seen.add(slug(spoken(value)))
        return (slug(spoken(value)) == slug(self.wanted)) == (self.comparison == "=")
