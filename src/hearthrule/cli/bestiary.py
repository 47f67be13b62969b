"""`hearthrule bestiary`."""

from functools import partial
from typing import Any

import click
from msgspec.json import decode

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import all_monsters
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.options import json_option
from hearthrule.cli.remedies import advice
from hearthrule.cli.saved import ac_scale_option, on_campaign, replace_option
from hearthrule.cli.targets import campaign_option
from hearthrule.cli.terminal import say
from hearthrule.readers.monsters import Monster
from hearthrule.readers.monsters.folders import read_paths
from hearthrule.readers.monsters.games import GAMES
from hearthrule.views.data import to_json
from hearthrule.views.monster_text import monsters_text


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
    say(to_json(monsters) if as_json else monsters_text(monsters) or "No monster has that in its name.")


@command.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--game",
    type=click.Choice(list(GAMES), case_sensitive=False),
    help="The game that they are from, which settles armour class and movement.",
)
@replace_option
@ac_scale_option
@on_campaign
def import_monsters(
    campaign: Campaign, paths: tuple[str, ...], game: str | None, replace: bool, ac_scale: Any
) -> None:
    """Save and show every monster that can be read from these files or folders, and ask about the rest."""
    findings = read_paths(paths, ac_scale, game)
    entry = campaign.change(
        "import-monsters", partial(upkeep.add_monsters, findings=findings, replacing=replace)
    )
    saved = [
        decode(change.after, type=Monster)
        for change in entry.changes
        if change.kind == "monster" and change.after
    ]
    remedies = dict.fromkeys(advice(one.remedy) for one in findings.unread if one.remedy)
    say("\n".join(filter(None, [monsters_text(saved), str(entry), *remedies])))


@command.command()
@click.argument("name")
@on_campaign
def remove(campaign: Campaign, name: str) -> Entry:
    """Take an imported monster out of the bestiary."""
    return campaign.change("remove-monster", partial(upkeep.remove, kind="monster", name=name))
