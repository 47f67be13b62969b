"""What the commands on a campaign share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from hearthrule.campaign.advice import sightings
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.target_command import ParameterOption, gathered, options_for
from hearthrule.cli.targets import campaign_file, campaign_option
from hearthrule.cli.terminal import say
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.views.campaign_text import next_text
from hearthrule.views.data import to_json

ac_scale_option = click.option(
    "--ac-scale",
    type=click.Choice(["ascending", "descending"]),
    help="How to read an armour class that could be either.",
)
replace_option = click.option("--replace", is_flag=True, help="Replace any of the same name.")


def on_campaign(command: Callable[..., Entry | None]) -> Callable[..., None]:
    """Give the command its open campaign, and show the entry that it makes."""

    @campaign_option
    @wraps(command)
    def run(**options: Any) -> None:
        with Campaign(campaign_file()) as campaign:
            entry = command(campaign, **options)
            if entry:
                say(to_json(entry_data(entry)) if options.get("as_json") else _told(campaign, entry))

    return run


def _told(campaign: Campaign, entry: Entry) -> str:
    if entry.params is not None:
        with campaign.look() as play:
            if steps := sightings(play):
                return f"{entry}\n{next_text(steps)}"
    return str(entry)


def entry_data(entry: Entry) -> dict[str, Any]:
    return {
        name: getattr(entry, name)
        for name in (*entry.__struct_fields__, "faces")
        if name not in ("changes", "token")
    }


class SignatureCommand(click.Command):
    """A command with an option for each of some parameters. Its callback gets their values as `params`."""

    def __init__(self, *args: Any, parameters: Iterable[Parameter], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.own: list[ParameterOption] = options_for(list(parameters))
        self.params[:0] = self.own
        self.context_settings["token_normalize_func"] = lambda token: token.lower().replace("_", "-")

    def invoke(self, ctx: click.Context) -> Any:
        ctx.params["params"] = gathered(ctx, self.own, read=False)
        return super().invoke(ctx)
