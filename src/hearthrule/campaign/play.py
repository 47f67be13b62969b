"""What an action is played with: the state, the dice, and the account that it writes."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from hearthrule.campaign.action_tray import ActionTray
from hearthrule.campaign.decisions import Ask
from hearthrule.campaign.journal import owner_of
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.naming import all_named, named
from hearthrule.campaign.news import Health, Item
from hearthrule.campaign.proceedings import Proceedings, told
from hearthrule.campaign.saved_targets import SavedIn, house_of
from hearthrule.campaign.staging import TableStage
from hearthrule.campaign.teller import Teller
from hearthrule.dice.expression import Expression, expression
from hearthrule.engine.outcome.outcomes import fields_of
from hearthrule.engine.roll.account import Step, totals_by_label
from hearthrule.engine.roll.result import Roll
from hearthrule.engine.roll.rolled import roll_and_tell
from hearthrule.engine.roll.roller import roll_rule
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule, as_rule
from hearthrule.engine.rule.verbs import Dice, Shown
from hearthrule.errors import InputError
from hearthrule.fight.combat_stats import quiet_dice
from hearthrule.fight.field import Saved
from hearthrule.fight.harm import pass_time
from hearthrule.fight.records import Character, Creature, Encounter, Foe, World
from hearthrule.housefile import for_play
from hearthrule.readers.records import read_record

T = TypeVar("T")

RULED_TOTAL = Parameter("total", Whole(0, 10**9))
"""What plain dice may be overruled to."""


class Play(Proceedings):
    """A campaign's records as the field of a fight. Its dice may be real, and its results overruled."""

    is_heard = True

    def __init__(
        self,
        ledger: Ledger,
        tray: ActionTray,
        rulings: Mapping[str, Mapping[str, Any]],
        decide: Ask | None = None,
    ):
        super().__init__(tray, rulings, decide)
        self.ledger = ledger
        self.stage: Any = TableStage(self, self, ledger)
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
        return house_of(self.ledger)

    @cached_property
    def house(self) -> House:
        return for_play(self.saved_house)

    @cached_property
    def dice(self) -> Dice:
        return quiet_dice(self.house)

    @cached_property
    def saved(self) -> Saved:
        return SavedIn(self.ledger)

    def reread_house(self) -> None:
        """After a change to the group's settings or rules."""
        for name in ("saved_house", "house", "dice"):
            vars(self).pop(name, None)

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

    def dismiss_foes(self) -> None:
        for one in self.foes:
            self.ledger.put("foe", one.name, None)

    def creature(self, name: str) -> Creature:
        return named(name, [*self.party, *self.foes], "Nobody here")

    def creatures(self, names: Sequence[str]) -> list[Creature]:
        return all_named(names, self.party, self.foes, "Nobody here")

    def character(self, name: str) -> Character:
        return named(name, self.party, "Nobody in the party")

    def pass_time(self, rounds: int) -> None:
        """Move the clock on, and add what comes of that to the news."""
        burning = [one for one in (*self.party, *self.foes) if one.burning]
        self.news += [Item(text, is_in_account=False) for text in pass_time(self, rounds)]
        self.news += [Item("", Health.of(one)) for one in burning]

    def dice_for(self, title: str, who: str, role: str) -> Dice:
        return Teller(self, self.house, title, who, role)

    def keep_up(self, dice: Dice, who: str | None = None) -> None:
        assert isinstance(dice, Teller)
        dice.keep_up(who)

    def expect(self, rule: Rule, params: Mapping[str, Any]) -> None:
        """The action is this rule of the group's own. Only a rehearsal looks at it."""

    def announce(self, text: str) -> None:
        """What is worth knowing before the action is taken. Only a rehearsal keeps it."""

    def foresee(self, rule: Callable[..., Any], who: str, shown: tuple[str, str], /, **params: Any) -> None:
        """A roll that the action may come to make. Only a rehearsal looks at it."""

    def by(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        found = as_rule(rule)
        outcome: T
        if stand_in := self.house.own.instead.get(found.name):
            if (outcome := stand_in.play(self, who, role, params)) is None:
                return outcome
        else:
            rolled = self.thrown(found, params, who, role)
            outcome, self._last_steps = rolled.outcome, rolled.steps
        fields = {name: getattr(outcome, name) for name in fields_of(outcome)}
        if ruling := self.ruling(" ".join(filter(None, (who, role, found.name))), found.name, fields):
            for name in ruling:
                fields |= getattr(outcome, "FOLLOWS", {}).get(name, {})
            outcome = read_record(type(outcome), fields | ruling)
            self.overruled({name: getattr(outcome, name) for name in fields})
        return outcome

    def each_by(self, rule: Callable[..., T], shown: Shown, /, **params: Any) -> tuple[T, Mapping[str, int]]:
        return self.by(rule, "", "", shown, **params), totals_by_label(self._last_steps)

    def total(self, notation: str, who: str, role: str, least: int = 0) -> int:
        total = int(self.thrown(expression(notation), {}, who, role).outcome)
        if total < least:
            total = least
            self.say(f"That counts as {least}, the least that it can be.")
        if ruling := self.ruling(owner_of(who, role), "", {"total": total}):
            total = RULED_TOTAL.read(ruling["total"])
            self.overruled({"total": total})
        return total

    def thrown(
        self, target: Rule | Expression, params: Mapping[str, Any], who: str = "", role: str = ""
    ) -> Roll:
        """Roll anything on the tray, and tell of it. A flat number needs no line of its own."""
        tray, before = self.tray, len(self.tray.thrown)
        tray.who, tray.role = who, role
        if isinstance(target, Expression):
            rolled = roll_and_tell(target.given(params), tray)
            steps = [step for step in rolled.steps if step.dice or not role]
        else:
            # Nobody can know beforehand which dice follow a table's own, so they are all given as the table's.
            tray.role = target.name if target.with_verdict else role
            rolled = roll_rule(
                target,
                target.bind((), params, self.house),
                tray,
                self.house,
                () if target.is_shipped else self._asking(target),
            )
            steps = list(rolled.steps)
        self.account += told(owner_of(who, role), steps, tray.thrown[before:], who)
        return rolled

    def _asking(self, rule: Rule) -> Ask:
        return lambda label, options: self.decide(", ".join(filter(None, (rule.name, label))), options)
