"""The party, the bestiary, the tables, and the campaign as a whole."""

import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import segno
from flask import Blueprint, abort, redirect, request
from markupsafe import Markup

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import all_monsters, starters
from hearthrule.campaign.homemade import as_table
from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.errors import InputError
from hearthrule.housefile import parse_house
from hearthrule.readers.character_sheet import CharacterSheet, Roster
from hearthrule.readers.files import as_text
from hearthrule.readers.monsters import read_monsters
from hearthrule.readers.records import read_record, record_parameters
from hearthrule.readers.roster import read_roster
from hearthrule.readers.tables import read_tables
from hearthrule.rulebook.characters import ARMOURS, CLASSES, WEAPONS
from hearthrule.rulebook.chases import BURDENS, MOUNTS
from hearthrule.views.campaign_text import party_grid, recap
from hearthrule.views.starter import starter_file
from hearthrule.views.table_files import table_as_foundry, table_as_markdown
from hearthrule.web.forms import Field, Form, form_for
from hearthrule.web.site import Page, brought, download, page, site, submit

routes = Blueprint("records", __name__)

_MOST_MONSTERS_SHOWN = 60
_HOMES = {"character": "/party", "monster": "/bestiary", "table": "/tables", "rule": "/rulebook"}


@routes.route("/party", methods=["GET", "POST"])
def party() -> Page:
    def work(data: bytes, name: str, scale: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_characters, roster=read_roster(data, name, scale), replacing=replacing)

    form, done = _bring("import-party", "rows from a spreadsheet", work, asks_scale=True)
    with site().campaign.look() as play:
        return done or page("party.html", form, grid=party_grid(play))


@routes.route("/party/sheet", methods=["GET", "POST"])
def sheet() -> Page:
    campaign, who = site().campaign, request.args.get("who")
    with campaign.look() as play:
        old = play.character(who) if who else None
        values = {name: getattr(old, name) for name in CharacterSheet.__struct_fields__} if old else {}
        form = form_for(record_parameters(CharacterSheet).values(), values, play.house)
        for name, table in (("character_class", CLASSES), ("armour", ARMOURS), ("barding", BURDENS)):
            form.named(name).widget, form.named(name).options = "select", table(play.dice).names
        form.named("weapon").options, form.named("mount").options = (
            WEAPONS(play.dice).names,
            MOUNTS(play.dice).names,
        )
    # Only what this view changed is saved, so that sending it again cannot put back another's edit.
    was = {one.name: request.form.get(f"was:{one.name}", one.value) for one in form}
    params = form.fill(request.form).params()

    def work(play: Play) -> str:
        if not old:
            return upkeep.add_characters(
                play, Roster((read_record(CharacterSheet, params),), ()), replacing=False
            )
        changed = [one.parameter for one in form if one.parameter and one.value != was[one.name]]
        return upkeep.edit_character(
            play, old.name, {item.name: params.get(item.name, item.default) for item in changed}
        )

    done = submit(
        form, partial(campaign.change, "edit-character" if old else "add-character", work), "/party"
    )
    with campaign.look():
        return done or page("sheet.html", form, old=old, was=was)


@routes.route("/bestiary", methods=["GET", "POST"])
def bestiary() -> Page:
    def work(data: bytes, name: str, scale: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_monsters, findings=read_monsters(data, name, scale), replacing=replacing)

    form, done = _bring("import-monsters", "stat blocks", work, asks_scale=True)
    word = request.args.get("find", "")
    with site().campaign.look() as play:
        found = [] if done else all_monsters(play.ledger, word)
        ours = {one.name for one in found if starters().get(key_of(one.name)) is one}
        return done or page(
            "bestiary.html",
            form,
            monsters=found[:_MOST_MONSTERS_SHOWN],
            count=len(found),
            word=word,
            ours=ours,
        )


@routes.route("/tables", methods=["GET", "POST"])
def tables() -> Page:
    def work(data: bytes, name: str, _: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_tables, tables=read_tables(data, name), replacing=replacing)

    form, done = _bring("import-tables", "a table", work)
    with site().campaign.look() as play:
        return done or page("tables.html", form, tables=list(map(as_table, play.ledger.all("table"))))


@routes.get("/tables/download.<any(md, json):ending>")
def table_file(ending: str) -> Page:
    with site().campaign.look() as play:
        table = as_table(
            play.ledger.get("table", request.args.get("name", "")) or abort(404, "There is no such table.")
        )
    return _file(
        [(table_as_markdown if ending == "md" else table_as_foundry)(table).encode()], f"table.{ending}"
    )


@routes.post("/remove/<any(character, monster, table, rule):kind>")
def remove(kind: str) -> Page:
    form, work = Form(), partial(upkeep.remove, kind=kind, name=request.form.get("name", ""))
    return submit(form, partial(site().campaign.change, f"remove-{kind}", work), _HOMES[kind]) or abort(
        409, form.error
    )


@routes.route("/campaign", methods=["GET", "POST"])
def whole() -> Page:
    def work(data: bytes, *_: object) -> Callable[[Play], str]:
        return partial(upkeep.set_house, data=parse_house(as_text(data)))

    form, done = _bring("house-rules", "house rules", work, asks_replace=False)
    address = site().share_address
    code = Markup(segno.make(address).svg_inline(scale=6, light="#fff", border=3)) if address else None
    with site().campaign.look() as play:
        return done or page("campaign.html", form, house=play.house, code=code, address=address)


@routes.post("/campaign/import")
def restore() -> Page:
    site().campaign.restore(brought("an export")[0])
    return redirect("/", 303)


@routes.get("/campaign/<any('campaign.json', 'recap.md', 'house.toml'):name>")
def campaign_file(name: str) -> Page:
    campaign = site().campaign
    if name == "house.toml":
        return _file([starter_file().encode()], name)
    with campaign.look() as play:
        return _file(
            campaign.export() if name == "campaign.json" else map(str.encode, recap(campaign.story(), play)),
            name,
        )


def _file(pieces: Iterable[bytes], name: str) -> Page:
    """Gathered first, so that a slow download never holds the campaign."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    spool.writelines(pieces)
    spool.seek(0)
    return download(spool, name)


def _bring(
    action: str,
    what: str,
    work: Callable[..., Callable[[Play], str]],
    asks_scale: bool = False,
    asks_replace: bool = True,
) -> tuple[Form, Page | None]:
    """A form to paste or upload something, and the response if that has just been done."""
    form = Form([Field("text", f"Or paste {what}", "area")])
    if asks_scale:
        form.append(
            Field(
                "scale",
                "Armour class, where it could be either",
                "select",
                options=["ascending", "descending"],
                blank="Ask me",
            )
        )
    if asks_replace:
        form.append(Field("replace", "Replace any of the same name", "flag"))
    form.fill(request.form)
    scale = request.form.get("scale") if request.form.get("scale") in ("ascending", "descending") else None
    if request.method != "POST":
        return form, None
    try:
        change = work(*brought(what), scale, "yes" in request.form.getlist("replace"))
    except InputError as error:
        form[0].error = str(error)
        return form, None
    done = submit(form, partial(site().campaign.change, action, change), request.path)
    form[0].error, form.error = form[0].error or form.error, ""
    return form, done
