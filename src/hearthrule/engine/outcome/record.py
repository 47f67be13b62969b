"""The base of a rule's outcome."""

from msgspec import Struct

from hearthrule.engine.outcome.outcomes import fields_of, spoken


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """A frozen record. Override `__str__` to give the verdict in table words."""

    def __str__(self) -> str:
        return ", ".join(
            f"{name.replace('_', ' ')}: {spoken(getattr(self, name))}" for name in fields_of(self)
        )
