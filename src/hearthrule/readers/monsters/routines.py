"""Reads old-school attacks, with their damage beside them or in a list of its own.

routine = attack ("," attack | "or" attack | "+" effect)*
attack  = [count] [plus] name [plus] ["(" damage ")"] | [count "x"] dice | count "(" routine ")" | "[" routine "]"
damage  = dice [name] ["+" effect] | effect
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters.patterns import ANY_DIE, BRACKETED, DICE, RANGE, notation, split, stems
from hearthrule.readers.monsters.stats import Strike

# A plus before a number joins two attacks only between them and evenly spaced: `1 bite + 2 claws`.
_PARTING = (
    r"[,;]? or (?![0-9]+ ?[×x] )|(?<![0-9])[,;]? or |,? and |[,;/&]| plus |\+(?! ?[0-9])"
    r"|(?<=[^\s,;/&×*:\[])(?: \+ |\+ ?)(?=[0-9]+ ?[×x]? [a-z])"
)
_PLUS = re.compile(r"\+ ?([0-9]{1,2})(?![0-9d])")
_ATTACK = re.compile(
    r"(?:(?P<owner>[^\W\d]+): )?(?:(?P<count>[1-9][0-9]?)(?: or [0-9]+)?(?: ?[×*] ?| ?x(?![a-z]) ?| (?=\D)|$))?"
    r"(?P<name>(?:\+[0-9]{1,2} )?(?!d[0-9])[^\W\d](?:(?! d[0-9])[^\d()\[\]:+])*+(?:\+ ?[0-9]{1,2}\b)?)?:? ?"
    r"(?:\((?P<bracket>(?:[^()]|\([^()]*\))*)\)|(?P<dice>d?[0-9][^()]*))?(?P<aside>(?: ?\([^()]*\))*)(?: each)?",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    rf"({DICE})\*?((?: ?[^\W\d]++| ?\([^()+]*\))*?)(?: ?(?:\(?\+|[,&;]|\bplus\b|\band\b) ?(.+))?"
)
_KINDS = frozenset(
    stems("hp hit point pt of damage each all fire cold acid heat electrical lightning poison paralysis")
)
_BY_WEAPON = re.compile(r"(?:(?:by|as|per) )?weapon(?: type)?\b", re.IGNORECASE)
_FOLLOWS_A_HIT = re.compile(
    "hug|constrict|swallow|drain|squeez|rend|grab|special|poison|round|\\bif ", re.IGNORECASE
)
_POWER = re.compile(
    r"\b(?:breath(?: weapon)?|gaze|stare|song|wail|howl|scream|shriek|spells?|magic|special|lightning bolt)"
    r"(?: attack)?$|^see below",
    re.IGNORECASE,
)
_HIDDEN_NUMBER = re.compile(
    r"\b(?:two|three|four|five|six|eight|twice|both|(?:to|x) ?\|)|[0-9]", re.IGNORECASE
)
_TOGETHER = "Write each attack with its damage, like 2 × claw (1d4), 1 × bite (1d6 + poison)."


@dataclass
class _Attack:
    name: str
    count: int | None = None
    damage: str = ""
    is_chosen: bool = True
    """Wherever there is a choice, the first is taken."""
    follows: "_Attack | None" = field(default=None, compare=False)
    """For an effect, the attack whose hit brings it on."""


def read_routine(attacks: str, damage: str, bonus: int | None) -> tuple[Strike, ...]:
    """The attacks of one round."""
    if attacks.lower() in ("", "none", "nil", "0", "-") and not re.search("[0-9]", damage):
        return ()
    listed = _attacks(attacks.removesuffix(", see below") or str(len(split(damage, "/"))), bool(damage))
    if damage.lower() not in ("", "none", "nil", "-"):
        listed = _with_damage(listed, damage, attacks)
    return tuple(
        _strike(one, [effect for effect in listed if effect.follows is one], bonus) for one in _made(listed)
    )


def _made(listed: Sequence[_Attack]) -> list[_Attack]:
    return [one for one in listed if one.is_chosen and not one.follows]


def _attacks(text: str, damage_apart: bool) -> list[_Attack]:
    listed: list[_Attack] = []
    is_chosen = has_ended = was_several = False
    for before, part in _parts(text, damage_apart):
        try:
            found = _attack(part, damage_apart)
        except InputError:
            if not (has_ended or before.endswith("or")):
                raise
            found = [_Attack(part)]
        stands_alone = found[0].count or ANY_DIE.match(found[0].damage) or RANGE.match(found[0].damage)
        if before in ("+", "plus") and listed and not stands_alone:
            found[0].follows = listed[-1].follows or listed[-1]
        elif before.endswith("or"):
            # In `1 gore, charge, or weapon` every comma is an `or`.
            if before != "or" and not any(one.count for one in listed[1:]):
                for one in listed[1:]:
                    one.is_chosen &= bool(one.follows or one.damage)
            has_ended, is_chosen = has_ended or before != "or", False
            was_several = (found[0].count or 1) > 1 and len(found) == 1
        elif (
            before not in ("+", "plus", "/") or is_chosen or not listed or (before == "/" and found[0].count)
        ):
            if was_several and not has_ended:
                raise InputError(
                    f"In its attacks, {quote(text)}, it is unclear how far the 'or' reaches. "
                    "Bracket those that go together, like 1 × weapon or [2 × claw, 1 × bite]."
                )
            is_chosen = not has_ended
        for one in found:
            one.is_chosen &= is_chosen
        listed += found
    if not listed:
        raise InputError(f"Cannot read its attacks, {quote(text)}. {_TOGETHER}")
    return listed


def _parts(text: str, damage_apart: bool) -> Iterator[tuple[str, str]]:
    """In `1 x talons or beak (1d6)` and `1 x snout/hoof (2d4)` the two names are one attack."""
    parts = split(text, _PARTING)
    for at, (before, part) in enumerate(parts):
        joint, following = parts[at + 1] if at + 1 < len(parts) else ("", "")
        is_bare = not re.search(r"\(|d[0-9]|[0-9]$", part) and following[:1].isalpha()
        if is_bare and not damage_apart and joint in ("/", "or"):
            parts[at + 1] = before, f"{part}{'/' if joint == '/' else ' or '}{following}"
        elif joint in ("+", "plus") and re.search(r"d[0-9]+$", part) and ANY_DIE.match(following):
            parts[at + 1] = before, f"{part}+{following}"
        else:
            yield before, part


def _attack(text: str, damage_apart: bool) -> list[_Attack]:
    if text.startswith("[") and text.endswith("]"):
        return _attacks(text[1:-1], damage_apart)
    typed = _ATTACK.fullmatch(text)
    if (
        not typed
        or (typed["dice"] and damage_apart)
        or _HIDDEN_NUMBER.search(f"{_PLUS.sub('', typed['name'] or '', 1)}|{typed['aside']}")
    ):
        raise InputError(f"Cannot read the attack {quote(text)}. Write it like 2 × claw (1d4).")
    count, inside = int(typed["count"]) if typed["count"] else None, typed["bracket"] or typed["dice"] or ""
    name = " ".join(filter(None, [typed["owner"], (typed["name"] or "").strip(" -")]))
    if damage_apart and count and not name and inside[:1] and not inside.lower().startswith("see "):
        # Labyrinth Lord gives the total, and then the names: `3 (2 claws, 1 bite)`.
        named = _attacks(inside, True)
        chosen = _made(named)
        if len(chosen) == 1:
            chosen[0].count = chosen[0].count or count
        if sum(one.count or 1 for one in chosen) != count:
            raise InputError(f"Its attacks, {quote(text)}, do not add up. {_TOGETHER}")
        return named
    if damage_apart and not re.search("[0-9]", inside):
        return [_Attack(name, count)]
    if len(split(inside, "/(?= ?[0-9])")) > 1:
        names = [_Attack(each.strip(), None if at else count) for at, each in enumerate(name.split("/"))]
        return _with_damage(names, inside, text)
    return [_Attack(name, count, inside)]


def _with_damage(listed: list[_Attack], damage: str, attacks: str) -> list[_Attack]:
    """Give each attack the damage that names it, and the rest in order."""
    unclear = InputError(
        f"Cannot tell which of the damage {quote(damage)} goes with which of the attacks {quote(attacks)}. "
        + _TOGETHER
    )
    if any(one.damage for one in listed):
        raise unclear
    parts = split(damage, r",? or (?!die)|[,;]|/(?! ?round)")
    loose: list[tuple[str, str]] = []
    for before, part in parts:
        # In `1d6 or by weapon` the dice are the usual weapon's.
        if (
            _BY_WEAPON.match(part)
            and len(parts) > 1
            and (any(ANY_DIE.match(one) for _, one in loose) or len(listed) == 1)
        ):
            continue
        named = _named_by(part, listed)
        if any(one.damage and one.is_chosen for one in named):
            raise unclear
        for one in named:
            one.damage = part
        loose += [] if named else [(before, part)]
    waiting = [one for one in listed if not one.damage]
    chosen = _made(waiting)
    if not chosen and sum(bool(ANY_DIE.match(part)) for _, part in loose) <= len(waiting):
        return listed
    firsts = [part for before, part in loose if not before.endswith("or")]
    # `1d3 each` serves every attack, and in `2d6, poison` the comma may be a plus.
    if len(firsts) == 1 and re.search(r"[0-9] (?:each|all)\b", firsts[0]):
        firsts *= len(chosen)
    with_effects = re.sub(r"\n(?=[^\W\d]{2})", " + ", "\n".join(firsts)).splitlines()
    for takers, amounts in ((chosen, firsts), (waiting, [part for _, part in loose]), (chosen, with_effects)):
        if dealt := _dealt(takers, amounts):
            return [each for one in listed for each in dealt.get(id(one), [one])]
    raise unclear


def _named_by(damage: str, listed: Sequence[_Attack]) -> list[_Attack]:
    """The attacks whose names it gives most fully. An effect counts only if it names no attack."""
    words, scores = set(stems(damage)), []
    for one in listed:
        own = set(stems(one.name)) - {"by", "of", "special"}
        scores.append((not one.follows, len(own & words) / len(own), len(own & words)) if own & words else ())
    return [one for one, score in zip(listed, scores, strict=True) if score and score == max(scores)]


def _dealt(takers: Sequence[_Attack], amounts: Sequence[str]) -> dict[int, list[_Attack]]:
    """One amount to each blow, as in `1d4/1d4/1d6`, or else one to each kind of attack."""
    blows = [one for one in takers for _ in range(one.count or 1)]
    if len(takers) == 1 and len(blows) == len(amounts) > 1 and (len(set(amounts)) > 1 or not takers[0].name):
        return {id(takers[0]): [replace(takers[0], count=1, damage=amount) for amount in amounts]}
    if len(blows) == len(amounts):
        alike = [same for same, _ in groupby(zip(map(id, blows), amounts, strict=True))]
        amounts = [amount for _, amount in alike] if len(alike) == len(takers) else amounts
    if len(takers) != len(amounts):
        return {}
    for one, amount in zip(takers, amounts, strict=True):
        one.damage = amount
    return {id(one): [one] for one in takers}


def _strike(attack: _Attack, effects: Sequence[_Attack], bonus: int | None) -> Strike:
    name = attack.name or "attack"
    damage, special = _damage(attack)
    if (plus := _PLUS.search(name)) and not any(int(one) >= int(plus[1]) for one in _PLUS.findall(damage)):
        raise InputError(
            f"In {quote(name)}, is +{plus[1]} a magic weapon's or its bonus to hit? Put a weapon's plus in the "
            f"damage too, like +{plus[1]} sword (1d8+{plus[1]}), or move a bonus to a field of its own, AB +{plus[1]}."
        )
    specials = [special] if special else []
    for effect in effects:
        has_dice = ANY_DIE.search(effect.damage) or len(ANY_DIE.findall(damage)) > 1
        if has_dice and not (effect.damage and _FOLLOWS_A_HIT.search(effect.name)):
            raise InputError(f"Its {effect.name} could be an attack, or follow from its {name}. {_TOGETHER}")
        if effect.name.lower() not in special.lower():
            specials.append(effect.damage if has_dice and effect.name in effect.damage else effect.name)
    if _POWER.search(name):
        return Strike(name, damage, 0, special=", ".join(specials) or ("" if damage else "see notes"))
    if not damage and not specials:
        raise InputError(f"Its {name} has no damage. Write it like {name} (1d6) or {name} (paralysis).")
    return Strike(name, damage, attack.count or 1, bonus, ", ".join(specials))


def _damage(attack: _Attack) -> tuple[str, str]:
    """The dice of every hit, and whatever else it does."""
    choices = [part for _, part in split(attack.damage, r",? or (?=d?[0-9]|(?:by |as )?weapon)")]
    text = next((choice for choice in choices if not _BY_WEAPON.match(choice)), "")
    if choices and not text:
        raise InputError(
            f"Its damage, {quote(attack.damage)}, has no dice. Write those of its weapon, like 1d8."
        )
    own = stems(attack.name)
    # `1d4 + poison sting` names its attack last.
    last = re.search(r" (\w+)$", text)
    bare = text[: last.start()] if last and set(stems(last[1])) & set(own) - _KINDS else text
    if re.search(r"d[0-9]+ ?[×x*] ?[2-9]\b", bare):
        raise InputError(f"{quote(text)} could be one heavy blow or several. {_TOGETHER}")
    if not re.search(r"^[-+]?[0-9]", bare) and not ANY_DIE.search(BRACKETED.sub("", bare)):
        return "", bare
    typed = _AMOUNT.fullmatch(bare)
    kind, effect = (BRACKETED.sub("", typed[2]), typed[3] or "") if typed else ("", "")
    adds_dice = re.match("[0-9]", effect) or ANY_DIE.search(effect)
    if (
        not typed
        or not set(stems(kind)) <= {*own, *_KINDS}
        or (adds_dice and not _FOLLOWS_A_HIT.search(effect))
    ):
        raise InputError(f"Cannot read the damage {quote(text)}. Write it like 1d6 or 1d6 + poison.")
    effects = [
        *re.findall("poison|paralysis", typed[2].lower()),
        effect if "(" in effect else effect.rstrip(")"),
    ]
    return notation(typed[1], "damage"), ", ".join(filter(None, effects))
