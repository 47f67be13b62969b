"""Refuses a stand-in's result that play could not use, at the line that gives it."""

import re
from collections.abc import Iterator, Mapping

from hearthrule.dice.syntax import Call, Constant
from hearthrule.engine.rule.kinds import DiceText, Flag, FreeText, OneOf
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.errors import InputError, listing
from hearthrule.words.settings import quoted
from hearthrule.words.sorts import FLAG, Sort
from hearthrule.words.syntax import Choose, Result, Script, Term, statements_in

_YES_AND_NO = {
    "result": ("clean", "fight"),
    "first": ("party", "foes"),
    "surprised": ("foes", "nobody"),
    "winner": ("prey", "predator"),
}
"""For a field that takes one of some words: those that a test most likely stood for."""
_YES_MEANS = {
    "holds": "they hold",
    "hit": "it hits",
    "spotted": "the ambush is spotted",
    "saved": "they save",
    "success": "it succeeds",
    "escaped": "they escape",
}
_MORALE = {
    r"(?:(?:they|it|the \w+) )?(?:holds?|stands?|stays?|fights? on)(?: firm| fast)?": "yes",
    r"(?:(?:they|it|the \w+) )?(?:flees?|runs?|routs?|breaks?|retreats?|surrenders?)(?: away)?": "no",
}


def as_morale(words: str) -> str:
    """`yes` or `no`, if the words say whether they hold."""
    plain = words.lower().rstrip(".!")
    return next((meant for pattern, meant in _MORALE.items() if re.fullmatch(pattern, plain)), "")


def refuse_unusable(script: Script, sorts: Mapping[int, Sort], read: Mapping[str, Parameter]) -> None:
    """`read` has the fields that play reads. A plain result is the first."""
    for result in statements_in(script.body):
        if not isinstance(result, Result):
            continue
        for key, term in [(name.key, term) for name, term in result.fields] or [
            (next(iter(read)), result.value)
        ]:
            for part in _alternatives(term):
                for name, sort in (sorts[id(part)].fields or {key: sorts[id(part)]}).items():
                    if problem := _problem(read[name], sort, part):
                        if not (result.fields or sorts[id(part)].fields):
                            problem = _of_plain_result(problem, name)
                        span = script.spans[id(part)][1]
                        typed = result.line.text[slice(*span)]
                        offers = [] if sorts[id(part)].fields else _offers(read[name], sort, typed)
                        raise result.line.error(
                            problem, span[0], *(result.line.replaced(span, *offer) for offer in offers)
                        )


def _of_plain_result(problem: str, name: str) -> str:
    """Its writer never typed the field's name."""
    problem = problem.replace(f"{name} must be", "Here the result must be", 1)
    return f"{problem} Write result yes if {_YES_MEANS[name]}." if name in _YES_MEANS else problem


def _alternatives(term: Term) -> Iterator[Term]:
    match term:
        case Call("if", [_, *parts]) | Choose([_, _, *_] as parts):
            for part in parts:
                yield from _alternatives(part)
        case _:
            yield term


def _problem(field: Parameter, sort: Sort, term: Term) -> str:
    if field.name == "damage" and isinstance(field.kind, FreeText):
        field = field._replace(kind=DiceText())
    kind = field.kind.alternatives[0]
    try:
        for example in [int(term.value // 1)] if isinstance(term, Constant) else sort.options:
            field.read(example)
    except InputError as error:
        return str(error)
    if isinstance(term, Constant) or (sort.options and sort.is_text) or (sort.is_any and not sort.options):
        return ""
    if isinstance(kind, OneOf):
        wanted, is_fit = listing(map(quoted, kind.options), "or"), sort.is_text and not sort.is_creature
    elif isinstance(kind, Flag):
        wanted, is_fit = "yes or no, as a test gives", sort == FLAG
    else:
        wanted, is_fit = kind.wanted, sort != FLAG if isinstance(kind, FreeText) else not sort.is_text
    return "" if is_fit else f"This is {sort.words}, and for {field.name}, play needs {wanted}."


def _offers(field: Parameter, sort: Sort, typed: str) -> list[tuple[str, str]]:
    if field.name == "holds" and len(sort.options) == 1 and (holds := as_morale(sort.options[0])):
        return [(holds, "")]
    if sort == FLAG and field.name in _YES_AND_NO:
        return [(f"if({typed}, {', '.join(map(quoted, _YES_AND_NO[field.name]))})", "")]
    if isinstance(field.kind, Flag) and sort.is_numeric and not sort.is_any:
        return [(f"{typed} >= 1", "for example")]
    return []
