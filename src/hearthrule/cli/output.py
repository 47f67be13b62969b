"""Shows reports on the terminal, or saves them in a file."""

from collections.abc import Callable, Sequence

from hearthrule.budget import Limits
from hearthrule.cli import terminal
from hearthrule.cli.destination import Destination
from hearthrule.views.exports import as_json, as_text, ending_of, export
from hearthrule.views.grid import Report


def show(
    work: Callable[[Limits], Sequence[Report]],
    max_seconds: float,
    max_memory: float,
    out: str | None,
    replace: bool | None,
    as_data: bool,
    sources: Sequence[str] = (),
) -> None:
    """Do the work under a progress bar. Beside JSON or a file, the answer in words still shows."""
    ending = ending_of(out) if out is not None else None
    file = Destination(out, replace, sources) if out else None
    with terminal.progress() as progress:
        reports = work(Limits(max_seconds, max_memory, progress))
    if not (as_data or out):
        terminal.say(as_text(reports, terminal.width()))
        return
    if file and ending:
        file.save([export(reports, ending)])
    if as_data:
        terminal.say(as_json(reports))
    for report in reports:
        if report.answer:
            terminal.say(report.answer, err=as_data)
