"""`hearthrule play`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import click

from hearthrule.campaign.actions import actions
from hearthrule.campaign.campaign import Campaign
from hearthrule.campaign.journal import Entry
from hearthrule.cli.options import json_option, loose_options
from hearthrule.cli.roll import ask_decision, ask_face
from hearthrule.cli.saved import SignatureCommand, on_campaign
from hearthrule.cli.targets import campaign_file, campaign_option, look_ahead_for_campaign
from hearthrule.cli.terminal import say
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.parameters import REQUIRED
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.targets import Target, find_target, is_rule_file
from hearthrule.views.campaign_text import roll_odds_words, status_text
from hearthrule.views.data import to_json
from hearthrule.views.reference import describe

_LOOSE = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


_decide_option = click.option(
    "--decide", multiple=True, metavar="CHOICE", help="A player's decision. Any other is asked for."
)
_rule_option = click.option(
    "--rule", metavar="FILE", help="The rule's file, if the last action was one that is not saved."
)


class _Actions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*actions(), *self.commands]

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        look_ahead_for_campaign(ctx, args)
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or (ctx.resilient_parsing and cmd_name not in actions()):
            return self.commands.get(cmd_name)
        if ctx.resilient_parsing:
            return _action_command(actions()[cmd_name])
        with Campaign(campaign_file()) as campaign:
            guests = [find_target(cmd_name)] if is_rule_file(cmd_name) else []
            return _action_command(
                campaign.action(campaign.invite(guests[0]) if guests else cmd_name), guests
            )


@click.group(
    "play", cls=_Actions, invoke_without_command=True, short_help="Run the evening on the saved party."
)
@campaign_option
@click.pass_context
def command(ctx: click.Context) -> None:
    """Do something in the campaign. Alone, it shows how things stand and what is likely next."""
    if ctx.invoked_subcommand is None:
        with Campaign(campaign_file()) as campaign, campaign.look() as play:
            say(status_text(play))


@command.command(context_settings=_LOOSE)
@click.argument("words", nargs=-1, metavar="--PARAMETER VALUE...", type=click.UNPROCESSED)
@click.option(
    "--die", multiple=True, metavar="WHOSE=FACES", help="Mend someone's dice: Wren=14, or Hild=_,9."
)
@click.option("--note", default="", help="Why, for the journal.")
@_decide_option
@_rule_option
@on_campaign
def correct(
    campaign: Campaign,
    words: tuple[str, ...],
    die: tuple[str, ...],
    note: str,
    decide: tuple[str, ...],
    rule: str | None,
) -> Entry:
    """Change a parameter or a die of the last action, and keep its other dice."""
    stray, params = loose_options(words, taken=("guard",))
    if stray:
        raise InputError(f"{stray[0]} belongs to no option. Write, for example: play correct --bonus 2")
    if rule:
        campaign.invite(rule)
    # A rule's own setting keeps its name.
    last = campaign.store.to_undo()
    own = campaign.action(last.action).parameters if die and last and last.params is not None else ()
    if any(one.name == "die" for one in own):
        params, die = {**params, "die": die[-1]}, ()
    return campaign.correct(params, dice=_by_owner(die), note=note, decisions=decide or None, decide=_ask)


@command.command(context_settings=_LOOSE)
@click.argument("words", nargs=-1, metavar="[RESULT] --FIELD VALUE...", type=click.UNPROCESSED)
@click.option("--note", default="", help="Why, for the journal.")
@_decide_option
@_rule_option
@on_campaign
def overrule(
    campaign: Campaign, words: tuple[str, ...], note: str, decide: tuple[str, ...], rule: str | None
) -> Entry | None:
    """Decree one of the last action's results. Alone, it lists them."""
    name, fields = loose_options(words, taken=("guard", "seed", "decisions"))
    if rule:
        campaign.invite(rule)
    if words:
        return campaign.overrule(" ".join(name), note, decisions=decide or None, decide=_ask, **fields)
    last = campaign.store.to_undo()
    lines = [
        f"{one.name}: {', '.join(f'--{key} {spoken(value)}' for key, value in one.outcome.items())}"
        for one in (last.results if last else ())
    ]
    say("\n".join(lines) or "The last entry has no result to overrule.")
    return None


def _ask(question: str, options: list[str]) -> str:
    """With nobody there to answer, the action is refused."""
    with suppress(InputError, click.Abort):
        return ask_decision(question, options)
    return ""


def _action_command(action: Rule, guests: Sequence[Target] = ()) -> click.Command:
    about = describe(action)
    # The required parameters, or else the first, may be given without their names.
    leading = [item for item in action.parameters if item.default is REQUIRED] or action.parameters[:1]

    @click.command(
        action.name,
        cls=SignatureCommand,
        parameters=action.parameters,
        help="\n\n".join([about.summary, *about.text]),
        context_settings=dict(_LOOSE),
    )
    @click.argument(
        "words",
        nargs=-1,
        metavar=" ".join(f"[{item.name.upper()}]" for item in leading),
        type=click.UNPROCESSED,
    )
    @click.option("--odds", "preview", is_flag=True, help="Only show the odds.")
    @click.option(
        "--faces",
        default="",
        metavar="12,16",
        help="Real dice, in order. Any left out or given as _ are rolled.",
    )
    @click.option(
        "--die", multiple=True, metavar="WHOSE=FACES", help='Real dice by owner: Wren=14 or "Wren damage=5".'
    )
    @click.option("--ask", is_flag=True, help="Ask for each die in turn.")
    @click.option("--seed", type=int, metavar="N", help="Roll the same faces every time.")
    @_decide_option
    @json_option
    @on_campaign
    def run(
        campaign: Campaign,
        params: dict[str, Any],
        words: Sequence[str],
        faces: str,
        ask: bool,
        seed: int | None,
        decide: Sequence[str],
        as_json: bool,
        preview: bool = False,
        die: Sequence[str] = (),
    ) -> Entry | None:
        for guest in guests:
            campaign.invite(guest)
        _take_leading(action, [item.name for item in leading if item.name not in params], words, params)
        dice = _by_owner(die)
        if preview or not as_json:
            shown = campaign.preview(action.name, **params)
            roll_odds = shown.roll_odds
            if shown.notes and not as_json:
                say(" ".join(shown.notes))
            if roll_odds or preview:
                say(
                    to_json(roll_odds)
                    if as_json
                    else f"Odds: {'; '.join(map(roll_odds_words, roll_odds[:12])) or 'no roll decides this'}."
                )
        if preview:
            return None
        return campaign.play(
            action.name,
            params,
            faces=faces,
            dice=dice,
            ask=ask_face if ask else None,
            seed=seed,
            decisions=decide,
            decide=_ask,
        )

    # A rule's own setting keeps its name, even if that is `die` or `odds`.
    taken = {option.flag for option in run.own}
    run.params = [one for one in run.params if one in run.own or taken.isdisjoint(one.opts)]
    return run


def _by_owner(given: Sequence[str]) -> dict[str, str]:
    dice = {owner: typed for owner, _, typed in (one.rpartition("=") for one in given)}
    if "" in dice or len(dice) < len(given):
        raise InputError("Give --die once for each owner, such as --die Wren=14,9.")
    return dice


def _take_leading(action: Rule, names: list[str], words: Sequence[str], params: dict[str, Any]) -> None:
    """Spare words go to the first parameter that is text, so `meet 4 cellar goblin` needs no quotes."""
    for word in words:
        if re.match(r"--[^\W\d]", word):
            action.place_of(word[2:].partition("=")[0])
    if words and not names:
        raise InputError(f"{words[0]} belongs to no option.")
    spare = max(0, len(words) - len(names))
    if words:
        joint = "," if action.parameters[action.place_of(names[0])].kind.is_list else " "
        params.update(zip(names, [joint.join(words[: spare + 1]), *words[spare + 1 :]], strict=False))
