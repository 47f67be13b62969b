"""A parsed expression, and the values of its names."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from hearthrule.dice.arithmetic import simplest
from hearthrule.dice.die import check_size
from hearthrule.dice.parser import parse
from hearthrule.dice.rolling import Compiler, Rolls, RollsValues
from hearthrule.dice.syntax import (
    Call,
    Group,
    Name,
    Node,
    Number,
    Pool,
    Same,
    Sharing,
    Tree,
    is_test,
    parts_of,
    unlabelled,
)
from hearthrule.dice.tray import Tray
from hearthrule.errors import InputError, NotationError, did_you_mean, quote

LARGEST_VALUE = 10**18


class Expression:
    def __init__(self, text: str, tree: Tree, values: Mapping[str, Number]) -> None:
        self.text = text
        self.root, self.uses, sizes = self._tree = tree
        self.values = values
        self.has_dice = bool(sizes)
        self.is_test = is_test(self.root)
        if len(sizes) > 1 and (values or not self.uses):
            self._check_dice_in_all(sizes)

    @property
    def name(self) -> str:
        return self.text.strip()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(use.key for use in self.uses))

    def given(self, values: Mapping[str, object], spare: bool = False) -> "Expression":
        """The expression with a value for each name: a number, or dice.

        A value for a name that it lacks is an error, unless `spare` values are allowed.
        """
        if not (self.uses or values):
            return self
        known = {name.lower(): value for name, value in values.items()}
        if len(known) < len(values):
            raise InputError("A name has two values. Letter case does not tell names apart.")
        names = self.names
        for name in () if spare else known.keys() - names:
            raise InputError(f"{self.text} has no name {name}.{did_you_mean(name, names)}")
        for use in self.uses:
            if use.key not in known:
                raise self._no_value(use)
        read = {name: _read_value(name, known[name]) for name in names}
        numbers = {name: value for name, value in read.items() if not isinstance(value, str)}
        if len(numbers) == len(read):
            return Expression(self.text, self._tree, numbers)
        texts = {name: value for name, value in read.items() if name not in numbers}
        return expression(self.written_out(texts)).given(numbers)

    def written_out(self, values: Mapping[str, object]) -> str:
        """The text with these values in their names' places. Dice that one roll could use twice are refused."""
        for name, value in values.items():
            if isinstance(expression(str(value)).root, Sharing):
                raise InputError(f"same(...) goes in the expression, not in the value of {name}.")
        if unclear := self.unclear_uses(values):
            first = unclear[0]
            raise NotationError(
                self.text,
                first.span[0],
                f"{self.text[slice(*first.span)]} holds dice and is used more than once. "
                "That could be one roll, or a new roll each time.",
                (
                    (self.settled(unclear, "same"), "to roll once, and use that result each time"),
                    (self.settled(unclear, "fresh"), "to roll again each time"),
                ),
            )
        return self.replacing(
            [use for use in self.uses if use.key in values], lambda key, typed: f"({values[key]})[{typed}]"
        )

    def unclear_uses(self, values: Mapping[str, object]) -> list[Name]:
        """Each bare use of a name that holds dice, and that one roll could come to more than once."""
        twice = {
            name
            for name, value in values.items()
            if expression(str(value)).has_dice and _most_uses(self.root, name) > 1
        }
        return [use for use in self.uses if use.key in twice and not use.is_settled]

    def settled(self, uses: Sequence[Name], function: str) -> str:
        """The text with `same` or `fresh` round these uses."""
        return self.replacing(uses, lambda _, typed: f"{function}({typed})")

    def replacing(self, uses: Sequence[Name], spell: Callable[[str, str], str]) -> str:
        text = self.text
        for key, (start, end), _ in reversed(uses):
            text = text[:start] + spell(key, text[start:end]) + text[end:]
        return text

    def roll(self, tray: Tray) -> int:
        total = self._total(tray)
        if type(total) is int:
            return bool(total) if self.is_test else total
        return bool(total) if self.is_test else math.floor(+total)

    def roll_pool(self, tray: Tray) -> tuple[int, ...]:
        return tuple(sorted(map(math.floor, self._values(tray))))

    @property
    def pool(self) -> Pool | Group:
        """The root, for a caller that wants single dice rather than a total."""
        root = unlabelled(self.root)
        if isinstance(root, Sharing):
            raise NotationError(
                self.text, 0, "A pool cannot use same(...). Roll that first, and give its result."
            )
        if not isinstance(root, Pool | Group):
            raise NotationError(self.text, 0, "A pool is dice alone, such as 4d6kh3 or pool(2d6, 1d8).")
        return root

    @cached_property
    def _total(self) -> Rolls:
        return Compiler(self.text, self.values).total(self.root)

    @cached_property
    def _values(self) -> RollsValues:
        return Compiler(self.text, self.values).values(self.pool)

    def _check_dice_in_all(self, sizes: Sequence[tuple[Node, int]]) -> None:
        compiler, total = Compiler(self.text, self.values), 0
        for size, at in sizes:
            try:
                total += max(0, math.floor(compiler.total(_with_its_shares(size))(Tray())))
            except NotationError:
                continue  # It may be on a branch that is never taken. If not, using it raises this again.
            check_size(self.text, at, total)

    def _no_value(self, use: Name) -> NotationError:
        start, end = use.span
        typed = self.text[start:end]
        offer = (self.text[:start] + "2" + self.text[end:], f"or give {typed} a value, such as --{use.key} 2")
        return NotationError(self.text, start, f"There is no value for {typed}.", (offer,))


@lru_cache(maxsize=4096)
def expression(text: str) -> Expression:
    """Parse dice notation. Any names still need their values: see `Expression.given`."""
    return Expression(text, parse(text), {})


def prepared(notation: object, names: Mapping[str, object] | None = None) -> Expression:
    """What a rule hands to `dice`, ready to use: notation or a flat number, with any names."""
    if not isinstance(notation, str | int):
        raise InputError(f'Dice are written as text, such as "2d6+1", not as {quote(notation)}.')
    return expression(str(notation)).given(names or {}, spare=True)


def _most_uses(node: Node, key: str) -> int:
    """How often one roll can come to a name. It takes only one branch of an `if`."""
    if isinstance(node, Name):
        return int(node.key == key)
    counts = [_most_uses(part, key) for part in parts_of(node)]
    return counts[0] + max(counts[1:]) if isinstance(node, Call) and node.function == "if" else sum(counts)


def _with_its_shares(node: Node) -> Sharing:
    """A part of an expression, made fit to be worked out alone."""
    rolls = tuple(same for part in parts_of(node) for same in _with_its_shares(part).rolls)
    return Sharing((*rolls, node) if isinstance(node, Same) else rolls, node)


def _read_value(name: str, value: object) -> Number | str:
    """A name's value as a number, or as notation if it holds dice."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,30}(\.[0-9]{1,30})?\s*", value):
        value = Fraction(value)
    elif isinstance(value, float) and math.isfinite(value):
        value = Fraction(str(value))
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) <= LARGEST_VALUE:
        return simplest(value)
    if isinstance(value, str) and value.strip().lower() in ("yes", "no", "true", "false"):
        return int(value.strip().lower() in ("yes", "true"))
    if isinstance(value, str) and value.strip() and not expression(value).uses:
        return value.strip()
    raise InputError(
        f"{name} must be a number of at most 18 digits, or dice such as 1d8, not {quote(value)}."
    )
