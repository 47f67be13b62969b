"""`hearthrule solve`."""

from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli.options import MEASURE_HELP, exhibit_options, over_option
from hearthrule.cli.output import show
from hearthrule.cli.target_command import Call, TargetCommand
from hearthrule.errors import InputError
from hearthrule.lab.axes import read_over
from hearthrule.lab.solving import solve
from hearthrule.views.exhibits import solution_exhibit
from hearthrule.views.grid import Exhibit


@click.command("solve", cls=TargetCommand, short_help="Find the values that bring the odds to a goal.")
@over_option
@click.option("--measure", default="", metavar="WHAT", help=MEASURE_HELP)
@click.option("--goal", metavar="GOAL", help="The goal, such as 75% or 3.5.")
@click.option(
    "--target", "aim", metavar="GOAL", help="The same, unless the rule has a parameter of this name."
)
@exhibit_options
def command(
    call: Call,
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

    def work(limits: Limits) -> list[Exhibit]:
        found = solve(
            call.target,
            measure,
            over=read_over(over),
            goal=wanted[0],
            house=house,
            limits=limits,
            **call.params,
        )
        return [solution_exhibit(found)]

    show(work, **output)
