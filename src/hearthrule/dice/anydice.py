"""Refuses what a user of AnyDice types, and offers our spelling. Some of it would be read as another roll."""

import re
from contextlib import suppress

from hearthrule.dice.expression import Expression, expression
from hearthrule.dice.syntax import MAX_LENGTH, Node, list_compared_with, parts_of
from hearthrule.errors import NotationError

_SIGNS = re.compile(r"[\[@:{^|&(]|[a-z]d[0-9]|output|loop", re.IGNORECASE)
"""Usual dice have none of these, and so do not wait for the rest to load."""
_STATEMENTS = (
    (
        r"^\s*loop\s+\w+\s+over\b",
        "For AnyDice's loop, put a name in the dice, as in (n)d6, and sweep over it.",
    ),
    (r"^\s*[a-z]\w*\s*:", "For AnyDice's variables and functions, write a rule in words."),
    (
        r"[\w)\]}\"]\s+output\s+[\w\[{(]",
        "For several of AnyDice's outputs, leave that word out and compare the dice.",
    ),
)
_OUTPUT = r'(?is)^\s*output\s+(?=[-\w\[{(])(?!(?:and|or)\b)(.*?)(?:\s+named\s+".*")?\s*$'
_ONLY_THERE = r"[@^|&]|\[[a-zA-Z]+ |\b[a-zA-Z]d[0-9]|[0-9] *: *[0-9]"
_ROLLS_OF_A_TEST = r"\b\d+d\(1?d\d+ *[<>=]+ *\d+\)"
_TERM = rf"(?:\b\w*d *)?\[|(?:\b\d+|\{{[^{{}}]*\}}) *@|{_ROLLS_OF_A_TEST}"
_DICE = r"((?:\d*|\(\w+\))d\d+)"
_HALFWAY = (
    (rf"{_DICE} *\[(?:keep )?(highest|lowest) (\d+)\]", r"[\2 \3 of \1]"),
    (rf"\b(highest|lowest)\({_DICE}, *(\d+)\)", r"[\1 \3 of \2]"),
    (rf"\bmax\({_DICE}\)", r"[highest 1 of \1]"),
    (rf"\bmin\({_DICE}\)", r"[lowest 1 of \1]"),
    (rf"\bnth\({_DICE}, *(\d+)\)", r"\2@\1"),
    (rf"\bcount\({_DICE} *= *(\{{[\d,. ]+\}})\)", r"[count \2 in \1]"),
    (r"\b(\d+)d\(1?(d\d+)!+\)", r"\1d[explode \2]"),
    (r"\b(\d*)(d\d+) *\[explode\]", r"\1d[explode \2]"),
)
"""Spellings of neither tool, and AnyDice's for the same."""
_REMARKS = {"!!": "with no limit of depth", "trunc": "to round each division toward zero, as AnyDice does"}


def respelled(text: str) -> str:
    """Our notation, with each of its terms that is borrowed put in our spelling."""
    from hearthrule.dice.anydice_parser import AnyDiceParser, NoSpelling, NotAnyDice

    borrowed = text
    for pattern, spelling in _HALFWAY:
        borrowed = re.sub(pattern, spelling, borrowed, flags=re.IGNORECASE)
    # A term that fails is tried again from each term inside it, which for brackets within brackets must have an end.
    ours, done, left = "", 0, 2 * len(borrowed) + 100
    for start in re.finditer(_TERM, borrowed):
        if start.start() >= done and left > 0:
            parser = AnyDiceParser(borrowed, start.start())
            with suppress(NotAnyDice, NoSpelling):
                ours, done = ours + borrowed[done : start.start()] + parser.term(), parser.at
            left -= parser.at - start.start()
    return ours + borrowed[done:] if done else text


def typed_dice(text: str) -> Expression:
    """Dice that were typed just now. Those that a campaign has stored keep the meaning that they had."""
    if len(text) > MAX_LENGTH or not _SIGNS.search(text):
        return expression(text)
    for pattern, problem in _STATEMENTS:
        if found := re.search(pattern, text, re.IGNORECASE):
            raise NotationError(text, found.start(), problem)
    bare = body = re.sub(_OUTPUT, r"\1", text)
    if body != text or (re.search(_ONLY_THERE, text) and not _is_ours(text)):
        _refuse_whole(text, body)
    if re.search(r"\[|@|(?:highest|lowest|max|min|nth|count|d)\(", body, re.IGNORECASE):
        body = respelled(body)
    _offer(text, body)
    # The fault is in what follows an `output`, which must not be taken for a name.
    parsed = expression(text if _is_ours(text) else bare)
    _refuse_lists(text, parsed.root)
    return parsed


def _is_ours(text: str) -> bool:
    try:
        expression(text)
    except NotationError:
        return False
    return True


def _refuse_whole(text: str, body: str) -> None:
    from hearthrule.dice.anydice_parser import AnyDiceParser, NoSpelling, NotAnyDice

    try:
        _offer(text, AnyDiceParser(body).whole())
    except NoSpelling as why:
        raise NotationError(text, 0, str(why)) from None
    except NotAnyDice:
        pass


def _offer(text: str, ours: str) -> None:
    if ours == text or not _is_ours(ours):
        return
    meaning = ", and ".join(words for mark, words in _REMARKS.items() if mark in ours and mark not in text)
    raise NotationError(text, 0, "That is spelled another way here.", ((expression(ours).name, meaning),))


def _refuse_lists(text: str, node: Node) -> None:
    if listed := list_compared_with(node):
        problem = "A list cannot be looked in. Test for a range, as in >= 5, or join tests with or."
        raise NotationError(text, listed.span[0], problem)
    for part in parts_of(node):
        _refuse_lists(text, part)
