"""Reads the lines that tie a rule to the table: `when`, `instead of` and `counter`."""

import re
from collections.abc import Callable, Mapping
from typing import TypeAlias, get_args

from hearthrule.dice.scanner import WORD, Scanner
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import nearest
from hearthrule.fight.events import Event
from hearthrule.words.settings import read_given, refuse_as_name
from hearthrule.words.syntax import Counter, Given, Instead, Line, When
from hearthrule.words.terms import name_in

Declaration: TypeAlias = Given | Counter | When | Instead

EVENTS: tuple[Event, ...] = get_args(Event)

_SIDES = {
    "a character": "player character|character|player|pc|hero|adventurer|ally|party member",
    "a foe": "foe|monster|enemy|opponent|npc",
}
_ANYONE = "someone|somebody|anyone|anybody|you|a creature"
_HIT = "(?:is|are|gets?) (?:hit|struck|hurt|wounded|damaged)|(?:takes?|suffers?) (?:damage|a hit|a blow)"
_NO_HP = "(?:0|zero)(?: hp| hit points)?"
_SAID: Mapping[Event, str] = {
    "a character is hit": f"(?:a character|{_ANYONE}) (?:{_HIT})|hit",
    "a foe is hit": f"(?:a foe|{_ANYONE}) (?:{_HIT})|(?:a character|you) hits?(?: a foe)?",
    "a character drops": f"(?:a character|{_ANYONE}) (?:(?:drops?|falls?|goes down|is down(?:ed)?)"
    f"|(?:drops? to|falls? to|is reduced to|is at|reach(?:es)?|hits?) {_NO_HP})",
    "a spell is cast": f"(?:a character|{_ANYONE}) casts?(?: a spell)?|casting(?: a spell)?|(?:the )?spells? (?:is|are) cast",
    "a turn passes": "(?:(?:a|the|each|every) )?(?:dungeon )?turn(?: (?:passes|ends|goes by))?",
    "a round starts": "(?:(?:a|the|each|every) )?(?:new |combat )?round(?: (?:starts|begins))?",
    "a fight ends": "(?:(?:a|the) )?(?:fight|combat|battle|encounter) (?:ends|is over)",
    "the party rests": "(?:(?:the )?party|we|you|they|a character) (?:rests?|sleeps?|camps?|makes? camp)|resting",
}
"""Other ways to say each. A likeness of letters would take `a character hits` for `a character is hit`."""
_REST = re.compile(r"[^#]*")
_OF = re.compile(r"\s+of\b")
_COUNTER = re.compile(rf"\s+({WORD.pattern})\s*=\s*([-+]?[0-9]{{1,9}})\s+for\s+(each character|the party)\b")


def _rest(scanner: Scanner) -> str:
    found = scanner.take(_REST)
    return " ".join(found[0].split()).rstrip(":. ") if found else ""


def _read_when(scanner: Scanner, line: Line) -> When:
    start, words = scanner.at, _rest(scanner)
    for event in EVENTS:
        if words == event:
            return When(line, event)
    said, _, rest = words.partition(", ")
    below = "\n" + scanner.text.partition(", ")[2].strip() if rest else ""
    offers = [(f"when {event}{below}", "") for event in _events_meant(said)]
    raise scanner.error(f"A rule cannot wait for that. Choose from: {'; '.join(EVENTS)}.", start + 1, *offers)


def _events_meant(words: str) -> list[str]:
    known = " ".join(EVENTS).split()
    words = " ".join(nearest(word, known, 0.8) or word if len(word) > 4 else word for word in words.split())
    for side, names in _SIDES.items():
        words = re.sub(rf"\b(?:(?:an?|the|any) )?(?:{names})s?\b", side, words)
    return [event for event, said in _SAID.items() if words == event or re.fullmatch(said, words)]


def _read_instead(scanner: Scanner, line: Line) -> Instead:
    if not scanner.take(_OF) or not (name := _rest(scanner).strip("\"'\u201c\u201d")):
        raise line.error("Name a shipped rule, as in instead of initiative.")
    if re.search("[:,]", name):
        raise scanner.error("This line only names a shipped rule. What is to be done goes below it.", 0)
    return Instead(line, slug(name))


def _read_counter(scanner: Scanner, line: Line) -> Counter:
    if not (found := scanner.take(_COUNTER)):
        words = scanner.text.partition("#")[0].strip()
        offers = [
            (f"{words} for {whom}", "")
            for whom in ("the party", "each character")
            if " for " not in words and "=" in words
        ]
        raise line.error(
            "A counter is written counter torch = 6 for the party, or for each character.", None, *offers
        )
    refuse_as_name(scanner, name := name_in(found, 1))
    return Counter(line, name.key, int(found[2]), found[3] == "the party")


READERS: Mapping[str, Callable[[Scanner, Line], Declaration]] = {
    "given": read_given,
    "counter": _read_counter,
    "when": _read_when,
    "instead": _read_instead,
}
"""By a line's first word, what reads the rest of it."""
