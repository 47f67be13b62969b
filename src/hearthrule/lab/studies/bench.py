"""What a study works with, and what it gives."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.rule.house import House
from hearthrule.engine.solver import Solver
from hearthrule.lab.axes import Axis
from hearthrule.lab.comparing import Comparison, Line
from hearthrule.lab.measures import Measure, Reading
from hearthrule.rulebook import find_rule
from hearthrule.targets import find_target


class Finding(NamedTuple):
    question: str
    answer: str
    """Worked out from the evidence, so that it stays true when the assumptions change."""
    evidence: Comparison
    assumed: str


class Bench:
    def __init__(self, house: House, limits: Limits | None) -> None:
        self.house = house
        self._solver = Solver(limits, house)

    def odds(self, rule: str, **params: Any) -> Odds:
        return self._solver.odds(find_target(rule), params)

    def read(self, rule: str, measure: str, **params: Any) -> Reading:
        return Measure(measure).read(self.odds(rule, **params))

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


def column(table: Comparison, place: int) -> dict[Any, Any]:
    return {line.at[0]: line.readings[place].value for line in table.lines}
