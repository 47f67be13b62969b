"""The campaign file: one SQLite database, changed only in whole transactions."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hearthrule.campaign.journal import Change, Entry
from hearthrule.errors import InputError

_APPLICATION_ID = int.from_bytes(b"Hrth")
_WAIT_SECONDS = 15
# Checking a whole file takes about a millisecond a megabyte, so past this only the state is checked.
_CHECKED_IN_FULL = 20_000_000


def _rules_become_text(connection: sqlite3.Connection) -> None:
    """In the journal too, so that undo and redo bring back text."""
    from hearthrule.campaign.upgrades import upgraded_change, upgraded_entry

    for key, data in connection.execute("SELECT key, data FROM records WHERE kind = 'rule'").fetchall():
        new = upgraded_change(Change("rule", key, None, data))
        connection.execute(
            "UPDATE records SET key = ?, data = ? WHERE kind = 'rule' AND key = ?", (new.key, new.after, key)
        )
    changing = "SELECT number, data FROM journal WHERE instr(data, ?)"
    for number, data in connection.execute(changing, ('["rule",',)).fetchall():
        entry = upgraded_entry(msgspec.json.decode(data, type=Entry))
        connection.execute("UPDATE journal SET data = ? WHERE number = ?", (encoded(entry), number))


# Item n takes a file from format n to format n + 1. Never edit one that has been released.
MIGRATIONS: list[Sequence[str | Callable[[sqlite3.Connection], None]]] = [
    (
        f"PRAGMA application_id = {_APPLICATION_ID}",
        "CREATE TABLE records (kind TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (kind, key))",
        "CREATE TABLE journal (number INTEGER PRIMARY KEY, status TEXT NOT NULL, token TEXT, data TEXT NOT NULL)",
        "CREATE INDEX journal_by_status ON journal (status, number)",
        "CREATE UNIQUE INDEX journal_by_token ON journal (token) WHERE token IS NOT NULL",
    ),
    # Format 2 adds fields to the world, the encounter, entries and their dice. Each has a default.
    (),
    (_rules_become_text,),
]


class _Stamp(NamedTuple):
    file: tuple[int, int]
    """The device and the inode."""
    contents: tuple[int, int]
    """The size and the time of the last change."""


class StoreError(InputError):
    """The campaign file cannot be used. Nothing in it has changed."""


class Store:
    """A file that is not there reads as empty, and is made by the first change.

    It uses a rollback journal, so that between actions the one file is the whole campaign.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._seen: _Stamp | None = None
        self._connect(create=False)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def revision(self) -> int:
        """The last entry's number. Every change raises it."""
        return next((number or 0 for (number,) in self._select("SELECT max(number) FROM journal")), 0)

    def record(self, kind: str, key: str) -> str | None:
        return next(
            (
                data
                for (data,) in self._select("SELECT data FROM records WHERE kind = ? AND key = ?", kind, key)
            ),
            None,
        )

    def records(self, kind: str) -> dict[str, str]:
        return dict(self._select("SELECT key, data FROM records WHERE kind = ? ORDER BY key", kind))

    def entry(self, number: int) -> Entry | None:
        return self._first("WHERE number = ?", number)

    def entry_with(self, token: str) -> Entry | None:
        return self._first("WHERE token = ?", token)

    def to_undo(self) -> Entry | None:
        return self._first("WHERE status = 'done' ORDER BY number DESC")

    def to_redo(self) -> Entry | None:
        return self._first("WHERE status = 'undone' ORDER BY number")

    def latest(self, count: int, before: int) -> list[Entry]:
        return self._entries("WHERE number < ? ORDER BY number DESC LIMIT ?", before, count)

    def all_entries(self) -> Iterator[Entry]:
        """Decoded one at a time. Hundreds alive at once would keep the garbage collector busy."""
        last, query = 0, "SELECT number, status, data FROM journal WHERE number > ? ORDER BY number LIMIT 100"
        while batch := self._select(query, last):
            yield from (self._entry(status, data) for _, status, data in batch)
            last = batch[-1][0]

    def apply(self, changes: Iterable[Change], backwards: bool = False) -> None:
        for kind, key, data in (
            (one.kind, one.key, one.before if backwards else one.after) for one in changes
        ):
            if data is None:
                self._run("DELETE FROM records WHERE kind = ? AND key = ?", kind, key)
            else:
                self._run("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", kind, key, data)

    def append(self, entry: Entry) -> None:
        entry.number = self.revision() + 1
        self._run(
            "INSERT INTO journal VALUES (?, ?, ?, ?)", entry.number, entry.status, entry.token, encoded(entry)
        )

    def mark(self, entry: Entry, status: str) -> None:
        self._run("UPDATE journal SET status = ? WHERE number = ?", status, entry.number)

    def clear(self) -> None:
        self._run("DELETE FROM records")
        self._run("DELETE FROM journal")

    def drop_undone(self) -> None:
        self._run("UPDATE journal SET status = 'dropped' WHERE status = 'undone'")

    @contextmanager
    def transaction(self, writing: bool) -> Iterator[None]:
        """All or nothing. A reader sees one moment, and writers take turns."""
        connection = self._connect(create=writing)
        if connection is None or connection.in_transaction:
            yield
            return
        with self._explaining():
            try:
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield
                connection.commit()
                if writing and self._seen and (now := self._stamp()):
                    self._seen = self._seen._replace(contents=now.contents)
            finally:
                connection.rollback()

    def copy(self) -> bytes:
        """The whole file, at one moment."""
        with self.transaction(writing=False):
            self.revision()
            return self._connection.serialize() if self._connection else b""

    def decoded(self, data: str, kind: Any) -> Any:
        try:
            return msgspec.json.decode(data, type=kind)
        except (msgspec.DecodeError, TypeError) as error:
            raise self._damaged(str(error)) from None

    def _first(self, clause: str, *values: object) -> Entry | None:
        return next(iter(self._entries(f"{clause} LIMIT 1", *values)), None)

    def _entries(self, clause: str, *values: object) -> list[Entry]:
        rows = self._select(f"SELECT status, data FROM journal {clause}", *values)
        return [self._entry(status, data) for status, data in rows]

    def _entry(self, status: str, data: str) -> Entry:
        entry: Entry = msgspec.structs.replace(self.decoded(data, Entry), status=status)
        return entry

    def _select(self, query: str, *values: object) -> list[Any]:
        connection = self._connect(create=False)
        with self._explaining():
            return connection.execute(query, values).fetchall() if connection else []

    def _run(self, statement: str, *values: object) -> None:
        assert self._connection and self._connection.in_transaction
        self._connection.execute(statement, values)

    def _stamp(self) -> _Stamp | None:
        try:
            found = self.path.stat()
        except OSError:
            return None
        return _Stamp((found.st_dev, found.st_ino), (found.st_size, found.st_mtime_ns))

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        """To the file that is at the path now, since a backup may have been moved or copied over it.

        SQLite would go on reading a file that has lost its name, and trusts its cache of one
        that has had as many changes as the last.
        """
        if self._connection and self._connection.in_transaction:
            return self._connection
        seen, now = self._seen, self._stamp()
        if not self._connection or now != seen:
            self.close()
            self._seen = None
            self._open(create, is_checked=bool(seen and now and seen.file == now.file))
            self._seen = now or self._stamp()
        return self._connection

    def _open(self, create: bool, is_checked: bool) -> None:
        with self._explaining():
            if self.path.is_dir():
                raise StoreError(f"{self.path} is a folder, not a campaign file.")
            if not create and not (self.path.exists() and self.path.stat().st_size):
                return
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(
                self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(connection, is_checked)
            except BaseException:
                connection.close()
                raise
        self._connection = connection

    def _prepare(self, connection: sqlite3.Connection, is_checked: bool) -> None:
        connection.execute("PRAGMA synchronous = EXTRA")
        # Without this, macOS leaves a commit in the drive's cache, where a loss of power takes it.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("PRAGMA trusted_schema = OFF")
        version = self._version(connection)
        scope = "(records)" if self.path.stat().st_size > _CHECKED_IN_FULL else ""
        if (
            not is_checked
            and (verdict := connection.execute(f"PRAGMA quick_check{scope}").fetchone()[0]) != "ok"
        ):
            raise self._damaged(verdict.splitlines()[-1])
        if version < len(MIGRATIONS):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                # Another process may have done it while this one waited.
                for steps in MIGRATIONS[self._version(connection) :]:
                    for statement in steps:
                        connection.execute(statement) if isinstance(statement, str) else statement(connection)
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        owner, version, tables, pages, page_size = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master), (SELECT * FROM pragma_page_count), "
            "(SELECT * FROM pragma_page_size) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        # SQLite reads a file of one byte as an empty database.
        is_blank = not (owner or version or tables) and self.path.stat().st_size in (0, pages * page_size)
        if not (is_blank or (owner == _APPLICATION_ID and version > 0)):
            raise self._foreign()
        if version > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} comes from a newer Hearthrule (format {version}). Upgrade to open it."
            )
        return int(version)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use {self.path}: {error.strerror}.") from None
        except msgspec.DecodeError as error:
            raise self._damaged(str(error)) from None
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._foreign() from None
            if name.startswith("SQLITE_BUSY"):
                raise StoreError(
                    f"Another program is holding {self.path}. Nothing was changed: try again."
                ) from None
            if name == "SQLITE_READONLY_DBMOVED":
                raise StoreError(
                    f"{self.path} was moved or replaced just then. Nothing was changed: look again, then retry."
                ) from None
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise StoreError(
                    f"Cannot save to {self.path}: {error}. Is the disk full or read-only? Nothing was changed."
                ) from None
            raise self._damaged(str(error)) from None

    def _foreign(self) -> StoreError:
        return StoreError(f"{self.path} is not a Hearthrule campaign. It was left as it is.")

    def _damaged(self, detail: str) -> StoreError:
        return StoreError(
            f"{self.path} is damaged ({detail}). It was left as it is: go back to a copy or an export."
        )


def encoded(record: object) -> str:
    try:
        return msgspec.json.encode(record).decode()
    except UnicodeEncodeError:
        raise InputError("Some of that text is not valid Unicode, so it cannot be saved.") from None
