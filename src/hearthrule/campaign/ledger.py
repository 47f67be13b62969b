"""The records that one action reads and changes, held apart until they are saved together."""

from collections.abc import Iterable
from typing import Any

from hearthrule.campaign.journal import Change
from hearthrule.campaign.state import KINDS
from hearthrule.campaign.store import Store, encoded
from hearthrule.fight.records import key_of


class Ledger:
    """Change a record in place. `changes` finds out what differs."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: dict[tuple[str, str], str | None] = {}
        self._live: dict[tuple[str, str], Any] = {}
        self._whole: set[str] = set()

    def get(self, kind: str, name: str = "") -> Any:
        place = kind, key_of(name)
        if place not in self._live:
            self._load(place, self._stored[place] if place in self._stored else self._store.record(*place))
        return self._live[place]

    def all(self, kind: str) -> list[Any]:
        if kind not in self._whole:
            self._whole.add(kind)
            for key, data in self._store.records(kind).items():
                if (kind, key) not in self._live:
                    self._load((kind, key), data)
        return [record for (own, _), record in self._live.items() if own == kind and record is not None]

    def put(self, kind: str, name: str, record: Any) -> None:
        """`None` removes the record."""
        self.get(kind, name)
        self._live[kind, key_of(name)] = record

    def rewind(self, changes: Iterable[Change]) -> None:
        for change in changes:
            before = None if change.before is None else self._store.decoded(change.before, KINDS[change.kind])
            self.put(change.kind, change.key, before)

    def changes(self) -> list[Change]:
        now = {place: None if record is None else encoded(record) for place, record in self._live.items()}
        return [
            Change(*place, self._stored[place], data)
            for place, data in now.items()
            if data != self._stored[place] and data != self._as_now_written(place)
        ]

    def _as_now_written(self, place: tuple[str, str]) -> str | None:
        """A record from an earlier version lacks the fields added since. Reading it is no change."""
        data = self._stored[place]
        return data and encoded(self._store.decoded(data, KINDS[place[0]]))

    def _load(self, place: tuple[str, str], data: str | None) -> None:
        self._stored[place] = data
        self._live[place] = None if data is None else self._store.decoded(data, KINDS[place[0]])
