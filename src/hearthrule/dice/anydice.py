"""Refuses AnyDice's spellings, and offers ours. Some would be read without complaint, as another roll."""

import re
from collections.abc import Callable

from hearthrule.dice.expression import Expression, expression
from hearthrule.dice.syntax import MAX_LENGTH, Node, list_compared_with, parts_of
from hearthrule.errors import NotationError

_SIGNS = re.compile(
    r"[\[@:{^|&\\]|[a-z]d[0-9]|[d=<>] *\(|output|loop|highest|lowest|nth|m(?:ax|in)\([^,()]*\)", re.IGNORECASE
)
"""Usual dice have none of these, and so do not wait for the patterns below to compile."""
_DICE = r"(?P<dice>(?P<size>\d*|\(\w+\))d(?P<sides>\d+))"
_ENDS = {"highest": "kh", "max": "kh", "lowest": "kl", "min": "kl"}
_LOOP = re.compile(r"\s*loop\s+\w+\s+over\b", re.IGNORECASE)
_BEYOND_SPELLING = (
    (_LOOP.pattern, "For AnyDice's loop, put a name in the dice, as in (n)d6, and sweep over it."),
    (r"\boutput\b", "For several of AnyDice's outputs, leave that word out and compare the dice."),
    (
        "/",
        "AnyDice rounds each division toward zero. For that, put each one inside trunc(...), and leave out the word output.",
    ),
    (
        r"[\d)]d\([^()]*d",
        "AnyDice rolls what is in the brackets so many times. Here it would be the number of sides.",
    ),
)
"""What AnyDice means by these, no change of spelling gives."""


def _kept(found: re.Match[str]) -> str:
    return f"{found['dice']}{_ENDS[found['end'].lower()]}{found.groupdict().get('count', 1)}"


def _at_place(found: re.Match[str]) -> str:
    place, size = int(found["place"]), int(found["size"])
    if not 1 <= place <= size:
        return found[0]
    ends = {1: "kh1", size: "kl1"}
    return found["dice"] + ends.get(place, f"dh{place - 1}dl{size - place}")


def _middle(found: re.Match[str]) -> str:
    half, odd = divmod(int(found["size"]) - int(found["count"]), 2)
    return found[0] if odd or half < 1 else f"{found['dice']}dh{half}dl{half}"


def _counted(found: re.Match[str]) -> str:
    named = [[*map(int, part.split(".."))] for part in found["faces"].split(",")]
    faces = sorted(face for ends in named for face in range(ends[0], ends[-1] + 1))
    if not faces or faces != list(range(faces[0], faces[-1] + 1)):
        return found[0]
    if len(faces) == 1:
        return f"count({found['dice']} = {faces[0]})"
    if faces[-1] >= int(found["sides"]):
        return f"count({found['dice']} >= {faces[0]})"
    return f"count({found['dice']} <= {faces[-1]})" if faces[0] <= 1 else found[0]


_SIZED = r"(?P<dice>(?P<size>\d{1,4})d\d+)"
_FACE = r" *\d{1,3}(?:\.\.\d{1,3})? *"
_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r'^\s*output\s+(?=[-\w\[{(])(?!(?:and|or)\b)(.*?)(?:\s+named\s+".*")?\s*$', r"\1"),
    (r"\b([a-z])d(?=\d+(?:\b|k[hl]|d[hl]))", r"(\1)d"),
    (r"\[(highest|lowest) ([a-z]\w*) of (?=\S*d\d)", r"[\1 (\2) of "),
    (rf"\[(?P<end>highest|lowest) (?P<count>\d+|\(\w+\)) of {_DICE}\]", _kept),
    (rf"{_DICE} *\[(?:keep )?(?P<end>highest|lowest) (?P<count>\d+)\]", _kept),
    (rf"\b(?P<end>highest|lowest)\({_DICE}, *(?P<count>\d+)\)", _kept),
    (rf"\b(?P<end>max|min)\({_DICE}\)", _kept),
    (rf"\[middle (?P<count>\d{{1,4}}) of {_SIZED}\]", _middle),
    (rf"\b(?P<place>\d{{1,4}}) *@ *{_SIZED}", _at_place),
    (rf"\bnth\({_SIZED}, *(?P<place>\d{{1,4}})\)", _at_place),
    (rf"\[count \{{?(?P<faces>{_FACE}(?:,{_FACE})*)\}}? in {_DICE}\]", _counted),
    (rf"\bcount\({_DICE} *= *\{{(?P<faces>{_FACE}(?:,{_FACE})*)\}}\)", _counted),
    (r"\b(\d+)d *\[explode 1?(d\d+)\]", r"\1\2!!"),
    (r"\b(\d+)d\(1?(d\d+)!+\)", r"\1\2!!"),
    (r"\[explode (1?d\d+)\]|\b(\d*d\d+) *\[explode\]", r"\1\2!"),
    (r"\b(\d+)d\(1?(d\d+) *([<>]?=|[<>]) *(\d+)\)", r"count(\1\2 \3 \4)"),
    (r" *&&? *(?=[^\[\]]*(?:\[|$))", " and "),
    (r" *\|\|? *(?=[^\[\]]*(?:\[|$))", " or "),
    (r"\[highest of ([^\[\]]+?) and ([^\[\]]+)\]", r"max(\1, \2)"),
    (r"\[lowest of ([^\[\]]+?) and ([^\[\]]+)\]", r"min(\1, \2)"),
    (r"\[absolute ([^\[\]]*d\d[^\[\]]*)\]", r"abs(\1)"),
    (r"(?<=[{,]) *(-?\d+) *: *([1-9]\d?) *(?=[,}])", lambda found: ",".join([found[1]] * int(found[2]))),
)


def respelled(text: str) -> str:
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    return text


def _refuse_lists(text: str, node: Node) -> None:
    if listed := list_compared_with(node):
        problem = "A list cannot be looked in. Test for a range, as in >= 5, or join tests with or."
        raise NotationError(text, listed.span[0], problem)
    for part in parts_of(node):
        _refuse_lists(text, part)


def typed_dice(text: str) -> Expression:
    """Dice that were typed just now. Those that a campaign has stored keep the meaning that they had."""
    if len(text) > MAX_LENGTH or not _SIGNS.search(text):
        return expression(text)
    ours = respelled(text)
    for pattern, problem in _BEYOND_SPELLING if ours != text or _LOOP.match(text) else ():
        if re.search(pattern, ours, re.IGNORECASE):
            raise NotationError(text, 0, problem)
    try:
        parsed = expression(ours)
    except NotationError as error:
        if error.offers or not re.search(r"[@^|&\\:]|\.\.|\[[a-z]+ .*d\d", ours, re.IGNORECASE):
            raise
        problem = f"{error.problem} If that is AnyDice's way, the manual's page on dice notation has ours."
        raise NotationError(ours, error.at, problem) from None
    _refuse_lists(ours, parsed.root)
    if ours == text:
        return parsed
    at = next((at for at, pair in enumerate(zip(text, ours, strict=False)) if len(set(pair)) > 1), 0)
    meaning = "with no limit of depth" if "!" in ours and "!" not in text else ""
    raise NotationError(text, at, "That is spelled another way here.", ((parsed.name, meaning),))
