"""`hearthrule odds`."""

import textwrap

import click

from hearthrule.api import odds
from hearthrule.budget import Limits
from hearthrule.cli import terminal
from hearthrule.cli.options import budget_options, house_option, json_option, overwrite_option
from hearthrule.cli.target_command import GivenTarget, TargetCommand
from hearthrule.lab.picks import written_outcomes
from hearthrule.targets import find_house
from hearthrule.views.data import odds_data, to_json
from hearthrule.views.odds_text import odds_text
from hearthrule.views.titles import caption, title


@click.command("odds", cls=TargetCommand, short_help="Show the exact odds of dice or a rule.")
@click.option("--of", metavar="FIELD", help="Show one field of the outcome.")
@click.option("--every-row", is_flag=True, help="List every outcome, and every situation of the best play.")
@click.option(
    "--chart", "--out", "out", metavar="FILE", help="Also save a chart or a table, by the file's ending."
)
@overwrite_option
@json_option
@house_option
@budget_options
def command(
    call: GivenTarget,
    of: str | None,
    every_row: bool,
    out: str | None,
    replace: bool | None,
    sources: list[str],
    as_json: bool,
    house: str | None,
    max_seconds: float,
    max_memory: float,
) -> None:
    """Show the odds of TARGET: dice (4d6kh3), a rule (chase), a table file, or your own rule (file.py:name).

    `hearthrule odds chase --help` lists a rule's parameters.
    """
    if out is not None:
        from hearthrule.cli.destination import Destination
        from hearthrule.views.exports import ending_of

        ending, file = ending_of(out), Destination(out, replace, sources)
    settings = find_house(house)
    written = written_outcomes(call.target, settings)
    with terminal.progress() as progress:
        found = odds(
            call.target, limits=Limits(max_seconds, max_memory, progress), house=settings, **call.params
        )
        if of is not None:
            found = found.of(of)
        if as_json:
            text = to_json(odds_data(found))
        else:
            width = terminal.width()
            heading = textwrap.fill(title(*call, settings), width, break_on_hyphens=False)
            text = (
                f"{heading}\n{odds_text(found, of or '', width, every_row, terminal.has_blocks(), written)}"
            )
    if out is not None:
        from hearthrule.views.exports import export
        from hearthrule.views.reports import odds_reports

        reports = odds_reports(
            found, f"Odds of {call.target.name}", caption(*call, settings), of or "", written
        )
        file.save([export(reports, ending)])
    terminal.say(text)
