"""`hearthrule campaign`."""

from functools import partial
from pathlib import Path

import click

from hearthrule.campaign import upkeep
from hearthrule.campaign.archive import LARGEST_EXPORT, set_aside
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.house_rules import set_house
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.saved_targets import saved_rules
from hearthrule.cli.destination import Destination
from hearthrule.cli.options import overwrite_option
from hearthrule.cli.saved import campaign_option, on_campaign, replace_option
from hearthrule.cli.terminal import say, width
from hearthrule.errors import InputError, inside, plural
from hearthrule.housefile import parse_house
from hearthrule.readers.files import as_text, read_bytes
from hearthrule.views.campaign_text import recap as recap_lines


@click.group("campaign", short_help="Start the demo, set house rules, or export.")
@campaign_option
def command() -> None:
    """The campaign file as a whole."""


@command.command()
@on_campaign
def demo(campaign: Campaign) -> Entry:
    """Fill an empty campaign with a party to try things on."""
    return campaign.change("demo", start_demo)


@command.command()
@on_campaign
def path(campaign: Campaign) -> None:
    """Show where the campaign's file is."""
    say(str(campaign.path))


@command.command()
@click.argument("file")
@on_campaign
def house(campaign: Campaign, file: str) -> Entry:
    """Play by the house rules in FILE, in place of any before."""
    text = as_text(read_bytes(file))
    with inside(file):
        return campaign.change("house-rules", partial(set_house, data=parse_house(text)))


@command.command()
@click.argument("file")
@replace_option
@on_campaign
def tables(campaign: Campaign, file: str, replace: bool) -> Entry:
    """Keep the random tables of FILE in the campaign, for `play roll` and the page."""
    from hearthrule.readers.tables.choice import load_all

    return campaign.change(
        "import-tables", partial(upkeep.add_tables, tables=load_all(file), replacing=replace)
    )


@command.command()
@click.argument("file", required=False)
@replace_option
@click.option("--remove", metavar="NAME", help="Take a saved rule out.")
@on_campaign
def rules(campaign: Campaign, file: str | None, replace: bool, remove: str | None) -> Entry | None:
    """Keep the rules in words of FILE in the campaign. With no FILE, print those that are saved."""
    if file and remove:
        raise InputError("Either save a file or remove a rule, not both.")
    if remove:
        return campaign.change("remove", partial(upkeep.remove, kind="rule", name=remove))
    if file:
        say(
            str(
                entry := campaign.save_rules(
                    as_text(read_bytes(file)), replace=replace, origin=Path(file).name
                )
            )
        )
        _say_change_in_chances(campaign, entry)
        return None
    with campaign.look() as play:
        say("\n".join(one.text for one in saved_rules(play.ledger)).rstrip() or "No rule is saved.")
    return None


def _say_change_in_chances(campaign: Campaign, entry: Entry) -> None:
    from hearthrule.views.forecast_text import differences_text

    with campaign.look() as play:
        if all(one.dead for one in play.party):
            return
    try:
        say(f"\n{differences_text(campaign.change_in_chances(entry), width())}")
    except InputError as error:
        say(f"\nNo forecast: {error}")


@command.command()
@click.option("--out", metavar="FILE", help="Save it, in place of printing it.")
@overwrite_option
@on_campaign
def recap(campaign: Campaign, out: str | None, replace: bool) -> None:
    """Tell the story so far, as Markdown."""
    with campaign.look() as play:
        text = "".join(recap_lines(campaign.story(), play))
    if out:
        Destination(out, replace).save([text.encode()])
    else:
        say(text, end="")


@command.command()
@click.argument("file")
@overwrite_option
@on_campaign
def export(campaign: Campaign, file: str, replace: bool) -> None:
    """Save everything, journal and all, as JSON in FILE."""
    if not campaign.store.revision():
        raise InputError(f"There is nothing to export in {campaign.path}.")
    Destination(file, replace).save(campaign.export())


@command.command("import")
@click.argument("file")
@click.option("--replace", is_flag=True, help="Set aside a campaign that is in use, as an export beside it.")
@on_campaign
def import_campaign(campaign: Campaign, file: str, replace: bool) -> None:
    """Fill the campaign from an exported FILE."""
    earlier = set_aside(campaign.store)
    count = campaign.restore(read_bytes(Path(file), LARGEST_EXPORT), replace)
    say(f"Imported the campaign, with {plural(count, 'journal entry', 'journal entries')}.")
    for number, kept in set_aside(campaign.store).items():
        if number not in earlier:
            say(f"What was there before is kept in {kept}.")
