"""Writes the text of the simplest kind of rule: one roll, and perhaps what each total means."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from textwrap import wrap

from hearthrule.dice.expression import expression
from hearthrule.engine.rule.kinds import NUMBER_OR_DICE
from hearthrule.engine.rule.parameters import RESERVED, Parameter
from hearthrule.engine.tables.result_dice import dice_in
from hearthrule.errors import InputError
from hearthrule.words.misreadings import Misreading
from hearthrule.words.rules import read_rules
from hearthrule.words.settings import TAKEN_WORDS, quoted
from hearthrule.words.sources import lines_of

_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+/[0-9]+|[0-9]*\.?[0-9]+)")


def simple_rule(
    name: str, dice: str, usual: Mapping[str, str], outcomes: Iterable[tuple[str, str]], about: str = ""
) -> str:
    """`usual` has the values of the dice's names, and each outcome is a range and its result.

    Only the dice and their values are checked here. Reading the text finds anything else.
    """
    parsed, rows = expression(" ".join(dice.split())), list(outcomes)
    values = {key.lower(): value for key, value in usual.items()}
    lines, spellings = [heading(name), *(f"# {line}" for line in wrap(about, 100))], {}
    for key in parsed.names:
        value = str(Parameter(key, NUMBER_OR_DICE).read(values.get(key) or "0")).strip()
        free = key
        while (
            free in (*TAKEN_WORDS, *RESERVED, "roll")
            or free[0] == "_"
            or (free != key and free in parsed.names)
        ):
            free = f"my_{free.lstrip('_')}"
        is_number = _PLAIN_NUMBER.fullmatch(value)
        if not is_number and re.search("[./]", value):
            # A setting's roll would be rounded down before the rest is worked out.
            spellings[key] = f"({value})[{key}]"
        else:
            lines.append(f"given {free} = {value}")
            spellings[key] = free if is_number else f"roll {free}"
    rolled = parsed.replacing(parsed.uses, lambda key, _: spellings[key])
    lines += ["", f"on {rolled}:" if rows else f"result {rolled}"]
    for span, result in rows:
        steps = [*_dice_said(result), f"result {quoted(result.strip())}"]
        lines += (
            [f"  {span.strip()}:", *(f"    {step}" for step in steps)]
            if steps[1:]
            else [f"  {span.strip()}: {steps[0]}"]
        )
    return "\n".join(lines) + "\n"


def taken_literally(text: str) -> str:
    """Of a rule whose dice were once read as notation, in which `d6 = 1 or 2` had a meaning."""
    while True:
        try:
            read_rules(text)
        except Misreading as error:
            lines = lines_of(text)
            lines[error.line - 1] = error.literally
            text = "\n".join(lines)
        except InputError:
            return text
        else:
            return text


def heading(name: str) -> str:
    name = " ".join(name.split())
    return "rule " + (name if re.fullmatch(r"[\w(][^#]*(?<!:)", name) else quoted(name))


def _dice_said(result: str) -> Iterator[str]:
    for notation in dice_in(result)[:20]:
        with suppress(InputError):
            yield f'say "{expression(notation).text} comes to {{{notation}}}."'
