"""The weight of each outcome. Equal numbers are one outcome, but records that only compare equal are not."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Number
from typing import Any, NamedTuple

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.outcomes import fields_of

_PLAIN = frozenset({int, str, type(None)})


class Tally(NamedTuple):
    """Weights out of a total. An estimate's weights are counts of trials, and it has advice."""

    weights: Mapping[Any, int]
    total: int
    advice: str = ""

    @classmethod
    def of(cls, branches: Branches, advice: str = "") -> "Tally":
        values, weights, total = branches
        merged = dict(zip(values, weights))  # noqa: B905 (once for each cell of a sweep)
        if len(merged) == len(values):
            return cls(merged, total, advice)
        kinds = set(map(type, values))
        if kinds <= _PLAIN or kinds == {bool}:
            merged = dict.fromkeys(merged, 0)
            for value, weight in zip(values, weights, strict=True):
                merged[value] += weight
            return cls(merged, total, advice)
        return cls(_Apart(zip(values, weights, strict=True)), total, advice)

    def distinct(self) -> Iterable[tuple[Any, int]]:
        """Each outcome as the rule gave it, with False apart from 0."""
        return self.weights.given if isinstance(self.weights, _Apart) else self.weights.items()

    def map(self, function: Callable[[Any], Any]) -> "Tally":
        pairs = list(self.distinct())
        values, weights = [function(value) for value, _ in pairs], [weight for _, weight in pairs]
        return Tally.of(Branches(values, weights, self.total), self.advice)


class _Apart(Mapping[Any, int]):
    """`Heal(1)` equals `Damage(1)` if both are named tuples, so a plain dict would make one of them."""

    def __init__(self, given: Iterable[tuple[Any, int]]) -> None:
        self.given = list(given)
        self._entries: dict[Any, list[Any]] = {}
        for value, weight in self.given:
            entry = self._entries.setdefault(_likeness(value), [value, 0])
            entry[1] += weight
            if type(entry[0]) is bool:
                entry[0] = value

    def __iter__(self) -> Iterator[Any]:
        return (value for value, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, outcome: Any) -> int:
        if entry := self._entries.get(_likeness(outcome)):
            return int(entry[1])
        is_record = fields_of(outcome) or not isinstance(outcome, tuple)
        if is_record or not (
            weight := sum(weight for value, weight in self._entries.values() if value == outcome)
        ):
            raise KeyError(outcome)
        return int(weight)


def _likeness(value: Any) -> Any:
    if type(value) in _PLAIN or isinstance(value, Number):
        return value
    fields = fields_of(value)
    parts = value if isinstance(value, tuple) else [getattr(value, name) for name in fields]
    try:
        hash(key := (type(value), value, *map(_likeness, parts)))
    except TypeError:
        return type(value), value, repr(value)
    return key
