"""What a change of rules does to a party's chances, against a few typical foes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hearthrule.budget import Limits
from hearthrule.engine.rule.house import House
from hearthrule.errors import InputError
from hearthrule.fight.arena import Situation
from hearthrule.fight.events import IN_A_FIGHT
from hearthrule.fight.records import Character
from hearthrule.forecast.outlook import Outlook, endings, outlook
from hearthrule.forecast.plans import Plan
from hearthrule.readers.monsters.stats import Monster
from hearthrule.rulebook import shipped_rules
from hearthrule.rulebook.monsters import HitDice
from hearthrule.rulebook.reach import tables_used
from hearthrule.rulebook.slots import SLOTS, basic_slots

_STAND_INS_IN_A_FIGHT = (
    "attack", "surprise", "initiative", "morale", "fighter", "weapon", "poison", "grievous-injury", "energy-drain", "oil",
)  # fmt: skip
_SURE = 3
"""Standard errors. Any of three fights can give the verdict, and luck then gives one less than once in a hundred."""
_RUNNING = ("flee", "basic-flee", "distract", "evade", "chase", "staged-chase")
"""Their house rules and tables count only once the party runs."""


class Difference(NamedTuple):
    foes: str
    before: Outlook | None
    """`None` if a rule failed in the fight as it was."""
    after: Outlook

    @property
    def is_of_running(self) -> bool:
        return self.after.plan != "fight"

    def move(self, measure: str) -> int:
        """1 if that chance rose by more than two estimates would differ by luck, and -1 if it fell so."""
        if not self.before:
            return 0
        chances = [(getattr(one, measure), one.trials) for one in (self.before, self.after)]
        spread = sum(chance * (1 - chance) / trials for chance, trials in chances if trials)
        gap = chances[1][0] - chances[0][0]
        return 0 if abs(gap) <= _SURE * math.sqrt(spread) else 1 if gap > 0 else -1


def rules_in_a_fight(house: House) -> list[Any]:
    """Those of the group's own."""
    saves_against_poison = "poison" not in house.own.instead and {"poison", "saves"} & basic_slots(house)
    own: list[Any] = [one for event in IN_A_FIGHT for one in house.own.events.get(event, ())]
    own += [
        one
        for name, one in house.own.instead.items()
        if name in _STAND_INS_IN_A_FIGHT or (name == "save" and saves_against_poison)
    ]
    return [one.rule.verified() for one in own]


def in_a_fight(house: House) -> tuple[object, ...]:
    """Equal for two houses only if a fight to the end cannot tell them apart."""
    texts = [[one.source.text for one in rule.reached] for rule in rules_in_a_fight(house)]
    running = [shipped_rules()[name] for name in _RUNNING]
    unread = {table.name for rule in running for table in tables_used(rule)}
    settings = {
        (section, name): value
        for section, own in house.defaults.items()
        for name, value in own.items()
        if section not in _RUNNING and (section, name) != SLOTS["running-away"].setting
    }
    return texts, settings, {name: vars(table) for name, table in house.tables.items() if name not in unread}


def in_a_flight(house: House) -> tuple[object, ...]:
    """Of two houses that are alike in a fight, equal only if running from it cannot tell them apart either."""
    is_basic = "running-away" in basic_slots(house)
    stand_in = house.own.instead.get("evade" if is_basic else "flee")
    texts = [one.source.text for one in stand_in.rule.verified().reached] if stand_in else []
    played = ("basic-flee", "evade") if is_basic else ("flee",)
    # The chase's tables give the party's pace.
    tables = {table.name for name in (*played, "chase") for table in tables_used(shipped_rules()[name])}
    return (
        is_basic,
        texts,
        [dict(house.defaults.get(name, {})) for name in played],
        {name: vars(table) for name, table in house.tables.items() if name in tables},
    )


def typical_foes(party: Sequence[Character], monsters: Sequence[Monster]) -> Iterator[tuple[str, Monster]]:
    """Of each kind, about as many Hit Dice as the party has levels."""
    levels = sum(max(1, one.level) for one in party)
    for monster in monsters:
        yield (
            str(min(30, max(1, round(levels / max(1.0, float(HitDice.from_input(monster.hit_dice).dice)))))),
            monster,
        )


def differences(
    before: Situation, after: Situation, monsters: Sequence[Monster], limits: Limits, usual: int
) -> list[Difference]:
    """Of fighting to the end or, if only that would differ, of running at once. It is empty if neither would.

    Only a fault of the rules as they now are is an error.
    """
    plan: Plan = "fight"

    def fought(situation: Situation, number: str, monster: Monster) -> Outlook:
        meeting = situation._replace(kinds=[(number, monster)])
        return outlook(meeting, plan, endings(meeting, None, 0, limits, usual, [plan])[plan])

    fight, flight = in_a_fight(after.house), in_a_flight(after.house)
    with suppress(InputError):
        if in_a_fight(before.house) == fight:
            plan = "run-now"
            if in_a_flight(before.house) == flight:
                return []
    found = []
    for number, monster in typical_foes(after.party, monsters):
        was = None
        with suppress(InputError):
            was = fought(before, number, monster)
        foes = f"{number} \u00d7 {monster.name}" if number != "1" else monster.name
        found.append(Difference(foes, was, fought(after, number, monster)))
    return found
