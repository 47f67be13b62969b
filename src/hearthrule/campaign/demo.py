"""A small campaign to try things on."""

from hearthrule.campaign import upkeep
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.table import Span, Table
from hearthrule.errors import InputError, Remedy
from hearthrule.readers.character_sheet import CharacterSheet, Roster

_PARTY = (
    CharacterSheet(
        "Hild", "fighter", 4, 26, strength=16, constitution=14, armour="plate", shield=1, weapon="sword",
        skills=("Jump +3",), rations=6, gold=240,
    ),
    CharacterSheet(
        "Oswin", "cleric", 3, 14, strength=12, wisdom=16, armour="chain", shield=1, weapon="mace",
        spells=("Mend wounds 1", "Light 1"), rations=6, gold=85,
    ),
    CharacterSheet(
        "Wren", "thief", 3, 9, dexterity=17, armour="leather", weapon="short sword", perception=4,
        skills=("Climb +7", "Hide +6"), rations=4, gold=410, xp=4_700,
    ),
    CharacterSheet(
        "Tamsin", "elf", 2, 9, strength=13, dexterity=14, intelligence=16, armour="leather", weapon="long bow",
        perception=1, spells=("Sleep 1", "Charm 1"), rations=5, gold=60,
    ),
)  # fmt: skip
_OMENS = (
    "A cold draught, from the way you came",
    "Fresh candle wax on the floor",
    "1d6 copper coins, laid in an arrow",
    "Something heavy is dragged, far below",
    "A boot, still warm",
    "Silence: even the dripping has stopped",
)


def start_demo(play: Play) -> str:
    if play.party or play.ledger.get("house"):
        raise InputError(
            "This campaign is in use. The demo needs an empty one.",
            remedy=Remedy("To start it in a new file", "campaign", ("demo.hearthrule",)),
        )
    upkeep.set_house(play, {"fighter": {"style": "scaling"}})
    upkeep.add_characters(play, Roster(_PARTY, ()), replacing=False)
    omens = Table("Dungeon omens", [(Span(face, face), omen) for face, omen in enumerate(_OMENS, 1)], "d6")
    upkeep.add_tables(play, [omens], replacing=False)
    return "Hild, Oswin, Wren and Tamsin stand at the foot of the stairs under a ruined keep."
