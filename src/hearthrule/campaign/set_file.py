"""A group's whole set of rules as one file: a house-rules file, with its rules in words and their random tables."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hearthrule.campaign.house_rules import by_section
from hearthrule.campaign.saved_targets import as_table, saved_rows
from hearthrule.campaign.state import SavedRule, SavedTable
from hearthrule.engine.outcome.record import Record
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.table import Span
from hearthrule.errors import InputError, inside, quote
from hearthrule.fight.records import key_of
from hearthrule.housefile import OWN_RULE, RANDOM_TABLE, house_from, parse_house
from hearthrule.readers.ranges import read_span
from hearthrule.readers.records import read_record
from hearthrule.rulebook.shipped_tables import MAX_ROWS
from hearthrule.rulebook.slots import SECTION, SLOTS, is_a_choice, picked
from hearthrule.words.sources import sources_in
from hearthrule.words.syntax import MAX_RULES

_INTRODUCTION = """# House rules for Hearthrule. To play by them, bring this file to Table > Rules.
# Words go in straight quotes, and a line that starts with # only explains."""
# What a reader of the file would change or refuse, unless it is written as an escape.
_FRAGILE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u00a0]")


class RuleSet(NamedTuple):
    house: Mapping[str, Any]
    """Slots, settings and replaced tables, as a house-rules file has them."""
    rules: Sequence[SavedRule] = ()
    tables: Sequence[SavedTable] = ()


class _OwnRule(Record, frozen=True):
    text: str
    on: bool = True


class _RandomTable(Record, frozen=True):
    name: str
    dice: str = ""
    together: bool = False
    notes: Any = ()
    aliases: Any = ()
    may_lack_links: bool = False
    rows: Any = ()


class _Row(Record, frozen=True):
    range: str
    result: str


def read_set(text: str) -> RuleSet:
    house: dict[str, Any] = {}
    parts: dict[str, list[Any]] = {OWN_RULE: [], RANDOM_TABLE: []}
    for key, value in parse_house(text).items():
        if slug(key) not in parts:
            house[key] = value
        elif isinstance(value, list) and all(isinstance(one, dict) for one in value):
            parts[slug(key)] += value
        else:
            raise InputError(f"Each {slug(key)} starts with a line that reads [[{slug(key)}]].")
    house_from(house)
    if len(parts[OWN_RULE]) > MAX_RULES:
        raise InputError(f"That is past the limit of {MAX_RULES} saved rules.")
    rules = [_rule(number, values) for number, values in enumerate(parts[OWN_RULE], 1)]
    tables = [_table(number, values) for number, values in enumerate(parts[RANDOM_TABLE], 1)]
    seen = set()
    for name in [one.name for one in rules] + [one.name for one in tables]:
        if key_of(name) in seen:
            raise InputError(f"Two of its rules or tables are called {name}. Give each its own name.")
        seen.add(key_of(name))
    return RuleSet(house, rules, tables)


def _rule(number: int, values: Mapping[str, Any]) -> SavedRule:
    with inside(f"[[{OWN_RULE}]] {number}"):
        own = read_record(_OwnRule, values)
        first, *more = sources_in(own.text)
        if more:
            raise InputError(
                f"Its text holds a second rule, {more[0].name}. Give that its own [[{OWN_RULE}]]."
            )
    return SavedRule(name=first.name, text=first.text, place=number, is_on=own.on)


def _table(number: int, values: Mapping[str, Any]) -> SavedTable:
    with inside(f"[[{RANDOM_TABLE}]] {number}"):
        own = read_record(_RandomTable, values)
        if not (own.rows and isinstance(own.rows, list) and all(isinstance(row, dict) for row in own.rows)):
            raise InputError('It needs rows, such as rows = [{ range = "1-3", result = "Rain" }].')
        if len(own.rows) > MAX_ROWS:
            raise InputError(f"That is past the limit of {MAX_ROWS:,} rows in a table.")
        rows = saved_rows(_entry(place, row) for place, row in enumerate(own.rows, 1))
        return SavedTable(
            name=own.name,
            dice=own.dice,
            rows=rows,
            together=own.together,
            notes=_texts("notes", own.notes),
            aliases=None if own.may_lack_links else _texts("aliases", own.aliases),
        )


def _entry(number: int, values: Mapping[str, Any]) -> tuple[Span, str]:
    with inside(f"row {number}"):
        row = read_record(_Row, values)
        if (span := read_span(row.range)) is None:
            raise InputError(f'range must be like 7, "3-6", "2 or less" or "12+", not {quote(row.range)}.')
    return span, row.result


def _texts(name: str, value: Any) -> tuple[str, ...]:
    if not (isinstance(value, list | tuple) and all(isinstance(one, str) for one in value)):
        raise InputError(f'{name} is a list of texts, such as ["one", "two"].')
    return tuple(value)


def set_text(found: RuleSet) -> str:
    return "\n\n".join(_sections(found)) + "\n"


def _sections(found: RuleSet) -> Iterator[str]:
    yield _INTRODUCTION
    house, lines = house_from(found.house), [f"[{SECTION}]"]
    for slot in SLOTS.values():
        lines.append(f"{slot.name} = {_value((option := picked(house, slot)).key)}  # {option.line}")
    yield "\n".join(
        [*lines, f'# An {OWN_RULE} that is on and says "instead of" takes the place of one of these.']
    )
    for heading, section in settings_in(found.house).items():
        yield section_text(heading, section)
    for rule in found.rules:
        is_plain = "'''" not in rule.text and not _FRAGILE.search(rule.text)
        text = f"'''\n{rule.text}'''" if is_plain else _value(rule.text)
        yield f"[[{OWN_RULE}]]\non = {_value(rule.is_on)}\ntext = {text}"
    for table in found.tables:
        rows = [{"range": str(span), "result": text} for span, text in as_table(table).entries]
        rare = {
            "together": table.together,
            "notes": table.notes,
            "aliases": table.aliases,
            "may_lack_links": table.aliases is None,
        }
        values = {"name": table.name, "dice": table.dice} | {key: one for key, one in rare.items() if one}
        yield "\n".join([f"[[{RANDOM_TABLE}]]", *_lines(values | {"rows": rows})])


def settings_in(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """By heading, all but the slots' choices."""
    sections = {
        heading: {name: value for name, value in section.items() if not is_a_choice(heading, name)}
        for heading, section in by_section(data).items()
    }
    return {heading: section for heading, section in sections.items() if section}


def section_text(heading: str, section: Mapping[str, Any]) -> str:
    return "\n".join([f"[{'.'.join(map(_key, heading.split('.', 1)))}]", *_lines(section)])


def _lines(section: Mapping[str, Any]) -> Iterator[str]:
    for key, value in section.items():
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield "\n".join([f"{_key(key)} = [", *(f"  {_value(row)}," for row in value), "]"])
        else:
            yield f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return _FRAGILE.sub(lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(value, ensure_ascii=False))
