"""What an action is played with: the state, the dice, and the account that it writes."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import msgspec

from hearthrule.campaign.hand import Hand
from hearthrule.campaign.journal import Result
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.naming import named
from hearthrule.campaign.prospects import Prospect, outlook
from hearthrule.campaign.state import Character, Creature, Encounter, Foe, World
from hearthrule.dice.tray import Tray
from hearthrule.engine.outcome.outcomes import fields_of, spoken
from hearthrule.engine.roll.account import Step
from hearthrule.engine.roll.roller import Roller, roll_rule
from hearthrule.engine.roll.telling import tell_step
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import as_rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, did_you_mean, quote
from hearthrule.housefile import house_from
from hearthrule.readers.records import read_record

T = TypeVar("T")

RULED_TOTAL = Parameter("total", Whole(0, 10**6))
"""What plain dice may be overruled to."""


class Play:
    """A rehearsal looks at each roll's odds, and goes on as if the roll had come to nothing."""

    def __init__(
        self, ledger: Ledger, hand: Hand, rulings: Mapping[str, Mapping[str, Any]], rehearsing: bool = False
    ):
        self.ledger = ledger
        self.hand = hand
        self.account: list[str] = []
        self.results: list[Result] = []
        self.prospects: list[Prospect] = []
        self.steps: Sequence[Step] = ()
        """The account of the last rule that was rolled."""
        self._rehearsing = rehearsing
        self._rulings = rulings
        self._seen: Counter[str] = Counter()

    @cached_property
    def world(self) -> World:
        if self.ledger.get("world") is None:
            self.ledger.put("world", "", World())
        world: World = self.ledger.get("world")
        return world

    @cached_property
    def house(self) -> House:
        return _house(json.dumps(self.ledger.get("house") or {}))

    @cached_property
    def dice(self) -> Dice:
        """For looking things up, and for the rules that roll nothing."""
        return Roller(Tray(), self.house, narrate=False)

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

    def creature(self, name: str) -> Creature:
        return named(name, [*self.party, *self.foes], "Nobody here")

    def character(self, name: str) -> Character:
        return named(name, self.party, "Nobody in the party")

    def setting(self, rule: Callable[..., Any], name: str) -> Any:
        """A parameter's value at this group's table."""
        return as_rule(rule).setting(name, self.house)

    def say(self, text: str) -> None:
        self.account.append(text)

    def roll(
        self, rule: Callable[..., T], owner: str = "", shown: tuple[str, str] | None = None, /, **params: Any
    ) -> T:
        """Roll a rule. `shown` is the measure whose odds are given beforehand, and its words."""
        found = as_rule(rule)
        values = found.bind((), params, self.house)
        self.hand.owner = owner
        rolled = roll_rule(found, values, self.hand, self.house)
        self.steps = rolled.steps
        outcome: T = rolled.outcome
        if self._rehearsing and shown:
            chance, needs, idle = outlook(found, values, self.house, shown[0])
            self.prospects.append(Prospect(owner, shown[1], chance, needs))
            return outcome if idle is None else idle
        self.tell(owner, rolled.steps)
        fields = {name: getattr(outcome, name) for name in fields_of(outcome)}
        if ruling := self._ruling(f"{owner} {found.name}", found.name, fields):
            outcome = read_record(type(outcome), fields | ruling)
            self._overruled({name: getattr(outcome, name) for name in fields})
        return outcome

    def total(self, notation: str, owner: str, least: int = 0) -> int:
        """Roll plain dice, such as damage. A flat number needs no line of its own."""
        self.hand.owner = owner
        roller = Roller(self.hand, self.house)
        total = max(least, roller.roll(notation))
        self.tell(owner, [step for step in roller.steps if step.dice])
        if ruling := self._ruling(owner, "", {"total": total}):
            total = RULED_TOTAL.read(ruling["total"])
            self._overruled({"total": total})
        return total

    def tell(self, owner: str, steps: Sequence[Step]) -> None:
        for step in steps:
            line, who = tell_step(step), owner.removesuffix(f" {step.label}")
            self.say(
                "  " * step.depth
                + (f"{who}{', ' if step.label else ': '}{line}" if owner and step.expression else line)
            )

    def _ruling(self, name: str, rule: str, fields: dict[str, Any]) -> dict[str, Any]:
        self._seen[name] += 1
        name = name.strip() + f" {self._seen[name]}" * (self._seen[name] > 1)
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
