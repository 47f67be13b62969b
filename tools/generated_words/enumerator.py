"""Runs a tree along every path, as the manual says that it goes. It imports nothing of Hearthrule's."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from tools.generated_words.trees import Rule, Tree

FAILS = "an error"
_MOST_RUNS = 160
_MOST_TURNS = 5
_LARGEST = 10**12
"""The limit on digits is tried elsewhere."""

_MARKS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
    "/": lambda one, other: Fraction(one) / other,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "abs": abs,
    "min": min,
    "max": max,
    "-": operator.neg,
    "round": lambda number: math.trunc(number + Fraction(1 if number > 0 else -1, 2)),
}
_QUESTIONS: dict[str, Callable[[Any], int]] = {
    "size": len,
    "max": lambda hand: max(hand, default=0),
    "min": lambda hand: min(hand, default=0),
    "matches": lambda hand: max(map(hand.count, hand), default=0),
}


class Path(NamedTuple):
    faces: tuple[int, ...]
    decisions: tuple[str, ...]
    outcome: Any
    said: tuple[str, ...]


class End(NamedTuple):
    outcome: Any
    """Its `repr`, so that 1 is not yes."""
    reached: frozenset[int]
    score: Fraction


class TooLong(Exception):
    pass


class _Fails(Exception):
    pass


class _Stop(Exception):
    pass


class _Result(Exception):
    pass


class _Fork(Exception):
    """Its arguments are the weight of each answer, and whether a player picks one."""


class _Again(Exception):
    """A loop is as it was before. The argument is how many answers had been given then, or -1 if it is cut short."""


class Enumerator:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._runs = 0
        self.paths: list[Path] = []
        found = self._ends(())
        self.cut = found.pop(-1, Fraction(0))
        """The chance of the paths that went round a loop too often to follow."""
        self.ends: dict[End, Fraction] = found

    def _ends(self, answers: tuple[Any, ...]) -> dict[Any, Fraction]:
        self._runs += 1
        if self._runs > _MOST_RUNS:
            raise TooLong
        run, score = _Run(answers), Fraction(0)
        try:
            outcome = run.rule(self._rule, {})
            if aim := self._rule.aim:
                names = {
                    **run.settings(self._rule),
                    "result": outcome,
                    **(outcome if type(outcome) is dict else {}),
                }
                score = Fraction(run.value(aim[1], names)) * (-1 if aim[0] == "least" else 1)
        except (_Fails, ZeroDivisionError):
            outcome = FAILS
        except _Again as again:
            return {again.args[0]: Fraction(1)}
        except _Fork as fork:
            return self._forked(answers, *fork.args)
        self.paths.append(Path(tuple(run.faces), tuple(run.decisions), outcome, tuple(run.said)))
        return {End(repr(outcome), frozenset(run.reached), score): Fraction(1)}

    def _forked(
        self, answers: tuple[Any, ...], weights: Counter[Any], is_choice: bool
    ) -> dict[Any, Fraction]:
        branches = [self._ends((*answers, answer)) for answer in weights]
        found: dict[Any, Fraction] = defaultdict(Fraction)
        if is_choice and self._rule.aim:
            failing = [
                ends for ends in branches if any(getattr(end, "outcome", 0) == repr(FAILS) for end in ends)
            ]
            if any(type(end) is int for ends in branches for end in ends):
                raise TooLong
            return (failing or [max(branches, key=lambda ends: sum(end.score * ends[end] for end in ends))])[
                0
            ]
        for place, (weight, ends) in enumerate(zip(weights.values(), branches, strict=True)):
            for end, chance in ends.items() if not (is_choice and place) else ():
                found[end] += chance if is_choice else chance * weight / weights.total()
        # Coming back to this point only starts it afresh, so that chance is shared among the rest.
        again = found.pop(len(answers), 0)
        if again == 1:
            raise TooLong
        return {end: chance / (1 - again) for end, chance in found.items()}


def _number(value: Any) -> Any:
    return sum(value) if type(value) is tuple else +value


def _kept(value: Any) -> Any:
    if type(value) in (int, Fraction) and abs(value) > _LARGEST:
        raise TooLong
    return math.floor(value) if type(value) is Fraction else value


def _words(value: Any) -> str:
    if type(value) is tuple:
        return ", ".join(map(str, value)) or "none"
    return ("no", "yes")[value] if type(value) is bool else str(_kept(value))


def _hand(dice: Any) -> tuple[int, ...]:
    return tuple(sorted(dice, reverse=True))


class _Run:
    def __init__(self, answers: tuple[Any, ...]) -> None:
        self._answers = answers
        self._used = self._calls = 0
        self.faces: list[int] = []
        self.decisions: list[str] = []
        self.said: list[str] = []
        self.reached: set[int] = set()

    def _answer(self, options: Any, is_choice: bool = False) -> Any:
        if self._used == len(self._answers):
            raise _Fork(Counter(options), is_choice)
        answer = self._answers[self._used]
        self._used += 1
        if is_choice:
            self.decisions.append(_words(answer))
        else:
            self.faces.append(answer)
        return answer

    def settings(self, rule: Rule) -> dict[str, Any]:
        return {name: value for name, (_, value) in rule.givens.items()}

    def rule(self, rule: Rule, given: dict[str, Any]) -> Any:
        self._calls += 1
        try:
            self._block(rule.body, self.settings(rule) | given)
        except _Result as result:
            return result.args[0]
        finally:
            self._calls -= 1
        return "done"

    def _block(self, block: list[Tree], names: dict[str, Any]) -> None:
        for statement in block:
            if self._calls == 1:
                self.reached.add(id(statement))
            self._statement(statement, names)

    def _statement(self, statement: Tree, names: dict[str, Any]) -> None:
        match statement:
            case "keep", name, value:
                names[name] = _kept(self.value(value, names))
            case "add", name, sign, amount:
                names[name] += sign * self._whole(amount, names)
            case "say", text:
                self.said.append(self.value(text, names))
            case "result", value:
                raise _Result(_kept(self.value(value, names)))
            case "fields", fields:
                found = {name: _kept(self.value(value, names)) for name, value in fields.items()}
                raise _Result(dict(sorted(found.items())))
            case ["stop"]:
                raise _Stop
            case "if", arms:
                for arm in arms:
                    if self._calls == 1:
                        self.reached.add(id(arm))
                    if arm[0] is None or self.value(arm[0], names):
                        self._block(arm[1], names)
                        break
            case "on", value, rows:
                value = _kept(self.value(value, names))
                self._block(
                    next(
                        block for keys, block in rows if not keys or any(_holds(key, value) for key in keys)
                    ),
                    names,
                )
            case _:
                try:
                    self._loop(statement, names)
                except _Stop:
                    return

    def _loop(self, loop: Tree, names: dict[str, Any]) -> None:
        match loop:
            case "repeat", times, block:
                for _ in range(self._count(times, names, -math.inf)):
                    self._block(block, names)
            case "each", name, hand, block:
                for die in self.value(hand, names):
                    names[name] = die
                    self._block(block, names)
            case "while", test, block:
                seen: dict[str, int] = {}
                while (state := repr((names, sorted(self.reached)))) not in seen:
                    if len(seen) > _MOST_TURNS:
                        raise _Again(-1)
                    seen[state] = self._used
                    if not self.value(test, names):
                        return
                    self._block(block, names)
                if seen[state] == self._used:
                    raise TooLong
                raise _Again(seen[state])

    def _whole(self, tree: Tree, names: dict[str, Any]) -> int:
        return math.floor(Fraction(_number(self.value(tree, names))))

    def _count(self, tree: Tree, names: dict[str, Any], least: float = 0) -> int:
        if (count := self._whole(tree, names)) < least:
            raise _Fails
        if count > 20:
            raise TooLong
        return count

    def _dice(self, tree: Tree, names: dict[str, Any]) -> tuple[int, ...]:
        _, count, sides, *modifier = tree
        count = self._whole(count, names)
        faces = sides if type(sides) is list else range(1, self._count(sides, names, -math.inf) + 1)
        kind, number = (modifier[0], self._whole(modifier[1], names)) if modifier else ("", 0)
        if count < 0 or not faces or (kind in ("kh", "kl") and number < 0):
            raise _Fails
        dice = [self._answer(faces) for _ in range(count)]
        if kind == "ro":
            return _hand(self._answer(faces) if die == number else die for die in dice)
        if kind == "min":
            return _hand(max(die, number) for die in dice)
        return _hand(sorted(dice, reverse=kind == "kh")[:number] if kind else dice)

    def value(self, tree: Tree, names: dict[str, Any]) -> Any:
        def value(part: Tree) -> Any:
            return self.value(part, names)

        match tree:
            case int() | Fraction():
                return tree
            case "name", name:
                return names[name]
            case "text", *parts:
                return "".join(part if type(part) is str else _words(value(part)) for part in parts)
            case "dice", *_:
                return sum(self._dice(tree, names))
            case "bare", dice:
                return self._dice(dice, names)
            case ("as number", inner) | ("label", inner, _):
                return _number(value(inner))
            case "same", mark, dice:
                return _MARKS[mark](*[value(dice)] * 2)
            case "roll", name:
                return self._whole(names[name], names)
            case "best", one, other:
                return max(value(one), value(other))
            case "oil", rounds:
                return sum(self._answer((1, 2, 3)) for _ in range(self._count(rounds, names, 1)))
            case "op" | "test", mark, one, other:
                return _MARKS[mark](_number(value(one)), _number(value(other)))
            case "same text", mark, one, other:
                return _MARKS[mark](_words(value(one)).lower(), _words(value(other)).lower())
            case "and", one, other:
                return bool(value(one) and value(other))
            case "or", one, other:
                return bool(value(one) or value(other))
            case "not", inner:
                return not value(inner)
            case "function", name, parts:
                return _FUNCTIONS[name](*map(value, parts))
            case "if", test, then, otherwise:
                return value(then if value(test) else otherwise)
            case "pool", parts:
                return _hand(
                    die
                    for part in map(value, parts)
                    for die in (part if type(part) is tuple else [_kept(part)])
                )
            case "deal", count, sides, copies:
                deck, size = [*range(1, sides + 1)] * copies, self._count(count, names)
                if size > len(deck):
                    raise _Fails
                return _hand(deck.pop(deck.index(self._answer(deck))) for _ in range(size))
            case "highest" | "lowest" as end, hand, count:
                return _hand(sorted(value(hand), reverse=end == "highest")[: self._count(count, names)])
            case "ask", question, hand:
                return _QUESTIONS[question](value(hand))
            case "nth", hand, place:
                return sum(value(hand)[self._count(place, names, 1) - 1 :][:1])
            case "count", hand, mark, bar:
                dice, number = value(hand), value(bar)
                return sum(_MARKS[mark](die, number) for die in dice)
            case "choose", options:
                return self._answer([_kept(value(option)) for option in options], is_choice=True)
            case "call", rule, settings:
                return self.rule(
                    rule,
                    {
                        name: self._setting(rule.givens[name][0], part, names)
                        for name, part in settings.items()
                    },
                )
            case "field", owner, name:
                return value(owner)[name]
        raise AssertionError(tree)

    def _setting(self, sort: str, tree: Tree, names: dict[str, Any]) -> Any:
        if sort == "dice":
            return names[tree[1]] if tree[0] == "name" else tree
        return self._whole(tree, names) if sort == "number" else self.value(tree, names)


def _holds(key: Tree, value: Any) -> bool:
    if type(key) is str:
        return bool(key.lower() == str(value).lower())
    return bool((key[0] is None or key[0] <= value) and (key[1] is None or value <= key[1]))
