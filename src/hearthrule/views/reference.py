"""A rule described for its readers, from its signature and its docstring."""

import inspect
import shlex
from typing import Any, NamedTuple

from hearthrule.api import replay
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Catalog, Table
from hearthrule.lab.axes import read_over
from hearthrule.rulebook import shipped_rules
from hearthrule.rulebook.reach import tables_used

_HEADINGS = ("Source", "Reading", "Ours", "Example", "Chart", "Card tables")


class Description(NamedTuple):
    """A docstring's paragraphs. One that starts with a word of `_HEADINGS` goes to its own field."""

    summary: str
    text: list[str]
    source: str
    readings: list[str]
    ours: list[str]
    example: dict[str, str]
    """The parameters, and any faces, of a roll that shows the rule at work."""
    chart: "Chart | None"
    card_tables: list[str]
    """The looked-up tables that are worth their room on a printed card."""


class Chart(NamedTuple):
    """A small sweep that shows what the rule does."""

    measure: str
    over: dict[str, str]
    params: dict[str, Any]


def describe(rule: Rule) -> Description:
    found: dict[str, list[str]] = {heading: [] for heading in ("", *_HEADINGS)}
    for paragraph in rule.about.split("\n\n"):
        words = " ".join(paragraph.split())
        heading, _, rest = words.partition(": ")
        found[heading if heading in _HEADINGS else ""].append(rest if heading in _HEADINGS else words)
    summary, *text = found[""] or [""]
    example, charted = (_options(found[key]) if rule.is_shipped else [] for key in ("Example", "Chart"))
    fixed = {name: value for name, value in charted if name != "over"}
    over = read_over(value for name, value in charted if name == "over")
    chart = Chart(fixed.pop("measure", ""), over, fixed) if charted else None
    source, tables = " ".join(found["Source"]), " ".join(found["Card tables"]).replace(",", "").split()
    return Description(summary, text, source, found["Reading"], found["Ours"], dict(example), chart, tables)


def rules_by_source() -> dict[str, list[Rule]]:
    found: dict[str, list[Rule]] = {}
    for rule in shipped_rules().values():
        found.setdefault(describe(rule).source, []).append(rule)
    return found


def _options(paragraphs: list[str]) -> list[tuple[str, str]]:
    words = shlex.split(" ".join(paragraphs))
    return [(name[2:].replace("-", "_"), value) for name, value in zip(words[::2], words[1::2], strict=True)]


def worked_example(rule: Rule) -> tuple[str, str]:
    """The rule's example as a command, and what that command prints. Both are empty if it has none."""
    params: dict[str, Any] = describe(rule).example
    if not params:
        return "", ""
    options = [
        f'{option_name(name)} "{value}"' if " " in value else f"{option_name(name)} {value}"
        for name, value in params.items()
    ]
    faces = params.pop("faces", "")
    return " ".join(["hearthrule roll", rule.name, *options]), str(replay(rule, faces, **params))


def option_name(name: str) -> str:
    return "--" + name.lower().replace("_", "-")


def default_text(parameter: Parameter) -> str:
    return "required" if parameter.default is REQUIRED else spoken(parameter.default) or "none"


def parameter_words(parameter: Parameter) -> str:
    wanted = parameter.kind.wanted
    kind = "A house rule" if parameter.is_house_rule else ""
    return ". ".join(filter(None, (parameter.about.rstrip("."), wanted[0].upper() + wanted[1:], kind))) + "."


def parameter_help(parameter: Parameter) -> str:
    default = "Required" if parameter.default is REQUIRED else f"Default: {default_text(parameter)}"
    return f"{parameter_words(parameter)} {default}."


def outcome_fields(rule: Rule) -> tuple[str, ...]:
    return tuple(getattr(rule.function.__annotations__.get("return"), "__struct_fields__", ()))


def table_grid(table: Table[Any] | Catalog[Any]) -> list[list[str]]:
    """A heading row and then the rows, as text. What a row leaves at its default is blank."""
    record = type(table.rows[0])
    usual = {item.name: item.default for item in inspect.signature(record).parameters.values()}
    fields = [name for name in usual if any(getattr(row, name) != usual[name] for row in table.rows)]
    grid = [[name.replace("_", " ") for name in fields]] + [
        [
            "" if getattr(row, name) == usual[name] and len(fields) > 1 else spoken(getattr(row, name))
            for name in fields
        ]
        for row in table.rows
    ]
    if isinstance(table, Catalog):
        return grid
    firsts = [table.dice or "for", *(str(span) for span, _ in table.entries)]
    return [[first, *row] for first, row in zip(firsts, grid, strict=True)]


def rule_data(rule: Rule) -> dict[str, Any]:
    parameters = [
        {
            "name": item.name,
            "about": item.about,
            "accepts": item.kind.wanted,
            "house_rule": item in rule.house_rules,
            "required": item.default is REQUIRED,
        }
        | ({} if item.default is REQUIRED else {"default": item.default})
        for item in rule.parameters
    ]
    tables = [table.name for table in tables_used(rule)]
    return {
        "name": rule.name,
        **{
            key: value
            for key, value in describe(rule)._asdict().items()
            if key not in ("chart", "card_tables")
        },
        "parameters": parameters,
        "fields": outcome_fields(rule),
        "tables": tables,
    }
