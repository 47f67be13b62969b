"""Talks to the terminal: output, questions and progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

import click

from hearthrule.errors import InputError
from hearthrule.views.plain import printable

_QUIET_SECONDS = 0.4


def say(text: str, err: bool = False, end: str = "\n") -> None:
    click.echo(printable(text, (sys.stderr if err else sys.stdout).encoding) + end, err=err, nl=False)


def width() -> int:
    from shutil import get_terminal_size

    return max(40, min(100, get_terminal_size().columns))


def has_blocks() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def answer_to(question: str) -> str:
    """Questions go to standard error, so that `--json` output stays clean."""
    say(f"{question}? ", err=True, end="")
    line = sys.stdin.readline()
    if not line:
        raise InputError(f"The input ended with no answer to: {question}")
    return line.strip()


@contextmanager
def progress() -> Iterator[Callable[[str], None] | None]:
    """A callback that shows a spinner once work has gone on for a while, if anyone is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    start = monotonic()
    with ExitStack() as stack:
        shown = None

        def report(activity: str) -> None:
            nonlocal shown
            elapsed = monotonic() - start
            if elapsed < _QUIET_SECONDS:
                return
            if shown is None:
                from rich.console import Console

                shown = stack.enter_context(Console(stderr=True).status(activity))
            shown.update(f"{activity} ({elapsed:.0f} s, Ctrl-C stops)")

        yield report
