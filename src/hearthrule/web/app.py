"""Puts the page together."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from flask import Flask, g, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from hearthrule.campaign.decisions import UndecidedError
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.errors import InputError, clip_name
from hearthrule.fight.records import time_of
from hearthrule.readers.files import MAX_BYTES
from hearthrule.views import campaign_text
from hearthrule.views.grid import heading
from hearthrule.web import (
    backups,
    bestiary,
    editor,
    forecasts,
    house,
    journal,
    party,
    random_tables,
    records,
    rule_starts,
    rulebook,
    table,
    workbench,
)
from hearthrule.web.guards import LOOPBACK, guard
from hearthrule.web.pages import ask_decision
from hearthrule.web.resources import Resources


def create_app(
    path: Path,
    rule_files: Sequence[str] = (),
    hosts: Sequence[str] = (),
    key: str | None = None,
    share_address: str | None = None,
) -> Flask:
    """`hosts` are this machine's addresses on the network, for a page that is shared under a `key`."""
    # Windows lets any program change these, and a browser refuses a script or a style of the wrong type.
    for ending, kind in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BYTES + 100_000, MAX_FORM_MEMORY_SIZE=MAX_BYTES)
    app.extensions["hearthrule"] = Resources(path, rule_files, share_address)
    guard(app, (*LOOPBACK, *hosts), key)
    for module in (
        table,
        forecasts,
        journal,
        party,
        house,
        records,
        bestiary,
        random_tables,
        workbench,
        rulebook,
    ):
        app.register_blueprint(module.routes)
    for module in (editor, rule_starts, backups):
        app.register_blueprint(module.routes)
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.filters.update(
        clip_name=clip_name,
        time_of=time_of,
        spoken=spoken,
        heading=lambda name: heading(name.replace("-", " ")),
    )
    jinja.globals.update(
        {
            one.__name__: one
            for one in (
                campaign_text.states_of,
                campaign_text.alertness_of,
                campaign_text.routine_of,
            )
        }
    )

    app.register_error_handler(UndecidedError, ask_decision)

    @app.errorhandler(InputError)
    def refused(error: InputError) -> tuple[str, int]:
        return render_template("error.html", words=str(error), has_way_back=_has_way_back()), 400

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> tuple[str, int]:
        words = {
            413: f"That is past the limit of {MAX_BYTES // 10**6} MB for a file.",
            500: "Something went wrong here. Your campaign is as it was.",
        }
        return render_template(
            "error.html", words=words.get(error.code or 500, error.description), has_way_back=_has_way_back()
        ), error.code or 500

    return app


def _has_way_back() -> bool:
    """Not if the table is what has just failed, or if it would refuse this visitor too."""
    return request.path != "/" and not g.get("is_shut_out")
