"""The decisions that players make in the middle of an action."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from hearthrule.campaign.journal import Decision
from hearthrule.engine.rule.kinds import slug
from hearthrule.errors import InputError, Remedy, listing, quote

Ask: TypeAlias = Callable[[str, list[str]], str]
"""Given the question, under the last lines of the account, and its options, it gives the one that is chosen."""


class UndecidedError(InputError):
    """Nothing was done. Play the action again on the same seed, with those `decided` and one more."""

    def __init__(
        self, question: str, options: Sequence[str], decided: Sequence[str], account: Sequence[str]
    ) -> None:
        super().__init__(
            f"{question} asks for a decision: {listing(map(quote, options), 'or')}. Nothing was done.",
            parameter="decisions",
            remedy=Remedy("To make it", "decide", tuple(map(shlex.quote, options[:6]))),
        )
        self.question = question
        self.options = options
        self.decided = decided
        self.account = account
        """What had happened up to the question."""


class Decider:
    """A question takes the first answer given that is one of its options. With none, it is asked."""

    def __init__(self, given: Iterable[str] = (), ask: Ask | None = None) -> None:
        self._given = [given] if isinstance(given, str) else list(given)
        self._ask = ask
        self.begin([])

    def begin(self, account: list[str]) -> None:
        """For each time that the action is played, so that no question is asked twice."""
        self._account = account
        self.left = list(self._given)
        self.made: list[Decision] = []

    def __call__(self, question: str, options: list[str]) -> str:
        known = {slug(option): option for option in options}
        answer = next((one for one in self.left if slug(str(one)) in known), None)
        if answer is not None:
            self.left.remove(answer)
        elif len(known) == 1:
            answer = options[0]
        elif (
            self._ask
            and slug(asked := self._ask("\n".join([*self._account[-4:], question]), options)) in known
        ):
            self._given.append(answer := asked)
        else:
            raise UndecidedError(question, options, [one.chosen for one in self.made], self._account)
        self.made.append(Decision(question, tuple(options), known[slug(str(answer))]))
        return self.made[-1].chosen
