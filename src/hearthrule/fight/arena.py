"""A field that belongs to no campaign."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from hearthrule.engine.roll.account import totals_by_label
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.verbs import Dice, Referee, Shown, T
from hearthrule.fight.field import NOTHING_SAVED, Saved
from hearthrule.fight.meeting import meet
from hearthrule.fight.records import Alertness, Character, Encounter, Foe, Kinds, World


class Situation(NamedTuple):
    """Where an arena starts: a meeting with `kinds`, or with none, things as they stand."""

    house: House
    party: Sequence[Character]
    """The living."""
    foes: Sequence[Foe]
    world: World
    kinds: Kinds = ()
    watch: tuple[Alertness, bool, int] = ("relaxed", False, 0)
    """At a meeting: the foes' state, whether they have a tracker, and the party's bonus to look."""
    saved: Saved = NOTHING_SAVED


class Arena:
    """It holds copies, so nothing that happens in it is kept."""

    __slots__ = (
        "by",
        "encounter",
        "foes",
        "house",
        "party",
        "referee",
        "saved",
        "stage",
        "standing_in",
        "total",
        "world",
    )

    is_heard = False
    encounter: Encounter
    house: House
    saved: Saved
    world: World

    def __init__(self, source: "Situation | Arena", referee: Referee) -> None:
        self.referee, self.total, self.saved = referee, referee.total, source.saved
        self.house, self.world = source.house, replace(source.world)
        own = self.house.own
        self.standing_in = own.instead_at_table if hasattr(referee, "draws_from_odds") else own.instead
        """Those that are run here. A referee that draws from odds knows the odds of the rest."""
        self.by = self._by_own_rules if self.standing_in else referee.by
        self.stage: Any = None
        self.party: list[Character] = list(map(replace, source.party))
        self.foes: list[Foe] = list(map(replace, source.foes))
        if self.world.encounter:
            self.begin(new := replace(self.world.encounter))
            new.to_act, new.acted, new.late, new.owed = new.to_act[:], new.acted[:], new.late[:], new.owed[:]

    @classmethod
    def entered(cls, situation: Situation, referee: Referee) -> "Arena":
        arena = cls(situation, referee)
        if situation.kinds:
            meet(arena, situation.kinds, *situation.watch)
        return arena

    def _by_own_rules(
        self, rule: Callable[..., T], who: str = "", role: str = "", shown: Shown = None, /, **params: Any
    ) -> T:
        stand_in = self.standing_in.get(rule.rule.name)  # type: ignore[attr-defined]
        if not stand_in:
            return self.referee.by(rule, who, role, shown, **params)
        outcome: T = stand_in.play(self, who, role, params)
        return outcome

    def each_by(self, rule: Callable[..., T], shown: Shown, /, **params: Any) -> tuple[T, Mapping[str, int]]:
        """Odds do not say who rolled what, so here the dice are really thrown."""
        if not isinstance(dice := self.dice_for("", "", ""), Roller):
            return self.by(rule, "", "", shown, **params), {}
        roller = Roller(dice.tray, self.house)
        return rule(roller, **params), totals_by_label(roller.steps)

    def dice_for(self, title: str, who: str, role: str) -> Dice:
        """A referee that draws from odds has real ones too. Any other is itself dice."""
        referee: Any = self.referee
        dice: Dice = getattr(referee, "dice", referee)
        return dice

    def keep_up(self, dice: Dice, who: str | None = None) -> None:
        pass

    def begin(self, encounter: Encounter) -> None:
        self.encounter = self.world.encounter = encounter

    def enlist(self, foe: Foe) -> None:
        self.foes.append(foe)

    def dismiss_foes(self) -> None:
        self.foes = []

    def say(self, text: str) -> None:
        pass

    report = report_change = say
