"""A rule as a tree. An expression is a tuple and a statement a list, each with its kind first."""

from dataclasses import dataclass, field
from typing import Any

Tree = Any

COMPARISONS = ("<", "<=", "=", "!=", ">=", ">")
WORDS = ("hit", "miss", "run away", "Sir Ogre")


@dataclass
class Rule:
    name: str
    gives: Tree
    """A sort, or a sort for each field."""
    givens: dict[str, tuple[str, Tree]] = field(default_factory=dict)
    aim: tuple[str, Tree] | None = None
    body: list[Tree] = field(default_factory=list)
