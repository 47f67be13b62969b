"""The party, and the campaign as a whole."""

from collections.abc import Callable
from functools import partial
from typing import Any

import segno
from flask import Blueprint, abort, redirect, request
from markupsafe import Markup

from hearthrule.campaign import upkeep
from hearthrule.campaign.play import Play
from hearthrule.housefile import parse_house
from hearthrule.readers.character_sheet import CharacterSheet, Roster
from hearthrule.readers.files import as_text
from hearthrule.readers.records import read_record, record_parameters
from hearthrule.readers.roster import read_roster
from hearthrule.rulebook.characters import ARMOURS, CLASSES, WEAPONS
from hearthrule.rulebook.chases import BURDENS, MOUNTS
from hearthrule.views.campaign_text import party_grid, recap
from hearthrule.views.starter import starter_file
from hearthrule.web.forms import Form, form_for
from hearthrule.web.site import Page, brought, page, site, submit
from hearthrule.web.transfers import bring, download_of

routes = Blueprint("records", __name__)

_HOMES = {"character": "/party", "monster": "/bestiary", "table": "/tables", "rule": "/rulebook"}


@routes.route("/party", methods=["GET", "POST"])
def party() -> Page:
    def work(data: bytes, name: str, scale: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_characters, roster=read_roster(data, name, scale), replacing=replacing)

    form, done = bring("import-party", "rows from a spreadsheet", work, asks_scale=True)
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

    form, done = bring("house-rules", "house rules", work, asks_replace=False)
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
        return download_of([starter_file().encode()], name)
    with campaign.look() as play:
        return download_of(
            campaign.export() if name == "campaign.json" else map(str.encode, recap(campaign.story(), play)),
            name,
        )
