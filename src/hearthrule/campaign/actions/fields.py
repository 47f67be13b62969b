"""The kinds of parameter that name something in the campaign."""

from typing import Annotated, Literal

from hearthrule.engine.rule.kinds import Text
from hearthrule.engine.rule.parameters import About


class Pick(Text):
    """A name from the campaign. `among` tells a form which names to offer."""

    placeholder = "NAME"

    def __init__(
        self,
        among: Literal["party", "foes", "anyone", "spells", "conditions", "skills", "monsters", "saved"],
        wanted: str,
    ):
        self.among = among
        self.wanted = wanted


Member = Annotated[str, Pick("party", "a character's name")]
Enemy = Annotated[str, Pick("foes", "a foe's name")]
Anyone = Annotated[str, Pick("anyone", "a character's or a foe's name")]
Bonus = Annotated[int, About("Added to each roll", -100, 100)]
