"""`hearthrule card`."""

import click

from hearthrule.cli.destination import Destination
from hearthrule.cli.options import house_option, overwrite_option
from hearthrule.cli.target_command import complete_rule
from hearthrule.cli.targets import campaign_option, find_any_target, house_meant
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.targets import find_house
from hearthrule.views.card import PAPERS, card_svg
from hearthrule.views.exports import PICTURES, ending_of
from hearthrule.views.render import converted


@click.command("card", short_help="Make a one-page reference to print.")
@click.argument(
    "names",
    nargs=-1,
    required=True,
    metavar="RULE...",
    shell_complete=lambda _, __, typed: complete_rule(typed),
)
@click.option("--out", required=True, metavar="FILE", help="A .pdf, .png or .svg file.")
@overwrite_option
@click.option("--title", default="House rules", show_default=True)
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@house_option
@campaign_option
def command(
    names: tuple[str, ...], out: str, replace: bool, title: str, paper: str, house: str | None
) -> None:
    """Put each RULE on one page, with your group's settings and the odds that they give."""
    ending, file = ending_of(out, PICTURES), Destination(out, replace)
    rules = []
    for name in names:
        if not isinstance(rule := find_any_target(name), Rule):
            raise InputError(f"A card holds rules, and {name} is dice.")
        rules.append(rule)
    file.save([converted(card_svg(rules, find_house(house_meant(house)), title, paper), ending)])
