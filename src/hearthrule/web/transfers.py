"""Files and pasted text, on their way into the page and out of it."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterable

from flask import request

from hearthrule.campaign.campaign import Guard
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.play import Play
from hearthrule.errors import InputError
from hearthrule.web.forms import Form, FormField
from hearthrule.web.pages import Page, brought, download, submit
from hearthrule.web.resources import resources

CHANGED = "Nothing is saved yet. You changed how or what to read, so look over what is read now."


def download_of(pieces: Iterable[bytes], name: str) -> Page:
    """Gathered first, so that a slow download never holds the campaign."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    spool.writelines(pieces)
    spool.seek(0)
    return download(spool, name)


def paste_form(what: str, *controls: FormField) -> Form:
    return Form([FormField("text", f"Or paste {what}", "area"), *controls])


def receive(
    action: str, what: str, work: Callable[[bytes, str], Callable[[Play], str]], *controls: FormField
) -> tuple[Form, Page | None]:
    """A form to paste or upload something, and the response if that has just been done."""
    form = paste_form(what, *controls).fill(request.form)

    def change(guard: Guard) -> Entry:
        return resources().campaign.change(action, work(*brought(what)), guard)

    def blame(error: InputError) -> None:
        form[0].error = form.explained(error)

    return form, submit(form, change, request.path, blame)


def replace_flag() -> FormField:
    return FormField("replace", "Replace any of the same name", "flag")


def digest(shown: object) -> str:
    return hashlib.sha256(repr(shown).encode(errors="replace")).hexdigest()


def save_import(
    form: Form, action: str, work: Callable[[Play], str], then: str
) -> tuple[Page | None, Entry | None]:
    """The way on, and the entry for a page that stays to mend the rest. Neither, if it was refused."""
    entries = []

    def change(guard: Guard) -> Entry:
        entries.append(resources().campaign.change(action, work, guard))
        return entries[0]

    return submit(form, change, then), next(iter(entries), None)


def is_untouched(field: FormField, shown: str) -> bool:
    """Whether it came back as it was shown, but for what a browser does to line breaks and NULs."""
    shown = re.sub("\r\n?", "\n", shown).replace("\0", "\ufffd")
    return field.value.replace("\r\n", "\n") == (shown if field.widget == "area" else shown.replace("\n", ""))
