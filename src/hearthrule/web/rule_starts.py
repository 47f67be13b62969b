"""The ways into the editor: the gallery, a file, and the simple form of dice and outcomes."""

from contextlib import suppress
from itertools import zip_longest

from flask import Blueprint, request

from hearthrule.dice.expression import expression
from hearthrule.errors import InputError, LineError
from hearthrule.readers.files import as_text
from hearthrule.web.drafts import RuleDraft
from hearthrule.web.editor import editor_page
from hearthrule.web.forms import Form, FormField
from hearthrule.web.pages import Page, page
from hearthrule.web.resources import resources
from hearthrule.words.gallery import gallery
from hearthrule.words.rules import read_rules
from hearthrule.words.sources import sources_in
from hearthrule.words.syntax import MAX_SIZE
from hearthrule.words.writing import simple_rule

routes = Blueprint("rule_starts", __name__, url_prefix="/make")

_SPARE_ROWS = 3


@routes.route("", methods=["GET", "POST"])
def start() -> Page:
    form = Form()
    if request.method == "POST":
        try:
            return editor_page(RuleDraft(_uploaded()))
        except InputError as error:
            form.blame(error)
    with resources().campaign.look():
        return page("make.html", form, shelves=gallery())


def _uploaded() -> str:
    """A fault in a line is left for the editor to mark."""
    upload = request.files.get("file")
    if not upload or not upload.filename:
        raise InputError("Choose a .rule file to open.")
    text = as_text(upload.read(4 * MAX_SIZE + 8))
    with suppress(LineError):
        sources_in(text, upload.filename)
    if "\0" in text or not text.strip():
        raise InputError(f"{upload.filename} holds no text. A rule's file is plain text.")
    if len(text) > MAX_SIZE:
        raise InputError(f"{upload.filename} is past the limit of {MAX_SIZE:,} characters in one text.")
    return text


@routes.route("/dice", methods=["GET", "POST"])
def simple() -> Page:
    typed = request.form if request.method == "POST" else request.args
    name, about, dice = form = Form(
        [
            FormField("name", "Name", blank="My rule"),
            FormField("about", "What it is for", blank=""),
            FormField("dice", "Dice", value="2d6+bonus", about="Any word in them becomes a setting"),
        ]
    ).fill(typed)
    try:
        names = expression(dice.value).names
    except InputError as error:
        names, dice.error = [], str(error)
    usual = Form(FormField(f"usual:{key}", f"Usual {key}", "number", "0") for key in names).fill(typed)
    pairs = zip_longest(typed.getlist("range"), typed.getlist("result"), fillvalue="")
    rows = [pair for pair in pairs if "".join(pair).strip()]
    if request.method == "POST" and not form.has_errors:
        values = {key: one.value for key, one in zip(names, usual, strict=True)}
        try:
            text = simple_rule(name.value.strip() or "My rule", dice.value, values, rows, about.value)
            read_rules(text)
        except LineError as error:
            row = error.text.partition(":")[0].strip()
            form.error = (
                f'In the row "{row}": {error.problem}' if error.text.startswith(" ") else error.problem
            )
        except InputError as error:
            form.blame(error)
        else:
            return editor_page(RuleDraft(text))
    with resources().campaign.look():
        return page(
            "simple.html", form, usual=usual, rows=rows + [("", "")] * max(_SPARE_ROWS, 4 - len(rows))
        )
