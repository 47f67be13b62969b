"""The campaign as a whole, and taking records out of it."""

from datetime import datetime
from functools import partial
from pathlib import Path

from flask import Blueprint, abort, redirect, request
from markupsafe import Markup

from hearthrule.campaign import upkeep
from hearthrule.campaign.archive import LARGEST_EXPORT, party_in, set_aside
from hearthrule.errors import InputError
from hearthrule.readers.files import read_bytes
from hearthrule.views.campaign_text import recap
from hearthrule.web.forms import Form, FormField
from hearthrule.web.pages import Page, brought, download, page, submit
from hearthrule.web.resources import resources
from hearthrule.web.transfers import download_of

routes = Blueprint("records", __name__)

_HOMES = {"character": "/party", "monster": "/bestiary", "table": "/tables", "rule": "/rulebook"}


@routes.post("/remove/<any(character, monster, table, rule):kind>")
def remove(kind: str) -> Page:
    form, work = Form(), partial(upkeep.remove, kind=kind, name=request.form.get("name", ""))
    return submit(form, partial(resources().campaign.change, f"remove-{kind}", work), _HOMES[kind]) or abort(
        409, form.error
    )


@routes.get("/campaign")
def whole() -> Page:
    return _campaign_page(_loading_form())


@routes.post("/campaign/import")
def restore() -> Page:
    """From an upload, or from a campaign that an earlier one set aside."""
    campaign, form = resources().campaign, _loading_form().fill(request.form)
    before = len(set_aside(campaign.store))
    try:
        kept = request.form.get("kept", type=int)
        data = brought("a download")[0] if kept is None else read_bytes(_kept(kept), LARGEST_EXPORT)
        campaign.restore(data, replace=form.named("replace").value == "yes")
    except InputError as error:
        form.blame(error)
        return _campaign_page(form)[0], 422
    aside = "&aside" if len(set_aside(campaign.store)) > before else ""
    return redirect(f"/?loaded={campaign.store.revision()}{aside}", 303)


@routes.get("/campaign/set-aside-<int:number>.json")
def kept_file(number: int) -> Page:
    return download(_kept(number).absolute(), f"campaign-set-aside-{number}.json")


def _kept(number: int) -> Path:
    return set_aside(resources().campaign.store).get(number) or abort(404, "No such campaign was set aside.")


def _qr_code(address: str) -> Markup:
    import segno

    return Markup(segno.make(address).svg_inline(scale=6, light="#fff", border=3))


def _loading_form() -> Form:
    about = "This one is set aside, and listed here so that you can go back to it."
    return Form([FormField("replace", "Load it in place of this campaign", "flag", about=about)])


def _campaign_page(loading: Form) -> tuple[str, int]:
    campaign, address = resources().campaign, resources().share_address
    code = _qr_code(address) if address else None
    kept = {
        number: (datetime.fromtimestamp(file.stat().st_mtime).astimezone(), party_in(file))
        for number, file in reversed(set_aside(campaign.store).items())
    }
    with campaign.look():
        return page(
            "campaign.html",
            code=code,
            address=address,
            loading=loading,
            kept=kept,
        )


@routes.get("/campaign/<any('campaign.json', 'recap.md'):name>")
def campaign_file(name: str) -> Page:
    campaign = resources().campaign
    with campaign.look() as play:
        return download_of(
            campaign.export() if name == "campaign.json" else map(str.encode, recap(campaign.story(), play)),
            name,
        )
