"""The dice of a rule in words in a campaign. They tell as they go, since the rule's deeds tell too."""

from collections.abc import Sequence
from typing import Any

from hearthrule.campaign.journal import owner_of
from hearthrule.campaign.news import Item
from hearthrule.campaign.proceedings import Proceedings, told
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Flag, Whole
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import T, first_option

_MOST_RESULTS = 200
"""Rolls after these are not listed for overruling."""
_ROLL, _PASSES = Parameter("roll", Whole(-(10**9), 10**9)), Parameter("passes", Flag())


class Teller(Roller):
    def __init__(self, play: Proceedings, house: House, title: str, who: str, role: str) -> None:
        super().__init__(play.tray, house)
        self._play = play
        self._title = title
        self._role = role
        self._who = self._first = who
        self._told = len(play.tray.thrown)
        self._is_shipped = False
        """Whether one of our rules is running. In the group's own, a choice's label is just a variable's name."""
        self.keep_up()

    @property
    def _owner(self) -> tuple[str, str]:
        return (self._who, self._role) if self._who else (self._title, "")

    def keep_up(self, who: str | None = None) -> None:
        play, (owner, role) = self._play, self._owner
        steps, self.steps = self.steps, []
        heading = f"{owner}, {role}" if role == self._title else owner_of(owner, role)
        play.account += told(heading, steps, play.tray.thrown[self._told :])
        play.news += [Item(step.verdict) for step in steps if step.kind == "say"]
        self._told = len(play.tray.thrown)
        if who is not None:
            self._who = who or self._first
        play.tray.who, play.tray.role = self._owner

    def run(self, rule: Rule, values: tuple[Any, ...]) -> Any:
        outer, self._is_shipped = self._is_shipped, rule.is_shipped
        try:
            return super().run(rule, values)
        finally:
            self._is_shipped = outer

    def choose(self, options: Sequence[T], label: str = "") -> T:
        self.spend()
        first_option(options)
        self.keep_up()
        label = label if self._is_shipped else ""
        question = ", ".join(filter(None, (self._title, self._who and f"for {self._who}", label)))
        words = list(map(spoken, options))
        chosen = self._play.decide(question, words)
        self._play.say(f"{question}: {chosen}.")
        return options[words.index(chosen)]

    def ruled(self, label: str, total: int) -> int:
        if len(self._play.results) >= _MOST_RESULTS:
            return total
        field = _PASSES if type(total) is bool else _ROLL
        name = " ".join(filter(None, (*self._owner, label or "roll")))
        if ruling := self._play.ruling(name, "", {field.name: total}):
            self.keep_up()
            total = field.read(ruling[field.name])
            self._play.overruled({field.name: total})
        return total
