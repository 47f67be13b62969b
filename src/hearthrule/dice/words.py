"""Says in plain words how an expression was read."""

from collections.abc import Mapping
from fractions import Fraction

from hearthrule.dice.expression import Expression
from hearthrule.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Modifier,
    Name,
    Node,
    Number,
    Pool,
    Same,
    Sharing,
)
from hearthrule.errors import listing

_OPERATORS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "//": "divided, rounding down, by",
    "%": "modulo",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "=": "is exactly",
    "!=": "is not",
}
_FUNCTIONS = {
    "neg": "minus {}",
    "not": "not {}",
    "abs": "{} without its sign",
    "floor": "{} rounded down",
    "ceil": "{} rounded up",
    "trunc": "{} rounded toward zero",
    "round": "{} rounded to the nearest whole number",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_MODIFIERS = {
    "kh": "keeping the highest {}",
    "kl": "keeping the lowest {}",
    "dh": "dropping the highest {}",
    "dl": "dropping the lowest {}",
    "ro": "rerolling {} once",
    "rr": "rerolling {} as often as it comes",
    "!": "adding another die on {}",
    "xo": "adding another die on {}, once",
    "!!": "rolling again and adding to the same die on {}",
    "!p": "adding another die, less 1, on {}",
    "!!p": "rolling again and adding to the same die, less 1, on {}",
    "depth": "at most {} deep",
    "min": "counting each as at least {}",
    "max": "counting each as at most {}",
}
_FACES = {
    "=": "{}",
    "<=": "{} or less",
    ">=": "{} or more",
    "<": "less than {}",
    ">": "more than {}",
    "!=": "anything but {}",
}


def in_words(expression: Expression) -> str:
    speaker = _Speaker(expression.values)
    words = speaker.say(expression.root)
    if expression.is_test:
        return f"whether {words}"
    return f"{words}, rounded down at the end" if speaker.fractional else words


class _Speaker:
    def __init__(self, values: Mapping[str, Number]) -> None:
        self._values = values
        self.fractional = False

    def say(self, node: Node) -> str:
        match node:
            case Constant(value):
                self.fractional |= isinstance(value, Fraction)
                return str(float(value) if isinstance(value, Fraction) and abs(value) < 1e15 else value)
            case Name(key):
                return f"{key} ({self.say(Constant(self._values[key]))})" if key in self._values else key
            case Labelled(inner, label):
                return f"{self._part(inner)} [{label}]"
            case Same(_, inner):
                return f"the one roll of {self._part(inner)}"
            case Sharing(_, body):
                return self.say(body)
            case Chain(first, rest):
                self.fractional |= any(mark == "/" for mark, _, _ in rest)
                side = self.say if rest[0][0] in COMPARISONS else self._part
                return side(first) + "".join(f" {_OPERATORS[mark]} {side(part)}" for mark, part, _ in rest)
            case Call():
                return self._call(node)
            case Count(dice, comparison, threshold):
                return (
                    f"how many of {self._part(dice)} show {_FACES[comparison].format(self._part(threshold))}"
                )
            case Group(items, mixed, modifiers):
                what = "the single dice of" if mixed else "the totals of"
                return ", ".join(
                    [f"{what} {listing(map(self._part, items))}", *map(self._modifier, modifiers)]
                )
            case _:
                return self._pool(node)

    def _part(self, node: Node) -> str:
        simple = isinstance(node, Constant | Name | Labelled) or (
            isinstance(node, Pool) and not node.modifiers
        )
        return self.say(node) if simple else f"({self.say(node)})"

    def _call(self, node: Call) -> str:
        before = self.fractional
        parts = [self._part(argument) for argument in node.arguments]
        if node.function in ("floor", "ceil", "trunc", "round"):
            self.fractional = before
        if node.function == "if":
            return f"if {parts[0]} then {parts[1]}, otherwise {parts[2]}"
        if node.function in ("and", "or"):
            return f" {node.function} ".join(parts)
        return _FUNCTIONS[node.function].format(listing(parts))

    def _pool(self, pool: Pool) -> str:
        noun = "die" if pool.size == Constant(1) else "dice"
        if pool.sides is not None and not isinstance(pool.sides, Constant | Name | Labelled):
            kind = f"{noun} with as many sides as ({self.say(pool.sides)})"
        elif pool.sides is not None:
            kind = f"{self._part(pool.sides)}-sided {noun}"
        else:
            named = {"d%": f"percentile {noun}", "dF": f"Fate {noun}"}
            kind = named.get(pool.die_name, f"{noun} with faces {pool.die_name[1:]}")
        if noun == "die":
            dice = f"one {kind}"
        elif not isinstance(pool.size, Constant | Name):
            dice = f"{kind}, as many as ({self.say(pool.size)})"
        elif isinstance(pool.sides, Constant | Name | Labelled):
            dice = f"{self._part(pool.size)} \u00d7 {kind}"
        else:
            dice = f"{self._part(pool.size)} {kind}"
        return ", ".join([dice, *map(self._modifier, pool.modifiers)])

    def _modifier(self, modifier: Modifier) -> str:
        number = self._part(modifier.argument) if modifier.argument else "the highest face"
        return _MODIFIERS[modifier.kind].format(_FACES[modifier.comparison].format(number))
