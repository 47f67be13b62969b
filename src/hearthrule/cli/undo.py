"""`hearthrule undo`."""

import click

from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.saved import on_campaign


@click.command("undo")
@click.argument("steps", type=int, default=1)
@on_campaign
def command(campaign: Campaign, steps: int) -> Entry:
    """Take back the last change to the campaign, or several."""
    return campaign.undo(steps)
