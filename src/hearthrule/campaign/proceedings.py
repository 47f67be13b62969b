"""What is written down as an action is played: its account, its news, and each result that can be overruled."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any

import msgspec

from hearthrule.campaign.action_tray import ActionTray
from hearthrule.campaign.decisions import Ask, Decider
from hearthrule.campaign.journal import NamedResult, ThrownDie
from hearthrule.campaign.news import Item
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.account import Step
from hearthrule.engine.roll.account_text import tell_step
from hearthrule.errors import InputError, did_you_mean, listing, quote, shorten


class Proceedings:
    def __init__(
        self, tray: ActionTray, rulings: Mapping[str, Mapping[str, Any]], decide: Ask | None
    ) -> None:
        self.tray = tray
        self.account: list[str] = []
        self.news: list[Item] = []
        """What time and the group's own rules add to the summary."""
        self.results: list[NamedResult] = []
        self.decide = decide or Decider()
        self._rulings = rulings
        self._seen: Counter[str] = Counter()

    def say(self, text: str) -> None:
        self.account.append(text)

    def report(self, text: str) -> None:
        self.say(text)
        self.news.append(Item(text))

    def report_change(self, text: str) -> None:
        self.say(text)

    def ruling(self, name: str, rule: str, fields: dict[str, Any]) -> dict[str, Any]:
        self._seen[name] += 1
        if self._seen[name] > 1:
            name += f" {self._seen[name]}"
        self.results.append(NamedResult(name, rule, msgspec.to_builtins(fields, enc_hook=spoken)))
        ruling = dict(self._rulings.get(name, {}))
        for field in ruling.keys() - fields.keys():
            raise InputError(f"{name} has no field {quote(field)}.{did_you_mean(field, fields)}")
        return ruling

    def overruled(self, fields: dict[str, Any]) -> None:
        last = self.results[-1]
        self.results[-1] = NamedResult(last.name, last.rule, msgspec.to_builtins(fields, enc_hook=spoken))
        self.say(
            f"Overruled, {last.name}: {', '.join(f'{name} {spoken(value)}' for name, value in fields.items())}"
        )


def told(owner: str, steps: Sequence[Step], thrown: Sequence[ThrownDie], who: str = "") -> Iterator[str]:
    """The account's lines, which say whose each roll was and which faces were typed.

    Words that no roll has led up to are said of `who`.
    """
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
        elif who:
            line = f"{who}: {line}"
        who = "" if step.expression else who
        if typed:
            line += " [typed]" if len(typed) == len(step.dice) else f" [{listing(typed)} typed]"
        yield "  " * step.depth + line


def not_needed(spare: Iterable[ThrownDie]) -> Iterator[str]:
    for (owner, is_total), thrown in groupby(
        (one for one in spare if one.entered), lambda one: (one.owner, one.summed > 1)
    ):
        faces = [throw.face for throw in thrown]
        yield f"Not needed: {f'{owner} {shorten(listing([sum(faces)] if is_total else faces))}'.strip()}."
