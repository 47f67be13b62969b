import sys
from fractions import Fraction
from random import Random

import pytest
from naive import Generated, by_every_face

from hearthrule import Dice, InputError, RuleError, Throw, odds, replay, roll, rule


@rule
def fumble(dice: Dice, bonus: int = 0, dc: int = 15) -> bool:
    return dice.roll("d20", "attack") == 1 and not dice.check(f"d20+{bonus}", dc, "confirm")


def test_one_function_is_rolled_entered_and_solved():
    assert odds(fumble, bonus=6)[True] == Fraction(1, 50)
    result = roll(fumble, faces=[1, 4], bonus=6)
    assert result.outcome is True
    assert str(result) == "attack: d20 (1) = 1\nconfirm: d20 (4) + 6 = 10, needing 15: failure\nyes"
    rolled = roll(fumble, seed=3)
    assert replay(fumble, rolled.faces).outcome == rolled.outcome


def generated_rule(random, depth):
    """A rule of a few random verbs, each of which depends on what came before."""
    inner = generated_rule(random, depth - 1) if depth else None
    a, b = random.randint(0, 3), random.randint(1, 3)

    def two_questions(dice, x):
        totals = dice.group([Throw("d3", plus={"a": a}), "d2"])
        return totals.best + 2 * totals.under(b + 1) + totals.under(x % 4)

    verbs = [
        lambda dice, x: x + dice.roll("d3", plus={"a": a}),
        lambda dice, x: x + dice.roll("d2*n", names={"n": x % 3}),
        lambda dice, x: a if dice.check(f"d4+{x % 3}", b + 2, plus={"b": -a}) else x,
        lambda dice, x: x * dice.band("2d2", [b, b + 1, b + 1], plus={"x": x % 2}),
        lambda dice, x: abs(dice.contest(Throw("d3", plus={"x": x}), "d2")),
        lambda dice, x: sum(dice.pool("2d2")[:1]) + x,
        lambda dice, x: dice.pick({x: 1, x + 1: 0, x + 2: b}),
        lambda dice, x: dice.choose([x + 1, 0]),
        lambda dice, x: dice.fold(lambda dice, total, n: max(total, dice.roll(f"d{n}")), x % 3, [2, b]),
        lambda dice, x: dice.repeat(lambda dice, n: n + dice.roll("d2"), x % 3, until=lambda n: n >= 2),
        lambda dice, x: sum(
            dice.repeat_and_count(lambda d, n: n + d.roll("d2"), lambda d: d.roll("d2"), lambda n: n > 2)
        ),
        two_questions,
        *([lambda dice, x: inner(dice, x % 2) - x] * 4 if inner else []),
    ]
    chosen = random.choices(verbs, k=2)

    @rule
    def generated(dice, x=0):
        for verb in chosen:
            x = verb(dice, x)
            if x == a + 2:
                break
        return x

    return generated


@pytest.mark.parametrize("seed", range(80))
def test_generated_rule_matches_rolling_every_face(seed):
    generated = generated_rule(Random(seed), depth=seed % 2)
    expected = by_every_face(generated)
    found = odds(generated)
    assert found.mean == sum(value * chance for value, chance in expected.items())
    assert (found.kind, dict(found)) == ("exact", expected)


@pytest.mark.parametrize("seed", range(60))
def test_a_pools_faces_match_brute_force(seed):
    maker = Generated(Random(seed))
    text, expected = maker.hands() if seed % 3 else maker.mixed_hands()
    assert dict(odds(lambda dice: dice.pool(text))) == expected, text
    assert roll(lambda dice: dice.pool(text), seed=seed).outcome in expected


def test_a_pool_that_explodes_without_end_is_bounded():
    found = odds(lambda dice: dice.pool("2d3!").count(3))
    assert (found.kind, found[0]) == ("bounded", Fraction(4, 9))


def test_band_counts_the_cuts_reached():
    assert [roll(lambda dice: dice.band("d12", [7, 10]), faces=[face]).outcome for face in (6, 7, 9, 10)] == [
        0,
        1,
        1,
        2,
    ]


def test_a_called_rule_is_solved_once_for_each_set_of_arguments(capsys):
    @rule
    def wide(dice: Dice, sides: int) -> bool:
        print(sides)
        return dice.roll(f"d{sides}") > 50

    found = odds(lambda dice: sum(wide(dice, 100) for _ in range(8)))
    assert found[8] == Fraction(1, 256)
    assert len(capsys.readouterr().out.split()) == 100


def test_a_players_decision():
    def trap(dice):
        return dice.roll("d6") if dice.choose(["jump", "climb"], "How?") == "jump" else 0

    assert odds(trap).mean == 3.5
    result = roll(trap, decisions=["Climb"])
    assert (result.outcome, result.decisions) == (0, ("climb",))
    with pytest.raises(InputError, match="jump or climb"):
        roll(trap, decisions=["fly"])
    with pytest.raises(InputError, match="no decision"):
        roll(trap, decisions=["climb", "jump"])


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda dice: dice.band("d6", [4, 2]), "low to high"),
        (lambda dice: dice.best([]), "one or more"),
        (lambda dice: dice.pick([]), "some options"),
        (lambda dice: dice.roll("d6", plus={"half": 0.5}), "whole numbers"),
        (lambda dice: dice.roll("d6") / 0, "failed at line .* ZeroDivisionError"),
        (lambda dice: sys.exit(1), "SystemExit"),
        (lambda dice: fumble(3), "takes the dice first"),
    ],
)
def test_a_misused_verb_is_the_rules_error(reader, function, words):
    with pytest.raises(RuleError, match=words):
        reader(function)


@pytest.mark.parametrize("reader", [roll, odds])
@pytest.mark.parametrize(
    "function",
    [
        lambda dice: dice.roll("d20", 5),
        lambda dice: dice.check("d20", 15, {"skill": 5}),
        lambda dice: dice.band("d20", [15], 5),
        lambda dice: dice.contest(Throw("d20", 5), "d20"),
    ],
)
def test_a_modifier_in_the_labels_place_is_refused(reader, function):
    with pytest.raises(RuleError, match="label is text"):
        reader(function)


def test_a_generator_is_not_a_rule():
    with pytest.raises(RuleError, match="no yield"):
        roll(lambda dice: (yield dice.roll("d6")))
