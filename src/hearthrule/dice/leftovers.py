"""Explains text that is left after a whole expression. No offer hides a part of the roll in a label."""

import re
from collections.abc import Sequence

from hearthrule.dice.modifiers import MODIFIERS
from hearthrule.dice.scanner import NUMBER, WORD, Scanner
from hearthrule.dice.syntax import Group, Name, Pool
from hearthrule.dice.terms import DIE_LETTER
from hearthrule.errors import NotationError, nearest

# A letter or two, or a word with a number after it, is more likely another tool's modifier.
_PLAIN_WORDS = re.compile(r"[^\W\d]{3,}(?: +[^\W\d]+)*(?=\s*(?:$|[-+*/]|\s[<>=]))")
_ABOUT_THE_ROLL = re.compile(
    r"\b(?:drop|keep|kept|re ?roll|explod|compound|penetrat|highest|lowest|best|worst|success|count"
    r"|plus|minus|times|twice|double|hal[fv]|m(?:in|ax)(?:imum)?\b|per\b|(?:dis)?adv(?:antage)?\b)"
)


def leftover(scanner: Scanner, names: Sequence[Name], last_dice: Pool | Group | None) -> NotationError:
    at = scanner.at
    before, after = scanner.text[:at].rstrip(), scanner.text[at:]
    if scanner.next in ")}]":
        return scanner.error("This bracket was never opened.", at, (before + after[1:], "to leave it out"))
    if names and names[-1].span[1] == len(before) and scanner.sees(DIE_LETTER):
        start = names[-1].span[0]
        offer = f"{before[:start]}({before[start:]}){after}"
        return scanner.error("A name that counts dice goes in brackets.", at, (offer, ""))
    if scanner.sees(NUMBER) or scanner.sees(DIE_LETTER) or scanner.next == "(":
        offers = (f"{before} + {after}", "to add"), (f"{before} * {after}", "to multiply")
        return scanner.error("An operator is missing here.", at, *offers)
    if last_dice and last_dice.span[1] == len(before) < at and scanner.sees(MODIFIERS):
        return scanner.error("This modifier must touch its dice.", at, (before + after, ""))
    word = scanner.sees(WORD)
    hints = []
    if word and (close := nearest(word[0], ("adv", "dis", "advantage", "disadvantage"), 0.75)):
        hints.append((scanner.replaced(*word.span(), close), f"if you meant {close}"))
    if (words := scanner.sees(_PLAIN_WORDS)) and not _ABOUT_THE_ROLL.search(words[0]):
        label = f" [{scanner.text[at : words.end()]}]"
        hints.append(
            (scanner.replaced(len(before), words.end(), label), "for a label, which changes no result")
        )
    return scanner.error(f"I do not understand {after[: len(word[0]) if word else 1]!r} here.", at, *hints)
