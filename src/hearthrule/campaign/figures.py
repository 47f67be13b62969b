"""What a character's sheet comes to under the group's rules."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple
from unicodedata import normalize

from hearthrule.campaign.ledger import key_of
from hearthrule.campaign.play import Play
from hearthrule.campaign.state import Character
from hearthrule.engine.rule.kinds import Parsed, Unfit
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError, inside, quote
from hearthrule.readers.character_sheet import CharacterSheet
from hearthrule.rulebook.casting import spell_slots
from hearthrule.rulebook.characters import ABILITIES, ARMOURS, CLASSES, WEAPONS
from hearthrule.rulebook.chases import Skill, running_speed
from hearthrule.rulebook.fighters import damage_notation, fighter, weapon_dice


class Arms(NamedTuple):
    to_hit: int
    attacks: int
    damage: str


def modifier(play: Play, score: int) -> int:
    return ABILITIES(play.dice)[score].modifier


def arms(play: Play, one: Character) -> Arms:
    """A missile takes Dexterity to hit, and adds nothing to damage."""
    dice = play.dice
    is_missile = one.weapon in WEAPONS(dice) and "missile" in WEAPONS(dice)[one.weapon].traits
    strength = 10 if is_missile else one.strength
    aim = one.hindrance("attack") + modifier(play, one.dexterity) * is_missile
    trade = CLASSES(dice)[one.character_class]
    if trade.fights:
        stats = fighter(dice, one.level, strength=strength, magic=one.magic, weapon=one.weapon)
        return Arms(stats.to_hit + aim, stats.attacks, stats.damage)
    damage, edge = weapon_dice(dice, one.weapon)
    flat = modifier(play, strength) + one.magic
    return Arms(
        trade.to_hit[min(one.level, len(trade.to_hit)) - 1] + edge + flat + aim,
        1,
        damage_notation(damage, flat),
    )


def full_slots(play: Play, one: Character) -> tuple[int, ...]:
    caster = CLASSES(play.dice)[one.character_class].casts
    return spell_slots(play.dice, caster, one.level, one.wisdom).slots if caster else ()


def next_level_at(play: Play, one: Character) -> int | None:
    steps = CLASSES(play.dice)[one.character_class].xp
    return steps[one.level - 1] if one.level <= len(steps) else None


def ready_to_rise(play: Play, party: Iterable[Character]) -> list[str]:
    """Those who have the experience for a new level."""
    return [one.name for one in party if one.xp >= (next_level_at(play, one) or one.xp + 1)]


def chase_speed(play: Play, one: Character) -> int:
    return running_speed(play.dice, one.name, one.pace if one.can_act else 0, one.mount, one.barding, "none")


def spell_of(entry: str) -> tuple[str, int]:
    """`Sleep 1`, or a bare name for a spell of the first level."""
    found = re.fullmatch(r"(.*\S)\s+\(?([1-9])\)?", entry.strip())
    return (found[1], int(found[2])) if found else (entry.strip(), 1)


def by_armour(play: Play, armour: str, shield: int, dexterity: int) -> tuple[int, int]:
    """The armour class and speed that follow from what is worn."""
    worn = ARMOURS(play.dice)[armour]
    return worn.ac + shield + modifier(play, dexterity), worn.speed


def new_character(play: Play, sheet: CharacterSheet, place: int) -> Character:
    """Fill in what the sheet leaves out, and check its names against the group's tables."""
    dice, name = play.dice, " ".join(normalize("NFC", sheet.name).split())
    if not 1 <= len(name) <= 60 or re.search("[,;]", name) or not name.strip("-_ "):
        raise InputError(f"A name has 1 to 60 characters, with no comma or semicolon, unlike {quote(name)}.")
    with inside(name):
        trade = CLASSES(dice)[sheet.character_class]
        if sheet.level > len(trade.xp) + 1:
            raise InputError(f"A {trade.name} stops at level {len(trade.xp) + 1}.")
        armour = _armour_name(dice, sheet.armour)
        ac, speed = by_armour(play, armour, sheet.shield, sheet.dexterity)
        mean_hp = max(1, (trade.hit_die + 2) // 2 + modifier(play, sheet.constitution)) * min(9, sheet.level)
        max_hp = sheet.max_hp or max(sheet.hp or 0, 0) or mean_hp + trade.hp_past_9 * max(0, sheet.level - 9)
        if (sheet.hp or 0) > max_hp:
            raise InputError(f"hp is {sheet.hp}, which is more than max_hp, {max_hp}.")
        filled: dict[str, Any] = {
            "name": name,
            "character_class": trade.name,
            "armour": armour,
            "hp": max_hp if sheet.hp is None else max(0, sheet.hp),
            "max_hp": max_hp,
            "ac": ac if sheet.ac is None else sheet.ac,
            "speed": speed if sheet.speed is None else sheet.speed,
            "perception": modifier(play, sheet.wisdom) if sheet.perception is None else sheet.perception,
            "xp": (0, *trade.xp)[sheet.level - 1] if sheet.xp is None else sheet.xp,
            "pool": sheet.level if sheet.pool is None else sheet.pool,
            "skills": tuple(map(_skill, sheet.skills)),
            "spells": tuple("{} {}".format(*spell_of(entry)) for entry in sheet.spells),
        }
        one = Character(
            place=place, **{field: getattr(sheet, field) for field in sheet.__struct_fields__} | filled
        )
        check(play, one)
        one.slots = full_slots(play, one)
    return one


def check(play: Play, one: Character) -> None:
    """Raise now whatever play would raise later."""
    if key_of(one.barding) != "none" and key_of(one.mount) in ("", "none"):
        raise InputError("barding needs a mount. Give one, or set the barding to none.")
    arms(play, one)
    chase_speed(play, one)
    full_slots(play, one)
    by_armour(play, one.armour, one.shield, one.dexterity)


def _armour_name(dice: Dice, typed: str) -> str:
    bare = re.sub(r"\s*(mail|armou?r)?\W*$", "", typed.lower()) or typed
    return ARMOURS(dice)[
        typed if typed in ARMOURS(dice) else "none" if bare in ("", "no", "-") else bare
    ].name


def _skill(entry: str) -> str:
    try:
        skill = Parsed(Skill).read(entry)
    except Unfit:
        skill = Skill()
    if not skill.name:
        raise InputError(f"A skill is a name and a modifier, such as Ride +6, not {quote(entry)}.")
    return str(skill)
