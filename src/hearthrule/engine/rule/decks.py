"""A deck: so many copies of each of some numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from hearthrule.dice.die import resolve
from hearthrule.dice.expression import prepared
from hearthrule.dice.syntax import Pool
from hearthrule.dice.terms import literal_numbers
from hearthrule.errors import RuleError, plural, quote

MAX_CARDS = 10_000

Deck: TypeAlias = str | Sequence[int]
"""One die, such as `d13`, for its faces, or a list of numbers."""


def cards_left(count: int, deck: Deck, copies: int, without: Iterable[int]) -> Counter[int]:
    """How many there are of each card, once it is sure that `count` can be dealt."""
    if type(count) is not int or type(copies) is not int or count < 0 or copies < 1:
        raise RuleError(
            f"deal needs a count of 0 or more and 1 or more copies, not {quote(count)} and {quote(copies)}."
        )
    faces = _faces(deck) if isinstance(deck, str) else deck
    if (
        not isinstance(faces, list | tuple | range)
        or not faces
        or any(type(face) is not int for face in faces[:MAX_CARDS])
    ):
        raise RuleError(
            f'A deck is one plain die, such as "d13", or a list of whole numbers, not {quote(deck)}.'
        )
    if len(faces) * copies > MAX_CARDS:
        raise RuleError(f"That deck is past the limit of {MAX_CARDS:,} cards.")
    cards = Counter(sorted(faces) * copies)
    for card in without:
        if not cards[card]:
            raise RuleError(f"The deck has no {quote(card)} left to take out.")
        cards[card] -= 1
    if count > cards.total():
        raise RuleError(f"{plural(count, 'card')} cannot be dealt from a deck of {cards.total():,}.")
    return +cards


def _faces(deck: str) -> Sequence[int] | None:
    parsed = prepared(deck)
    if (
        isinstance(parsed.root, Pool)
        and not parsed.root.modifiers
        and (numbers := literal_numbers(parsed.root))
    ):
        size, die, _ = resolve(parsed.text, parsed.root, numbers)
        return die.faces if size == 1 else None
    return None
