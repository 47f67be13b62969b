"""The pages of a campaign's random tables."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, abort, request

from hearthrule.campaign import upkeep
from hearthrule.campaign.homemade import as_table
from hearthrule.campaign.play import Play
from hearthrule.readers.tables import read_tables
from hearthrule.views.table_files import table_as_foundry, table_as_markdown
from hearthrule.web.site import Page, page, site
from hearthrule.web.transfers import bring, download_of

routes = Blueprint("random_tables", __name__)


@routes.route("/tables", methods=["GET", "POST"])
def tables() -> Page:
    def work(data: bytes, name: str, _: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_tables, tables=read_tables(data, name), replacing=replacing)

    form, done = bring("import-tables", "a table", work)
    with site().campaign.look() as play:
        return done or page("tables.html", form, tables=list(map(as_table, play.ledger.all("table"))))


@routes.get("/tables/download.<any(md, json):ending>")
def table_file(ending: str) -> Page:
    with site().campaign.look() as play:
        table = as_table(
            play.ledger.get("table", request.args.get("name", "")) or abort(404, "There is no such table.")
        )
    return download_of(
        [(table_as_markdown if ending == "md" else table_as_foundry)(table).encode()], f"table.{ending}"
    )
