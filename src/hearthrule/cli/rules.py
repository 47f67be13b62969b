"""`hearthrule rules`."""

import shlex

import click

from hearthrule.cli import terminal
from hearthrule.cli.options import house_option, json_option
from hearthrule.cli.target_command import complete_rule
from hearthrule.cli.targets import CAMPAIGN_SETTINGS, find_any_target
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.rulebook import shipped_rules
from hearthrule.targets import find_house
from hearthrule.views.data import to_json
from hearthrule.views.reference import describe, rule_data
from hearthrule.views.reference_text import index_text, rule_text


@click.command("rules", short_help="List the rules, or explain one.")
@click.argument(
    "name", metavar="[RULE]", required=False, shell_complete=lambda _, __, typed: complete_rule(typed)
)
@house_option
@click.option("--campaign", **CAMPAIGN_SETTINGS)
@json_option
def command(name: str | None, house: str | None, as_json: bool) -> None:
    """List the rules, or explain RULE: its source, our readings, its parameters and an example."""
    settings = find_house(house)
    if name is None and as_json:
        terminal.say(to_json(list(map(rule_data, shipped_rules().values()))))
    elif name is None:
        entries = [
            (describe(rule).source, rule.name, describe(rule).summary) for rule in shipped_rules().values()
        ]
        terminal.say(index_text(entries, terminal.width()) + "\n\nhearthrule rules RULE explains one.")
    elif isinstance(rule := find_any_target(name), Rule):
        terminal.say(to_json(rule_data(rule)) if as_json else rule_text(rule, settings, terminal.width()))
    else:
        raise InputError(f"{name} is dice, not a rule. Try hearthrule odds {shlex.quote(name)}.")
