"""Reads a tree for its exact distribution."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeVar

from hearthrule.budget import Budget
from hearthrule.dice.arithmetic import OPERATORS, UNARY
from hearthrule.dice.die import Handful, Keep, check_size, kept_window, resolve, resolve_keep
from hearthrule.dice.distribution import Distribution, combine, compare, highest, mixture
from hearthrule.dice.expression import Expression
from hearthrule.dice.keeping import Score, kept_sum
from hearthrule.dice.single import one_die
from hearthrule.dice.sums import add, add_copies, add_rolled_copies
from hearthrule.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Constant,
    Count,
    Group,
    Labelled,
    Name,
    Node,
    Number,
    Pool,
    Same,
    Sharing,
    arguments_of,
    unlabelled,
)
from hearthrule.errors import NotationError

FIRST_TAIL = Fraction(1, 10**14)
"""Small enough that a few cuts together stay under the promised remainder."""

_LARGE = 1_000_000
"""Bytes."""

Weighted = TypeVar("Weighted", bound=Any)


class WeightsCache(dict[Any, Weighted]):
    """Weighted results kept for reuse. The budget is told about how many bytes they take."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def put(self, key: Any, weighted: Weighted) -> None:
        self[key] = weighted
        self._budget.held += _bytes_of(weighted)

    def take(self, key: Any) -> Weighted:
        """For a result that is built on. If it is large, it makes way for the next."""
        weighted = self[key]
        if (size := _bytes_of(weighted)) > _LARGE:
            del self[key]
            self._budget.held -= size
        return weighted


def _bytes_of(weighted: Any) -> int:
    size: int = 400 + len(weighted.weights) * (80 + weighted.total.bit_length() // 7)
    return size


class Evaluator:
    """Each endless explosion may leave out a chance of about `tail`."""

    def __init__(
        self,
        expression: Expression,
        budget: Budget,
        tail: Fraction,
        known: WeightsCache[Distribution] | None = None,
    ) -> None:
        self._known: WeightsCache[Distribution] = WeightsCache(budget) if known is None else known
        self._expression = expression
        self._text = expression.text
        self._shared: dict[int, Number] = {}
        self.budget = budget
        self.tail = tail

    def totals(self) -> Distribution:
        return _rounded_down(self.distribution(self._expression.root), self.budget)

    def distribution(self, node: Node) -> Distribution:
        """Every result is read at least once more, and that step cannot be interrupted."""
        result = self._distribution(node)
        result.afford_pass(self.budget)
        return result

    def _distribution(self, node: Node) -> Distribution:
        match node:
            case Constant(value):
                return Distribution.certain(value)
            case Name(key):
                return Distribution.certain(self._expression.values[key])
            case Labelled(inner):
                return self.distribution(inner)
            case Same(number):
                return Distribution.certain(self._shared[number])
            case Sharing(rolls, body):
                return self._sharing(rolls, body)
            case Chain(first, rest):
                result = self.distribution(first)
                for mark, operand, at in rest:
                    result = self._apply(mark, result, self.distribution(operand), at)
                    result.afford_pass(self.budget)
                return result
            case Call(function, arguments):
                return self._call(function, arguments)
            case Count():
                return self._count(node)
            case _:
                return self._dice(node, None)

    def shapes(self, node: Pool | Group) -> tuple[Iterator[tuple[int, list[Handful], Keep]], int]:
        """Each way that the numbers shaping a pool or group can come out, and the total weight."""
        items = map(unlabelled, node.items) if isinstance(node, Group) and node.mixed else [node]
        pools = [item for item in items if isinstance(item, Pool)]
        owners: list[Pool | Group] = [*pools, node] if isinstance(node, Group) else [node]
        arguments = [[self.distribution(part) for part in arguments_of(owner)] for owner in owners]
        flat = list(itertools.chain(*arguments))
        self.budget.afford(min(math.prod(map(len, flat)), 10**15) * 1e-5)

        def ways() -> Iterator[tuple[int, list[Handful], Keep]]:
            # Highest first, so that a number past a limit is refused before any long work.
            for choice in itertools.product(*(list(part.items())[::-1] for part in flat)):
                values = (value for value, _ in choice)
                numbers = [list(itertools.islice(values, len(parts))) for parts in arguments]
                handfuls = [resolve(self._text, pool, own) for pool, own in zip(pools, numbers, strict=False)]
                check_size(self._text, node.span[0], sum(handful.size for handful in handfuls))
                keep = resolve_keep(self._text, node, numbers[-1])
                yield math.prod(weight for _, weight in choice), handfuls, keep

        return ways(), math.prod(part.total for part in flat)

    def _sharing(self, rolls: Sequence[Same], body: Node) -> Distribution:
        """Work the rest out once for each value of the first shared roll."""
        if not rolls:
            return self.distribution(body)
        first = self.distribution(rolls[0].inner)

        def ways() -> Iterator[tuple[int, Distribution]]:
            for value, weight in first.items():
                self._shared[rolls[0].number] = value
                yield weight, self._sharing(rolls[1:], body)

        return next(ways())[1] if first.total == 1 else mixture(ways(), first.total, self.budget)

    def _apply(self, mark: str, left: Distribution, right: Distribution, at: int) -> Distribution:
        if mark in ("+", "-"):
            return add(left, right if mark == "+" else right.linear(-1, 0), self.budget)
        if mark in COMPARISONS:
            search = 5e-7 if left.is_whole and right.is_whole else 4e-5
            product = left.total.bit_length() * right.total.bit_length() * 2e-12
            self.budget.afford(len(right) * (search + product))
            return compare(left, right, OPERATORS[mark])
        if mark == "*" and (left.is_certain or right.is_certain):
            factor, other = (left, right) if left.is_certain else (right, left)
            return other.linear(factor.values[0], 0)
        if mark != "*" and 0 in right.values:
            can = "is" if right.is_certain else "can be"
            raise NotationError(self._text, at, f"This {can} a division by zero.")
        return combine(left, right, OPERATORS[mark], self.budget)

    def _call(self, function: str, arguments: Sequence[Node]) -> Distribution:
        if function in ("min", "max"):
            sign = 1 if function == "max" else -1
            parts = [(self.distribution(argument).linear(sign, 0), 1) for argument in arguments]
            return highest(parts, self.budget).linear(sign, 0)
        first = self.distribution(arguments[0])
        if function in UNARY:
            return first.linear(-1, 0) if function == "neg" else first.map(UNARY[function], self.budget)
        if function == "if":
            # As in a roll, a branch that is never taken is never looked at.
            test = first.map(bool)
            branches = (
                (weight, self.distribution(arguments[1 if passed else 2])) for passed, weight in test.items()
            )
            return mixture(branches, test.total, self.budget)
        truth, undecided = first.map(bool), function == "and"
        for argument in arguments[1:]:
            if undecided in truth.values:
                truth = combine(
                    truth, self.distribution(argument).map(bool), min if undecided else max, self.budget
                )
        return truth

    def _count(self, node: Count) -> Distribution:
        dice, passes = unlabelled(node.dice), OPERATORS[node.comparison]
        assert isinstance(dice, Pool | Group)

        def against(bar: Number) -> Distribution:
            return self._dice(dice, lambda value: int(passes(value, bar)))

        bars = self.distribution(node.threshold)
        if bars.is_certain:
            return against(bars.values[0])
        return mixture(((weight, against(bar)) for bar, weight in bars.items()), bars.total, self.budget)

    def _dice(self, node: Pool | Group, score: Score | None) -> Distribution:
        if isinstance(node, Pool) and score is None and (numbers := self._fixed_numbers(node)):
            handful = resolve(self._text, node, numbers)
            if handful not in self._known:
                self._known.put(handful, self._handful(handful))
            return self._known[handful]
        if isinstance(node, Pool) and not isinstance(node.size, Constant | Name):
            summed = self._rolled_size(node, score)
            if summed is not None:
                return summed
        ways, total = self.shapes(node)
        totals = (
            [self.distribution(item) for item in node.items]
            if isinstance(node, Group) and not node.mixed
            else []
        )
        results = ((weight, self._kept(handfuls, totals, keep, score)) for weight, handfuls, keep in ways)
        return next(results)[1] if total == 1 else mixture(results, total, self.budget)

    def _handful(self, handful: Handful) -> Distribution:
        """A sweep adds one die after another, which is far less work than starting again."""
        size, die, keep = handful
        if not keep and die.is_plain and (fewer := Handful(size - 1, die, keep)) in self._known:
            return add(self._known.take(fewer), one_die(die, None, self.budget, self.tail), self.budget)
        return self._kept([handful], [], keep, None)

    def _fixed_numbers(self, pool: Pool) -> list[Number] | None:
        numbers = []
        for part in arguments_of(pool):
            if not isinstance(part, Constant | Name):
                return None
            numbers.append(part.value if isinstance(part, Constant) else self._expression.values[part.key])
        return numbers

    def _rolled_size(self, pool: Pool, score: Score | None) -> Distribution | None:
        """`(1d20)d6` shares its powers of the die, when nothing but the number of dice is rolled."""
        ways, total = self.shapes(pool._replace(size=Constant(1)))
        _, (handful,), keep = next(ways)
        if keep or total != 1:
            return None
        sizes = _rounded_down(self.distribution(pool.size), self.budget)
        for size in (sizes.values[0], sizes.values[-1]):
            check_size(self._text, pool.span[0], int(size))
        die = one_die(handful.die, score, self.budget, self.tail / max(1, sizes.values[-1]))
        result = add_rolled_copies(die, sizes, self.budget)
        if die.uncut_mean is not None or sizes.uncut_mean is not None:
            each, many = die.exact_mean(), sizes.exact_mean()
            result.uncut_mean = None if each is None or many is None else each * many
        return result

    def _kept(
        self, handfuls: list[Handful], totals: list[Distribution], keep: Keep, score: Score | None
    ) -> Distribution:
        size = len(totals) + sum(handful.size for handful in handfuls)
        start, stop = kept_window(size, keep)
        keeps_all = stop - start == size
        copies: dict[object, int] = defaultdict(int)
        for handful in handfuls:
            copies[handful.die] += handful.size
        parts = [(total.map(score, self.budget) if score and keeps_all else total, 1) for total in totals]
        for _, die, _ in handfuls:
            if count := copies.pop(die, 0):
                tail = self.tail / size if die.explode else self.tail
                parts.append((one_die(die, score if keeps_all else None, self.budget, tail), count))
        if not keeps_all:
            return kept_sum(parts, start, stop, score, self.budget)
        sums = [add_copies(part, count, self.budget, self.tail) for part, count in parts]
        return reduce(lambda left, right: add(left, right, self.budget), sums or [Distribution.certain(0)])


def _rounded_down(distribution: Distribution, budget: Budget) -> Distribution:
    if isinstance(distribution.values, range) or set(map(type, distribution.values)) <= {int}:
        return distribution
    return distribution.map(lambda value: math.floor(+value), budget)
