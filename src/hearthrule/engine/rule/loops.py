"""What the loop verbs mean. For odds they are lifted, as any loop of the rule's own is."""

from collections.abc import Callable
from typing import Any


def repeat(dice: Any, step: Callable[..., Any], start: Any, until: Callable[[Any], bool]) -> Any:
    state = start(dice) if callable(start) else start
    while not until(state):
        state = step(dice, state)
    return state


def repeat_and_count(dice: Any, step: Callable[..., Any], start: Any, until: Callable[[Any], bool]) -> Any:
    state = start(dice) if callable(start) else start
    count = 0
    while not until(state):
        count += 1
        state = step(dice, state)
    return state, count


def fold(dice: Any, step: Callable[..., Any], state: Any, items: tuple[Any, ...]) -> Any:
    for item in items:
        state = step(dice, state, item)
    return state
