"""What a study works with, and what it gives."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import Parameter, setting_words
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.engine.solver import Solver
from hearthrule.fight.records import Character
from hearthrule.forecast.referees import RuleOdds, rule_odds
from hearthrule.lab.axes import Axis
from hearthrule.lab.comparing import ComparedRow, Comparison
from hearthrule.lab.measures import Measure, Reading
from hearthrule.lab.solving import Solution, solve
from hearthrule.rulebook import find_rule
from hearthrule.rulebook.reach import settings_beneath, tables_used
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
    """Tells what a fight looks up, so that a caption can name it."""

    def __init__(self, entries: Mapping[str, Any], note: Callable[[str], None]) -> None:
        super().__init__(entries)
        self._note = note

    def get(self, name: str, default: Any = None, /) -> Any:
        self._note(name)
        return super().get(name, default)


class Workings:
    def __init__(self, house: House, limits: Limits | None, characters: Sequence[Character]) -> None:
        self._saved = house
        self._settings_used: set[tuple[str, str]] = set()
        self._tables_used: set[str] = set()
        self.house = House(house.defaults, house.tables)
        self.limits = limits or Limits()
        self.characters = characters
        self.mend: Mend | None = None
        """The verdict's, once there is one."""
        self._solver = Solver(limits, self.house)
        self._known: dict[tuple[str, str], Odds] = {}

    def under(self, mend: Mend | None) -> House:
        """The house for a fight."""
        house = mend.applied(self._saved) if mend else self._saved
        mended = mend.places if mend else set()

        def note(section: str) -> None:
            self._settings_used |= {(section, name) for name in house.defaults.get(section, ())} - mended

        return House(_Noted(house.defaults, note), _Noted(house.tables, self._tables_used.add))

    def odds_under(self, mend: Mend | None) -> RuleOdds:
        """The odds of a fight's rolls. What the fight passes to a rule is not taken from the house."""
        house = mend.applied(self._saved) if mend else House(self._saved.defaults, self._saved.tables)
        mended = mend.places if mend else set()

        def odds(rule: Callable[..., Any], params: Mapping[str, Any]) -> Odds:
            unused = mended - self._settings_used
            self._draw_on(as_rule(rule), params)
            self._settings_used -= unused
            return rule_odds(house, rule, *params.items())

        return odds

    def trying(self, mend: Mend) -> "Workings":
        return Workings(mend.applied(self._saved), self.limits, self.characters)

    def set_aside(self, section: str, name: str) -> None:
        """For a saved setting that no figure rests on, as when a duel's `a_style` overrides `style`."""
        self._settings_used.discard((section, name))

    def with_saved(self, assumed: str) -> str:
        """Add each saved setting and table that was drawn on since the last caption."""
        saved = [
            f"Basic's {name}" if rule == SECTION else f"{rule} {setting_words(name, value)}"
            for rule, own in self._saved.defaults.items()
            for name, value in own.items()
            if (rule, name) in self._settings_used
        ]
        saved += [f"your own {name} table" for name in self._saved.tables if name in self._tables_used]
        self.forget()
        if saved:
            assumed += f" House rules: {'; '.join(saved)}."
        return f"{assumed} Your own rules in words are left out." if any(self._saved.own) else assumed

    def forget(self) -> None:
        """What was drawn on so far is no part of the next caption."""
        self._settings_used.clear()
        self._tables_used.clear()

    def _draw_on(self, rule: Rule, given: Collection[str]) -> None:
        settings, tables = _left_open(rule, frozenset(given))
        for one, item in settings:
            self._note(one, item)
        self._tables_used.update(tables)

    def _note(self, rule: Rule, item: Parameter) -> None:
        is_its_own = item.name in self._saved.defaults.get(rule.section, ())
        self._settings_used.add((rule.section if is_its_own else item.follows, item.name))

    def is_replaced(self, mend: Mend) -> bool:
        """Whether play runs one of the group's own rules in its stead, and so could not follow it."""
        return mend.rule in self._saved.own.instead

    def odds(self, rule: str, **params: Any) -> Odds:
        self._draw_on(find_rule(rule), params)
        key = rule, repr(sorted(params.items()))
        if key not in self._known:
            self._known[key] = self._solver.odds(find_target(rule), params)
        return self._known[key]

    def read(self, rule: str, measure: str, **params: Any) -> Reading:
        return Measure(measure).read(self.odds(rule, **params))

    def solve(self, rule: str, measure: str, over: Mapping[str, Any], goal: Any, **params: Any) -> Solution:
        self._draw_on(find_rule(rule), [*over, *params])
        return solve(
            rule, measure, over=over, goal=float(goal), house=self.house, limits=self.limits, **params
        )

    def default(self, rule: str, name: str) -> Any:
        """A parameter's value at this group's table."""
        found = find_rule(rule)
        self._note(found, found.parameters[found.place_of(name)])
        return found.setting(name, self.house)

    def tabulate(
        self, label: str, key: str, values: Iterable[Any], series: Mapping[str, Callable[[Any], Reading]]
    ) -> Comparison:
        """A line for each value and a column for each series. A label that starts with Chance is of chances."""
        listed = list(values)
        lines = []
        for done, value in enumerate(listed):
            self._solver.budget.stage = done, len(listed)
            self._solver.budget.report()
            lines.append(ComparedRow((value,), tuple(read(value) for read in series.values())))
        axis = Axis(key, listed, listed)
        return Comparison(list(series), [key], lines, label, label.startswith("Chance"), {}, axes=[axis])

    def tabulate_rows(self, label: str, key: str, rows: Mapping[str, Mapping[str, Reading]]) -> Comparison:
        """The same, for readings that are taken already."""

        def series(name: str) -> Callable[[str], Reading]:
            return lambda row: rows[row][name]

        return self.tabulate(label, key, rows, {name: series(name) for name in next(iter(rows.values()))})


@cache
def _left_open(rule: Rule, given: frozenset[str]) -> tuple[list[tuple[Rule, Parameter]], list[str]]:
    """The settings and the tables that a rule takes from the house, when it is given these parameters."""
    own = [(rule, item) for item in rule.parameters if item.name not in given]
    return [*own, *settings_beneath(rule)], [table.name for table in tables_used(rule)]


def column(table: Comparison, place: int) -> dict[Any, Any]:
    return {line.at[0]: line.readings[place].value for line in table.lines}
