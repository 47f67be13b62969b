"""The bestiary's pages."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, request

from hearthrule.campaign import upkeep
from hearthrule.campaign.bestiary import all_monsters, starters
from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.readers.monsters import read_monsters
from hearthrule.web.site import Page, page, site
from hearthrule.web.transfers import bring

routes = Blueprint("bestiary", __name__)

_MOST_MONSTERS_SHOWN = 60


@routes.route("/bestiary", methods=["GET", "POST"])
def bestiary() -> Page:
    def work(data: bytes, name: str, scale: Any, replacing: bool) -> Callable[[Play], str]:
        return partial(upkeep.add_monsters, findings=read_monsters(data, name, scale), replacing=replacing)

    form, done = bring("import-monsters", "stat blocks", work, asks_scale=True)
    word = request.args.get("find", "")
    with site().campaign.look() as play:
        found = [] if done else all_monsters(play.ledger, word)
        ours = {one.name for one in found if starters().get(key_of(one.name)) is one}
        return done or page(
            "bestiary.html",
            form,
            monsters=found[:_MOST_MONSTERS_SHOWN],
            count=len(found),
            word=word,
            ours=ours,
        )
