"""The answers that the network gave, so that nothing is asked twice."""

import asyncio
import os
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from trapper.errors import TrapperError, UsageError
from trapper.links.lookup import load_json

APPLICATION_ID = 0x74726C31  # "trl1"
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 8000;
CREATE TABLE IF NOT EXISTS answers (
    question TEXT PRIMARY KEY,
    answer TEXT NOT NULL,
    asked_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    -- Set for a passing failure, which holds only for the run that met it.
    only_run TEXT
) WITHOUT ROWID;
"""
# One statement, since another run may be making the file at this moment.
FOREIGN_TABLES = f"""
SELECT 1 FROM sqlite_master, pragma_application_id WHERE application_id != {APPLICATION_ID}
"""
KNOWN = "SELECT answer FROM answers WHERE question = ?1 AND ifnull(only_run, ?2) = ?2"
SAVE = "REPLACE INTO answers (question, answer, only_run) VALUES (?, ?, ?)"
MOMENT = 0.01  # seconds

Entry = dict[str, Any]


class Cache:
    """Answers are committed a moment after they come, so a killed run loses next to nothing."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._run = os.urandom(8).hex()
        self._in_flight: dict[str, asyncio.Event] = {}
        self._unsaved: dict[str, tuple[Entry, bool]] = {}
        self._saving: asyncio.TimerHandle | None = None
        self._failure: TrapperError | None = None
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path, timeout=60, isolation_level="IMMEDIATE")
            if self._db.execute(FOREIGN_TABLES).fetchone():
                raise sqlite3.DatabaseError("it is another program's database")
            # This one does not wait for a run that is doing the same, and once is enough.
            with suppress(sqlite3.OperationalError):
                self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(SCHEMA)
        except sqlite3.Error as error:
            raise UsageError(self._trouble(error)) from None

    def close(self) -> None:
        self._save()
        self._db.close()
        if self._failure:
            raise self._failure

    async def answer(
        self, question: str, ask: Callable[[], Awaitable[tuple[Entry, bool]]]
    ) -> Entry:
        """`ask` gives the answer and whether it lasts. Only one row asks; others wait."""
        while asked := self._in_flight.get(question):
            await asked.wait()
        if self._failure:
            raise self._failure
        if question in self._unsaved:
            return self._unsaved[question][0]
        try:
            known = self._db.execute(KNOWN, (question, self._run)).fetchone()
        except sqlite3.Error as error:
            raise TrapperError(self._trouble(error)) from None
        if known and isinstance(kept := load_json(known[0]), dict):  # a damaged one is asked again
            return kept
        self._in_flight[question] = asyncio.Event()
        try:
            entry, _ = self._unsaved[question] = await ask()
            self._saving = self._saving or asyncio.get_running_loop().call_later(MOMENT, self._save)
            return entry
        finally:
            self._in_flight.pop(question).set()

    def _save(self) -> None:
        if self._saving:
            self._saving.cancel()
        unsaved, self._unsaved, self._saving = self._unsaved, {}, None
        rows = [
            (question, orjson.dumps(entry).decode(), None if lasting else self._run)
            for question, (entry, lasting) in unsaved.items()
        ]
        try:
            with self._db:
                self._db.executemany(SAVE, rows)
        except sqlite3.Error as error:
            self._failure = TrapperError(self._trouble(error))

    def _trouble(self, error: sqlite3.Error) -> str:
        return f"{self._path}: cannot be used as the cache ({error}); name another with --cache"
