"""The questions that every tool is asked, and the form in which their answers are compared."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

PARTY = [(5, "alert"), (2, "relaxed"), (0, "relaxed"), (-1, "distracted"), (3, "alert"), (1, "relaxed")]
FOES = [(2, "relaxed"), (0, "alert"), (-1, "relaxed")]
BONUSES = range(40)
ARMOUR_CLASSES = range(10, 30)

SURPRISE = "surprise, six against three, creature by creature"
FIRST_60 = "rounds to kill 10d8 hp with 4d8+8: the first 60"
MEAN_ROUNDS = "the same: only the mean"
DIRECT_DUEL = "duel at 60 hp, written directly"
FACTORED_DUEL = "duel at 60 hp, factored by hand"
SWEEP = "attack over 40 bonuses × 20 ACs"


class Work(NamedTuple):
    run: Callable[[], Any]
    """The part that is timed."""
    answer: Callable[[Any], Any]
    """Turns the result into exact, comparable values."""


def chances(weights: Iterable[tuple[Any, int]]) -> list[tuple[Any, Fraction]]:
    pairs = [(outcome, weight) for outcome, weight in weights if weight]
    total = sum(weight for _, weight in pairs)
    return sorted((outcome, Fraction(weight, total)) for outcome, weight in pairs)


def join_sides(party: dict[int, Any], foes: dict[int, Any]) -> dict[tuple[int, int], int]:
    """The peers' last step for surprise. Each side maps the other's best to its own (best, surprised)."""
    weights: dict[tuple[int, int], int] = {}
    by_best: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for against, side in foes.items():
        for (best, count), weight in side.items():
            by_best.setdefault((against, best), []).append((count, weight))
    for against, side in party.items():
        for (best, count), weight in side.items():
            for other, share in by_best.get((best, against), ()):
                weights[count, other] = weights.get((count, other), 0) + weight * share
    return weights


def attack_faces(bonus: int, ac: int) -> Callable[[int], bool]:
    """Whether a face hits under the core rule."""
    return lambda face: face == 20 or (face != 1 and face + bonus >= ac)
