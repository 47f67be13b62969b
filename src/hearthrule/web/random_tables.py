"""The pages of a campaign's random tables: the list, an import to look over, and one table's form."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from flask import Blueprint, abort, request

from hearthrule.campaign import upkeep
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.saved_targets import as_table, refuse_taken, saved_tables
from hearthrule.campaign.table_names import drop_dice_from_names
from hearthrule.engine.rule.table import Table
from hearthrule.errors import InputError
from hearthrule.readers.files import as_text
from hearthrule.readers.sheets import is_workbook
from hearthrule.readers.tables import find_tables
from hearthrule.readers.tables.drafts import UnreadTable
from hearthrule.views.table_files import table_as_foundry, table_as_markdown
from hearthrule.views.table_report import problems
from hearthrule.web.forms import Form, FormField
from hearthrule.web.pages import Page, brought, page, submit
from hearthrule.web.resources import resources
from hearthrule.web.table_form import TableForm
from hearthrule.web.transfers import CHANGED, digest, download_of, paste_form, replace_flag, save_import

routes = Blueprint("random_tables", __name__)


@routes.route("/tables", methods=["GET", "POST"])
def tables() -> Page:
    form = paste_form("a table").fill(request.form)
    if request.method == "POST":
        try:
            data, filename = brought("a table")
            found = find_tables(data, filename) if request.files.get("file") else _find(form[0].value)
            source = _review_form("" if is_workbook(data) else as_text(data))
            return _review(source, *_parted(found))
        except InputError as error:
            form[0].error = form.explained(error)
    with resources().campaign.look() as play:
        among = saved_tables(play.ledger)
        return page(
            "tables.html", form, tables=[one.table for one in among], problems=partial(problems, among=among)
        )


@routes.post("/tables/review")
def review() -> Page:
    """The tables are saved as their fields stand. If the text is changed, it is read afresh instead."""
    form = _review_form("").fill(request.form)
    text, saving = form.named("text").value, request.form.get("step") == "save"
    seen, *settled = request.form.get("seen", "").split(" ")
    if seen != digest(_lines(text)):
        try:
            found = [one for one in _find(text) if _mark(one) not in settled]
        except InputError as error:
            form.named("text").error, found = form.explained(error), []
        if saving and found:
            form.error = CHANGED
        return _review(form, *_parted(found), settled=settled)
    unread = list(map(UnreadTable, request.form.getlist("unread"), request.form.getlist("cause")))
    prefixes = [key.removesuffix("rows") for key in request.form if key.endswith(".rows")]
    parts = [TableForm(Table("", []), prefix) for prefix in prefixes]
    replacing = form.named("replace").value == "yes"
    with resources().campaign.look() as play:
        for part in parts:
            part.read(request.form)
            try:
                if not (part.has_errors or upkeep.has_table(play, part.table)):
                    refuse_taken(play.ledger, "table", part.table.name, replacing)
            except InputError as error:
                part[0].error = form.explained(error)
    if any(part.has_errors for part in parts):
        form.error = "Nothing is saved yet. See what is marked below."
    if not (saving and parts):
        return _review(form, parts, unread, settled=settled)
    work = partial(upkeep.add_tables, tables=[*(part.table for part in parts), *unread], replacing=replacing)
    done, entry = save_import(form, "import-tables", work, "/tables")
    if done and not unread:
        return done
    if done:
        with suppress(InputError):
            settled = [_mark(one) for one in _find(text) if isinstance(one, Table)]
    return _review(form, [] if done else parts, unread, entry, settled)


@routes.route("/tables/edit", methods=["GET", "POST"])
def edit() -> Page:
    name = request.args.get("name", "")
    old = _saved(name) if name else Table("", [])
    form = TableForm(old)
    if request.method == "POST":
        form.read(request.form)
    work = partial(upkeep.edit_table, name=name, table=form.table)
    if done := submit(form, partial(resources().campaign.change, "edit-table", work), "/tables"):
        return done
    with resources().campaign.look():
        return page("table_edit.html", form, old=old)


@routes.get("/tables/download.<any(md, json):ending>")
def table_file(ending: str) -> Page:
    table = _saved(request.args.get("name", ""))
    text = (table_as_markdown if ending == "md" else table_as_foundry)(table)
    stem = "-".join(re.findall(r"\w+", table.name)) or "table"
    return download_of([text.encode()], f"{stem}.{ending}")


def _saved(name: str) -> Table[str]:
    with resources().campaign.look() as play:
        return as_table(play.ledger.get("table", name) or abort(404, "There is no such table."))


def _review_form(text: str) -> Form:
    return Form([FormField("text", "What you brought", "area", text), replace_flag()])


def _lines(text: str) -> list[str]:
    return text.replace("\0", "\ufffd").splitlines()


def _find(text: str) -> list[Table[str] | UnreadTable]:
    """A table with no title gets a name that no other has, so that it can replace none."""
    found = find_tables(text.encode(), "The text", untitled="Table")
    with resources().campaign.look() as play:
        names = (f"Table {number}" for number in count(1))
        free = (
            name for name in names if not (play.ledger.get("table", name) or play.ledger.get("rule", name))
        )
        for one in found:
            if isinstance(one, Table) and not one.aliases:
                one.name = next(free)
        drop_dice_from_names(play.ledger, [one for one in found if isinstance(one, Table)])
    return found


def _mark(found: Table[str] | UnreadTable) -> str:
    """Tells a table as the text gives it, whatever it was then saved as."""
    return digest((found.aliases, found.dice, found.entries) if isinstance(found, Table) else found)


def _parted(found: Sequence[Table[str] | UnreadTable]) -> tuple[list[TableForm], list[UnreadTable]]:
    parts = [TableForm(one, f"{at}.") for at, one in enumerate(found) if isinstance(one, Table)]
    return parts, [one for one in found if isinstance(one, UnreadTable)]


def _review(
    form: Form,
    parts: Sequence[TableForm],
    unread: Sequence[UnreadTable],
    saved: Entry | None = None,
    settled: Sequence[str] = (),
) -> Page:
    """`settled` marks the tables of the text that are saved, which are not offered again."""
    seen = "" if form[0].error else digest(_lines(form[0].value))
    with resources().campaign.look():
        return page(
            "table_review.html",
            form,
            forms=parts,
            unread=unread,
            seen=" ".join([seen, *settled]),
            saved=saved,
        )
