"""Writes the monsters of a 5e-bits or Open5e file as stat blocks, which are then read like any other."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct

from hearthrule.errors import InputError
from hearthrule.readers.character_sheet import SCORES
from hearthrule.readers.monsters.fifth_actions import IS_ATTACK

_SECTIONS = ("special_abilities", "actions", "bonus_actions", "reactions", "legendary_actions")
_OTHER_LAYOUT = (
    "It is in a layout that is not read, such as that of Open5e's version 2. "
    "Use a 5e-bits file or Open5e's version 1, or paste the stat block."
)


class _Named(Struct):
    name: str


class _Armour(Struct):
    value: int
    type: str = ""


class _Proficiency(Struct):
    value: int
    proficiency: _Named


class _Damage(Struct):
    damage_dice: str = ""


class _Action(Struct):
    name: str
    desc: str = ""
    attack_bonus: int | None = None
    damage: list[_Damage] = []


class _Block(Struct):
    name: str
    armor_class: list[_Armour] | int
    speed: dict[str, str | bool | int]
    dexterity: int
    wisdom: int
    constitution: int = 10
    hit_points: int | None = None
    hit_points_roll: str = ""
    hit_dice: str = ""
    proficiencies: list[_Proficiency] = []
    skills: dict[str, int] = {}
    perception: int | None = None
    challenge_rating: str | float = ""
    xp: int | None = None


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*[\[\]{]|\{\s*["}])', text))


def json_entries(text: str) -> list[Any]:
    """Nothing at all if the JSON is about something other than monsters."""
    try:
        try:
            data = msgspec.json.decode(text)
        except msgspec.DecodeError:
            data = msgspec.json.Decoder().decode_lines(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"It is damaged or cut short, so save or download it again ({error}).") from None
    if not re.search('"(?:armor_class|hit_points|hit_points_roll)"', text):
        return []
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        data = lists[0] if len(lists) == 1 and not data.keys() & {"armor_class", "hit_points"} else [data]
    return [entry.get("fields", entry) if isinstance(entry, dict) else entry for entry in data]


def as_block(entry: Any) -> str:
    if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
        raise InputError("It is not a monster with a name.")
    if entry.keys() & {"ability_scores", "ability_score_dexterity"}:
        raise InputError(_OTHER_LAYOUT)
    try:
        # Open5e's database keeps its lists as JSON inside text.
        entry = entry | {
            key[:-5]: json.loads(text) for key, text in entry.items() if key.endswith("_json") and text
        }
        entry = {key: value for key, value in entry.items() if value not in (None, "")}
        lines = [*_figures(msgspec.convert(entry, _Block, strict=False), entry), *_wording(entry)]
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"It is not laid out as a 5e-bits or Open5e monster: {error}.") from None
    return "\n".join(" ".join(line.split()) for line in lines if line) + "\n"


def _figures(block: _Block, entry: dict[str, Any]) -> Iterator[str]:
    yield f"# {block.name}"
    armours = [_Armour(block.armor_class)] if isinstance(block.armor_class, int) else block.armor_class
    if not armours:
        raise ValueError("its armor_class is empty")
    yield f"Armor Class {armours[0].value}" + "".join(f", or {one.value} ({one.type})" for one in armours[1:])
    dice = block.hit_points_roll or block.hit_dice
    # `hit_dice` may lack the Constitution bonus. The printed average then shows whether this is right.
    if not block.hit_points_roll and (bare := re.fullmatch("([0-9]{1,3})d[0-9]+", dice)):
        dice += f"{int(bare[1]) * ((block.constitution - 10) // 2):+}".removeprefix("+0")
    yield (
        f"Hit Points {block.hit_points} ({dice})"
        if dice and block.hit_points
        else f"Hit Points {block.hit_points_roll or block.hit_points}"
    )
    rates = {mode: rate for mode, rate in block.speed.items() if not isinstance(rate, bool)}
    yield "Speed " + ", ".join(
        f"({rate})"
        if mode == "notes"
        else f"{mode.removeprefix('walk')} {rate}{' ft.' if str(rate).isdigit() else ''}"
        for mode, rate in rates.items()
    )
    scores = {name: msgspec.convert(entry[name], int, strict=False) for name in SCORES if name in entry}
    yield " ".join(f"{ability[:3].upper()} {score}" for ability, score in scores.items())
    skills = {"perception": block.perception} if block.perception is not None else {}
    skills |= {name.lower(): bonus for name, bonus in block.skills.items()}
    skills |= {
        one.proficiency.name[7:].lower(): one.value
        for one in block.proficiencies
        if one.proficiency.name.startswith("Skill: ")
    }
    if skills:
        yield "Skills " + ", ".join(f"{name.title()} {bonus:+}" for name, bonus in skills.items())
    rating = block.challenge_rating
    if rating != "":
        yield f"Challenge {Fraction(rating) if re.fullmatch(r'[0-9]{1,2}[.][0-9]{1,3}', str(rating)) else rating}"
    if block.xp is not None:
        yield f"XP {block.xp}"


def _wording(entry: dict[str, Any]) -> Iterator[str]:
    for section in _SECTIONS:
        if actions := msgspec.convert(entry.get(section, []), list[_Action], strict=False):
            yield "Traits" if section == "special_abilities" else section.replace("_", " ").title()
        for action in actions:
            # The wording comes first, because `damage` also lists what only a failed save deals.
            if action.attack_bonus is not None and action.damage and not IS_ATTACK.search(action.desc):
                dice = " plus ".join(f"{part.damage_dice} damage" for part in action.damage)
                action.desc = f"{action.attack_bonus:+} to hit. Hit: {dice}. {action.desc}"
            yield f"{action.name}. {action.desc}"
