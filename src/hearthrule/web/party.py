"""The party's pages: the list, a roster's import, and each character's sheet."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, abort, request

from hearthrule.campaign.party import add_character, edit_character, import_roster
from hearthrule.campaign.play import Play
from hearthrule.errors import quote
from hearthrule.fight.records import Character
from hearthrule.fight.sheet import unused_figures
from hearthrule.readers.armour_class import Scale
from hearthrule.readers.character_sheet import FIELDS, LABELS
from hearthrule.readers.roster import read_roster
from hearthrule.rulebook.characters import ARMOURS, CLASSES, WEAPONS
from hearthrule.rulebook.chases import BURDENS, MOUNTS
from hearthrule.rulebook.shipped_tables import ByName
from hearthrule.views.campaign_text import party_grid
from hearthrule.views.grid import heading
from hearthrule.web.forms import Form, FormField, form_for
from hearthrule.web.pages import Page, page, submit
from hearthrule.web.resources import resources
from hearthrule.web.transfers import is_untouched, receive

routes = Blueprint("party", __name__, url_prefix="/party")

_SCALES: dict[str, Scale] = {"ascending": "ascending", "descending": "descending"}


@routes.route("", methods=["GET", "POST"])
def party() -> Page:
    scale = FormField(
        "ac_scale", "Armour class, where it could be either", "select", options=list(_SCALES), blank="Ask me"
    )
    replace = FormField(
        "replace", "Update any of the same name", "flag", about="Only what the roster gives is changed."
    )

    def work(data: bytes, name: str) -> Callable[[Play], str]:
        roster = read_roster(data, name, _SCALES.get(scale.value))
        return partial(import_roster, roster=roster, replacing=replace.value == "yes")

    form, done = receive("import-party", "rows from a spreadsheet", work, scale, replace)
    with resources().campaign.look() as play:
        return done or page(
            "party.html", form, grid=party_grid(play), party=play.party, clock=play.world.clock
        )


@routes.route("/sheet", methods=["GET", "POST"])
def sheet() -> Page:
    campaign, who = resources().campaign, request.args.get("who")
    with campaign.look() as play:
        old = play.ledger.get("character", who) if who else None
        if who and not old:
            abort(404, f"Nobody in the party is called {quote(who)} now.")
        form = _sheet_form(play, old)
    # Only what this view changed is saved, so that sending it again cannot put back another's edit.
    was = {one.name: request.form.get(f"was:{one.name}", one.value) for one in form}
    typed = {
        one.name: one.value.replace("\r\n", "\n")
        for one in form.fill(request.form)
        if not is_untouched(one, was[one.name])
    }
    work = (
        partial(edit_character, name=old.name, changes=typed) if old else partial(add_character, typed=typed)
    )
    done = submit(
        form, partial(campaign.change, "edit-character" if old else "add-character", work), "/party"
    )
    with campaign.look():
        return done or page("sheet.html", form, old=old, was=was)


def _sheet_form(play: Play, old: Character | None) -> Form:
    used = [item for item in FIELDS.values() if item.name not in unused_figures(play.house)]
    form = form_for(used, {name: getattr(old, name) for name in FIELDS} if old else {}, play.house)
    tables: dict[str, ByName[Any]] = {
        "character_class": CLASSES,
        "barding": BURDENS,
        "armour": ARMOURS,
        "weapon": WEAPONS,
        "mount": MOUNTS,
    }
    for one in form:
        one.label = heading(LABELS[one.name])
        if one.name in tables:
            one.options = tables[one.name].under(play.house).names
        if one.name in ("character_class", "barding"):
            one.widget = "select"
        if one.name in ("skills", "spells"):
            one.widget, one.value = "area", "\n".join(getattr(old, one.name, ()))
            one.about += ". One on each line"
    form.named("notes").widget = "area"
    form.named("notes").value = old.notes if old else ""
    return form
