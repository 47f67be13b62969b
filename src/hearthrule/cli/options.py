"""Options that several commands share."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from hearthrule.budget import Limits
from hearthrule.errors import InputError, inside

F = TypeVar("F", bound=Callable[..., Any])

_OPTION = re.compile(r"--([^\W\d][\w-]*)(?:=(.*))?", re.DOTALL)


def _check_house(ctx: click.Context, _: click.Parameter, file: str | None) -> str | None:
    """A file that the user did not type needs a word on where its name came from."""
    is_inherited = ctx.get_parameter_source("house") == click.core.ParameterSource.ENVIRONMENT
    if file and is_inherited and not ctx.resilient_parsing:
        from hearthrule.readers.files import read_bytes

        with inside("HEARTHRULE_HOUSE"):
            read_bytes(file)
    return file


house_option = click.option(
    "--house",
    metavar="FILE",
    envvar="HEARTHRULE_HOUSE",
    callback=_check_house,
    help="Your group's house-rules file.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
overwrite_option = click.option("--replace", is_flag=True, help="Write over a file that is there already.")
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


def report_options(command: F) -> F:
    """The options that `output.show` takes, and the house rules."""
    out = click.option(
        "--out", metavar="FILE", help="Save a chart (.svg .png .pdf) or a table (.md .csv .xlsx .html .json)."
    )
    as_data = click.option("--json", "as_data", is_flag=True, help="Print the rows as JSON.")
    return out(overwrite_option(as_data(house_option(budget_options(command)))))


def loose_options(words: Sequence[str], taken: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    """Plain words, and options that no signature foretells. One with no value is a yes.

    `taken` are the names that the library function has a use of its own for.
    """
    plain: list[str] = []
    params: dict[str, Any] = {}
    rest = list(words)
    while rest:
        option = _OPTION.fullmatch(word := rest.pop(0))
        if not option:
            plain.append(word)
            continue
        name = option[1].lower().replace("-", "_")
        if name in params or name in taken:
            raise InputError(
                f"--{option[1]} is given twice." if name in params else f"There is no option --{option[1]}."
            )
        params[name] = option[2] or (rest.pop(0) if rest and not _OPTION.fullmatch(rest[0]) else "yes")
    return plain, params
