"""A saving throw, by whichever five saves the group uses."""

from hearthrule.engine.rule.verbs import Shown
from hearthrule.fight.combat_stats import hit_dice_of, save_level
from hearthrule.fight.field import Field, setting
from hearthrule.fight.records import Character, Creature
from hearthrule.rulebook.basic_characters import basic_save
from hearthrule.rulebook.characters import SAVE_SCORES, save
from hearthrule.rulebook.slots import basic_rolls, basic_slots


def saves(field: Field, one: Creature, kind: str, bonus: int, role: str, shown: Shown) -> bool:
    house, level, bonus = field.house, save_level(one), bonus + one.hindrance("saves")
    if "saves" not in basic_rolls(house):
        own = {
            "score": getattr(one, SAVE_SCORES.get(kind, "").lower(), 10),
            "shield": getattr(one, "shield", 0),
        }
        bonus += setting(house, save, "bonus")
        return field.by(save, one.name, role, shown, kind=kind, level=level, bonus=bonus, **own).saved
    if isinstance(one, Character):
        sheet = {"character_class": one.character_class, "level": min(36, one.level), "wisdom": one.wisdom}
    else:
        dice, plus = (hit_dice := hit_dice_of(one)).dice, hit_dice.plus
        is_slight = dice < 1 or (dice == 1 and plus < 0)
        sheet = {"character_class": "fighter", "level": 0 if is_slight else level, "wisdom": 10}
    bonus += setting(house, basic_save, "bonus")
    return field.by(basic_save, one.name, role, shown, kind=kind, bonus=bonus, **sheet).saved


def resists_poison(field: Field, one: Creature, bonus: int) -> bool:
    kind = "death" if "saves" in basic_slots(field.house) else "fortitude"
    return saves(field, one, kind, bonus, "poison", ("saved", "resists"))
