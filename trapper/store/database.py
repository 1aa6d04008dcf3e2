"""The little that the index asks of SQLite or PostgreSQL, and the locks that go with each."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

Row = Sequence[Any]

SCHEMA_VERSION = 4  # raise it when the tables, the folding of words or Python's Unicode change

# {text} is text that sorts by its bytes. The versions table, with its words, is each back end's.
TABLES = [
    "CREATE TABLE built (store {text} NOT NULL, schema_version INTEGER NOT NULL)",
    """CREATE TABLE sources (
        folder {text} PRIMARY KEY, source TEXT NOT NULL, tracked INTEGER NOT NULL,
        collections TEXT NOT NULL, version INTEGER NOT NULL DEFAULT 0, summary TEXT,
        numbered INTEGER NOT NULL DEFAULT 0, last_check TEXT, last_good TEXT,
        good_version INTEGER NOT NULL DEFAULT 0, good_checks INTEGER NOT NULL DEFAULT 0,
        failures INTEGER NOT NULL DEFAULT 0, checked_at {text} NOT NULL DEFAULT '',
        place {text} NOT NULL DEFAULT '')""",
    """CREATE TABLE events (
        folder {text} NOT NULL, place {text} NOT NULL, line TEXT NOT NULL,
        PRIMARY KEY (folder, place))""",
    "CREATE TABLE runs (id {text} PRIMARY KEY, settled INTEGER NOT NULL)",
]
TABLE_NAMES = ["built", "sources", "events", "runs", "versions"]


class Database(ABC):
    """Safe to share between threads. Statements mark their parameters with `?`."""

    @abstractmethod
    def rows(self, sql: str, parameters: Row = ()) -> list[Row]:
        """Read what is committed, without waiting for a writer."""

    @abstractmethod
    def transaction(self, *, alone: bool = False) -> AbstractContextManager[None]:
        """Write all or nothing. With `alone`, every other writer waits."""

    @abstractmethod
    def write(self, sql: str, rows: Sequence[Row]) -> None:
        """Inside a transaction, run the statement once for each row."""

    @abstractmethod
    def add_versions(self, rows: Sequence[tuple[str, int, str, bytes]]) -> None:
        """Add each (folder, version, accessed_on, folded words) that is not there yet."""

    @abstractmethod
    def matching(self, phrases: list[list[str]]) -> tuple[str, list[Any]]:
        """A condition that holds where `versions` has every phrase, and its parameters."""

    @abstractmethod
    def clear(self) -> None:
        """Inside a transaction, leave every table empty."""

    @abstractmethod
    def discard(self) -> None:
        """Start afresh after damage."""

    def check(self) -> None:  # noqa: B027
        """Raise DamagedIndex for damage anywhere, even where no query has met it."""

    @abstractmethod
    def close(self) -> None: ...


class Lock(ABC):
    @abstractmethod
    def release(self) -> None: ...

    def confirm(self) -> None:  # noqa: B027
        """Raise TrapperError if the lock has been lost."""


class Locks(ABC):
    """Named locks that die with their process."""

    @abstractmethod
    def take(self, name: str, wait: float) -> Lock | None:
        """The lock, or None if it is still held after `wait` seconds."""

    @abstractmethod
    def is_held(self, name: str) -> bool: ...

    def forget(self, name: str) -> None:  # noqa: B027
        """The name will never be used again."""
