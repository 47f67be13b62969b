"""The workbench, the studies and the card."""

import re
from functools import partial
from io import BytesIO
from urllib.parse import urlencode

from flask import Blueprint, abort, request

from hearthrule.campaign.house_rules import use_at_table
from hearthrule.campaign.saved_targets import saved_rules
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, listing
from hearthrule.rulebook import find_rule
from hearthrule.studies import find_study, studies
from hearthrule.views.card import PAPERS, played_rules
from hearthrule.views.exports import PICTURES, ending_of
from hearthrule.views.reference import describe
from hearthrule.web.forms import Form, FormField, form_for, usual_values
from hearthrule.web.offers import offers
from hearthrule.web.pages import Page, download, page, submit
from hearthrule.web.questions import Panel, Question
from hearthrule.web.resources import resources
from hearthrule.web.workbench_form import MODES
from hearthrule.web.workbench_opening import open_workbench

routes = Blueprint("workbench", __name__)

_MOST_ON_A_CARD = 8


@routes.route("/workbench", methods=["GET", "POST"])
def workbench() -> Page:
    """A post makes the ticked settings the group's own."""
    campaign, library = resources().campaign, resources().library
    with campaign.look() as play:
        asked = open_workbench(request.args, play, library, resources().workers.ask)
    target, adoption = asked.target, Form()
    if isinstance(target, Rule) and request.method == "POST":
        kept = {name: request.form.get(f"value:{name}", "") for name in request.form.getlist("keep")}
        work = partial(use_at_table, rule=target, settings=kept)
        if done := submit(adoption, partial(campaign.change, "house-rules", work), f"/workbench?{_query()}"):
            return done
    panels: list[Panel] = []
    if asked.question:
        try:
            if "format" in request.args:
                return _download(asked.question, _file_name(asked.question))
            panels = _ask(asked.question)
        except InputError as error:
            asked.blame(error)
    with campaign.look() as play:
        offered, circumstances = (
            offers(target, asked.own, panels[0].best, play)
            if panels and isinstance(target, Rule)
            else ([], [])
        )
        return page(
            "workbench.html",
            adoption,
            asked=asked,
            modes=MODES,
            shelves=library.shelves(play.ledger),
            panels=panels,
            summary=describe(target).summary if isinstance(target, Rule) else "",
            offers=offered,
            circumstances=listing(circumstances),
            query=_query,
        )


@routes.get("/studies")
def study_list() -> Page:
    with resources().campaign.look():
        return page("studies.html", studies={name: describe(found) for name, found in studies().items()})


@routes.route("/studies/<name>", methods=["GET", "POST"])
def study(name: str) -> Page:
    """A post holds the settings that were on offer, so what is saved is what was seen."""
    campaign, found, offer = resources().campaign, find_study(name), Form()
    if request.method == "POST":
        settings = {
            key.removeprefix("s."): value for key, value in request.form.items() if key.startswith("s.")
        }
        work = partial(use_at_table, rule=find_rule(request.form.get("rule", "")), settings=settings)
        if done := submit(offer, partial(campaign.change, "house-rules", work), f"{request.path}?{_query()}"):
            return done
    with campaign.look() as play:
        form = form_for(found.parameters, usual_values(found, play.house), play.house, prefix="p.").fill(
            request.args
        )
    question, panels = Question("study", [name], form.params()), []
    try:
        if not form.has_errors:
            if "format" in request.args:
                return _download(question, name)
            panels = _ask(question)
    except InputError as error:
        form.blame(error)
    with campaign.look():
        return page(
            "study.html",
            offer,
            assumptions=form,
            name=name,
            about=describe(found),
            panels=panels,
            query=_query,
        )


@routes.get("/card")
def card() -> Page:
    campaign = resources().campaign
    with campaign.look() as play:
        names = [rule.name for rules in resources().library.shelves(play.ledger).values() for rule in rules]
        own = [one.name for one in saved_rules(play.ledger) if one.is_on]
        first = [*own, *played_rules(play.house)][:_MOST_ON_A_CARD]
    form = Form(
        [
            FormField("title", "Title", value="House rules"),
            FormField("paper", "Paper", "select", "a4", list(PAPERS)),
            FormField("rules", "Rules", "checks", options=names, checked=first),
        ]
    ).fill(request.args)
    title, paper, rules = form
    if paper.value not in PAPERS:
        abort(404, "There is no such paper.")
    picture = None
    while not (picture or form.has_errors):
        ticked = [name for name in rules.checked if name in names]
        question = Question("card", ticked, {"title": title.value, "paper": paper.value})
        try:
            if "format" in request.args:
                return _download(question, "card")
            picture = resources().workers.ask(question._replace(ending="svg"), _asker()).decode()
        except InputError as error:
            if error.parameter == "rules" and "rules" not in request.args and ticked[1:]:
                # Nobody chose these, so the card opens on as many as fit.
                rules.checked = ticked[:-1]
            else:
                (form.culprit(error) or rules).error = str(error)
    with campaign.look():
        return page("card.html", form, picture=picture, query=_query)


def _ask(question: Question) -> list[Panel]:
    panels: list[Panel] = resources().workers.ask(
        question._replace(narrow=request.cookies.get("narrow") == "1"), _asker()
    )
    return panels


def _file_name(question: Question) -> str:
    kind = question.mode if question.mode in ("sweep", "solve", "compare") else "odds"
    return "-".join([kind, *re.findall(r"\w+", " ".join(question.targets).lower())])[:60]


def _asker() -> str:
    return request.headers.get("X-Asker", "")[:40]


def _download(question: Question, name: str) -> Page:
    ending = ending_of(f"a.{request.args['format']}", PICTURES if question.mode == "card" else ())
    data = resources().workers.ask(
        question._replace(ending=ending, mode="odds" if question.mode == "roll" else question.mode)
    )
    return download(BytesIO(data), f"{name}.{ending}")


def _query(**changes: str) -> str:
    """This view's address, with some of it changed."""
    kept = [
        (key, value)
        for key, value in request.args.items(multi=True)
        if key not in (*changes, "done", "format")
    ]
    return urlencode([*kept, *changes.items()])
