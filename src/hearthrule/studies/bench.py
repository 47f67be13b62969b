"""What a study works with, and what it gives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.solver import Solver
from hearthrule.fight.records import Character
from hearthrule.lab.axes import Axis
from hearthrule.lab.comparing import Comparison, Line
from hearthrule.lab.measures import Measure, Reading
from hearthrule.lab.solving import Solution, solve
from hearthrule.rulebook import find_rule
from hearthrule.rulebook.slots import SECTION
from hearthrule.studies.mends import Mend
from hearthrule.targets import find_target


class Finding(NamedTuple):
    question: str
    answer: str
    """Worked out from the evidence, so that it stays true when the assumptions change."""
    evidence: Comparison
    assumed: str


class _Noted(dict[str, Any]):
    """Notes what the rules look up, so that a caption can name it."""

    def __init__(self, entries: Mapping[str, Any], asked: set[str]) -> None:
        super().__init__(entries)
        self._asked = asked

    def get(self, name: str, default: Any = None, /) -> Any:
        self._asked.add(name)
        return super().get(name, default)


class Bench:
    def __init__(self, house: House, limits: Limits | None, characters: Sequence[Character]) -> None:
        self._saved = house
        self._rules_asked: set[str] = set()
        self._tables_asked: set[str] = set()
        self.house = self.under(None)
        self.limits = limits or Limits()
        self.characters = characters
        self.mend: Mend | None = None
        """The verdict's, once there is one."""
        self._solver = Solver(limits, self.house)
        self._known: dict[tuple[str, str], Odds] = {}

    def under(self, mend: Mend | None) -> House:
        house = mend.applied(self._saved) if mend else self._saved
        return House(_Noted(house.defaults, self._rules_asked), _Noted(house.tables, self._tables_asked))

    def trying(self, mend: Mend) -> "Bench":
        return Bench(mend.applied(self._saved), self.limits, self.characters)

    def with_saved(self, assumed: str) -> str:
        """Add each saved setting and table that the study has drawn on so far."""
        saved = [
            f"Basic's {name}" if rule == SECTION else f"{rule} {name.replace('_', ' ')} {spoken(value)}"
            for rule, own in self._saved.defaults.items()
            for name, value in own.items()
            if rule in self._rules_asked
        ]
        saved += [f"your own {name} table" for name in self._saved.tables if name in self._tables_asked]
        if saved:
            assumed += f" House rules, where not set here: {'; '.join(saved)}."
        return f"{assumed} Your own rules in words are left out." if any(self._saved.own) else assumed

    def is_replaced(self, mend: Mend) -> bool:
        """Whether play runs one of the group's own rules in its stead, and so could not follow it."""
        return mend.rule in self._saved.own.instead

    def odds(self, rule: str, **params: Any) -> Odds:
        key = rule, repr(sorted(params.items()))
        if key not in self._known:
            self._known[key] = self._solver.odds(find_target(rule), params)
        return self._known[key]

    def read(self, rule: str, measure: str, **params: Any) -> Reading:
        return Measure(measure).read(self.odds(rule, **params))

    def solve(self, rule: str, measure: str, over: Mapping[str, Any], goal: Any, **params: Any) -> Solution:
        return solve(
            rule, measure, over=over, goal=float(goal), house=self.house, limits=self.limits, **params
        )

    def default(self, rule: str, name: str) -> Any:
        """A parameter's value at this group's table."""
        return find_rule(rule).setting(name, self.house)

    def tabulate(
        self, label: str, key: str, values: Iterable[Any], series: Mapping[str, Callable[[Any], Reading]]
    ) -> Comparison:
        """A line for each value and a column for each series. A label that starts with Chance is of chances."""
        listed = list(values)
        lines = []
        for done, value in enumerate(listed):
            self._solver.budget.stage = done, len(listed)
            self._solver.budget.report()
            lines.append(Line((value,), tuple(read(value) for read in series.values())))
        axis = Axis(key, listed, listed)
        return Comparison(list(series), [key], lines, label, label.startswith("Chance"), {}, axes=[axis])

    def tabulate_rows(self, label: str, key: str, rows: Mapping[str, Mapping[str, Reading]]) -> Comparison:
        """The same, for readings that are taken already."""

        def series(name: str) -> Callable[[str], Reading]:
            return lambda row: rows[row][name]

        return self.tabulate(label, key, rows, {name: series(name) for name in next(iter(rows.values()))})


def column(table: Comparison, place: int) -> dict[Any, Any]:
    return {line.at[0]: line.readings[place].value for line in table.lines}
