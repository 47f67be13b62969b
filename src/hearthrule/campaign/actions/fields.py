"""The kinds of parameter that name something in the campaign."""

from typing import Annotated, Literal

from hearthrule.engine.rule.kinds import FreeText
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError
from hearthrule.fight.records import Creature

People = Literal["party", "foes", "anyone", "targets", "casters", "afflicted"]
Among = People | Literal["spells", "conditions", "skills", "monsters", "saved", "counters"]


class Pick(FreeText):
    """A name from the campaign. `among` tells a form which names to offer."""

    placeholder = "NAME"

    def __init__(
        self,
        among: Among,
        wanted: str,
    ):
        self.among = among
        self.wanted = wanted


Member = Annotated[str, Pick("party", "a character's name")]
Enemy = Annotated[str, Pick("foes", "a foe's name")]
Anyone = Annotated[str, Pick("anyone", "a character's or a foe's name")]
Target = Annotated[str, Pick("targets", "a foe's or a character's name")]
Several = Annotated[tuple[Anyone, ...], About("One or more, or the words party and foes", 1, 1_000)]
Bonus = Annotated[int, About("Added to each roll", -100, 100)]


def refuse_dead(one: Creature) -> None:
    if one.dead:
        raise InputError(f"{one.name} is dead. To take that back, undo it, or heal with revive.")
