"""The monsters that a table's result names, and how many of each."""

import re
from collections.abc import Iterable, Iterator

from hearthrule.campaign.bestiary import all_monsters, ranges_as_dice, starters
from hearthrule.campaign.ledger import Ledger
from hearthrule.fight.records import UNKNOWN_NUMBER, World, key_of
from hearthrule.readers.monsters.plurals import PLURALS, singular
from hearthrule.readers.monsters.stats import Monster

_WORD = re.compile(r"[-+]?[0-9]+(?:,[0-9]{3})+|(?:(?<!\S)-)?\w+(?:[-+\u2013'\u2019]\w+)*|\S")
_DICE = r"[0-9]{0,3}d[0-9]{1,3}(?:[-+][0-9]{1,3})?"
_NUMBER = re.compile(rf"-?[0-9]{{1,9}}|{_DICE}")
_COUNTING = "no one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: str(count) for count, word in enumerate(_COUNTING.split())} | {"a": "1", "an": "1"}
_GROUP = re.compile(r"(?:pack|band|group|gang|patrol|party|herd|swarm|flock|horde|troop|nest|warband|pair)s?")
# A mood changes no figures, where "giant" or "dire" would.
_MOOD = re.compile(
    r"\w{3,}(?:ing|ed)|hungry|angry|lone|lost|wary|weary|drunk(?:en)?|hostile|friendly|curious|more"
)
_LITTLE = re.compile(
    r"\W|and|or|with|plus|in|on|at|by|to|from|near|under|behind|who|that|which|is|are|led|then|also|the|asleep"
)
_LABEL = re.compile(
    rf"(?:number|no\.?|#|qty|quantity|count)(?: appearing| enc\.?)?: ({_DICE}|[0-9]+)\b(?!-)", re.IGNORECASE
)
_IS_PLURAL = re.compile(r"(?:[^sioupa]s|men)$")
"""An adventure's monster may be named in the plural. A cyclops and an octopus are not."""
_LONGEST_NAME = 8
_LONGEST_TEXT = 20_000


def foes_in(ledger: Ledger, text: str) -> str:
    """As `meet` and `find_kinds` take them, such as `7 Moor wolf + 1 Bridge ogre`, or empty if there are none.

    Where the number is not clear it is `?`, which they refuse until it is given.
    """
    text = ranges_as_dice(text[:_LONGEST_TEXT])
    found = list(_named(_words(text), _names(ledger)))
    if len(found) == 1 and not found[0][0] and len(labelled := _LABEL.findall(text)) == 1:
        found = [(labelled[0], *found[0][1:])]
    counted = [(number or (UNKNOWN_NUMBER if is_plural else "1"), one) for number, one, is_plural in found]
    # "2 ogres. The ogres are asleep" names them twice.
    numbered = {one.name for number, one, _ in found if number}
    kept = [
        pair
        for pair, (number, one, _) in zip(counted, found, strict=True)
        if number or one.name not in numbered
    ]
    return " + ".join(f"{number} {one.name}" for number, one in kept if number != "0" and number[0] != "-")


def monsters_named(ledger: Ledger, texts: Iterable[str]) -> Iterator[str]:
    """In any number, even none."""
    names = _names(ledger)
    return (one.name for text in texts for _, one, _ in _named(_words(text[:_LONGEST_TEXT]), names))


def forget_sighting(world: World, table: str) -> None:
    """A new roll on a table takes the place of its last. A roll on another, say for treasure, does not."""
    if key_of(world.sighted_on) == key_of(table):
        world.sighted, world.sighted_on = None, ""


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _names(ledger: Ledger) -> dict[tuple[str, ...], Monster]:
    """`Rat, giant` is a giant rat too. One of our starters stands in for a plain wolf, until the bestiary has one."""
    monsters, ours = all_monsters(ledger), {one.name for one in starters().values()}
    names: dict[tuple[str, ...], Monster] = {
        (_words(one.name)[-1],): one for one in monsters if one.name in ours
    }
    for one in monsters:
        kind, comma, sort = one.name.partition(",")
        if comma:
            names[(*_words(sort), *_words(kind))] = one
    return names | {tuple(_words(one.name)): one for one in monsters}


def _named(words: list[str], names: dict[tuple[str, ...], Monster]) -> Iterator[tuple[str, Monster, bool]]:
    """Each with its number if it has one, and whether it is plural. The longest name that fits wins."""
    start = 0
    while start < len(words):
        sizes = range(min(_LONGEST_NAME, len(words) - start), 0, -1)
        fits = ((size, *found) for size in sizes if (found := _monster(words[start : start + size], names)))
        size, monster, is_plural = next(fits, (1, None, False))
        if monster:
            number = _number(
                words[max(0, start - 6) : start], words[start + size : start + size + 3], is_plural
            )
            if number is not None:
                yield number, monster, is_plural
        start += size


def _monster(words: list[str], names: dict[tuple[str, ...], Monster]) -> tuple[Monster, bool] | None:
    """The plural is on the last word, or on the first, as in "men at arms"."""
    for place in dict.fromkeys((len(words) - 1, 0)):
        for ending, single in (("", ""), *reversed(PLURALS)):
            if words[place].endswith(ending):
                word = words[place].removesuffix(ending) + single
                if found := names.get((*words[:place], word, *words[place + 1 :])):
                    return found, bool(ending or _IS_PLURAL.search(words[place]))
    found = names.get((singular(words[0]), *words[1:])) if "-" in words[0] else None
    return (found, True) if found else None


def _number(before: list[str], after: list[str], is_plural: bool) -> str | None:
    """Empty if none is written. `None` if the monster is only mentioned, as in "wolf tracks"."""
    while before and (before[-1] in ("x", "\u00d7") or _MOOD.fullmatch(before[-1])):
        before = before[:-1]
    last, following = "".join(before[-1:]).replace(",", "") or ",", "".join(after[:1]) or "."
    number = _COUNTS.get(last) or (last if _NUMBER.fullmatch(last) else "")
    lead = before[:-1] if number else before
    if lead[-1:] == ["of"]:
        return (number or UNKNOWN_NUMBER) if _GROUP.fullmatch("".join(lead[-2:-1])) else None
    is_verb = _MOOD.fullmatch(following) or (number == "1" and following.endswith("s"))
    if not (is_plural or is_verb or _LITTLE.fullmatch(following) or re.fullmatch("x[0-9]*", following)):
        return None
    if "or" in (following, *lead[-1:]) or lead[-2:] == ["%", ":"]:
        return UNKNOWN_NUMBER
    if number:
        return number
    if trailing := re.match(rf"\( ({_DICE}|[0-9]+) \)|[x\u00d7] ?([0-9]+)\b", " ".join(after)):
        return trailing[1] or trailing[2]
    return "" if _LITTLE.fullmatch(last) else UNKNOWN_NUMBER
