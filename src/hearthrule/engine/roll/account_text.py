"""An account as plain text, which is what printing a roll shows."""

import re
from collections.abc import Sequence

from hearthrule.dice.tray import Thrown
from hearthrule.engine.roll.account import Step

_TOUCHING = re.compile(r"^([-+*/%<>=\u00d7\u2013\u2212]+|x)\s*")


def tell(steps: Sequence[Step], verdict: str) -> str:
    faces = [die.entered for step in steps for die in step.dice]
    mixed = any(faces) and not all(faces)
    lines = ["  " * step.depth + tell_step(step, mark_rolled=mixed) for step in steps]
    if len(steps) == 1 and steps[0].kind == "roll" and verdict in (str(steps[0].total), steps[0].verdict):
        return lines[0]
    return "\n".join([*lines, verdict])


def tell_step(step: Step, mark_rolled: bool = False) -> str:
    """`mark_rolled` points out the dice that no player threw, for a roll where some were entered."""
    words = step.verdict
    if step.expression:
        words = _working(step, mark_rolled)
        if isinstance(step.total, bool):
            words += f": {step.verdict}"
        else:
            words += f" = {step.total}" if step.total is not None else ""
            words += f", needing {step.target}" if step.target is not None else ""
            words += f": {step.verdict}" if step.verdict else ""
    return ": ".join(filter(None, (step.label, words)))


def _working(step: Step, mark_rolled: bool) -> str:
    """The expression with each term's faces after it, then the modifiers."""
    text = step.expression
    for term in sorted(step.terms, key=lambda term: term.span[1], reverse=True):
        faces = ", ".join(_face(die, mark_rolled) for die in term.dice)
        end = term.span[1]
        if term.label and text[end:].lstrip().startswith("["):
            end = text.index("]", end) + 1
        text = f"{text[:end]} ({faces or 'no dice'}){_TOUCHING.sub(_spaced, text[end:])}"
    text = text.strip()
    for name, value in step.modifiers:
        if value:
            text += f" {'-' if value < 0 else '+'} {abs(value)} {name}".rstrip()
    if step.names:
        text += " with " + ", ".join(f"{name} {value}" for name, value in step.names)
    return text


def _spaced(operator: re.Match[str]) -> str:
    return f" {operator[1]} "


def _face(die: Thrown, mark_rolled: bool) -> str:
    words = [f"{die.face}{'!' if die.exploded else ''}"]
    if die.value != die.face:
        words.append(f"as {die.value}")
    if die.fate != "kept":
        words.append(die.fate)
    if mark_rolled and not die.entered:
        words.append("rolled for you")
    return " ".join(words)
