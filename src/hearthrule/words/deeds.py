"""Reads the lines that do something at the table, such as `hurt who by d6`."""

import re

from hearthrule.dice.scanner import Scanner
from hearthrule.dice.syntax import Name
from hearthrule.fight.records import ROUNDS_IN
from hearthrule.words.syntax import Deed, Line, Term
from hearthrule.words.terms import FIELD_NAME, name_in, read_term

EXAMPLES = {
    "hurt": "hurt who by d6",
    "heal": "heal who by d6",
    "kill": "kill who",
    "give": 'give who "shaken" for 2 rounds with attack: -2',
    "cure": 'cure who of "shaken"',
    "pass": "pass 1 turn",
    "meet": 'meet "2d4 hedge robber"',
}

_WORDS = {word: re.compile(rf"\s*{word}\b") for word in ("by", "of", "for", "with")}
_UNIT = re.compile(rf"\s*({'|'.join(ROUNDS_IN)})s?\b")


def read_deed(verb: str, scanner: Scanner, line: Line) -> Deed:
    """From just after the verb."""

    def expect(pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := scanner.take(pattern)):
            scanner.skip_space()
            raise scanner.error(f"That line is written like this: {EXAMPLES[verb]}.", scanner.at)
        return found

    def time() -> tuple[Term, int]:
        return read_term(scanner), ROUNDS_IN[expect(_UNIT)[1]]

    if verb == "pass":
        return Deed(line, verb, time=time())
    if verb == "meet":
        return Deed(line, verb, text=read_term(scanner))
    deed = Deed(line, verb, who=read_term(scanner))
    if verb in ("hurt", "heal"):
        expect(_WORDS["by"])
        return deed._replace(amount=read_term(scanner))
    if verb == "cure":
        expect(_WORDS["of"])
    if verb == "kill":
        return deed
    deed, effects = deed._replace(text=read_term(scanner)), list[tuple[Name, Term]]()
    if verb == "give" and scanner.take(_WORDS["for"]):
        deed = deed._replace(time=time())
    if verb == "give" and scanner.take(_WORDS["with"]):
        while not effects or scanner.take_mark(","):
            effects.append((name_in(expect(FIELD_NAME), 1), read_term(scanner, among_fields=True)))
    return deed._replace(effects=tuple(effects))
