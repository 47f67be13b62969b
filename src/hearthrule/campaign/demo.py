"""A small campaign to try things on."""

from hearthrule.campaign import upkeep
from hearthrule.campaign.house_rules import set_house
from hearthrule.campaign.party import import_roster
from hearthrule.campaign.play import Play
from hearthrule.engine.rule.table import Span, Table
from hearthrule.errors import InputError, Remedy
from hearthrule.readers.roster import read_roster

_PARTY = b"""Name,Class,HP,Str,Dex,Con,Int,Wis,Armour,Shield,Weapon,Perception,Skills,Spells,Rations,Gold,XP
Hild,fighter 4,26,16,,14,,,plate,1,sword,,Jump +3,,6,240,
Oswin,cleric 3,14,12,,,,16,chain,1,mace,,,Mend wounds 1; Light 1,6,85,
Wren,thief 3,9,,17,,,,leather,,short sword,4,Climb +7; Hide +6,,4,410,4700
Tamsin,elf 2,9,13,14,,16,,leather,,long bow,1,,Sleep 1; Charm 1,5,60,
"""
_OMENS = (
    "A cold draught, from the way you came",
    "Fresh candle wax on the floor",
    "1d6 copper coins, laid in an arrow",
    "Something heavy is dragged, far below",
    "A boot, still warm",
    "Silence: even the dripping has stopped",
)


def start_demo(play: Play) -> str:
    if play.party:
        raise InputError(
            "This campaign is in use. The demo needs an empty one.",
            remedy=Remedy("To start it in a new file", "campaign", ("demo.hearthrule",)),
        )
    if not play.ledger.get("house"):
        set_house(play, {"fighter": {"style": "scaling"}})
    import_roster(play, read_roster(_PARTY, "The demo"), replacing=False)
    play.account.clear()
    omens = Table("Dungeon omens", [(Span(face, face), omen) for face, omen in enumerate(_OMENS, 1)], "d6")
    upkeep.add_tables(play, [omens], replacing=False)
    return "Hild, Oswin, Wren and Tamsin stand at the foot of the stairs under a ruined keep."
