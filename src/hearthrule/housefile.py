"""Reads a house-rules file: a section for each rule whose defaults change, and any replaced tables."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from hearthrule.engine.rule.house import BY_THE_BOOK, House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, Remedy, did_you_mean, inside, listing, nearest, quote
from hearthrule.readers.files import as_text, read_bytes
from hearthrule.rulebook import find_table, shipped_rules
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.rulebook.slots import EVERY, SECTION, SLOTS, find_slot, options_meant, put_choice

OWN_RULE, RANDOM_TABLE = "own-rule", "random-table"
"""The headings of what only a campaign can hold."""

PLAYED_AS = {"chase": "staged-chase"}
"""Play runs a single chase as a staged one of one stage."""


def load_house(path: str | Path) -> House:
    text = as_text(read_bytes(path))
    with inside(str(path)):
        return house_from(parse_house(text))


def parse_house(text: str) -> dict[str, Any]:
    # Pasted from a post, it may still have its fence. The lines keep their numbers.
    text = (
        re.sub(r"(?s)\A(\s*)```\w*(.*\n)```\s*\Z", r"\1\2", text) if text.rstrip().endswith("```") else text
    )
    try:
        # Text pasted from a web page has no-break spaces, which look like any other.
        return tomllib.loads(text.replace("\u00a0", " "))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'This is not valid TOML: {error}. A line looks like per_5ft = 3 or ties = "prey", '
            "with straight quotes around words and dice."
        ) from None


def house_from(data: Mapping[str, Any]) -> House:
    """Check every key and value now, so that a slip is never found in the middle of a game."""
    rules = shipped_rules()
    defaults: dict[str, dict[str, Any]] = {}
    tables: dict[str, Any] = {}
    slots: list[Mapping[str, Any]] = []
    for key, name, section in _sections(data):
        with inside(f"[{key}]"):
            place = slug(key.partition(".")[0]) if "." in key else "rules"
            if (f"mine.{name}" if place == "mine" else name) in (tables if place == "tables" else defaults):
                raise InputError("This section is given twice.")
            if place == "mine":
                defaults[f"mine.{name}"] = dict(section)
            elif place == "tables":
                tables[name] = find_table(name).build({slug(item): value for item, value in section.items()})
            elif name == SECTION:
                slots.append(section)
            elif name in rules:
                defaults[name] = _settings(rules[name], section)
            else:
                raise InputError(f"There is no such rule.{did_you_mean(name, [*rules, 'tables', SECTION])}")
    for section in slots:
        with inside(f"[{SECTION}]"):
            fill_slots(defaults, section)
    house = House(defaults, tables)
    for name in defaults.keys() & rules.keys():
        with inside(f"[{name}]"):
            _check_names(rules[name], house)
    return house


def fill_slots(sections: dict[str, dict[str, Any]], typed: Mapping[str, Any]) -> None:
    """Add the settings that these choices stand for. One that is given already wins over `all`."""
    named = {find_slot(key).name for key in typed if slug(key) != EVERY}
    for slot, option in options_meant(typed).items():
        section, name = SLOTS[slot].setting
        given = [item for key, item in sections.get(section, {}).items() if slug(key) == slug(name)]
        if not given:
            put_choice(sections, SLOTS[slot], option)
        elif slot in named and slug(given[0]) != option.value:
            raise InputError(
                f'{slot} = "{option.key}" means {name} = "{option.value}", '
                f"but [{section}] has {quote(given[0])}. Take one of them out."
            )


@lru_cache(maxsize=16)
def for_play(house: House) -> House:
    """Only the house rules, so that no circumstance that was saved can reach a game."""
    if not (left_out := unplayed(house)):
        return house
    defaults = {
        section: {name: value for name, value in own.items() if (section, name) not in left_out}
        for section, own in house.defaults.items()
    }
    return House(defaults, house.tables, house.own)


def unplayed(house: House) -> list[tuple[str, str]]:
    """Each circumstance, and each house rule that is set for a rule which only borrows it."""
    return [
        (rule.name, item.name)
        for rule in map(shipped_rules().get, house.defaults)
        if rule
        for item in rule.parameters
        if item.name in house.defaults[rule.name]
        and not (item.is_house_rule and rule.name in (item.follows or rule.name, PLAYED_AS.get(item.follows)))
    ]


def unplayed_words(house: House) -> str:
    """Sentences on what play will not follow, if there is any such thing."""
    circumstances, borrowed = [], []
    for section, name in unplayed(house):
        rule = shipped_rules()[section]
        item, words = rule.parameters[rule.place_of(name)], f"{section}'s {name.replace('_', ' ')}"
        if item.is_house_rule:
            borrowed.append(f"Only the workbench uses {words}: play takes {item.follows}'s.")
        else:
            circumstances.append(words)
    taken = f"Only the workbench uses {listing(circumstances)}: play takes such things from the party and the scene."
    return " ".join([taken, *borrowed] if circumstances else borrowed)


def _sections(data: Mapping[str, Any]) -> list[tuple[str, str, Mapping[str, Any]]]:
    """Each section's heading as typed, the name in it, and its keys."""
    found = []
    for key, value in data.items():
        if slug(key) in (OWN_RULE, RANDOM_TABLE):
            raise InputError(
                "It holds rules in words or random tables, which only a campaign can play.",
                remedy=Remedy("To load it into one", command="campaign house FILE"),
            )
        nested = slug(key) in ("rules", "tables", "mine") and isinstance(value, Mapping)
        for name, section in value.items() if nested else [(key, value)]:
            if not isinstance(section, Mapping):
                owners = {
                    item.name: rule.name
                    for rule in reversed(shipped_rules().values())
                    for item in rule.parameters
                }
                example = owners.get(nearest(name, owners) or "", "chase")
                raise InputError(f"{quote(name)} must stand under a heading, such as [{example}].")
            found.append((f"{key}.{name}" if nested else key, slug(name), section))
    return found


def _settings(rule: Rule, section: Mapping[str, Any]) -> dict[str, Any]:
    settings = {}
    for key, value in section.items():
        parameter = rule.parameters[rule.place_of(key.replace(" ", "_"))]
        if parameter.name in settings:
            raise InputError(f"{parameter.name} is given twice.")
        settings[parameter.name] = parameter.read(value)
    return settings


def _check_names(rule: Rule, house: House) -> None:
    for parameter, value, usual in zip(
        rule.parameters, rule.defaults(house), rule.defaults(BY_THE_BOOK), strict=True
    ):
        for kind in parameter.kind.alternatives:
            if not isinstance(kind, NameFrom) or not value or value == usual:
                continue
            # What may stand in place of a name is dice or a number.
            if not (kind.otherwise and re.search("[0-9%]", value)):
                with inside(parameter.name):
                    kind.table.under(house)[value]
