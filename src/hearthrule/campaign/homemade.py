"""Rules and tables that are saved in a campaign. They are data, and never run as code."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from hearthrule.api import roll
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.state import Homemade, SavedTable
from hearthrule.dice.expression import Expression, expression
from hearthrule.engine.roll.table_rule import table_rule
from hearthrule.engine.rule.kinds import NUMBER_OR_DICE
from hearthrule.engine.rule.parameters import Parameter, refuse_reserved
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Span, Table
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, Remedy, did_you_mean, inside, quote
from hearthrule.fight.records import key_of
from hearthrule.readers.ranges import read_span
from hearthrule.rulebook import shipped_rules
from hearthrule.targets import named_target


def saved_rows(entries: Iterable[tuple[Span, str]]) -> list[tuple[int | None, int | None, str]]:
    return [(_end(low), _end(high), text) for (low, high), text in entries]


def as_table(saved: SavedTable, dice: str = "") -> Table[str]:
    entries = [
        (Span(-math.inf if low is None else low, math.inf if high is None else high), text)
        for low, high, text in saved.rows
    ]
    return Table(saved.name, entries, dice or saved.dice, together=saved.together, notes=saved.notes)


def make_rule(
    name: str, dice: str, defaults: Mapping[str, str], outcomes: Iterable[tuple[str, str]], about: str = ""
) -> Homemade:
    """Check a rule as it was typed. Its first and last rows stretch, to cover any values of its names."""
    parsed = expression(dice)
    for key in parsed.names:
        refuse_reserved(key)
    entries = []
    for number, (typed, text) in enumerate(outcomes, 1):
        span = read_span(typed)
        if span is None or not text.strip():
            raise InputError(
                f"Outcome {number} needs a range, such as 7-9 or 10+, and then a result, not {quote(typed)}."
            )
        entries.append((span, text.strip()))
    if entries and parsed.is_test:
        raise InputError(
            "These dice give yes or no, so they take no table. Leave out the comparison, or the outcomes."
        )
    rows = saved_rows(sorted(entries))
    if rows:
        rows[0] = None, *rows[0][1:]
        rows[-1] = rows[-1][0], None, rows[-1][2]
    own = {key.lower(): value for key, value in defaults.items()}
    for key in own.keys() - parsed.names:
        raise InputError(f"{dice} has no name {key}.{did_you_mean(key, parsed.names)}")
    made = Homemade(
        name=name.strip(),
        dice=dice.strip(),
        rows=rows,
        about=about.strip(),
        defaults={key: own.get(key) or "0" for key in parsed.names},
    )
    with inside("With its usual values"):
        parsed.given(_usual_values(made))
        roll(homemade_rule(made), seed=0)
    return made


def homemade_rule(made: Homemade) -> Rule:
    usual = _usual_values(made)
    names, notation = list(usual), made.dice
    if any(isinstance(value, str) for value in usual.values()):
        # Only a rule saved by 0.1.0 has usual dice that leave a use unclear, and there each use rolled anew.
        stored = expression(notation)
        notation = stored.settled(stored.unclear_uses(usual), "fresh")

    @lru_cache(maxsize=64)
    def table_for(values: tuple[Any, ...]) -> Rule:
        text = expression(notation).written_out(dict(zip(names, values, strict=True)))
        return table_rule(as_table(made, text))

    def run(dice: Dice, *values: Any) -> Any:
        if made.rows:
            return table_for(values).function(dice)
        total = dice.roll(notation, names=dict(zip(names, values, strict=True)))
        return bool(total) if expression(notation).is_test else total

    def described(dice: Dice) -> None: ...

    outcomes = "; ".join(f"{span}: {text}" for span, text in as_table(made).entries)
    described.__doc__ = f"{made.about or 'A rule of your own.'}\n\nRoll {notation}. {outcomes}"
    rule = Rule(described)
    rule.name, rule.run, rule.outcomes = made.name, run, as_table(made).rows
    rule.parameters = tuple(
        Parameter(name, NUMBER_OR_DICE, value, is_house_rule=True) for name, value in usual.items()
    )
    return rule


def own_rules(ledger: Ledger) -> dict[str, Rule]:
    saved = [table_rule(as_table(one)) for one in ledger.all("table")] + list(
        map(homemade_rule, ledger.all("rule"))
    )
    return {key_of(rule.name): rule for rule in saved}


def find_saved_target(ledger: Ledger, text: str) -> Rule | Expression:
    """A saved rule or table, a shipped rule, or dice. It is never a file."""
    if made := ledger.get("rule", text):
        return homemade_rule(made)
    if saved := ledger.get("table", text):
        return table_rule(as_table(saved))
    if found := named_target(text):
        return found
    raise InputError(
        f"{quote(text)} looks like a file. Import a table into the campaign to use it here.", value=text
    )


def refuse_taken(ledger: Ledger, kind: str, name: str, replace: bool) -> None:
    if not key_of(name).strip("-") or len(name) > 100:
        raise InputError("It needs a name, of at most 100 characters.", parameter="name")
    if key_of(name) in (*shipped_rules(), "tables", "rules", "mine") or ledger.get(
        "rule" if kind == "table" else "table", name
    ):
        raise InputError(
            f"The name {name} is taken by another rule or table. Choose another.", parameter="name"
        )
    if ledger.get(kind, name) and not replace:
        raise InputError(
            f"There is already a {kind} called {name}. Choose another name.",
            parameter="name",
            remedy=Remedy("Or, to replace it", "replace"),
        )


def _usual_values(made: Homemade) -> dict[str, Any]:
    return {name: Parameter(name, NUMBER_OR_DICE).read(typed) for name, typed in made.defaults.items()}


def _end(edge: float) -> int | None:
    return int(edge) if math.isfinite(edge) else None
