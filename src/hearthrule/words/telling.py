"""Writes the account of a rule in words, with its author's own names."""

from typing import Any

from hearthrule.dice.expression import expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.account import Step
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.rules import Rule
from hearthrule.words.running import Meter, outcome_of
from hearthrule.words.spelling import Template

MAX_TOLD = 2_000
"""Lines in an account. Telling is the slowest part of a roll."""


def told_roll(dice: Roller, template: Template, label: str, *values: Any) -> int:
    """The line has each name after its value, as in `d20 (12) + 5 bonus`."""
    text, places = template.filled(values)
    total = dice.roll(text, label)
    if not dice.narrate:
        return total
    terms = dice.steps[-1].terms
    is_test = expression(dice.steps[-1].expression).is_test
    if is_test and not terms and not label:
        dice.steps.pop()
        return bool(total)
    for (start, end), (style, name) in reversed(places if len(template.pieces) > 1 else []):
        if style == "test" or (name and style != "argument"):
            value = text[start:end]
            shown = spoken(value != "0") if style == "test" else f"{value} {name}"
            text, shift = text[:start] + shown + text[end:], len(shown) - len(value)
            terms = tuple(
                term._replace(
                    span=(term.span[0] + (shift if term.span[0] > end else 0), term.span[1] + shift)
                )
                if term.span[1] > end
                else term
                for term in terms
            )
    if is_test:
        total = bool(total)
        dice.amend(total=total, verdict=spoken(total))
    dice.amend(expression=text, terms=terms)
    return dice.ruled(label, total)


def told_say(dice: Roller, text: str) -> None:
    dice.tell(Step("say", verdict=text))


def told_value(dice: Roller, name: str, value: Any) -> None:
    dice.tell(Step("note", name, spoken(value[::-1] if type(value) is tuple else value)))


def told_change(dice: Roller, name: str, value: Any, was_rolled: bool) -> None:
    words = f"{name} is now {spoken(value)}"
    if (
        was_rolled
        and dice.narrate
        and dice.steps
        and dice.steps[-1].expression
        and not dice.steps[-1].verdict
    ):
        dice.amend(verdict=words)
    else:
        dice.tell(Step("note", verdict=words))


def told_turn(dice: Roller, depth: int, name: str, number: Any) -> None:
    """Head one turn of a loop, by its item or else its number."""
    if dice.narrate and len(dice.steps) > MAX_TOLD:
        dice.depth = 0
        dice.tell(Step("note", verdict=f"The account stops here, at {MAX_TOLD:,} lines. The roll goes on."))
        dice.narrate = False
    dice.depth = depth
    dice.tell(Step("heading", f"{name} {number}".strip() if name else f"{_ordinal(number)} time"))
    dice.depth += 1


def told_end(dice: Roller, depth: int) -> None:
    dice.depth = depth


def told_outcome(dice: Roller, meter: Meter, rule: Rule, settings: dict[str, Any]) -> Any:
    if not dice.narrate:
        return outcome_of(meter, rule, settings)
    given = ", ".join(f"{name.replace('_', ' ')} {spoken(value)}" for name, value in settings.items())
    told_turn(dice, depth := dice.depth, rule.name, f"({given})" if given else "")
    outcome = outcome_of(meter, rule, settings)
    dice.tell(Step("note", verdict=spoken(outcome)))
    dice.depth = depth
    return outcome


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
