"""`Dice`: everything that a rule may ask of chance."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

from hearthrule.errors import RuleError, quote

if TYPE_CHECKING:
    from hearthrule.engine.outcome.odds import Odds
    from hearthrule.engine.rule.decks import Deck
    from hearthrule.engine.rule.house import House
    from hearthrule.engine.rule.table import Table

T = TypeVar("T")
State = TypeVar("State")

MAX_DRAWS = 50_000
"""A roll that has asked its dice this many things is taken never to end."""

Plus: TypeAlias = Mapping[str, int] | None
"""Modifiers under the names that the account shows, such as `{"speed": 4, "Ride": 6}`."""
Names: TypeAlias = Mapping[str, object] | None
"""Values for the names in an expression."""
Shown: TypeAlias = tuple[str, str] | None
"""The measure whose odds a table is given before a roll, and its words, such as `("hit", "hits")`."""


class Referee(Protocol):
    """All that the fight asks of chance. Any `Dice` is one, and so is a campaign in play."""

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T: ...

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int: ...


class Throw(NamedTuple):
    """One roller's part in a contest or a group."""

    expression: str
    label: str = ""
    plus: Plus = None


class Totals(ABC):
    """Several rolls, made together. The odds branch only on what is asked about them."""

    best: int

    @abstractmethod
    def under(self, bar: int, label: str = "") -> int:
        """How many of the totals are less than `bar`."""


class Dice(ABC):
    """A rule's only source of chance."""

    house: "House"
    """The group's settings, which called rules follow."""

    @abstractmethod
    def roll(self, expression: str, label: str = "", plus: Plus = None, names: Names = None) -> int:
        """The total."""

    @abstractmethod
    def check(
        self, expression: str, target: int, label: str = "", plus: Plus = None, names: Names = None
    ) -> bool:
        """Whether the total reaches the target."""

    @abstractmethod
    def band(
        self, expression: str, cuts: Sequence[int], label: str = "", plus: Plus = None, names: Names = None
    ) -> int:
        """How many of the rising cuts the total reaches: with `[7, 10]`, 6 gives 0 and 7 gives 1."""

    @abstractmethod
    def contest(self, first: Throw | str, second: Throw | str, label: str = "") -> int:
        """The first total less the second."""

    @abstractmethod
    def group(self, throws: Iterable[Throw | str], label: str = "") -> Totals:
        """Everyone rolls. Ask the result for the best total, and for how many fell short."""

    @abstractmethod
    def pool(self, expression: str, label: str = "", names: Names = None) -> tuple[int, ...]:
        """The value of each die that is kept, from low to high."""

    @abstractmethod
    def deal(
        self, count: int, deck: "Deck", copies: int = 1, label: str = "", without: Iterable[int] = ()
    ) -> tuple[int, ...]:
        """A hand of cards, from low to high. The deck has `copies` of each face, less those in `without`."""

    @abstractmethod
    def choose(self, options: Sequence[T], label: str = "") -> T:
        """A player's decision. Odds play for the rule's aim, and with none take the first option."""

    @abstractmethod
    def repeat_and_count(
        self,
        step: "Callable[[Dice, State], State]",
        start: "State | Callable[[Dice], State]",
        until: Callable[[State], bool],
        label: str = "",
    ) -> tuple[State, int]:
        """As `repeat`, with the number of steps taken. Its mean is exact even if it has no bound."""

    @abstractmethod
    def note(self, text: str) -> None:
        """Add a sentence to the account."""

    def heading(self, text: str) -> None:  # noqa: B027 (only an account has headings)
        """Head the lines of the account that follow, up to the next heading or the end of the rule."""

    def role(self, name: str) -> None:  # noqa: B027 (only real dice have owners)
        """Say what the rule's remaining dice are for, so that a player can enter them apart."""

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        """Roll a rule for someone. At a table its dice are theirs, and its result can be overruled."""
        return rule(self, **params)

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        """The same for plain dice, such as damage."""
        return max(least, self.roll(notation, role))

    @abstractmethod
    def call(self, rule: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """What `other_rule(dice, ...)` does."""

    @abstractmethod
    def repeat(
        self,
        step: "Callable[[Dice, State], State]",
        start: "State | Callable[[Dice], State]",
        until: Callable[[State], bool],
        label: str = "",
    ) -> State:
        """A `while` loop whose steps `label` heads in the account. `start` may be a function of the dice."""

    @abstractmethod
    def fold(
        self, step: "Callable[[Dice, State, T], State]", start: State, items: Iterable[T], label: str = ""
    ) -> State:
        """A `for` loop: `step(dice, state, item)` for each item."""

    def best(self, throws: Iterable[Throw | str], label: str = "") -> int:
        """The highest of several totals."""
        return self.group(throws, label).best

    def table(self, table: "Table[T]", label: str = "", plus: Plus = None) -> T:
        """The row that the table's dice land on."""
        return table.in_band(self.band(table.dice, table.cuts, label or table.name, plus))

    @abstractmethod
    def odds(self, target: str | Callable[..., Any], /, **params: Any) -> "Odds":
        """The odds of an expression or another rule, for a rule that gives advice. It rolls nothing."""

    def pick(self, options: Sequence[T] | Mapping[T, int], label: str = "") -> T:
        """One option at random, by a die with a face for each, or as many faces as its weight."""
        _refuse_unordered("pick", options)
        weights = list(options.values()) if isinstance(options, Mapping) else [1] * len(options)
        if not any(weights) or any(type(weight) is not int or weight < 0 for weight in weights):
            raise RuleError(f"pick needs some options, with whole weights of 0 or more: {quote(options)}.")
        *cuts, past_the_last = accumulate(weights, initial=1)
        picked = list(options)[self.band(f"d({past_the_last - 1})", cuts[1:], label)]
        self.note(str(picked))
        return picked


def as_throws(throws: Iterable[Throw | str]) -> list[Throw]:
    listed = [throw if isinstance(throw, Throw) else Throw(throw) for throw in throws]
    if not listed or isinstance(throws, str):
        raise RuleError(
            f'A group is a list of one or more rolls, such as ["d20+2", "d20"], not {quote(throws)}.'
        )
    for throw in listed:
        if type(throw.label) is not str:
            check_label(throw.label)
    return listed


def check_label(label: object) -> None:
    """A modifier in the label's place would be left out of the total."""
    if isinstance(label, int | Mapping):
        raise RuleError(
            f'A roll\'s label is text, not {quote(label)}. Give modifiers by name: plus={{"skill": 2}}.'
        )


def added(plus: Plus) -> int:
    total = sum(plus.values()) if plus else 0
    if type(total) is not int:
        raise RuleError(f"Modifiers must be whole numbers, not {quote(plus)}.")
    return total


def rising(cuts: Iterable[int]) -> list[int]:
    listed = list(cuts)
    if listed != sorted(listed):
        raise RuleError(f"A band's cuts must go from low to high, not {quote(listed)}.")
    return listed


def _refuse_unordered(verb: str, options: object) -> None:
    if isinstance(options, set | frozenset):
        raise RuleError(
            f"{verb} was given a set, which has no order, so the same face could mean different things. "
            "Give it a list, such as sorted(options)."
        )


def first_option(options: Sequence[T]) -> T:
    _refuse_unordered("choose", options)
    if not options:
        raise RuleError("choose needs at least one option.")
    return options[0]


def not_a_function(name: str) -> RuleError:
    return RuleError(
        f"{name} is not a function of its dice and arguments: the same faces gave different results. "
        "It must not draw on other chance, nor change a variable that outlives one roll."
    )
