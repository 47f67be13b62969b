"""What a rule's choices play for."""

import math
import re
from collections.abc import Callable, Sequence, Sized
from fractions import Fraction
from numbers import Real
from typing import Any

from hearthrule.dice.expression import expression
from hearthrule.dice.tray import EnteredTray
from hearthrule.engine.outcome.outcomes import field_value, fields_of, spoken
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import FaceError, InputError, RuleError, nearest, quote

_DIRECTION = re.compile(r"(?:(most|least)\b\s*)?(.*)", re.IGNORECASE | re.DOTALL)
_WORD_TEST = re.compile(r"""(?:(\w+)\s*(==?|!=)\s*)?["']?([^\W\d][^"'=<>+*/()]*)["']?""")
_WHOLE = ("result", "outcome", "total")


class Aim:
    """`most gold`, `least rounds`, `winner=hero`, `result >= 20`, or a function that scores an outcome."""

    def __init__(self, aim: str | Callable[[Any], Any]) -> None:
        if not (callable(aim) or (isinstance(aim, str) and aim.strip())):
            raise RuleError(f'An aim is text, such as "most gold" or "winner=hero", not {quote(aim)}.')
        self._function = aim if callable(aim) else None
        self.text = "the highest score" if callable(aim) else aim.strip()
        parts = _DIRECTION.fullmatch(self.text)
        assert parts
        self.sign = -1 if (parts[1] or "").lower() == "least" else 1
        self._measure = parts[2] or "result"
        self._is_unmet = False

    def scores(self, outcomes: list[Any], settings: Sequence[Any] = ()) -> list[Fraction]:
        """Higher is better."""
        try:
            scores = self.measured(outcomes, settings)
        except InputError as error:
            raise RuleError(f"The aim {quote(self.text)} cannot be measured. {error}") from None
        for outcome, score in zip(outcomes, scores, strict=True):
            if not isinstance(score, Real) or (isinstance(score, float) and not math.isfinite(score)):
                raise RuleError(
                    f"The aim {quote(self.text)} needs a number, but {quote(outcome)} gives {quote(score)}. "
                    'For the chance of a word, write it like "result=hero".'
                )
        return [self.sign * Fraction(score) for score in scores]

    def remark(self, choices: Sized) -> str:
        if self._is_unmet:
            return f"No result meets the aim, {self.text}, so each choice takes its first option."
        if not choices:
            return f"There is no choice to make for the aim, {self.text}."
        return f"Each choice is played as well as it can be for the aim: {self.text}."

    def measured(self, outcomes: list[Any], settings: Sequence[Any]) -> list[Any]:
        """`settings` are the values of the rule's parameters."""
        if self._function:
            return list(map(self._function, outcomes))
        measure = self._measure
        if test := _WORD_TEST.fullmatch(measure):
            field, comparison, word = test[1] or "result", test[2], test[3].strip()
            if not comparison and outcomes and _has(outcomes[0], word):
                return [_value(outcome, word) for outcome in outcomes]
            if comparison or any(isinstance(outcome, str) for outcome in outcomes):
                values = [_value(outcome, field) for outcome in outcomes]
                if not all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
                    return self._tested([slug(spoken(value)) for value in values], word, comparison != "!=")
            elif not any(map(fields_of, outcomes)) and word.isidentifier():
                # A plain number has no name of its own, so the aim may call it what it is: "most gold".
                return outcomes
        parsed = expression(measure)
        try:
            return [
                parsed.given({name: _value(outcome, name) for name in parsed.names}).roll(
                    EnteredTray((), strict=True)
                )
                for outcome in outcomes
            ]
        except FaceError:
            raise InputError("It must not roll dice.") from None

    def _tested(self, words: list[str], word: str, wanted: bool) -> list[bool]:
        word = (
            {"true": "yes", "false": "no"}.get(slug(word), slug(word))
            if "yes" in words or "no" in words
            else slug(word)
        )
        self._is_unmet = word not in words
        if self._is_unmet and (close := nearest(word, words, 0.75)):
            raise InputError(f"The result is never {quote(word)}. Did you mean {close}?")
        return [(one == word) == wanted for one in words]


def _has(outcome: Any, name: str) -> bool:
    name = name.lower().replace(" ", "_")
    return (
        name in _WHOLE
        or name in fields_of(outcome)
        or isinstance(getattr(type(outcome), name, None), property)
    )


def _value(outcome: Any, name: str) -> Any:
    fields = fields_of(outcome)
    if name.lower() in _WHOLE and name.lower() not in fields:
        return getattr(outcome, fields[0]) if len(fields) == 1 else outcome
    return field_value(outcome, name.replace(" ", "_"))
