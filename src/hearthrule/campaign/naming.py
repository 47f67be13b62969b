"""Finds the creature that a typed name means."""

from collections.abc import Sequence
from typing import TypeVar
from unicodedata import combining, normalize

from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.state import Creature
from hearthrule.errors import InputError, did_you_mean, listing, quote

C = TypeVar("C", bound=Creature)


def named(name: str, creatures: Sequence[C], nobody: str) -> C:
    """By whole name, or else by a start or an end that only one name has. Accents may be left off."""
    key, keys = key_of(name), [key_of(one.name) for one in creatures]
    if key in keys:
        return creatures[keys.index(key)]
    key, keys = _unaccented(key), list(map(_unaccented, keys))
    found = [one for own, one in zip(keys, creatures, strict=True) if own == key] or [
        one
        for own, one in zip(keys, creatures, strict=True)
        if key and (own.startswith(key) or own.endswith(f"-{key}"))
    ]
    if len(found) > 1:
        raise InputError(
            f"{quote(name)} could be {listing((one.name for one in found[:6]), 'or')}.", value=name
        )
    if not found:
        raise InputError(
            f"{nobody} is called {quote(name)}.{did_you_mean(name, (one.name for one in creatures))}",
            value=name,
        )
    return found[0]


def _unaccented(key: str) -> str:
    return "".join(letter for letter in normalize("NFD", key) if not combining(letter))
