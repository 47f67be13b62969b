"""Checks the notation against d20, the odds against icepool, the roller's fairness, and the estimates' intervals."""

import math
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any
from unittest.mock import patch

import d20
import icepool

from hearthrule import odds, replay, roll
from hearthrule.dice.expression import expression
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.outcome.tally import Tally

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
}


def against_d20(count: int) -> str:
    """Let d20 roll, and enter its faces here. It settles one die at a time, so rerolls are on single dice."""
    random = Random(1)

    def term() -> str:
        size, sides = random.randint(1, 6), random.choice([2, 4, 6, 8, 10, 12, 20, 100])
        face, few = random.randint(1, sides), random.randint(1, size)
        suffix = random.choice(
            ["", "", f"kh{few}", f"kl{few}", f"ph{few}", f"pl{few}", f"mi{face}", f"ma{face}"]
        )
        alone = f"d{sides}{random.choice([f'ro{face}', f'rr{face}', f'e{face}', f'ro{face}mi2'])}"
        group = f"({size}d{sides}, d8, {face})k{random.choice('hl')}{random.randint(1, 3)}"
        return random.choice(
            [f"{size}d{sides}{suffix}", f"{size}d{sides}{suffix}[fire]", alone, group, str(face)]
        )

    for _ in range(count):
        text = term()
        for _ in range(random.randint(0, 3)):
            text = random.choice(
                [
                    f"{text} + {term()}",
                    f"{text}-{term()}",
                    f"-({text}) * {term()}",
                    f"({text}) // 3",
                    f"({text}) % 7",
                ]
            )
        text = random.choice([text, text, text, f"{text} >= {term()}", f"{text} == 7"])
        faces: list[int] = []

        def throw(sides: int, faces: list[int] = faces) -> int:
            faces.append(random.randint(1, sides))
            return faces[-1] - 1

        with patch("d20.expression.random.randrange", throw):
            theirs = d20.roll(text).total
        if replay(text, faces).outcome != theirs:
            raise SystemExit(f"d20 gives {theirs} for {text} with the faces {faces}.")
    return f"{count:,} expressions total the same as in d20, on the same faces."


def against_icepool(count: int) -> str:
    random = Random(2)

    def term() -> tuple[str, Any]:
        make: Callable[[], Any]
        build: Callable[[], Any]
        size, sides = random.randint(1, 9), random.randint(2, 12)
        face, few = random.randint(1, sides - 1), random.randint(1, size)
        plain = icepool.d(sides)
        suffix, make = random.choice(
            [
                ("", lambda: plain),
                (f"ro<={face}", lambda: plain.reroll(range(1, face + 1), depth=1)),
                (f"rr{face}", lambda: plain.reroll([face], depth="inf")),
                (f"min{face}", lambda: plain.clip(face, None)),
                (f"!!>={face + 1}depth1", lambda: plain.explode(range(face + 1, sides + 1), depth=1)),
            ]
        )
        die, dice = make(), f"{size}d{sides}{suffix}"
        text, build = random.choice(
            [
                (dice, lambda: size @ die),
                (f"{dice}kh{few}", lambda: die.highest(size, few)),
                (f"{dice}kl{few}", lambda: die.lowest(size, few)),
                (f"{size + 2}d{sides}{suffix}dh1dl1", lambda: die.pool(size + 2)[1:-1].sum()),
                (f"count({dice} >= {face})", lambda: size @ (die >= face).if_else(1, 0)),
                (f"(d{few})d{sides}{suffix}", lambda: icepool.d(few) @ die),
                (
                    f"pool({dice}, 2d7)kh2",
                    lambda: icepool.Pool([die] * size + [icepool.d(7)] * 2).highest(2).sum(),
                ),
            ]
        )
        return text, build()

    build: Callable[[], Any]
    for _ in range(count):
        (one, first), (other, second), mark = term(), term(), random.choice("+-*")
        text, build = random.choice(
            [
                (f"{one} {mark} {other}", lambda: _ARITHMETIC[mark](first, second)),  # noqa: B023 (called at once)
                (f"max({one}, {other})", lambda: icepool.highest(first, second)),  # noqa: B023
                (f"{one} > {other}", lambda: first > second),  # noqa: B023
                (f"({one} - {other}) / 2", lambda: (first - second) // 2),  # noqa: B023
            ]
        )
        die = build()
        if dict(odds(text)) != {
            value: Fraction(weight, die.denominator()) for value, weight in die.items() if weight
        }:
            raise SystemExit(f"icepool gives other odds for {text}.")
    return f"{count:,} expressions have exactly icepool's odds."


def fairness(rolls: int) -> Iterator[str]:
    """Pearson's test on the unseeded roller, as a standard score. Rare outcomes are pooled."""
    for text in ("d6", "d20", "d%", "d997", "4dF", "4d6kh3", "3d6!", "2d10ro<=2", "d6*6+d6"):
        seen, chances = Counter(roll(text).outcome for _ in range(rolls)), odds(text)
        cells = [
            (seen[value], float(chance) * rolls) for value, chance in chances.items() if chance * rolls >= 20
        ]
        rest = rolls - sum(count for count, _ in cells), rolls - sum(due for _, due in cells)
        if rest[1] > 1:
            cells.append(rest)
        freedom = len(cells) - 1
        statistic = sum((count - due) ** 2 / due for count, due in cells)
        # Wilson and Hilferty's cube root makes chi-squared nearly normal.
        score = ((statistic / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / math.sqrt(2 / (9 * freedom))
        if abs(score) > 4:
            raise SystemExit(f"{text} looks unfair: a standard score of {score:.1f}.")
        yield f"{text} {score:+.1f}"


def coverage(estimates: int) -> Iterator[str]:
    """How often a 95% interval holds the exact value, at the fewest trials that an estimate has and at more."""
    for text, outcome in (("3d6", 10), ("4d6kh3", 18), ("d6!", 3)):
        exact, parsed, tray = odds(text), expression(text), Tray(seed=3)
        for trials in (30, 1_000):
            chances = means = 0
            for _ in range(estimates):
                tray.faces.clear()
                estimate = Odds(
                    Tally(Counter(parsed.roll(tray) for _ in range(trials)), trials, "an estimate")
                )
                (low, high), (least, most) = estimate.interval(outcome), estimate.mean_interval
                chances += low <= exact[outcome] <= high
                means += least <= exact.mean <= most
            yield f"{text}, {trials:,} trials: a chance {chances / estimates:.1%}, the mean {means / estimates:.1%}"
            if min(chances, means) < estimates * 0.935:
                raise SystemExit("That is too seldom.")


if __name__ == "__main__":
    sys.setrecursionlimit(5_000)
    print(against_d20(20_000))
    print(against_icepool(3_000))
    print("Fairness, as standard scores over 200,000 rolls:", ", ".join(fairness(200_000)))
    for line in coverage(2_000):
        print("Intervals cover", line)
