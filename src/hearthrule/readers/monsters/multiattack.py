"""Reads a 5e multiattack.

routine = [count "attacks:"] use (("," | "and") use)* ["or" another routine]
use     = count name "attacks" | count ["attacks"] "with its" name | count "melee attacks" | "uses" name
"""

import re
from collections.abc import Mapping, Sequence

from hearthrule.readers.monsters.patterns import BRACKETED, stems

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"once": 1, "a": 1, "an": 1, "twice": 2} | {
    spelling: count for count, word in enumerate(_WORDS, 1) for spelling in (word, str(count))
}
_COUNT = rf"(?P<count>{'|'.join(_COUNTS)})\b(?: times)?"
_KIND = r"(?: (?P<kind>melee|ranged))?(?: weapon| spell)?"
_OWN = r"(?:(?:its|his|her|their|the|an?) )?"
_NAME = rf"<(?P<at>[0-9]+)>(?:(?:,? or|,(?=.* or )|,? and(?=.* any combination)) {_OWN}<[0-9x]+>)*"
_TOTAL = re.compile(rf"{_COUNT}{_KIND} attacks?(?: ?[:;-] ?(?:either )?|, (?=one |two ))")
_USES = (
    re.compile(rf"{_COUNT} {_NAME}{_KIND}(?: attacks?)?"),
    re.compile(rf"{_COUNT}{_KIND}(?: attacks?)?,? (?:either )?(?:with|using|to) {_OWN}{_NAME}(?: attack)?"),
    re.compile(rf"{_COUNT}{_KIND} attacks?"),
    re.compile(
        rf"(?:if it can, )?(?:it )?(?:can )?uses? (?:either )?{_OWN}(?:{_NAME}|<x>[^,]*)(?: {_COUNT})?"
    ),
)
_JOINT = re.compile(r"(?:,? (?:and(?: then)?|then),?|,) (?:(?:it )?makes )?(?!or |only |each of )")
_ENDING = re.compile(
    r"(?: in any combination)?(?:(?P<choice>(?:[,;:]| -)? ?or .*)|, each of which .*"
    r"|, only one of which can be (?:with )?\w+ (?:<(?P<once>[0-9]+)>|\w+)(?: attack)?)?"
)
_SWAPS = re.compile(r"instead|in place|replace|substitute|alternatively|^or\b|\bform\b|can't|cannot")


def read_multiattack(
    wording: str, attacks: Sequence[tuple[str, str]], powers: Sequence[str]
) -> list[tuple[int, int]]:
    """The first routine offered: each attack's place and count. Nothing, if any of it is unclear."""
    _, *after = re.split(r"\b(?:makes?|attacks) (?:either )?(?:up to )?", wording.lower(), maxsplit=1)
    sentence, *later = BRACKETED.sub("", "".join(after)).rstrip(". ").split(". ")
    if any(re.search(r"\b(?:makes? .*attack|also attacks)", one) and not _SWAPS.search(one) for one in later):
        return []
    text = _with_names(sentence.replace("--", ": "), [name for name, _ in attacks], powers)
    total = _TOTAL.match(text)
    uses, joints, at = [], [], total.end() if total else 0
    while use := next(filter(None, (pattern.match(text, at) for pattern in _USES)), None):
        uses.append(use.groupdict(""))
        if not (joint := _JOINT.match(text, at := use.end())):
            break
        joints.append(joint[0])
        at = joint.end()
    if len(uses) == len(joints) or not (ending := _ENDING.fullmatch(text, at)):
        return []
    # In `two fists, two kicks, or one of each` every comma is an `or`.
    if ending["choice"] and not total and "and" not in "".join(joints):
        del uses[1:]
    routine = [
        (place, _COUNTS[one["count"] or "one"])
        for one in uses
        for place in _meant(one, attacks, ending["once"])[:1]
    ]
    return routine if not total or sum(times for _, times in routine) == _COUNTS[total["count"]] else []


def _meant(use: Mapping[str, str], attacks: Sequence[tuple[str, str]], only_once: str | None) -> list[int]:
    if "at" in use:
        return [int(use["at"])] if use["at"] else []
    return [
        at
        for at, (_, words) in enumerate(attacks)
        if use["kind"] in words[:30].lower() and str(at) != only_once
    ]


def _with_names(sentence: str, attacks: Sequence[str], powers: Sequence[str]) -> str:
    """The sentence with `<2>` for the name of attack 2, and `<x>` for that of a power with no attack roll."""
    named = [(stems(name.partition("(")[0]), str(at)) for at, name in enumerate(attacks)]
    others = [(stems(name.partition("(")[0]), "x") for name in powers if "attack" not in name.lower()]
    # A `Tail Stinger` may be called just `its stinger`.
    short = [(words[-1:], at) for words, at in named if words[-1:] != ["attack"]]
    places = {tuple(words): at for words, at in reversed([*named, *others, *short])}
    parts = re.split(r"([^\W\d]+)", re.sub(r"\+[1-3] ", "", sentence.replace("<", "(")))
    words, at = stems(sentence), 0
    while at < len(words):
        size = next((size for size in range(5, 0, -1) if tuple(words[at : at + size]) in places), 0)
        if size := min(size, len(words) - at):
            parts[2 * at + 1 : 2 * (at + size)] = [f"<{places[tuple(words[at : at + size])]}>"] + [""] * (
                2 * size - 2
            )
        at += size or 1
    return " ".join("".join(parts).split())
