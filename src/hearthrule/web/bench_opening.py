"""Where Make it starts, when nothing has been picked: on a setting that matters, with a goal that it can reach."""

from collections.abc import Callable
from typing import Any

from hearthrule.campaign.play import Play
from hearthrule.errors import InputError
from hearthrule.web.bench_form import Bench
from hearthrule.web.forms import Typed
from hearthrule.web.library import Library
from hearthrule.web.questions import Question

_MOST_TRIED = 6


def open_bench(typed: Typed, play: Play, library: Library, ask: Callable[[Question], Any]) -> Bench:
    def having(**more: str) -> Bench:
        changed = typed.copy()
        for name, value in more.items():
            changed[name] = value
        return Bench(changed, play, library, ask)

    bench = having()
    # A forecast is too slow to ask twice.
    if not (bench.question and bench.controls.openings) or getattr(bench.target, "own_odds", None):
        return bench
    for name in bench.controls.openings[:_MOST_TRIED]:
        tried = having(tune=name)
        try:
            goal = tried.question and ask(tried.question._replace(mode="goal"))
        except InputError:
            break  # The question itself will fail in the same way, and say why.
        if goal:
            return tried if "goal" in typed else having(tune=name, goal=goal)
    return bench
