"""Finds what a user means by a target: a rule, by name, function or file, a table file, or dice."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from hearthrule.dice.anydice import typed_dice
from hearthrule.dice.expression import Expression, expression
from hearthrule.errors import InputError, inside, quote

if TYPE_CHECKING:
    from pathlib import Path

    from hearthrule.engine.rule.house import House
    from hearthrule.engine.rule.rules import Rule

Target: TypeAlias = "str | Callable[..., Any] | Rule | Expression"
HouseRules: TypeAlias = "House | str | Path | Mapping[str, Any] | None"
"""A group's settings: loaded already, the path of a house-rules file, or what such a file holds."""

_RULE_FILE = re.compile(r"(.+?\.(?:py|rule(?:\.txt)?))(?::(.*))?", re.IGNORECASE)
_TABLE_FILE = re.compile(r".+?\.(?:csv|tsv|txt|xls[xm]?|ods|md|markdown|json)(?:#.*)?", re.IGNORECASE)
# Words alone can only be a rule's name, unless Fate dice are among them.
_RULE_NAME = re.compile(r"(?!.*\b[dw]\s*f\b)\s*[^\W\d]{2}[^\W\d]*(?:[ -][^\W\d]+)*\s*", re.IGNORECASE)


def find_target(target: Target) -> "Rule | Expression":
    if isinstance(target, str):
        return named_target(target) or _from_file(target)
    if isinstance(target, Expression):
        return target
    from hearthrule.engine.rule.rules import Rule, as_rule

    if isinstance(target, Rule):
        return target
    if not callable(target):
        raise InputError(f'A target is a rule or dice, such as "chase" or "2d6+1", not {quote(target)}.')
    return as_rule(target)


def find_house(house: HouseRules) -> "House":
    from hearthrule.engine.rule.house import BY_THE_BOOK, House

    if house is None or isinstance(house, House):
        return house or BY_THE_BOOK
    from hearthrule.housefile import house_from, load_house

    return house_from(house) if isinstance(house, Mapping) else load_house(house)


@lru_cache(maxsize=4096)
def named_target(text: str) -> "Rule | Expression | None":
    """A shipped rule or an expression. Files are never cached: they may have been edited."""
    if _RULE_FILE.fullmatch(text.strip()) or _TABLE_FILE.fullmatch(text.strip()):
        return None
    if len(text) < 100 and _RULE_NAME.fullmatch(text):
        from hearthrule.rulebook import find_rule

        return find_rule(text)
    parsed = typed_dice(text)
    if parsed.uses:
        from hearthrule.engine.rule.parameters import refuse_reserved

        for name in parsed.names:
            refuse_reserved(name)
    return parsed


def is_rule_file(text: str) -> bool:
    return bool(_RULE_FILE.fullmatch(text.strip()))


def is_dice(text: str) -> bool:
    """Whether the text is notation that has dice in it, or no names."""
    try:
        parsed = expression(text)
    except InputError:
        return False
    return parsed.has_dice or not parsed.uses


def _from_file(text: str) -> "Rule":
    if text.strip().lower().endswith(".txt") and (rule := _saved_as_text(text.strip())):
        return rule
    if not (found := _RULE_FILE.fullmatch(text.strip())):
        from hearthrule.engine.tables.table_rule import table_rule
        from hearthrule.readers.tables.choice import load_linked

        return table_rule(*load_linked(text.strip()))
    if found[1].lower().endswith(".py"):
        from hearthrule.rulefile import load_rule

        return load_rule(found[1], found[2])
    from hearthrule.words.rules import load_rules

    book = load_rules(found[1])
    with inside(found[1]):
        return book.find(found[2] or "")


def _saved_as_text(file: str) -> "Rule | None":
    """A phone's notes are saved as `.txt`, which may also be a table."""
    from hearthrule.readers.files import as_text, read_bytes
    from hearthrule.words.rules import load_rules
    from hearthrule.words.sources import is_rule_text

    return load_rules(file).find() if is_rule_text(as_text(read_bytes(file))) else None
