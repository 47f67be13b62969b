"""Says what a result is of."""

from collections.abc import Mapping
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.dice.words import in_words
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.rules import Rule
from hearthrule.views.assumptions import assumptions, sentence


def title(target: Rule | Expression, params: Mapping[str, Any], house: House) -> str:
    """With only the settings that were given or saved."""
    if isinstance(target, Expression):
        reading = in_words(target.given(params))
    else:
        # Who a rule is tried on is never the usual value of anything.
        people = {one.name: one.default for one in getattr(target, "people", ())}
        reading = "; ".join(assumptions(target, {**people, **params}, house, usual_too=False))
    named = ": ".join(filter(None, (target.name, reading)))
    return f"{named}. {notes_on(target)}" if notes_on(target) else named


def notes_on(target: Rule | Expression) -> str:
    return " ".join(f"Note: {note}" for note in getattr(target, "notes", ()))


def caption(target: Rule | Expression, params: Mapping[str, Any], house: House) -> str:
    if isinstance(target, Rule):
        return f"{sentence(assumptions(target, params, house))} {notes_on(target)}".strip()
    reading = in_words(target.given(params))
    return f"Read as {reading}." if reading else ""
