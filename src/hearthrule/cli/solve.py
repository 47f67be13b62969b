"""`hearthrule solve`."""

from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli.options import MEASURE_HELP, exhibit_options, over_option
from hearthrule.cli.output import show
from hearthrule.cli.target_command import Call, TargetCommand
from hearthrule.lab.axes import read_over
from hearthrule.lab.sweeping import solve
from hearthrule.views.exhibits import solution_exhibit
from hearthrule.views.grid import Exhibit


@click.command("solve", cls=TargetCommand, short_help="Find the values that bring the odds to a goal.")
@over_option
@click.option("--measure", default="", metavar="WHAT", help=MEASURE_HELP)
@click.option(
    "--target", "--goal", "goal", required=True, metavar="GOAL", help="The goal, such as 75% or 3.5."
)
@exhibit_options
def command(
    call: Call, over: tuple[str, ...], measure: str, goal: str, house: str | None, **output: Any
) -> None:
    """Find which of the values given with --over bring a measure of TARGET nearest to a goal.

    \b
    hearthrule solve chase --prey-speed 20 --over per-5ft=0..10 --measure winner=predator --target 75%
    """

    def work(limits: Limits) -> list[Exhibit]:
        found = solve(
            call.target, measure, over=read_over(over), goal=goal, house=house, limits=limits, **call.params
        )
        return [solution_exhibit(found)]

    show(work, **output)
