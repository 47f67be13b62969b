"""`hearthrule compare`."""

import re
import shlex
from collections.abc import Iterable, Sequence
from typing import Any

import click

from hearthrule.budget import Limits
from hearthrule.cli.options import MEASURE_HELP, loose_options, over_option, report_options
from hearthrule.cli.output import show
from hearthrule.cli.targets import campaign_option, campaign_target, house_meant
from hearthrule.engine.rule.kinds import Flag, Kind
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.lab.axes import read_over
from hearthrule.lab.comparing import Variant, compare
from hearthrule.targets import Target, find_target
from hearthrule.views.grid import Report
from hearthrule.views.reports import comparison_report

_TAKEN = ("limits", "targets")


@click.command(
    "compare",
    short_help="Set dice, rules or variants side by side.",
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("words", nargs=-1, metavar="TARGET TARGET... [--PARAMETER VALUE]...", type=click.UNPROCESSED)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=VALUES",
    help="Make a variant for each value: natural-one=confirm,miss.",
)
@click.option("--of", metavar="FIELD", help="The field whose outcomes are compared.")
@click.option("--at-least", is_flag=True, help="Compare the chance of each number or more.")
@click.option("--at-most", is_flag=True, help="Or of each number or less.")
@over_option
@click.option("--measure", default="", metavar="WHAT", help=f"With --over: {MEASURE_HELP}")
@campaign_option
@report_options
def command(
    words: tuple[str, ...],
    vary: tuple[str, ...],
    of: str | None,
    at_least: bool,
    at_most: bool,
    over: tuple[str, ...],
    measure: str,
    house: str | None,
    **output: Any,
) -> None:
    """Compare targets outcome by outcome or, with --over, across a sweep.

    A target in quotes may have options of its own. Other parameters go to every target that has them.

    \b
    hearthrule compare 2d6 1d12
    hearthrule compare attack --vary natural-one --ac 13 --over bonus=8..24
    hearthrule compare chase "chase --house ours.toml" --prey-speed 20
    """
    if at_least and at_most:
        raise InputError("Give --at-least or --at-most, not both.")
    targets, params = loose_options(words, _TAKEN)
    variants = list(map(_variant, targets))
    if output["replace"] and "replace" in _kinds(variant.target for variant in variants):
        raise InputError('replace is also a parameter here. Give it with its target: "TARGET --replace yes".')

    def work(limits: Limits) -> list[Report]:
        found = compare(
            *variants,
            of=of,
            vary=read_over(vary),
            measure=measure,
            over=read_over(over),
            house=house_meant(house),
            limits=limits,
            **_negated(params, [variant.target for variant in variants]),
        )
        return [comparison_report(found.at_least if at_least else found.at_most if at_most else found)]

    show(work, sources=[str(variant.target) for variant in variants], **output)


def _variant(text: str) -> Variant:
    target, *options = re.split(r"\s(?=--[^\W\d])", text, maxsplit=1)
    try:
        stray, params = loose_options(shlex.split("".join(options)), _TAKEN)
    except ValueError as error:
        raise InputError(f"In {text}: {error}.") from None
    if stray:
        raise InputError(f"In {text}, {stray[0]} belongs to no option.")
    house = params.pop("house", None)
    found = campaign_target(target) or target
    return Variant(found, _negated(params, [found]), house)


def _kinds(targets: Iterable[Target]) -> dict[str, Kind]:
    rules = [found for found in map(find_target, targets) if isinstance(found, Rule)]
    return {item.name.lower(): item.kind for rule in rules for item in rule.parameters}


def _negated(params: dict[str, Any], targets: Sequence[Target]) -> dict[str, Any]:
    """`--no-cover` is `--cover no`, unless a target has a parameter of that very name."""
    if not any(name.startswith("no_") for name in params):
        return params
    kinds = _kinds(targets)
    read: dict[str, Any] = {}
    for name, value in params.items():
        flag = name.removeprefix("no_")
        if name not in kinds and isinstance(kinds.get(flag), Flag) and value == "yes":
            if flag in params:
                raise InputError(f"--{flag.replace('_', '-')} is given twice.")
            read[flag] = "no"
        else:
            read[name] = value
    return read
