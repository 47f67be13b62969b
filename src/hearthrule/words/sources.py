"""Parts a text into its rules, each with its own lines."""

import re
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

from hearthrule.dice.scanner import Scanner
from hearthrule.dice.syntax import MAX_LENGTH
from hearthrule.errors import InputError, NotationError, nearest
from hearthrule.words.slips import OPENERS
from hearthrule.words.syntax import MAX_LINES, MAX_NAME, MAX_RULES, MAX_SIZE, Line
from hearthrule.words.terms import DOUBLE_QUOTES, read_text

_TITLE = re.compile(r"[^\W\d]+(?:[ '-]+[^\W\d]+){0,5}:?")
HEADING = re.compile(r"\s*rule\b(?!\s*=)\s*:?\s*", re.IGNORECASE)
# A word processor's own line breaks, and marks that show as nothing.
_BREAKS = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad]")
_NO_BREAK = re.compile("[\u00a0\u202f]")
_IN_GUILLEMETS = re.compile(f"(?<=\u00ab){_NO_BREAK.pattern}|{_NO_BREAK.pattern}(?=\u00bb)")
_FENCE = re.compile(r"^```\w*$")
_OWN_LINE = re.compile(r"\s*(?:given \w+ *=|(?:result|say) +\S)", re.IGNORECASE)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


class Source(NamedTuple):
    name: str
    heading: Line
    remark: str
    """The comment on the heading's own line."""
    lines: tuple[Line, ...]
    """All of them, with any comments above the heading."""

    @property
    def about(self) -> str:
        """The comments under the heading."""
        below = takewhile(is_blank, (line for line in self.lines if line.number > self.heading.number))
        return "\n".join([self.remark, *(line.text.strip().lstrip("#").strip() for line in below)]).strip()

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines).strip("\n") + "\n"


def margin_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def indent_of(text: str) -> int:
    return len(margin_of(text).expandtabs(4))


def is_blank(line: Line) -> bool:
    """Whether it holds nothing, or only a comment."""
    return line.text.lstrip()[:1] in ("", "#")


def is_rule_text(text: str) -> bool:
    """For a file whose name does not say. A random table's title may begin with the word rule too."""
    lines = [line for line in _lines(text[:MAX_SIZE], "") if not is_blank(line)]
    rests = (part for line in lines[1:] for part in line.text.split(":"))
    return bool(lines and HEADING.match(lines[0].text)) and any(map(_OWN_LINE.match, rests))


def sources_in(text: str, origin: str = "") -> list[Source]:
    if text.lstrip().startswith(("{\\rtf", "PK\x03\x04", "%PDF")) or "\0\0" in text[:20] or "\0" in text[:2]:
        raise InputError(
            f"{origin or 'That'} is a word processor's own kind of file, or the like. Save it as plain text."
        )
    lines = _lines(text, origin)
    starts = [place for place, line in enumerate(lines) if HEADING.match(line.text)]
    first = next((line for line in lines if not is_blank(line)), Line(1, "", origin))
    if not starts or first.number <= starts[0]:
        word, _, rest = first.text.strip().partition(" ")
        mended = f"rule My rule\n{first.text}"
        if nearest(word, ["rule"], 0.7):
            mended = f"rule {rest}"
        elif _TITLE.fullmatch(first.text.strip()) and word.lower() not in (*OPENERS, "roll"):
            mended = f"rule {first.text.strip()}"
        raise first.error("A rule begins with a line that names it.", None, (mended.strip(), ""))
    if len(starts) > MAX_RULES:
        raise lines[starts[MAX_RULES]].error(f"That is past the limit of {MAX_RULES} rules in one text.")
    edges = [0, *(_with_comments_above(lines, start) for start in starts[1:]), len(lines)]
    return [
        _source(lines[start], lines[top:end])
        for start, top, end in zip(starts, edges, edges[1:], strict=False)
    ]


def _lines(text: str, origin: str) -> list[Line]:
    plain = _NO_BREAK.sub(" ", _IN_GUILLEMETS.sub("", _UNSEEN.sub("", normalize("NFC", text))))
    return [
        Line(number, _FENCE.sub("", words.rstrip()), origin)
        for number, words in enumerate(lines_of(plain), 1)
    ]


def lines_of(text: str) -> list[str]:
    return _BREAKS.sub("\n", text).split("\n")


def refuse_unfit(source: Source) -> None:
    if len(source.lines) > MAX_LINES:
        raise source.lines[MAX_LINES].error(f"That is past the limit of {MAX_LINES} lines in a rule.")
    for line in source.lines:
        if found := _NOT_TEXT.search(line.text):
            shown = line._replace(text=_NOT_TEXT.sub("?", line.text))
            raise shown.error("This mark is not text. Save the rule as plain text.", found.start())
        if len(line.text) > MAX_LENGTH:
            raise line.error(f"That is past the limit of {MAX_LENGTH:,} characters in a line.", MAX_LENGTH)


def _with_comments_above(lines: list[Line], start: int) -> int:
    """Comments that touch a heading are that rule's, unless they also touch the rule before."""
    top = start
    while lines[top - 1].text.startswith("#"):
        top -= 1
    return start if lines[top - 1].text else top


def _source(heading: Line, lines: list[Line]) -> Source:
    while not lines[-1].text:
        lines.pop()
    opening = HEADING.match(heading.text)
    assert opening
    name, _, remark = heading.text[opening.end() :].partition("#")
    if name[:1] and name[0] in DOUBLE_QUOTES and (quoted := _quoted(heading.text, opening.end())):
        name, remark = quoted
    else:
        name = name.strip().removesuffix(":")
    name = " ".join(name.split())
    if not name.strip("-_ ") or len(name) > MAX_NAME:
        problem = f"A rule needs a name, within the limit of {MAX_NAME} characters."
        raise heading.error(problem, opening.end(), ("rule My rule", ""))
    return Source(name, heading, remark.strip(), tuple(lines))


def _quoted(text: str, start: int) -> tuple[str, str] | None:
    """A name that is all in quotes, and the comment after it."""
    scanner = Scanner(text)
    scanner.at = start
    try:
        name = read_text(scanner).literal
    except NotationError:
        return None
    rest, _, remark = text[scanner.at :].partition("#")
    return (name, remark) if name and rest.strip() in ("", ":") else None
