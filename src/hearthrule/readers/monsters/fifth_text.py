"""Finds 5e stat blocks in pasted text, in the layouts of 2014 and 2024."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters import fifth_actions
from hearthrule.readers.monsters.entries import Entry, refused
from hearthrule.readers.monsters.figures import (
    GROUPED,
    chosen_speed,
    dice_count,
    modifier,
    notation,
    ungrouped,
)
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.readers.monsters.tidying import as_name

_ARMOUR = re.compile(r"(?:armou?r class|ac)\b:? ?(?=[0-9])", re.IGNORECASE)
_POINTS = re.compile(r"(?:hit points|hp)\b:? ?(?=[0-9])", re.IGNORECASE)
_SPEED = re.compile(r"speed\b:? ?", re.IGNORECASE)
_SIZE = re.compile(r"(?:tiny|small|medium|large|huge|gargantuan) [a-z]", re.IGNORECASE)
_SECTION = re.compile(r"(?:(?:bonus|legendary|lair|mythic) )?actions|reactions|traits", re.IGNORECASE)
_TITLE = re.compile(r"([A-Z][\w'/-]{0,30}(?: [\w'/-]{1,30}){0,4}(?: \([^()]{1,80}\))?)[.:](?: |$)")
_MODE = re.compile(r"(?:([a-z]+) )?([0-9]{1,4}) ?(?:ft\.?|feet|')(?: ?\(.*| in .*)?\.?")
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_IN_A_ROW = re.compile(" ".join(_ABILITIES) + r" ([0-9]{1,2}) ?(?:\( ?[-+]? ?[0-9]{1,2} ?\))?" * 6)
_LONGEST = 50_000
_MOST_ACTIONS = 100


def has_blocks(lines: Sequence[str]) -> bool:
    return any(_POINTS.match(line) for line in lines) and any(_SPEED.match(line) for line in lines)


def has_armour_under_size(lines: Sequence[str]) -> bool:
    """Whether a block starts here, though the rest of it may be cut off."""
    filled = [line for line in lines if line]
    return any(_ARMOUR.match(line) and _SIZE.match(filled[at]) for at, line in enumerate(filled[1:]))


def find_blocks(lines: Sequence[str]) -> Iterator[Entry]:
    lines = [text for line in lines if (text := " ".join(line.replace("|", " ").split()).lstrip("# "))]
    heads = list(_heads(lines))
    if heads and heads[0][0] > 0:
        yield refused("The opening text", f"{quote(lines[0])} is not part of a stat block.")
    ends = [start for start, _ in heads[1:]] + [len(lines)]
    for number, ((start, named), end) in enumerate(zip(heads, ends, strict=False), 1):
        name = as_name(lines[start]) if named else ""
        if name:
            yield Entry(name, partial(_read, name, lines[start + 1 : end]))
        else:
            yield refused(f"Block {number}", "It has no name. Put one on a line of its own, above the rest.")


def _heads(lines: Sequence[str]) -> Iterator[tuple[int, bool]]:
    """The line on which each block starts, and whether that line is a name."""
    awaits_points, floor = False, 0
    for at, line in enumerate(lines):
        is_armour = bool(_ARMOUR.match(line))
        if not (is_armour or _POINTS.match(line)):
            continue
        sized = at > floor and bool(_SIZE.match(lines[at - 1]))
        # A sentence may wrap so that a line starts with `AC 10`.
        leads_on = any(_POINTS.match(after) or _SPEED.match(after) for after in lines[at + 1 : at + 4])
        if (is_armour or not awaits_points) and (sized or leads_on):
            top = at - 1
            if sized and (("," in lines[top]) or (top > floor and not lines[top - 1].endswith("."))):
                top -= 1
            named = top >= floor and len(lines[top]) <= 80 and not lines[top].endswith(".")
            yield top if named else top + 1, named
            awaits_points = is_armour
        else:
            awaits_points = False
        floor = at + 1


def _read(name: str, lines: Sequence[str]) -> list[Monster]:
    if sum(map(len, lines)) > _LONGEST:
        raise InputError(f"Its block is past the limit of {_LONGEST:,} characters.")
    end = next((at for at, line in enumerate(lines) if _SECTION.fullmatch(as_name(line))), len(lines))
    top = list(lines[:end])
    ac, armour_note = _armour_class(_take(top, _ARMOUR, "Armor Class"))
    hp, points_note = _hit_points(_take(top, _POINTS, "Hit Points"))
    speed, speed_note = _speed(_take(top, _SPEED, "Speed"))
    figures = " ".join(top).lower()
    perception, stealth = _skills(figures)
    attacks, attack_note = _attacks(lines)
    xp = re.search(rf"\(({GROUPED}) ?xp\b|\bxp:? ({GROUPED})", figures)
    notes = [attack_note, armour_note, points_note, speed_note, *top, *_paragraphs(lines[end:])]
    return [
        Monster(
            name,
            ac,
            hp,
            speed,
            dice_count(hp),
            attacks,
            perception=perception,
            stealth=stealth,
            xp=ungrouped(xp[1] or xp[2]) if xp else None,
            notes="\n".join(filter(None, notes)),
        )
    ]


def _take(lines: list[str], label: re.Pattern[str], what: str) -> str:
    """Remove the line that has the label, and give its value."""
    for at, line in enumerate(lines):
        if found := label.match(line):
            value = lines.pop(at)[found.end() :]
            while at < len(lines) and (value.endswith(",") or value.count("(") > value.count(")")):
                value += " " + lines.pop(at)
            return value
    raise InputError(f"It has no line for {what}.")


def _armour_class(text: str) -> tuple[int, str]:
    typed = re.fullmatch(r"([0-9]{1,2})(\W.*)?", text)
    if not typed:
        raise InputError(f"Its Armor Class must be a number, not {quote(text)}.")
    if re.match(r" ?\[", typed[2] or ""):
        raise InputError(f"Its Armor Class, {quote(text)}, is old-school, so it needs Hit Dice as well.")
    return int(typed[1]), f"AC {text}" if typed[2] else ""


def _hit_points(text: str) -> tuple[str, str]:
    typed = re.fullmatch(r"([0-9]{1,4}) ?\(([^()]{1,60})\)(.*)", text)
    if not typed:
        return notation(text.rstrip("."), "hit points"), ""
    return notation(typed[2].strip(), "hit points"), f"Hit Points {text}"


def _speed(text: str) -> tuple[int, str]:
    modes: dict[str, int] = {}
    # What is in brackets, such as the speeds of another shape, goes in the notes as printed.
    for part in re.split("[,;]", re.sub(r"\([^()]*\)", "", text.lower())):
        typed = _MODE.fullmatch(part.strip())
        if not typed:
            raise InputError(f"Cannot read the speed {quote(text)}. Write it like 30 ft., fly 60 ft.")
        modes.setdefault(typed[1] or "walk", int(typed[2]))
    speed, note = chosen_speed(modes)
    is_plain = not re.search(r"\(| in ", text) and len(modes) == text.count(",") + 1
    return speed, note if is_plain else f"Speed {text} {note}".strip()


def _skills(figures: str) -> tuple[int, int]:
    """Perception and Stealth: the skill if it has it, or else the ability's modifier."""
    row = _IN_A_ROW.search(figures)

    def skill(name: str, ability: str) -> int:
        if trained := re.search(rf"\b{name} ([-+]) ?([0-9]{{1,2}})\b", figures):
            return int(trained[1] + trained[2])
        if row:
            return modifier(int(row[_ABILITIES.index(ability) + 1]))
        if score := re.search(rf"\b{ability}:? ([0-9]{{1,2}})\b", figures):
            return modifier(int(score[1]))
        if re.search(r"\bstr\b.{0,30}\bdex\b", figures):
            raise InputError("Cannot read its six ability scores. Write each like 13 (+1).")
        passive = re.search(rf"passive {name} ([0-9]{{1,2}})\b", figures)
        return int(passive[1]) - 10 if passive else 0

    return skill("perception", "wis"), skill("stealth", "dex")


def _paragraphs(lines: Sequence[str]) -> list[str]:
    """Headings and entries, each joined again where a column wrapped it."""
    paragraphs: list[list[str]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else ""
        if (
            not last
            or _opens_entry(line, last)
            or _SECTION.fullmatch(as_name(line))
            or _SECTION.fullmatch(as_name(last))
        ):
            paragraphs.append([line])
        else:
            paragraphs[-1].append(line)
    return [" ".join(paragraph) for paragraph in paragraphs]


def _opens_entry(line: str, last: str) -> bool:
    title = _TITLE.match(line)
    if not title:
        return False
    if title[1] == "Multiattack" or line[title.end() :].startswith(("Melee", "Ranged")):
        return True
    is_capitalised = fifth_actions.bare_name(title[1]).split()[-1][0].isupper()
    return is_capitalised and last.endswith(".") and not title[0].rstrip().endswith(":")


def _attacks(lines: Sequence[str]) -> tuple[tuple[Strike, ...], str]:
    attacks, multiattack, in_actions = [], "", True
    for paragraph in _paragraphs(lines):
        if _SECTION.fullmatch(as_name(paragraph)):
            in_actions = as_name(paragraph).lower() == "actions"
        elif in_actions:
            title = _TITLE.match(paragraph) or re.match(r"([^.:]{1,60})\. ", paragraph)
            name, wording = (title[1], paragraph[title.end() :]) if title else ("Attack", paragraph)
            if name.lower().startswith("multiattack"):
                multiattack = multiattack or wording
            elif attack := fifth_actions.read_attack(name, wording):
                attacks.append(attack)
    if len(attacks) > _MOST_ACTIONS:
        raise InputError(f"It is past the limit of {_MOST_ACTIONS} attacks.")
    if not attacks:
        return (), "No attack was found among its actions."
    return fifth_actions.routine(
        attacks, fifth_actions.read_multiattack(multiattack, attacks) if multiattack else None
    )
