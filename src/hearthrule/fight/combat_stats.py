"""What a combatant's sheet comes to under the group's rules."""

from functools import lru_cache
from typing import NamedTuple

from hearthrule.dice.tray import Tray
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.verbs import Dice
from hearthrule.fight.records import Character, Creature, Foe
from hearthrule.rulebook.basic_characters import basic_damage
from hearthrule.rulebook.characters import ABILITIES, CLASSES, HIRELING_TO_HIT, WEAPONS
from hearthrule.rulebook.chases import running_speed
from hearthrule.rulebook.fighters import damage_notation, fighter, weapon_dice
from hearthrule.rulebook.monsters import HitDice, monster
from hearthrule.rulebook.slots import SLOTS, basic_slots, picked


class Arms(NamedTuple):
    to_hit: int
    attacks: int
    damage: str


def quiet_dice(house: House) -> Dice:
    """For looking things up, and for the rules that roll nothing."""
    return Roller(Tray(), house, narrate=False)


def modifier(house: House, score: int) -> int:
    return ABILITIES.under(house)[score].modifier


def arms(house: House, one: Character) -> Arms:
    found = _arms(house, one.character_class, one.level, one.strength, one.dexterity, one.weapon, one.magic)
    return (
        Arms(found.to_hit + one.hindrance("attack"), found.attacks, found.damage) if one.conditions else found
    )


@lru_cache(maxsize=2048)
def _arms(
    house: House, trade: str, level: int, strength: int, dexterity: int, weapon: str, magic: int
) -> Arms:
    """A missile takes Dexterity to hit, and adds nothing to damage."""
    dice, aim = quiet_dice(house), 0
    if weapon in WEAPONS(dice) and "missile" in WEAPONS(dice)[weapon].traits:
        strength, aim = 10, modifier(house, dexterity)
    row, instead = CLASSES(dice)[trade], house.own.instead
    if "weapon" in instead and weapon in WEAPONS(dice):
        own = instead["weapon"].figured(dice, name=WEAPONS(dice)[weapon].name)
        weapon, aim = own.damage, aim + own.to_hit
    elif "weapons" in basic_slots(house) and weapon in WEAPONS(dice):
        weapon = basic_damage(dice, weapon, variable=picked(house, SLOTS["weapons"]).key != "d6")
    if row.fights and level:
        figured = instead["fighter"].figured if "fighter" in instead else fighter
        stats = figured(dice, level=level, strength=strength, magic=magic, weapon=weapon)
        return Arms(stats.to_hit + aim, stats.attacks, stats.damage)
    damage, edge = weapon_dice(dice, weapon)
    flat = modifier(house, strength) + magic
    skill = row.to_hit[min(level, len(row.to_hit)) - 1] if level else HIRELING_TO_HIT
    return Arms(skill + edge + flat + aim, 1, damage_notation(damage, flat))


def hit_dice_of(one: Creature) -> HitDice:
    return _hit_dice(_printed(one))


def foe_to_hit(house: House, foe: Foe) -> int:
    return _to_hit(house, foe.hit_dice or _printed(foe))


def save_level(one: Creature) -> int:
    """A monster saves as a character of its Hit Dice."""
    return one.level if isinstance(one, Character) else min(36, max(1, int(hit_dice_of(one).dice)))


def chase_speed(house: House, one: Character) -> int:
    return _speed(house, one.name, one.pace if one.can_act else 0, one.mount, one.barding)


def _printed(one: Creature) -> str | int:
    return getattr(one, "hit_dice", "") or min(100, max(1, round(one.max_hp / 4.5)))


_hit_dice = lru_cache(maxsize=256)(HitDice.from_input)


@lru_cache(maxsize=1024)
def _to_hit(house: House, hit_dice: str | int) -> int:
    return monster(quiet_dice(house), _hit_dice(hit_dice)).to_hit


@lru_cache(maxsize=2048)
def _speed(house: House, name: str, pace: int, mount: str, barding: str) -> int:
    return running_speed(quiet_dice(house), name, pace, mount, barding, "none")
