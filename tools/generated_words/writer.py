"""Writes a tree as text, with no more brackets than it needs, and laid out as the seed falls."""

from fractions import Fraction
from random import Random

from tools.generated_words.trees import WORDS, Rule, Tree

_OR, _AND, _NOT, _TEST, _SUM, _PRODUCT, _SIGN, _TIGHT = range(1, 9)
_BOUNDS = {"number": " from -2 to 3", "text": " from " + ", ".join(f'"{word}"' for word in WORDS)}


def spelt(tree: Tree, least: int = 0) -> str:
    text, level = _spelt(tree)
    return f"({text})" if level < least else text


def _listed(name: str, *parts: Tree) -> tuple[str, int]:
    return f"{name}({', '.join(spelt(part, _OR) for part in parts)})", _TIGHT


def _asked(tree: Tree, least: int) -> str:
    """A bare value would be refused as half a test. Any other number serves as one."""
    return f"{spelt(tree, _SUM)} != 0" if _is_bare(tree) else spelt(tree, least)


def _is_bare(tree: Tree) -> bool:
    match tree:
        case ("as number" | "bare" | "label", inner, *_) | ("function", "-", [inner]):
            return _is_bare(inner)
        case "op", _, one, other:
            return _is_bare(one) and _is_bare(other)
        case kind, *_:
            return kind in ("name", "field", "dice", "roll", "oil")
    return not isinstance(tree, bool)


def _shaping(tree: Tree) -> str:
    return str(tree) if type(tree) is int and tree >= 0 else f"({spelt(tree)})"


def _spelt(tree: Tree) -> tuple[str, int]:
    match tree:
        case bool():
            return "yes" if tree else "no", _TIGHT
        case int() | Fraction():
            return str(tree if type(tree) is int else float(tree)), _SIGN if tree < 0 else _TIGHT
        case "name", name:
            return name, _TIGHT
        case "text", *parts:
            escapes = {ord(mark): mark * 2 for mark in '"{}'}
            words = (
                part.translate(escapes) if type(part) is str else f"{{ {spelt(part)} }}" for part in parts
            )
            return f'"{"".join(words)}"', _TIGHT
        case "dice", count, sides, *modifier:
            die = (
                {"[-1, 0, 1]": "F", "[0, 0, 2]": "{0,0,2}"}[str(sides)]
                if type(sides) is list
                else _shaping(sides)
            )
            after = modifier[0] + _shaping(modifier[1]) if modifier else ""
            return f"{'' if count == 1 else _shaping(count)}d{die}{after}", _TIGHT
        case "as number" | "bare", inner:
            return _spelt(inner)
        case "same", mark, dice:
            return f"same({spelt(dice)}) {mark} same({spelt(dice)})", _SUM
        case "roll", name:
            return f"roll {name}", _TIGHT
        case "label", inner, label:
            return f"{spelt(inner)}[{label}]", _TIGHT
        case "best", one, other:
            return f"{{{spelt(one)}, {spelt(other, _OR)}}}kh1", _TIGHT
        case "oil", rounds:
            return f"oil(rounds: {spelt(rounds, _OR)}).damage", _TIGHT
        case "op", "-", int(one), int(other) if one < other and bool not in (type(one), type(other)):
            # It would be refused as a range.
            return f"{one} - ({other})", _SUM
        case "op", mark, one, other:
            level = _SUM if mark in "+-" else _PRODUCT
            return f"{spelt(one, level)} {mark} {spelt(other, level + 1)}", level
        case "test" | "same text", mark, one, other:
            return f"{spelt(one, _SUM)} {mark} {spelt(other, _SUM)}", _TEST
        case "and" | "or" as word, one, other:
            level = _AND if word == "and" else _OR
            return f"{_asked(one, level)} {word} {_asked(other, level + 1)}", level
        case "not", inner:
            return f"not {_asked(inner, _NOT)}", _NOT
        case "function", "-", [inner]:
            return f"-{spelt(inner, _TIGHT)}", _SIGN
        case ("function", name, parts) | ("pool" as name, parts):
            return _listed(name, *parts)
        case ("ask", name, *parts) | ("if" | "nth" | "highest" | "lowest" as name, *parts):
            return _listed(name, *parts)
        case "deal", count, sides, copies:
            return _listed("deal", count, ("dice", 1, sides), *[copies][: copies - 1])
        case "count", hand, mark, bar:
            return f"count({spelt(hand)} {mark} {spelt(bar, _SUM)})", _TIGHT
        case "choose", options:
            return "choose " + ", ".join(spelt(option, _SUM) for option in options), 0
        case "call", rule, settings:
            given = ", ".join(f"{name}: {spelt(value, _OR)}" for name, value in settings.items())
            return f"{rule.name.lower().replace(' ', '_')}({given})", _TIGHT
        case "field", owner, name:
            return f"{spelt(owner)}.{name}", _TIGHT
    raise AssertionError(tree)


def _key(key: Tree) -> str:
    if isinstance(key, str):
        return f'"{key}"'
    low, high = key
    if low is None or high is None:
        return f"{high} or less" if low is None else f"{low}+"
    return str(low) if low == high else f"{low}-{high}" if low >= 0 else f"{low} to {high}"


class Writer:
    def __init__(self, rules: list[Rule], seed: int) -> None:
        self._chance = Random(seed)
        self._indent = self._chance.choice(("  ", "    ", "\t"))
        self.lines: list[str] = []
        self.statements: dict[int, int] = {}
        """For each line of the first rule, the identity of the statement that it counts as reaching."""
        for rule in rules:
            self._is_first = rule is rules[0]
            self.lines.append(f"rule {rule.name}")
            for name, (sort, value) in rule.givens.items():
                usual = spelt(("text", value) if sort == "text" else value)
                bounds = _BOUNDS.get(sort, "") if self._is_first and "deep" not in rule.givens else ""
                self.lines.append(f"given {name} = {usual}{bounds}")
            if rule.aim:
                self.lines.append(f"aim for {rule.aim[0]} {spelt(rule.aim[1])}")
            for statement in rule.body:
                self._statement(statement, "", "")

    def _put(self, text: str, statement: Tree) -> None:
        self.lines.append(text + self._chance.choice(("",) * 9 + ("  # a: note",)))
        if self._is_first:
            self.statements[len(self.lines)] = id(statement)

    def _block(self, heading: str, block: list[Tree], margin: str, reached: Tree) -> None:
        first = block[0]
        has_arms = first[0] == "on" or (first[0] == "if" and len(first[1]) > 1)
        if len(block) == 1 and not has_arms and self._chance.random() < 0.6:
            return self._statement(first, margin, f"{heading}: ")
        self._put(f"{margin}{heading}:", reached)
        for statement in block:
            self._statement(statement, margin + self._indent, "")
        return None

    def _statement(self, statement: Tree, margin: str, before: str) -> None:
        """`before` is what stands ahead of it on its line."""
        text = ""
        match statement:
            case "keep", name, value:
                text = f"{self._chance.choice((name, name.title()))} = {spelt(value)}"
            case "add", name, sign, amount:
                text = f"add {spelt(amount)} to {name}" if sign > 0 else f"take {spelt(amount)} from {name}"
            case "say" | "result" as word, value:
                text = f"{word} {spelt(value)}"
            case "fields", fields:
                text = "result " + ", ".join(f"{name}: {spelt(value)}" for name, value in fields.items())
            case ["stop"]:
                text = "stop"
            case "if", [(test, block), *others]:
                self._block(f"{before}if {spelt(test)}", block, margin, statement)
                for arm in others:
                    test, block = arm
                    word = self._chance.choice(("otherwise", "else"))
                    heading = word if test is None else f"{word} if {spelt(test)}"
                    self._block(heading, block, margin, arm)
            case "on", value, rows:
                self._put(f"{margin}on {spelt(value)}:", statement)
                for keys, block in rows:
                    self._block(
                        ", ".join(map(_key, keys)) or "otherwise", block, margin + self._indent, block[0]
                    )
            case "repeat", times, block:
                self._block(f"{before}repeat {spelt(times)} times", block, margin, statement)
            case "while", test, block:
                self._block(f"{before}while {spelt(test)}", block, margin, statement)
            case "each", name, hand, block:
                self._block(f"{before}for each {name} in {spelt(hand)}", block, margin, statement)
        if text:
            self._put(margin + before + text, statement)
