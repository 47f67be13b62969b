"""Says what a result is of."""

from collections.abc import Mapping
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.dice.words import in_words
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.rules import Rule


def given_words(params: Mapping[str, Any]) -> str:
    return "; ".join(f"{name.replace('_', ' ')} {spoken(value)}" for name, value in params.items())


def reading_of(target: Rule | Expression, params: Mapping[str, Any]) -> str:
    """An expression in words, or the parameters given to a rule."""
    return in_words(target.given(params)) if isinstance(target, Expression) else given_words(params)


def title(target: Rule | Expression, params: Mapping[str, Any]) -> str:
    named = ": ".join(filter(None, (target.name, reading_of(target, params))))
    return f"{named}. {notes_on(target)}" if notes_on(target) else named


def notes_on(target: Rule | Expression) -> str:
    return " ".join(f"Note: {note}" for note in getattr(target, "notes", ()))


def caption(target: Rule | Expression, params: Mapping[str, Any]) -> str:
    reading = reading_of(target, params)
    lead = f"{'Read as' if isinstance(target, Expression) else 'With'} {reading}." if reading else ""
    return f"{lead} {notes_on(target)}".strip()
