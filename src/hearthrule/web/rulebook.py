"""The rulebook, and making a rule of one's own."""

from functools import partial
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, abort, request

from hearthrule.campaign.own_rules import save_rules
from hearthrule.campaign.saved_targets import as_table
from hearthrule.dice.expression import expression
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.rulebook.reach import tables_used
from hearthrule.views import reference
from hearthrule.web.forms import Field, Form, typed_text
from hearthrule.web.site import Page, page, site, submit
from hearthrule.words.writing import simple_rule

routes = Blueprint("rulebook", __name__)

_SPARE_ROWS = 3


@routes.get("/rulebook")
def index() -> Page:
    with site().campaign.look() as play:
        shelves = site().library.shelves(play.ledger)
        return page("rulebook.html", shelves=shelves, describe=reference.describe, house=play.house)


@routes.get("/rule")
def rule() -> Page:
    with site().campaign.look() as play:
        found, house = site().library.find(play.ledger, request.args.get("name", "")), play.house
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
            is_saved=bool(play.ledger.get("rule", found.name)),
        )


@routes.route("/make", methods=["GET", "POST"])
def make() -> Page:
    campaign, typed = site().campaign, request.form if request.method == "POST" else request.args
    old: Any = None
    form = Form(
        [
            Field("name", "Name", value=old.name if old else ""),
            Field("about", "What it is for", value=old.about if old else "", blank=""),
            Field(
                "dice",
                "Dice",
                value=old.dice if old else "2d6+bonus",
                about="Any word in them becomes a setting",
            ),
        ]
    ).fill(typed)
    name, about, dice = form
    try:
        names = expression(dice.value).names
    except InputError as error:
        names, dice.error = [], str(error)
    usual = Form(
        Field(f"usual:{key}", f"Usual {key}", "number", old.defaults.get(key, "0") if old else "0")
        for key in names
    ).fill(typed)
    rows = [(str(span), text) for span, text in as_table(old).entries] if old and "range" not in typed else []
    rows += [
        pair
        for pair in zip_longest(typed.getlist("range"), typed.getlist("result"), fillvalue="")
        if "".join(pair).strip()
    ]
    done = None
    if request.method == "POST" and not form.has_errors:
        try:
            text = simple_rule(
                name.value,
                dice.value,
                {key: one.value for key, one in zip(names, usual, strict=True)},
                rows,
                about.value,
            )
        except InputError as error:
            form.blame(error)
        else:
            work = partial(save_rules, text=text)
            done = submit(
                form,
                partial(campaign.change, "add-rule", work),
                f"/workbench?{urlencode({'rule': name.value})}",
            )
    with campaign.look():
        return done or page(
            "make.html", form, usual=usual, rows=rows + [("", "")] * max(_SPARE_ROWS, 4 - len(rows)), old=old
        )
