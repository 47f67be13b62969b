"""Stat blocks to read in a test, with one field changed at a time."""

from pathlib import Path

from hearthrule.readers.monsters import read_monsters

MISREAD = Path(__file__).parent / "data" / "misread"
ASKED = "asked"


def read(text, game=None, scale=None):
    return read_monsters(text.encode(), "pasted.txt", scale, game)


def figure(text, name, game=None):
    """One figure of the text's only monster, or `ASKED`."""
    findings = read(text, game)
    if findings.unread:
        assert not findings.monsters
        return ASKED
    (monster,) = findings.monsters
    if name == "attacks":
        return "; ".join(f"{one.times} {one.name} {one.damage}".strip() for one in monster.attacks)
    if name == "specials":
        return [one.special for one in monster.attacks]
    return getattr(monster, name)


def line(ac="7 [12]", hd="2", att="1 × bite (1d6)", mv="120' (40')", more=""):
    return f"Fen hound: AC {ac}, HD {hd}, Att {att}, MV {mv}{more}"


def fifth(actions, points="26 (4d8 + 8)", speed="30 ft.", rest="Challenge 1 (200 XP)"):
    return f"Crag ape\nMedium beast, unaligned\nArmor Class 13\nHit Points {points}\nSpeed {speed}\n{rest}\nActions\n{actions}"


def action(name, result="5 (1d6 + 2) bludgeoning damage.", kind="Melee"):
    return f"{name}. {kind} Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: {result}\n"
