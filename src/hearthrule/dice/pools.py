"""The exact odds of each sorted set of values that a pool can keep."""

import math
from collections import defaultdict
from typing import TypeAlias

from hearthrule.dice.die import Die, Keep, kept_window
from hearthrule.dice.distribution import Distribution
from hearthrule.dice.exact import Evaluator
from hearthrule.dice.single import explosion_depth, one_die, split, standing_faces
from hearthrule.dice.syntax import Group, Number, Pool

Hands: TypeAlias = tuple[dict[tuple[Number, ...], int], int]
"""Weights of sorted values, and the total that they are out of."""


def pool_hands(evaluator: Evaluator, node: Pool | Group) -> Hands:
    ways, total = evaluator.shapes(node)
    items = node.items if isinstance(node, Group) and not node.mixed else ()
    totals = [_singly(evaluator.distribution(item)) for item in items]
    parts = []
    for weight, handfuls, keep in ways:
        dice = list(totals)
        for size, die, _ in handfuls:
            dice += [_one_die(evaluator, die, size)] * size
        parts.append((weight, _deal(evaluator, dice, keep)))
    common = math.lcm(*(out_of for _, (_, out_of) in parts))
    merged: dict[tuple[Number, ...], int] = defaultdict(int)
    for weight, (hands, out_of) in parts:
        for hand, ways_to_hand in hands.items():
            merged[tuple(map(math.floor, hand))] += weight * ways_to_hand * (common // out_of)
    return merged, total * common


def plain_dice(evaluator: Evaluator, node: Pool | Group) -> list[tuple[Distribution, int]]:
    """Each kind of die with how many there are, if each gives one whole value and all are kept."""
    ways, total = evaluator.shapes(node)
    _, handfuls, keep = next(ways)
    if keep or total != 1 or (isinstance(node, Group) and not node.mixed):
        return []
    if any(own or (die.explode and not die.compound) for _, die, own in handfuls):
        return []
    tail = evaluator.tail / max(1, sum(size for size, _, _ in handfuls))
    return [(one_die(die, None, evaluator.budget, tail), size) for size, die, _ in handfuls if size]


def _singly(distribution: Distribution) -> Hands:
    return {(value,): weight for value, weight in distribution.items()}, distribution.total


def _one_die(evaluator: Evaluator, die: Die, size: int) -> Hands:
    tail = evaluator.tail / max(1, size)
    if die.compound or not die.explode:
        return _singly(one_die(die, None, evaluator.budget, tail))
    faces = standing_faces(die)
    going_on, stopping = split(faces, die, exploding=True)
    depth = explosion_depth(die, going_on, tail)
    hands: dict[tuple[Number, ...], int] = defaultdict(int)
    open_hands: Hands = {(): 1}, 1
    for level in range(depth + 1):
        penalty = die.penalty if level else 0
        stops, goes_on = (
            _singly(half.linear(1, -penalty).map(lambda value: die.clamp(int(value))))
            for half in (faces if level == die.depth else stopping, going_on)
        )
        for hand, weight in _deal(evaluator, [open_hands, stops], ())[0].items():
            hands[hand] += weight * faces.total ** (depth - level)
        open_hands = _deal(evaluator, [open_hands, goes_on], ())
    return hands, faces.total ** (depth + 1)


def _deal(evaluator: Evaluator, dice: list[Hands], keep: Keep) -> Hands:
    start, stop = kept_window(len(dice), keep)
    # Dice that can no longer be kept are forgotten as the hand grows, so equal hands merge early.
    held = slice(None) if not keep else slice(start - len(dice), None) if start else slice(stop)
    hands: dict[tuple[Number, ...], int] = {(): 1}
    for options, _ in dice if start < stop else ():
        grown: dict[tuple[Number, ...], int] = defaultdict(int)
        for hand, weight in hands.items():
            evaluator.budget.check()
            for values, ways in options.items():
                grown[tuple(sorted(hand + values)[held])] += weight * ways
        hands = grown
    kept: dict[tuple[Number, ...], int] = defaultdict(int)
    for hand, weight in hands.items():
        kept[hand[: stop - start] if keep else hand] += weight
    return kept, math.prod(out_of for _, out_of in dice) if start < stop else 1
