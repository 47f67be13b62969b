"""Makes monsters of old-school figures, whether they came from a table, a list or one line."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hearthrule.errors import InputError, listing, nearest, quote, shorten
from hearthrule.readers.armour_class import read_armour_class
from hearthrule.readers.monsters.games import NAME_THE_GAME, Game
from hearthrule.readers.monsters.hit_dice import Size, read_sizes
from hearthrule.readers.monsters.labels import LABELS, fields_of, own_label
from hearthrule.readers.monsters.movement import read_movement
from hearthrule.readers.monsters.patterns import (
    ANY_DIE,
    BRACKETED,
    DICE,
    GROUPED,
    is_aside,
    notation,
    stems,
    ungrouped,
)
from hearthrule.readers.monsters.plurals import singular
from hearthrule.readers.monsters.routines import read_routine
from hearthrule.readers.monsters.stats import UNUSED, Monster, Strike

_BY_SIZE = ("AC", "AAC", "THAC0", "Attack bonus", "Morale", "XP")
_PLAYED = (*_BY_SIZE, "HD", "HP", "Attacks", "Damage", "Movement", "CL/XP")
_SPELT_OUT = [spelling for spelling, label in LABELS.items() if label in _PLAYED and len(spelling) > 4]
_NEEDED = {"armour class (AC)": {"AC", "AAC"}, "Hit Dice (HD)": {"HD"}, "movement (MV)": {"Movement"}}
_LONGEST = 300
_ROLLED = UNUSED + "{}, which is not one figure for one monster. Its hit points come from its Hit Dice."
_AVERAGE = UNUSED + "{0}hp, which is the average of its Hit Dice. They are rolled, unless you write HP {0}."
# A module lists hit points for each of a group, and Basic Fantasy prints boxes to tick them off.
_HP_LIST = re.compile(r"[0-9]+(?:(?:,? and |, |[,/](?![0-9]{3}\b) ?| / )[0-9]+)+(?: each)?")
_BOXES = re.compile(" ?[\u2610\u25a1\u274f\u2751\u25fb]+")
# Terse lines give attacks and saves no label: `HD 4 AC 6 1d3/1d3/1d6 F2 MV 12`.
_LOOSE_DICE = re.compile(r"(?<=[0-9\])*])[,;]? (?=(?:[-0-9]{1,5} ?[×x] ?)?[0-9]{0,2}d[0-9][^)]*$)")
_LOOSE_SAVE = re.compile(r"(?<=[0-9)]),? ((?:[FCTMEH]|MU|Dw)[0-9]{1,2}|NM)$")
_SPECIAL_ATTACK = re.compile(r"(?:SA|Special attacks?):? (?!(?:nil|none|no|-)\.?$)(.+?)\.?", re.IGNORECASE)
_NUMBER = r"\d+|\d*d\d+(?:[-+]\d+)?|\d+-\d+"
_COUNTED = re.compile(
    rf"(?P<name>.*\S)(?: ?\(| [x\u00d7] ?)(?P<after>{_NUMBER})\)?"
    rf"|(?P<before>{_NUMBER}) (?P<plural>[^\W\d].*(?:s|men))"
)
"""An adventure says how many there are beside the name, as in `Giant rats (8)` or `3 orcs`."""


def read_old_school(name: str, lines: Sequence[str], game: Game) -> list[Monster]:
    """A monster for each size: Hit Dice of `3 to 5` give three."""
    fields, notes = _fields(name, lines)
    if counted := _COUNTED.fullmatch(name):
        name, number = counted["name"] or counted["plural"], counted["after"] or counted["before"]
        name = name if number == "1" else singular(name)
        notes.append(f"Number met: {number}.")
    if missing := [what for what, labels in _NEEDED.items() if not labels & fields.keys()]:
        raise InputError(f"It has no {listing(missing, 'or')}.")
    sizes = read_sizes(fields["HD"])
    if len(sizes) == 1:
        monster = _monster(name, fields, sizes[0], notes, game)
        return [replace(monster, name=singular(name)) if monster.listed_hp and not counted else monster]
    if "HP" in fields:
        notes.insert(0, _ROLLED.format(f"HP {fields.pop('HP')}"))
    return [
        _monster(f"{name} ({size.hit_dice} HD)", _of_size(fields, sizes, at), size, notes, game)
        for at, size in enumerate(sizes)
    ]


def _fields(name: str, lines: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The values that play uses, by label, and everything else."""
    fields: dict[str, str] = {}
    notes: list[str] = []
    for line in filter(None, lines):
        lead, pairs, keys = fields_of(line)
        is_repeat = pairs and pairs[0][0] in fields and (len(pairs) == 1 or lead)
        if not pairs or is_repeat or (lead and (fields or len(keys) < 2)):
            _refuse_misspelt(own_label(line) or line.split()[0], line, fields)
            notes.append(line.strip("|# ").replace(" | ", ": "))
            continue
        notes.append(lead.partition(name)[2].strip("*:;,.-([ ") if name in lead else lead)
        for label, value in pairs:
            if len(value) > _LONGEST and label in _PLAYED:
                raise InputError(f"Its {label} is past the limit of {_LONGEST} characters.")
            if label in fields:
                raise InputError(f"It gives {label} twice. Each monster needs a line or a block of its own.")
            if label not in _PLAYED:
                _refuse_misspelt(label, f"{label} {value}", fields)
                notes.append(f"{label}: {value}.")
            elif value:
                ending = r"(?<!\bft)(?<!\bvs)\. " + ("" if label in ("Attacks", "Damage") else "|; ")
                fields[label], *remarks = re.split(rf"(?:{ending})(?=[^\W\d]+ \D[^)]*$)", value, maxsplit=1)
                notes += remarks
    for label in ("AC", "AAC", "HD", "Movement", "Morale", "THAC0"):
        if label in fields and not fields.keys() & {"Attacks", "Damage"}:
            fields[label], *loose = _LOOSE_DICE.split(fields[label], maxsplit=1)
            for attacks in loose:
                fields["Attacks"], *save = _LOOSE_SAVE.split(attacks)
                notes += [f"Saves: {each}." for each in save if each]
    if not fields.keys() & {"Attacks", "Damage"}:
        for note in notes:
            if ANY_DIE.search(note) and not note.startswith("Number appearing"):
                raise InputError(
                    f"It has no attacks, unless {quote(note)} is one. Write Att 1 × bite (1d6), or Att none."
                )
    return fields, notes


def _refuse_misspelt(word: str, line: str, fields: Mapping[str, str]) -> None:
    close = re.match(r"\W{1,3}[0-9]", line.partition(word)[2]) and nearest(word, _SPELT_OUT, 0.8)
    if close and LABELS[close] not in fields:
        raise InputError(f"In {quote(line)}, is {close} meant? Correct the spelling.")


def _of_size(fields: Mapping[str, str], sizes: Sequence[Size], at: int) -> dict[str, str]:
    def pick(text: str) -> str:
        options = [option.strip() for option in text.split("/")]
        if len(options) not in (1, len(sizes)):
            raise InputError(f"It has {len(sizes)} sizes, but {quote(text)} lists {len(options)} values.")
        return options[at] if len(options) > 1 else text

    own = {label: pick(text) if label in _BY_SIZE else text for label, text in fields.items()}
    # A hydra's `5 to 12` bites follow its `5 to 12` Hit Dice.
    heads = f"{sizes[0].hit_dice} to {sizes[-1].hit_dice} "
    attacks = own.get("Attacks", "").replace(heads, f"{sizes[at].hit_dice} ")
    own["Attacks"] = re.sub(rf"(?<=\(){DICE}(?: ?/ ?{DICE})+", lambda listed: pick(listed[0]), attacks)
    return own


def _monster(name: str, fields: Mapping[str, str], size: Size, prose: Sequence[str], game: Game) -> Monster:
    is_outranked = "HP" in fields and "hp" in fields["HD"].lower()
    notes = [f"HD: {fields['HD']}."] if size.has_remark or is_outranked else []
    hp, listed = _hit_points(_BOXES.sub("", fields.get("HP", "")).strip(), size, notes)
    ac, is_descending = _armour_class(fields, game, notes)
    speed, speed_note = read_movement(fields["Movement"], game, is_descending or "THAC0" in fields)
    bonus = _bonus(fields, notes)
    routine, damage = fields.get("Attacks", "").removeprefix("Att "), fields.get("Damage", "")
    attacks = read_routine(routine, damage, size.bonus if bonus is None else bonus)
    taken = stems(" ".join(f"x {one.name} {one.special}" for one in attacks))
    left_over = set(stems(re.sub(DICE, "", f"{routine} {damage}"))) - {*taken, *stems("none")}
    if left_over or not all(one.times for one in attacks):
        notes += [f"{label}: {fields[label]}." for label in ("Attacks", "Damage") if fields.get(label)]
    notes += [
        f"{UNUSED}the plus of its {one.name}, on the roll to hit. It is in the damage."
        for one in attacks
        if "+" in one.name
    ]
    powers = (found[1] for note in prose if (found := _SPECIAL_ATTACK.fullmatch(note)))
    attacks += tuple(Strike(shorten(power, 60), times=0) for power in powers)
    morale = _number("Morale", fields.get("Morale", ""), notes)
    if morale is not None and not 2 <= morale <= 12:
        raise InputError(f"Its morale must be from 2 to 12, not {morale}.")
    rated = re.fullmatch(r"(?:\w{1,2} ?/ ?(.*))?", fields.get("CL/XP", ""))
    if not rated:
        raise InputError(f"Its CL/XP must be a level and then XP, like 2/30, not {quote(fields['CL/XP'])}.")
    xp = _number("XP", fields.get("XP") or rated[1] or "", notes)
    text = "\n".join(filter(None, [*notes, speed_note, *prose]))
    return Monster(name, ac, hp, speed, size.hit_dice, attacks, morale, xp=xp, notes=text, listed_hp=listed)


def _hit_points(text: str, size: Size, notes: list[str]) -> tuple[str, tuple[int, ...]]:
    """Those of one monster, and any that are listed for each of a group. `text` is under the label HP."""
    if re.search("[0-9]", text) and not _HP_LIST.fullmatch(text):
        return _stated(text, notes), ()
    figures = text or re.sub(r"hp:?|hit points?", "", size.other_hp).strip()
    listed = tuple(map(int, re.findall("[0-9]+", figures))) if _HP_LIST.fullmatch(figures) else ()
    # A sheet's `9/12` is what is left of the whole.
    if listed and 0 < min(listed) <= max(listed) < 10**5 and not re.fullmatch("[0-9]+ ?/ ?[0-9]+", figures):
        return size.hp, listed
    if figures:
        notes.append(_ROLLED.format(f"HP {text}" if text else size.other_hp))
    elif size.average:
        notes.append(_AVERAGE.format(size.average))
    return size.hp, ()


def _stated(text: str, notes: list[str]) -> str:
    typed = re.fullmatch(rf"(?!0+\b(?!-))({DICE})(.*)", text)
    if not typed or not is_aside(typed[2]) or re.search("[0-9]", BRACKETED.sub("", typed[2])):
        raise InputError(f"Its hit points must be a number from 1 up, or dice, not {quote(text)}.")
    if typed[2]:
        notes.append(f"HP: {text}.")
    return notation(typed[1], "hit points")


def _armour_class(fields: Mapping[str, str], game: Game, notes: list[str]) -> tuple[int, bool]:
    """The ascending armour class, and whether the block has a descending one."""
    label = "AAC" if "AAC" in fields else "AC"
    text = fields[label]
    # Round brackets hold the other scale, or else the same monster without its armour.
    figure = re.match(r"([-+]?[0-9]+)(?: ?\[[^\]]*\]| ?\(([0-9]{1,2})\))?", text)
    end = (
        figure.end(1 if figure[2] and int(figure[1]) + int(figure[2]) not in (19, 20) else 0)
        if figure
        else len(text)
    )
    typed = read_armour_class(text[:end])
    if typed.rest or not is_aside(text[end:]):
        raise InputError(f"Its armour class must be one number, or a pair like 7 [12], not {quote(text)}.")
    if text[end:]:
        notes.append(f"{label}: {text}.")
    scale = "ascending" if label == "AAC" or (game.has_both_scales and typed.number >= 10) else game.scale
    if typed.is_bare and scale is None and typed.number <= 10:
        pair = f"{typed.number} [{19 - typed.number}]"
        raise InputError(
            f"AC {typed.number} could be ascending or descending. Write AAC {typed.number} or AC {pair}.",
            remedy=NAME_THE_GAME,
        )
    return typed.ascending(scale), not typed.is_bare or scale == "descending" or label == "AAC"


def _bonus(fields: Mapping[str, str], notes: list[str]) -> int | None:
    label = "Attack bonus" if "Attack bonus" in fields else "THAC0"
    text = fields.get(label, "")
    if not text or text.lower().startswith("by hd"):
        return None
    typed = re.fullmatch(r"([-+]?[0-9]{1,2})(?: ?[\[(]([-+]?[0-9]{1,2})[\])])?(.*)", text)
    if not typed or not is_aside(typed[3]) or (typed[2] and int(typed[1]) + int(typed[2]) not in (19, 20)):
        raise InputError(f"Cannot read its {label}, {quote(text)}. Write it like THAC0 18 [+1] or AB +1.")
    if typed[3]:
        notes.append(f"{label}: {text}.")
    is_bonus = typed[2] or label != "THAC0" or text[0] == "+"
    return int(typed[2] or typed[1]) if is_bonus else 19 - int(typed[1])


def _number(label: str, text: str, notes: list[str]) -> int | None:
    if text.lower() in ("", "-", "none", "n/a", "na"):
        return None
    typed = re.fullmatch(rf"({GROUPED})(.*)", text)
    if not (is_aside(typed[2]) if typed else not re.search("[0-9]", text)):
        raise InputError(f"Its {label} must be one number, not {quote(text)}.")
    if not typed or typed[2]:
        notes.append(f"{label}: {text}.")
    return ungrouped(typed[1]) if typed else None
