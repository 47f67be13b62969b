"""Which campaign is meant, and the targets that come from it: its own rules, and the forecast for its party."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import click

from hearthrule.dice.expression import Expression
from hearthrule.errors import InputError
from hearthrule.targets import HouseRules, find_target, is_dice, is_rule_file, named_target

if TYPE_CHECKING:
    from hearthrule.engine.rule.rules import Rule
    from hearthrule.fight.arena import Situation

_FILE = "hearthrule.campaign"
_HOUSE = "hearthrule.house"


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
campaign_option = click.option("--campaign", **CAMPAIGN_SETTINGS)


def campaign_file() -> str | None:
    """The option may come before or after a subcommand."""
    file: str | None = (
        click.get_current_context().meta.get(_FILE) or os.environ.get("HEARTHRULE_CAMPAIGN") or None
    )
    return file


def look_ahead_for_campaign(ctx: click.Context, args: Sequence[str]) -> None:
    """A saved rule's parameters become options, so it must be found before the options are read."""
    for word, following in zip_longest(args, args[1:]):
        name, mark, file = word.partition("=")
        if name.lower() == "--campaign":
            _remember(ctx, CAMPAIGN_OPTION, file if mark else following)


def campaign_target(text: str) -> "Rule | None":
    """The forecast, or a saved rule or table. Dice and shipped rules do not open the campaign."""
    if text.strip().lower() == "forecast":
        from hearthrule.forecast.target import forecast_rule

        click.get_current_context().meta.setdefault(_HOUSE, None)
        return forecast_rule(_situation)
    if is_rule_file(text) and not text.lower().partition(".py")[1]:
        return _at_the_table(find_target(text))
    with suppress(InputError):
        if is_dice(text) or not isinstance(named_target(text), Expression):
            return None
    from hearthrule.campaign.campaign import Campaign
    from hearthrule.campaign.saved_targets import find_saved_target

    with Campaign(campaign_file()) as campaign, campaign.look() as play:
        if isinstance(found := find_saved_target(play.ledger, text), Expression):
            return None
        click.get_current_context().meta[_HOUSE] = play.saved_house
        return found


def _at_the_table(rule: Any) -> "Rule":
    """A file's rule that reads a character is tried on the saved party, if there is one."""
    found: Rule = rule
    if rule.is_at_table:
        from hearthrule.campaign.campaign import Campaign
        from hearthrule.campaign.saved_targets import seated

        with Campaign(campaign_file()) as campaign, campaign.look() as play:
            click.get_current_context().meta[_HOUSE] = play.saved_house
            found = seated(play.ledger, rule) if play.party else rule
    return found


def find_any_target(text: str) -> "Rule | Expression":
    return campaign_target(text) or find_target(text)


def uses_campaign(ctx: click.Context) -> bool:
    return _HOUSE in ctx.meta


def house_meant(file: str | None) -> HouseRules:
    """With no file named, a saved rule follows the house rules of its own campaign."""
    house: HouseRules = file or click.get_current_context().meta.get(_HOUSE)
    return house


def _situation(monsters: str) -> "Situation":
    from hearthrule.campaign.campaign import Campaign

    with Campaign(campaign_file()) as campaign:
        return campaign.situation(monsters)
