"""What a rule in words takes."""

from hearthrule.dice.syntax import Name
from hearthrule.engine.rule.kinds import FreeText, Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.words.settings import Someone
from hearthrule.words.standins import handed_to, part_for
from hearthrule.words.syntax import HANDED, Script, statements_in, terms_of, within


def taken_by(script: Script) -> list[Parameter]:
    """Its settings, and then what play hands it."""
    handed = dict(HANDED.get(script.when.event, {})) if script.when else {}
    if script.instead:
        named = {
            part.key
            for one in statements_in(script.body)
            for term in terms_of(one)
            for part in within(term)
            if isinstance(part, Name)
        }
        offered = handed_to(script.instead.rule, part_for(script.instead))
        handed = {name: side for name, side in offered.items() if name in named}
    taken = {given.parameter.name: given.parameter for given in script.givens}
    for line, parameter, _ in script.givens:
        is_someone = isinstance(parameter.kind, Someone)
        if parameter.name in handed and not (is_someone and handed[parameter.name]):
            raise line.error(
                f"Play hands this rule {parameter.name}, so it needs no such setting.", None, ("", "")
            )
        if is_someone and (script.when or script.instead) and parameter.name not in handed:
            raise line.error(
                f"This rule runs by itself, so nobody can be named as {parameter.name}. Use for each, or choose party."
            )
    for name, among in handed.items():
        taken[name] = Parameter(
            name, Someone(among) if among else FreeText() if name == "spell" else Whole(0, 10**9)
        )
    return list(taken.values())
