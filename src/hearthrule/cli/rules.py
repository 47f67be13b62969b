"""`hearthrule rules`."""

import shlex
import textwrap

import click

from hearthrule.api import roll
from hearthrule.cli import terminal
from hearthrule.cli.roll import command as roll_command
from hearthrule.cli.target_command import complete_rule
from hearthrule.engine.rules import Rule
from hearthrule.errors import InputError
from hearthrule.rulebook import shipped_rules
from hearthrule.targets import find_target
from hearthrule.views.data import to_json
from hearthrule.views.reference import describe, rule_data, rule_text


@click.command("rules", short_help="List the rules, or explain one.")
@click.argument(
    "name", metavar="[RULE]", required=False, shell_complete=lambda _, __, typed: complete_rule(typed)
)
@click.option("--json", "as_json", is_flag=True, help="Print the same as JSON.")
def command(name: str | None, as_json: bool) -> None:
    """List the rules, or explain RULE: its source, our readings, its parameters and an example."""
    if name is None:
        rules = list(shipped_rules().values())
        terminal.say(to_json(list(map(rule_data, rules))) if as_json else _index(rules))
        return
    rule = find_target(name)
    if not isinstance(rule, Rule):
        raise InputError(f"{name} is dice, not a rule. Try hearthrule odds {shlex.quote(name)}.")
    terminal.say(
        to_json(rule_data(rule)) if as_json else rule_text(rule, worked_example(rule), terminal.width())
    )


def worked_example(rule: Rule) -> str:
    """The rule's example as a command, and what that command prints."""
    example = describe(rule).example
    if not example:
        return ""
    with roll_command.make_context("roll", [rule.name, *example]) as ctx:
        options = ctx.params
        result = roll(rule, faces=options["faces"], decisions=options["decide"], **options["call"].params)
    return f"$ hearthrule roll {rule.name} {shlex.join(example)}\n{result}"


def _index(rules: list[Rule]) -> str:
    indent = max(len(rule.name) for rule in rules) + 4
    sections: dict[str, list[str]] = {}
    for rule in rules:
        about = describe(rule)
        line = textwrap.fill(
            about.summary,
            terminal.width(),
            initial_indent=f"  {rule.name}".ljust(indent),
            subsequent_indent=" " * indent,
        )
        sections.setdefault(about.source, []).append(line)
    blocks = ["\n".join([source, *lines]) for source, lines in sections.items()]
    return "\n\n".join([*blocks, "hearthrule rules RULE explains one."])
