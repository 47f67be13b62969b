"""Reads the templates that rules are written from.

A section begins `== FEATURE HOLE [WEIGHT]`. It has an expression on each line, or statements and
definitions with a blank line between them. A line that begins `;` is a comment. In a template:

- `$int`, `$test`, `$statement` and so on are filled from the sections of that name;
- `$var`, `$list` and the other keys of `VIEWS` are a variable of that kind that is in scope;
- `$A` to `$Z` are new names, and a hole with a digit, such as `$var1`, is the same each time;
- `$int<X,A:var>` also sees `$X` (a `num`) and `$A`, and `$int<*>` is worked out several times;
- `$block`, `$loop`, `$walk` (a loop over a list) and `$body` (of a function) are runs of statements;
- a last line `-> A:var` brings `$A` into scope for the statements that follow.

Every template must end by construction, keep `$int` an `int` and `$test` a `bool`, and leave no list empty.
"""

import re
from pathlib import Path
from typing import NamedTuple

VIEWS = {
    "var": "{}",  # An integer that any statement may set.
    "num": "{}",  # An integer that is only read.
    "list": "tuple({})",
    "seq": "tuple({})",  # A list or tuple that is only read.
    "dict": "tuple({}.items())",
    "set": "frozenset({})",
    "text": "{}",
    "grid": "tuple(map(tuple, {}))",
    "box": "{}.hp",
    "odd": "{}",  # A number of any type.
    "record": "{}",
    "global": "{}",
    "func": "",
}
"""Each kind of variable, and how an outcome shows one."""
BLOCKS = ("block", "loop", "walk", "body")
DEFINITIONS: tuple[str, ...] = ("helper", "judge", "called", "asked", "changer", "echo")
DEFINITIONS += ("speller", "falsy", "reader", "picker", "prober", "divider", "peeker", "pair")
"""Holes that define a function of the module, `$F`, and are filled with its name."""
HOLE = re.compile(r"\$([A-Z]|[a-z]+)(\d?)(?:<(\*?)([\w:,]*)>)?")

_SEVERAL_LINES = ("statement", "start", "once", "main", *DEFINITIONS)
_NEEDS = {
    **{kind: kind for kind in VIEWS},
    **dict.fromkeys(("die", "dice", "pool", "cards", "helper", "called", "asked"), "budget"),
    **dict.fromkeys(BLOCKS, "nest"),
    **{ability: ability for ability in ("jump", "grown", "walrus")},
}


class Template(NamedTuple):
    text: str
    declares: str
    needs: frozenset[str]
    """The kinds of variable, and the abilities, that its scope must have."""


class Section(NamedTuple):
    feature: str
    hole: str
    weight: int
    templates: list[Template]


def _template(written: str) -> Template:
    text, _, declares = written.partition("\n-> ")
    needs = {_NEEDS[hole] for hole, *_ in HOLE.findall(text) if hole in _NEEDS}
    if "dice" in text and "$program" not in text:
        needs.add("dice")
    return Template(text, declares, frozenset(needs))


def _sections(file: str) -> list[Section]:
    text = re.sub(r"(?m)^;.*\n", "", Path(__file__).with_name(file).read_text("utf-8"))
    sections = []
    for part in re.split(r"(?m)^== ", text)[1:]:
        heading, _, rest = part.partition("\n")
        feature, hole, *weight = heading.split()
        written = rest.strip().split("\n\n" if hole in _SEVERAL_LINES else "\n")
        sections.append(
            Section(feature, hole, int(weight[0]) if weight else 1, list(map(_template, written)))
        )
    return sections


ORDINARY = _sections("ordinary.txt")
DEVIOUS = _sections("devious.txt")

PRELUDE = {
    "math": "import math",
    "itertools": "import itertools",
    "Counter": "from collections import Counter",
    "Fraction": "from fractions import Fraction",
    "NamedTuple": "from typing import NamedTuple",
    "dataclass": "from dataclasses import dataclass, field",
    "rule": "from hearthrule import rule",
    "BONUS": "BONUS = 2",
    "TABLE": "TABLE = [3, 0, 0, 1]",
    "COSTS": "COSTS = {1: 2, 2: 2, 3: -1}",
    "LEVEL": "LEVEL = 0",
    "SCENE": 'SCENE = {"dc": 0}',
    "LOG": "LOG = []",
    "Heal": "class Heal(NamedTuple):\n    points: int",
    "Harm": "class Harm(NamedTuple):\n    points: int",
    "Token": "@dataclass(frozen=True)\nclass Token:\n    side: int\n    points: int = field(compare=False)",
    "Foe": (
        "@dataclass\nclass Foe:\n    level: int\n"
        "    def __post_init__(self):\n        self.hp = self.level + 1\n"
        "    def hurt(self, by):\n        self.hp -= by\n        return self.hp"
    ),
    "Box": (
        "class Box:\n    def __init__(self, hp):\n        self.hp = hp\n"
        "    def hurt(self, by):\n        self.hp = max(0, self.hp - by)\n        return self.hp"
    ),
    "Fled": "class Fled(Exception):\n    pass",
    "set_level": "def set_level(to):\n    global LEVEL\n    LEVEL = to\n    return to",
}
"""What a module begins with if it uses the name. An entry may use those above it."""
