"""`hearthrule study`."""

from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli import terminal
from hearthrule.cli.options import exhibit_options
from hearthrule.cli.output import show
from hearthrule.cli.target_command import Call, TargetCommand
from hearthrule.engine.rule.rules import Rule
from hearthrule.lab.studies import find_study, studies, study
from hearthrule.views.exhibits import finding_exhibit
from hearthrule.views.grid import Exhibit
from hearthrule.views.reference import describe
from hearthrule.views.reference_text import index_text


class _StudyCommand(TargetCommand):
    def find(self, text: str) -> Rule:
        return find_study(text)

    def without_target(self, ctx: click.Context) -> None:
        entries = [("Studies", name, describe(found).summary) for name, found in studies().items()]
        terminal.say(index_text(entries, terminal.width()) + "\n\nhearthrule study NAME runs one.")
        ctx.exit()

    def offered(self) -> dict[str, Rule]:
        return studies()


@click.command("study", cls=_StudyCommand, short_help="Answer a source post's open questions.")
@exhibit_options
def command(call: Call, house: str | None, **output: Any) -> None:
    """Run the study named as TARGET, or list them all.

    `hearthrule study chases --help` lists the assumptions that you can change.
    """
    [name] = [name for name, found in studies().items() if found is call.target]

    def work(limits: Limits) -> list[Exhibit]:
        return list(map(finding_exhibit, study(name, house=house, limits=limits, **call.params)))

    show(work, **output)
