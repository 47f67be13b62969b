"""The best play as tables short enough to follow: only what matters, with like situations run together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations
from typing import Any, NamedTuple, TypeAlias

from hearthrule.engine.outcome.odds import Choice
from hearthrule.engine.outcome.outcomes import order, spoken
from hearthrule.errors import listing, shorten
from hearthrule.views.grid import heading

MOST_ROWS = 40

_MOST_WORK = 100_000
"""Situations sorted into rows, over all the layouts that are tried."""
_MOST_PAIRED = 4
_CELL = 16
"""Letters that are about as much to read as one more cell."""
_SUM = 9
"""Cells that are about as much to read as a sum is to do."""

Cases: TypeAlias = dict[tuple[Any, ...], frozenset[str]]
"""For each set of values, the options that are best wherever it is met."""
_Rows: TypeAlias = list[tuple[tuple[str, ...], frozenset[str]]]


class PlayTable(NamedTuple):
    title: str
    cells: list[list[str]]
    """Its heading, then rows that end with the option to take. Each situation that can arise fits one row."""
    remark: str = ""


class _Column(NamedTuple):
    name: str
    values: list[Any]
    """One for each situation."""
    is_sum: bool = False

    @property
    def is_numbers(self) -> bool:
        return set(map(type, self.values)) <= {int, Fraction, float}


def play_tables(choices: Sequence[Choice], most_rows: int = MOST_ROWS) -> list[PlayTable]:
    """One for each place where the rule asks."""
    places = by_place(choices)
    return [_table(cases, len(places) > 1, most_rows) for cases in places]


def by_place(choices: Sequence[Choice]) -> list[list[Choice]]:
    places = defaultdict(list)
    for choice in choices:
        places[choice.line, choice.label, tuple(choice.situation)].append(choice)
    return [places[key] for key in sorted(places)]


def place_title(choice: Choice, is_one_of_several: bool) -> str:
    if choice.label:
        return f"Best play at {choice.label!r}"
    if not is_one_of_several:
        return "Best play"
    return f"Best play at line {choice.line}: {shorten(listing(choice.worths, 'or'))}"


def _table(choices: list[Choice], is_one_of_several: bool, most_rows: int) -> PlayTable:
    title, bests = (
        place_title(choices[0], is_one_of_several),
        [frozenset([one.best, *one.as_good]) for one in choices],
    )
    own = [_Column(name, [one.situation[name] for one in choices]) for name in choices[0].situation]
    if _cases(own, bests) is None:
        return PlayTable(
            title, [], "It turns on something that the rule has not named, so no table can show it."
        )
    tried = islice(_layouts(own, bests), max(2, _MOST_WORK // len(choices)))
    columns, rows = min(
        ((columns, _rows(cases, [column.is_numbers for column in columns])) for columns, cases in tried),
        key=lambda layout: _effort(*layout),
    )
    options = list(dict.fromkeys(option for one in choices for option in one.worths))
    cells = [[*words, min(best, key=options.index)] for words, best in rows[:most_rows]]
    head = [*(heading(column.name) for column in columns), "Choose" if columns else "Always choose"]
    remark = f"These are the first {most_rows} of {len(rows):,} rows." if len(rows) > most_rows else ""
    return PlayTable(title, [head, *cells], remark)


def _effort(columns: Sequence[_Column], rows: _Rows) -> int:
    """To read a table, in cells."""
    sums = _SUM * sum(column.is_sum for column in columns)
    return sums + sum(1 + sum(1 + len(cell) // _CELL for cell in words) for words, _ in rows)


def _cases(columns: Sequence[_Column], bests: list[frozenset[str]]) -> Cases | None:
    """`None` if these columns are not enough to tell the best option."""
    cases: Cases = {}
    for best, *values in zip(bests, *(column.values for column in columns), strict=True):
        key = tuple(values)
        cases[key] = cases.get(key, best) & best
        if not cases[key]:
            return None
    return cases


def _layouts(own: list[_Column], bests: list[frozenset[str]]) -> Iterator[tuple[Sequence[_Column], Cases]]:
    """Columns that are enough, in each order. The rule's own names come first, and so win a tie."""
    needed = own
    for column in reversed(own):
        if _cases(fewer := [one for one in needed if one is not column], bests) is not None:
            needed = fewer
    offered = [*own, *_worked_out(needed)]
    for group in (needed, *combinations(offered, 1), *combinations(offered, 2)):
        for columns in islice(permutations(group), 6):
            if (cases := _cases(columns, bests)) is None:
                break
            yield columns, cases


def _worked_out(columns: list[_Column]) -> Iterator[_Column]:
    """What a player can see at a glance: a hand's total or its ends, and two numbers' sum or difference."""
    for name, values, _ in columns:
        if all(type(hand) is tuple and hand and all(type(die) is int for die in hand) for hand in values):
            for word, read in (("total", sum), ("highest", max), ("lowest", min)):
                yield _Column(f"{word} of {name}", [read(hand) for hand in values])
    numbers = [column for column in columns if column.is_numbers]
    for one, other in combinations(numbers[:_MOST_PAIRED], 2):
        pairs = list(zip(one.values, other.values, strict=True))
        yield _Column(f"{one.name} + {other.name}", [a + b for a, b in pairs], is_sum=True)
        yield _Column(f"{one.name} - {other.name}", [a - b for a, b in pairs], is_sum=True)


def _rows(cases: Cases, are_numbers: Sequence[bool]) -> _Rows:
    """Values of the first column share their rows for as long as the other columns are enough without it."""
    if not are_numbers:
        return [((), cases[()])]
    slices: dict[Any, Cases] = defaultdict(dict)
    for key, best in cases.items():
        slices[key[0]][key[1:]] = best
    runs: list[tuple[list[Any], Cases]] = []
    for value in sorted(slices, key=None if are_numbers[0] else order):
        own = slices[value]
        for values, shared in runs[-1:] if are_numbers[0] else runs[-MOST_ROWS:]:
            if all(best & shared.get(rest, best) for rest, best in own.items()):
                values.append(value)
                shared.update({rest: best & shared.get(rest, best) for rest, best in own.items()})
                break
        else:
            runs.append(([value], own))
    if are_numbers[0]:
        names = _ranges([values for values, _ in runs])
    else:
        runs.sort(key=lambda run: len(run[0]))
        names = _lists([values for values, _ in runs])
    return [
        ((name, *words), best)
        for name, (_, shared) in zip(names, runs, strict=True)
        for words, best in _rows(shared, are_numbers[1:])
    ]


def _ranges(runs: list[list[Any]]) -> list[str]:
    if len(runs) == 1:
        return ["any"]
    names = [f"{spoken(run[0])} to {spoken(run[-1])}" if run[1:] else spoken(run[0]) for run in runs]
    if runs[0][1:]:
        names[0] = f"{spoken(runs[0][-1])} or less"
    if runs[-1][1:]:
        names[-1] = f"{spoken(runs[-1][0])} or more"
    return names


def _lists(runs: list[list[Any]]) -> list[str]:
    """The longest is last."""
    if len(runs) == 1:
        return ["any"]
    names = [" or ".join(map(spoken, run)) for run in runs]
    return [*names[:-1], "any other"] if len(runs[-1]) > 2 else names
