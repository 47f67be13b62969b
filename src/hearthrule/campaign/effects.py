"""What harm and time do to creatures. Several actions lead to each of these."""

import re

from hearthrule.campaign.play import Play
from hearthrule.campaign.state import ROUNDS_IN, Character, Condition, Creature
from hearthrule.errors import InputError, plural
from hearthrule.rulebook.harm import (
    INJURIES,
    POISONS,
    Hindrance,
    energy_drain,
    grievous_injury,
    oil,
    poison,
)
from hearthrule.rulebook.monsters import HitDice

_QUALIFIED = re.compile(r"[0-9]|\b(?:two|three|double|save|if|unless|no)\b")


def refuse_dead(one: Creature) -> None:
    if one.dead:
        raise InputError(f"{one.name} is dead. To take that back, undo it, or heal with revive.")


def hurt(play: Play, one: Creature, amount: int) -> str:
    """A foe dies at 0 hit points. A character takes a grievous injury there, and at each later hit."""
    one.hp = max(0, one.hp - amount)
    if one.hp or not amount:
        return f"{one.name} takes {amount}, and has {one.hp} left."
    if isinstance(one, Character):
        return f"{one.name} takes {amount}, and is down. {injure(play, one)}"
    one.dead, one.burning = True, 0
    return f"{one.name} takes {amount}, and falls."


def injure(play: Play, one: Character) -> str:
    injury = play.roll(grievous_injury, f"{one.name} injury", earlier=min(100, one.wounds))
    one.wounds += 1
    row = next((row for row in INJURIES(play.dice).rows if row.injury.lower() == injury.injury.lower()), None)
    until = (
        None
        if injury.lasts or injury.kills
        else play.world.clock + max(1, row.days if row else 7) * ROUNDS_IN["day"]
    )
    one.conditions.append(_condition(injury.injury, "injury", until, row))
    if injury.kills:
        one.dead, one.burning = True, 0
    return str(injury)


def revive(play: Play, one: Creature) -> None:
    """The wound that killed goes, and so does whatever ran its course meanwhile."""
    fatal = {row.injury for row in INJURIES(play.dice).rows if row.kills}
    one.dead = False
    one.conditions = [
        each
        for each in one.conditions
        if each.name not in fatal and (each.until is None or each.until > play.world.clock)
    ]


def drain(play: Play, one: Character, dice: int | None = None) -> str:
    dice = dice or play.setting(energy_drain, "drain")
    was_empty = not one.pool
    one.pool = play.roll(energy_drain, one.name, pool=min(100, one.pool), drain=dice).pool
    if was_empty and dice:
        return f"{one.name} has no Hit Dice left to drain. {injure(play, one)}"
    return f"{one.name} is drained, and has {plural(one.pool, 'Hit Die', 'Hit Dice')} left."


def envenom(play: Play, one: Creature, kind: str, bonus: int = 0) -> str:
    score = one.constitution if isinstance(one, Character) else 10
    bonus += one.hindrance("saves") + play.setting(poison, "bonus")
    found = play.roll(
        poison,
        f"{one.name} poison",
        ("saved", "resists"),
        kind=kind,
        level=save_level(one),
        score=score,
        bonus=bonus,
    )
    if found.saved:
        return f"{one.name} shakes off the poison."
    row = POISONS(play.dice)[kind]
    name = found.effect or row.effect
    unit = found.unit or row.unit
    until = play.world.clock + (found.duration or 1) * ROUNDS_IN[unit] if unit in ROUNDS_IN else None
    # A second dose does not stack: the longer one stands.
    ends = [until, *(other.until for other in one.conditions if other.name == name)]
    one.conditions = [other for other in one.conditions if other.name != name]
    one.conditions.append(_condition(name, "poison", None if None in ends else max(filter(None, ends)), row))
    return f"{one.name} is {name} " + (
        f"for {plural(found.duration or 1, unit)}." if until else "until cured."
    )


def special_effect(play: Play, one: Character, special: str) -> str:
    """What a monster's hit does besides damage, if the rules know it."""
    words = special.lower()
    if re.search(r"\b(energy|level|life) drain", words):
        # A drain with any other number or a condition is for the game master.
        counted = re.search(r"(?<![-\w])([1-9]) levels?\b", words)
        if not _QUALIFIED.search(words.replace(counted[0], "") if counted else words):
            levels = int(counted[1]) if counted else 1
            return drain(play, one, min(100, levels * play.setting(energy_drain, "drain")))
    for name in POISONS(play.dice).names:
        if name.lower() in words:
            return envenom(play, one, name)
    return f"Settle the rest yourself, for {one.name}: {special.rstrip('.')}."


def save_level(one: Creature) -> int:
    """A monster saves as a character of its Hit Dice."""
    return one.level if isinstance(one, Character) else min(36, max(1, int(hit_dice_of(one).dice)))


def hit_dice_of(one: Creature) -> HitDice:
    return HitDice.from_input(getattr(one, "hit_dice", "") or min(100, max(1, round(one.max_hp / 4.5))))


def burn(play: Play, one: Creature) -> str:
    one.burning -= 1
    return hurt(play, one, play.roll(oil, f"{one.name} fire", rounds=1).damage)


def pass_time(play: Play, rounds: int) -> list[str]:
    """Move the clock on. Fires burn, and whatever has run its course ends."""
    news = []
    creatures: list[Creature] = [*play.party, *play.foes]
    for one in creatures:
        for _ in range(min(rounds, one.burning)):
            if one.burning:
                news.append(_burn_on(play, one))
    play.world.clock += rounds
    for one in creatures:
        over = [each for each in one.conditions if each.until is not None and each.until <= play.world.clock]
        if over and not one.dead:
            one.conditions = [each for each in one.conditions if each not in over]
            news += [f"Over for {one.name}: {each.name}." for each in over]
    return news


def _burn_on(play: Play, one: Creature) -> str:
    douse = play.setting(oil, "douse")
    if douse is not None and one.can_act and play.total("d20", f"{one.name} dousing") >= douse:
        one.burning = 0
        return f"{one.name} puts out the flames."
    return f"The oil burns. {burn(play, one)}"


def _condition(name: str, kind: str, until: int | None, row: Hindrance | None) -> Condition:
    hindrance = {field: getattr(row or Hindrance(), field) for field in Hindrance.__struct_fields__}
    return Condition(name=name, kind="poison" if kind == "poison" else "injury", until=until, **hindrance)
