"""One figure in a table, such as `fighter-multiples.13-15`, which can be tried and saved like a parameter."""

from typing import Any, NamedTuple

from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, concerning, did_you_mean, quote
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.shipped_tables import Shelved


class TableFigure(NamedTuple):
    table: Shelved[Any]
    row: str
    column: Parameter

    @property
    def key(self) -> str:
        """Its name within its table. A table's only column of figures needs no name."""
        return self.row if len(self.table.columns) == 1 else f"{self.row}.{self.column.name}"

    @property
    def name(self) -> str:
        return f"{self.table.name}.{self.key}"

    @property
    def when(self) -> str:
        """A sentence for one who changed it to no effect."""
        if self.table.serves:
            return f"That figure counts only for {self.table.serves} {self.row}."
        return f"That figure counts only when the settings lead to its row, {self.row}."

    def parameter(self, house: House) -> Parameter:
        """Its default is the figure that the group's table has now."""
        built = self.table.under(house)
        value = getattr(built.rows[self.table.place_of(built, self.row)], self.column.name)
        return self.column._replace(name=self.name, default=value, about="")

    def tried(self, house: House, value: Any) -> House:
        """The same house, but for this figure."""
        with concerning(self.name):
            built = self.table.with_figure(self.table.under(house), self.key, value)
        return House(house.defaults, {**house.tables, self.table.name: built}, house.own)


def is_figure(name: str) -> bool:
    """No parameter has a dot in its name."""
    return "." in name


def figure_words(name: str) -> str:
    """`weapons.sword.to_hit` is `weapons (sword, to hit)`."""
    table, _, rest = name.partition(".")
    return f"{table.replace('-', ' ')} ({rest.replace('.', ', ').replace('_', ' ')})"


def find_figure(rule: Rule, name: str, house: House) -> TableFigure:
    typed, _, key = name.partition(".")
    tables = {table.name: table for table in tables_used(rule)}
    if slug(typed) not in tables:
        raise InputError(f"{rule.name} uses no table called {quote(typed)}.{did_you_mean(typed, tables)}")
    table = tables[slug(typed)]
    built = table.under(house)
    place, column = table.locate(built, key)
    return TableFigure(table, table.row_names(built)[place], column)


def figures_of(rule: Rule, house: House) -> list[TableFigure]:
    """Those that are house rules, in the tables that the rule uses."""
    return [
        TableFigure(table, row, column)
        for table in tables_used(rule)
        for row in table.row_names(table.under(house))
        for column in table.columns
        if column.is_house_rule
    ]
