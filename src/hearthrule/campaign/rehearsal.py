"""An action is tried out, and nothing is saved, to find the odds of its rolls and the dice that it will want."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from hearthrule.campaign.action_tray import ActionTray
from hearthrule.campaign.journal import ThrownDie
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.play import Play, T
from hearthrule.campaign.roll_odds import PATIENCE, RollOdds, outlook, spread
from hearthrule.campaign.saved_targets import SavedIn, as_it_stands, seated
from hearthrule.campaign.trials import Trial, happenings
from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.roll.result import Roll
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.engine.rule.verbs import Shown
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError
from hearthrule.fight.records import Kinds
from hearthrule.words.rules import WordRule


class Preview:
    def __init__(self) -> None:
        self.hopes: list[RollOdds] = []
        """Of each roll that has one thing to hope for, such as a hit."""
        self.thrown: list[ThrownDie] = []
        """The dice that are thrown if every such roll comes to nothing."""
        self.remarks: list[str] = []
        self.first_odds: Callable[[], Odds] | None = None
        self.listing = spread

    @cached_property
    def roll_odds(self) -> list[RollOdds]:
        """With no hopes, how the action's first roll can come out."""
        with suppress(InputError):
            return self.hopes or (self.listing(self.first_odds()) if self.first_odds else [])
        return []

    @property
    def first_hopes(self) -> dict[str, RollOdds]:
        """By who rolls, the last of them first. An attacker's later hopes are for when their target has fallen."""
        return {one.who: one for one in reversed(self.hopes)}

    @property
    def notes(self) -> list[str]:
        """What to read before the odds."""
        overlap = (
            self.listing is happenings and not self.hopes and sum(one.chance for one in self.roll_odds) > 1
        )
        return self.remarks + (["Each of these may happen, and several at once."] if overlap else [])


class _NoMeetings(SavedIn):
    """Foes that a rule happens to bring would add their dice to every preview."""

    def kinds(self, text: str) -> Kinds:
        return []


class Rehearsal(Play):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger, ActionTray(seed=0), {}, lambda _, options: options[0])
        self.saved = _NoMeetings(ledger)
        self.preview = Preview()
        self.preview.thrown = self.tray.thrown
        self._least: int | None = None

    def announce(self, text: str) -> None:
        self.preview.remarks.append(text)

    def expect(self, rule: Rule, params: Mapping[str, Any]) -> None:
        is_tried = isinstance(rule, WordRule) and (rule.must_be_walked or not rule.gives_result)
        if isinstance(rule, WordRule) and rule.has_choices:
            option = "best" if rule.aim and not is_tried else "first"
            self.announce(f"These odds take the {option} option at each choice.")
        if isinstance(rule, WordRule) and is_tried:
            trial = Trial(rule, rule.handed(params, self.house), as_it_stands(self.ledger))
            self.preview.first_odds = partial(self._odds, trial, {}, None)
            self.preview.listing = spread if rule.gives_result else happenings
        else:
            self.preview.first_odds = partial(self._odds, seated(self.ledger, rule), params, None)

    def odds_of(
        self, rule: Callable[..., Any], measure: str, who: str, /, **params: Any
    ) -> tuple[RollOdds, Any]:
        found = as_rule(rule)
        if stand_in := self.house.own.instead.get(found.name):
            own = seated(self.ledger, stand_in.rule)
            values = own.bind(
                (), stand_in.settings(self.house, params) | stand_in.people(who, params), self.house
            )
            return outlook(own, values, self.house, measure, stand_in.converter(params))
        return outlook(found, found.bind((), params, self.house), self.house, measure)

    def foresee(self, rule: Callable[..., Any], who: str, shown: tuple[str, str], /, **params: Any) -> Any:
        chance, idle = self.odds_of(rule, shown[0], who, **params)
        chance = chance._replace(who=who, words=shown[1], needs=chance.needs if who else None)
        if chance not in self.preview.hopes[-8:]:
            self.preview.hopes.append(chance)
        return idle

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        idle = self.foresee(rule, who, shown, **params) if shown else None
        outcome = super().by(rule, who, role, shown, **params)
        return outcome if idle is None else idle

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        self._least = least
        total, self._least = super().total(notation, who, role, least), None
        return total

    def thrown(
        self, target: Rule | Expression, params: Mapping[str, Any], who: str = "", role: str = ""
    ) -> Roll:
        before = len(self.tray.thrown)
        rolled = super().thrown(target, params, who, role)
        if not (before or self.preview.first_odds) and self.tray.thrown:
            self.preview.first_odds = partial(self._odds, target, params, self._least)
        if isinstance(target, Rule) and target.with_verdict:
            # Only a table's first dice are sure to be thrown.
            self.preview.thrown = self.tray.thrown[: before + len(rolled.steps[0].dice)]
        return rolled

    def _odds(self, target: Rule | Expression, params: Mapping[str, Any], least: int | None) -> Odds:
        found = Solver(PATIENCE, self.house).odds(target, params)
        return found if least is None else found.map(lambda total: max(least, int(total)))
