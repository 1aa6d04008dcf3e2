"""The index in one SQLite file, and locks for a store on disk."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from time import monotonic, sleep
from typing import Any
from urllib.parse import quote

from trapper.errors import TrapperError
from trapper.store.database import TABLE_NAMES, TABLES, Database, Lock, Locks, Row
from trapper.store.disk import DiskFiles
from trapper.store.errors import DamagedIndex, StoreUnwritable
from trapper.store.layout import CATALOG, LOCKS
from trapper.store.words import SIGNS

_SCHEMA = [
    *(table.format(text="TEXT") for table in TABLES),
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY, folder TEXT NOT NULL, version INTEGER NOT NULL,
        accessed_on TEXT NOT NULL, UNIQUE (folder, version))""",
    f"""CREATE VIRTUAL TABLE words USING fts5(
        body, content='', columnsize=0, tokenize="ascii tokenchars '{SIGNS}'")""",
]
# SQLITE_ERROR, from statements that are known to be right, means that a table is missing.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_UNWRITABLE = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "it is read-only or the disk is full",
}
_LONGEST_WAIT = 3600  # seconds, for another process that is rebuilding the index


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        raise _explain(error, path) from error


def _explain(error: sqlite3.Error, path: Path) -> TrapperError:
    if _code(error) in _DAMAGED:
        return DamagedIndex(f"The index {path} is damaged ({error}).")
    if why := _UNWRITABLE.get(_code(error)):
        return StoreUnwritable(f"Cannot write to {path}: {why} ({error}).")
    return TrapperError(f"Cannot use {path}: {error}.")


def _connect(path: Path, options: str = "", timeout: float = 60) -> sqlite3.Connection:
    name = quote(bytes(path), safe="")  # Path.as_uri would import all of urllib.request
    return sqlite3.connect(
        f"file:{name}?{options}",
        uri=True,
        timeout=timeout,
        isolation_level=None,
        check_same_thread=False,
    )


def _when_free(connection: sqlite3.Connection, sql: str, wait: float) -> bool:
    """Run a statement that needs a lock. Waiting here, not in SQLite, lets Ctrl-C through."""
    deadline = monotonic() + wait
    while True:
        try:
            connection.execute(sql)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
            if monotonic() >= deadline:
                return False
            sleep(0.02)
        else:
            return True


class SqliteDatabase(Database):
    """Reads and writes have a connection each, so that a read never waits for a commit."""

    def __init__(self, path: Path, *, frozen: bool = False) -> None:
        """`frozen` reads a file beside which SQLite cannot keep its usual companions."""
        self._path = path
        self._options = "immutable=1&mode=ro" if frozen else ""
        self._reader: sqlite3.Connection | None = None
        self._writer: sqlite3.Connection | None = None
        self._reading, self._writing = RLock(), RLock()

    def rows(self, sql: str, parameters: Row = ()) -> list[Row]:
        with self._reading:
            try:
                self._reader = self._reader or _connect(self._path, self._options)
                return self._reader.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise _explain(error, self._path) from error

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._writer is None:
            connection = _connect(self._path, self._options, timeout=0.2)
            _when_free(connection, "PRAGMA journal_mode=WAL", _LONGEST_WAIT)
            for setting in ("synchronous=FULL", "cache_size=-32000", "wal_autocheckpoint=4000"):
                connection.execute(f"PRAGMA {setting}")
            self._writer = connection
        return self._writer

    @contextmanager
    def transaction(self, *, alone: bool = False) -> Iterator[None]:
        with self._writing, _explained(self._path):
            connection = self._connection
            if not _when_free(connection, "BEGIN IMMEDIATE", _LONGEST_WAIT):
                raise TrapperError(f"Another process has kept {self._path} locked for an hour.")
            with connection:
                yield

    def write(self, sql: str, rows: Sequence[Row]) -> None:
        self._connection.executemany(sql, rows)

    def add_versions(self, rows: Sequence[tuple[str, int, str, bytes]]) -> None:
        cursor = self._connection.cursor()
        texts = []
        for *version, words in rows:
            cursor.execute("INSERT OR IGNORE INTO versions VALUES (NULL, ?, ?, ?)", version)
            if cursor.rowcount:
                texts.append((cursor.lastrowid, words))
        cursor.executemany("INSERT INTO words (rowid, body) VALUES (?, ?)", texts)

    def matching(self, phrases: list[list[str]]) -> tuple[str, list[Any]]:
        query = " ".join('"' + " ".join(phrase) + '"' for phrase in phrases)
        return "versions.id IN (SELECT rowid FROM words WHERE words MATCH ?)", [query]

    def clear(self) -> None:
        for name in (*TABLE_NAMES, "words"):
            self._connection.execute(f"DROP TABLE IF EXISTS {name}")
        for statement in _SCHEMA:
            self._connection.execute(statement)

    def discard(self) -> None:
        with self._writing, self._reading:
            self._disconnect()
            for ending in ("-wal", "-shm", ""):
                try:
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
                except OSError as error:
                    why = f"it is damaged and read-only ({error.strerror})"
                    raise StoreUnwritable(f"Cannot replace {self._path}: {why}.") from error

    def check(self) -> None:
        if self.rows("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedIndex(f"The index {self._path} is damaged.")

    def close(self) -> None:
        self._disconnect()

    def _disconnect(self) -> None:
        with self._writing, self._reading:
            for connection in (self._reader, self._writer):
                if connection:
                    connection.close()
            self._reader = self._writer = None


class ScratchDatabase(SqliteDatabase):
    """An index for this process alone, for reading a store that cannot keep one."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="trapper-index-")
        super().__init__(Path(self._folder.name, CATALOG).absolute())

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


def readable_copy(path: Path) -> SqliteDatabase | None:
    """The index of a read-only or full store, unless part of it is still in SQLite's log."""
    with suppress(OSError):
        if os.stat(f"{path}-wal").st_size:
            return None
    return SqliteDatabase(path, frozen=True)


class FileLocks(Locks):
    """SQLite's own locks on empty files: they work on every system, and children inherit none."""

    def __init__(self, files: DiskFiles) -> None:
        self._files = files
        self._folder = files.root / LOCKS

    def take(self, name: str, wait: float) -> Lock | None:
        with self._files.writing(), _explained(self._folder):
            self._folder.mkdir(exist_ok=True)
            connection = _connect(self._folder / name, timeout=0)
            for sql in ("PRAGMA journal_mode=MEMORY", "BEGIN EXCLUSIVE"):
                if not _when_free(connection, sql, wait):
                    connection.close()
                    return None
        return _FileLock(connection)

    def is_held(self, name: str) -> bool:
        try:
            with closing(_connect(self._folder / name, "mode=ro", timeout=0)) as connection:
                connection.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            return _code(error) == sqlite3.SQLITE_BUSY
        return False

    def forget(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / name).unlink()


class _FileLock(Lock):
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def release(self) -> None:
        self._connection.close()
