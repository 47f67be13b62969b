"""`Odds`: the chance of each outcome, and how far that can be trusted."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.outcomes import field_value, fields_of, order, spoken
from hearthrule.engine.outcome.tail import Cut, Tail
from hearthrule.engine.outcome.tally import Tally
from hearthrule.errors import InputError, listing, quote

OddsKind: TypeAlias = Literal["exact", "bounded", "estimated"]

_Z_95 = 1.959963984540054

MAX_ROWS = 100_000
MAX_LISTED = 100_000_000
"""Characters in a list of every outcome with its fraction."""


class Choice(NamedTuple):
    """The best option in one situation."""

    label: str
    situation: Mapping[str, Any]
    """The values that tell it from the other times that this choice is made."""
    best: str
    worths: Mapping[str, Fraction]
    """For each option, the mean of what the aim measures, if all later choices are the best."""
    as_good: Sequence[str] = ()
    """Other options that may stand for the best. One of equal worth is left out if play might then never end."""
    line: int = 0
    """Where the rule asks."""


class ChoicesMade(NamedTuple):
    """How a rule's choices were made."""

    words: str
    choices: Sequence[Choice] = ()
    is_proved: bool = True
    """False if play with no fixed end was followed only until going further made no difference."""


class Odds(Mapping[Any, Fraction]):
    """A mapping from outcome to chance. An outcome that cannot happen has a chance of 0."""

    def __init__(
        self,
        tally: Tally,
        unlisted: Sequence[tuple[Any, int]] = (),
        mean: Fraction | None = None,
        play: ChoicesMade | None = None,
    ) -> None:
        """`unlisted` holds outcomes with a `Tail` in them, and their weights. They make a mean exact."""
        self.tally = tally
        self._unlisted = unlisted
        self._known_mean = mean
        self.play = play
        self._kind: OddsKind | None = None

    @property
    def choices(self) -> Sequence[Choice]:
        """For a rule with an aim, the best option in each situation."""
        return self.play.choices if self.play else ()

    @cached_property
    def _outcomes(self) -> list[Any]:
        weights = self.tally.weights
        return sorted(weights) if set(map(type, weights)) <= {int, bool} else sorted(weights, key=order)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return len(self.tally.weights)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self.tally.weights

    def __getitem__(self, outcome: Any) -> Fraction:
        weights, total, _ = self.tally
        if (
            outcome not in weights
            and self.fields
            and not fields_of(outcome)
            and not isinstance(outcome, tuple)
        ):
            raise InputError(
                f"These outcomes are records. Pick a field first: .of({self.fields[0]!r})[{quote(outcome)}]."
            )
        return Fraction(weights.get(outcome, 0), total)

    def get(self, outcome: Any, default: Any = None) -> Any:
        return self[outcome] if outcome in self.tally.weights else default

    def __repr__(self) -> str:
        shown = [f"{spoken(outcome)}: {float(self[outcome]):.2%}" for outcome in self._outcomes[:8]]
        more = [f"and {len(self) - 8:,} more"] if len(self) > 8 else []
        return f"<{self.kind} odds {'; '.join(shown + more)}>"

    @property
    def kind(self) -> OddsKind:
        # Not a `cached_property`, whose lock would slow the one reading that a sweep's cell takes.
        if self._kind is None:
            weights, total, advice = self.tally
            is_exact = sum(weights.values()) == total and (not self.play or self.play.is_proved)
            self._kind = "estimated" if advice else "exact" if is_exact else "bounded"
        return self._kind

    @property
    def remainder(self) -> Fraction:
        """The chance that bounded odds leave unlisted. Each listed chance is at most this much too low."""
        return Fraction(self.tally.total - sum(self.tally.weights.values()), self.tally.total)

    @property
    def trials(self) -> int | None:
        return self.tally.total if self.tally.advice else None

    @property
    def advice(self) -> str:
        """Why the odds are an estimate, and how to make them exact."""
        return self.tally.advice

    @property
    def fields(self) -> tuple[str, ...]:
        return fields_of(next(iter(self.tally.weights), None))

    def of(self, field: str | int) -> "Odds":
        """The odds of one field of the outcome."""

        def pick(outcome: Any) -> Any:
            return field_value(outcome, field)

        listed, unlisted = [(pick(outcome), weight) for outcome, weight in self.tally.distinct()], []
        for outcome, weight in self._unlisted:
            try:
                value = pick(outcome)
            except (Cut, InputError):
                continue
            try:
                hash(value)
            except Cut:
                unlisted.append((value, weight))
            else:
                listed.append((value, weight))
        values, weights = zip(*listed, strict=True)
        return Odds(
            Tally.of(Branches(values, weights, self.tally.total), self.advice), unlisted, play=self.play
        )

    def map(self, function: Callable[[Any], Any]) -> "Odds":
        """The odds of a function of the outcome."""
        return Odds(self.tally.map(function), play=self.play)

    def chance(self, test: Callable[[Any], object]) -> Fraction:
        """The chance that the outcome passes a test."""
        return Fraction(
            sum(weight for outcome, weight in self.tally.distinct() if test(outcome)), self.tally.total
        )

    def at_least(self, number: float | Fraction) -> Fraction:
        return self._numbers.chance(lambda outcome: outcome >= number)

    def at_most(self, number: float | Fraction) -> Fraction:
        return self._numbers.chance(lambda outcome: outcome <= number)

    def interval(self, outcome: Any) -> tuple[float, float]:
        """Where the true chance lies: for an estimate, with 95% confidence (Wilson's interval)."""
        chance = float(self[outcome])
        if not (trials := self.trials):
            return chance, chance + float(self.remainder)
        # Half a trial's allowance each way keeps the interval honest when trials are few.
        return _wilson(chance - 0.5 / trials, trials, -1), _wilson(chance + 0.5 / trials, trials, 1)

    @cached_property
    def is_numeric(self) -> bool:
        outcomes = self.tally.weights
        kinds = set(map(type, outcomes))
        if float in kinds and not all(math.isfinite(one) for one in outcomes if type(one) is float):
            return False
        return all(issubclass(kind, Real) for kind in kinds)

    @property
    def mean(self) -> Fraction | float:
        """A `Fraction` if it is exact, and otherwise a float. Yes counts as 1 and no as 0.

        A bounded mean counts nothing for the outcomes that are left unlisted: see `mean_interval`.
        """
        mean, kind = self._numbers._mean
        return mean if kind == "exact" else _as_float(mean)

    @property
    def mean_kind(self) -> OddsKind:
        return self._numbers._mean[1]

    @property
    def mean_interval(self) -> tuple[float, float]:
        """For an estimate, the 95% interval of the mean. A bounded one has an open end, or two.

        However rare the unlisted outcomes are, they can be large enough to move a mean by any amount. They
        are taken only to have the sign of those that are listed, and to be yes or no if those all are.
        """
        mean = _as_float(self.mean)
        if self.mean_kind == "bounded":
            listed = self._numbers.tally.weights
            if set(map(type, listed)) == {bool}:
                return mean, mean + float(self._numbers.remainder)
            return mean if min(listed) >= 0 else -math.inf, mean if min(listed) < 0 >= max(
                listed
            ) else math.inf
        if self.mean_kind == "estimated" and (trials := self.trials) and (spread := self.spread):
            # Few trials call for Student's t, and a lopsided spread for more again: both to first order.
            counts = self._numbers.tally.weights.items()
            skew = (
                abs(sum(((_as_float(outcome) - mean) / spread) ** 3 * count for outcome, count in counts))
                / trials
            )
            reach = (
                _Z_95
                + (_Z_95**3 + _Z_95) / (4 * trials)
                + skew * (2 * _Z_95**2 + 1) / (6 * math.sqrt(trials))
            )
            half = reach * spread / math.sqrt(trials - 1)
            # A count's mean is never negative, however few the trials.
            seen = self._numbers.tally.weights
            return (
                max(0.0, mean - half) if min(seen) >= 0 else mean - half,
                min(1.0, mean + half) if set(map(type, seen)) == {bool} else mean + half,
            )
        return mean, mean

    @property
    def variance(self) -> Fraction | float:
        weights = self._numbers.tally.weights
        listed = sum(weights.values())
        first = sum(_exactly(outcome) * weight for outcome, weight in weights.items())
        second = sum(_exactly(outcome) ** 2 * weight for outcome, weight in weights.items())
        variance = Fraction(second * listed - first**2, listed**2)
        return variance if self._numbers.kind == "exact" else _as_float(variance)

    @property
    def spread(self) -> float:
        """The standard deviation."""
        return math.sqrt(_as_float(self.variance))

    def percentile(self, percent: float) -> Any:
        """The lowest outcome that at least this per cent of rolls come to or stay under."""
        if not 0 <= percent <= 100:
            raise InputError(f"A percentile is from 0 to 100, not {quote(percent)}.")
        numbers = self._numbers
        weights, total, _ = numbers.tally
        wanted, reached = math.ceil(Fraction(str(percent)) * total / 100), 0
        for outcome in numbers:
            reached += weights[outcome]
            if reached >= wanted:
                return outcome
        raise InputError("These outcomes have no highest, so that percentile is not known.")

    @property
    def median(self) -> Any:
        return self.percentile(50)

    @property
    def mode(self) -> Any:
        """The likeliest outcome, and of equals the first."""
        return max(self, key=self.tally.weights.__getitem__)

    @cached_property
    def _only_field(self) -> "Odds | None":
        return self.of(self.fields[0]) if len(self.fields) == 1 else None

    @property
    def _numbers(self) -> "Odds":
        """These odds if they are of numbers, or those of a record's only field."""
        if self._only_field is not None:
            return self._only_field._numbers
        if self.fields:
            raise InputError(f"Pick a field first, with .of(...): {listing(self.fields, 'or')}.")
        if not self.is_numeric:
            raise InputError("These outcomes are not all numbers, so they have no mean, order or spread.")
        return self

    @cached_property
    def _mean(self) -> tuple[Fraction, OddsKind]:
        if self._known_mean is not None:
            return self._known_mean, "exact"
        weights, total, _ = self.tally
        numbers = weights if set(map(type, weights)) == {int} else map(_exactly, weights)
        weighted = sum(map(operator.mul, numbers, weights.values()))
        tails = [(value, weight) for value, weight in self._unlisted if type(value) is Tail]
        if tails and sum(weights.values()) + sum(weight for _, weight in tails) == total:
            return Fraction(weighted + sum(value.mean * weight for value, weight in tails), total), "exact"
        return Fraction(weighted, total), self.kind


def check_listable(odds: Odds, as_table: bool = True) -> None:
    """Odds that are quick to find can take far longer to write out, and a table's rows cost most."""
    size = len(odds) * (70 + odds.tally.total.bit_length() * 6 // 10)
    if as_table and len(odds) > MAX_ROWS:
        limit = f"{MAX_ROWS:,} rows"
    elif size > MAX_LISTED:
        limit = f"{MAX_LISTED // 10**6} MB of fractions"
    else:
        return
    raise InputError(
        f"Listing these {len(odds):,} outcomes would pass the limit of {limit}. "
        "Ask for less: one field, or a test such as 1000d100 >= 51000."
    )


def _wilson(share: float, trials: int, side: int) -> float:
    if not 0 < share < 1:
        return float(share >= 1)
    pull = _Z_95**2 / trials
    return (share + pull / 2 + side * math.sqrt(pull * (share * (1 - share) + pull / 4))) / (1 + pull)


def _exactly(number: Any) -> Fraction | int:
    return number if type(number) is int else Fraction(number)


def _as_float(number: Fraction | float) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
