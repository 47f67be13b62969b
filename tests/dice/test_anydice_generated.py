"""Seeded AnyDice expressions, nested at random, each with its meaning worked out by brute force."""

import math
import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from hearthrule import NotationError, odds

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    ">=": operator.ge,
    "<": operator.lt,
    "&": lambda a, b: bool(a and b),
    "|": lambda a, b: bool(a or b),
}
OF_A_POOL = {
    "{}": sum,
    "[highest 1 of {}]": max,
    "[lowest 1 of {}]": min,
    "(2@{})": lambda hand: sorted(hand)[-2],
}


def combined(function, *parts):
    found = Counter()
    for draws in product(*(part.items() for part in parts)):
        found[int(function(*(value for value, _ in draws)))] += math.prod(chance for _, chance in draws)
    return found


def written(chance, depth):
    """Its text, which can stand anywhere, and its odds."""
    if not depth:
        sides = chance.randint(2, 4)
        return f"(d{sides})", dict.fromkeys(range(1, sides + 1), Fraction(1, sides))
    text, found = written(chance, depth - 1)
    other, theirs = written(chance, chance.randrange(depth))
    match chance.randrange(6):
        case 0:
            mark = chance.choice(list(OPERATORS))
            return f"({text} {mark} {other})", combined(OPERATORS[mark], found, theirs)
        case 1:
            return f"(-{text}/2)", combined(lambda one: math.trunc(-one / 2), found)
        case 2:
            return f"[lowest of {text} and {other}]", combined(min, found, theirs)
        case 3:
            return f"({text} > 2)", combined(lambda one: one > 2, found)
    shape, size = chance.choice(list(OF_A_POOL)), chance.randint(2, 3)
    return f"({shape.format(f'{size}d{text}')})", combined(
        lambda *hand: OF_A_POOL[shape](hand), *[found] * size
    )


@pytest.mark.parametrize("seed", range(150))
def test_the_offer_has_the_same_odds(seed):
    text, meant = written(Random(seed), 1 + seed % 3)
    with pytest.raises(NotationError) as refusal:
        odds(f"output {text}")
    [(offer, _)] = refusal.value.offers
    assert {int(value): chance for value, chance in odds(offer).items()} == meant
