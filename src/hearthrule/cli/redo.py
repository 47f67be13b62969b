"""`hearthrule redo`."""

import click

from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.saved import on_campaign


@click.command("redo")
@click.argument("steps", type=int, default=1)
@on_campaign
def command(campaign: Campaign, steps: int) -> Entry:
    """Put back what was undone."""
    return campaign.redo(steps)
