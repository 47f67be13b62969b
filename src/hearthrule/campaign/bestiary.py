"""The monsters that a campaign knows: a few of our own, under whatever the group imports."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from hearthrule.campaign.ledger import Ledger
from hearthrule.errors import InputError, listing, nearest, quote
from hearthrule.fight.records import UNKNOWN_NUMBER, key_of
from hearthrule.readers.monsters.patterns import notation
from hearthrule.readers.monsters.plurals import singular
from hearthrule.readers.monsters.stats import Monster

_BETWEEN_KINDS = re.compile(r"(\s\+\s|;|(?<=[^\W\d])\+|(?:,? and |,\s*)(?=d?[0-9]))", re.IGNORECASE)
_NUMBERED = re.compile(
    r"([0-9]*d[0-9]+(?:[-+][0-9]+)?|[0-9]+)\s*(?:[x\u00d7]\s+|\s)(.*)", re.IGNORECASE | re.DOTALL
)
_RANGE = re.compile(
    r"(?<![\w.+\u2013-])(?<![0-9],)([0-9]{1,3})(?: ?[-\u2012-\u2014\u2212] ?| to )([0-9]{1,3})(?![\w+-]|[.,][0-9])"
)
_MOST_PARTS = 9
_MOST_OFFERED = 6


@cache
def starters() -> dict[str, Monster]:
    data = (Path(__file__).parent / "starters.toml").read_bytes()
    return {
        key_of(one.name): one for one in msgspec.toml.decode(data, type=dict[str, list[Monster]])["monster"]
    }


def all_monsters(ledger: Ledger, word: str = "") -> list[Monster]:
    """Those with `word` in their name."""
    known = starters() | {key_of(one.name): one for one in ledger.all("monster")}
    return [known[key] for key in sorted(known) if word.casefold() in known[key].name.casefold()]


def monster_names(ledger: Ledger) -> list[str]:
    return [one.name for one in all_monsters(ledger)]


def ranges_as_dice(text: str) -> str:
    """`2-8` is 2d4, as in the oldest books. A range that no dice span stays a range."""

    def dice(found: re.Match[str]) -> str:
        low, high = int(found[1]), int(found[2])
        with suppress(InputError):
            if 0 < low < high:
                return notation(f"{low}-{high}", "number")
        return f"{low}-{high}"

    return _RANGE.sub(dice, text)


def find_kinds(ledger: Ledger, text: str) -> Iterator[tuple[str, Monster]]:
    """Each monster in `4 goblins + 1d3 wolves`, with its number if it has one. The longest name that fits wins."""
    for part, found in _parted(ledger, text):
        if not found:
            raise _unknown(ledger, part[0])
        yield found


def completions(ledger: Ledger, text: str) -> list[str]:
    """The whole text, with each name that its first unknown one may stand for."""
    rest = next((part for part, found in _parted(ledger, text) if not found), [""])
    before, after = text.removesuffix("".join(rest)), "".join(rest[1:])
    number, name = _number_and_name(rest[0])
    lead = f"{before}{number} " if number else before
    return [f"{lead}{one}{after}" for one in _names_like(ledger, name)]


def _parted(ledger: Ledger, text: str) -> Iterator[tuple[list[str], tuple[str, Monster] | None]]:
    """What is left of the text, in parts, and the monster that it starts with."""
    parts = _BETWEEN_KINDS.split(text)
    while parts:
        # Every other part is what stood between two, and may be within a name.
        for size in range(min(len(parts), _MOST_PARTS), 0, -2):
            if found := _kind(ledger, "".join(parts[:size])):
                break
        yield parts, found
        del parts[: size + 1]


def _kind(ledger: Ledger, text: str) -> tuple[str, Monster] | None:
    """A name may start with a number too."""
    typed = _NUMBERED.fullmatch(_with_dice(text))
    for number, name in ([typed.groups()] if typed else []) + [("", text.strip())]:
        for spelling in _spellings(name):
            if found := ledger.get("monster", spelling) or starters().get(spelling):
                return number, found
    return None


def _with_dice(text: str) -> str:
    """Only a range at the start is a number of monsters."""
    found = _RANGE.match(text := text.strip())
    return ranges_as_dice(found[0]) + text[found.end() :] if found else text


def _spellings(name: str) -> tuple[str, ...]:
    """It may be plural."""
    key = key_of(name)
    return (
        key,
        key_of(singular(name)),
        key.removesuffix("s"),
        key.removesuffix("es"),
        key.replace("ves", "f"),
        key.replace("ies", "y"),
    )


def _number_and_name(text: str) -> tuple[str, str]:
    typed = _NUMBERED.fullmatch(text := _with_dice(text))
    return (typed[1], typed[2]) if typed else ("", text)


def _names_like(ledger: Ledger, name: str) -> list[str]:
    """Those that hold it as whole words, or else as the start of a word, or else the nearest in spelling."""
    names, spellings = monster_names(ledger), [one for one in _spellings(name) if one]
    for end in ("-", ""):
        if found := [one for one in names if any(f"-{own}{end}" in f"-{key_of(one)}-" for own in spellings)]:
            return found[:_MOST_OFFERED]
    return [close] if name and (close := nearest(name, names)) else []


def _unknown(ledger: Ledger, text: str) -> InputError:
    _, name = _number_and_name(text)
    if not name:
        return InputError(
            "Say who the foes are, such as 4 cellar goblin + 1d3 moor wolf.", parameter="monsters"
        )
    if name.startswith(UNKNOWN_NUMBER):
        return InputError(
            f"Say how many there are, in place of the ? in {quote(name)}.", parameter="monsters"
        )
    if spread := _RANGE.match(name):
        return InputError(
            f"No dice give {spread[0]}. Give a number, or dice such as 2d4.", parameter="monsters"
        )
    close = listing(_names_like(ledger, name), "or")
    hint = f" Did you mean {close}?" if close else ""
    return InputError(f"The bestiary has no {quote(name)}.{hint}", parameter="monsters")
