"""`aim for`: what the choices of a rule in words play for."""

from collections.abc import Sequence
from typing import Any

from hearthrule.dice.syntax import Chain, Name
from hearthrule.engine.outcome.outcomes import field_value
from hearthrule.engine.rule.aims import Aim
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import LineError, listing
from hearthrule.words import sorts
from hearthrule.words.checking import Checked
from hearthrule.words.formulas import Way
from hearthrule.words.meanings import Meanings, Others
from hearthrule.words.settings import quoted
from hearthrule.words.spelling import draws
from hearthrule.words.syntax import Result, Script, Text, statements_in, within
from hearthrule.words.table_meanings import Use
from hearthrule.words.translating import translated


class WordAim(Aim):
    """Its measure may use the result, the result's fields, and the rule's settings."""

    def __init__(self, script: Script, checked: Checked, others: Others) -> None:
        assert script.aim
        line, sign, measure, text = script.aim
        super().__init__(text or "result")
        self.sign, result = sign, checked.result
        self.is_traced = False
        """Whether each outcome comes after the lines that were reached."""
        if result == sorts.NOTHING:
            raise line.error("An aim needs a result to aim for, and this rule has none.")
        if draws(measure):
            raise line.error("An aim measures the result, so it cannot roll dice or call a rule.")
        if isinstance(measure, Text):
            wanted: Any = measure
            measure = Chain(Name("result", measure.span), (("=", wanted, 0),))
        # `aim for most gold` is clear enough in a rule that ends with `result gold`.
        results = [one.value for one in statements_in(script.body) if isinstance(one, Result)]
        whole = ["result", *(value.key for value in results if isinstance(value, Name))]
        self._settings = [given.parameter.name for given in script.givens]
        self._fields = list(result.fields)
        self._whole = [name for name in dict.fromkeys(whole) if name not in self._fields]
        meanings = Meanings(others, line)
        meanings.names = {given.parameter.name: sorts.of_setting(given.parameter) for given in script.givens}
        meanings.names |= {**dict.fromkeys(self._whole, result), **result.fields}
        meanings.ready = None
        for name in within(measure):
            if isinstance(name, Name) and name.key not in meanings.names:
                raise _unknown(name, meanings, result)
        if not meanings.plain(measure).is_numeric:
            example = quoted(
                meanings.sorts[id(measure)].options[0] if meanings.sorts[id(measure)].options else "won"
            )
            offer = (f"aim for {meanings.typed(measure)} = {example}", "")
            raise meanings.error(measure, "That is text, so say which text is wanted.", offer)
        for doubt in meanings.doubts:
            raise doubt
        self._names = list(meanings.names)
        scoring = script._replace(line=line, body=(Result(line, measure),), givens=())
        sorted_out = Checked(
            self._names, meanings.names, meanings.sorts, {}, meanings.sorts[id(measure)], Use()
        )
        self._score, _ = translated(scoring, sorted_out, Way.SOLVE)

    def measured(self, outcomes: list[Any], settings: Sequence[Any]) -> list[Any]:
        scores = []
        for outcome in outcomes:
            outcome = outcome[1] if self.is_traced else outcome
            known = dict(zip(self._settings, settings, strict=False)) | dict.fromkeys(self._whole, outcome)
            known |= {name: field_value(outcome, name) for name in self._fields}
            scores.append(self._score(None, *map(known.get, self._names)))
        return scores


def _unknown(name: Name, meanings: Meanings, result: sorts.Sort) -> LineError:
    line = meanings.line
    offers = [line.replaced(name.span, known) for known in list(result.fields or ["result"])[:3]]
    if slug(name.key) in map(slug, result.options):
        offers = [(f"aim for result = {quoted(name.key)}", "")]
    known = listing(result.fields, "or") if result.fields else "result"
    return meanings.error(
        name, f"An aim measures the result, so it can use {known}, but not {meanings.typed(name)}.", *offers
    )
