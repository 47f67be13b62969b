"""Runs a rule once, on rolled or entered faces, and writes its account."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from hearthrule.dice.die import Die
from hearthrule.dice.expression import Expression, prepared
from hearthrule.dice.tray import EnteredTray, Term, Thrown, Tray
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.account import Step, rolled_step
from hearthrule.engine.roll.result import Roll
from hearthrule.engine.rule.decks import Deck, cards_left
from hearthrule.engine.rule.guard import Fault, Watchdog, never_ends
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import OneOf, Unfit
from hearthrule.engine.rule.rules import Rule, blame
from hearthrule.engine.rule.verbs import (
    MAX_DRAWS,
    Dice,
    Names,
    Plus,
    State,
    T,
    Throw,
    Totals,
    added,
    as_throws,
    check_label,
    first_option,
    not_a_function,
    rising,
)
from hearthrule.errors import FaceError, InputError, listing, plural, quote

if TYPE_CHECKING:
    from hearthrule.engine.outcome.odds import Odds
    from hearthrule.engine.solve.exact import Exact

Decisions: TypeAlias = Iterable[str] | Callable[[str, list[str]], str]
"""A player's decisions in order, or a function that is given each question and its options."""


class Roller(Dice):
    def __init__(self, tray: Tray, house: House, decisions: Decisions = (), narrate: bool = True) -> None:
        self.house = house
        self.tray = tray
        self.steps: list[Step] = []
        self.decided: list[str] = []
        self.draws = self.calls = 0
        self._decide = decisions if callable(decisions) else None
        self._decisions = (
            [] if callable(decisions) else [decisions] if isinstance(decisions, str) else list(decisions)
        )
        self.narrate = narrate
        self.depth = self._margin = 0
        self.aimed = False
        """Whether a rule that has an aim has been run."""
        self._adviser: Exact | None = None
        self._advice: dict[Any, tuple[Any, list[Step]]] = {}

    def roll(self, expression: str, label: str = "", plus: Plus = None, names: Names = None) -> int:
        parsed = self._begin(expression, label, names)
        total = int(parsed.roll(self.tray))
        if self.narrate:
            self.tell(rolled_step(parsed, self.tray, label, plus, total))
        return total + added(plus)

    def check(
        self, expression: str, target: int, label: str = "", plus: Plus = None, names: Names = None
    ) -> bool:
        passed = self.roll(expression, label, plus, names) >= target
        self.amend(kind="check", target=target, verdict="success" if passed else "failure")
        return passed

    def band(
        self, expression: str, cuts: Sequence[int], label: str = "", plus: Plus = None, names: Names = None
    ) -> int:
        return bisect_right(rising(cuts), self.roll(expression, label, plus, names))

    def contest(self, first: Throw | str, second: Throw | str, label: str = "") -> int:
        one, other = (self.roll(*throw) for throw in as_throws((first, second)))
        self.tell(Step("contest", label, f"{one} against {other}", total=one - other))
        return one - other

    def group(self, throws: Iterable[Throw | str], label: str = "") -> Totals:
        listed = as_throws(throws)
        totals = _RolledTotals(self, [(throw.label, self.roll(*throw)) for throw in listed])
        if len(listed) > 1:
            self.tell(Step("best", label, f"the best is {totals.best}", total=totals.best))
        return totals

    def pool(self, expression: str, label: str = "", names: Names = None) -> tuple[int, ...]:
        parsed = self._begin(expression, label, names)
        values = parsed.roll_pool(self.tray)
        if self.narrate:
            self.tell(rolled_step(parsed, self.tray, label, None, 0)._replace(total=None))
        return values

    def deal(
        self, count: int, deck: Deck, copies: int = 1, label: str = "", without: Iterable[int] = ()
    ) -> tuple[int, ...]:
        """Each card is a throw of a die with a face for each card that is left."""
        cards, hand = list(cards_left(count, deck, copies, without).elements()), []
        self.spend(1 + count // 2 + len(cards) // 20 + count * len(cards) // 4_000)
        self.tray.label = label
        self.tray.expect_cards(Die("deck", tuple(cards)), count)
        for _ in range(count):
            [card] = self.tray.throw(Die("deck", tuple(cards)), 1, "")
            cards.remove(card)
            hand.append(Thrown("card", card, card, entered=self.tray.was_entered(len(self.tray.faces) - 1)))
        words = plural(count, "card")
        self.tell(
            Step("roll", label, expression=words, terms=(Term(words, "", tuple(hand), (0, len(words))),))
        )
        return tuple(sorted(card.face for card in hand))

    def choose(self, options: Sequence[T], label: str = "") -> T:
        self.spend()
        chosen, kind = first_option(options), OneOf(options)
        answer = self._decisions.pop(0) if self._decisions else None
        if self._decide:
            answer = self._decide(label, list(kind.options))
        if answer is not None:
            try:
                chosen = kind.read(answer)
            except Unfit:
                raise InputError(
                    f"{label or 'The decision'} must be {kind.wanted}, not {quote(answer)}.",
                    parameter="decisions",
                ) from None
        self.decided.append(spoken(chosen))
        self.tell(Step("choice", label, spoken(chosen) + (" (the usual choice)" if answer is None else "")))
        return chosen

    def repeat_and_count(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> tuple[State, int]:
        state = start(self) if callable(start) else start
        count = 0
        while not until(state):
            count += 1
            self.spend()
            around = self._margin, self.depth
            if label:
                self._margin = self.depth
                self.heading(f"{label} {count}")
            self._margin = self.depth
            state = step(self, state)
            self._margin, self.depth = around
        return state, count

    def repeat(
        self,
        step: Callable[[Dice, State], State],
        start: State | Callable[[Dice], State],
        until: Callable[[State], bool],
        label: str = "",
    ) -> State:
        return self.repeat_and_count(step, start, until, label)[0]

    def fold(
        self, step: Callable[[Dice, State, T], State], start: State, items: Iterable[T], label: str = ""
    ) -> State:
        queue = list(items)[::-1]
        return self.repeat(
            lambda dice, state: step(dice, state, queue.pop()), lambda _: start, lambda _: not queue, label
        )

    def heading(self, text: str) -> None:
        self.depth = self._margin
        self.tell(Step("heading", str(text)))
        self.depth += 1

    def role(self, name: str) -> None:
        self.tray.role = name

    def odds(self, target: str | Callable[..., Any], /, **params: Any) -> "Odds":
        from hearthrule.engine.solve.exact import Exact

        self.spend()
        self._adviser = self._adviser or Exact(house=self.house)
        return self._adviser.advise(target, params)

    def note(self, text: str) -> None:
        self.spend()
        self.tell(Step("note", verdict=str(text)))

    def call(self, rule: Rule, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        self.spend()
        values = rule.bind(arguments, keywords, self.house)
        return self._advised(rule, values) if rule.only_advises else self.run(rule, values)

    def _advised(self, rule: Rule, values: tuple[Any, ...]) -> Any:
        if (question := (rule, repr(values))) not in self._advice:
            apart = Roller(EnteredTray([], strict=True), self.house)
            apart.draws, apart._adviser = self.draws, self._adviser
            self._advice[question] = apart.run(rule, values), apart.steps
            self.draws, self._adviser = apart.draws, apart._adviser
        outcome, steps = self._advice[question]
        for step in steps:
            self.tell(step)
        return outcome

    def run(self, rule: Rule, values: tuple[Any, ...]) -> Any:
        function, arguments, keywords = rule.applied(self, values)
        self.aimed |= rule.aim is not None
        around, self._margin = (self._margin, self.depth), self.depth
        try:
            return function(*arguments, **keywords)
        finally:
            self._margin, self.depth = around

    def ruled(self, label: str, total: int) -> int:
        """A named roll's total, which in a campaign the game master may have overruled."""
        return total

    def finish(self) -> None:
        self.tray.finish()
        if self._decisions:
            raise InputError(
                f"The rule asked for no decision that {listing(map(quote, self._decisions))} could answer."
            )

    def _begin(self, expression: str, label: str, names: Names) -> Expression:
        self.spend()
        if type(label) is not str:
            check_label(label)
        self.tray.check_length()
        self.tray.label = label
        self.tray.terms = [] if self.narrate else None
        return prepared(expression, names)

    def spend(self, steps: int = 1) -> None:
        self.draws += steps
        if self.draws > MAX_DRAWS:
            raise Fault(never_ends(f"it was still going at the limit of {MAX_DRAWS:,} steps"))

    def tell(self, step: Step) -> None:
        if self.narrate:
            self.steps.append(step._replace(depth=self.depth) if self.depth else step)

    def amend(self, **changes: Any) -> None:
        if self.narrate:
            self.steps[-1] = self.steps[-1]._replace(**changes)


class _RolledTotals(Totals):
    def __init__(self, roller: Roller, totals: list[tuple[str, int]]) -> None:
        self._roller = roller
        self._totals = totals
        self.best = max(total for _, total in totals)

    def under(self, bar: int, label: str = "") -> int:
        short = [who or str(total) for who, total in self._totals if total < bar]
        self._roller.note(f"{label or f'Under {bar}'}: {listing(short) or 'nobody'}")
        return len(short)


def roll_rule(
    rule: Rule, values: tuple[Any, ...], tray: Tray, house: House, decisions: Decisions = ()
) -> Roll:
    roller, verdict = Roller(tray, house, decisions), ""
    try:
        if rule.with_verdict:
            outcome, verdict = roller.run(rule.with_verdict, values)
        else:
            outcome = roller.run(rule, values) if rule.is_vetted else _run_guarded(rule, values, roller)
    except Fault as fault:
        blame(rule, fault.error)
    except (Exception, SystemExit) as error:
        blame(rule, error)
    roller.finish()
    return Roll(outcome, tray.faces, tuple(roller.steps), tuple(roller.decided), verdict)


def _run_guarded(rule: Rule, values: tuple[Any, ...], roller: Roller) -> Any:
    """Run a user's rule, then replay it: the same faces must give the same outcome."""
    from copy import deepcopy

    from hearthrule.engine.solve.values import are_unlike

    tray, again = roller.tray, roller
    guard = Watchdog(lambda: object() if tray.waiting else (again, again.draws, len(again.tray.faces)))
    guard.start()
    try:
        outcome = roller.run(rule, deepcopy(values))
        again = Roller(EnteredTray(tray.faces, strict=True), roller.house, roller.decided, narrate=False)
        try:
            second = again.run(rule, deepcopy(values))
            again.finish()
        except FaceError:
            raise not_a_function(rule.name) from None
    finally:
        guard.stop()
    if are_unlike(outcome, second):
        raise not_a_function(rule.name)
    return outcome
