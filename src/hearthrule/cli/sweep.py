"""`hearthrule sweep`."""

from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli.options import MEASURE_HELP, over_option, report_options
from hearthrule.cli.output import show
from hearthrule.cli.target_command import GivenTarget, TargetCommand
from hearthrule.lab.axes import read_over
from hearthrule.lab.sweeping import sweep
from hearthrule.views.grid import Report
from hearthrule.views.reports import sweep_report


@click.command("sweep", cls=TargetCommand, short_help="See how the odds change as parameters do.")
@over_option
@click.option("--measure", multiple=True, metavar="WHAT", help=MEASURE_HELP)
@report_options
def command(
    call: GivenTarget, over: tuple[str, ...], measure: tuple[str, ...], house: str | None, **output: Any
) -> None:
    """Measure TARGET at every combination of the values given with --over.

    \b
    hearthrule sweep attack --ac 13 --over bonus=0..20 --over natural-one
    hearthrule sweep "d20+bonus >= ac" --over bonus=0..10 --over ac=10..20 --out hit.png
    """

    def work(limits: Limits) -> list[Report]:
        return [
            sweep_report(
                sweep(call.target, measure, over=read_over(over), house=house, limits=limits, **call.params)
            )
        ]

    show(work, **output)
