"""A cursor over an expression's text. Spaces matter in dice notation, so there are no tokens."""

import re

from hearthrule.errors import NotationError

# One character for one, so that a place in the folded text is the same place in the user's.
_FOLD = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹣－", "-")
    | {"\u00d7": "*", "\u00b7": "*", "\u00f7": "/", "\uff0b": "+", "\u200b": " ", "\ufeff": " "}
    | {chr(ord(mark) + 0xFEE0): mark for mark in "(),:<=>"}
    | {chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
)
NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
WORD = re.compile(r"[^\W\d]\w*")
_COMPARISON = re.compile("<=|>=|!=|==|<>|[<>=\u2264\u2265\u2260]")
_SPELLINGS = {"==": "=", "<>": "!=", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="}


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = text.translate(_FOLD)
        self.at = 0

    @property
    def next(self) -> str:
        """The next character, or nothing at the end."""
        return self.folded[self.at : self.at + 1]

    def skip_space(self) -> bool:
        start = self.at
        while self.next.isspace():
            self.at += 1
        return self.at > start

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.folded, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.folded, self.at):
            self.at = found.end()
        return found

    def take_mark(self, mark: str) -> bool:
        """Pass over spaces and `mark`, or stay put."""
        start = self.at
        self.skip_space()
        found = self.next == mark
        self.at = self.at + 1 if found else start
        return found

    def take_comparison(self) -> str | None:
        found = self.take(_COMPARISON)
        return _SPELLINGS.get(found[0], found[0]) if found else None

    def close(self, mark: str) -> None:
        if not self.take_mark(mark):
            self.skip_space()
            offers = [] if self.next else [(self.text + mark, "")]
            raise self.error(f"A closing {mark} is needed here.", self.at, *offers)

    def replaced(self, start: int, end: int, spelling: str) -> str:
        return (self.text[:start] + spelling + self.text[end:]).strip()

    def error(self, problem: str, at: int, *offers: tuple[str, str]) -> NotationError:
        return NotationError(self.text, at, problem, offers)
