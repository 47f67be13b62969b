"""The tables and the other rules that a rule's code names, itself or through what it calls."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType
from typing import Any

from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.rulebook.shipped_tables import Shelved


def tables_used(rule: Rule) -> list[Shelved[Any]]:
    found = {
        value for function in _functions(rule) for value in _named(function) if isinstance(value, Shelved)
    }
    return sorted(found, key=lambda table: table.name)


def settings_beneath(rule: Rule) -> Iterator[tuple[Rule, Parameter]]:
    """Those that the rules it calls take from the house. One that it shares with them, it hands down itself."""
    own = {(item.follows, item.name) for item in rule.parameters if item.follows}
    for called, parameters in left_to_the_house(rule).items():
        for item in parameters:
            if called is not rule and (item.follows, item.name) not in own:
                yield called, item


def left_to_the_house(rule: Rule) -> dict[Rule, list[Parameter]]:
    """The rules that it calls, each with the parameters that some call leaves at their defaults."""
    found = {called: {item.name: item for item in called.parameters} for called in _called(rule)}
    for function in _functions(rule):
        for value in _named(function):
            if inspect.isfunction(value) and hasattr(value, "rule"):
                called = as_rule(value)
                for given in list(_arguments_given(function, value)) or [set()]:
                    left = {item.name: item for item in called.parameters if item.name not in given}
                    found.setdefault(called, {}).update(left)
    return {called: list(left.values()) for called, left in found.items()}


def _called(rule: Rule) -> list[Rule]:
    reached = [rule]
    for one in reached:
        reached += [called for called in dict.fromkeys(one.calls) if called not in reached]
    return reached[1:]


def _functions(rule: Rule) -> list[Any]:
    functions = [one.function for one in (rule, *_called(rule))]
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
