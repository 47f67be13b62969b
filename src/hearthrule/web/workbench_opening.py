"""Where Make it starts, when nothing has been picked: on a setting that matters, with a goal that it can reach."""

from collections.abc import Callable
from typing import Any

from hearthrule.campaign.play import Play
from hearthrule.errors import InputError
from hearthrule.web.forms import Typed
from hearthrule.web.library import Library
from hearthrule.web.questions import Question
from hearthrule.web.workbench_form import WorkbenchForm

_MOST_TRIED = 6


def open_workbench(
    typed: Typed, play: Play, library: Library, ask: Callable[[Question], Any]
) -> WorkbenchForm:
    def having(**more: str) -> WorkbenchForm:
        changed = typed.copy()
        for name, value in more.items():
            changed[name] = value
        return WorkbenchForm(changed, play, library, ask)

    asked = having()
    # A forecast is too slow to ask twice.
    if not (asked.question and asked.controls.openings) or getattr(asked.target, "own_odds", None):
        return asked
    for name in asked.controls.openings[:_MOST_TRIED]:
        tried = having(tune=name)
        try:
            goal = tried.question and ask(tried.question._replace(mode="goal"))
        except InputError:
            break  # The question itself will fail in the same way, and say why.
        if goal:
            return tried if "goal" in typed else having(tune=name, goal=goal)
    return asked
