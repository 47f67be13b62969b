"""Where the caret is in a rule that is being typed, and what the lines round it have named."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from hearthrule.dice.scanner import WORD
from hearthrule.engine.rule.rules import Rule
from hearthrule.fight.records import Character, Foe
from hearthrule.words.declarations import Declaration
from hearthrule.words.figures import FIGURES, SCENE
from hearthrule.words.parser import declared_in
from hearthrule.words.rules import Book
from hearthrule.words.settings import RolledDice, Someone
from hearthrule.words.sources import HEADING, indent_of
from hearthrule.words.standins import STAND_INS, handed_to
from hearthrule.words.syntax import HANDED, Counter, Given, Instead, When

NAME = WORD.pattern
_KEPT = re.compile(rf"(?:^|:)\s*({NAME})\s*=(?!=)\s*([^#]*)|\bfor each\s+({NAME})", re.IGNORECASE)
_EACH_PERSON = re.compile(rf"\bfor each\s+({NAME})\s+in\s+(party|foes)\b", re.IGNORECASE)


class Spot:
    """The place where typing goes on, and what the rule has by then."""

    def __init__(self, above: Sequence[str], line: str, book: Book) -> None:
        start = max((at for at, text in enumerate(above) if HEADING.match(text)), default=None)
        self.has_heading = start is not None
        self.above = [text for text in above[start:] if text.strip()[:1] not in ("", "#")]
        self.line = line
        self.book = book

    @cached_property
    def parents(self) -> list[str]:
        """The lines whose blocks it is in, the innermost first."""
        found, margin = [], indent_of(self.line)
        for text in reversed(self.above[1:]):
            if indent_of(text) < margin:
                found.append(text)
                margin = indent_of(text)
        return found

    @cached_property
    def _declared(self) -> list[Declaration]:
        return [one for one in map(declared_in, self.above) if one]

    @cached_property
    def _givens(self) -> dict[str, Given]:
        return {one.parameter.name: one for one in self._declared if isinstance(one, Given)}

    @cached_property
    def names(self) -> dict[str, str]:
        """Each with what it was last set to. The latest is first."""
        given = {name: line.text[slice(*span)] for name, (line, _, span) in self._givens.items()}
        kept = {found[1] or found[3]: found[2] or "" for text in self.above for found in _KEPT.finditer(text)}
        return dict(reversed((dict.fromkeys(self.handed, "") | given | kept).items()))

    @cached_property
    def handed(self) -> Mapping[str, str]:
        """What play gives the rule, with the side of any that is a creature."""
        for one in self._declared:
            if isinstance(one, When):
                return HANDED.get(one.event, {})
            if isinstance(one, Instead) and one.rule in STAND_INS:
                return handed_to(one.rule, STAND_INS[one.rule])
        return {}

    @cached_property
    def people(self) -> dict[str, str]:
        """The names that hold a creature, each with its side."""
        kinds = {name: one.parameter.kind for name, one in self._givens.items()}
        return (
            {name: side for name, side in self.handed.items() if side}
            | {name: kind.among for name, kind in kinds.items() if isinstance(kind, Someone)}
            | {one[1]: one[2].lower() for text in self.above for one in _EACH_PERSON.finditer(text)}
        )

    @cached_property
    def counters(self) -> list[tuple[str, bool]]:
        """Each with whether it is the party's."""
        own = [one for one in self._declared if isinstance(one, Counter)]
        return list(dict.fromkeys((one.name, one.is_the_partys) for one in (*own, *self.book.counters)))

    @property
    def is_at_table(self) -> bool:
        return bool(self.people or self.counters)

    def figures(self, name: str) -> list[str]:
        if name != "party" and name not in self.people:
            return []
        side = self.people.get(name)
        counters = [
            one for one, is_the_partys in self.counters if is_the_partys == (not side) and side != "foes"
        ]
        return [*counters, *(FIGURES[Foe if side == "foes" else Character] if side else SCENE)]

    @cached_property
    def dice_settings(self) -> set[str]:
        return {name for name, one in self._givens.items() if isinstance(one.parameter.kind, RolledDice)}

    @property
    def values(self) -> list[str]:
        """The names that hold a value, and not dice."""
        return [name for name in self.names if name not in self.dice_settings]

    @property
    def texts(self) -> list[str]:
        lines = (text.partition("#")[0] for text in reversed(self.above) if not re.search(r"\bsay\b", text))
        return [found for text in lines for found in re.findall(r'"[^"]*"', text) if 2 < len(found) < 28][:8]

    @property
    def open_if(self) -> str | None:
        """The nearest `if` that an `otherwise` could follow."""
        margin = indent_of(self.line) + 1
        for text in reversed(self.above[1:]):
            if indent_of(text) < margin:
                if re.match(r"\s*(?:(?:otherwise|else),?\s+)?if\b", text, re.IGNORECASE):
                    return text
                margin = indent_of(text)
        return None

    def is_under(self, *words: str) -> bool:
        return any(text.split()[0].lower() in words for text in self.parents)

    def rule(self, name: str) -> Rule | None:
        return self.book.callable_rules.get(name.lower())
