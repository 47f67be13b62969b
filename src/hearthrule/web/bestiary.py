"""The bestiary's pages: the list, an import to look over before it is saved, and one monster's form."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, islice

from flask import Blueprint, abort, request

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import all_monsters, starters
from hearthrule.campaign.journal import Entry
from hearthrule.errors import InputError
from hearthrule.fight.records import key_of
from hearthrule.readers.monsters import findings_of
from hearthrule.readers.monsters.games import GAMES
from hearthrule.readers.monsters.passages import read_passages
from hearthrule.readers.monsters.stats import Passage
from hearthrule.views.monster_text import attacks_of, figures_of
from hearthrule.web.forms import Form, FormField
from hearthrule.web.monster_form import MonsterForm
from hearthrule.web.pages import Page, brought, page, submit
from hearthrule.web.resources import resources
from hearthrule.web.transfers import CHANGED, digest, paste_form, replace_flag, save_import

routes = Blueprint("bestiary", __name__)

_MOST_SHOWN = 60
_MOST_ASKED = 100
_BY_TITLE = {game.title: name for name, game in GAMES.items()}


@routes.context_processor
def _wording() -> dict[str, object]:
    return {"figures_of": figures_of, "attacks_of": attacks_of}


@routes.route("/bestiary", methods=["GET", "POST"])
def bestiary() -> Page:
    form = paste_form("stat blocks", _game()).fill(request.form)
    if request.method == "POST":
        try:
            data, filename = brought("stat blocks")
            passages = _read(data, filename)
            unread = findings_of(passages).unread
            if any(one.text for one in passages) and [one.name for one in unread] != [filename]:
                return _review(Form([_game(), replace_flag()]).fill(request.form), passages)
            form[0].error = "\n".join(dict.fromkeys(one.cause for one in unread[:_MOST_ASKED]))
        except InputError as error:
            form[0].error = form.explained(error)
    word = request.args.get("find", "")
    with resources().campaign.look() as play:
        found = all_monsters(play.ledger, word)
        ours = {one.name for one in found if starters().get(key_of(one.name)) is one}
        return page(
            "bestiary.html", form, monsters=found[:_MOST_SHOWN], count=len(found), word=word, ours=ours
        )


@routes.post("/bestiary/review")
def review() -> Page:
    form = Form([_game(), replace_flag()]).fill(request.form)
    # The pieces come back in the order shown, which has the questions first.
    pieces = sorted(
        (key for key in request.form if key.startswith("piece.")), key=lambda key: (len(key), key)
    )
    passages = _read("\n".join(request.form[key] for key in pieces).encode(), "The text")
    findings = findings_of(passages)
    if request.form.get("step") != "save":
        return _review(form, passages)
    if request.form.get("seen") != digest(findings.monsters):
        form.error = CHANGED
    work = partial(upkeep.add_monsters, findings=findings, replacing=form.named("replace").value == "yes")
    done, entry = save_import(form, "import-monsters", work, "/bestiary")
    if done and not findings.unread:
        return done
    return _review(form, [one for one in passages if one.question or not done], entry)


@routes.route("/bestiary/edit", methods=["GET", "POST"])
def edit() -> Page:
    name = request.args.get("name", "")
    with resources().campaign.look() as play:
        old = play.ledger.get("monster", name) or starters().get(key_of(name))
    if name and not old:
        abort(404, "There is no such monster.")
    form = MonsterForm(old, request.form)
    if request.method == "POST" and (monster := form.monster()):
        work = partial(upkeep.edit_monster, name=name, monster=monster)
        if done := submit(form, partial(resources().campaign.change, "edit-monster", work), "/bestiary"):
            return done
    with resources().campaign.look():
        return page("monster.html", form, old=old)


def _game() -> FormField:
    about = "It settles armour class and movement, where a number could mean two things."
    return FormField(
        "game", "Game", "select", options=list(_BY_TITLE), blank="Ask me if it matters", about=about
    )


def _read(data: bytes, filename: str) -> list[Passage]:
    return read_passages(data, filename, game=_BY_TITLE.get(request.form.get("game", "")))


def _review(form: Form, passages: Sequence[Passage], saved: Entry | None = None) -> Page:
    """Passages that are not shown travel in hidden fields, so that the whole text is read again."""
    asked = list(islice((at for at, one in enumerate(passages) if one.question), _MOST_ASKED))
    read = list(islice((at for at, one in enumerate(passages) if one.monsters), _MOST_SHOWN))
    shown, hidden = {*asked, *read}, {}
    for is_shown, run in groupby(range(len(passages)), shown.__contains__):
        if not is_shown:
            places = list(run)
            hidden[f"piece.{places[0]}"] = "\n".join(passages[at].text for at in places)
    findings = findings_of(passages)
    with resources().campaign.look():
        return page(
            "monster_review.html",
            form,
            passages=[(at, passages[at]) for at in (*asked, *read)],
            hidden=hidden | {"seen": digest(findings.monsters)},
            findings=findings,
            unshown=sum(bool(one.question or one.monsters) for one in passages) - len(shown),
            saved=saved,
        )
