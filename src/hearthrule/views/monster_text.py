"""A monster in words, with every figure that play uses."""

from collections.abc import Iterable

from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.views.campaign_text import columns


def figures_of(monster: Monster) -> dict[str, str]:
    """A figure that the monster lacks says what play uses in its place."""
    return {
        "AC": str(monster.ac),
        "HP": ", ".join([*map(str, monster.listed_hp), f"then {monster.hp}"])
        if monster.listed_hp
        else monster.hp,
        "HD": monster.hit_dice or "by HP",
        "Speed": f"{monster.speed} ft",
        "Morale": "usual" if monster.morale is None else str(monster.morale),
        "XP": "by HD" if monster.xp is None else f"{monster.xp:,}",
        "Perception": f"{monster.perception:+}",
        "Stealth": f"{monster.stealth:+}",
    }


def attacks_of(monster: Monster) -> list[str]:
    return list(map(_attack, monster.attacks)) or ["No attack"]


def monsters_text(monsters: Iterable[Monster]) -> str:
    rows = [{"Name": one.name, **figures_of(one), "Attacks": "; ".join(attacks_of(one))} for one in monsters]
    return columns([list(rows[0]), *(list(row.values()) for row in rows)]) if rows else ""


def _attack(strike: Strike) -> str:
    bonus = "to hit by HD" if strike.bonus is None else f"{strike.bonus:+} to hit"
    effects = " and ".join(filter(None, [strike.damage, strike.special])) or "no damage"
    if not strike.times:
        return f"{strike.name}, no roll to hit: {effects}"
    return f"{strike.times} \u00d7 {strike.name}, {bonus}: {effects}"
