"""Talks to the terminal: output, questions and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

import click

from hearthrule.errors import InputError
from hearthrule.views.plain import printable

_QUIET_SECONDS = 0.4


def say(text: str, err: bool = False, end: str = "\n") -> None:
    click.echo(printable(text, (sys.stderr if err else sys.stdout).encoding) + end, err=err, nl=False)


def save(file: str, pieces: Iterable[bytes]) -> None:
    write(file, pieces)
    say(f"Wrote {file}.", err=True)


def write(file: str, pieces: Iterable[bytes], if_there: str = "") -> None:
    """Write the whole file or leave what was there. A campaign is never written over.

    With `if_there` no file is, and that is the advice given.
    """
    from pathlib import Path

    path = Path(file).expanduser()
    draft = path.parent / f".{path.name}.part"
    try:
        if if_there and path.exists():
            raise InputError(f"{file} is there already. {if_there}")
        if path.is_file():
            with path.open("rb") as old:
                if old.read(16) == b"SQLite format 3\0":
                    raise InputError(f"{file} is a campaign or another database. Choose another name.")
        try:
            with draft.open("wb") as out:
                out.writelines(pieces)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None


def refuse_overwriting(out: str | None, targets: Iterable[str]) -> None:
    """A result is never saved over the table file that it is of."""
    if not out:
        return
    from pathlib import Path

    for file in (part for target in targets for part in (target, target.rpartition("#")[0])):
        with suppress(OSError):
            if Path(file).expanduser().samefile(Path(out).expanduser()):
                raise InputError(f"{out} is the table that is being read. Save to another name.")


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
