"""`Roll`: what rolling gives back."""

from collections.abc import Callable, Sequence
from typing import Any

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.roll.account import Step


class Roll:
    """The outcome of one roll, the faces that replay it, and its account."""

    __slots__ = ("_steps", "_verdict", "decisions", "faces", "outcome")

    def __init__(
        self,
        outcome: Any,
        faces: list[int],
        steps: Sequence[Step] | Callable[[list[int]], Sequence[Step]],
        decisions: Sequence[str] = (),
        verdict: str = "",
    ) -> None:
        self._verdict = verdict
        self.outcome = outcome
        self.faces = faces
        self.decisions = decisions
        self._steps = steps

    @property
    def steps(self) -> Sequence[Step]:
        if callable(self._steps):
            self._steps = self._steps(self.faces)
        return self._steps

    @property
    def verdict(self) -> str:
        """The outcome in words. A table's has its links followed and its dice rolled."""
        return self._verdict or spoken(self.outcome)

    def __repr__(self) -> str:
        return f"Roll(outcome={self.outcome!r}, faces={self.faces!r})"

    def __str__(self) -> str:
        from hearthrule.engine.roll.account_text import tell

        return tell(self.steps, self.verdict)
