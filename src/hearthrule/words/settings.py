"""Reads a `given` line, and writes a value as a rule would have it."""

import re
from fractions import Fraction
from typing import Any

from hearthrule.dice.expression import expression
from hearthrule.dice.scanner import WORD, Scanner
from hearthrule.dice.syntax import Name, Sharing
from hearthrule.dice.terms import DIE_LETTER
from hearthrule.engine.rule.kinds import DiceText, Flag, FreeText, Kind, OneOf, Real, Unfit, Whole
from hearthrule.engine.rule.parameters import RESERVED, Parameter
from hearthrule.errors import NotationError
from hearthrule.words.syntax import MAX_TEXT, Given, Line
from hearthrule.words.terms import DOUBLE_QUOTES, JOINING_WORDS, is_quote, name_in, read_text

TAKEN_WORDS = ("yes", "no", "choose", "result", "rule", "given", "if", "otherwise", "else", *JOINING_WORDS)

_NAME = re.compile(rf"\s*({WORD.pattern})\s*=\s*")
_NUMBER = re.compile(r"[-+]? ?(?:[0-9]+/[0-9]+|[0-9]*\.?[0-9]+)(?=\s*(?:$|#|from\b))")
_YES_NO = re.compile(r"(?:yes|no|true|false)(?=\s*(?:$|#))")
_SOMEONE = re.compile(r"an?\s+(character|foe|creature)\b")
_FROM = re.compile(r"\s*from\b\s*")
_BOUNDS = re.compile(r"([-+]?[0-9]{1,18})\s*(?:to|\.\.|-)\s*([-+]?[0-9]{1,18})")
_DICE = re.compile(r"(?:\[[^\]]*\]|[^#])*")
_BETWEEN = re.compile(r"\s*(?:,\s*(?:or\b)?|or\b)\s*")


class RolledDice(DiceText):
    """Dice that `roll NAME` can put inside any expression."""

    def read(self, value: Any) -> str:
        text = super().read(value)
        if isinstance(expression(text).root, Sharing):
            raise Unfit("same(...) cannot go in a setting.")
        return text


class Someone(FreeText):
    """The name of a character or a foe."""

    placeholder = "NAME"

    def __init__(self, among: str) -> None:
        """`among` is `party`, `foes` or `anyone`."""
        self.among = among
        self.wanted = {"party": "a character's name", "foes": "a foe's name"}.get(
            among, "a character's or a foe's name"
        )


class ShortText(FreeText):
    wanted = f"text of at most {MAX_TEXT:,} characters"

    def read(self, value: Any) -> str:
        if len(text := super().read(value)) > MAX_TEXT:
            raise Unfit
        return text


def refuse_as_name(scanner: Scanner, name: Name) -> None:
    typed = scanner.text[slice(*name.span)]
    if DIE_LETTER.match(name.key):
        problem, better = f"{typed} is a die, so it cannot be a name.", f"die{typed[1:]}"
    elif name.key in TAKEN_WORDS or name.key.startswith("_") or not name.key.isidentifier():
        problem, better = f"{typed} cannot be a name.", f"my_{typed.strip('_')}"
    else:
        return
    raise scanner.error(
        problem, name.span[0], (scanner.replaced(*name.span, better), "here and wherever it is used")
    )


def read_given(scanner: Scanner, line: Line) -> Given:
    """From just after the word `given`, up to any comment."""
    if not (found := scanner.take(_NAME)) or scanner.next in ("", "#"):
        raise scanner.error("A setting has a name and a usual value, as in given bonus = 2.", scanner.at)
    name = name_in(found, 1)
    refuse_as_name(scanner, name)
    if name.key in RESERVED:
        offer = scanner.replaced(*name.span, f"my_{name.key}"), "here and wherever it is used"
        raise scanner.error(
            f"{name.key} is one of Hearthrule's own options, so no setting can have that name.",
            name.span[0],
            offer,
        )
    start, about = scanner.at, scanner.text[scanner.at :].partition("#")[2].strip()
    if found := scanner.take(_SOMEONE):
        among = {"character": "party", "foe": "foes", "creature": "anyone"}[found[1]]
        return Given(line, Parameter(name.key, Someone(among), about=about), found.span())
    kind, typed = _usual_value(scanner)
    span = start, scanner.at
    if scanner.take(_FROM):
        kind = _bounded(scanner, kind)
    try:
        usual = kind.read(typed)
    except Unfit as unfit:
        raise scanner.error(f"The usual value must be {kind.wanted}. {unfit}".strip(), start) from None
    about = scanner.text[scanner.at :].partition("#")[2].strip()
    return Given(line, Parameter(name.key, kind, usual, about), span)


def _usual_value(scanner: Scanner) -> tuple[Kind, str]:
    start = scanner.at
    if is_quote(scanner.next):
        return ShortText(), read_literal(scanner)
    if found := scanner.take(_YES_NO):
        return Flag(), found[0]
    if found := scanner.take(_NUMBER):
        return Real(Fraction) if re.search("[./]", found[0]) else Whole(), found[0].replace(" ", "")
    found = scanner.take(_DICE)
    assert found
    scanner.at = start + len(text := scanner.text[start : found.end()].rstrip())
    as_text = (scanner.replaced(start, scanner.at, quoted(text)), "for text")
    try:
        parsed = expression(text)
    except NotationError as error:
        if re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)+", text):
            raise scanner.error("Text goes in quotes.", start, as_text) from None
        offers = (
            (scanner.replaced(start, scanner.at, spelling), meaning) for spelling, meaning in error.offers
        )
        raise scanner.error(error.problem, start + error.at, *offers) from None
    if parsed.uses:
        problem = "A usual value is a number, yes or no, dice, or text in quotes. It can use no other name."
        guesses = [as_text] if text.isalpha() else []
        if _SOMEONE.fullmatch(f"a {text.lower()}"):
            guesses.insert(0, (scanner.replaced(start, start, "a "), "for one of those at the table"))
        raise scanner.error(problem, start + parsed.uses[0].span[0], *guesses)
    return RolledDice(), text


def _bounded(scanner: Scanner, kind: Kind) -> Kind:
    start = scanner.at
    if isinstance(kind, FreeText) and is_quote(scanner.next):
        options = read_literals(scanner)
        if len((choice := OneOf(options)).options) < len(options):
            raise scanner.error("Two of these are the same.", start)
        return choice
    found = scanner.take(_BOUNDS) if isinstance(kind, Whole) else None
    if not found or int(found[1]) > int(found[2]):
        raise scanner.error('A whole number may go from 1 to 20, and text may come from "a", "b".', start)
    return Whole(int(found[1]), int(found[2]))


def read_literal(scanner: Scanner) -> str:
    start = scanner.at
    if not is_quote(scanner.next) or (words := read_text(scanner).literal) is None:
        raise scanner.error("Plain text in quotes is needed here.", start)
    return words


def read_literals(scanner: Scanner) -> list[str]:
    found = [read_literal(scanner)]
    while scanner.take(_BETWEEN):
        found.append(read_literal(scanner))
    return found


def quoted(text: str) -> str:
    return '"' + re.sub(f"[{DOUBLE_QUOTES}{{}}]", r"\g<0>\g<0>", " ".join(text.splitlines())) + '"'


def as_written(kind: Kind, value: Any) -> str:
    """Spelt so that it is read back as the same kind of setting."""
    if isinstance(kind, Flag):
        return "yes" if value else "no"
    if isinstance(kind, Real):
        return f"{value}.0" if value.denominator == 1 else str(value)
    if isinstance(kind, DiceText):
        return f"({value})" if _NUMBER.fullmatch(value.strip()) else value.strip()
    return quoted(value) if isinstance(value, str) else str(value)
