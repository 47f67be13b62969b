"""What a target's outcomes are, and so what can be measured, for a user to pick from."""

from fractions import Fraction
from typing import Annotated, Any, Literal, get_args, get_origin

from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.table import Table
from hearthrule.errors import shorten
from hearthrule.lab.measures import Measure
from hearthrule.rulebook.reach import tables_used

_MOST_WORDS = 100


def written_outcomes(target: Rule | Expression, house: House) -> list[Any]:
    """The words that its outcomes can be, in the order of its table or its type."""
    if isinstance(target, Expression):
        return []
    fields = _fields(target)
    return [
        *target.outcomes,
        *(word for name in fields for word in _words(target, name, fields[name], house)),
    ]


def declared_fields(target: Rule | Expression) -> list[str]:
    """Those of the record that it says it returns, with what the record works out from them."""
    if isinstance(target, Expression):
        return []
    return (
        list(_fields(target))
        if hasattr(target.function.__annotations__.get("return"), "__struct_fields__")
        else []
    )


def declared_measures(target: Rule | Expression, house: House) -> dict[str, bool]:
    """Each measure, and whether it is a chance. One that ends in `>=` or `<=` still needs its number.

    There are none if the rule does not say what it gives.
    """
    if isinstance(target, Expression):
        return {"result": True} if target.is_test else _of_a_number("result")
    if target.outcomes and all(isinstance(outcome, str) for outcome in target.outcomes):
        # The last row is usually the best.
        return {f"result={row}": True for row in (target.outcomes[-1], *target.outcomes[:_MOST_WORDS])}
    found: dict[str, bool] = {}
    for name, kind in _fields(target).items():
        if kind is bool:
            found[name] = True
        elif kind in (int, float, Fraction) or Fraction in get_args(kind):
            found |= _of_a_number(name)
        else:
            found |= {f"{name}={spoken(word)}": True for word in _words(target, name, kind, house)}
    return found


def seen_measures(odds: Odds) -> dict[str, bool]:
    """The same, from the odds of a rule that does not say."""
    found: dict[str, bool] = {}
    for name, part in ({name: odds.of(name) for name in odds.fields} or {"result": odds}).items():
        if all(isinstance(outcome, bool) for outcome in part):
            found[name] = True
        elif part.is_numeric:
            found |= _of_a_number(name)
        else:
            found |= {f"{name}={spoken(outcome)}": True for outcome in list(part)[:_MOST_WORDS]}
    return found


def measure_words(text: str, is_chance: bool) -> str:
    measure = Measure(text)
    measure.is_chance = is_chance
    label = shorten(measure.label.strip(), 80)
    return f"{label}\u2026" if measure.comparison and not measure.wanted else label


def _of_a_number(name: str) -> dict[str, bool]:
    return {
        name: False,
        f"{name}>=": True,
        f"{name}<=": True,
        f"median({name})": False,
        f"spread({name})": False,
    }


def _fields(rule: Rule) -> dict[str, Any]:
    """The type of each field and property of what it returns, or else of the plain result."""
    returns = rule.function.__annotations__.get("return")
    declared = dict(getattr(returns, "__annotations__", {}))
    for name, member in getattr(returns, "__dict__", {}).items() if declared else ():
        if isinstance(member, property):
            declared[name] = getattr(member.fget, "__annotations__", {}).get("return")
    kinds = declared or {"result": returns}
    return {
        name: get_args(kind)[0] if get_origin(kind) is Annotated else kind for name, kind in kinds.items()
    }


def _words(rule: Rule, field: str, kind: Any, house: House) -> list[Any]:
    declared = get_args(kind) if get_origin(kind) is Literal else ()
    rolled = [table.under(house) for table in tables_used(rule)] if declared or kind is str else []
    rows = [row for table in rolled if isinstance(table, Table) and table.dice for row in table.rows]
    return list(dict.fromkeys([*(getattr(row, field) for row in rows if hasattr(row, field)), *declared]))
