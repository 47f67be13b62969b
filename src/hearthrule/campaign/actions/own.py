"""A group's own rule as an action, under its own name."""

from collections.abc import Mapping, Sequence
from typing import Any

from hearthrule.campaign.actions.fields import Pick
from hearthrule.campaign.naming import named
from hearthrule.campaign.play import Play
from hearthrule.engine.outcome.outcomes import fields_of, spoken
from hearthrule.engine.rule.kinds import Flag, FreeText, Kind, Whole, slug
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import concerning
from hearthrule.fight.records import Creature
from hearthrule.words.rules import WordRule
from hearthrule.words.settings import Someone


class RuleAction(Rule):
    is_shipped = False

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.name, self.about, self.section = slug(rule.name), rule.about, rule.section
        self.parameters = tuple(
            map(_with_picks, rule.taken) if isinstance(rule, WordRule) else rule.parameters
        )
        names = [one.name for one in self.parameters]
        self.function = lambda play, *values: perform(play, rule, dict(zip(names, values, strict=True)))


def _with_picks(parameter: Parameter) -> Parameter:
    kind: Any = parameter.kind
    return parameter._replace(kind=Pick(kind.among, kind.wanted)) if isinstance(kind, Someone) else parameter  # type: ignore[arg-type]


def perform(play: Play, rule: Rule, params: Mapping[str, Any]) -> str:
    """Run it on the party, and give the summary."""
    who = ""
    if isinstance(rule, WordRule):
        settings = _with_whole_names(play, rule, params)
        who = next((settings[one.name] for one in rule.taken if isinstance(one.kind, Someone)), "")
        play.stage.action = rule
        play.expect(rule, settings)
        outcome = play.stage.run(rule, rule.handed(settings, play.house), who)
        if not rule.gives_result:
            return f"{rule.name}{f', for {who}' if who else ''}{'.' if play.news else ': nothing happens.'}"
    else:
        outcome = play.thrown(rule, params).outcome
    fields = {name: getattr(outcome, name) for name in fields_of(outcome)} or {"result": outcome}
    verdict = spoken(outcome)
    if ruling := play.ruling(" ".join(filter(None, (who, slug(rule.name)))), "", fields):
        fields |= {name: field_like(name, fields[name]).read(value) for name, value in ruling.items()}
        play.overruled(fields)
        verdict = (
            ", ".join(f"{name.replace('_', ' ')}: {spoken(value)}" for name, value in fields.items())
            if fields_of(outcome)
            else spoken(fields["result"])
        )
    if play.news and verdict[-1:] not in ".!?":
        verdict += "."
    return f"{rule.name}, for {who}: {verdict}" if who else f"{rule.name}: {verdict}"


def _with_whole_names(play: Play, rule: WordRule, params: Mapping[str, Any]) -> dict[str, Any]:
    action = RuleAction(rule)
    settings = dict(zip((one.name for one in rule.taken), action.bind((), params, play.house), strict=True))
    for one in rule.taken:
        if isinstance(one.kind, Someone):
            sides: dict[str, tuple[Sequence[Creature], str]] = {
                "party": (play.party, "Nobody in the party"),
                "foes": (play.foes, "No foe"),
            }
            among, nobody = sides.get(one.kind.among, ([*play.party, *play.foes], "Nobody here"))
            with concerning(one.name):
                settings[one.name] = named(settings[one.name], among, nobody).name
    return settings


def field_like(name: str, value: Any) -> Parameter:
    """What a result of the group's own may be overruled to."""
    kind: Kind = Flag() if type(value) is bool else Whole() if type(value) is int else FreeText()
    return Parameter(name, kind)
