"""The command line. Each command parses, calls the library and shows the result."""

import sys
from importlib import import_module
from typing import Any

import click

from hearthrule import __version__
from hearthrule.cli.remedies import explained
from hearthrule.cli.terminal import say
from hearthrule.errors import InputError, nearest
from hearthrule.views.plain import use_utf8_if_redirected

# Each is a module of this package with a `command`, imported only when it is used.
_COMMANDS = (
    "serve",
    "roll",
    "odds",
    "sweep",
    "solve",
    "compare",
    "study",
    "card",
    "rules",
    "tables",
    "table",
    "house",
    "party",
    "bestiary",
    "play",
    "forecast",
    "undo",
    "redo",
    "log",
    "campaign",
    "completion",
)


class _Commands(click.Group):
    def main(self, *args: Any, **settings: Any) -> Any:
        use_utf8_if_redirected()
        # On Windows click expands wildcards, as in `2d6 * 10`. Only the bestiary takes many files.
        return super().main(*args, windows_expand_args=sys.argv[1:3] == ["bestiary", "import"], **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.lower() in _COMMANDS:
            command: click.Command = import_module(f"{__name__}.{cmd_name.lower()}").command
            return command
        if ctx.resilient_parsing:
            return None
        close = nearest(cmd_name, _COMMANDS) or f"hearthrule roll {cmd_name}"
        raise click.UsageError(f"There is no command {cmd_name!r}. Did you mean {close}?", ctx)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            say(f"Error: {explained(error)}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            say("\nStopped.", err=True)
            ctx.exit(130)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="hearthrule")
@click.pass_context
def commands(ctx: click.Context) -> None:
    """Write a house rule once. Roll it at the table, know its exact odds, and tune it.

    \b
    Try:
      hearthrule serve
      hearthrule roll 4d6kh3
      hearthrule odds "d20+bonus >= 15" --bonus +4
      hearthrule roll chase --predator-speed 40 --faces 12,16
    """
    if ctx.invoked_subcommand is None:
        say(ctx.get_help())
