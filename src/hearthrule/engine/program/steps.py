"""A program: steps over named values, in phases."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

JOINED = ".joined"
"""The one slot for variables that may hold the same list, which must be kept and copied together."""
RESULT = ".result"
WRITTEN = "$"
"""Starts each name from a rule in words, which can then be no name of Python's or of ours."""
UNSET: Any = Ellipsis
"""Stands in a state for a variable that has no value yet."""


class Unmergeable(BaseException):
    """Paths cannot be proved alike here. Not an `Exception`, so that no rule's `except` swallows it."""

    def __init__(self, reason: str, line: int = 0, file: str = "") -> None:
        self.reason = reason
        self.line = line
        self.file = file


class Plan(NamedTuple):
    """What a function is lifted for. It starts hopeful, and is lifted again if a hope fails."""

    deciding: bool = False
    """Its choices are played for an aim, so each must see the whole situation."""
    joined: frozenset[str] = frozenset()
    cautious: bool = False
    """Work nothing out earlier, or in another order, than Python would."""
    in_blows: bool = True
    """Count what a loop wears down in blows."""


class Replan(BaseException):
    """A hope has failed: variables are `shared`, or the plan needs other `changes`."""

    def __init__(self, shared: frozenset[str] = frozenset(), **changes: bool) -> None:
        self._shared = shared
        self._changes: dict[str, Any] = changes

    def revised(self, plan: Plan) -> Plan:
        return plan._replace(joined=plan.joined | self._shared, **self._changes)


@dataclass(eq=False, slots=True)
class Phase:
    """Steps that are solved as one graph. Chance passes from a phase only to later ones."""

    sums: tuple[str, ...] = ()
    """Variables that are only added to here, so that states need not hold them."""
    may_not_end: bool = False
    loops: int = 0
    steps: "list[ProgramStep]" = field(default_factory=list)
    """If it has no loop, each step leads only to those before it in this list."""
    head: "ProgramStep | None" = None
    """If the phase is a `for` loop whose turns may all be alike, the step that takes the next item."""


class Exit(NamedTuple):
    target: "ProgramStep"
    gives: tuple[str, ...]
    """The slots that the step hands on. The target's others pass by unchanged."""


@dataclass(eq=False, slots=True)
class ProgramStep:
    """A state at a step is a tuple with a value for each of its `slots`. With no action it is an ending."""

    names: frozenset[str]
    """The variables that can still be read."""
    slots: tuple[str, ...]
    line: int = 0
    action: "Callable[..., tuple[Any, ...]] | Program | None" = None
    """Given the reader and the values of `reads`, gives the number of an exit and then that exit's values."""
    reads: tuple[str, ...] = ()
    adds: tuple[str, ...] = ()
    """Those of `reads` that it only adds to."""
    exits: list[Exit] = field(default_factory=list)
    draws: bool = False
    only_calls: bool = False
    """Whether all that it does is to call a function and keep the result."""
    phase: Phase | None = None
    counts: str = ""
    """At the head of a `for` loop, the slot that holds the items still to come."""


@dataclass(eq=False, slots=True)
class Program:
    entry: ProgramStep
    phases: list[Phase]
    endings: dict[ProgramStep, int]
    """Each with the number of the exit that it stands for."""
    walked: Unmergeable | None = None
    """A loop that had to be left inside one step, if there is any."""
