"""`hearthrule bestiary`."""

from functools import partial
from typing import Any

import click

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import all_monsters
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.options import json_option
from hearthrule.cli.saved import ac_scale_option, campaign_option, on_campaign, replace_option
from hearthrule.cli.terminal import say
from hearthrule.readers.monsters.folders import read_paths
from hearthrule.views.campaign_text import columns, routine_of
from hearthrule.views.data import to_json


@click.group("bestiary", short_help="List or import monsters.")
@campaign_option
def command() -> None:
    """The campaign's monsters."""


@command.command("list")
@click.argument("word", default="")
@json_option
@on_campaign
def list_monsters(campaign: Campaign, word: str, as_json: bool) -> None:
    """Show the monsters, or those with WORD in their name."""
    with campaign.look() as play:
        monsters = all_monsters(play.ledger, word)
    rows = [[one.name, str(one.ac), one.hp, str(one.speed), routine_of(one.attacks)] for one in monsters]
    say(to_json(monsters) if as_json else columns([["Name", "AC", "HP", "Speed", "Attacks"], *rows]))


@command.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@replace_option
@ac_scale_option
@on_campaign
def import_monsters(campaign: Campaign, paths: tuple[str, ...], replace: bool, ac_scale: Any) -> Entry:
    """Save every monster that can be read from these files or folders, and list the rest."""
    findings = read_paths(paths, ac_scale)
    return campaign.change(
        "import-monsters", partial(upkeep.add_monsters, findings=findings, replacing=replace)
    )


@command.command()
@click.argument("name")
@on_campaign
def remove(campaign: Campaign, name: str) -> Entry:
    """Take an imported monster out of the bestiary."""
    return campaign.change("remove-monster", partial(upkeep.remove, kind="monster", name=name))
