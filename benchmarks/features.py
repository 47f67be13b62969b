"""Each feature through each interface, in ms: at a usual size, and then at ten times that.

`python -m benchmarks.features WORD...` times only the features with one of these words, and leaves out the site.
"""

import gc
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, closing, contextmanager
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from time import process_time
from typing import Any

from benchmarks import long_campaign, site
from benchmarks.feature_jobs import JOBS, Job
from benchmarks.report import Report, figure
from hearthrule import Campaign
from hearthrule.campaign.demo import start_demo
from hearthrule.web.app import create_app
from hearthrule.web.resources import Resources, resources
from hearthrule.web.workers import SECONDS, reply

_SIZES = (1, 10)
_ON_THE_SITE = ("roll dice", "odds of dice", "sweep", "solve", "compare")
_NOTICED = 100
"""Milliseconds. Growth is not held against work that ends sooner."""
_MOST_GROWTH = 15
_REFUSAL = re.compile(rb'class="(error|alert)"(?![^>]*hidden)[^>]*>[^<]')


def run(words: tuple[str, ...] = ()) -> Report:
    """The library and the page each have one process, as a program or a server that has been running has."""
    report = Report("Feature", "Usual; large", "Library", "Command", "Page", "Site")
    on_site = {} if words else _site_times()
    with (
        tempfile.TemporaryDirectory() as temporary,
        ProcessPoolExecutor(1, get_context("spawn")) as server,
    ):
        for name, make in JOBS.items():
            if words and not any(word in name for word in words):
                continue
            times: list[list[float]] = [[], [], [], on_site.get(name, [])]
            for n in _SIZES:
                start = _prepared(make(n), Path(temporary), f"{name} {n}")
                times[0].append(_library(make(n), start))
                times[1].append(_command(make(n), start))
                if make(n).page:
                    times[2].append(server.submit(_page, name, n, start).result())
            sizes = "; ".join(make(n).size for n in _SIZES)
            is_in_step = all(pair[1] < max(_NOTICED, _MOST_GROWTH * pair[0]) for pair in times if pair)
            report.row([name, sizes, *("; ".join(map(figure, pair)) for pair in times)], is_in_step)
    return report


@cache
def _campaign(folder: Path, entries: int) -> Path:
    path = folder / f"campaign{entries}"
    if entries:
        long_campaign.build(path, entries - 500)
    else:
        with Campaign(path) as campaign:
            campaign.change("demo", start_demo)
    return path


def _prepared(job: Job, folder: Path, name: str) -> Path:
    (start := folder / name).mkdir()
    shutil.copy(_campaign(folder, job.entries), start / "campaign")
    for file, text in job.files.items():
        (start / file).write_text(text, "utf-8")
    for command in job.before:
        _run_command(command, start)
    return start


@contextmanager
def _copy_of(start: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield Path(shutil.copytree(start, folder, dirs_exist_ok=True))


def _timed(work: Callable[[], object]) -> float:
    gc.collect()  # Or the last job's rubbish is charged to this one.
    start = process_time()
    work()
    return (process_time() - start) * 1000


def _library(job: Job, start: Path) -> float:
    with _copy_of(start) as folder, Campaign(folder / "campaign") as campaign:
        return _timed(lambda: job.library(campaign))


def _run_command(command: str, folder: Path) -> None:
    subprocess.run(
        [sys.executable, "-m", "hearthrule", *shlex.split(command)],
        cwd=folder,
        env=os.environ | {"HEARTHRULE_CAMPAIGN": "campaign"},
        capture_output=True,
        check=True,
    )


def _command(job: Job, start: Path) -> float:
    with _copy_of(start) as folder:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        _run_command(job.command, folder)
        return (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) * 1000


class _InThisProcess:
    """In place of the workers, so that their time is counted."""

    def ask(self, question: Any, asker: str = "") -> Any:
        return reply(question, resources().campaign, resources().library, SECONDS / 6, lambda *_: None)

    def close(self) -> None:
        pass


@cache
def _client() -> Any:
    return create_app(Path("campaign")).test_client()


def _page(name: str, n: int, start: Path) -> float:

    job, client = JOBS[name](n), _client()
    with _copy_of(start) as folder, closing(Resources(folder / "campaign", (), None)) as used:
        client.application.extensions["hearthrule"], used.workers = used, _InThisProcess()
        client.get("/workbench")
        client.get("/")
        form: dict[str, Any] = {"view": "a", "revision": used.campaign.store.revision(), **(job.form or {})}
        if "file" in form:
            form["file"] = Path(form["file"]).open("rb")  # noqa: SIM115 (the client closes it)
        return _timed(lambda: _fetch(client, job.page, None if job.form is None else form))


def _fetch(client: Any, path: str, form: Mapping[str, Any] | None) -> None:
    method = "POST" if form else "GET"
    with client.open(f"/{path}", method=method, data=form, follow_redirects=True) as answer:
        if answer.status_code != 200 or _REFUSAL.search(answer.data):
            raise RuntimeError(f"{path} was refused: {answer.status}, {_REFUSAL.search(answer.data)}")


def _site_times() -> dict[str, list[float]]:
    paths = [JOBS[name](n).page for name in _ON_THE_SITE for n in _SIZES]
    times = iter(site.times_to_show(paths))
    return {name: [next(times) for _ in _SIZES] for name in _ON_THE_SITE}


if __name__ == "__main__":
    run(tuple(sys.argv[1:]))
