"""The start of a fight: the foes' numbers and hit points, and who is surprised."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from hearthrule.errors import InputError, listing
from hearthrule.fight.combat_stats import hit_dice_of
from hearthrule.fight.field import Field, setting
from hearthrule.fight.records import MAX_CREATURES, Alertness, Character, Encounter, Foe, Kinds, key_of
from hearthrule.readers.monsters.stats import Monster
from hearthrule.rulebook.basic import BasicSurprise, basic_surprise
from hearthrule.rulebook.slots import basic_rolls
from hearthrule.rulebook.surprises import Surprise, Watcher, surprise

_SHOWN = ("surprised=party", "the party is surprised")


def muster(field: Field, kinds: Kinds) -> dict[Monster, int]:
    """Roll the foes' numbers and hit points, and put them in the field beside any that are there."""
    counts: dict[Monster, int] = {}
    for number, monster in kinds:
        count = field.total(number, monster.name, "number", 0 if number.isdecimal() else 1) if number else 1
        if not count:
            raise InputError(f"There must be at least one {monster.name}.")
        counts[monster] = counts.get(monster, 0) + count
    field.world.sighted = None
    present = tuple([one.name for one in (*field.party, *field.foes)])
    if sum(counts.values()) + sum(not one.dead for one in field.party) + len(field.foes) > MAX_CREATURES:
        raise InputError(f"That is past the limit of {MAX_CREATURES} creatures in an encounter.")
    for monster, hp, blank in _blanks(tuple(counts.items()), present, tuple(one.kind for one in field.foes)):
        foe = replace(blank)
        foe.hp = foe.max_hp = field.total(hp, foe.name, "hit points", 1)
        if foe.hp < 1:
            raise InputError(f"{foe.name} must have at least 1 hit point.", parameter="total")
        if monster.xp is None and not monster.hit_dice:
            foe.xp = _worth(foe)
        foe.conditions = []
        field.enlist(foe)
    return counts


@lru_cache(maxsize=512)
def _blanks(
    counts: tuple[tuple[Monster, int], ...], present: tuple[str, ...], kinds: tuple[str, ...]
) -> list[tuple[Monster, str, Foe]]:
    """Each foe, with its hit points yet to be rolled. `kinds` are those of the foes who are here already."""
    taken, blanks, place = set(map(key_of, present)), [], len(kinds)
    for monster, count in counts:
        shared = {
            name: getattr(monster, name)
            for name in ("ac", "speed", "perception", "hit_dice", "attacks", "morale")
        }
        for number, name in enumerate(_names(monster, count, taken), kinds.count(monster.name)):
            place += 1
            foe = Foe(name=name, place=place, hp=1, max_hp=1, kind=monster.name, xp=monster.xp or 0, **shared)
            foe.xp = _worth(foe) if monster.xp is None else foe.xp
            blanks.append((monster, monster.hp_of(number), foe))
    return blanks


def _names(monster: Monster, count: int, taken: set[str]) -> Iterator[str]:
    # A comma would part the name in two wherever several foes can be named.
    stem = " ".join(re.sub("[,;]", " ", monster.name).split())
    is_alone = count == 1 and taken.isdisjoint({key_of(stem), key_of(f"{stem} 1")})
    numbered = (f"{stem} {number}" for number in range(1, 2 * MAX_CREATURES + 2))
    for _ in range(count):
        name = stem if is_alone else next(name for name in numbered if key_of(name) not in taken)
        taken.add(key_of(name))
        yield name


def _worth(foe: Foe) -> int:
    dice = hit_dice_of(foe).dice
    return round(5 * dice * (dice + 1))


def _state(field: Field, one: Character) -> Alertness:
    return (
        "asleep"
        if not one.can_act
        else "relaxed"
        if "alertness" in basic_rolls(field.house)
        else one.alertness
    )


def lookouts(field: Field, bonus: int = 0) -> tuple[Watcher, ...]:
    """A meeting wakes the sleepers, once it has caught them."""
    watchers = []
    for one in field.party:
        if not one.dead:
            state = _state(field, one)
            watchers.append(Watcher(one.perception + one.hindrance("perception") + bonus, state, one.name))
            one.alertness = "relaxed" if one.alertness == "asleep" else one.alertness
    return tuple(watchers)


def groups(counts: Mapping[Monster, int], state: Alertness) -> tuple[Watcher, ...]:
    return tuple([Watcher(one.perception, state, one.name, count) for one, count in counts.items()])


def meet(
    field: Field, kinds: Kinds, state: Alertness = "relaxed", tracker: bool = False, bonus: int = 0
) -> Surprise | BasicSurprise:
    monsters = muster(field, kinds)
    if "surprise" in basic_rolls(field.house):
        return meet_by_the_book(field, state, tracker, bonus)
    foes = groups(monsters, state)
    party, terrain = lookouts(field, bonus), field.world.terrain
    totals: Mapping[str, int] = {}
    if (
        setting(field.house, surprise, "alone")
        and len(party) + len(foes) > 2
        and "surprise" not in field.house.own.instead
    ):
        met, totals = field.each_by(surprise, _SHOWN, party=party, foes=foes, terrain=terrain)
    else:
        met = field.by(surprise, "", "", _SHOWN, party=party, foes=foes, terrain=terrain)
    encounter = Encounter(distance=met.distance, tracker=tracker)
    field.begin(encounter)
    if met.surprised != "nobody":
        encounter.to_act = ["foes" if met.surprised == "party" else "party"]
    losing = encounter.acted if encounter.to_act else encounter.late
    if met.party_surprised and met.surprised != "party":
        losing += sorted(_slowest(party, met.party_surprised, totals))
    if met.foes_surprised and met.surprised != "foes":
        slowest = set(_slowest(foes, met.foes_surprised, totals))
        losing += sorted(one.name for one in field.foes if one.kind in slowest)
    return met


def meet_by_the_book(
    field: Field, state: Alertness, tracker: bool, bonus: int, is_hidden: bool = False
) -> BasicSurprise:
    """Basic's surprise, for foes who are mustered. `is_hidden` is for a party that lies in wait."""
    states = {one.state for one in lookouts(field)}
    ours = setting(field.house, basic_surprise, "party_in_6") - bonus - ("alert" in states)
    theirs = setting(field.house, basic_surprise, "foes_in_6")
    met = field.by(
        basic_surprise,
        "",
        "",
        _SHOWN,
        party_in_6=6 if states == {"asleep"} else 0 if is_hidden else min(6, max(0, ours)),
        foes_in_6={"alert": 0, "distracted": min(6, theirs + 1), "asleep": 6}.get(state, theirs),
        terrain=field.world.terrain,
    )
    field.begin(encounter := Encounter(distance=met.distance, tracker=tracker))
    if met.surprised in ("party", "foes"):
        encounter.to_act = ["foes" if met.surprised == "party" else "party"]
    return met


def join(field: Field, kinds: Kinds) -> str:
    encounter, present = field.encounter, len(field.foes)
    if encounter.escaped:
        raise InputError("The party has got away. Meet the new foes instead.")
    muster(field, kinds)
    arrivals = field.foes[present:]
    encounter.acted += [one.name for one in arrivals]
    return f"Reinforcements: {headcount(arrivals)}. They act from the next round."


def headcount(foes: Sequence[Foe]) -> str:
    kinds = [one.kind for one in foes]
    return listing(
        f"{kinds.count(kind)} \u00d7 {kind}" if kinds.count(kind) > 1 else kind
        for kind in dict.fromkeys(kinds)
    )


def _slowest(side: Sequence[Watcher], count: int, totals: Mapping[str, int]) -> Iterable[str]:
    """Those whom the rule counts as surprised are the sleepers, and then the lowest totals."""
    return [
        one.name for one in sorted(side, key=lambda one: (one.state != "asleep", totals.get(one.name, 0)))
    ][:count]
