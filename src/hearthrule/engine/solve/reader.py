"""What a lifted function's steps call on: for loops, for hands of dice, and to call other functions."""

import itertools
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, MethodType
from typing import Any, Protocol

from hearthrule.engine.outcome.branches import Branches
from hearthrule.engine.outcome.tail import Cut, Tail
from hearthrule.engine.program.steps import UNSET, Replan, Unmergeable
from hearthrule.engine.rule.guard import Fault, Watchdog
from hearthrule.engine.rule.reading import closed_over
from hearthrule.engine.solve.blows import MAX_DISTANCE, BlowCounts
from hearthrule.engine.solve.draws import Draws
from hearthrule.engine.solve.hands import Alike, Asked, faces_of
from hearthrule.engine.solve.sums import power
from hearthrule.engine.solve.values import Held, Values
from hearthrule.engine.solve.walker import Unexpected

IN_PLACE = Held(None)
"""What a call gives when it cannot be solved apart, so that its draws must be taken as the caller's own."""
RUN_IN_PLACE = Branches.certain(IN_PLACE)

_MAPPINGS = (dict, Counter, defaultdict, OrderedDict)
_VIEWS = type(Counter[str]().keys()), type(Counter[str]().values()), type(Counter[str]().items())
_ITERATORS: tuple[type, ...] = (zip, enumerate, reversed, type(reversed([])), type(reversed(range(0))))
_COLLECTIONS = (list, set, frozenset, deque, *_MAPPINGS, *_VIEWS)
_LINES_A_TURN = 4
_WHOLE = frozenset({int, bool})

Questions = Sequence[tuple[str, Any]]


class Calls(Protocol):
    def through(
        self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], spare: Any = None
    ) -> Any: ...

    def outcomes(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches: ...

    def called(self, rule: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches: ...

    def release(self, held: Any) -> Any: ...


class Reader:
    def __init__(self, dice: Draws, calls: Calls, values: Values, guard: Watchdog) -> None:
        self._dice = dice
        self._calls = calls
        self._values = values
        self._guard = guard
        self._blows: dict[Any, BlowCounts] = {}

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if type(function) is MethodType and function.__self__ is not self._dice:
            function, arguments = function.__func__, (function.__self__, *arguments)
        if type(function) is not FunctionType or "rule" in function.__dict__:
            return function(*arguments, **keywords)
        return self._calls.through(function, arguments, keywords)

    def results(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Branches:
        """What `call` can give."""
        if type(function) is not FunctionType:
            return RUN_IN_PLACE
        if not (rule := function.__dict__.get("rule")):
            return self._calls.outcomes(function, arguments, keywords)
        has_dice = arguments and arguments[0] is self._dice
        return self._calls.called(rule, arguments[1:], keywords) if has_dice else RUN_IN_PLACE

    def over(self, loop: FunctionType, items: Any) -> Any:
        """A comprehension, as a function of what it runs over."""
        if type(items) not in (*_ITERATORS, *_VIEWS):
            return self.call(loop, items)
        if type(items) in _ITERATORS:
            self._values.hold(items)
        found = self._calls.through(loop, (tuple(items),), {}, spare=IN_PLACE)
        if found is IN_PLACE:
            raise Replan(cautious=True)
        return found

    def mapped(self, one: FunctionType, items: Any) -> list[Any]:
        through = self._calls.through
        return [through(one, (item,), {}) for item in self.ticking(items)]

    def total(self, one: Callable[[], Any], items: Any) -> Any:
        """The sum of like rolls."""
        found = self._dice.draw("total", lambda: self.totals(one, items))
        return sum(self.call(one) for _ in items) if found is IN_PLACE else self._calls.release(found)

    def totals(self, one: Callable[[], Any], items: Any) -> Branches:
        if not (hasattr(items, "__len__") and len(items)):
            return RUN_IN_PLACE
        values, weights, total = self._calls.outcomes(one, (), {})
        gains = list(map(self._plain, values))
        if not _WHOLE & (kinds := set(map(type, gains))) or not kinds <= {int, bool, Tail}:
            return RUN_IN_PLACE
        turns = [((gain + 0,), weight) for gain, weight in zip(gains, weights, strict=True)]
        found, total = power(turns, total, len(items), self._dice.tail, self._dice.budget)
        return Branches(
            [self._values.hold(gain) for (gain,), _ in found], [weight for _, weight in found], total
        )

    def several(self, one: Callable[[], Any], items: Any, questions: Questions) -> list[Any]:
        """A list of like rolls, whose order makes no difference."""

        def hands() -> Branches:
            rolls = self._calls.outcomes(one, (), {})
            faces = [(self._plain(value), weight) for value, weight in zip(*rolls[:2], strict=True)]
            faces = [(face, weight) for face, weight in faces if type(face) is not Tail]
            if {type(face) for face, _ in faces} not in ({int}, {bool}, {str}):
                return RUN_IN_PLACE
            kinds = (Alike(count, tuple(faces), rolls.total),)
            asked = self._asked(kinds, questions)
            return RUN_IN_PLACE if asked is None else self._dice.hands(kinds, asked)

        count = len(items) if hasattr(items, "__len__") else 0
        found: Any = self._dice.draw("several", hands) if count else IN_PLACE
        return [self.call(one) for _ in items] if found is IN_PLACE else list(found)

    def in_blows(self, blow: FunctionType, sign: int, read: Callable[[None], Any]) -> int:
        """A number that is as many steps from its edge as it will take blows to bring the one `read` there."""
        number: int = self._dice.draw("blows", lambda: self.counts_in_blows(blow, sign, read))
        return number

    def counts_in_blows(self, blow: FunctionType, sign: int, read: Callable[[None], Any]) -> Branches:
        unfit = Replan(in_blows=False)
        try:
            value, tests = read(None)
            if not all(map(self._is_settled, closed_over(blow).values())):
                raise unfit
            gains, weights, total = self._calls.outcomes(blow, (), {})
        except (Exception, Fault):
            raise unfit from None
        if set(map(type, (value, *gains, *(edge for edge, _ in tests)))) != {int} or sum(weights) < total:
            raise unfit
        edge, *others = {edge + past - (sign < 0) for edge, past in tests}
        sizes = tuple((gain * sign, weight) for gain, weight in zip(gains, weights, strict=True) if gain)
        distance = (edge - value) * sign
        if others or not sizes or min(sizes)[0] < 1 or distance > MAX_DISTANCE:
            raise unfit
        if distance <= 0:
            return Branches.certain(value)
        if sizes not in self._blows:
            self._blows[sizes] = BlowCounts(dict(sizes), self._dice.budget)
        needed = self._blows[sizes].needed(distance)
        return needed._replace(values=[edge - sign * blows for blows in needed.values])

    def lands(self, blow: FunctionType) -> int:
        """1 if the blow does anything, and otherwise 0."""

        def either() -> Branches:
            gains, weights, total = self._calls.outcomes(blow, (), {})
            missing = sum(weight for gain, weight in zip(gains, weights, strict=True) if not gain)
            if gains is RUN_IN_PLACE.values:
                raise Replan(in_blows=False)
            return Branches.lowest_terms((0, 1), (missing, total - missing), total)

        landed: int = self._dice.draw("lands", either)
        return landed

    def hand(self, questions: Questions, verb: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """`dice.pool` or `dice.deal`, told what will be asked of it."""
        if getattr(verb, "__self__", None) is self._dice:
            self._dice.ask = lambda kinds: self._asked(kinds, questions)
        return verb(*arguments, **keywords)

    def _plain(self, held: Any) -> Any:
        return held.value if type(held) is Held and type(held.value) in (bool, Tail) else held

    def _asked(self, kinds: Sequence[Alike], questions: Questions) -> Asked | None:
        """It is `None` if the answers cannot be had ahead."""
        faces, everything = faces_of(kinds), list(range(sum(kind.size for kind in kinds)))
        scores, ranks, totals, sets = [], set(), [], ""
        try:
            for kind, detail in questions:
                if detail and not all(map(self._is_settled, closed_over(detail).values())):
                    return None
                if kind == "score":
                    scores.append(self._dice.without_dice(list, map(detail, faces)))
                elif kind == "classes":
                    values = list(map(self._values.hold, self._dice.without_dice(list, map(detail, faces))))
                    scores += [[value is one for value in values] for one in list(dict.fromkeys(values))[1:]]
                elif kind in ("ranks", "total"):
                    found = detail(everything)
                    if kind == "total" and type(faces[0]) is int:
                        totals.append(frozenset(found))
                    else:
                        ranks.update(found if type(found) is list else [found])
                elif kind == "faces" or (detail and not all(face in detail(None) for face in faces)):
                    ranks.update(everything)
                elif sets != "sets":
                    sets = kind
        except (Exception, Unexpected, Unmergeable, Cut):
            return None
        if not _WHOLE.issuperset(map(type, itertools.chain(*scores))):
            return None
        if len(ranks) == len(everything):
            return Asked(ranks=frozenset(ranks))
        return Asked(tuple(zip(*scores, strict=True)), frozenset(ranks), tuple(totals), sets)

    def _is_settled(self, value: Any) -> bool:
        return self._values.is_fixed(value) and type(value) is not FunctionType

    def begin(self, items: Any, view: str, exposed: tuple[Any, ...], named: tuple[Any, ...]) -> Any:
        """What is left for a `for` loop to run over. `exposed` is what a turn could change it through."""
        owner, items = items, getattr(items, view)() if view else items
        kind = type(items)
        if kind in (range, tuple, str):
            return items
        if any(isinstance(value, Iterator) for value in named):
            return iter(items)
        if kind is itertools.count and type(first := next(items)) is int:
            step = next(items) - first
            if type(step) is int and step:
                return range(first, step << 60, step)
        if kind is itertools.count:
            raise Unmergeable("it counts in steps that are not whole")
        if all(map(self._values.is_fixed, exposed)) and (kind in _COLLECTIONS or kind in _ITERATORS):
            if kind in _ITERATORS:
                self._values.hold(items)
            return tuple(items)
        return [owner, view or "keys", 0, len(owner)] if type(owner) in _MAPPINGS else iter(items)

    def uncounted(self, rest: Any) -> Any:
        """If the items are not looked at, only the number that are left tells two loops apart."""
        return range(-len(rest), 0) if type(rest) in (range, tuple, str) and not rest[1 << 50 :] else rest

    def advance(self, rest: Any) -> tuple[Any, Any] | None:
        """The next item, and what is then left."""
        if type(rest) in (range, tuple, str):
            return (rest[0], rest[1:]) if rest else None
        if type(rest) is list:
            mapping, view, place, size = rest
            if len(mapping) != size:
                raise RuntimeError("dictionary changed size during iteration")
            following = list(getattr(mapping, view)())[place : place + 1]
            return (following[0], [mapping, view, place + 1, size]) if following else None
        return next(((item, rest) for item in rest), None)

    def tick(self) -> None:
        self._guard.tick(_LINES_A_TURN)

    def ticking(self, items: Any) -> Any:
        is_long = items[10_000:] if type(items) is range else type(items).__module__ == "itertools"
        return (item for item in items if not self.tick()) if is_long else items  # type: ignore[func-returns-value]

    def early(self, work_out: Callable[[None], Any], *reads: Any) -> Any:
        """A test that is made sooner than the rule makes it, which is right only if it cannot fail or change."""
        try:
            if _WHOLE.issuperset(map(type, reads)) or all(map(self._values.is_fixed, reads)):
                return work_out(None)
        except Exception:
            pass
        raise Replan(cautious=True)

    def whole(self, total: Any) -> Any:
        """Python's `sum` rounds floats more carefully than `+` does."""
        if type(total) is float:
            raise Replan(cautious=True)
        return total

    def value_of(self, read: Callable[[None], Any]) -> Any:
        try:
            return read(None)
        except NameError:
            return UNSET

    def bag(self, items: Any) -> Any:
        """A list whose order makes no difference is kept sorted, so that more states merge.

        It is sorted in place, since another variable may hold it too.
        """
        if type(items) is list and set(map(type, items)) in ({int}, {str}):
            items.sort()
        return items

    def as_set(self, items: list[Any]) -> set[Any]:
        return set(items)

    def as_dict(self, pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
        return dict(pairs)
