"""Refuses a result or a name that its writer would take to do something in play, where it does not."""

import re
from collections.abc import Sequence

from hearthrule.dice.syntax import Name
from hearthrule.fight.records import Character
from hearthrule.words.figures import FIGURES, SCENE
from hearthrule.words.settings import Someone
from hearthrule.words.steps import parted
from hearthrule.words.syntax import (
    Add,
    Deed,
    Keep,
    Result,
    Say,
    Script,
    Statement,
    Text,
    statements_in,
    terms_of,
    within,
)

_DEATH = re.compile(
    r"\b(?:dies?|died|dead|death|killed|slain)\b(?! (?:arm|leg|hand|foot|eye|door|wish)\b)(?!['\u2019]s)",
    re.IGNORECASE,
)
_SPARED = re.compile(
    r"\b(?:not|no|never|near|nearly|almost|half|for dead|plays?|cheat\w*|escap\w*|of|with|unless|if|or)\b|n['\u2019]t",
    re.IGNORECASE,
)


def refuse_idle_results(script: Script, reached: Sequence[Script], changes: bool) -> None:
    """`reached` has it and all that it calls, and `changes` is whether any of them changes the table."""
    own = list(statements_in(script.body))
    every = [one for each in reached for one in statements_in(each.body)]
    results = [one for one in own if isinstance(one, Result)]
    if script.when and results and not changes:
        alters_blow = any(isinstance(one, Keep | Add) and one.name.key == "damage" for one in own)
        if not (alters_blow and "damage" in script.handed) and not any(isinstance(one, Say) for one in every):
            raise results[0].line.unfinished(
                "A result changes nothing in play, and this rule does nothing else. Write what happens, "
                'with hurt, heal, kill or give, or tell the table with say "...".'
            )
    if (
        script.when
        or script.instead
        or script.counters
        or any(isinstance(one.parameter.kind, Someone) for one in script.givens)
    ):
        _refuse_idle_figures(script, own)
    kills = any(isinstance(one, Deed) and one.verb == "kill" for one in every)
    if script.instead and script.instead.rule == "grievous-injury" and not kills:
        for result in results:
            _refuse_death_in_name(result)


def _refuse_idle_figures(script: Script, own: Sequence[Statement]) -> None:
    """`hp = 1` gives a name of the rule's own a value, and leaves every sheet as it was."""
    read = {
        part.key for one in own for term in terms_of(one) for part in within(term) if isinstance(part, Name)
    }
    owners = dict.fromkeys(FIGURES[Character], "who") | dict.fromkeys(SCENE, "party")
    owners |= {one.name: "party" if one.is_the_partys else "who" for one in script.counters}
    for one in own:
        if isinstance(one, Keep) and (key := one.name.key) in owners and key not in (*read, *script.handed):
            figure = f"{owners[key]}.{key}"
            how = "use hurt, heal or kill" if key in ("hp", "dead") else f"write {figure}"
            raise one.line.error(
                f"This {key} is only a name in this rule, and no line uses it. To change it in play, {how}.",
                one.name.span[0],
                one.line.replaced(one.name.span, figure),
            )


def _refuse_death_in_name(result: Result) -> None:
    if any(name.key == "kills" for name, _ in result.fields):
        return
    for term in terms_of(result):
        for text in (part for part in within(term) if isinstance(part, Text)):
            words = " ".join(part for part in text.parts if isinstance(part, str))
            if _DEATH.search(words) and not _SPARED.search(words):
                opening, statement, comment = parted(result.line.text)
                steps = ["kill who", statement + comment]
                lines = [opening.strip(), *(f"  {one}" for one in steps)] if opening.strip() else steps
                raise result.line.error(
                    "This result is only the injury's name, so nobody would die. Write kill who where they do, "
                    "or if they live, add kills: no after result injury: and the name.",
                    text.span[0],
                    *([("\n".join(lines), "")] if text is term else []),
                )
