"""Short rules to copy and change. Each file here is a shelf, and each rule in it stands alone."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from hearthrule.words.sources import sources_in

AT_THE_TABLE = "Rules that act at the table"
STARTERS = "In place of one of our rules"

_SHELVES = {
    "Attacks and fights": "fights.rule",
    "Chases and running away": "chases.rule",
    "Surprise": "surprise.rule",
    "Old-school rulings": "rulings.rule",
    "Well-known house rules": "house.rule",
    "Other games' dice": "games.rule",
    "Choices and gambles": "choices.rule",
    AT_THE_TABLE: "table.rule",
    STARTERS: "slots.rule",
}


class Example(NamedTuple):
    name: str
    about: str
    text: str


@cache
def gallery() -> Mapping[str, list[Example]]:
    return {
        shelf: [
            Example(source.name, " ".join(source.about.split()), source.text)
            for source in sources_in((files(__name__) / file).read_text("utf-8"), file)
        ]
        for shelf, file in _SHELVES.items()
    }


def starter_for(rule: str) -> Example:
    """A short stand-in for the rule of one of the slots."""
    return next(one for one in gallery()[STARTERS] if f"\ninstead of {rule}\n" in one.text)
