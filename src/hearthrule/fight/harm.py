"""What harm and time do to creatures. Each function gives a sentence on what it did."""

import re
from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from hearthrule.engine.rule.house import House
from hearthrule.errors import InputError, plural
from hearthrule.fight.combat_stats import save_level
from hearthrule.fight.events import happen
from hearthrule.fight.field import Field, setting
from hearthrule.fight.records import ROUNDS_IN, Character, Condition, Creature, key_of
from hearthrule.fight.saves import resists_poison
from hearthrule.fight.sheet import slots_after
from hearthrule.rulebook.basic import basic_oil
from hearthrule.rulebook.basic_characters import basic_drain
from hearthrule.rulebook.characters import CLASSES
from hearthrule.rulebook.harm import (
    INJURIES,
    POISONS,
    Damage,
    Hindrance,
    HitDicePool,
    Injury,
    InjuryRow,
    Poisoning,
    drains_life,
    duration_of,
    energy_drain,
    grievous_injury,
    is_doused,
    oil,
    poison,
)
from hearthrule.rulebook.slots import basic_rolls, basic_slots

_QUALIFIED = re.compile(r"[0-9]|\b(?:two|three|double|save|if|unless|no)\b")
_SAVE_OR_DIE = re.compile(r"(?=.*poison)(?:\b(?:poison(?:ous)?|save|vs|against|or|die|death|deadly)\b|\W)+")


def hurt(field: Field, one: Creature, amount: int) -> str:
    """A foe dies at 0 hit points. So may a character, or else they are injured there, and at each later hit."""
    if one.hp > amount or not amount:
        one.hp -= amount
        return f"{one.name} takes {amount}, and has {one.hp} left."
    was_up, excess, one.hp = one.hp, amount - one.hp, 0
    if isinstance(one, Character):
        if was_up and "a character drops" in field.house.own.events:
            field.say(f"{one.name} drops to 0 hit points.")
            happen(field, "a character drops", one.name, "", excess)
        if not (one.hp or one.dead) and "zero-hp" in basic_rolls(field.house):
            return slay(one, f"takes {amount}, and dies")
        injury = "" if one.hp or one.dead else injure(field, one, excess)
        # A rule of the group's own may have killed or healed them, and is in the account already.
        if one.dead and not injury:
            return f"{one.name} takes {amount}, and never gets up."
        fall = " and drops, but is up again" if one.hp else ", and is down"
        return f"{one.name} takes {amount}{fall}. {injury}".rstrip()
    return slay(one, f"takes {amount}, and falls")


def heal(one: Creature, amount: int) -> str:
    one.hp = min(one.max_hp, one.hp + amount)
    if one.hp and isinstance(one, Character):
        one.wounds = 0
    return f"{one.name} has {one.hp} of {one.max_hp} hit points."


def injure(field: Field, one: Character, excess: int = 0) -> str:
    """A rule of the group's own may do the harm itself, and give no injury."""
    if "zero-hp" in basic_rolls(field.house):
        return slay(one, "dies")
    handed = {"excess": excess} if "grievous-injury" in field.house.own.instead else {}
    injury: Injury | None = field.by(
        grievous_injury, one.name, "injury", earlier=min(100, one.wounds), **handed
    )
    one.wounds += not (handed and one.hp)
    if injury is None:
        return ""
    row = _injuries(field.house).get(injury.injury.lower())
    days = max(1, row.days if row else 7)
    until = None if injury.lasts or injury.kills else field.world.clock + days * ROUNDS_IN["day"]
    one.conditions = [
        *one.conditions,
        Condition(name=injury.injury, kind="injury", until=until, **_hindrance(row)),
    ]
    if injury.kills:
        one.dead, one.burning = True, 0
    return str(injury)


def revive(field: Field, one: Creature) -> None:
    """The wound that killed goes, and so does whatever ran its course meanwhile."""
    fatal = {row.injury for row in INJURIES.under(field.house).rows if row.kills}
    one.dead = False
    one.conditions = [
        each
        for each in one.conditions
        if each.name not in fatal and (each.until is None or each.until > field.world.clock)
    ]


def drain(field: Field, one: Character, dice: int | None = None) -> str:
    dice, pool = dice or setting(field.house, energy_drain, "drain"), min(100, one.pool)
    left: HitDicePool | None = field.by(energy_drain, one.name, pool=pool, drain=dice)
    if left is None:
        return f"{one.name} is drained."
    one.pool = left.pool
    if drains_life(pool, dice):
        return f"{one.name} has no Hit Dice left to drain. {injure(field, one)}"
    return f"{one.name} is drained, and has {plural(one.pool, 'Hit Die', 'Hit Dice')} left."


def drain_levels(field: Field, one: Character, levels: int) -> str:
    """There is no pool on Basic's path, so to a rule of the group's own the pool is the character's levels."""
    if "drain" not in basic_rolls(field.house):
        held = min(100, max(1, one.level))
        kept: HitDicePool | None = field.by(energy_drain, one.name, pool=held, drain=levels)
        if kept is None:
            return f"{one.name} is drained."
        if (levels := held - kept.pool) < 1:
            return f"{one.name} loses no level."
    left = field.by(basic_drain, one.name, level=one.level, max_hp=one.max_hp, levels=levels)
    if left.level < 1:
        return slay(one, "is drained of the last level, and dies to rise undead")
    old, lost = copy(one), max(0, min(left.hp_lost, one.max_hp - 1))
    one.level = min(one.level, left.level)
    one.max_hp, one.hp = one.max_hp - lost, max(min(1, one.hp), one.hp - lost)
    steps = (0, *CLASSES.under(field.house)[one.character_class].xp)[one.level - 1 : one.level + 1]
    one.xp = min(one.xp, sum(steps) // len(steps)) if steps else one.xp
    one.pool, one.slots = min(one.pool, one.level), slots_after(field.house, old, one)
    return f"{one.name} is drained to level {one.level}, and has {one.hp} of {one.max_hp} hit points."


def slay(one: Creature, words: str) -> str:
    one.hp, one.dead, one.burning = 0, True, 0
    return f"{one.name} {words}."


def _poisoning(field: Field, one: Creature, kind: str, bonus: int) -> Poisoning:
    house, basic = field.house, basic_slots(field.house)
    is_own = "poison" in house.own.instead
    if "poison" in basic_rolls(house):
        return Poisoning(resists_poison(field, one, bonus), None, None, None)
    named = {} if "poison" in basic else {"kind": kind}
    bonus += setting(house, poison, "bonus") if named else 0
    if ("saves" in basic or "save" in house.own.instead) and not is_own:
        bonus += POISONS.under(house)[kind].save_bonus
        return Poisoning(resists_poison(field, one, bonus), None, None, None)
    return field.by(
        poison,
        one.name,
        "poison",
        ("saved", "resists"),
        **named,
        level=save_level(one),
        score=one.constitution if isinstance(one, Character) else 10,
        bonus=bonus + one.hindrance("saves"),
    )


def envenom(field: Field, one: Creature, kind: str, bonus: int = 0) -> str:
    """On Basic's path a failed save kills, unless a rule of the group's own gives another effect."""
    found = _poisoning(field, one, kind, bonus)
    if found.saved:
        return f"{one.name} shakes off the poison."
    if "poison" not in basic_slots(field.house):
        # A ruling may say no more than that the save failed.
        row = POISONS.under(field.house)[kind]
        name, unit = found.effect or row.effect, found.unit or row.unit
        duration = (found.duration or duration_of(field, one.name, row) or 1) if unit in ROUNDS_IN else 0
        return _poisoned(field, one, name, duration, unit, row)
    if found.effect and "poison" in field.house.own.instead:
        duration = (found.duration or 1) if found.unit in ROUNDS_IN else 0
        return _poisoned(field, one, found.effect, duration, found.unit or "", None)
    return slay(one, "dies of the poison")


def _poisoned(field: Field, one: Creature, name: str, duration: int, unit: str, row: Hindrance | None) -> str:
    until = field.world.clock + duration * ROUNDS_IN[unit] if duration else None
    impose(one, Condition(name=name, kind="poison", until=until, **_hindrance(row)))
    return f"{one.name} is {name} " + (f"for {plural(duration, unit)}." if duration else "until cured.")


def condition_name(typed: str) -> str:
    if not 1 <= len(name := typed.strip()) <= 60:
        raise InputError("A condition's name has 1 to 60 characters.")
    return name


def impose(one: Creature, new: Condition) -> int | None:
    """It takes the place of one of the same name, and the longer time stands. It gives the end of that time."""
    old = [each for each in one.conditions if key_of(each.name) == key_of(new.name)]
    ends = [each.until for each in (new, *old)]
    until = None if None in ends else max(filter(None, ends))
    one.conditions = [*(each for each in one.conditions if each not in old), replace(new, until=until)]
    return until


def special_effect(field: Field, one: Character, special: str) -> str:
    """What a monster's hit does besides damage, if the rules know it."""
    match known_special(field.house, special):
        case int(levels) if "drain" in basic_slots(field.house):
            return drain_levels(field, one, levels)
        case int(levels):
            return drain(field, one, min(100, levels * setting(field.house, energy_drain, "drain")))
        case str(kind):
            return envenom(field, one, kind)
    return f"Settle the rest yourself, for {one.name}: {special.rstrip('.')}."


@lru_cache(maxsize=1024)
def known_special(house: House, special: str) -> int | str | None:
    """From a stat block's words: the levels that it drains, or the name of its poison."""
    words = special.lower()
    if re.search(r"\b(energy|level|life) drain", words):
        # A drain with any other number or a condition is for the game master.
        counted = re.search(r"(?<![-\w])([1-9]) levels?\b", words)
        if not _QUALIFIED.search(words.replace(counted[0], "") if counted else words):
            return int(counted[1]) if counted else 1
    if "poison" in basic_slots(house) and _SAVE_OR_DIE.fullmatch(words[:200]) and len(words) <= 200:
        return "poison"
    return next((name for name in POISONS.under(house).names if name.lower() in words), None)


def oil_rule(house: House) -> Callable[..., Damage]:
    return basic_oil if "oil" in basic_slots(house) else oil


def burn(field: Field, one: Creature) -> str:
    one.burning -= 1
    rule = basic_oil if "oil" in basic_rolls(field.house) else oil
    each_round = setting(field.house, oil_rule(field.house), "burn")
    return hurt(field, one, field.by(rule, one.name, "fire", rounds=1, burn=each_round).damage)


def pass_time(field: Field, rounds: int) -> list[str]:
    """Move the clock on. Fires burn, and whatever has run its course ends."""
    news = []
    troubled: list[Creature] = [one for one in (*field.party, *field.foes) if one.burning or one.conditions]
    for one in troubled:
        for _ in range(min(rounds, one.burning)):
            if one.burning:
                news.append(_burn_on(field, one))
    clock = field.world.clock = field.world.clock + rounds
    for one in troubled:
        over = [each for each in one.conditions if each.until is not None and each.until <= clock]
        if over and not one.dead:
            one.conditions = [each for each in one.conditions if each not in over]
            news += [f"Over for {one.name}: {each.name}." for each in over]
    return news


def _burn_on(field: Field, one: Creature) -> str:
    douse = None if "oil" in basic_slots(field.house) else setting(field.house, oil, "douse")
    if one.can_act and is_doused(field, one.name, douse):
        one.burning = 0
        return f"{one.name} puts out the flames."
    return f"The oil burns. {burn(field, one)}"


@lru_cache(maxsize=16)
def _injuries(house: House) -> dict[str, InjuryRow]:
    return {row.injury.lower(): row for row in reversed(INJURIES.under(house).rows)}


@lru_cache(maxsize=256)
def _hindrance(row: Hindrance | None) -> dict[str, Any]:
    return {name: getattr(row or Hindrance(), name) for name in Hindrance.__struct_fields__}
