"""`hearthrule completion`."""

import click
from click.shell_completion import get_completion_class


@click.command("completion", short_help="Print the script that turns on tab completion.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that lets SHELL complete commands, rules, parameters and choices.

    \b
    Add one line to your shell's start-up file:
      eval "$(hearthrule completion bash)"
      eval "$(hearthrule completion zsh)"
      hearthrule completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(ctx.find_root().command, {}, "hearthrule", "_HEARTHRULE_COMPLETE").source())
