"""`hearthrule solve`."""

from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli.options import MEASURE_HELP, over_option, report_options
from hearthrule.cli.output import show
from hearthrule.cli.target_command import GivenTarget, TargetCommand
from hearthrule.errors import InputError
from hearthrule.lab.axes import read_over
from hearthrule.lab.solving import solve
from hearthrule.views.grid import Report
from hearthrule.views.reports import solution_report


@click.command("solve", cls=TargetCommand, short_help="Find the values that bring the odds to a goal.")
@over_option
@click.option("--measure", default="", metavar="WHAT", help=MEASURE_HELP)
@click.option("--goal", metavar="GOAL", help="The goal, such as 75% or 3.5.")
@click.option(
    "--target", "aim", metavar="GOAL", help="The same, unless the rule has a parameter of this name."
)
@report_options
def command(
    call: GivenTarget,
    over: tuple[str, ...],
    measure: str,
    goal: str | None,
    house: str | None,
    aim: str | None = None,
    **output: Any,
) -> None:
    """Find which of the values given with --over bring a measure of TARGET nearest to a goal.

    \b
    hearthrule solve chase --prey-speed 20 --over per-5ft=0..10 --measure winner=predator --goal 75%
    """
    wanted = [one for one in (goal, aim) if one is not None]
    if len(wanted) != 1:
        raise InputError("Give the goal once, such as --goal 75%.")

    def work(limits: Limits) -> list[Report]:
        found = solve(
            call.target,
            measure,
            over=read_over(over),
            goal=wanted[0],
            house=house,
            limits=limits,
            **call.params,
        )
        return [solution_report(found)]

    show(work, **output)
