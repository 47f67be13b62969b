"""Finds the creature that a typed name means."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar
from unicodedata import combining, normalize

from hearthrule.errors import InputError, did_you_mean, listing, quote
from hearthrule.fight.records import Creature, key_of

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


def all_named(
    names: Sequence[str], party: Sequence[C], foes: Sequence[C], nobody: str, repeats: bool = False
) -> list[C]:
    """`party` and `foes` stand for all who are left of a side. Words may also be the parts of one name."""
    everyone = [*party, *foes]
    sides = {"party": party, "foes": foes} if foes else {"party": party}
    if len(names) > 1:
        with suppress(InputError):
            return [named(" ".join(names), everyone, nobody)]
    found: list[C] = []
    for name in names:
        if not repeats and key_of(name) in sides.keys() - {key_of(one.name) for one in everyone}:
            found += [one for one in sides[key_of(name)] if not (one.dead or getattr(one, "fled", False))]
        else:
            found.append(named(name, everyone, nobody))
    if not found:
        raise InputError("Say whom it falls on.", parameter="who")
    return found if repeats else list({one.name: one for one in found}.values())


def _unaccented(key: str) -> str:
    return "".join(letter for letter in normalize("NFD", key) if not combining(letter))
