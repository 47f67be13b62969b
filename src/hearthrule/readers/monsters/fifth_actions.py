"""Reads the wording of 5e attacks: a bonus, and then amounts of damage that add up or offer a choice."""

import re
from collections.abc import Sequence

from hearthrule.errors import InputError, quote, shorten
from hearthrule.readers.monsters.multiattack import read_multiattack
from hearthrule.readers.monsters.patterns import DICE, notation
from hearthrule.readers.monsters.stats import Strike

IS_ATTACK = re.compile(
    r"(?:melee|ranged)[a-z ]{0,30} attack(?: roll)?[:.]? ?[-+0-9]|^(?:melee|ranged)[a-z ]{0,30}:"
    r"|^[^.]{0,40}[0-9] to hit\b(?! with)|\bhit: ",
    re.IGNORECASE,
)
_BONUS = re.compile(r"[^.0-9]{0,60}?([-+]) ?([0-9]{1,2})(?![0-9d])(?! ?[-+/])")
_AMOUNT = re.compile(
    rf"(?<![\w(])(?:(?P<mean>[0-9]{{1,4}}) ?\( ?(?P<dice>{DICE}) ?\)|\(?(?P<bare>{DICE})\)?)"
    r" (?:(?:[a-z]+,? ){1,3}or )?(?:[a-z]+ ){0,2}?damage"
)
_ADDED = re.compile(r",? (?:plus|and|\+|and (?:the target|it) takes) (?:an (?:extra|additional) )?")
_DEALS = re.compile(r"[0-9]\)? (?:[a-z]+ )?damage|(?:plus|\+) [0-9 (]*d[0-9]")
_RESULT = re.compile(r"(?<!to )\bhit\b[:.]? ?|(?<=\. )(?=[0-9]+ (?:\(|\w+ damage))")
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|while|until|unless|against|sav(?:e|ing)|each|every|start|end|miss|fail\w*)\b"
)
_SPECIALS = {
    "poison": r"poisoned|saving throw[^.]{0,60}poison damage",
    "paralysis": "paralyzed",
    "petrification": "petrified",
    "lower hit point maximum": "hit point maximum (?:(?:is )?reduced|decreases)",
    "disease": "disease",
    "curse": "cursed",
    "grapple": "grappled",
    "restraint": "restrained",
    "knocks prone": "prone",
}


def checked(mean: str | None, dice: str, what: str) -> str:
    """The dice, if they average what is printed beside them."""
    dice = notation(dice, what)
    terms = re.findall(r"(-?)(?:([0-9]*)(d))?([0-9]+)", dice)
    average = sum(
        int(f"{sign}{count or 1}") * ((int(sides) + 1) / 2 if die else int(sides))
        for sign, count, die, sides in terms
    )
    if mean and abs(max(average, 1) - int(mean)) > 1:
        raise InputError(f"Its {what}, {dice}, cannot average {mean}. Correct the number or the dice.")
    return dice


def read_routine(actions: Sequence[tuple[str, str]], powers: Sequence[str]) -> tuple[Strike, ...]:
    """One round's attacks, from each action's name and wording. `powers` are all that the block names."""
    multiattacks = [wording for name, wording in actions if re.match("multi-? ?attack", name.lower())]
    attacks = [(name, wording) for name, wording in actions if IS_ATTACK.search(wording, 0, 200)]
    if not multiattacks:
        return tuple(_strike(name, wording, 1) for name, wording in attacks[:1])
    uses = read_multiattack(multiattacks[0], attacks, powers)
    if not uses:
        example = shorten(attacks[0][0].partition(" (")[0]) if attacks else "Claw"
        raise InputError(
            f"Its multiattack could not be worked out: {quote(multiattacks[0])}. "
            f"Write it like: It makes two {example} attacks."
        )
    return tuple(_strike(*attacks[at], times) for at, times in uses)


def _strike(name: str, wording: str, times: int) -> Strike:
    wording = wording.lower()
    bonus = _BONUS.match(wording)
    start = _RESULT.search(wording)
    if not name or not bonus or not start:
        raise InputError(
            f"Its attack {quote(name or wording)} needs a name, a bonus and a result, "
            "like Bite. +3 to hit. Hit: 4 (1d6 + 1) damage."
        )
    name, result = name.partition("(")[0].strip(), wording[start.end() :]
    damage, rest = _damage(name, result)
    specials = [word for word, pattern in _SPECIALS.items() if re.search(pattern, rest)]
    special = ", ".join(specials) or ("see notes" if "saving throw" in rest or not damage else "")
    return Strike(name, damage, times, int(bonus[1] + bonus[2]), special)


def _damage(name: str, result: str) -> tuple[str, str]:
    """What every hit deals, and the wording after it. Other dice must be a choice, or have a condition."""
    unclear = InputError(f"Cannot read the damage of {shorten(name)}. Write it like 4 (1d6 + 1) damage.")
    terms: list[str] = []
    at = end = 0
    for amount in _AMOUNT.finditer(result):
        gap, after = result[at : amount.start()], result[amount.end() :]
        is_conditional = re.match(r",? (?:if|when|while|against|to|at the|on a)\b", after)
        if (_ADDED.fullmatch(gap) and not is_conditional) if terms else gap in ("", "the target takes "):
            terms.append(checked(amount["mean"], amount["dice"] or amount["bare"], f"{name}'s damage"))
            at = end = amount.end()
        elif terms and re.fullmatch(r"(?: in melee)?(?:,? or|,) ", gap):
            # Another way to strike runs to the end of its clause.
            at = amount.end() + len(re.split(r"[,.]| plus ", after)[0])
        else:
            break
    other = _DEALS.search(result, at)
    around = result[at : other.end()] + re.split(r"\.| and ", result[other.end() :])[0] if other else ""
    if (other and not _CONDITION.search(around)) or (not terms and re.match(r"\W*(?:[0-9]|$)", result)):
        raise unclear
    return notation("+".join(terms), "damage") if terms else "", result[end:]
