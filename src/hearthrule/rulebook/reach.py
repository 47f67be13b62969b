"""The tables and the other rules that a rule's code names, itself or through what it calls."""

import ast
import inspect
import textwrap
from collections.abc import Collection, Iterator
from types import CodeType
from typing import Any, NamedTuple

from hearthrule.engine.rule.house import BY_THE_BOOK, House
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.rulebook.shipped_tables import Shelved


def tables_used(rule: Rule) -> list[Shelved[Any]]:
    found = {
        value
        for function in _functions(_reached(rule))
        for value in _named(function)
        if isinstance(value, Shelved)
    }
    return sorted(found, key=lambda table: table.name)


class InPlaceOf(NamedTuple):
    """Put in `Annotated`: if the parameter has a value, the rule hands it down as this setting of another."""

    rule: str
    setting: str


def settings_beneath(
    rule: Rule, given: Collection[str] | None = None, house: House = BY_THE_BOOK
) -> list[tuple[Rule, Parameter]]:
    """Those that the rules it calls take from the house. `given` are the parameters that have values, if known."""
    found: dict[tuple[Rule, str], Parameter] = {}
    calls = [(rule, None if given is None else frozenset(given))]
    for caller, names in calls:
        handed = _handed_down(caller, names, house)
        for called, passed in caller.calls or _calls_in_code(caller):
            for item in called.parameters if called is not rule else ():
                if item.name not in passed and (item.follows, item.name) not in handed:
                    found[called, item.name] = item
        calls += [call for call in dict.fromkeys(caller.calls) if call not in calls]
    return [(called, item) for (called, _), item in found.items()]


def _handed_down(rule: Rule, given: frozenset[str] | None, house: House) -> set[tuple[str, str]]:
    """The settings that it shares with other rules, and those that its own values override wherever they apply."""
    shared = {(item.follows, item.name) for item in rule.parameters if item.follows}
    if given is None:
        return shared
    usual = zip(rule.parameters, rule.defaults(house), strict=True)
    valued = given | {item.name for item, value in usual if value is not None}
    marked, left_open = set[tuple[str, str]](), set[tuple[str, str]]()
    for item in rule.parameters:
        settings = {mark for mark in item.marks if isinstance(mark, InPlaceOf)}
        marked |= settings
        if item.name not in valued and all(need.name in valued for need in item.needs if need.value):
            left_open |= settings
    return shared | (marked - left_open)


def _calls_in_code(rule: Rule) -> Iterator[tuple[Rule, Collection[str]]]:
    """Each call of a rule in its Python, or in what that calls, with the parameters that are passed."""
    for function in _functions([rule]):
        for value in _named(function):
            if inspect.isfunction(value) and hasattr(value, "rule"):
                for passed in list(_arguments_given(function, value)) or [set()]:
                    yield as_rule(value), passed


def _reached(rule: Rule) -> list[Rule]:
    reached = [rule]
    for one in reached:
        reached += [called for called in dict(one.calls) if called not in reached]
    return reached


def _functions(rules: list[Rule]) -> list[Any]:
    functions = [one.function for one in rules]
    for function in functions:
        for value in _named(function):
            if inspect.isfunction(value) and (
                value.__module__ == function.__module__ or value.__module__.startswith("hearthrule.rulebook.")
            ):
                called = as_rule(value).function if hasattr(value, "rule") else value
                if called not in functions:
                    functions.append(called)
    return functions


def _named(function: Any) -> Iterator[Any]:
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        yield from map(function.__globals__.get, code.co_names)


def _arguments_given(function: Any, called: Any) -> Iterator[set[str]]:
    """For each `called(dice, ...)` in the function, and each call such as `dice.odds(called, ...)`."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return
    names = [item.name for item in as_rule(called).parameters]

    def is_called(node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and function.__globals__.get(node.id) is called

    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and any(map(is_called, [call.func, *call.args[:1]])):
            given = {keyword.arg or "" for keyword in call.keywords}
            if is_called(call.func):
                is_spread = any(isinstance(argument, ast.Starred) for argument in call.args)
                given.update(names if is_spread else names[: len(call.args) - 1])
            yield given
