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
def progress() -> Iterator[Callable[[str, float | None], None] | None]:
    """A callback that shows a progress bar once work has gone on for a while, if anyone is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    start = monotonic()
    with ExitStack() as stack:
        bar = None

        def report(activity: str, share: float | None) -> None:
            nonlocal bar
            elapsed = monotonic() - start
            if elapsed < _QUIET_SECONDS:
                return
            if bar is None:
                from rich.console import Console
                from rich.progress import BarColumn, Progress

                bar = stack.enter_context(
                    Progress(
                        BarColumn(20), "{task.description}", console=Console(stderr=True), transient=True
                    )
                )
                bar.add_task("", total=None if share is None else 1)
            bar.update(
                bar.task_ids[0], completed=share, description=f"{activity} ({elapsed:.0f} s, Ctrl-C stops)"
            )

        yield report
