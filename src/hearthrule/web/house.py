"""The one screen of house rules, and the group's whole set as a file and as a handout."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, request
from markupsafe import Markup

from hearthrule.campaign.choosing import choose, is_plain_basic, switch_or_take
from hearthrule.campaign.play import Play
from hearthrule.campaign.rule_sets import forget, load_set, set_of
from hearthrule.campaign.set_file import read_set, set_text
from hearthrule.errors import InputError
from hearthrule.readers.files import as_text
from hearthrule.rulebook.slots import EVERY, SLOTS, options_meant
from hearthrule.views import house_text
from hearthrule.views.starter import starter_file
from hearthrule.web.forms import Form
from hearthrule.web.pages import Page, brought, page, submit
from hearthrule.web.resources import resources
from hearthrule.web.transfers import download_of, paste_form
from hearthrule.words.gallery import AT_THE_TABLE, gallery, starter_for

routes = Blueprint("house", __name__, url_prefix="/house")


@routes.get("")
def screen() -> Page:
    return _screen(Form(), paste_form("house rules"))


@routes.post("/<any(choose, switch, forget):what>")
def change(what: str) -> Page:
    typed, form = request.form, Form()
    name = typed.get("name", "")
    works: dict[str, Callable[[Play], str]] = {
        "choose": partial(choose, typed={name: typed.get("choice", "")}),
        "switch": partial(switch_or_take, name=name, is_on=typed.get("on") == "yes"),
        "forget": partial(forget, heading=typed.get("heading", ""), name=name),
    }
    done = submit(form, partial(resources().campaign.change, "house-rules", works[what]), "/house")
    return done or _screen(form, paste_form("house rules"))


@routes.route("/load", methods=["GET", "POST"])
def load() -> Page:
    """It first shows what would change, and saves only what it has shown."""
    if request.method == "GET":
        return screen()
    campaign, bringing, form = resources().campaign, paste_form("house rules").fill(request.form), Form()
    try:
        text = as_text(brought("house rules")[0])
        work = partial(load_set, found=read_set(text))
        if "sure" in request.form and (
            done := submit(form, partial(campaign.change, "house-rules", work), "/house")
        ):
            return done
        with campaign.look() as play:
            work(play)
            return page("house_load.html", form, text=text, lines=play.account, changes=play.ledger.changes())
    except InputError as error:
        bringing[0].error = bringing.explained(error)
        return _screen(Form(), bringing)[0], 422


@routes.get("/<any('house-rules.toml', 'starter.toml', 'handout.md'):name>")
def file(name: str) -> Page:
    if name == "starter.toml":
        return download_of([starter_file().encode()], name)
    with resources().campaign.look() as play:
        text = house_text.handout(play) if name == "handout.md" else set_text(set_of(play))
    return download_of([text.encode()], name)


@routes.get("/handout")
def handout() -> Page:
    with resources().campaign.look() as play:
        # The Markdown escapes every user's word, and its reader lets no HTML through.
        html = house_text.handout_html(house_text.handout(play))
        html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
        return page("handout.html", handout=Markup(html.replace("</table>", "</table></div>")))


def _screen(form: Form, bringing: Form) -> tuple[str, int]:
    with resources().campaign.look() as play:
        offers, posts = house_text.offers(play), options_meant({EVERY: "post"})
        return page(
            "house.html",
            form,
            slots=SLOTS,
            offers=offers,
            starter_for=starter_for,
            is_basic=is_plain_basic(play.house),
            is_posts=all(
                one.is_picked == (one.key == posts[name].key) for name in offers for one in offers[name]
            ),
            rules=house_text.rules_listed(play),
            ready=[one for one in gallery()[AT_THE_TABLE] if not play.ledger.get("rule", one.name)],
            settings=house_text.settings_listed(play),
            bringing=bringing,
        )
