"""The games whose stat blocks are read, and what each means by a bare number."""

from typing import Literal, NamedTuple

from hearthrule.errors import Remedy
from hearthrule.readers.armour_class import Scale


class Game(NamedTuple):
    title: str = ""
    scale: Scale | None = None
    """Of an armour class that is one number."""
    feet: Literal["turn", "round"] | None = None
    """How long a monster takes to move the feet that are printed."""
    has_both_scales: bool = False
    """Whether its books also print ascending armour class, which starts at 10."""


GAMES = {
    "bx": Game("B/X", "descending", "turn"),
    "ose": Game("Old-School Essentials", "descending", "turn", has_both_scales=True),
    "labyrinth-lord": Game("Labyrinth Lord", "descending", "turn"),
    "swords-wizardry": Game("Swords & Wizardry", "descending", "turn", has_both_scales=True),
    "basic-fantasy": Game("Basic Fantasy", "ascending", "round"),
    "5e": Game("5e", "ascending", "round"),
}
NAME_THE_GAME = Remedy("To say which game it is from", "game", tuple(GAMES))
