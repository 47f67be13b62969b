"""`hearthrule party`."""

from functools import partial
from typing import Any

import click

from hearthrule.campaign import party, upkeep
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.options import json_option
from hearthrule.cli.saved import (
    SignatureCommand,
    ac_scale_option,
    on_campaign,
)
from hearthrule.cli.targets import campaign_option
from hearthrule.cli.terminal import say
from hearthrule.readers.character_sheet import FIELDS
from hearthrule.readers.files import read_bytes
from hearthrule.views.campaign_text import columns, party_grid
from hearthrule.views.data import to_json

_NAME, *_FIELDS = FIELDS.values()


@click.group("party", short_help="List, add, edit or import characters.")
@campaign_option
def command() -> None:
    """The campaign's characters. Every change can be undone."""


@command.command("list")
@json_option
@on_campaign
def list_party(campaign: Campaign, as_json: bool) -> None:
    """Show the party."""
    with campaign.look() as play:
        say(
            to_json(play.party)
            if as_json
            else columns(party_grid(play))
            if play.party
            else "There is no party yet."
        )


@command.command("import")
@click.argument("file")
@click.option("--replace", is_flag=True, help="Change what FILE gives of anyone who is there already.")
@ac_scale_option
@on_campaign
def import_party(campaign: Campaign, file: str, replace: bool, ac_scale: Any) -> Entry:
    """Add every character in a CSV, xlsx or ods FILE, or none of them."""
    from hearthrule.readers.roster import read_roster

    roster = read_roster(read_bytes(file), file, ac_scale)
    return campaign.change("import-party", partial(party.import_roster, roster=roster, replacing=replace))


@command.command(cls=SignatureCommand, parameters=_FIELDS)
@click.argument("name")
@on_campaign
def add(campaign: Campaign, name: str, params: dict[str, Any]) -> Entry:
    """Add a character. What is left out follows from class, level, scores and armour."""
    return campaign.change("add-character", partial(party.add_character, typed={"name": name, **params}))


@command.command(
    cls=SignatureCommand, parameters=[_NAME._replace(default=None, about="A new name"), *_FIELDS]
)
@click.argument("who", metavar="NAME")
@click.option("--note", default="", help="Why, for the journal.")
@on_campaign
def edit(campaign: Campaign, who: str, note: str, params: dict[str, Any]) -> Entry:
    """Change a character's sheet. What is left out stays as it is."""
    return campaign.change(
        "edit-character", partial(party.edit_character, name=who, changes=params), note=note
    )


@command.command()
@click.argument("name")
@on_campaign
def remove(campaign: Campaign, name: str) -> Entry:
    """Take a character out of the party."""
    return campaign.change(
        "remove-character", lambda play: upkeep.remove(play, "character", play.character(name).name)
    )
