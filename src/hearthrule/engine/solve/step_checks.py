"""Checks that a loop's step keeps all that it changes in its state."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from hearthrule.engine.rule.purity import closed_over, reassigned
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.solve.branches import Branches
from hearthrule.engine.solve.freezing import UnfreezableError, freeze, is_immutable
from hearthrule.engine.solve.walker import Walker
from hearthrule.errors import RuleError, listing


def try_step(
    walker: Walker,
    step: Callable[..., Any],
    starts: Branches,
    until: Callable[..., bool],
    rule: Rule,
    before: dict[str, Any],
) -> None:
    """The last path may put back what the others changed, so a look after the loop is not enough."""
    own = inspect.unwrap(step)
    if not inspect.isfunction(own):
        return
    if names := reassigned(own.__code__).difference(rule.function.__code__.co_freevars):
        raise _outside_state(rule, sorted(names))
    variables = closed_over(own)
    if all(picture is variables[name] for name, picture in before.items()):
        return

    @wraps(step)
    def looking(state: Any) -> None:
        step(walker, state)
        refuse_changes(step, rule, before)

    for state in starts.values[:1]:
        if is_immutable(state) and not walker.without_dice(until, state):
            walker.walk(looking, (state,))


def refuse_changes(step: Callable[..., Any], rule: Rule, before: dict[str, Any]) -> None:
    if changed := [name for name, now in shared_variables(step, rule).items() if now != before.get(name)]:
        raise _outside_state(rule, changed)


def _outside_state(rule: Rule, names: list[str]) -> RuleError:
    return RuleError(
        f"In {rule.name}, a loop's step changes {listing(names)}, which is outside its state. "
        "Put all that changes in the state. To count the steps, use dice.repeat_and_count."
    )


def shared_variables(step: Callable[..., Any], rule: Rule) -> dict[str, Any]:
    """A picture of each of the rule's own variables that the step can reach."""
    step = inspect.unwrap(step)
    pictures = {}
    for name, value in closed_over(step).items() if inspect.isfunction(step) else ():
        if name not in rule.function.__code__.co_freevars and not callable(value):
            try:
                pictures[name] = freeze(value)
            except UnfreezableError:
                continue
    return pictures
