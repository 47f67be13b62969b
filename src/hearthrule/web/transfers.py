"""Files and pasted text, on their way into the page and out of it."""

import tempfile
from collections.abc import Callable, Iterable
from functools import partial

from flask import request

from hearthrule.campaign.campaign import Guard
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.play import Play
from hearthrule.errors import InputError
from hearthrule.web.forms import Field, Form
from hearthrule.web.site import Page, brought, download, site, submit


def download_of(pieces: Iterable[bytes], name: str) -> Page:
    """Gathered first, so that a slow download never holds the campaign."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    spool.writelines(pieces)
    spool.seek(0)
    return download(spool, name)


def paste_form(what: str, *controls: Field) -> Form:
    return Form([Field("text", f"Or paste {what}", "area"), *controls])


def receive(
    action: str, what: str, work: Callable[[bytes, str], Callable[[Play], str]], *controls: Field
) -> tuple[Form, Page | None]:
    """A form to paste or upload something, and the response if that has just been done."""
    form = paste_form(what, *controls).fill(request.form)

    def change(guard: Guard) -> Entry:
        return site().campaign.change(action, work(*brought(what)), guard)

    def blame(error: InputError) -> None:
        form[0].error = form.explained(error)

    return form, submit(form, change, request.path, blame)


def bring(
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
        form[0].error = form.explained(error)
        return form, None
    done = submit(form, partial(site().campaign.change, action, change), request.path)
    form[0].error, form.error = form[0].error or form.error, ""
    return form, done
