"""`hearthrule forecast`."""

import click

from hearthrule.campaign.campaign import Campaign
from hearthrule.cli.options import json_option
from hearthrule.cli.saved import on_campaign
from hearthrule.cli.terminal import say
from hearthrule.views.data import to_json
from hearthrule.views.forecast_text import forecast_text


@click.command("forecast", short_help="Will this fight kill the party, and when should they run?")
@click.argument("monsters", nargs=-1)
@click.option("--trials", type=int, metavar="N", help="Fights to play. The usual is 10,000.")
@click.option("--seed", type=int, default=0, metavar="N", help="Play other fights.")
@json_option
@on_campaign
def command(
    campaign: Campaign, monsters: tuple[str, ...], trials: int | None, seed: int, as_json: bool
) -> None:
    """Forecast a meeting with MONSTERS, or with none, the encounter as it stands. Nothing is changed.

    \b
    hearthrule forecast 2d4 hedge robbers + bridge ogre
    hearthrule solve forecast --monsters goblin --over number=1..12 --measure any_dead --target 10%
    """
    found = campaign.forecast(" ".join(monsters), trials=trials, seed=seed)
    say(to_json(found) if as_json else forecast_text(found))
