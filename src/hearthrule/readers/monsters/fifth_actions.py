"""Reads the wording of 5e actions, which the JSON and the printed layouts share."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hearthrule.errors import InputError, shorten
from hearthrule.readers.monsters.figures import DICE, notation
from hearthrule.readers.monsters.stats import Strike

Counts = Sequence[tuple[str, int]]
"""The actions of a multiattack by name, each with how often it is used."""

_ONE_ATTACK = "Its multiattack could not be worked out, so only its first attack is listed."
_LONGEST = 2_000
_WORD = r"\w+"
_IS_ATTACK = re.compile(
    r"(?:melee|ranged)[a-z ]{0,30} attack(?: roll)?:|[0-9] to hit\b(?! with)", re.IGNORECASE
)
_BONUS = re.compile(r"attack(?: roll)?: ?([-+] ?[0-9]{1,2})\b|([-+] ?[0-9]{1,2}) to hit", re.IGNORECASE)
_AMOUNT = rf"(?:[0-9]{{1,4}} ?\( ?({DICE}) ?\)|({DICE})) (?:[a-z]+ (?:or [a-z]+ )?)?damage"
_DAMAGE = re.compile(_AMOUNT, re.IGNORECASE)
_PLUS = re.compile(rf",? plus {_AMOUNT}(?!,? (?:if|when|while|against)\b)", re.IGNORECASE)
_OTHERWISE = re.compile(rf",? or {_AMOUNT} if [a-z ]{{1,60}}(?=, plus)", re.IGNORECASE)
_SPECIALS = {
    "poison": r"poisoned|saving throw[^.]{0,60}poison damage",
    "paralysis": "paralyzed",
    "petrification": "petrified",
    "energy drain": "hit point maximum (?:is reduced|decreases)",
    "disease": "disease",
    "curse": "cursed",
    "grapple": "grappled",
    "restraint": "restrained",
    "knocks prone": "prone",
}
_NUMBERS = {
    word: number
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)
} | {str(number): number for number in range(1, 10)}
_COUNTED = re.compile(rf"\b({'|'.join(_NUMBERS)}) ")


def read_attack(name: str, wording: str) -> Strike | None:
    """The attack, or `None` for an action that makes no attack roll."""
    wording = wording[:_LONGEST]
    if not _IS_ATTACK.search(wording, 0, 100):
        return None
    bonus = _BONUS.search(wording)
    parts = re.split(r"(?i)\bhit: ?", wording, maxsplit=1)
    if not bonus or len(parts) < 2:
        raise InputError(
            f"Its attack {shorten(name)} needs a bonus and a result, like +3 to hit. Hit: 4 (1d6 + 1) damage."
        )
    damage, rest = _damage(name, parts[1])
    specials = [word for word, pattern in _SPECIALS.items() if re.search(pattern, rest, re.IGNORECASE)]
    special = ", ".join(specials) or ("see notes" if "saving throw" in rest.lower() or not damage else "")
    return Strike(bare_name(name), damage, 1, int((bonus[1] or bonus[2]).replace(" ", "")), special)


def _damage(name: str, result: str) -> tuple[str, str]:
    """What every hit deals, and the wording after it. Damage behind a save or a condition is not counted."""
    amount = _DAMAGE.match(result)
    if not amount and (result[:1].isdigit() or not result):
        raise InputError(f"Cannot read the damage of {shorten(name)}. Write it like 4 (1d6 + 1) damage.")
    terms, end = [], 0
    while amount:
        terms.append(notation(amount[1] or amount[2], "damage"))
        end = amount.end()
        otherwise = _OTHERWISE.match(result, end)
        amount = _PLUS.match(result, otherwise.end() if otherwise else end)
    return notation("+".join(terms), "damage") if terms else "", result[end:]


def bare_name(name: str) -> str:
    """`Claw` for `Claw (Hybrid Form Only)`."""
    return name.partition("(")[0].strip() or name


def _key(name: str) -> str:
    return bare_name(name).casefold().removesuffix("s")


def routine(attacks: Sequence[Strike], multiattack: Counts | None) -> tuple[tuple[Strike, ...], str]:
    """One round's attacks, and any note. What else a multiattack counts, such as a gaze, is left out."""
    known = {_key(attack.name): attack for attack in reversed(attacks)}
    counted = [
        replace(known[_key(name)], times=times) for name, times in multiattack or () if _key(name) in known
    ]
    is_unclear = multiattack is not None and attacks and not counted
    return tuple(counted or attacks[:1]), _ONE_ATTACK if is_unclear else ""


def read_multiattack(wording: str, attacks: Sequence[Strike]) -> Counts:
    """The first routine that the wording offers, or nothing if any of it is unclear."""
    sentence = re.search(r"\bmakes? (?:either )?([^.]*)", wording[:_LONGEST].casefold())
    if not sentence or not attacks or re.search("different|as many", sentence[1]):
        return ()
    total, _, detail = sentence[1].replace("--", ":").partition(":")
    clause, _, limited = (detail or total).partition("only one")
    clause = re.split(r"\bor\b|, each|:", clause)[0]
    repeatable = [attack for attack in attacks if not _named(limited, [attack])]
    _, *pieces = _COUNTED.split(clause)
    counts = []
    for number, words in zip(pieces[::2], pieces[1::2], strict=True):
        name = _named(words, attacks)
        if name is None and len(pieces) == 2 and re.fullmatch(r"(?:melee |weapon )*attacks\W*", words):
            name = repeatable[0].name if repeatable else None
        if name is None:
            return ()
        counts.append((name, _NUMBERS[number]))
    return counts


def _named(words: str, attacks: Sequence[Strike]) -> str | None:
    """The attack that the words name first."""
    spaced = _singular(words)
    # A `Tail Stinger` may be called just `its stinger`.
    for last_words in (0, -1):
        found = []
        for attack in attacks:
            name = _singular(" ".join(_key(attack.name).split()[last_words:]))
            if name.strip() and name in spaced:
                found.append((spaced.index(name), -len(name), attack.name))
        if found:
            return min(found)[2]
    return None


def _singular(words: str) -> str:
    return f" {' '.join(word.rstrip('s') for word in re.findall(_WORD, words))} "
