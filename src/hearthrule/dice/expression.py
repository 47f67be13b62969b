"""A parsed expression, and the values of its names."""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from hearthrule.dice.arithmetic import simplest
from hearthrule.dice.die import check_size
from hearthrule.dice.parser import parse
from hearthrule.dice.rolling import Compiler, Rolls, RollsValues
from hearthrule.dice.syntax import Group, Name, Node, Number, Pool, Tree, is_test, unlabelled
from hearthrule.dice.tray import Tray
from hearthrule.errors import InputError, NotationError, did_you_mean, quote

_LARGEST_VALUE = 10**18


class Expression:
    def __init__(self, text: str, tree: Tree, values: Mapping[str, Number]) -> None:
        self.text = text
        self.root, self.uses, sizes = self._tree = tree
        self.values = values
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
        """The expression with a value for each name: a number, or dice that each use rolls anew.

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
        text = self.text
        for key, (start, end) in reversed(self.uses):
            if key not in numbers:
                text = f"{text[:start]}({read[key]})[{text[start:end]}]{text[end:]}"
        return expression(text).given(numbers)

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
                total += max(0, math.floor(compiler.total(size)(Tray())))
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


def _read_value(name: str, value: object) -> Number | str:
    """A name's value as a number, or as notation if it holds dice."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,30}(\.[0-9]{1,30})?\s*", value):
        value = Fraction(value)
    elif isinstance(value, float) and math.isfinite(value):
        value = Fraction(str(value))
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) <= _LARGEST_VALUE:
        return simplest(value)
    if isinstance(value, str) and value.strip().lower() in ("yes", "no", "true", "false"):
        return int(value.strip().lower() in ("yes", "true"))
    if isinstance(value, str) and value.strip() and not expression(value).uses:
        return value.strip()
    raise InputError(
        f"{name} must be a number of at most 18 digits, or dice such as 1d8, not {quote(value)}."
    )
