"""Finds monsters in the JSON of the 5e-bits database."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters import fifth_actions
from hearthrule.readers.monsters.entries import Entry, refused
from hearthrule.readers.monsters.figures import chosen_speed, dice_count, modifier, notation
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.readers.monsters.tidying import tidy

Small = Annotated[int, Meta(ge=-100, le=100)]
Unsigned = Annotated[int, Meta(ge=0, le=10**9)]


class _Named(Struct):
    name: str = ""


class _Armour(Struct):
    value: Annotated[int, Meta(ge=0, le=100)]
    type: str = ""


class _Proficiency(Struct):
    value: Small
    proficiency: _Named


class _Use(Struct):
    """An action within a multiattack, or several that are used together."""

    action_name: str = ""
    count: Small | str = 1
    items: "tuple[_Use, ...]" = ()


class _Options(Struct):
    options: tuple[_Use, ...] = ()


class _Choice(Struct):
    among: _Options = msgspec.field(name="from")


class _Damage(Struct):
    damage_dice: str = ""


class _Action(Struct):
    name: str
    desc: str | None = None
    attack_bonus: Small | None = None
    damage: tuple[_Damage, ...] | None = None
    actions: tuple[_Use, ...] | None = None
    action_options: _Choice | None = None


class _Block(Struct):
    name: str
    armor_class: Annotated[tuple[_Armour, ...], Meta(min_length=1)] | Annotated[int, Meta(ge=0, le=100)]
    speed: dict[str, str | bool | Unsigned | None]
    hit_points_roll: str | None = None
    hit_points: Unsigned | None = None
    dexterity: Small = 10
    wisdom: Small = 10
    proficiencies: tuple[_Proficiency, ...] | None = None
    xp: Unsigned | None = None
    special_abilities: tuple[_Action, ...] | None = None
    actions: Annotated[tuple[_Action, ...], Meta(max_length=100)] | None = None
    reactions: tuple[_Action, ...] | None = None
    legendary_actions: tuple[_Action, ...] | None = None


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*[\[\]{]|\{\s*["}])', text))


def find_blocks(text: str, filename: str) -> Iterator[Entry]:
    """Nothing at all if the JSON is about something other than monsters."""
    try:
        items = list(_items(text.strip()))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        yield refused(filename, f"It is damaged or cut short, so save or download it again ({error}).")
        return
    if not re.search('"(?:armor_class|hit_points|hit_points_roll)"', text):
        return
    for number, item in enumerate(items, 1):
        try:
            name = " ".join(msgspec.json.decode(item, type=_Named).name.split())
        except msgspec.DecodeError:
            name = ""
        if name:
            yield Entry(name, partial(_read, name, item))
        else:
            yield refused(f"Entry {number}", "It is not a monster with a name.")


def _items(text: str) -> Sequence[Raw]:
    if text.startswith("["):
        return msgspec.json.decode(text, type=list[Raw])
    try:
        keys = msgspec.json.decode(text, type=dict[str, Raw])
    except msgspec.DecodeError:
        return [msgspec.json.decode(line, type=Raw) for line in text.split("\n") if line.strip()]
    lists = [value for value in keys.values() if bytes(value).startswith(b"[")]
    if "armor_class" not in keys and "hit_points" not in keys and len(lists) == 1:
        return msgspec.json.decode(lists[0], type=list[Raw])
    return [Raw(text)]


def _read(name: str, item: Raw) -> list[Monster]:
    try:
        block = msgspec.json.decode(item, type=_Block, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"It is not laid out as a 5e-bits monster: {error}.") from None
    notes = []
    if isinstance(block.armor_class, int):
        ac = block.armor_class
    else:
        ac = block.armor_class[0].value
        notes += [f"Other AC: {other.value} ({other.type})." for other in block.armor_class[1:]]
    # `hit_dice` lacks the Constitution bonus, so it cannot stand in for `hit_points_roll`.
    if not (block.hit_points_roll or block.hit_points):
        raise InputError("It has neither hit_points_roll nor hit_points.")
    hp = notation(tidy(block.hit_points_roll or str(block.hit_points)), "hit points")
    speed, speed_note = chosen_speed(_modes(block))
    attacks, attack_note = _attacks(block.actions or ())
    skills = {known.proficiency.name.lower(): known.value for known in block.proficiencies or ()}
    notes += [speed_note, attack_note, *_wording(block)]
    return [
        Monster(
            name,
            ac,
            hp,
            speed,
            dice_count(hp),
            attacks,
            perception=skills.get("skill: perception", modifier(block.wisdom)),
            stealth=skills.get("skill: stealth", modifier(block.dexterity)),
            xp=block.xp,
            notes="\n".join(filter(None, notes)),
        )
    ]


def _modes(block: _Block) -> dict[str, int]:
    modes = {}
    for mode, rate in block.speed.items():
        if rate is None or isinstance(rate, bool):
            continue
        typed = re.fullmatch(r"([0-9]{1,4}) ?(?:ft\.?|feet)?", tidy(str(rate)))
        if not typed:
            raise InputError(f"Its {mode} speed must be like 30 ft., not {quote(rate)}.")
        modes[mode] = int(typed[1])
    return modes


def _attacks(actions: Sequence[_Action]) -> tuple[tuple[Strike, ...], str]:
    multiattack = next((action for action in actions if action.name.startswith("Multiattack")), None)
    attacks = [attack for action in actions if action is not multiattack and (attack := _attack(action))]
    counts = _counts(multiattack) if multiattack else None
    if multiattack and counts is None:
        counts = fifth_actions.read_multiattack(multiattack.desc or "", attacks)
    return fifth_actions.routine(attacks, counts)


def _attack(action: _Action) -> Strike | None:
    # The wording comes first, because `damage` also lists what only a failed save or a later turn deals.
    if attack := fifth_actions.read_attack(action.name, tidy(action.desc or "")):
        return attack
    if action.attack_bonus is None or not action.damage:
        return None
    damage = notation("+".join(tidy(part.damage_dice) for part in action.damage), "damage")
    return Strike(fifth_actions.bare_name(action.name), damage, 1, action.attack_bonus)


def _counts(multiattack: _Action) -> fifth_actions.Counts | None:
    """The first routine listed. It is empty if a count is not a number, as with a hydra's heads."""
    uses = multiattack.actions
    if not uses and multiattack.action_options and multiattack.action_options.among.options:
        first = multiattack.action_options.among.options[0]
        uses = first.items or (first,)
    if not uses:
        return None
    if not all(re.fullmatch("[1-9][0-9]?", str(use.count)) for use in uses):
        return ()
    return [(use.action_name, int(use.count)) for use in uses]


def _wording(block: _Block) -> Iterator[str]:
    for heading, entries in (
        ("Traits", block.special_abilities),
        ("Actions", block.actions),
        ("Reactions", block.reactions),
        ("Legendary Actions", block.legendary_actions),
    ):
        if entries:
            yield heading
            yield from (f"{entry.name}. {entry.desc or ''}".strip() for entry in entries)
