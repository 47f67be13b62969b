"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from hearthrule.budget import Limits

F = TypeVar("F", bound=Callable[..., Any])

house_option = click.option(
    "--house", metavar="FILE", envvar="HEARTHRULE_HOUSE", help="Your group's house-rules file."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
over_option = click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    help="Values to try: bonus=0..10, ac=10..20:2 or ties=reroll,prey.",
)
MEASURE_HELP = "A field (its chance or mean), field=value, field>=n, median(field) or spread(field)."


def budget_options(command: F) -> F:
    seconds, megabytes, _ = Limits()
    command = click.option(
        "--max-memory",
        type=float,
        default=megabytes,
        metavar="MB",
        show_default=True,
        help="Estimate past this much.",
    )(command)
    return click.option(
        "--max-seconds",
        type=float,
        default=seconds,
        metavar="N",
        show_default=True,
        help="Estimate after this long.",
    )(command)


def exhibit_options(command: F) -> F:
    """The options that `output.show` takes, and the house rules."""
    out = click.option(
        "--out", metavar="FILE", help="Save a chart (.svg .png .pdf) or a table (.md .csv .xlsx .html .json)."
    )
    return out(
        click.option("--json", "as_data", is_flag=True, help="Print the rows as JSON.")(
            house_option(budget_options(command))
        )
    )
