"""The editor of rules in words. Its script sends the text here, and takes over the parts that come back."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, abort, jsonify, render_template, request

from hearthrule.campaign.campaign import Guard
from hearthrule.campaign.journal import Entry
from hearthrule.errors import InputError, LineError
from hearthrule.views.links import Linked, fragment, linked_in
from hearthrule.views.odds_moved import Glance, are_of_one_rule, shifts
from hearthrule.views.post import MARKUPS
from hearthrule.web.draft_questions import DraftQuestion
from hearthrule.web.drafts import RuleDraft, Settings, ShownMistake, draft_in, stamp
from hearthrule.web.forms import Form
from hearthrule.web.pages import Page, download, page, submit
from hearthrule.web.resources import resources
from hearthrule.words.editing import standing_alone, with_usual
from hearthrule.words.gallery import gallery
from hearthrule.words.prompts import prompts
from hearthrule.words.rules import call_name
from hearthrule.words.sources import sources_in
from hearthrule.words.syntax import MAX_SIZE

routes = Blueprint("editor", __name__, url_prefix="/make")

_FIRST_TEXT = """rule My rule
given bonus = 2

die = d20
if die + bonus >= 15:
  result "success"
result "failure"
"""


@routes.get("/edit")
def edit() -> Page:
    """Of the saved rules named by `edit`, a copy from the gallery, or a small rule to start from."""
    names, copied = request.args.getlist("edit"), request.args.get("copy")
    if copied is not None:
        texts = {entry.name: entry.text for shelf in gallery().values() for entry in shelf}
        return editor_page(RuleDraft(texts.get(copied) or abort(404, "The gallery has no such rule.")))
    with resources().campaign.look() as play:
        saved = [one for name in names if (one := play.ledger.get("rule", name))]
    if not saved:
        return editor_page(RuleDraft(_FIRST_TEXT), missing=names)
    known = frozenset(stamp(one.text) for one in saved)
    return editor_page(RuleDraft("\n".join(one.text for one in saved), saved[0].name, known))


def editor_page(draft: RuleDraft, refusal: str = "", missing: Sequence[str] = ()) -> tuple[str, int]:
    with resources().campaign.look():
        return page("editor.html", draft=draft, refusal=refusal, missing=missing, markups=MARKUPS)


@routes.post("/edit")
def save() -> Page:
    draft, form = draft_in(request.form), Form()

    def change(guard: Guard) -> Entry:
        # Play may have gone on for hours since the editor was opened. The draft guards the rules that it replaces.
        return resources().campaign.change("save-rules", draft.save, guard._replace(revision=None))

    def blame(error: InputError) -> None:
        fault = draft.fault(error)
        form.error = f"Line {fault.line}: {fault.problem}" if fault.line else fault.problem

    names = urlencode([("edit", name) for name in _names(draft.text)])
    return submit(form, change, f"/make/edit?{names}", blame) or (editor_page(draft, form.error)[0], 422)


@routes.post("/words")
def words() -> Page:
    before, after = (request.form.get(name, "").replace("\r\n", "\n") for name in ("before", "after"))
    with resources().campaign.look() as play:
        others = RuleDraft("").others(play.ledger)
    return jsonify(prompts(before, after, others) if len(before) + len(after) <= MAX_SIZE else [])


@routes.post("/reading")
def reading() -> Page:
    """All that is known without the odds, which may be slow."""
    draft = draft_in(request.form)
    with resources().campaign.look() as play:
        try:
            book, rule = draft.read(play.ledger)
        except InputError as error:
            return _part("unread", fault=draft.fault(error))
        saving = draft.saving(play.ledger, book)
    settings = Settings(rule, request.form)
    return _part(
        "reading",
        rule=rule,
        names=[one.name for one in book.rules.values()],
        settings=settings,
        made_usual=with_usual(draft.text, rule, settings.tried) if settings.tried else "",
        saving=saving,
        stamps=" ".join(stamp(one.text) for one in saving.replaced),
    )


@routes.post("/<any(odds, roll, reach):mode>")
def figures(mode: str) -> Page:
    try:
        found = _ask(mode, request.headers.get("X-Asker", "")[:40])
    except InputError as error:
        found = ShownMistake(str(error))
    if isinstance(found, ShownMistake):
        return _part("unsolved", fault=found) if mode == "odds" else ("", 204)
    if mode != "odds":
        return _part(mode, found=found)
    before = None
    with suppress(msgspec.DecodeError):
        before = msgspec.json.decode(request.form.get("before", ""), type=Glance)
    before = before if before and are_of_one_rule(before, found.glance) else None
    moved = before and shifts(before, found.glance)
    return _part(
        "odds", found=found, before=before, moved=moved, glance=msgspec.json.encode(found.glance).decode()
    )


@routes.post("/share")
def share() -> Page:
    """A link lacks its beginning, which only the browser knows."""
    kind = request.form.get("as", "")
    try:
        found = _ask(kind) if kind in MARKUPS else fragment(_linked())
    except InputError as error:
        found = ShownMistake(error.problem if isinstance(error, LineError) else str(error))
    if isinstance(found, ShownMistake):
        return jsonify(error=f"That cannot be made yet. {found.problem}")
    return jsonify(text=found)


@routes.post("/unpack")
def unpack() -> Page:
    try:
        return jsonify(linked_in(request.form.get("link", ""))._asdict())
    except InputError as error:
        return jsonify(error=str(error))


@routes.post("/download")
def file() -> Page:
    text = _travelling_text()
    name = call_name(next(iter(_names(text)), "")).replace("_", "-") or "my"
    return download(BytesIO(text.encode()), f"{name}.rule")


def _ask(mode: str, asker: str = "") -> Any:
    draft = draft_in(request.form)
    with resources().campaign.look() as play:
        params = Settings(draft.read(play.ledger)[1], request.form).params
    seed, narrow = request.form.get("seed", 0, type=int), request.cookies.get("narrow") == "1"
    return resources().workers.ask(DraftQuestion(mode, draft, params, seed, narrow), asker)


def _linked() -> Linked:
    draft, linked = draft_in(request.form), Linked(_travelling_text())
    with resources().campaign.look() as play, suppress(InputError):
        book, rule = draft.read(play.ledger)
        shown = "" if rule.name == book.find().name else rule.name
        return Linked(linked.text, Settings(rule, request.form).for_a_link, shown)
    return linked


def _travelling_text() -> str:
    """A text with a fault goes as it is, since that is when one asks a friend."""
    draft = draft_in(request.form)
    with resources().campaign.look() as play, suppress(InputError):
        return standing_alone(draft.text, draft.read(play.ledger)[0])
    return draft.text


def _names(text: str) -> list[str]:
    with suppress(InputError):
        return [source.name for source in sources_in(text[:MAX_SIZE])]
    return []


def _part(name: str, **context: Any) -> tuple[str, int]:
    return render_template("editor_parts.html", part=name, **context), 200
