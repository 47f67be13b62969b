"""`hearthrule study`."""

from functools import partial
from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.house_rules import use_at_table
from hearthrule.cli import terminal
from hearthrule.cli.options import report_options
from hearthrule.cli.output import show
from hearthrule.cli.target_command import GivenTarget, TargetCommand
from hearthrule.cli.targets import campaign_file, campaign_option
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.rulebook import find_rule
from hearthrule.studies import find_study, studies, study
from hearthrule.views.grid import Report
from hearthrule.views.reference import describe
from hearthrule.views.reference_text import index_text
from hearthrule.views.studies import study_reports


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
@report_options
@campaign_option
@click.option("--use", is_flag=True, help="Save the verdict's house rules in the campaign.")
def command(call: GivenTarget, house: str | None, use: bool, **output: Any) -> None:
    """Run the study named as TARGET, or list them all.

    `hearthrule study chases --help` lists the assumptions that you can change. The party is the
    campaign's, and so are the house rules unless you give --house.
    """
    [name] = [name for name, found in studies().items() if found is call.target]
    with Campaign(campaign_file()) as campaign, campaign.look() as play:
        settings, party = house or play.house, [one for one in play.party if not one.dead]
    verdicts = []

    def work(limits: Limits) -> list[Report]:
        found = study(name, house=settings, limits=limits, characters=party, **call.params)
        verdicts.append(found.verdict)
        return study_reports(found)

    show(work, **output)
    [verdict] = verdicts
    mend = None if verdict.is_replaced else verdict.mend
    if use and not mend:
        raise InputError("This verdict has no house rule for your table, so nothing was saved.")
    if use and mend:
        with Campaign(campaign_file()) as campaign:
            saving = partial(use_at_table, rule=find_rule(mend.rule), settings=mend.settings)
            terminal.say(f"\n{campaign.change('house-rules', saving)}", err=output["as_data"])
    elif mend and verdict.changes:
        how = "To play so, run this again with --use, or put these lines in a house-rules file:"
        terminal.say(f"\n{verdict.advice}\n{how}\n\n{mend.house_file.rstrip()}", err=output["as_data"])
