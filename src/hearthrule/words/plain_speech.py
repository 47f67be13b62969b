"""Knows the deed that everyday words stand for in a rule that acts, such as `they die`."""

import re
from collections.abc import Iterable, Mapping

from hearthrule.readers.character_sheet import SCORES
from hearthrule.words.declarations import Declaration
from hearthrule.words.handing_back import as_morale
from hearthrule.words.settings import Someone
from hearthrule.words.standins import STAND_INS, handed_to
from hearthrule.words.syntax import HANDED, Counter, Given, Instead, When

UPWARDS = "more|higher|better|greater|above|over|up"
DOWNWARDS = "less|lower|worse|below|under|fewer"

_WHOM = r"(?:the )?(?P<whom>\w+)"
_AMOUNT = r"(?P<amount>(?:\d*d\d+|\d+)(?: ?[-+*] ?[\w.]+)*)"
_POINTS = r"(?: (?:(?:points? of )?damage|hp|hit points?))"
_TAKES = r"(?:(?:they|who|he|she) )?(?:(?:takes?|deals?|do|does) )?"
_TIME = r"(?P<time>(?:\d*d\d+|\d+) (?:round|turn|hour|day)s?)"
_EVERYONE = (
    r"(?:everyone|everybody|(?:each|every) (?:character|pc|player)|all characters|the (?:whole )?party)"
)
_DEEDS = {
    rf"{_WHOM} (?:dies?|(?:is|are) (?:dead|killed|slain))": "kill {whom}",
    rf"(?:kill|slay) {_WHOM}": "kill {whom}",
    r"die|dies|dead|death|killed": "kill {whom}",
    rf"(?:{_WHOM} )?(?:survives?|lives?|(?:is|are) (?:fine|unhurt|unharmed))": "nothing",
    rf"(?:hurt|damage|wound) {_WHOM} (?:for |by )?{_AMOUNT}{_POINTS}?": "hurt {whom} by {amount}",
    rf"(?:{_WHOM} )?(?:takes?|suffers?|loses?) {_AMOUNT}(?: ?hp| hit points?)": "hurt {whom} by {amount}",
    rf"(?:{_WHOM} )?(?:takes?|suffers?) {_AMOUNT}{_POINTS}": "hurt {whom} by {amount}",
    rf"{_WHOM} (?:takes?|suffers?) {_AMOUNT}": "hurt {whom} by {amount}",
    rf"(?:deal|do) {_AMOUNT}{_POINTS} to {_WHOM}": "hurt {whom} by {amount}",
    rf"heal {_WHOM} (?:for |by )?{_AMOUNT}{_POINTS}?": "heal {whom} by {amount}",
    rf"(?:{_WHOM} )?(?:heals?|(?:is|are) healed) (?:for |by )?{_AMOUNT}{_POINTS}?": "heal {whom} by {amount}",
    rf"(?:{_WHOM} )?(?:regains?|recovers?|gets? back) {_AMOUNT}{_POINTS}": "heal {whom} by {amount}",
    rf"(?:{_WHOM} )?(?:gains?|gets?) {_AMOUNT} (?P<figure>\w+)": "add {amount} to {whom}.{figure}",
    # One who has too little would otherwise hold up whatever set the rule off.
    rf"(?:{_WHOM} )?loses? {_AMOUNT} (?P<figure>gold|gp|xp|rations?)": (
        "take min({amount}, {whom}.{figure}) from {whom}.{figure}"
    ),
    rf"(?:{_WHOM} )?loses? {_AMOUNT} (?P<figure>\w+)": "take {amount} from {whom}.{figure}",
    rf"{_WHOM} (?:is|are) (?P<state>\w+) for {_TIME}": 'give {whom} "{state}" for {time}',
}
_BLOWS = {
    rf"{_TAKES}double (?:the )?damage|(?:the )?damage is doubled": "damage = damage * 2",
    rf"{_TAKES}(?:half|halve) (?:the )?damage|(?:the )?damage is halved": "damage = damage // 2",
    rf"{_TAKES}no damage|ignore the damage": "damage = 0",
    rf"(?:add |{_TAKES})(?:an extra {_AMOUNT}){_POINTS}": "add {amount} to damage",
    rf"(?:add |{_TAKES}){_AMOUNT} (?:extra|more|additional) damage": "add {amount} to damage",
    rf"{_TAKES}{_AMOUNT} less damage": "take {amount} from damage",
    rf"(?:add |\+){_AMOUNT} damage": "add {amount} to damage",
}
_PRONOUNS = ("they", "them", "he", "him", "she", "her", "victim", "target", "caster", "their", "his")
_SIDES = {"character": "party", "pc": "party", "foe": "foes", "monster": "foes", "enemy": "foes"}
_EACH = re.compile(r"\bfor each\s+(\w+)\s+in\s+(party|foes)\b", re.IGNORECASE)


class Speech:
    """What the words of one rule can be about."""

    def __init__(self, declared: Iterable[Declaration | None], text: str) -> None:
        self._handed = {one[1].lower(): one[2].lower() for one in _EACH.finditer(text)}
        """Each name, with the side of any that is a creature."""
        self._figures = {"ration": "rations", "gp": "gold"} | {
            name: name for name in (*SCORES, "xp", "gold", "rations")
        }
        """What a character may gain or lose, by how it is said."""
        self._is_morale = False
        self.acts = bool(self._handed)
        for one in declared:
            self.acts |= isinstance(one, When | Instead)
            if isinstance(one, When):
                self._handed |= HANDED.get(one.event, {})
            elif isinstance(one, Instead) and one.rule in STAND_INS:
                self._handed |= handed_to(one.rule, STAND_INS[one.rule])
                self._is_morale = one.rule == "morale"
            elif isinstance(one, Counter) and not one.is_the_partys:
                self._figures[one.name] = one.name
            elif isinstance(one, Given) and isinstance(one.parameter.kind, Someone):
                self._handed[one.parameter.name], self.acts = one.parameter.kind.among, True

    def statement_for(self, words: str) -> str:
        """It is empty unless both the deed and whom it is done to are plain."""
        if self._is_morale and (holds := as_morale(words)):
            return f"result {holds}"
        words = words.lower().rstrip(".!")
        if all_of_them := re.fullmatch(rf"{_EVERYONE} (.+)|(heal|hurt) {_EVERYONE} (.+)", words):
            said = f"one {all_of_them[1]}" if all_of_them[1] else all_of_them.expand(r"\2 one \3")
            deed = self._deed(_DEEDS, said, "one")
            return deed and f"for each one in party: {deed}"
        return self._deed(_BLOWS | _DEEDS if "damage" in self._handed else _DEEDS, words)

    def _deed(self, deeds: Mapping[str, str], words: str, whom: str = "") -> str:
        for pattern, deed in deeds.items():
            if found := re.fullmatch(pattern, words):
                parts = found.groupdict() | {
                    "whom": whom or self._named(found.groupdict().get("whom") or "they")
                }
                if "figure" in parts:
                    parts["figure"] = self._figures.get(parts["figure"], "")
                if all(parts.values()):
                    return deed.format_map(parts)
        return ""

    def with_figures(self, words: str) -> str:
        """`who's strength` and `their strength` become `who.strength`."""

        def figure(found: re.Match[str]) -> str:
            whom = self._named((found[1] or found[2]).lower())
            return f"{whom}." if whom else found[0]

        return re.sub(r"\b(?:(?:the )?(\w+)['\u2019]s|(their|his|her)) (?=\w)", figure, words, flags=re.I)

    def _named(self, word: str) -> str:
        people = {name: side for name, side in self._handed.items() if side}
        if word in people:
            return word
        if word in _PRONOUNS:
            # Of the two in a blow, it is the one who is hit.
            meant = [name for name in people if name != "attacker"]
        else:
            meant = [name for name, side in people.items() if side == _SIDES.get(word)]
        return meant[0] if len(meant) == 1 else ""
