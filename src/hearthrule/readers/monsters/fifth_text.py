"""Makes a monster of a 5e stat block, in the layout of 2014 or of 2024."""

import re
from collections.abc import Sequence

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.blocks import SECTION, SIZE
from hearthrule.readers.monsters.fifth_actions import checked, read_routine
from hearthrule.readers.monsters.games import GAMES
from hearthrule.readers.monsters.labels import fields_of
from hearthrule.readers.monsters.movement import read_movement
from hearthrule.readers.monsters.patterns import ANY_DIE, GROUPED, MOST_HIT_DICE, is_aside, ungrouped
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.readers.monsters.tidying import as_name, rejoined

_NEEDED = {"AC": "Armor Class", "HP": "Hit Points", "Movement": "Speed"}
_NAME = r"[A-Z+][\w'/+-]{0,30}(?:,? [\w'/+-]{1,30}){0,4}?(?: \([^()]{1,80}\))?"
_TITLE = re.compile(rf"({_NAME})(?:[.:] |\.$|(?<! or) (?=(?:Melee|Ranged) [A-Za-z ]*Attack))")
_RUN_IN = re.compile(rf"(?<=[a-z)]\. )(?!Melee )(?={_NAME}\.? (?:Melee|Ranged) )")
_ROW = re.compile(
    r"(?:skills|senses|languages|challenge|cr|xp|saving throws|gear|proficiency bonus|(?:damage |condition )?"
    r"(?:resistances|immunities|vulnerabilities))\b",
    re.IGNORECASE,
)
_ABILITY = r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)?\b"
_SCORES = re.compile(rf"{_ABILITY}(?:{_ABILITY}|\bmod\b|\bsave\b|[-+0-9(): ,])*")
_XP_FROM_1 = (
    *(200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000, 15000),
    *(18000, 20000, 22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000, 155000),
)
_XP_BY_RATING = {"0": 10, "1/8": 25, "1/4": 50, "1/2": 100} | {
    str(at): xp for at, xp in enumerate(_XP_FROM_1, 1)
}
_MOST_ACTIONS = 100


def is_fifth(lines: Sequence[str]) -> bool:
    if any("HD" in keys and (not lead or len(keys) > 1) for lead, _, keys in map(fields_of, lines)):
        return False
    return any(SIZE.match(line) or "speed" in line.lower() for line in lines)


def read_fifth(name: str, lines: Sequence[str]) -> Monster:
    fields: dict[str, str] = {}
    rest = []
    for line in filter(None, lines):
        lead, pairs, keys = fields_of(line)
        if (lead and len(keys) < 2) or not pairs or pairs[0][0] not in _NEEDED.keys() - fields.keys():
            rest.append(" ".join(line.replace("|", " ").split()).lstrip("# "))
            continue
        fields |= {label: value for label, value in pairs if label in _NEEDED}
        rest += [f"{label} {value}" for label, value in pairs if label not in _NEEDED]
    if missing := [what for label, what in _NEEDED.items() if label not in fields]:
        raise InputError(f"It has no line for {missing[0]}.")
    ac = re.fullmatch(r"([0-9]{1,2})(.*)", fields["AC"])
    if not ac or not is_aside(ac[2]):
        raise InputError(
            f"Its Armor Class must be one number, not {quote(fields['AC'])}, or it needs Hit Dice."
        )
    points = re.fullmatch(r"([0-9]{1,4}) ?\( ?([^()]{1,60}?) ?\)(.*)", fields["HP"])
    hp = checked(points[1], points[2], "hit points") if points else checked(None, fields["HP"], "hit points")
    count = sum(int(count or 1) for count in re.findall("([0-9]*)d", hp))
    speed, speed_note = read_movement(fields["Movement"], GAMES["5e"])
    paragraphs = _paragraphs(rest)
    top = [one.lower() for one in paragraphs if _ROW.match(one) or not _TITLE.match(one)]
    notes = [f"AC {ac[0]}" if ac[2] else "", f"Hit Points {points[0]}" if points and points[3] else ""]
    return Monster(
        name,
        int(ac[1]),
        hp,
        speed,
        str(count) if 0 < count <= MOST_HIT_DICE else "",
        _attacks(paragraphs),
        perception=_skill("perception", "wis", top),
        stealth=_skill("stealth", "dex", top),
        xp=_xp(top),
        notes="\n".join(filter(None, [*notes, speed_note, *paragraphs])),
    )


def _paragraphs(lines: Sequence[str]) -> list[str]:
    """Headings, rows and entries, each joined again where a column wrapped it."""
    paragraphs: list[str] = []
    for line in filter(None, lines):
        if not paragraphs or _opens(line, paragraphs[-1]):
            paragraphs.append(line)
        else:
            paragraphs[-1] = rejoined(paragraphs[-1], line)
    return [part.strip() for one in paragraphs for part in _RUN_IN.split(one)]


def _opens(line: str, last: str) -> bool:
    if (_ROW.match(line) and not line[0].islower()) or _section(line) or _section(last):
        return True
    title = _TITLE.match(line)
    if not title or title[1].startswith(("Hit", "Melee", "Ranged")):
        return False
    if title[1].startswith("Multi") or line[title.end() :].startswith(("Melee", "Ranged")):
        return True
    if _ROW.match(last) or not _TITLE.match(last):
        return not last.endswith(",")
    # Within an entry a short sentence may start a line, but its last word has no capital.
    return last[-1] == title[0].rstrip()[-1] == "." and title[1].partition(" (")[0].split()[-1][0].isupper()


def _section(line: str) -> str:
    return as_name(line).lower().rstrip("s") if SECTION.fullmatch(as_name(line)) else ""


def _skill(name: str, ability: str, top: Sequence[str]) -> int:
    """The skill if it has it, or else the ability's modifier."""
    skills = " ".join(one for one in top if one.startswith("skill") or " skills " in one)
    if trained := re.search(rf"(?<!passive )\b{name}\b:? ?\(?(?:([-+]?) ?([0-9]{{1,2}})\b)?", skills):
        if not trained[2]:
            raise InputError(f"Its {name.title()} has no bonus. Write it like {name.title()} +4.")
        return int(trained[1] + trained[2])
    text = " ".join(one for one in top if not one.startswith("saving throws"))
    runs = [run[0] for run in _SCORES.finditer(text) if len(re.findall(_ABILITY, run[0])) > 1]
    if not runs and not re.search(r"\b(?:dex|wis)\b|(?:[0-9] \([-+][0-9]\) ){2}", text):
        passive = re.search(rf"passive {name}:? ([0-9]{{1,2}})\b", text)
        return int(passive[1]) - 10 if passive else 0
    run = runs[0] if runs else ""
    names = re.findall(_ABILITY, run)
    scores = re.findall(r"(?<![-+(0-9])(?<![-+] )([1-9][0-9]?)\b ?\(? ?([-+] ?[0-9]{1,2})?", run)
    if len(names) != len(scores) or ability not in names:
        raise InputError("Cannot read its six ability scores. Write each like 13 (+1).")
    score, printed = scores[names.index(ability)]
    modifier = (int(score) - 10) // 2
    if printed and int(printed.replace(" ", "")) != modifier:
        raise InputError(
            f"Its {ability.upper()} of {score} gives {modifier:+}, not {printed}. Correct one of them."
        )
    return modifier


def _xp(top: Sequence[str]) -> int | None:
    """As printed, or else what its challenge rating is worth."""
    text = " ".join(top)
    if xp := re.search(
        rf"\(({GROUPED})(?: or {GROUPED})? ?xp\b|\bxp:? ({GROUPED})|[-,;] ({GROUPED}) xp\b", text
    ):
        return ungrouped(xp[1] or xp[2] or xp[3])
    rating = re.search(r"\b(?:cr|challenge(?: rating)?):? ([0-9][0-9/.]*)(.{0,20})", text)
    if rating and (rating[1].rstrip(".") not in _XP_BY_RATING or "xp" in rating[2]):
        raise InputError(
            f"Cannot read its challenge, {quote(rating[0])}. Write it like Challenge 1/2 (100 XP)."
        )
    return _XP_BY_RATING[rating[1].rstrip(".")] if rating else None


def _attacks(paragraphs: Sequence[str]) -> tuple[Strike, ...]:
    headings = list(map(_section, paragraphs))
    actions, powers, in_actions = [], [], "action" not in headings
    for paragraph, heading in zip(paragraphs, headings, strict=True):
        title = None if paragraph.startswith(("Melee ", "Ranged ")) else _TITLE.match(paragraph)
        name, wording = (title[1], paragraph[title.end() :]) if title else ("", paragraph)
        powers.append(name)
        if heading:
            in_actions = heading == "action" or (heading == "trait" and "action" not in headings)
        elif in_actions:
            if re.search(r"(?i)\bmultiattack[.:] ", wording) and not name.lower().startswith("multi"):
                name, wording = "Multiattack", re.split(r"(?i)\bmultiattack[.:] ", wording)[1]
            actions.append((name, wording))
    if len(actions) > _MOST_ACTIONS:
        raise InputError(f"It is past the limit of {_MOST_ACTIONS} actions.")
    attacks = read_routine(actions, powers)
    for name, wording in actions:
        if not attacks and ANY_DIE.search(wording) and (not name or re.match(r"\D*\+[0-9]", wording)):
            raise InputError(
                f"It has no attack, unless {quote(name or wording)} is one. "
                "Write it like Bite. +3 to hit. Hit: 4 (1d6 + 1) damage."
            )
    return attacks
