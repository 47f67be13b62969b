"""`hearthrule odds`."""

import textwrap

import click

from hearthrule.api import odds
from hearthrule.budget import Limits
from hearthrule.cli import terminal
from hearthrule.cli.options import house_option, json_option
from hearthrule.cli.target_command import Call, TargetCommand
from hearthrule.views.data import odds_data, to_json
from hearthrule.views.odds_text import odds_text
from hearthrule.views.titles import title

_USUAL = Limits()


@click.command("odds", cls=TargetCommand, short_help="Show the exact odds of dice or a rule.")
@click.option("--of", metavar="FIELD", help="Show one field of the outcome.")
@click.option("--every-row", is_flag=True, help="List every outcome, however many there are.")
@click.option(
    "--max-seconds",
    type=float,
    default=_USUAL.seconds,
    metavar="N",
    show_default=True,
    help="Estimate after this long.",
)
@click.option(
    "--max-memory",
    type=float,
    default=_USUAL.megabytes,
    metavar="MB",
    show_default=True,
    help="Estimate past this much.",
)
@house_option
@json_option
def command(
    call: Call,
    of: str | None,
    every_row: bool,
    max_seconds: float,
    max_memory: float,
    house: str | None,
    as_json: bool,
) -> None:
    """Show the odds of TARGET: dice (4d6kh3), a rule (chase), or a rule of your own (file.py:name).

    `hearthrule odds chase --help` lists a rule's parameters.
    """
    with terminal.progress() as progress:
        found = odds(
            call.target, limits=Limits(max_seconds, max_memory, progress), house=house, **call.params
        )
        if of is not None:
            found = found.of(of)
        if as_json:
            text = to_json(odds_data(found))
        else:
            width = terminal.width()
            heading = textwrap.fill(title(call.target, call.params), width, break_on_hyphens=False)
            text = f"{heading}\n{odds_text(found, of or '', width, every_row, terminal.has_blocks())}"
    terminal.say(text)
