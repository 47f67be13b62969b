"""Hands of dice and cards, against listing every one."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import icepool
import pytest

from hearthrule import Limits, RuleError, odds, replay, roll
from hearthrule.budget import Budget
from hearthrule.engine.solve.hands import Alike, Asked, dealt


@pytest.mark.parametrize("seed", range(150))
def test_each_hand_stands_for_those_that_answer_alike(seed):
    random = Random(seed)
    is_deck = seed % 3 == 0
    kinds, parts = [], []
    for _ in range(1 if is_deck else random.randint(1, 2)):
        weights = tuple((face, random.randint(1, 2)) for face in sorted(random.sample(range(-2, 5), 3)))
        faces, count = [face for face, weight in weights for _ in range(weight)], random.randint(1, 3)
        kinds.append(Alike(count, weights, len(faces), is_deck))
        parts.append(list(combinations(faces, count) if is_deck else product(faces, repeat=count)))
    size, faces = (
        sum(kind.size for kind in kinds),
        sorted({face for kind in kinds for face, _ in kind.weights}),
    )
    width = random.randint(0, 2)
    scores = {face: tuple(random.randint(-2, 2) for _ in range(width)) for face in faces}
    ranks, total = (frozenset(random.sample(range(size), random.randint(0, size) // 2)) for _ in range(2))
    sets = random.choice(["", "", "widest", "sets"])

    def answers(hand):
        hand, sizes = sorted(hand), sorted(Counter(hand).values())
        summed = [sum(column) for column in zip(*map(scores.get, hand), strict=True)]
        by_rank = [hand[rank] for rank in ranks], sum(hand[rank] for rank in total)
        return repr((summed, by_rank, {"": 0, "widest": sizes[-1], "sets": sizes}[sets]))

    every = Counter(answers(sum(hands, ())) for hands in product(*parts))
    asked = Asked(tuple(scores.values()) if width else (), ranks, (total,), sets)
    hands, weights, out_of = dealt(kinds, asked, Budget(Limits()))
    found = Counter()
    for hand, weight in zip(hands, weights, strict=True):
        found[answers(hand)] += Fraction(weight, out_of)
    assert found == {answer: Fraction(count, every.total()) for answer, count in every.items()}


def chances(die):
    return {outcome: die.probability(outcome) for outcome in die}


@pytest.mark.parametrize(
    ("function", "answer"),
    [
        (
            lambda dice: max(Counter(dice.pool("30d10")).values()),
            lambda: icepool.d10.pool(30).largest_count(),
        ),
        (
            lambda dice: len({dice.roll("d10") for _ in range(12)}),
            lambda: icepool.d10.pool(12).unique().size(),
        ),
        (lambda dice: dice.pool("40d20")[-3], lambda: icepool.d20.pool(40)[-3]),
        (lambda dice: sum(die >= 8 for die in dice.pool("60d12")), lambda: 60 @ (icepool.d12 >= 8)),
        (
            lambda dice: sum(sorted(dice.roll("d20") for _ in range(25))[:4]),
            lambda: icepool.d20.lowest(25, 4),
        ),
    ],
)
def test_hands_too_many_to_list(function, answer):
    found = odds(function)
    assert (found.kind, dict(found)) == ("exact", chances(answer()))


def test_five_cards():
    found = odds(lambda dice: max(Counter(dice.deal(5, "d13", 4)).values()))
    assert dict(found) == {size: Fraction(ways, 4165) for size, ways in enumerate((2112, 1958, 94, 1), 1)}


def test_a_second_hand_comes_from_what_is_left():
    def both_aces(dice):
        first = dice.deal(1, "d13", 4)
        return first + dice.deal(1, "d13", 4, without=first) == (1, 1)

    assert odds(both_aces)[True] == Fraction(4 * 3, 52 * 51)


def test_a_dealt_hand_is_replayed_and_holds_no_card_twice():
    def all_of_them(dice):
        return dice.deal(6, [1, 2, 3], 2)

    first = roll(all_of_them, seed=3)
    assert first.outcome == replay(all_of_them, first.faces).outcome == (1, 1, 2, 2, 3, 3)


@pytest.mark.parametrize("reader", [roll, odds])
def test_a_deck_runs_out(reader):
    with pytest.raises(RuleError, match="7 cards cannot be dealt from a deck of 6"):
        reader(lambda dice: dice.deal(7, "d6"))
