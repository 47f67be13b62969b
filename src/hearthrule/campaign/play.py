"""What an action is played with: the state, the dice, and the account that it writes."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import msgspec

from hearthrule.campaign.hand import Hand
from hearthrule.campaign.journal import Result, owner_of
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.naming import all_named, named
from hearthrule.campaign.telling import told
from hearthrule.dice.expression import Expression, expression
from hearthrule.engine.outcome.outcomes import fields_of, spoken
from hearthrule.engine.roll.account import Step, totals_by_label
from hearthrule.engine.roll.result import Roll
from hearthrule.engine.roll.rolled import roll_and_tell
from hearthrule.engine.roll.roller import roll_rule
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.engine.rule.verbs import Dice, Shown
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.fight.figures import quiet_dice
from hearthrule.fight.records import Character, Creature, Encounter, Foe, World
from hearthrule.housefile import for_play, house_from
from hearthrule.readers.records import read_record

T = TypeVar("T")

RULED_TOTAL = Parameter("total", Whole(0, 10**6))
"""What plain dice may be overruled to."""


class Play:
    """A campaign's records as the field of a fight. Its dice may be real, and its results overruled."""

    def __init__(self, ledger: Ledger, hand: Hand, rulings: Mapping[str, Mapping[str, Any]]):
        self.ledger = ledger
        self.hand = hand
        self.account: list[str] = []
        self.results: list[Result] = []
        self._rulings = rulings
        self._seen: Counter[str] = Counter()
        self._last_steps: Sequence[Step] = ()

    @cached_property
    def world(self) -> World:
        if self.ledger.get("world") is None:
            self.ledger.put("world", "", World())
        world: World = self.ledger.get("world")
        return world

    @cached_property
    def saved_house(self) -> House:
        """All that the group has saved, circumstances too, which serve the workbench."""
        return _house(json.dumps(self.ledger.get("house") or {}))

    @cached_property
    def house(self) -> House:
        return for_play(self.saved_house)

    @cached_property
    def dice(self) -> Dice:
        return quiet_dice(self.house)

    @property
    def party(self) -> list[Character]:
        return sorted(self.ledger.all("character"), key=lambda one: one.place)

    @property
    def living(self) -> list[Character]:
        if not (living := [one for one in self.party if not one.dead]):
            raise InputError(
                "The whole party is dead. Undo, give someone hit points, or add a new character."
                if self.party
                else "There is nobody in the party. Add or import some characters, or start the demo."
            )
        return living

    @property
    def foes(self) -> list[Foe]:
        return sorted(self.ledger.all("foe"), key=lambda one: one.place)

    @property
    def encounter(self) -> Encounter:
        if self.world.encounter is None:
            raise InputError("There is no encounter now. Start one with meet or ambush.")
        return self.world.encounter

    def begin(self, encounter: Encounter) -> None:
        self.world.encounter = encounter

    def enlist(self, foe: Foe) -> None:
        self.ledger.put("foe", foe.name, foe)

    def creature(self, name: str) -> Creature:
        return named(name, [*self.party, *self.foes], "Nobody here")

    def creatures(self, names: Sequence[str]) -> list[Creature]:
        return all_named(names, self.party, self.foes, "Nobody here")

    def character(self, name: str) -> Character:
        return named(name, self.party, "Nobody in the party")

    def say(self, text: str) -> None:
        self.account.append(text)

    def announce(self, text: str) -> None:
        """What is worth knowing before the action is taken. Only a rehearsal keeps it."""

    def foresee(self, rule: Callable[..., Any], who: str, shown: tuple[str, str], /, **params: Any) -> None:
        """A roll that the action may come to make. Only a rehearsal looks at it."""

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        found = as_rule(rule)
        rolled = self.thrown(found, params, who, role)
        self._last_steps = rolled.steps
        outcome: T = rolled.outcome
        fields = {name: getattr(outcome, name) for name in fields_of(outcome)}
        if ruling := self._ruling(" ".join(filter(None, (who, role, found.name))), found.name, fields):
            for name in ruling:
                fields |= getattr(outcome, "FOLLOWS", {}).get(name, {})
            outcome = read_record(type(outcome), fields | ruling)
            self._overruled({name: getattr(outcome, name) for name in fields})
        return outcome

    def each_by(self, rule: Callable[..., T], shown: Shown, /, **params: Any) -> tuple[T, Mapping[str, int]]:
        return self.by(rule, "", "", shown, **params), totals_by_label(self._last_steps)

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        total = max(least, int(self.thrown(expression(notation), {}, who, role).outcome))
        if ruling := self._ruling(owner_of(who, role), "", {"total": total}):
            total = RULED_TOTAL.read(ruling["total"])
            self._overruled({"total": total})
        return total

    def thrown(
        self, target: Rule | Expression, params: Mapping[str, Any], who: str = "", role: str = ""
    ) -> Roll:
        """Roll anything on the hand, and tell of it. A flat number needs no line of its own."""
        hand, before = self.hand, len(self.hand.casts)
        hand.who, hand.role = who, role
        if isinstance(target, Expression):
            rolled = roll_and_tell(target.given(params), hand)
            steps = [step for step in rolled.steps if step.dice or not role]
        else:
            rolled = roll_rule(target, target.bind((), params, self.house), hand, self.house)
            steps = list(rolled.steps)
        self.account += told(owner_of(who, role), steps, hand.casts[before:])
        return rolled

    def _ruling(self, name: str, rule: str, fields: dict[str, Any]) -> dict[str, Any]:
        self._seen[name] += 1
        name += f" {self._seen[name]}" * (self._seen[name] > 1)
        self.results.append(Result(name, rule, msgspec.to_builtins(fields, enc_hook=spoken)))
        ruling = dict(self._rulings.get(name, {}))
        for field in ruling.keys() - fields.keys():
            raise InputError(f"{name} has no field {quote(field)}.{did_you_mean(field, fields)}")
        return ruling

    def _overruled(self, fields: dict[str, Any]) -> None:
        last = self.results[-1]
        self.results[-1] = Result(last.name, last.rule, msgspec.to_builtins(fields, enc_hook=spoken))
        self.say(
            f"Overruled, {last.name}: {', '.join(f'{name} {spoken(value)}' for name, value in fields.items())}"
        )


@lru_cache(maxsize=8)
def _house(data: str) -> House:
    return house_from(json.loads(data))
