"""The rulebook."""

from flask import Blueprint, abort, request

from hearthrule.campaign.actions import actions
from hearthrule.engine.rule.rules import Rule
from hearthrule.fight.records import key_of
from hearthrule.rulebook.reach import tables_used
from hearthrule.views import reference
from hearthrule.web.forms import typed_text
from hearthrule.web.pages import Page, page
from hearthrule.web.resources import resources

routes = Blueprint("rulebook", __name__)


@routes.get("/rulebook")
def index() -> Page:
    with resources().campaign.look() as play:
        shelves = resources().library.shelves(play.ledger)
        return page("rulebook.html", shelves=shelves, describe=reference.describe, house=play.house)


@routes.get("/rule")
def rule() -> Page:
    with resources().campaign.look() as play:
        found, house = resources().library.find(play.ledger, request.args.get("name", "")), play.house
        if not isinstance(found, Rule):
            abort(404, "That is dice, not a rule.")
        settings = [
            (
                item,
                reference.default_text(item),
                typed_text(value) if value != item.default else None,
                reference.parameter_words(item),
            )
            for item, value in zip(found.parameters, found.defaults(house), strict=True)
        ]
        tables = [
            (one, one.name in house.tables, reference.table_grid(one.under(house)))
            for one in tables_used(found)
        ]
        return page(
            "rule.html",
            rule=found,
            about=reference.describe(found),
            settings=settings,
            tables=tables,
            example=reference.worked_example(found)[1],
            action=key_of(found.name) if key_of(found.name) not in (*actions(), "forecast") else "",
            is_saved=bool(play.ledger.get("rule", found.name)),
        )
