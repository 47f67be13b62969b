"""Which campaign is meant, and the target that comes from it: the forecast for the saved party."""

import os
from typing import TYPE_CHECKING, Any

import click

from hearthrule.dice.expression import Expression
from hearthrule.errors import InputError
from hearthrule.targets import find_target

if TYPE_CHECKING:
    from hearthrule.engine.rule.rules import Rule
    from hearthrule.forecast.arena import Situation

_FILE = "hearthrule.campaign"


def _remember(ctx: click.Context, _: click.Parameter, file: str | None) -> None:
    if file is not None:
        if not file.strip():
            raise InputError("--campaign needs a file's name.")
        ctx.meta[_FILE] = file


CAMPAIGN_SETTINGS: dict[str, Any] = {
    "metavar": "FILE",
    "expose_value": False,
    "callback": _remember,
    "help": "A campaign file, in place of the usual one.",
}
CAMPAIGN_OPTION = click.Option(["--campaign"], **CAMPAIGN_SETTINGS)


def campaign_file() -> str | None:
    """The option may come before or after a subcommand."""
    file: str | None = (
        click.get_current_context().meta.get(_FILE) or os.environ.get("HEARTHRULE_CAMPAIGN") or None
    )
    return file


def is_forecast(text: str) -> bool:
    return text.strip().lower() == "forecast"


def find_any_target(text: str) -> "Rule | Expression":
    if not is_forecast(text):
        return find_target(text)
    from hearthrule.forecast.target import forecast_rule

    return forecast_rule(_situation)


def _situation(monsters: str) -> "Situation":
    """The campaign is opened only now, since the option that names it is read after the target."""
    from hearthrule.campaign.campaign import Campaign

    with Campaign(campaign_file()) as campaign:
        return campaign.situation(monsters)
