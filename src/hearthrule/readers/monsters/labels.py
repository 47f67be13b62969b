"""Parts a line into labelled fields: `AC 7 [12], HD 1`, `Hit Dice: 1` or `| Hit Dice | 1 |`."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

_SPELLINGS = {
    "AC": "ac, armour class, armor class",
    "AAC": "aac",
    "HD": "hd, hit dice, hit die",
    "HP": "hp, hit points",
    "Attacks": "att, atk, atks, at, #at, #att, #atk, attack, attacks, no. of attacks, number of attacks",
    "Damage": "d, dg, dmg, dam, damage, damage/attack",
    "THAC0": "thac0, thaco",
    "Attack bonus": "ab, attack bonus, to hit",
    "Movement": "mv, mov, move, movement, speed",
    "Morale": "ml, morale",
    "XP": "xp, exp, xp value, experience",
    "CL/XP": "cl/xp, hde/xp, challenge level/xp",
    "Saves": "sv, save, saves, save as, saving throw, saving throws",
    "Alignment": "al, alignment",
    "Number appearing": "na, number appearing, no. appearing, no. app, no. enc, number encountered",
    "Treasure type": "tt, treasure, treasure type, hoard class",
    "Initiative": "initiative",
}
LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split(", ")}
KEYS = frozenset({"AC", "AAC", "HD", "HP", "Movement", "Morale", "THAC0"})
"""The labels that tell a stat block from prose, when a number follows."""
LONGEST_LINE = 2_000
# Longest first. Grouping by first letter lets a word be turned down without trying every label.
_KNOWN = "|".join(
    f"{re.escape(first)}(?:{'|'.join(re.escape(label[1:]) for label in labels)})"
    for first, labels in groupby(sorted(LABELS, key=lambda label: (label[0], -len(label))), itemgetter(0))
)
_MARK = re.compile(
    rf"(?P<open>[\[(])|(?P<close>[\])])|(?<![\w#/'])(?![ 0-9])(?:(?P<known>(?i:{_KNOWN}))(?![^\W\d]|['/])\.?"
    r"|(?P<other>(?<=[,;.] )(?:[A-Z]{2,3}(?= )|[A-Z][a-z]+(?: [A-Za-z]+)?(?=: (?![0-9]+ ?[×x])))))"
    r"(?P<colon> ?[:=|])? ?"
)
_OWN_LABEL = re.compile(r"([^\W\d][^\d:|(]{0,30}?)\.? ?[:|] ?(?=\S)")
_STRETCHED = re.compile(r"- (.*?) ?-")
_DIGIT = re.compile("[0-9]")
_VALUE_ENDS = re.compile(r"$|[,;)]|\((?![0-9]+ ?'\))|or |vs\b")
_NUMBER = re.compile(r"[-+ ]{0,3}[0-9]")
_MAY_HAVE_FIELDS = re.compile(rf"(?:{_KNOWN})\b|.*?\b(?:a?ac|armou?r class|hd|hit dice|mv|ml)(?![a-z])")


class Fields(NamedTuple):
    lead: str
    """What stands before the first label."""
    pairs: tuple[tuple[str, str], ...] = ()
    """Each label and its value. A label that is not known is given as it was typed."""
    keys: frozenset[str] = frozenset()


def own_label(line: str) -> str:
    """The label of a line such as `Habitat: bogs`, known or not."""
    found = _OWN_LABEL.match(line.lstrip("| "))
    return found[1] if found else ""


@lru_cache(maxsize=200_000)
def fields_of(line: str) -> Fields:
    """Each pass over a text asks for every line, so the answers are kept until the text is read."""
    text = line.strip("| ")
    if line.startswith("# ") or not _MAY_HAVE_FIELDS.match(text[:LONGEST_LINE].lower()):
        return Fields(line)
    marks = list(_MARK.finditer(text, 0, LONGEST_LINE))
    first = next((at for at, mark in enumerate(marks) if _starts(mark, text)), None)
    if first is None:
        return Fields(line)
    lead, taken, depth, end = text[: marks[first].start()], [marks[first]], 0, len(text)
    for mark in marks[first + 1 :]:
        depth += bool(mark["open"]) - bool(mark["close"])
        if depth < 0 and lead.endswith(("(", "[")):
            end = mark.start()
            break
        if depth <= 0 and not mark["open"] and not mark["close"] and _is_label(mark, taken, text):
            taken.append(mark)
    ends = [mark.start() for mark in taken[1:]] + [end]
    pairs = [(_label(mark), _value(text[mark.end() : to])) for mark, to in zip(taken, ends, strict=True)]
    if after := text[end + 1 :].strip(" .,;"):
        pairs.append(("Note", after))
    keys = {label for label, value in pairs if label in KEYS and _DIGIT.search(value, 0, 12)}
    return Fields(lead, tuple(pairs), frozenset(keys - {"HP"} if pairs[0][0] != "HP" else keys))


def _label(mark: re.Match[str]) -> str:
    return LABELS.get((mark["known"] or "").lower(), mark["known"] or mark["other"])


@lru_cache(maxsize=1024)
def _value(text: str) -> str:
    """A dash at each end is how a book stretches one value over several columns."""
    value = " ".join(text.replace("|", " ").split()).strip(" ,;.")
    return stretched[1] if (stretched := _STRETCHED.fullmatch(value)) else value


def _starts(mark: re.Match[str], text: str) -> bool:
    """A name or a sentence may hold a word such as `Attack`, but not with a number after it."""
    after = _MARK.match(text, mark.end())
    if not mark["known"] or (mark.start() and after and after["known"]) or len(mark["known"]) == 1:
        return False
    if mark["known"] != "at" and _NUMBER.match(text, mark.end()):
        return mark["known"] != "At"
    if mark.start():
        return text[: mark.start()].rstrip()[-1] in ":([" and mark["known"][0].isupper()
    is_sentence = text.endswith(".") and not _DIGIT.search(text)
    return bool(mark["colon"]) or not (own_label(text) or is_sentence or mark["known"].islower())


def _is_label(mark: re.Match[str], taken: list[re.Match[str]], text: str) -> bool:
    """Words such as `attack`, `save` and `hp` are also used within a value."""
    word, (start, end) = mark["known"] or mark["other"], mark.span()
    opens_clause, after = text[:start].rstrip()[-1] in ",;|.", text[end:]
    if start == taken[-1].end() or (not opens_clause and _label(mark) in map(_label, taken)):
        return False
    if mark["colon"] or (
        word == "D" and opens_clause and _label(taken[-1]) == "Attacks" and after[:1].islower()
    ):
        return True
    if word.lower() in ("d", "to hit") or (word.islower() and word not in ("att", "atk", "dmg")):
        return word not in ("at", "d", "to hit") and mark[0][-1] == " " and bool(_NUMBER.match(after))
    return not _VALUE_ENDS.match(after)
