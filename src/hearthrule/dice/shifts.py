"""Proves that dice are the same when two of their names move together, as in `d20+bonus >= ac`."""

from collections.abc import Mapping

from hearthrule.dice.syntax import COMPARISONS, Chain, Constant, Labelled, Name, Node, parts_of


def slope_of(node: Node, slopes: Mapping[str, int]) -> int | None:
    """How far every total moves when the names move by their `slopes`. It is `None` if the odds may change shape."""
    match node:
        case Constant():
            return 0
        case Name(key):
            return slopes.get(key, 0)
        case Chain(first, rest):
            slope = slope_of(first, slopes)
            for mark, operand, _ in rest:
                slope = _joined(mark, slope, slope_of(operand, slopes))
            return slope
        case Labelled(inner):
            return slope_of(inner, slopes)
        case _:
            return 0 if all(slope_of(part, slopes) == 0 for part in parts_of(node)) else None


def _joined(mark: str, left: int | None, right: int | None) -> int | None:
    if left is None or right is None:
        return None
    if mark in ("+", "-"):
        return left + right if mark == "+" else left - right
    return 0 if left == right and (mark in COMPARISONS or left == 0) else None
