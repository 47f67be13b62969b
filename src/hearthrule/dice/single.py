"""The distribution of one die, with its rerolls, explosions, floor and cap."""

import math
from collections import Counter
from fractions import Fraction

from hearthrule.budget import Budget
from hearthrule.dice.die import Die, meets
from hearthrule.dice.distribution import Distribution, mixture
from hearthrule.dice.keeping import Score
from hearthrule.dice.sums import add, afford_polynomial
from hearthrule.dice.syntax import Number


def standing_faces(die: Die) -> Distribution:
    """The face that stands once any rerolls are done."""
    sides = len(die.faces)
    if isinstance(die.faces, range):
        faces = Distribution(die.faces, [1] * sides, sides)
    else:
        faces = Distribution.of(dict(Counter(die.faces).items()), sides)
    if not die.reroll:
        return faces
    again, stands = split(faces, die, exploding=False)
    rerolled = sum(again.weights)
    if not die.reroll_once:
        return Distribution(stands.values, stands.weights, sides - rerolled)
    weights = {face: weight * rerolled for face, weight in again.items()}
    weights |= {face: weight * (rerolled + sides) for face, weight in stands.items()}
    return Distribution.of(weights, sides * sides).reduced()


def split(faces: Distribution, die: Die, exploding: bool) -> tuple[Distribution, Distribution]:
    """The faces that explode (or are rerolled) and those that do not, over the same total."""
    conditions = die.explode if exploding else die.reroll
    halves: tuple[dict[Number, int], dict[Number, int]] = {}, {}
    for face, weight in faces.items():
        halves[not meets(int(face), conditions)][face] = weight
    return Distribution.of(halves[0], faces.total), Distribution.of(halves[1], faces.total)


def explosion_depth(die: Die, going_on: Distribution, tail: Fraction) -> int:
    """How many extra dice to follow: the die's own limit, or enough to leave out under `tail`."""
    if not going_on.weights:
        return 0
    if die.depth is not None:
        return die.depth
    rarity = math.log(going_on.total) - math.log(sum(going_on.weights))
    return math.floor((math.log(tail.denominator) - math.log(tail.numerator)) / rarity)


def one_die(die: Die, score: Score | None, budget: Budget, tail: Fraction) -> Distribution:
    """What one die adds to its pool: its value or score, and those of the extra dice it brings."""
    faces = standing_faces(die)

    def worth(value: Number) -> Number:
        clamped = die.clamp(int(value))
        return score(clamped) if score else clamped

    unchanged = score is None and die.floor is None and die.cap is None
    if not die.explode:
        return faces if unchanged else faces.map(worth).reduced()
    if die.compound:
        compounded = _exploded(die, faces, lambda value: value, budget, tail)
        return compounded if unchanged else compounded.map(worth)
    return _exploded(die, faces, worth, budget, tail)


def _exploded(die: Die, faces: Distribution, worth: Score, budget: Budget, tail: Fraction) -> Distribution:
    going_on, stopping = split(faces, die, exploding=True)
    depth = explosion_depth(die, going_on, tail)
    if not going_on.weights or die.depth == 0:
        return faces.map(worth)
    span = max(-worth(faces.values[0]), worth(faces.values[-1]), 1)
    length = min(int(span) * (depth + 1), len(faces) * math.comb(depth + len(going_on), min(depth, 3)))
    afford_polynomial(budget, length, (depth + 1) * math.log2(faces.total), depth / 10)

    def extra(face: Number) -> Number:
        return worth(face - die.penalty)

    # Build from the deepest die outwards. Cut short, the deepest die only ever stops.
    chain = (stopping if die.depth is None else faces).map(extra)
    later = stopping.map(extra), going_on.map(extra)
    for level in reversed(range(depth)):
        stops, goes_on = later if level else (stopping.map(worth), going_on.map(worth))
        chain = mixture([(1, stops), (1, add(goes_on, chain, budget))], 1, budget)
    if die.depth is None:
        first, each_extra = faces.map(worth).exact_mean(), faces.map(extra).exact_mean()
        assert first is not None and each_extra is not None
        chain.uncut_mean = first + each_extra * Fraction(sum(going_on.weights), sum(stopping.weights))
    return chain
