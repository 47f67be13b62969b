"""Takes the typography, the Markdown and the HTML out of a stat block."""

import html
import re

from hearthrule.engine.rule.kinds import plain_signs

_MARKS = str.maketrans(
    dict(zip("’‘′´“”″⁄✕", "''''\"\"\"/×", strict=True))
    | {"½": "1/2", "¼": "1/4", "⅛": "1/8", "\u00ad": "", "\u200b": "", "\ufeff": ""}
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:/|#|https?:)(?:[^()]|\([^()]{0,100}\)){0,400}\)")
_TAG = re.compile(
    r"</?(?:(b|i|u|a|em|strong|span)|br|hr|p|div|li|ul|h[1-6]|t(?:able|head|body|[rdh]))(?: [^<>]{0,300})?/?>"
)
# Emphasis opens on a letter, which tells it from the stars after Hit Dice.
_EMPHASIS = re.compile(r"(\*{1,3}|(?<!\w)_{1,3})((?:#|\+[1-3] (?=[A-Z][a-z]))?[^\W\d_][^*_]{0,400})\1")
_BULLET = re.compile(r"^(?:> ?){0,5}(?:[-*•▶] (?![0-9]+\))|\+ (?=[A-Z]))?")
_WRAPPING = re.compile(r"(?m)^```\w{0,20}$|[\x00-\x08\x0e-\x1b]")
_BREAK = re.compile(r"<br ?/?>(?! *$)", re.MULTILINE)
_RULE = re.compile(r"[-=_*|: ]*")


def unwrapped(text: str) -> str:
    """The text without what a chat or a terminal adds: code fences and control characters."""
    return _BREAK.sub("\n", _WRAPPING.sub("", text))


def tidy(line: str) -> str:
    """The line's words. A heading keeps its `#`, and a line that is only a rule is empty."""
    if "<" in line or "&" in line:
        line = _TAG.sub(lambda tag: "" if tag[1] else " ", line)
        line = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), line)
    if not line.isascii():
        line = plain_signs(re.sub("(?<=[0-9])(?=[½¼⅛])", " ", line).translate(_MARKS))
    line = " ".join(line.split())
    if "](" in line:
        line = _LINK.sub(r"\1", line)
    if "*" in line or "_" in line:
        line = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", line.replace("\\*", "*")))
    line = _BULLET.sub("", line, count=1)
    return "" if _RULE.fullmatch(line) else line


def rejoined(line: str, rest: str) -> str:
    """A line and what was wrapped off it, with any word that was broken between them whole again."""
    is_broken = line[-2:-1].isalpha() and line.endswith("-") and rest[0].islower()
    return line[:-1] + rest if is_broken else f"{line} {rest}"


def as_name(line: str) -> str:
    return line.strip("#|*:;,.-([ ")
