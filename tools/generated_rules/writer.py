"""Writes a module with a rule called `main`, from a random few of the grammar's features."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from random import Random

from tools.generated_rules.grammar import (
    BLOCKS,
    DEFINITIONS,
    DEVIOUS,
    HOLE,
    ORDINARY,
    PRELUDE,
    VIEWS,
    Template,
)

_SPECIAL = ("core", "called", "cycles")
_PLAIN_FEATURES = sorted({section.feature for section in ORDINARY} - set(_SPECIAL))
DEVIOUS_FEATURES = sorted({section.feature for section in DEVIOUS})
_IN_CYCLES = ["accumulators", "choices", "comprehensions", "for", "helpers", "twice"]
_READ_ONLY = {"var": "num", "list": "seq"}
_TURNS = 2.5
"""A guess at how often a loop goes round."""
_LEAF_CHANCE = (0.2, 0.55, 0.85, 1.0)
"""By depth, that an expression holds no others."""
_DICE = {
    "die": {'"d2"': 2, "'d2'": 2, '"d3"': 3, '"1d3"': 3, '"d4"': 4, '"d6"': 6, '"d10"': 10, '"d20"': 20},
    "dice": {'"d2-1"': 2, '"d3-2"': 3, '"d4+1"': 4, '"2d2"': 4, '"2d3-3"': 9, '"2d3kl1"': 9, '"3d2kh2"': 8},
    "pool": {'"2d2"': 4, '"3d2"': 8, '"2d3"': 9, '"2d4"': 16, '"3d3"': 27, '"3d3kh2"': 27, '"4d2kl3"': 16},
    "cards": {'2, "d3", 1': 6, '2, "d2", 2': 12, '2, "d4", 1': 12, '3, "d2", 2': 24, '2, "d3", 2': 30},
}
"""Each with the paths that it makes."""


class DeadEnd(Exception):
    """No template fits here, as when one needs dice and they are all spent."""


@dataclass(frozen=True)
class _Scope:
    names: tuple[tuple[str, str], ...] = ()
    """Each variable and its kind, the newest last."""
    gives: str = "int"
    in_loop: bool = False
    in_walk: bool = False
    """Inside a loop over a list, which would not end if the list grew."""
    may_walrus: bool = True
    times: float = 1
    nesting: int = 0
    depth: int = 0

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, own in self.names if kind in (own, _READ_ONLY.get(own))]


def features_for(random: Random) -> list[str]:
    if random.random() < 0.08:
        features = ["cycles", *random.sample(_IN_CYCLES, random.randint(0, 2))]
    else:
        features = random.sample(_PLAIN_FEATURES, random.randint(1, 4))
        if random.random() < 0.45:
            features += random.sample(DEVIOUS_FEATURES, random.choice((1, 1, 2, 3)))
            if random.random() < 0.15 and "failing" not in features:
                features.append("failing")
    return [*features, "called"] if random.random() < 0.25 else features


class Writer:
    def __init__(self, random: Random, features: list[str]) -> None:
        self._random = random
        self._features = features
        self._bits = random.uniform(4, 7) if "cycles" in features else random.uniform(6, 11)
        """What is left of the logarithm of the paths that the rule may have."""
        self._names = 0
        self._last_name = ""
        self._definitions: list[str] = []
        self._defined: dict[str, list[tuple[str, float]]] = defaultdict(list)
        self._choices: dict[str, list[list[Template]]] = defaultdict(list)
        self._own: dict[tuple[str, str], list[Template]] = {}
        for feature, hole, weight, templates in ORDINARY + DEVIOUS:
            if feature == "core" or feature in features:
                self._choices[hole] += [templates] * weight
                self._own[feature, hole] = templates

    def module(self) -> str:
        main = self._any("main", _Scope(gives="outcome"))
        source = "\n\n".join([*self._definitions, main])
        words = set(re.findall(r"\w+", source))
        for name, text in reversed(PRELUDE.items()):
            if name in words:
                source = f"{text}\n\n{source}"
                words.update(re.findall(r"\w+", text))
        return source + "\n"

    def _program(self, scope: _Scope) -> str:
        """Each feature's variables, then a statement of each feature among some of any kind."""
        # The globals come first, since nothing may read them until they are set.
        features = sorted(["core", *self._features], key=lambda feature: feature != "globals")
        steps = [[self._own[feature, "start"]] for feature in features if (feature, "start") in self._own]
        later = [self._choices["statement"]] * self._random.randint(0, 2)
        for feature in self._features:
            if own := self._own.get((feature, "once")) or self._own.get((feature, "statement")):
                later.append([own])
        self._random.shuffle(later)
        return self._run([*steps, *later], scope, returns=True)

    def _run(self, steps: list[list[list[Template]]], scope: _Scope, returns: bool) -> str:
        lines = []
        for place, choices in enumerate(steps):
            # Keep some of the dice for the statements to come.
            kept = max(0, self._bits) * min(0.5, (len(steps) - place - 1) / 5) if not scope.nesting else 0
            self._bits -= kept
            template, filled = self._choose(choices, scope), dict[str, str]()
            lines.append(self._fill(template, scope, filled))
            scope = replace(scope, names=scope.names + self._bound(template.declares, filled))
            self._bits += kept
        if returns:
            lines.append(f"return {self._any(scope.gives, scope)}")
        return "\n".join(lines)

    def _choose(self, choices: list[list[Template]], scope: _Scope) -> Template:
        has = {kind for _, own in scope.names for kind in (own, _READ_ONLY.get(own))}
        abilities = {
            "budget": "dice" in has and self._bits >= scope.times * 0.8,
            "nest": scope.nesting < 2,
            "jump": scope.in_loop,
            "grown": "list" in has and not scope.in_walk,
            "walrus": "var" in has and scope.may_walrus,
        }
        has.update(name for name, able in abilities.items() if able)
        for _ in range(200):
            template = self._random.choice(self._random.choice(choices))
            if template.needs <= has:
                return template
        raise DeadEnd

    def _any(self, hole: str, scope: _Scope) -> str:
        if f"{hole}leaf" in self._choices and self._random.random() < _LEAF_CHANCE[min(scope.depth, 3)]:
            hole += "leaf"
        template = self._choose(self._choices[hole], scope)
        if hole in ("int", "test", "hand"):
            scope = replace(scope, depth=scope.depth + 1, may_walrus=scope.may_walrus and hole != "hand")
        return self._fill(template, scope, {})

    def _fill(self, template: Template, scope: _Scope, filled: dict[str, str]) -> str:
        def one(found: re.Match[str]) -> str:
            hole, digit, several, sees = found.groups()
            if hole.isupper():
                return self._name(hole, filled)
            if digit and hole + digit in filled:
                return filled[hole + digit]
            inner = scope
            if sees is not None:
                names = scope.names if hole != "body" else self._seen_from_inside(scope)
                inner = replace(
                    scope,
                    names=names + self._bound(sees, filled),
                    times=scope.times * _TURNS if several else scope.times,
                    may_walrus=hole in (*BLOCKS, "program"),
                )
            text = filled[hole + digit] = self._hole(hole, inner)
            line = template.text[: found.start()].rpartition("\n")[2]
            return text.replace("\n", "\n" + line)

        return HOLE.sub(one, template.text)

    def _hole(self, hole: str, scope: _Scope) -> str:
        random = self._random
        if hole in VIEWS or hole in ("grown", "walrus"):
            names = scope.of_kind({"grown": "list", "walrus": "var"}.get(hole, hole))
            # Lean to the newest name, and away from one that was just used.
            if len(names) > 1 and self._last_name in names and random.random() < 0.6:
                names = [name for name in names if name != self._last_name] or names
            self._last_name = names[-1] if random.random() < 0.35 else random.choice(names)
            return self._last_name
        if hole in _DICE:
            costs = {text: math.log2(paths) * scope.times for text, paths in _DICE[hole].items()}
            text = random.choice([text for text, cost in costs.items() if cost <= self._bits] or [*costs][:1])
            self._bits -= costs[text]
            return text
        if hole in BLOCKS:
            return self._block(hole, scope)
        if hole in DEFINITIONS:
            return self._function(hole, scope)
        if hole == "program":
            return self._program(scope)
        if hole == "jump":
            return random.choice(("break", "continue"))
        if hole == "clamps":
            return "\n".join(f"{name} %= {random.randint(2, 3)}" for name in scope.of_kind("var"))
        if hole in ("shown", "everything"):
            views = [VIEWS[kind].format(name) for name, kind in scope.names if VIEWS.get(kind)]
            return random.choice(views) if hole == "shown" else ", ".join(views)
        return self._any(scope.gives if hole == "result" else hole, scope)

    def _block(self, hole: str, scope: _Scope) -> str:
        scope = replace(scope, nesting=scope.nesting + 1, depth=0)
        if hole == "body":
            scope = replace(scope, gives="int", in_loop=False)
        elif hole != "block":
            in_walk = scope.in_walk or hole == "walk"
            scope = replace(scope, in_loop=True, in_walk=in_walk, times=scope.times * _TURNS)
        count = self._random.choice((1, 1, 2, 2, 3) if scope.nesting == 1 else (1, 1, 2))
        return self._run([self._choices["statement"]] * count, scope, returns=hole == "body")

    def _function(self, hole: str, scope: _Scope) -> str:
        if not self._defined[hole] or self._random.random() < 0.25:
            before, filled = self._bits, dict[str, str]()
            inside = _Scope((("dice", "dice"),) if hole != "judge" else (), times=scope.times, depth=1)
            # A function may call others, but not without end.
            self._bits -= 1
            self._definitions.append(self._fill(self._choose(self._choices[hole], inside), inside, filled))
            self._bits += 1
            self._defined[hole].append((filled["F"], (before - self._bits) / scope.times))
            return filled["F"]
        name, cost = self._random.choice(self._defined[hole])
        self._bits -= cost * scope.times
        return name

    def _name(self, letter: str, filled: dict[str, str]) -> str:
        if letter not in filled:
            self._names += 1
            filled[letter] = f"{letter.lower()}_{self._names}"
        return filled[letter]

    def _bound(self, declared: str, filled: dict[str, str]) -> tuple[tuple[str, str], ...]:
        pairs = [item.partition(":") for item in declared.split(",") if item]
        return tuple(
            (self._name(name, filled) if len(name) == 1 else name, kind or "num") for name, _, kind in pairs
        )

    @staticmethod
    def _seen_from_inside(scope: _Scope) -> tuple[tuple[str, str], ...]:
        """A function inside another reads its numbers and lists, but setting one would make it local."""
        seen = [(name, _READ_ONLY.get(kind, kind)) for name, kind in scope.names]
        return tuple((name, kind) for name, kind in seen if kind in ("num", "seq", "dice"))
