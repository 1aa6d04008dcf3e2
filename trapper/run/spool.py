"""Rows wait on disk, so that a job's size costs no memory and its output keeps the input's order.

Rows with the same key share one task, which is done once.
"""

import json
import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Cells = dict[str, Any]  # column -> text, number, boolean, None, or a list or dict of these

SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32768;
CREATE TABLE rows (number INTEGER PRIMARY KEY, key TEXT, host TEXT, detail TEXT, cells BLOB);
CREATE TABLE results (key TEXT PRIMARY KEY, cells BLOB);
"""
GROUPING = """
CREATE INDEX rows_by_key ON rows (key) WHERE key IS NOT NULL;
CREATE TABLE tasks AS
    SELECT min(number) AS number, key, host, json_group_array(DISTINCT detail) AS details
    FROM rows WHERE key IS NOT NULL GROUP BY key;
CREATE INDEX tasks_by_host ON tasks (host, number);
CREATE TABLE hosts AS SELECT host FROM tasks GROUP BY host ORDER BY count(*) DESC, min(number);
"""
BATCH = 32


class Plan(NamedTuple):
    """What to do for one row."""

    cells: Cells  # the row's own; its task's result is laid over them
    key: str | None = None  # None when the cells are already the whole answer
    host: str = ""  # the first to be asked
    detail: str = ""  # anything else that the task needs from this row


class Task(NamedTuple):
    key: str
    details: list[str]  # the distinct details of its rows


class Spool:
    def __init__(self) -> None:
        # An empty name is a temporary file that vanishes with the process, even after kill -9.
        self._db = sqlite3.connect("", isolation_level=None)
        self._db.executescript(SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, plans: Iterable[tuple[int, Plan]]) -> None:
        self._db.execute("BEGIN")
        self._db.executemany(
            "INSERT INTO rows VALUES (?, ?, ?, ?, ?)",
            ((n, plan.key, plan.host, plan.detail, marshal.dumps(plan.cells)) for n, plan in plans),
        )
        self._db.execute("COMMIT")

    def seal(self) -> int:
        """Call after the last `add`. Returns the number of tasks."""
        self._db.executescript(GROUPING)
        self._db.execute("BEGIN")
        return int(self._db.execute("SELECT count(*) FROM tasks").fetchone()[0])

    def hosts(self) -> Iterator[str]:
        """The host with the most work first: at its pace, it decides when the run ends."""
        return (host for (host,) in self._db.execute("SELECT host FROM hosts ORDER BY rowid"))

    def tasks(self, host: str) -> Iterator[Task]:
        number = 0
        while True:
            batch = self._db.execute(
                "SELECT number, key, details FROM tasks WHERE host = ? AND number > ?"
                " ORDER BY number LIMIT ?",
                (host, number, BATCH),
            ).fetchall()
            yield from (Task(key, json.loads(details)) for _, key, details in batch)
            if len(batch) < BATCH:
                return
            number = batch[-1][0]

    def finish(self, key: str, cells: Cells) -> None:
        self._db.execute("REPLACE INTO results VALUES (?, ?)", (key, marshal.dumps(cells)))

    def rows_of(self, key: str) -> Iterator[Cells]:
        found = self._db.execute("SELECT cells FROM rows WHERE key = ? ORDER BY number", (key,))
        return (marshal.loads(cells) for (cells,) in found)

    def rows(self, unfinished: Cells) -> Iterator[Cells]:
        """Every row in input order. `unfinished` stands in for the results that are missing."""
        for cells, key, result in self._db.execute(
            "SELECT rows.cells, key, results.cells FROM rows LEFT JOIN results USING (key)"
            " ORDER BY number"
        ):
            row: Cells = marshal.loads(cells)
            if key is not None:
                row |= marshal.loads(result) if result else unfinished
            yield row
