"""Takes the typography and the Markdown out of a line of a stat block."""

import re

from hearthrule.engine.rule.kinds import plain_signs

_MARKS = str.maketrans("’‘′´“”″⁄✕", "''''\"\"\"/×", "\u00ad\u200b\ufeff")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:/|#|https?:)(?:[^()]|\([^()]{0,100}\)){0,400}\)")
# Emphasis opens on a letter, which tells it from the stars after Hit Dice.
_EMPHASIS = re.compile(r"(\*{1,3}|(?<!\w)_{1,3})([^\W\d_][^*_]{0,200})\1")
_BULLET = re.compile(r"^(?:> ?){0,5}(?:[-*+•] )?")
_WRAPPING = re.compile(r"(?m)^```\w{0,20}$|\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b]")
_RULE = re.compile(r"[-=_*|: ]*")


def unwrapped(text: str) -> str:
    """The text without what a chat or a terminal adds: code fences, colours and control characters."""
    return _WRAPPING.sub("", text)


def tidy(line: str) -> str:
    """The line's words. A heading keeps its `#`, and a line that is only a rule is empty."""
    if not line:
        return line
    line = " ".join((line if line.isascii() else plain_signs(line.translate(_MARKS))).split())
    if "](" in line:
        line = _LINK.sub(r"\1", line)
    if "*" in line or "_" in line:
        line = _EMPHASIS.sub(r"\2", line.replace("\\*", "*"))
    line = _BULLET.sub("", line, count=1)
    return "" if _RULE.fullmatch(line) else line


def as_name(line: str) -> str:
    return line.strip("#|*:;,.-( ")
