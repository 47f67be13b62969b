"""`hearthrule log`."""

import click

from hearthrule.campaign.campaign import Campaign
from hearthrule.cli.options import json_option
from hearthrule.cli.saved import entry_data, on_campaign
from hearthrule.cli.terminal import say
from hearthrule.views.campaign_text import log_text
from hearthrule.views.data import to_json


@click.command("log")
@click.argument("count", type=click.IntRange(min=1), default=20)
@click.option("--full", is_flag=True, help="Show every die.")
@json_option
@on_campaign
def command(campaign: Campaign, count: int, full: bool, as_json: bool) -> None:
    """Show the latest entries of the campaign's journal."""
    entries = campaign.journal(count)[::-1]
    say(to_json(list(map(entry_data, entries))) if as_json else log_text(entries, full))
