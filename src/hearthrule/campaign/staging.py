"""The stage of a rule in words in a campaign. It keeps the summary, and what waits to be met, true."""

from typing import Any

from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.news import Health, Item
from hearthrule.campaign.proceedings import Proceedings
from hearthrule.campaign.sightings import forget_sighting, monsters_named
from hearthrule.engine.tables.finishing import NOTHING
from hearthrule.fight.field import Field
from hearthrule.words.rules import WordRule
from hearthrule.words.stage import Stage


class TableStage(Stage):
    def __init__(self, field: Field, play: Proceedings, ledger: Ledger) -> None:
        super().__init__(field)
        self.action: WordRule | None = None
        """The rule that is the action. The figures that others keep are left to the account."""
        self._play = play
        self._ledger = ledger
        self._shown: set[tuple[str, str]] = set()
        self._tables: dict[str, str] = {}
        """By each result, the table that gave it."""

    def hurt(self, name: str, amount: int) -> None:
        """The blow is told before whatever it set off."""
        self.field.keep_up(self.dice)
        news, place = self._play.news, len(self._play.news)
        super().hurt(name, amount)
        self._tell_health(name, place, max(0, amount))
        if len(news) > place:
            news.insert(place, news.pop())

    def heal(self, name: str, amount: int) -> None:
        self.field.keep_up(self.dice)
        place = len(self._play.news)
        super().heal(name, amount)
        self._tell_health(name, place)

    def kill(self, name: str) -> None:
        self.field.keep_up(self.dice)
        place = len(self._play.news)
        super().kill(name)
        self._tell_health(name, place)

    def table(self, name: str) -> str:
        row = super().table(name)
        self._tables[row] = name
        forget_sighting(self.field.world, name)
        return row

    def meet(self, monsters: str) -> None:
        world, before = self.field.world, self.field.world.sighted
        super().meet(monsters)
        if not (table := self._tables.get(monsters)):
            return
        if world.sighted and world.sighted is not before:
            world.sighted_on = table
        if monsters.rstrip(".") != NOTHING and not any(monsters_named(self._ledger, [monsters])):
            self.say("That names no monster in the bestiary, so nobody is met.")

    def _tell_health(self, name: str, place: int, taken: int = 0) -> None:
        """Nothing is said of the dead."""
        if len(news := self._play.news) > place:
            news[-1] = news[-1]._replace(health=Health.of(self.creature(name), taken))

    def _tell_change(self, name: str, figure: str, value: Any) -> None:
        super()._tell_change(name, figure, value)
        if self._running == [self.action] or (name, figure) in self._shown:
            self._shown.add((name, figure))
            self._play.news.append(Item(self._play.account[-1], figure=(name, figure)))
