"""The lines of an action's account, which say whose each roll was and which faces were typed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from hearthrule.campaign.journal import ThrownDie
from hearthrule.engine.roll.account import Step
from hearthrule.engine.roll.account_text import tell_step
from hearthrule.errors import listing, shorten


def told(owner: str, steps: Sequence[Step], thrown: Sequence[ThrownDie]) -> Iterator[str]:
    left = iter(thrown)
    for step in steps:
        terms, typed = [], []
        for term in step.terms:
            own = list(islice(left, len(term.dice)))
            if own and all(throw.summed > 1 for throw in own):
                total = sum(throw.face for throw in own)
                term = term._replace(dice=(term.dice[0]._replace(face=total, value=total, fate="in all"),))
            terms.append(term)
            typed += [die.face for die in term.dice if die.entered]
        step = step._replace(terms=tuple(terms))
        line = tell_step(step)
        if owner and step.expression:
            line = f"{owner.removesuffix(f' {step.label}')}{', ' if step.label else ': '}{line}"
        if typed:
            line += " [typed]" if len(typed) == len(step.dice) else f" [{listing(typed)} typed]"
        yield "  " * step.depth + line


def not_needed(spare: Iterable[ThrownDie]) -> Iterator[str]:
    for (owner, is_total), thrown in groupby(
        (one for one in spare if one.entered), lambda one: (one.owner, one.summed > 1)
    ):
        faces = [throw.face for throw in thrown]
        yield f"Not needed: {f'{owner} {shorten(listing([sum(faces)] if is_total else faces))}'.strip()}."
