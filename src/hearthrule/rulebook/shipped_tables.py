"""The shipped tables. Each is a TOML file in `tables/`, in the form that a house-rules file uses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from hearthrule.engine.rule.coverage import refuse_flaws
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import DiceText, FreeText, Real, Whole, slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.table import Catalog, Row, Span, Table
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, did_you_mean, inside, quote
from hearthrule.readers.ranges import read_span
from hearthrule.readers.records import read_record, record_parameters

MAX_ROWS = 10_000

Built = TypeVar("Built", bound="Table[Any] | Catalog[Any]")

SHELF: "dict[str, Shelved[Any]]" = {}


class Shelved(ABC, Generic[Built]):
    """Called with a rule's dice, it gives the group's version of the table, or else the shipped one."""

    KEYS: tuple[str, ...]

    serves = ""
    """Whom a row is for, in words that its range completes."""

    def __init__(self, name: str, row: type) -> None:
        self.name = name
        self.row = row
        SHELF[name] = self

    def __call__(self, dice: Dice) -> Built:
        return self.under(dice.house)

    def under(self, house: House) -> Built:
        table: Built = house.tables.get(self.name) or self.shipped
        return table

    @cached_property
    def data(self) -> dict[str, Any]:
        """The file: `about` says what the table is, `origin` whose it is, and the rest defines it."""
        import tomllib

        return tomllib.loads(
            (Path(__file__).parent / "tables" / f"{self.name}.toml").read_text(encoding="utf-8")
        )

    @cached_property
    def shipped(self) -> Built:
        return self.build({key: value for key, value in self.data.items() if key in self.KEYS})

    def build(self, data: Mapping[str, Any]) -> Built:
        for key in data:
            if key not in self.KEYS:
                raise InputError(f"{quote(key)} is not a key of this table.{did_you_mean(key, self.KEYS)}")
        built = self._build(data)
        for key, value in self.flattened(data.get("figures", {})).items():
            built = self.with_figure(built, key, value)
        return built

    @cached_property
    def columns(self) -> list[Parameter]:
        """Those that hold figures: numbers or dice."""
        fields = record_parameters(self.row).values()
        return [item for item in fields if isinstance(item.kind, Whole | Real | DiceText)]

    def locate(self, built: Built, key: str) -> tuple[int, Parameter]:
        """The row and the column of `13-15`, or of `sword.damage`."""
        columns = {slug(item.name): item for item in self.columns}
        row, _, column = key.rpartition(".")
        if row and slug(column) in columns:
            return self.place_of(built, row), columns[slug(column)]
        if len(columns) == 1:
            return self.place_of(built, key), self.columns[0]
        if not columns:
            raise InputError(f"The table {self.name} has no figures to change.")
        raise InputError(
            f"Name a column after the row, as in {row or key}.{self.columns[0].name}.{did_you_mean(column, columns)}"
        )

    def with_figure(self, built: Built, key: str, value: Any) -> Built:
        place, column = self.locate(built, key)
        rows = list(built.rows)
        rows[place] = replace(rows[place], **{column.name: column.read(value)})
        return self._with_rows(built, rows)

    @staticmethod
    def flattened(figures: object) -> dict[str, Any]:
        """TOML reads `sword.damage = "1d10"` as one table inside another."""
        if not isinstance(figures, Mapping):
            raise InputError('Figures go in braces, each after its row: { "13-15" = 3 }.')
        flat: dict[str, Any] = {}
        for row, value in figures.items():
            parts = value if isinstance(value, Mapping) else {"": value}
            flat |= {f"{row}.{column}".rstrip("."): item for column, item in parts.items()}
        return flat

    @abstractmethod
    def row_names(self, built: Built) -> list[str]: ...

    @abstractmethod
    def place_of(self, built: Built, row: str) -> int: ...

    @abstractmethod
    def _with_rows(self, built: Built, rows: list[Any]) -> Built: ...

    @abstractmethod
    def _build(self, data: Mapping[str, Any]) -> Built: ...

    def _rows(self, rows: object) -> list[dict[str, Any]]:
        if not (rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            raise InputError("Rows are a list of one or more entries, each in braces: [{ ... }, { ... }].")
        if len(rows) > MAX_ROWS:
            raise InputError(f"That is past the limit of {MAX_ROWS:,} rows in a table.")
        return rows


class ByNumber(Shelved[Table[Row]]):
    KEYS = ("dice", "rows", "figures")

    def __init__(self, name: str, row: type[Row], serves: str = "") -> None:
        super().__init__(name, row)
        self.serves = serves

    def row_names(self, built: Table[Row]) -> list[str]:
        return [str(span) for span, _ in built.entries]

    def place_of(self, built: Table[Row], row: str) -> int:
        """A row goes by its range, or by any number in it."""
        wanted = read_span(row)
        for place, (span, _) in enumerate(built.entries):
            if str(span) == row or (wanted and span.low <= wanted.low <= wanted.high <= span.high):
                return place
        raise InputError(
            f"The table {self.name} has no row {quote(row)}.{did_you_mean(row, self.row_names(built))}"
        )

    def _with_rows(self, built: Table[Row], rows: list[Any]) -> Table[Row]:
        return Table(self.name, zip((span for span, _ in built.entries), rows, strict=True), built.dice)

    def _build(self, data: Mapping[str, Any]) -> Table[Row]:
        if "dice" in data and "dice" not in self.data:
            raise InputError("This table is looked up, not rolled, so it takes no dice.")
        entries: list[tuple[Span, Row]] = []
        for number, row in enumerate(self._rows(data.get("rows", self.data["rows"])), 1):
            with inside(f"row {number}"):
                values = {key.lower(): value for key, value in row.items()}
                typed = values.pop("range", None)
                span = read_span(str(typed))
                if span is None:
                    raise InputError(
                        f'range must be like 7, "3-6", "2 or less" or "12+", not {quote(typed)}.'
                    )
                entries.append((span, read_record(self.row, values)))
        table = Table(self.name, entries, str(data.get("dice", self.data.get("dice", ""))))
        refuse_flaws(table)
        return table


class ByName(Shelved[Catalog[Row]]):
    KEYS = ("rows", "add", "figures")

    def __init__(self, name: str, row: type[Row]) -> None:
        super().__init__(name, row)

    def row_names(self, built: Catalog[Row]) -> list[str]:
        return built.names

    def place_of(self, built: Catalog[Row], row: str) -> int:
        return built.rows.index(built[row])

    def _with_rows(self, built: Catalog[Row], rows: list[Any]) -> Catalog[Row]:
        return Catalog(self.name, zip(built.names, rows, strict=True))

    def _build(self, data: Mapping[str, Any]) -> Catalog[Row]:
        """`add` keeps the other rows, and replaces any of the same name."""
        named: list[tuple[str, Row]] = []
        for rows in (data.get("rows", self.data["rows"]), *([data["add"]] if "add" in data else [])):
            part = []
            for number, values in enumerate(self._rows(rows), 1):
                with inside(f"row {number}"):
                    row: Any = read_record(self.row, values)
                part.append((row.name, row))
            if len(Catalog(self.name, part).rows) < len(part):
                raise InputError("Two rows have the same name.")
            named += part
        return Catalog(self.name, named)


class NameFrom(FreeText):
    """The name of a row. It is checked when it is looked up, since a group may have added rows."""

    placeholder = "NAME"

    def __init__(self, table: ByName[Any], otherwise: str = "") -> None:
        self.table = table
        self.otherwise = otherwise
        self.wanted = f"a name from the table {table.name}" + (f", or {otherwise}" if otherwise else "")

    @property
    def options(self) -> list[str]:
        return self.table.shipped.names
