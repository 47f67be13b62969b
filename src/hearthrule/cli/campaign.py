"""`hearthrule campaign`."""

from functools import partial
from pathlib import Path

import click

from hearthrule.campaign import upkeep
from hearthrule.campaign.archive import LARGEST_EXPORT, set_aside
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.choosing import choose, switch_or_take
from hearthrule.campaign.demo import start_demo
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.rule_sets import load_set, set_of
from hearthrule.campaign.saved_targets import saved_rules
from hearthrule.campaign.set_file import read_set, set_text
from hearthrule.cli.destination import Destination
from hearthrule.cli.options import overwrite_option
from hearthrule.cli.saved import on_campaign, replace_option
from hearthrule.cli.targets import campaign_option
from hearthrule.cli.terminal import say, width
from hearthrule.errors import InputError, inside, plural
from hearthrule.readers.files import as_text, read_bytes
from hearthrule.rulebook.slots import EVERY
from hearthrule.views import house_text
from hearthrule.views.campaign_text import recap as recap_lines
from hearthrule.views.exports import ending_of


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
@click.argument("choices", nargs=-1, metavar="[basic|post] [SLOT=CHOICE]...")
@on_campaign
def slots(campaign: Campaign, choices: tuple[str, ...]) -> None:
    """Pick the post's rule, Basic's or a saved one for each slot. Alone, it lists the choices and stars yours.

    A choice with no slot fills them all, so `campaign slots basic` gives plain Basic.
    """
    typed = {name or EVERY: key for name, _, key in (one.rpartition("=") for one in choices)}
    if len(typed) < len(choices):
        raise InputError("Give each slot once, as in surprise=basic.")
    if typed:
        _say_with_chances(campaign, campaign.change("house-rules", partial(choose, typed=typed)))
        return
    with campaign.look() as play:
        say(house_text.slots_text(play))


@command.command()
@click.argument("file", required=False)
@click.option("--preview", is_flag=True, help="Only say what FILE would change.")
@click.option("--out", metavar="FILE", help="Save the campaign's whole set, in place of printing it.")
@overwrite_option
@on_campaign
def house(
    campaign: Campaign, file: str | None, preview: bool, out: str | None, replace: bool
) -> Entry | None:
    """Play by the house rules in FILE, in place of any before. With no FILE, print the campaign's whole set."""
    if (file and out) or (preview and not file):
        raise InputError("Either give a FILE to load or to preview, or save the set with --out.")
    if not file:
        with campaign.look() as play:
            _put_out(set_text(set_of(play)), out, replace)
        return None
    text = as_text(read_bytes(file))
    with inside(file):
        work = partial(load_set, found=read_set(text))
        if not preview:
            return campaign.change("house-rules", work)
        with campaign.look() as play:
            work(play)
    say("\n".join([*(play.account or ["Play would go on as it does now."]), "Nothing was changed."]))
    return None


@command.command()
@click.option("--out", metavar="FILE", help="Save it as .md, or as .html to print.")
@overwrite_option
@click.option("--title", default="Our house rules", show_default=True)
@on_campaign
def handout(campaign: Campaign, out: str | None, replace: bool, title: str) -> None:
    """Set out the rules in play for the players."""
    with campaign.look() as play:
        text = house_text.handout(play, title)
    is_page = out and ending_of(out, ("md", "html")) == "html"
    _put_out(house_text.handout_page(text, title) if is_page else text, out, replace)


def _put_out(text: str, out: str | None, replace: bool) -> None:
    if out:
        Destination(out, replace).save([text.encode()])
    else:
        say(text, end="")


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
@click.option(
    "--on", metavar="NAME", help="Switch a saved rule on, or one from the gallery that acts at the table."
)
@click.option("--off", metavar="NAME", help="Switch a saved rule off.")
@on_campaign
def rules(
    campaign: Campaign, file: str | None, replace: bool, remove: str | None, on: str | None, off: str | None
) -> Entry | None:
    """Keep the rules in words of FILE in the campaign. With no FILE, print those that are saved."""
    if sum(map(bool, (file, remove, on, off))) > 1:
        raise InputError("Do one thing at a time: save a file, remove a rule, or switch one on or off.")
    if on or off:
        work = partial(switch_or_take, name=on or off or "", is_on=bool(on))
        _say_with_chances(campaign, campaign.change("house-rules", work))
        return None
    if remove:
        return campaign.change("remove", partial(upkeep.remove, kind="rule", name=remove))
    if file:
        _say_with_chances(
            campaign, campaign.save_rules(as_text(read_bytes(file)), replace=replace, origin=Path(file).name)
        )
        return None
    with campaign.look() as play:
        say("\n".join(one.text for one in saved_rules(play.ledger)).rstrip() or "No rule is saved.")
    return None


def _say_with_chances(campaign: Campaign, entry: Entry) -> None:
    from hearthrule.views.forecast_text import differences_text

    say(str(entry))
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
    _put_out(text, out, replace)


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
