"""Refuses AnyDice's spellings, and offers ours. Some would be read without complaint, as another roll."""

import re
from collections.abc import Callable

from hearthrule.dice.expression import Expression, expression
from hearthrule.dice.parser import Parser
from hearthrule.dice.scanner import Scanner
from hearthrule.dice.syntax import MAX_LENGTH, Chain, Node, list_compared_with, parts_of
from hearthrule.errors import NotationError

_SIGNS = re.compile(
    r"[\[@:{^|&\\]|[a-z]d[0-9]|[d=<>] *\(|output|loop|highest|lowest|nth|m(?:ax|in)\([^,()]*\)", re.IGNORECASE
)
"""Usual dice have none of these, and so do not wait for the patterns below to compile."""
_DICE = r"(?P<dice>(?P<size>\d*|\(\w+\))d(?P<sides>\d+))"
_ENDS = {"highest": "kh", "max": "kh", "lowest": "kl", "min": "kl"}
_SURELY_ANYDICE = r"^\s*output\s|@|\[[a-z]+ [^\[\]]*d\d"
_BEYOND_SPELLING = (
    (
        r"^\s*loop\s+\w+\s+over\b",
        "For AnyDice's loop, put a name in the dice, as in (n)d6, and sweep over it.",
    ),
    (r"^\s*(?:function|[a-z]\w*)\s*:", "For AnyDice's variables and functions, write a rule in words."),
    (
        r"[\w)\]}\"]\s+output\s+[\w\[{(]",
        "For several of AnyDice's outputs, leave that word out and compare the dice.",
    ),
    (
        r"\[explode (?!1d)\d+d\d+\]",
        "AnyDice explodes the total of those dice. Here 2d6! explodes each die. For the total, write a rule in words.",
    ),
)
"""What AnyDice means by these, no change of spelling gives."""


def _kept(found: re.Match[str]) -> str:
    return f"{found['dice']}{_ENDS[found['end'].lower()]}{found.groupdict().get('count', 1)}"


def _listed(text: str) -> list[int]:
    """The numbers of a sequence such as `1..3, 6`, from low to high."""
    named = [[*map(int, part.split(".."))] for part in text.split(",")]
    return sorted(number for ends in named for number in range(ends[0], ends[-1] + 1))


def _is_run(numbers: list[int]) -> bool:
    return bool(numbers) and numbers == list(range(numbers[0], numbers[-1] + 1))


def _at_places(found: re.Match[str]) -> str:
    places, size = _listed(found["places"].strip("{}")), int(found["size"])
    if not _is_run(places) or places[0] < 1 or places[-1] > size:
        return found[0]
    if places[0] == 1 or places[-1] == size:
        return f"{found['dice']}{'kh' if places[0] == 1 else 'kl'}{len(places)}"
    return f"{found['dice']}dh{places[0] - 1}dl{size - places[-1]}"


def _middle(found: re.Match[str]) -> str:
    half, odd = divmod(int(found["size"]) - int(found["count"]), 2)
    return found[0] if odd or half < 1 else f"{found['dice']}dh{half}dl{half}"


def _counted(found: re.Match[str]) -> str:
    faces, sides = _listed(found["faces"]), int(found["sides"])
    if len(faces) == 1:
        return f"count({found['dice']} = {faces[0]})"
    if _is_run(faces) and faces[-1] >= sides:
        return f"count({found['dice']} >= {faces[0]})"
    if _is_run(faces) and faces[0] <= 1:
        return f"count({found['dice']} <= {faces[-1]})"
    if sides > 20:
        return found[0]
    return f"{found['size']}d{{{','.join(str(faces.count(face)) for face in range(1, sides + 1))}}}"


_SIZED = r"(?P<dice>(?P<size>\d{1,4})d\d+)"
_LIST = r" *\d{1,3}(?:\.\.\d{1,3})? *(?:, *\d{1,3}(?:\.\.\d{1,3})? *)*"
_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r'^\s*output\s+(?=[-\w\[{(])(?!(?:and|or)\b)(.*?)(?:\s+named\s+".*")?\s*$', r"\1"),
    (r"\b([a-z])d(?=\d+(?:\b|k[hl]|d[hl]))", r"(\1)d"),
    (r"\[(highest|lowest) ([a-z]\w*) of (?=\S*d\d)", r"[\1 (\2) of "),
    (rf"\[(?P<end>highest|lowest) (?P<count>\d+|\(\w+\)) of {_DICE}\]", _kept),
    (rf"{_DICE} *\[(?:keep )?(?P<end>highest|lowest) (?P<count>\d+)\]", _kept),
    (rf"\b(?P<end>highest|lowest)\({_DICE}, *(?P<count>\d+)\)", _kept),
    (rf"\b(?P<end>max|min)\({_DICE}\)", _kept),
    (rf"\[middle (?P<count>\d{{1,4}}) of {_SIZED}\]", _middle),
    (rf"(?P<places>\b\d{{1,4}}|\{{{_LIST}\}}) *@ *{_SIZED}", _at_places),
    (rf"\bnth\({_SIZED}, *(?P<places>\d{{1,4}})\)", _at_places),
    (rf"\[count \{{?(?P<faces>{_LIST})\}}? in {_DICE}\]", _counted),
    (rf"\bcount\({_DICE} *= *\{{(?P<faces>{_LIST})\}}\)", _counted),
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


class _Divisions(Parser):
    """Finds where each division starts and ends."""

    def __init__(self, text: str) -> None:
        super().__init__(Scanner(text), {})
        self.spans: dict[int, tuple[int, int]] = {}

    def product(self) -> Node:
        self.scanner.skip_space()
        start, node = self.scanner.at, super().product()
        steps = node.rest if isinstance(node, Chain) else ()
        for (mark, _, at), end in zip(
            steps, [*(step[2] for step in steps[1:]), self.scanner.at], strict=False
        ):
            if mark == "/":
                self.spans.setdefault(at, (start, len(self.scanner.text[:end].rstrip())))
        return node


def _truncated(text: str) -> str:
    """AnyDice rounds each division toward zero."""
    divisions = _Divisions(text)
    divisions.whole()
    marks = [mark for start, end in divisions.spans.values() for mark in ((start, "trunc("), (end, ")"))]
    for at, mark in sorted(marks, reverse=True):
        text = text[:at] + mark + text[at:]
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
    for pattern, problem in _BEYOND_SPELLING:
        if found := re.search(pattern, text, re.IGNORECASE):
            raise NotationError(text, found.start(), problem)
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
    meanings = ["with no limit of depth"] if "!" in ours and "!" not in text else []
    if re.search(_SURELY_ANYDICE, text, re.IGNORECASE):
        if re.search(r"[\d)]d\([^()]*d", ours):
            problem = (
                "AnyDice rolls what is in the brackets so many times. Here it would be the number of sides."
            )
            raise NotationError(text, 0, problem)
        if (truncated := _truncated(ours)) != ours:
            parsed = expression(truncated)
            meanings.append("to round each division toward zero, as AnyDice does")
    offer = parsed.name, ", and ".join(meanings)
    raise NotationError(text, 0, "That is spelled another way here.", (offer,))
