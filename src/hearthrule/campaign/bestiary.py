"""The monsters that a campaign knows: a few of our own, under whatever the group imports."""

from functools import cache
from pathlib import Path

import msgspec

from hearthrule.campaign.ledger import Ledger, key_of
from hearthrule.errors import InputError, listing, nearest, quote
from hearthrule.readers.monsters.stats import Monster


@cache
def starters() -> dict[str, Monster]:
    data = (Path(__file__).parent / "starters.toml").read_bytes()
    return {
        key_of(one.name): one for one in msgspec.toml.decode(data, type=dict[str, list[Monster]])["monster"]
    }


def all_monsters(ledger: Ledger, word: str = "") -> list[Monster]:
    """Those with `word` in their name."""
    known = starters() | {key_of(one.name): one for one in ledger.all("monster")}
    return [known[key] for key in sorted(known) if word.casefold() in known[key].name.casefold()]


def monster_names(ledger: Ledger) -> list[str]:
    return [one.name for one in all_monsters(ledger)]


def find_monster(ledger: Ledger, name: str) -> Monster:
    """By name, which may be plural."""
    key = key_of(name)
    singulars = (
        key.removesuffix("s"),
        key.removesuffix("es"),
        key.replace("ves", "f"),
        key.replace("ies", "y"),
    )
    for spelling in (key, *singulars):
        if found := ledger.get("monster", spelling) or starters().get(key_of(spelling)):
            monster: Monster = found
            return monster
    names = monster_names(ledger)
    partly = [one for one in names if {key, *singulars} & set(key_of(one).split("-"))]
    close = listing(partly[:6], "or") if partly else nearest(name, names)
    raise InputError(f"The bestiary has no {quote(name)}." + (f" Did you mean {close}?" if close else ""))
