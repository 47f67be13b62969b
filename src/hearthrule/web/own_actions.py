"""The buttons that a group's own rules get at the table."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import saved_book, saved_rules
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import LineError
from hearthrule.fight.records import key_of


class OwnAction(NamedTuple):
    action: str
    words: str
    first: str = ""
    """Its first setting that names someone."""
    among: str = ""


def own_actions(play: Play, guests: Mapping[str, Rule]) -> list[OwnAction]:
    """Not the rules that run by themselves."""
    found, book = [], saved_book(play.ledger)
    for saved in saved_rules(play.ledger):
        with suppress(LineError):
            script = book.find(saved.name).script
            if saved.is_on and script.body and not (script.when or script.instead):
                people = ((one.name, getattr(one.kind, "among", "")) for _, one, _ in script.givens)
                found.append(
                    OwnAction(key_of(saved.name), saved.name, *next((one for one in people if one[1]), ()))
                )
    return found + [OwnAction(key, rule.name) for key, rule in guests.items()]
