"""A command that has an option for each of its target's parameters."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from hearthrule.cli.targets import (
    CAMPAIGN_OPTION,
    find_any_target,
    house_meant,
    look_ahead_for_campaign,
    uses_campaign,
)
from hearthrule.dice.expression import Expression
from hearthrule.errors import InputError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from hearthrule.engine.rule.parameters import Parameter
    from hearthrule.engine.rule.rules import Rule

_CHOSEN = "hearthrule.target"


class GivenTarget(NamedTuple):
    """A target with the parameters given for it."""

    target: "Rule | Expression"
    params: dict[str, Any]


class _Chosen(NamedTuple):
    target: "Rule | Expression"
    options: "list[ParameterOption]"
    has_campaign: bool


class ParameterOption(click.Option):
    """Collects every use of the option, so that a repeat is refused rather than dropped."""

    def __init__(self, name: str, parameter: "Parameter | None", negated: bool = False, **settings: Any):
        spelling = name.lower().replace("_", "-")
        self.flag = f"--no-{spelling}" if negated else f"--{spelling}"
        self.parameter_name = name
        self.parameter = parameter
        super().__init__([self.flag, f"{'no' if negated else 'the'}_{name}"], multiple=True, **settings)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        options = getattr(self.parameter.kind, "options", ()) if self.parameter else ()
        return [CompletionItem(option) for option in options if option.startswith(incomplete)]


class TargetCommand(click.Command):
    """The callback gets a `GivenTarget` as `call`, beside its own options. One with `--out` gets `sources` too."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.options_metavar = "TARGET [--PARAMETER VALUE]... [OPTIONS]"
        self.context_settings["token_normalize_func"] = lambda token: token.lower().replace("_", "-")

    def find(self, text: str) -> "Rule | Expression":
        return find_any_target(text)

    def without_target(self, ctx: click.Context) -> None:
        ctx.fail("A target is needed: dice such as 2d6+1, or a rule such as chase.")

    def offered(self) -> "dict[str, Rule] | None":
        """What completion offers, if not the shipped rules."""
        return None

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        """A rule may have a parameter called `replace` or `target`, which then keeps that option."""
        theirs = ctx.meta[_CHOSEN].options if _CHOSEN in ctx.meta else []
        taken = {option.flag for option in theirs} & {"--replace", "--target"}
        own = [item for item in super().get_params(ctx) if taken.isdisjoint(item.opts)]
        return [
            *theirs,
            *own,
            *([CAMPAIGN_OPTION] if _CHOSEN in ctx.meta and ctx.meta[_CHOSEN].has_campaign else []),
        ]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta.pop(_CHOSEN, None)
        flags = {
            name for item in self.get_params(ctx) if getattr(item, "is_flag", False) for name in item.opts
        }
        words, rest = _split(args, flags)
        try:
            if words:
                look_ahead_for_campaign(ctx, rest)
                target = self.find(" ".join(words))
                ctx.meta[_CHOSEN] = _Chosen(target, _options(target), uses_campaign(ctx))
        except InputError:
            if not ctx.resilient_parsing:
                raise
        left = super().parse_args(ctx, list(rest))
        if not ctx.resilient_parsing:
            if not words:
                self.without_target(ctx)
            _refuse_repeats(rest, self.params)
            if any(item.name == "out" for item in self.params):
                ctx.params["sources"] = [" ".join(words)]
                ctx.params.setdefault("replace", None)
            ctx.params["house"] = house_meant(ctx.params.get("house"))
            target, options, _ = ctx.meta[_CHOSEN]
            ctx.params["call"] = GivenTarget(target, gathered(ctx, options, read=True))
        return left

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        chosen = ctx.meta.get(_CHOSEN)
        if not chosen or isinstance(chosen.target, Expression):
            super().format_help_text(ctx, formatter)
            return
        from hearthrule.views.reference import describe

        about = describe(chosen.target)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text("\n\n".join([f"{chosen.target.name}: {about.summary}", *about.text]))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, of_target in (("Parameters", True), ("Options", False)):
            listed = [item for item in self.get_params(ctx) if isinstance(item, ParameterOption) == of_target]
            if records := [record for item in listed if (record := item.get_help_record(ctx))]:
                with formatter.section(heading):
                    formatter.write_dl(records)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        if _CHOSEN in ctx.meta or incomplete.startswith("-"):
            return super().shell_complete(ctx, incomplete)
        return complete_rule(incomplete, self.offered())


def complete_rule(incomplete: str, among: "dict[str, Rule] | None" = None) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    from hearthrule.rulebook import shipped_rules
    from hearthrule.views.reference import describe

    rules = (among or shipped_rules()).items()
    return [
        CompletionItem(name, help=describe(rule).summary)
        for name, rule in rules
        if name.startswith(incomplete)
    ]


def _split(args: Sequence[str], flags: set[str]) -> tuple[list[str], list[str]]:
    """Take out the target: the first run of words that are not options or their values.

    So `-1d4+5` is a target, and `1d20 + 5 adv` needs no quotes.
    """

    def is_option(word: str) -> bool:
        return word in flags or bool(re.match(r"--[^\W\d]", word))

    args = [word for word in args if word != "--"]
    start = 0
    while start < len(args) and is_option(args[start]):
        start += 1 if args[start].lower() in flags or "=" in args[start] else 2
    stop = start
    while stop < len(args) and not is_option(args[stop]):
        stop += 1
    return args[start:stop], args[:start] + args[stop:]


def _refuse_repeats(args: Sequence[str], own: Sequence[click.Parameter]) -> None:
    given = [word.partition("=")[0].lower() for word in args]
    for option in own:
        if not option.multiple and sum(map(given.count, option.opts)) > 1:
            raise InputError(f"{option.opts[0]} is given twice.")


def _options(target: "Rule | Expression") -> list[ParameterOption]:
    if isinstance(target, Expression):
        return [
            ParameterOption(name, None, metavar="VALUE", help="A number, or dice.") for name in target.names
        ]
    return options_for(target.parameters)


def options_for(parameters: "Sequence[Parameter]") -> list[ParameterOption]:
    from hearthrule.engine.rule.kinds import Flag
    from hearthrule.views.reference import parameter_help

    options = []
    names = {parameter.name for parameter in parameters}
    for parameter in parameters:
        name, words = parameter.name, parameter_help(parameter)
        if not any(isinstance(kind, Flag) for kind in parameter.kind.alternatives):
            metavar = parameter.kind.placeholder if len(parameter.kind.placeholder) < 40 else "VALUE"
            options.append(ParameterOption(name, parameter, metavar=metavar, help=words))
            continue
        options.append(
            ParameterOption(name, parameter, is_flag=False, flag_value="yes", metavar="[yes|no]", help=words)
        )
        if f"no_{name}" not in names:
            options.append(ParameterOption(name, parameter, True, is_flag=True, flag_value="no", hidden=True))
    return options


def gathered(ctx: click.Context, options: Sequence[ParameterOption], read: bool) -> dict[str, Any]:
    """Take the parameters that were given out of the context: checked, and as typed unless `read`."""
    typed: dict[str, list[Any]] = {}
    for option in options:
        typed.setdefault(option.parameter_name, []).extend(ctx.params.pop(option.name or "") or ())
    first = {option.parameter_name: option for option in reversed(options)}
    values = {name: _value(first[name], texts) for name, texts in typed.items() if texts}
    return values if read else {name: ",".join(typed[name]) for name in values}


def _value(option: ParameterOption, typed: list[Any]) -> Any:
    """One value from each use of an option. Only a list may be given in parts."""
    if len(typed) > 1 and not (option.parameter and option.parameter.kind.is_list):
        raise InputError(f"{option.flag} is given twice.")
    text = ",".join(typed)
    return option.parameter._replace(name=option.flag).read(text) if option.parameter else text
