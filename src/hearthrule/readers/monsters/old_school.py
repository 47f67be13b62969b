"""Makes monsters of old-school statistics, whether they came from a table or from one line."""

import re
from collections.abc import Mapping, Sequence

from hearthrule.errors import InputError, listing, quote
from hearthrule.readers.armour_class import WHICH_SCALE, Scale, read_armour_class
from hearthrule.readers.monsters.figures import DICE, GROUPED, MOST_HIT_DICE, notation, ungrouped
from hearthrule.readers.monsters.movement import read_movement
from hearthrule.readers.monsters.routines import read_routine
from hearthrule.readers.monsters.stats import Monster

_SPELLINGS = {
    "AC": ("ac", "armour class", "armor class"),
    "AAC": ("aac",),
    "HD": ("hd", "hit dice"),
    "HP": ("hp", "hit points"),
    "Attacks": ("att", "atk", "at", "#at", "attack", "attacks"),
    "Damage": ("dmg", "dam", "damage"),
    "THAC0": ("thac0", "thaco"),
    "Attack bonus": ("ab", "attack bonus"),
    "Movement": ("mv", "move", "movement"),
    "Morale": ("ml", "morale"),
    "XP": ("xp",),
    "Saves": ("sv", "save", "saves", "saving throws"),
    "Alignment": ("al", "alignment"),
    "Number appearing": ("na", "number appearing"),
    "Treasure type": ("tt", "treasure type"),
}
LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings}
_KEPT_AS_NOTES = ("Saves", "Alignment", "Number appearing", "Treasure type")
_LONGEST = 300
_MOST_SIZES = 20
_HIT_DICE = re.compile(r"(1/2|0?\.5|[1-9][0-9]{0,2})(?:d([1-9][0-9]?))?(?: ?([-+]) ?([0-9]{1,3}))?\**")
_SIZES = re.compile(r"([0-9]{1,3})\** to ([0-9]{1,3})\**|[0-9]{1,3}\**(?: ?(?:/|or) ?[0-9]{1,3}\**)+")


def read_statistics(
    name: str, pairs: Sequence[tuple[str, str]], notes: Sequence[str], scale: Scale | None
) -> list[Monster]:
    """A monster for each size: Hit Dice of `3 to 5` give three."""
    fields: dict[str, str] = {}
    for label, text in pairs:
        if label in fields:
            raise InputError(f"It gives {label} twice. Each monster needs a line or a block of its own.")
        if len(text) > _LONGEST:
            raise InputError(f"Its {label} is past the limit of {_LONGEST} characters.")
        fields[label] = text.strip(" ,;.")
    fields = {label: text for label, text in fields.items() if text}
    needed = {"armour class (AC)": {"AC", "AAC"}, "Hit Dice (HD)": {"HD"}, "movement (MV)": {"Movement"}}
    if missing := [what for what, labels in needed.items() if not labels & fields.keys()]:
        raise InputError(f"It has no {listing(missing, 'or')}.")
    sizes = _sizes(fields["HD"])
    if not sizes:
        return [_monster(name, fields, notes, scale)]
    return [_monster(f"{name} ({size} HD)", _of_size(fields, sizes, size), notes, scale) for size in sizes]


def _sizes(text: str) -> list[int]:
    text = text.partition("(")[0].strip()
    typed = _SIZES.fullmatch(text)
    if not typed or re.fullmatch(r"1 ?/ ?[2-8]\**", text):
        return []
    sizes = [int(size) for size in re.findall("[0-9]+", text)]
    if typed[1]:
        sizes = list(range(sizes[0], sizes[1] + 1))
    if not 1 < len(sizes) <= _MOST_SIZES:
        raise InputError(f"Hit Dice {quote(text)} must list from 2 to {_MOST_SIZES} sizes, smallest first.")
    return sizes


def _of_size(fields: Mapping[str, str], sizes: Sequence[int], size: int) -> dict[str, str]:
    def pick(text: str) -> str:
        options = [option.strip() for option in text.split("/")]
        if len(options) not in (1, len(sizes)):
            raise InputError(f"It has {len(sizes)} sizes, but {quote(text)} lists {len(options)} values.")
        return options[sizes.index(size)] if len(options) > 1 else text

    own = dict(fields)
    for label in {"AC", "AAC", "HP", "THAC0", "Attack bonus", "Morale", "XP"} & own.keys():
        own[label] = pick(own[label])
    each = re.search(r"\([0-9]+ ?hp per HD\)", fields["HD"])
    own["HD"] = f"{size} {each[0]}" if each else str(size)
    # A hydra's `5 to 12` bites follow its `5 to 12` Hit Dice.
    attacks = re.sub(rf"\b{sizes[0]} to {sizes[-1]}(?= ?[×x])", str(size), own.get("Attacks", ""))
    own["Attacks"] = re.sub(rf"(?<=\(){DICE}(?: ?/ ?{DICE})+", lambda listed: pick(listed[0]), attacks)
    return own


def _monster(name: str, fields: Mapping[str, str], prose: Sequence[str], scale: Scale | None) -> Monster:
    notes: list[str] = []
    hit_dice, hp = _hit_dice(fields, notes)
    speed, speed_note = read_movement(fields["Movement"])
    routine = _routine(fields)
    attacks = read_routine(routine, _bonus(fields, notes))
    if re.search(r" or |[0-9] ?(?:to|-) ?[0-9]+ ?[×x]", routine):
        notes.append(f"Attacks: {routine}.")
    morale, xp = _number(fields, "Morale", notes), _number(fields, "XP", notes)
    if morale is not None and not 2 <= morale <= 12:
        raise InputError(f"Its morale must be from 2 to 12, not {morale}.")
    ac = _armour_class(fields, scale, notes)
    kept = [f"{label}: {fields[label]}." for label in _KEPT_AS_NOTES if label in fields]
    text = "\n".join(filter(None, [*notes, speed_note, *kept, *prose]))
    return Monster(name, ac, hp, speed, hit_dice, attacks, morale, xp=xp, notes=text)


def _armour_class(fields: Mapping[str, str], scale: Scale | None, notes: list[str]) -> int:
    label = "AAC" if "AAC" in fields else "AC"
    typed = read_armour_class(fields[label])
    if typed.rest:
        notes.append(f"{label}: {fields[label]}.")
    if label == "AAC":
        return typed.ascending("ascending")
    if typed.is_bare and scale is None and typed.number <= 10:
        raise InputError(f"AC {typed.number} could be ascending or descending. {WHICH_SCALE}")
    return typed.ascending(scale)


def _hit_dice(fields: Mapping[str, str], notes: list[str]) -> tuple[str, str]:
    """The Hit Dice, and the hit points that they give."""
    text, _, aside = fields["HD"].replace("½", "1/2").partition("(")
    text, aside = text.strip(), aside.strip(") ")
    if flat := re.fullmatch(r"([1-9][0-9]{0,2}) ?hp\**", text, re.IGNORECASE):
        # Less than a die of hit points fights on the lowest row of the tables.
        return "1/2" if int(flat[1]) <= 4 else "", flat[1]
    typed = _HIT_DICE.fullmatch(text)
    if not typed or (typed[1].isdigit() and int(typed[1]) > MOST_HIT_DICE):
        raise InputError(
            f"Its Hit Dice must be up to {MOST_HIT_DICE}, such as 2, 3+1, 1-1 or 1/2, "
            f"not {quote(fields['HD'])}."
        )
    count, plus = typed[1] if typed[1].isdigit() else "1/2", f"{typed[3]}{int(typed[4])}" if typed[3] else ""
    if (each := re.fullmatch(r"([0-9]{1,2}) ?hp per HD", aside)) and count.isdigit():
        return count + plus, str(int(each[1]) * int(count) + int(plus or 0))
    if aside and not re.fullmatch(r"[0-9]+ ?hp|hp ?[0-9]+", aside, re.IGNORECASE):
        notes.append(f"HD: {fields['HD']}.")
    if "HP" in fields:
        notes.append(f"Printed hit points: {fields['HP']}.")
    dice = "1d4" if count == "1/2" else f"{count}d{typed[2] or 8}"
    return count + plus, notation(dice + plus, "hit points")


def _routine(fields: Mapping[str, str]) -> str:
    """The attacks, with their damage even where a book prints it apart."""
    attacks, damage = re.sub("^Att ", "", fields.get("Attacks", "")), fields.get("Damage", "")
    if not damage:
        return attacks
    names, dice = re.split(r" ?[/,] ?", attacks or "1"), re.split(r" ?[/,] ?", damage)
    if (attacks.isdigit() and attacks == str(len(dice))) or not attacks:
        names = ["1"] * len(dice)
    counts = [int(found[0]) if (found := re.match("[0-9]{1,2}", name)) else 1 for name in names]
    if len(dice) == sum(counts) > len(names):
        singles = [re.sub("^[0-9]+ ?(?:[×x] )?", "", name) or "1" for name in names]
        names = [name for name, count in zip(singles, counts, strict=True) for _ in range(count)]
    if len(names) != len(dice) or "(" in attacks:
        raise InputError(
            f"Cannot tell which of the damage {quote(damage)} goes with which of the attacks "
            f"{quote(attacks)}. Write them together, like Att 2 × claw (1d4), 1 × bite (1d6)."
        )
    return ", ".join(
        f"{name}{' attack' * name.isdigit()} ({each})" for name, each in zip(names, dice, strict=True)
    )


def _bonus(fields: Mapping[str, str], notes: list[str]) -> int | None:
    label = "Attack bonus" if "Attack bonus" in fields else "THAC0"
    text = fields.get(label, "")
    if not text or text.lower().startswith("by hd"):
        return None
    typed = re.fullmatch(r"([-+]?[0-9]{1,2})(?: ?[\[(]([-+]?[0-9]{1,2})[\])])?([ ,;(].*)?", text)
    if not typed:
        raise InputError(f"Cannot read its {label}, {quote(text)}. Write it like THAC0 18 [+1] or AB +1.")
    if typed[3]:
        notes.append(f"{label}: {text}.")
    return int(typed[2] or typed[1]) if typed[2] or label != "THAC0" else 19 - int(typed[1])


def _number(fields: Mapping[str, str], label: str, notes: list[str]) -> int | None:
    text = fields.get(label, "")
    if text.lower() in ("", "-", "none", "n/a"):
        return None
    typed = re.fullmatch(rf"({GROUPED})(\W.*)?", text)
    if not typed or typed[2]:
        notes.append(f"{label}: {text}.")
    if not typed and re.search("[0-9]", text):
        raise InputError(f"Its {label} must be a number, not {quote(text)}.")
    return ungrouped(typed[1]) if typed else None
