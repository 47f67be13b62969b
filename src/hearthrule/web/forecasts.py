"""The forecast on the page. It is asked for once the screen is up, so that it holds up no tap."""

from flask import Blueprint, render_template, request

from hearthrule.campaign.actions import actions
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.errors import InputError
from hearthrule.views import forecast_text
from hearthrule.web.pages import Page, page
from hearthrule.web.questions import Question
from hearthrule.web.resources import resources

routes = Blueprint("forecasts", __name__)

_WATCH = ("state", "tracker", "bonus")


@routes.get("/forecast")
def forecast() -> Page:
    """`part` asks for a piece of another page: the whole forecast, or its `grade` alone."""
    part, found, error = request.args.get("part", ""), None, ""
    try:
        given = {name: request.args[name] for name in _WATCH if name in request.args}
        monsters = request.args.get("monsters", "")
        _, *watch = actions()["meet"].bind(("any",), given, BY_THE_BOOK)
        question = Question("forecast", [monsters], {"is_rough": part == "grade", "watch": tuple(watch)})
        # A tap makes the last forecast stale, so each device waits on one at most.
        found = resources().workers.ask(question, f"forecast for {request.remote_addr}" if part else "")
    except InputError as refusal:
        error = str(refusal)
    context = {"found": found, "error": error, "text": forecast_text, "part": part}
    if part:
        return render_template("forecast_part.html", **context), 200
    with resources().campaign.look():
        return page("forecast.html", None, **context)


@routes.get("/forecast/change/<int:number>")
def change(number: int) -> Page:
    """A piece of a page: what that entry's change of rules does to the party's chances.

    A `rough` one is quick, and asks in its turn for the closer one.
    """
    found, error, is_rough = [], "", "rough" in request.args
    with resources().campaign.look() as play:
        if not any(not one.dead for one in play.party):
            return "", 200
    try:
        question = Question("change", [], {"number": min(number, 2**62), "is_rough": is_rough})
        found = resources().workers.ask(question, f"forecast for {request.remote_addr}")
    except InputError as refusal:
        error = str(refusal)
    closer = request.path if is_rough and any(one.after.trials for one in found) else ""
    context = {"found": found, "error": error, "text": forecast_text, "closer": closer}
    return render_template("forecast_change.html", **context), 200
