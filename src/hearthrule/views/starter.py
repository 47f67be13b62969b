"""A house-rules file in which every setting is present, at its default, and commented out."""

import textwrap
from typing import Any

import tomlkit

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.rulebook import shipped_rules, shipped_tables
from hearthrule.rulebook.slots import SECTION, SLOTS, picked
from hearthrule.views.reference import describe, parameter_words

_INTRODUCTION = """House rules for Hearthrule. Bring this file to Table > Rules, or give it to a command.

To change a default, take the # from the start of its line and edit the value. Words and dice go in quotes. \
Lines with ## only explain. Play follows each setting that is marked as a house rule. The others serve only the \
workbench, since play takes them from the party and the scene.

To change a table, take the # from all of its lines. A table of named rows also takes add = [...] \
in place of rows = [...], which keeps the shipped rows and replaces any of the same name.

Defaults for a rule of your own go under a heading such as [mine.long-jump]."""


def starter_file() -> str:
    parts = ["\n##\n".join(map(_comment, _INTRODUCTION.split("\n\n")))]
    slots = [f"[{SECTION}]", _comment('Whose rule to play. For plain Basic, write only all = "basic" here.')]
    for slot in SLOTS.values():
        slots += ["", *(_comment(f"{one.key}: {one.line}") for one in slot.options)]
        slots.append(f'# {slot.name} = "{picked(BY_THE_BOOK, slot).key}"')
    parts.append("\n".join(slots))
    for rule in shipped_rules().values():
        settings = [
            f"{_comment(parameter_words(item))}\n# {item.name} = {toml_value(item.default)}"
            for item in rule.parameters
            if item.default is not REQUIRED and not (item.follows and item.follows != rule.name)
        ]
        if settings:
            parts.append("\n".join([f"[{rule.name}]", _comment(describe(rule).summary), "", *settings]))
    for name, table in shipped_tables().items():
        lines = [
            f"[tables.{name}]",
            *([f"dice = {toml_value(table.data['dice'])}"] if "dice" in table.data else []),
        ]
        lines += ["rows = [", *(f"  {toml_value(row)}," for row in table.data["rows"]), "]"]
        parts.append("\n".join([_comment(table.data["about"]), *(f"# {line}" for line in lines)]))
    return "\n\n".join(parts) + "\n"


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(toml_value, value))}]"
    return tomlkit.item(value if isinstance(value, int | str) else spoken(value)).as_string()


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="## ", subsequent_indent="## ", break_on_hyphens=False)
