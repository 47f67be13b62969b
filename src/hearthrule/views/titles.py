"""Says what a result is of."""

from collections.abc import Mapping
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.dice.words import in_words
from hearthrule.engine.outcomes import spoken
from hearthrule.engine.rules import Rule


def title(target: Rule | Expression, params: Mapping[str, Any]) -> str:
    """An expression with its reading in words, or a rule with the parameters given."""
    if isinstance(target, Expression):
        return f"{target.text.strip()}: {in_words(target.given(params))}"
    given = "; ".join(f"{name.replace('_', ' ')} {spoken(value)}" for name, value in params.items())
    return f"{target.name}: {given}" if given else target.name
