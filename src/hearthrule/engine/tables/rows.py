"""Reads what a table's row asks for: another roll, or a chance. Words that are not wholly understood stay words."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from hearthrule.engine.rule.table import Span

Pieces: TypeAlias = "tuple[str | Link | Chance, ...]"


class Link(NamedTuple):
    written: str
    name: str
    """Empty for the row's own table."""
    times: str = "1"
    """A number or dice."""
    ignoring: tuple[Span, ...] = ()
    ignores_own: bool = False
    is_distinct: bool = False
    is_sure: bool = True
    """Whether it can only mean a table, so that to have none of that name is an error."""
    dice: str = ""
    """What it says to roll there, if it says."""


class Chance(NamedTuple):
    written: str
    wins: int
    faces: int
    lead: str
    """What joins it to the words before, and goes if nothing comes of it."""
    then: Pieces
    otherwise: Pieces
    close: str = ""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_LONGEST = 2_000
_DEEPEST = 3
_MAY_ASK = _pattern(r"roll|see |\[\[|%|chance|in[ -][0-9]")
_ASKS = _pattern(
    r"\bre-?roll|\broll (?:again|twice|thrice|\S{1,9} (?:more )?times|(?:\S{1,9} ){0,2}on)\b|`dice"
    r"|[0-9] ?(?:%|percent|in[ -][0-9]{1,3}) ?(?::|chance)|\([0-9]{1,3}%\)"
)
_DEPENDS = _pattern(
    r"\b(?:if|when|whenever|unless|until|while|each|every|per|may|can|must|either"
    r"|on an? (?:[0-9]+|odd|even|success(?:ful)?|fail(?:ed|ure)?|hit|miss|roll))\b"
)

_ODDS = (
    r"(?:also,? )?(?:there(?:['\u2019]s| is) )?(?:an? )?"
    r"(?P<wins>[0-9]{1,3})(?: ?%| percent|[ -]in[ -](?P<faces>[1-9][0-9]{0,2}))"
    r"(?:(?P<colon>(?: chance)? ?:) ?| chance (?:of being|of|that|for) )"
)
_JOINED = r"[;,.] (?:(?:and|plus|with) )?| (?:and|plus|with) "
_CHANCE = _pattern(rf"(?P<lead>^|{_JOINED}|(?<=: )| ?\(){_ODDS}")
_CHANCE_END = _pattern(rf"(?:{_JOINED}){_ODDS}|;(?! (?:otherwise|else|if not)\b)|$")
_OTHERWISE = _pattern(r"(.+?)(?:[,;.]? (?:or )?(?:otherwise|else|if not)[,:]? (.+)|, ([^,]+) otherwise)")

_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_TIMES = (
    r"once|twice|thrice"
    r"|(?:two|three|four|five|six|[1-9][0-9]?|[1-9]?d[1-9][0-9]?(?:\+[1-9])?) (?:more )?times"
)
_NUMBERS = r"[0-9]{1,4}(?:['\u2019]?s| ?[-\u2010-\u2015] ?[0-9]{1,4}|\+| or (?:more|higher|above))?"
_RIDER = (
    r"[,;.]? \(?(?:and |but )?(?:(?:ignor(?:e|ing)|re-?roll(?:ing)?|disregard(?:ing)?) (?:any |all )?"
    r"(?:(?P<own>(?:this (?:result|roll|row|entry)|further results of this)"
    r"(?: if (?:it (?:comes up|is rolled)|rolled) again| from now on)?)"
    r"|(?P<distinct>duplicates?(?: results)?|repeats)"
    r"|(?:further |other |future )?(?:(?:results?|rolls?) (?:of )?)?"
    rf"(?P<numbers>{_NUMBERS}(?:(?:,| or| and) {_NUMBERS}){{0,9}}))"
    r"|(?:combin(?:e|ing)|us(?:e|ing)|apply(?:ing)?|keep(?:ing)?|tak(?:e|ing)) "
    r"(?:(?:both|all)(?: results)?|the results)|combin(?:e|ing)(?: them)?)\)?$"
)
_LAST_RIDER = _pattern(_RIDER)
_ORDER = _pattern(
    rf"(?P<verb>re-?roll|roll)(?P<again> again)?(?: (?P<times>{_TIMES})(?: more| again)?"
    r"| (?:an? )?(?P<dice>[0-9]?d[0-9%]{1,4})(?= on))?"
    rf"(?: on (?P<name>.{{1,220}}?)(?: below| above)?(?:,? (?P<later>{_TIMES})| again)?(?: instead)?)?"
)
_VERB = _pattern(
    r"(?:^|(?<=[;,.:] )|(?<= [-\u2013\u2014] )|(?<= and )|(?<= plus )|(?<= then )|(?P<bracket>\())"
    r"(?:re-?)?roll\b|(?P<wiki>`?(?P<roller>dice: ?)?\[\[(?P<note>[^\[\]|]{1,220})\]\]`?)"
)
_STOP = _pattern(r"[;.] |,? (?:and |then |and then )(?=roll )|\.?$")
_QUALIFIES = _pattern(
    r"\b(?:(?:re-?)?roll(?! on| (?:once|twice) on)|result|add|subtract|ignor|tak|choos|pick|keep|us(?:e|ing)\b)"
)
_OWN_TABLE = _pattern(r"(?:this|the same) (?:table|chart|list)")
_VAGUE = re.compile(
    r",|(?i:\btable \D)|^(?:[Tt]he )?(?:an?|any|another|appropriate|next|following|previous|relevant|one|your|that|table$)\b"
    r"| (?:and|or|with|for|if|to|at|using|per|each) "
)
_SEE = _pattern(r"\(see (.{1,220})\)|see (.{1,220}?)(?: below| above)?\.?")


def read_row(row: str) -> Pieces:
    if len(row) > _LONGEST or not _MAY_ASK.search(row):
        return (row,)
    if found := _SEE.fullmatch(row):
        return (Link(row, found[1] or found[2], is_sure=False),)
    return _pieces(row, 0)


def may_ask(row: str) -> bool:
    """A quick test, which passes every row that asks for anything."""
    return bool(_MAY_ASK.search(row))


def seems_to_ask(words: str) -> bool:
    return bool(_ASKS.search(words))


def each_piece(pieces: Pieces) -> Iterator["str | Link | Chance"]:
    for piece in pieces:
        yield piece
        if isinstance(piece, Chance):
            yield from each_piece((*piece.then, *piece.otherwise))


def _pieces(text: str, depth: int) -> Pieces:
    pieces: list[str | Link | Chance] = []
    taken = looked = 0
    while depth < _DEEPEST and (found := _CHANCE.search(text, looked)):
        chance, looked = _chance(text, found, depth)
        if chance:
            pieces += [*_links(text[taken : found.start()]), chance]
            taken = looked
        else:
            # What hangs on a chance that is not rolled must not be rolled either.
            pieces += [*_links(text[taken : found.start()]), text[found.start() :]]
            taken = len(text)
            break
    shares = [piece.wins for piece in pieces if isinstance(piece, Chance) and piece.faces == 100]
    # These may be the parts of one roll, or each a roll of its own.
    if len(shares) > 1 and sum(shares) == 100:
        return (text,)
    return (*pieces, *_links(text[taken:]))


def _chance(text: str, found: re.Match[str], depth: int) -> tuple[Chance | None, int]:
    """The chance, if it is understood, and where it ends."""
    is_bracketed = found["lead"].endswith("(")
    if is_bracketed:
        end = _closing(text, found.end())
    else:
        stop = _CHANCE_END.search(text, found.end())
        end = len(text[: stop.start() if stop else None].rstrip("."))
    body, wins, faces = text[found.end() : end], int(found["wins"]), int(found["faces"] or 100)
    ways = _OTHERWISE.fullmatch(body)
    then, otherwise = (ways[1], ways[2] or ways[3]) if ways else (body, "")
    heads_the_row = found["colon"] and not found.start()
    if (
        not 0 < wins <= faces
        or not body
        or body.count("(") != body.count(")")
        or _DEPENDS.search(text[: found.start()].rpartition(";")[2])
        or (not heads_the_row and any(". " in way or _DEPENDS.search(way) for way in (then, otherwise)))
    ):
        return None, end
    branches = _pieces(then, depth + 1), _pieces(otherwise, depth + 1)
    written = text[found.start("wins") : end]
    closing = ")" if is_bracketed else ""
    return Chance(written, wins, faces, found["lead"], *branches, closing), end + len(closing)


def _closing(text: str, start: int) -> int:
    """Where the bracket that is open at `start` closes, or `start` if it never does."""
    depth = 1
    for place in range(start, len(text)):
        depth += (text[place] == "(") - (text[place] == ")")
        if not depth:
            return place
    return start


def _links(text: str) -> Pieces:
    pieces: list[str | Link] = []
    taken = looked = 0
    while found := _VERB.search(text, looked):
        start, looked = found.span()
        if found["wiki"]:
            link: Link | None = Link(found["wiki"], found["note"], is_sure=bool(found["roller"]))
        else:
            link = _bracketed(text, start) if found["bracket"] else _in_a_sentence(text, start)
        if link:
            pieces += [text[taken:start], link]
            taken = looked = start + len(link.written)
    return tuple(piece for piece in (*pieces, text[taken:]) if piece)


def _bracketed(text: str, start: int) -> Link | None:
    """Beside other words, "(reroll)" could mean as well or instead."""
    written = text[start : _closing(text, start + 1) + 1]
    link = _order(written[1:-1], is_marked=True)
    return link._replace(written=written) if link and (link.name or written == text) else None


def _in_a_sentence(text: str, start: int) -> Link | None:
    before = text[:start].rpartition(";")[2]
    if _DEPENDS.search(before) or before.count("(") > before.count(")"):
        return None
    ends = [stop.start() for stop in _STOP.finditer(text, start)]
    # A rider may stand in a sentence of its own, so the longest reading is tried first.
    for end in reversed(ends[:3]):
        if link := _order(text[start:end]):
            rest = text[end:].strip(" .")
            if link.name:
                return None if _QUALIFIES.search(rest) else link
            # After other words, rolling again could mean as well or instead.
            adds = not before or link.times != "1" or before.endswith((" and ", " plus ", " then "))
            return link if adds and not rest else None
    return None


def _order(written: str, is_marked: bool = False) -> Link | None:
    words = written
    riders: list[re.Match[str]] = []
    while len(riders) < 3 and (rider := _LAST_RIDER.search(words)):
        words = words[: rider.start()]
        riders.append(rider)
    found = _ORDER.fullmatch(words)
    if not found or words.lower() == "roll" or (found["times"] and found["later"]):
        return None
    name = found["name"] or ""
    if not is_marked and (stop := _STOP.search(name)) and stop.start() < len(name):
        return None
    name = "" if _OWN_TABLE.fullmatch(name) else re.sub(r"`?(?:dice: ?)?\[\[|\]\]`?", "", name)
    count = (found["times"] or found["later"] or "once").split()[0].lower()
    is_named = is_marked or bool(re.search(r"(?i:\b(?:sub-?)?table\b)|^(?:the )?[A-Z]", name))
    return Link(
        written,
        name,
        str(_COUNTS.get(count, count)),
        tuple(
            _span(one) for rider in riders for one in re.findall(_NUMBERS, (rider["numbers"] or "").lower())
        ),
        any(rider["own"] or (rider["distinct"] and not name) for rider in riders),
        any(rider["distinct"] for rider in riders),
        is_named and not _VAGUE.search(name),
        found["dice"] or "",
    )


def _span(text: str) -> Span:
    ends = [100 if digits == "00" else int(digits) for digits in re.findall("[0-9]+", text)]
    return Span(ends[0], math.inf if "+" in text or " or " in text else ends[-1])
