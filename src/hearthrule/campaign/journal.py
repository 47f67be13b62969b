"""An entry in the journal. These records are part of the stored format."""

from typing import Any, Literal

from msgspec import Struct, field


def owner_of(who: str, role: str) -> str:
    return f"{who} {role}".strip()


class ThrownDie(Struct, frozen=True, array_like=True):
    """One die that was thrown."""

    owner: str
    """Whose die it was and what for, such as `Pim damage`."""
    die: str
    """Empty for a typed face that no die has needed."""
    face: int
    entered: bool
    role: str = ""
    """The end of `owner` that says what it is for."""
    summed: int = 0
    """If the face is only a share of a typed total, the number of dice that share it."""
    typed_for: str = ""
    """Whose it was at first, if a correction has handed it on."""

    @property
    def who(self) -> str:
        return self.owner.removesuffix(f" {self.role}") if self.role else self.owner


class NamedResult(Struct, frozen=True, array_like=True):
    """One outcome within an action, which can be overruled."""

    name: str
    rule: str
    """The shipped rule that it is of. It is empty for a plain total, and for what a group's own rule gives."""
    outcome: dict[str, Any]


class Decision(Struct, frozen=True, array_like=True):
    question: str
    options: tuple[str, ...]
    chosen: str


class Change(Struct, frozen=True, array_like=True):
    """A stored record's JSON before and after. `None` is no record."""

    kind: str
    key: str
    before: str | None
    after: str | None


class Entry(Struct, kw_only=True, forbid_unknown_fields=True):
    action: str
    summary: str
    number: int = 0
    status: Literal["done", "undone", "dropped", "mark"] = "done"
    """An undone entry is `dropped` once a new action has taken its place. Undo and redo are `mark`s."""
    clock: int = 0
    at: str = ""
    params: dict[str, Any] | None = None
    """What the action was given, if it can be played again."""
    account: list[str] = field(default_factory=list)
    dice: list[ThrownDie] = field(default_factory=list)
    spare: list[ThrownDie] = field(default_factory=list)
    """Dice that were not needed, which a correction may need."""
    decisions: list[Decision] = field(default_factory=list)
    results: list[NamedResult] = field(default_factory=list)
    rulings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Overruled results, by name, with the fields that were set."""
    note: str = ""
    replaces: int | None = None
    """The entry that this one corrects."""
    token: str | None = None
    changes: list[Change] = field(default_factory=list)

    @property
    def faces(self) -> list[int]:
        return [throw.face for throw in self.dice]

    def __str__(self) -> str:
        return "\n".join([*self.account, self.summary, *([f"Note: {self.note}"] if self.note else [])])
